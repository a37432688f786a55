//go:build unix

package testenv

import (
	"os"

	"golang.org/x/sys/unix"
)

func leaveTerminal() {
	if tty, err := os.Open("/dev/tty"); err == nil {
		_ = unix.IoctlSetInt(int(tty.Fd()), unix.TIOCNOTTY, 0)
		_ = tty.Close()
	}
}
