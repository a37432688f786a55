package process

import (
	"encoding/binary"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// Inspect returns a running process, if the system shows it.
func Inspect(pid int) (Process, bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return Process{}, false
	}
	// The number of arguments, the executable's path, padding, the arguments and the environment.
	raw, err := unix.SysctlRaw("kern.procargs2", pid)
	const countSize = 4
	if err != nil || len(raw) < countSize {
		return Process{}, false
	}
	_, rest, _ := strings.Cut(string(raw[countSize:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	started := time.Unix(info.Proc.P_starttime.Unix())
	return Process{
		ID:       pid,
		Parent:   int(info.Eproc.Ppid),
		Args:     words[:min(len(words), int(binary.NativeEndian.Uint32(raw)))],
		Birth:    started.UnixMicro(),
		Started:  started,
		Terminal: uint64(max(info.Eproc.Tdev, 0)),
	}, true
}

// OnTerminal reports false, since the system does not show another process's streams.
func (Process) OnTerminal() bool { return false }
