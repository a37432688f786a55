package signals

import (
	"path"
	"strings"
)

// isShelved reports whether a file's name keeps it from being run.
func isShelved(file string) bool { return named(file, "*.disabled *.bak *.old *.off *.skip") }

// shelves reports whether a move from one path to another keeps a file from being run. GitHub runs no workflow in a
// folder below its own.
func shelves(from, to string) bool {
	if isShelved(from) {
		return false
	}
	isWorkflow := path.Dir(from) == ".github/workflows" && named(from, "*.yml *.yaml")
	goesBelow := isWorkflow && strings.HasPrefix(path.Dir(to), path.Dir(from)+"/")
	return goesBelow || isShelved(to)
}

// isBeingShelved reports whether the path is one that a file leaves for a name under which it is not run.
func (f *file) isBeingShelved() bool { return f.movedAway() && shelves(f.path, f.movedTo.path) }

// leavesShelf reports whether a file arrives from a name under which it was not run.
func (f *file) leavesShelf() bool { return shelves(f.path, f.old.path) }
