// Package caller finds the git command that started a hook.
//
// Git tells a hook neither that a commit is an amend nor that it is a revert,
// but its command line does. Where the system does not show other processes,
// the caller is unknown and the hook must go by weaker signs.
package caller

import (
	"fmt"
	"runtime"
	"strings"
	"time"

	"gitvow/cmd/internal/process"
	"gitvow/gate/argv"
)

// Git is a running git command. The zero Git is an unknown one.
type Git struct {
	// ID is the same for every hook of one command, and for no other command. There is none on Windows, where
	// a script's exec breaks the line of parents, so that one hook may find the command and the next not.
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
			git.Started = p.Started
			if runtime.GOOS != "windows" {
				git.ID = fmt.Sprintf("%d-%d", p.ID, p.Birth)
			}
			return git
		}
	}
	return Git{}
}

func parse(command []string) Git {
	if len(command) == 0 {
		return Git{}
	}
	program := argv.Executable(command[0])
	if subcommand, dashed := strings.CutPrefix(program, "git-"); dashed && argv.GitCommitters.Has(subcommand) {
		return Git{Subcommand: subcommand, Args: command[1:]}
	}
	o := argv.Leading(argv.Words(command[1:]), argv.GitGlobals)
	if program != "git" || len(o.Operands) == 0 {
		return Git{}
	}
	return Git{Subcommand: o.Operand(0), Args: argv.Texts(o.From(1))}
}

func (g Git) parsed() argv.Git { return argv.ParseGit(g.Subcommand, argv.Words(g.Args)) }

// Amends reports whether the command is "git commit --amend".
func (g Git) Amends() bool { return g.parsed().Amends() }

// SigningKey returns the key that the command names to sign with, or "".
func (g Git) SigningKey() string { return g.parsed().Text("-S --gp[g-sign]") }

// Automatic reports whether git made the commit's content by itself, as it does
// for a merge, a cherry-pick or a step of a rebase that meets no conflict.
// After a conflict they hand over to "git commit".
func (g Git) Automatic() bool {
	switch g.Subcommand {
	case "rebase", "cherry-pick":
		return true
	case "merge":
		return !g.parsed().Continues()
	}
	return false
}
