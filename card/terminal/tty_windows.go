package terminal

import (
	"io"
	"os"

	"golang.org/x/sys/windows"
)

// OpenTTY reports that there is no terminal. A Windows console is two files, and
// says nothing of whether anyone can see it, so the card is asked by "gitvow review".
func OpenTTY() (*os.File, bool) { return nil, false }

// discardTypedAhead drops what was typed at a console before the card appeared.
func discardTypedAhead(in io.Reader) (midLine bool) {
	if console, ok := in.(*os.File); ok {
		_ = windows.FlushConsoleInputBuffer(windows.Handle(console.Fd()))
	}
	return false
}
