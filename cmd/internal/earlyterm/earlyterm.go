// Package earlyterm keeps bubbletea from querying the terminal at start-up.
//
// Bubbletea's init asks the terminal for its background colour and, on a pty
// that does not answer, stalls every command for five seconds. It skips that
// for a dumb terminal. This package imports only syscall, so Go initialises it
// before os and whatever depends on os. Do not add imports.
package earlyterm

import "syscall"

var term, wasSet = syscall.Getenv("TERM")

func init() { _ = syscall.Setenv("TERM", "dumb") }

// Restore puts the real TERM back. Call it first in main.
func Restore() {
	if wasSet {
		_ = syscall.Setenv("TERM", term)
	} else {
		_ = syscall.Unsetenv("TERM")
	}
}
