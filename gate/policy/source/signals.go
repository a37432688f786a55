package source

import (
	"fmt"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"gitvow/gate/call"
	"gitvow/gate/policy"
	"gitvow/gate/rules"
	"gitvow/gate/verdict"
)

const allPlaces = "all"

type places struct{}

func (places) words() []string { return append(sensitivePlaces(), allPlaces) }

// sensitivePlaces returns the names of the built-in rules that go by a file's path.
func sensitivePlaces() []string {
	byFamily, family := map[string][]string{}, ""
	for _, rule := range rules.Rules() {
		byFamily[rule.Family] = append(byFamily[rule.Family], rule.Name)
		if rule.Name == rules.Authorization.Name {
			family = rule.Family
		}
	}
	return byFamily[family]
}

type placeNames []word[places]

func (*placeNames) expand(node *yaml.Node) *yaml.Node { return listOf(node) }

type guardNames []guardName

func (*guardNames) expand(node *yaml.Node) *yaml.Node { return listOf(node) }

// guardName is a name in code. It may be written as a decorator or a call.
type guardName string

func (g *guardName) set(written string) error {
	name := strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(written), "@"), "()")
	foreign := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_$.:-!?", r)
	}
	if name == "" || strings.ContainsFunc(name, foreign) {
		return mistake{fmt.Sprintf("is %q, which is not a name", written), "list each name as the code spells it"}
	}
	*g = guardName(name)
	return nil
}

func (s signals) reduce() policy.Signals {
	var reduced policy.Signals
	for _, place := range s.AlwaysAsk {
		if place == allPlaces {
			reduced.AlwaysAsk = sensitivePlaces()
			break
		}
		reduced.AlwaysAsk = append(reduced.AlwaysAsk, string(place))
	}
	for _, guard := range s.Guards {
		reduced.Guards = append(reduced.Guards, string(guard))
	}
	return reduced
}

// lineRegex is a regular expression for changed lines.
type lineRegex struct{ regex }

func (l *lineRegex) set(written string) error {
	if written == "" {
		return mistake{"is empty", `write "." for any line, or remove it`}
	}
	return l.regex.set(written)
}

// aboutLines turns a rule into one about a commit's lines, and refuses what a commit cannot show.
func (g globRule) aboutLines(r policy.Rule) (policy.Rule, error) {
	const these = `a rule with "added" or "removed"`
	otherKind := r.Kind != "" && r.Kind != call.Edit
	switch {
	case r.Action == verdict.Allow:
		return r, fault(g.line, "make the action ask or deny", "%s cannot allow", these)
	case g.At == "immediate":
		return r, fault(g.line, `remove "at"`, "%s applies at the commit, so it cannot be immediate", these)
	case otherKind, r.Command != "", r.Tool != "":
		return r, fault(g.line, `match only "path" beside them`, "%s reads a commit, which holds no call", these)
	case r.When.Uses&policy.UsesCall != 0:
		return r, fault(g.line, `test only path, repo and branch`, "%s reads a commit, which holds no call", these)
	case r.Path.Absolute():
		return r, fault(g.line, "write it from the top of the repository", `%s cannot have an absolute "path"`, these)
	}
	if r.Waits {
		r.Action, r.Waits = verdict.AtCommit, false
	}
	r.Form, r.Kind = policy.Lines, call.Edit
	r.Added, r.Removed = g.Match.Added.compiled, g.Match.Removed.compiled
	return r, nil
}
