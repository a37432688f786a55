//go:build linux || darwin

package presence

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"gitvow/cmd/internal/process"
)

// terminalSign reads the access time of the client's terminal, which the system sets when the client reads input.
func terminalSign() sign {
	path := devicePath(clientTerminal())
	return func(context.Context) time.Time {
		var stat unix.Stat_t
		if unix.Stat(path, &stat) != nil {
			return time.Time{}
		}
		return time.Unix(stat.Atim.Unix())
	}
}

// Window returns the size of the client's terminal, or zeros if it has none.
func Window() (columns, rows int) {
	fd, err := unix.Open(devicePath(clientTerminal()), unix.O_RDONLY|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return 0, 0
	}
	defer unix.Close(fd)
	size, err := unix.IoctlGetWinsize(fd, unix.TIOCGWINSZ)
	if err != nil {
		return 0, 0
	}
	return int(size.Col), int(size.Row)
}

// clientTerminal returns the nearest terminal above this process, or 0. Under
// git it passes over one that the client has opened just for that command.
func clientTerminal() uint64 {
	self, _ := process.Inspect(os.Getpid()) // where it is not shown, neither are the others
	own, underGit := self.Terminal, false
	for p := range process.Ancestors {
		isGit := len(p.Args) > 0 && filepath.Base(p.Args[0]) == "git"
		underGit = underGit || isGit
		if p.Terminal != 0 && p.Terminal != own {
			if own == 0 || underGit {
				return p.Terminal
			}
			break
		}
	}
	return own
}

func devicePath(device uint64) string {
	if device == 0 {
		return ""
	}
	for _, pattern := range []string{"/dev/pts/*", "/dev/tty?*"} {
		paths, _ := filepath.Glob(pattern) // the patterns are well formed
		for _, path := range paths {
			var stat unix.Stat_t
			err := unix.Stat(path, &stat)
			if err == nil && uint64(stat.Rdev) == device { //nolint:unconvert // it is an int32 on macOS
				return path
			}
		}
	}
	return ""
}
