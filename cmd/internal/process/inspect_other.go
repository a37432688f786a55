//go:build !linux && !darwin

package process

// Inspect returns a running process, if the system shows it.
func Inspect(int) (Process, bool) { return Process{}, false }

// OnTerminal reports false, since the system does not show another process's streams.
func (Process) OnTerminal() bool { return false }
