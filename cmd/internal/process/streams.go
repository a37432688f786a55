package process

import "strings"

// OnTerminal reports whether the process's standard input and output are both known to be terminals.
func (p Process) OnTerminal() bool {
	const stdin, stdout = 0, 1
	isTerminal := func(path string) bool {
		return strings.HasPrefix(path, "/dev/pts/") || strings.HasPrefix(path, "/dev/tty")
	}
	return isTerminal(p.openPath(stdin)) && isTerminal(p.openPath(stdout))
}
