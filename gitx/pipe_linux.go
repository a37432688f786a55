package gitx

import (
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// widen lets a pipe hold a megabyte, so that git can finish a long reply before anyone reads it.
func widen(pipe io.Reader) {
	const size = 1 << 20 // the most that a user may ask for, by default
	file, isFile := pipe.(*os.File)
	if !isFile {
		return
	}
	if raw, err := file.SyscallConn(); err == nil {
		// A refusal only leaves git waiting more often.
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, size) })
	}
}
