package caller

import (
	"encoding/binary"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

func inspect(pid int) (process, bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return process{}, false
	}
	// The number of arguments, the executable's path, padding, the arguments and the environment.
	raw, err := unix.SysctlRaw("kern.procargs2", pid)
	const countSize = 4
	if err != nil || len(raw) < countSize {
		return process{}, false
	}
	_, rest, _ := strings.Cut(string(raw[countSize:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	started := time.Unix(info.Proc.P_starttime.Unix())
	return process{
		parent:  int(info.Eproc.Ppid),
		args:    words[:min(len(words), int(binary.NativeEndian.Uint32(raw)))],
		birth:   started.UnixMicro(),
		started: started,
	}, true
}
