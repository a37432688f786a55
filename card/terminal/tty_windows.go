package terminal

import (
	"errors"
	"io"
	"os"

	"golang.org/x/sys/windows"
)

// OpenTTY opens the console, if there is one that a person can see. Until it is
// closed it is also the standard input, the only one whose reading can be cancelled.
func OpenTTY() (TTY, bool) {
	if !consoleIsShown() {
		return TTY{}, false
	}
	return openConsole()
}

func openConsole() (TTY, bool) {
	in, err := os.OpenFile("CONIN$", os.O_RDWR, 0)
	if err != nil {
		return TTY{}, false
	}
	out, err := os.OpenFile("CONOUT$", os.O_RDWR, 0)
	if err != nil {
		_ = in.Close()
		return TTY{}, false
	}
	former := os.Stdin
	tty := TTY{In: in, Out: out, Close: func() error { return errors.Join(setStdin(former), in.Close(), out.Close()) }}
	if setStdin(in) != nil {
		_ = tty.Close()
		return TTY{}, false
	}
	return tty, true
}

func setStdin(file *os.File) error {
	os.Stdin = file
	return windows.SetStdHandle(windows.STD_INPUT_HANDLE, windows.Handle(file.Fd()))
}

// consoleIsShown is false under a graphical git client, whose console has no window or a hidden one.
// A terminal such as Windows Terminal draws the console itself, behind a stand-in that may be hidden.
func consoleIsShown() bool {
	handle, _, _ := windows.NewLazySystemDLL("kernel32.dll").NewProc("GetConsoleWindow").Call() // none is 0
	window := windows.HWND(handle)
	if window == 0 {
		return false
	}
	var class [32]uint16
	_, _ = windows.GetClassName(window, &class[0], int32(len(class))) // a failure leaves it empty
	return windows.IsWindowVisible(window) || windows.UTF16ToString(class[:]) == "PseudoConsoleWindow"
}

// discardTypedAhead drops what was typed at a console before the card appeared.
func discardTypedAhead(in io.Reader) (midLine bool) {
	if console, ok := in.(*os.File); ok {
		_ = windows.FlushConsoleInputBuffer(windows.Handle(console.Fd()))
	}
	return false
}
