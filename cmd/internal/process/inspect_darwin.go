package process

import (
	"encoding/binary"
	"strings"
	"syscall"
	"time"
	"unsafe"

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

// openPath returns the path behind one of the process's descriptors, or "" for a pipe or if it is unknown.
// It asks as libproc's proc_pidfdinfo does, with the numbers and the layout of <sys/proc_info.h>.
func (p Process) openPath(descriptor int) string {
	const callPidFdInfo, flavorVnodePath = 3, 2
	var info struct { // vnode_fdinfowithpath
		_    [24 + 152]byte // proc_fileinfo and vnode_info
		path [1024]byte
	}
	_, _, errno := syscall.Syscall6(syscall.SYS_PROC_INFO, callPidFdInfo, uintptr(p.ID), flavorVnodePath,
		uintptr(descriptor), uintptr(unsafe.Pointer(&info)), unsafe.Sizeof(info))
	if errno != 0 {
		return ""
	}
	return unix.ByteSliceToString(info.path[:])
}
