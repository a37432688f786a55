// Package tasks says which shell code a task runner would run: a package's scripts, and the targets of
// make, just, Task, Rake, Gradle and Nx. It only reads. A value that takes running something to know is left to
// the shell reader, as a variable or a command substitution.
package tasks

import (
	"strings"
)

// The limits on one call of a runner. Past any but maxNesting, the last step is Unread.
const (
	MaxTargets   = 10_000
	MaxIncludes  = 256
	maxNesting   = 20      // variables inside variables
	maxExpansion = 4 << 20 // bytes read and written while filling in variables
)

// unknownValue stands in a step's code for a value that cannot be worked out.
const unknownValue = "${unknown}"

// Step is code that one shell runs.
type Step struct {
	Code string
	// Dir is where, if not in the runner's own folder. It may be relative to that.
	Dir string
	// Ruby means that the code is no shell's, but the body of a Rake task.
	Ruby bool
	// Unread means that it stands for all that lies past a limit, and has no code.
	Unread bool
}

// Request is what a runner is asked to do.
type Request struct {
	// Words are the operands: targets, their arguments and NAME=VALUE.
	Words []string
	// Extra is what follows "--".
	Extra string
	// Dir is the runner's own folder.
	Dir string
	// Read returns a file by its path from Dir, or "".
	Read func(name string) string
	// Exists reports whether a path from Dir is there.
	Exists func(name string) bool
	// Getenv returns a variable that the line sets for the runner.
	Getenv func(name string) (string, bool)
}

// goals splits the operands into NAME=VALUE and the rest.
func (r Request) goals() (goals []string, overrides map[string]string) {
	overrides = map[string]string{}
	for _, word := range r.Words {
		if name, value, ok := strings.Cut(word, "="); ok && isName(name) {
			overrides[name] = value
		} else {
			goals = append(goals, word)
		}
	}
	return goals, overrides
}

func isName(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(c rune) bool {
		letter := 'a' <= c|0x20 && c|0x20 <= 'z'
		return !letter && !strings.ContainsRune("0123456789_-", c)
	})
}

// plan collects steps within the limits.
type plan struct {
	steps    []Step
	entered  map[string]bool
	spent    int
	includes int
}

// result returns the steps, and then one for whatever a limit has left out.
func (p *plan) result() []Step {
	if len(p.entered) >= MaxTargets || p.includes > MaxIncludes || p.spent >= maxExpansion {
		return append(p.steps, Step{Unread: true})
	}
	return p.steps
}

// enter reports whether a target is still to be followed.
func (p *plan) enter(target string) bool {
	if p.entered[target] || len(p.entered) >= MaxTargets {
		return false
	}
	if p.entered == nil {
		p.entered = map[string]bool{}
	}
	p.entered[target] = true
	return true
}

// affords accounts for filling in a text, and reports whether the limits allow it.
func (p *plan) affords(text string, depth int) bool {
	p.spent += len(text) + 1
	return depth < maxNesting && p.spent < maxExpansion
}

func (p *plan) mayInclude() bool {
	p.includes++
	return p.includes <= MaxIncludes
}

// fill replaces each {{expression}} in a text.
func (p *plan) fill(text string, depth int, value func(expression string) string) string {
	if !p.affords(text, depth) {
		return unknownValue
	}
	var out strings.Builder
	for {
		before, rest, opened := strings.Cut(text, "{{")
		expression, after, closed := strings.Cut(rest, "}}")
		if !opened || !closed {
			return out.String() + text
		}
		filled := value(strings.TrimSpace(expression))
		if !p.affords(filled, depth) {
			return unknownValue
		}
		out.WriteString(before + filled)
		text = after
	}
}

// logicalLines returns the lines of a text, with those that end in a backslash joined to the next.
func logicalLines(text string) []string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	return strings.Split(strings.ReplaceAll(text, "\\\n", " "), "\n")
}

// withoutMarks takes off the signs with which a recipe's line is made quiet or allowed to fail.
func withoutMarks(line string) string { return strings.TrimLeft(line, "@-+ \t") }
