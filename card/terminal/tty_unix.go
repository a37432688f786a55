//go:build unix

package terminal

import (
	"io"
	"os"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// OpenTTY opens the controlling terminal, if there is one and this process is in
// its foreground. A background job would be suspended at its first read.
func OpenTTY() (TTY, bool) {
	tty, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil {
		return TTY{}, false
	}
	foreground, err := unix.IoctlGetInt(int(tty.Fd()), unix.TIOCGPGRP)
	if own, _ := unix.Getpgid(0); err != nil || foreground != own {
		_ = tty.Close()
		return TTY{}, false
	}
	return TTY{In: tty, Out: tty, Close: tty.Close}, true
}

// discardTypedAhead drops what was typed at a terminal before the card
// appeared, and reports whether the person was in the middle of a line.
func discardTypedAhead(in io.Reader) (midLine bool) {
	tty, ok := in.(*os.File)
	if !ok {
		return false
	}
	fd := int(tty.Fd())
	state, err := term.MakeRaw(fd) // an unfinished line can be read only in raw mode
	if err != nil {
		return false
	}
	defer func() { _ = term.Restore(fd, state) }()
	var typed [4096]byte
	for {
		var readable unix.FdSet
		readable.Set(fd)
		if n, _ := unix.Select(fd+1, &readable, nil, nil, &unix.Timeval{}); n <= 0 {
			return midLine
		}
		n, _ := unix.Read(fd, typed[:])
		if n <= 0 {
			return midLine
		}
		midLine = typed[n-1] != '\n' && typed[n-1] != '\r'
	}
}
