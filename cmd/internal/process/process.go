// Package process knows of this process and those above it. Where the system does
// not show the others, there are none, and callers must go by weaker signs.
package process

import (
	"math"
	"os"
	"slices"
	"strings"
	"time"
)

// Process is a running program.
type Process struct {
	ID, Parent int
	Args       []string
	Birth      int64 // tells apart the processes that have had one id
	Started    time.Time
	Terminal   uint64 // the device number of its controlling terminal, or 0
}

// Ancestors yields this process's parent, then its parent, and so on.
func Ancestors(yield func(Process) bool) {
	const deepest = 10 // a hook manager adds a shell or two, an interpreter and itself
	pid, childsBirth := os.Getppid(), int64(math.MaxInt64)
	for range deepest {
		p, ok := Inspect(pid)
		isStranger := p.Birth > childsBirth // Windows keeps the id of a parent that has ended, and gives it out again
		if !ok || isStranger || !yield(p) {
			return
		}
		pid, childsBirth = p.Parent, p.Birth
	}
}

// HasOption reports whether any of the options is among the arguments, alone or as NAME=VALUE.
func (p Process) HasOption(names ...string) bool {
	return slices.ContainsFunc(p.Args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return slices.Contains(names, name)
	})
}

// HasTerminal reports whether this process is known to have a controlling terminal.
func HasTerminal() bool {
	self, _ := Inspect(os.Getpid())
	return self.Terminal != 0
}
