//go:build !linux && !darwin && !windows

package process

// Inspect returns a running process, if the system shows it.
func Inspect(int) (Process, bool) { return Process{}, false }

func (Process) openPath(int) string { return "" }
