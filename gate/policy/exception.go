package policy

import (
	"slices"
	"strconv"
	"strings"

	"gitvow/gate/policy/pattern"
)

// Exception lifts one built-in rule for the calls or paths that match. Every part that is set must match.
// Its JSON is a stored format.
type Exception struct {
	Rule    string       `json:"rule"`
	Command pattern.Glob `json:"command,omitempty"`
	// Target is what a command acts on: a database, a branch of a remote, a cluster or a workspace.
	Target pattern.Glob `json:"target,omitempty"`
	// Dir is where a command runs: relative to the repository's top, or absolute outside it.
	Dir    pattern.Glob `json:"dir,omitempty"`
	Path   Paths        `json:"path,omitzero"`
	Tool   pattern.Glob `json:"tool,omitempty"`
	Reason string       `json:"reason,omitempty"`
	Line   int          `json:"line,omitempty"`
}

// part is the exception as trust knows it.
func (e Exception) part() string {
	return "except rule " + strconv.Quote(e.Rule) + " for " + strings.Join(e.scope(strconv.Quote), ", ")
}

// Scope says what the exception covers, for people, in a clause for each key.
func (e Exception) Scope() []string { return e.scope(func(glob string) string { return glob }) }

func (e Exception) scope(quote func(string) string) []string {
	return slices.Concat(
		clause("tool", quote, e.Tool), clause("command", quote, e.Command), clause("target", quote, e.Target),
		clause("dir", quote, e.Dir), clause("path", quote, e.Path.Include...), clause("but not", quote, e.Path.Exclude...),
	)
}

// Same reports whether two exceptions lift the same.
func (e Exception) Same(other Exception) bool { return e.part() == other.part() }

// OnlyPaths reports whether the exception says nothing that only a call can show.
func (e Exception) OnlyPaths() bool {
	return e.Path.IsSet() && e.Command == "" && e.Target == "" && e.Dir == "" && e.Tool == ""
}

// Excepts reports whether a built-in rule is lifted for every change at a repository-relative path.
func (p *Policy) Excepts(rule, path string) bool {
	matches := func(glob pattern.Glob) bool { return !glob.Absolute() && glob.MatchPath(path) }
	return slices.ContainsFunc(p.Exceptions, func(e Exception) bool {
		if e.Rule != rule || !e.OnlyPaths() {
			return false
		}
		return slices.ContainsFunc(e.Path.Include, matches) && !slices.ContainsFunc(e.Path.Exclude, matches)
	})
}

// ExceptsAll reports whether each of some rules is lifted at each of some paths.
func (p *Policy) ExceptsAll(rules, paths []string) bool {
	for _, rule := range rules {
		if slices.ContainsFunc(paths, func(path string) bool { return !p.Excepts(rule, path) }) {
			return false
		}
	}
	return true
}
