// Package caller finds the git command that started a hook.
//
// Git tells a hook neither that a commit is an amend nor that it is a revert,
// but its command line does. Where the system does not show other processes,
// the caller is unknown and the hook must go by weaker signs.
package caller

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gitvow/cmd/internal/process"
)

// Git is a running git command. The zero Git is an unknown one.
type Git struct {
	// ID is the same for every hook of one command, and for no other command.
	ID      string
	Started time.Time
	// Subcommand is what git is doing, with aliases expanded: "commit", "rebase".
	Subcommand string
	Args       []string // those after the subcommand
}

// Find returns the nearest git command above this process.
func Find() Git {
	for p := range process.Ancestors {
		if git := parse(p.Args); git.Subcommand != "" && git.Subcommand != "hook" {
			git.ID, git.Started = fmt.Sprintf("%d-%d", p.ID, p.Birth), p.Started
			return git
		}
	}
	return Git{}
}

var globalsWithValue = []string{"-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env", "--attr-source", "--super-prefix"}

func parse(argv []string) Git {
	if len(argv) == 0 {
		return Git{}
	}
	program := filepath.Base(argv[0])
	if subcommand, dashed := strings.CutPrefix(program, "git-"); dashed && slices.Contains([]string{"commit", "merge", "rebase", "cherry-pick", "revert"}, subcommand) {
		return Git{Subcommand: subcommand, Args: argv[1:]}
	}
	if program != "git" {
		return Git{}
	}
	for i := 1; i < len(argv); i++ {
		if slices.Contains(globalsWithValue, argv[i]) {
			i++
		} else if !strings.HasPrefix(argv[i], "-") {
			return Git{Subcommand: argv[i], Args: argv[i+1:]}
		}
	}
	return Git{}
}

// Amends reports whether the command is "git commit --amend".
func (g Git) Amends() bool { return g.Subcommand == "commit" && g.has("amend", len("am")) }

// Automatic reports whether git made the commit's content by itself, as it does
// for a merge, a cherry-pick or a step of a rebase that meets no conflict.
// After a conflict they hand over to "git commit".
func (g Git) Automatic() bool {
	switch g.Subcommand {
	case "rebase", "cherry-pick":
		return true
	case "merge":
		return !g.has("continue", len("con"))
	}
	return false
}

// The options of commit and merge that take the next argument as their value.
const shortWithValue = "mFCct"

var longWithValue = []string{
	"message", "file", "author", "date", "reedit-message", "reuse-message", "fixup", "squash",
	"trailer", "template", "cleanup", "pathspec-from-file",
}

// has reports whether a long option is on, spelt with at least shortest of its letters.
func (g Git) has(option string, shortest int) bool {
	on := false
	for i := 0; i < len(g.Args) && g.Args[i] != "--"; i++ {
		name, long := strings.CutPrefix(g.Args[i], "--")
		name, negated := strings.CutPrefix(name, "no-")
		switch {
		case long && len(name) >= shortest && strings.HasPrefix(option, name):
			on = !negated
		case !negated && takesNext(g.Args[i]):
			i++
		}
	}
	return on
}

func takesNext(arg string) bool {
	if name, long := strings.CutPrefix(arg, "--"); long {
		return slices.ContainsFunc(longWithValue, func(option string) bool { return strings.HasPrefix(option, name) })
	}
	// -S and -u take the rest of their cluster, and never the next argument.
	first := strings.IndexAny(arg, shortWithValue+"Su")
	return strings.HasPrefix(arg, "-") && first == len(arg)-1 && strings.Contains(shortWithValue, arg[first:])
}
