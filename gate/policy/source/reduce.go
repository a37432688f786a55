package source

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"gitvow/findings/plain"
	"gitvow/gate/call"
	"gitvow/gate/policy"
	"gitvow/gate/policy/pattern"
	"gitvow/gate/verdict"
	"gitvow/providers"
)

// file reduces a document to the rule model, and checks what no single value shows.
func (doc *document) file(notes []policy.Note) (*policy.File, error) {
	f := &policy.File{
		Disable: doc.Disable.strings(), Isolated: doc.Inherit == no, Decisions: doc.Decisions.reduce(),
		Signals: doc.Signals.reduce(), Notes: append(notes, loneExclusions(doc.Rules)...),
		Remembers: doc.Decisions.SessionScope == yes,
		Approvals: policy.Approvals{AwayAfter: time.Duration(doc.Approvals.AwayAfter), Hold: time.Duration(doc.Approvals.Hold)},
	}
	problems := []error{
		each(&f.Rules, doc.Rules, globRule.reduce),
		doc.pythonRules(f),
		each(&f.Exceptions, doc.Except, exception.reduce),
		each(&f.Tools, slices.Sorted(maps.Keys(doc.Tools)), func(key glob) (policy.Tool, error) { return doc.Tools[key].reduce(key) }),
		each(&f.Providers, doc.Providers, doc.provider),
		each(&f.Tests, doc.Tests, test.reduce),
	}
	if c := doc.Classifier; c.Enabled == yes {
		f.Classifier = c.Command.words
		if len(f.Classifier) == 0 {
			problems = append(problems, fault(c.line, "add one, or set enabled to false", `the classifier is enabled and has no "command"`))
		}
	}
	if err := cmp.Or(problems...); err != nil {
		return nil, err
	}
	return f, nil
}

// each appends what reduce makes of every item, up to the first error.
func each[From, To any](into *[]To, items []From, reduce func(From) (To, error)) error {
	for _, item := range items {
		reduced, err := reduce(item)
		if err != nil {
			return err
		}
		*into = append(*into, reduced)
	}
	return nil
}

// actionOf returns what an action, tier or verdict means. A word that was not written means fallback.
func actionOf[W ~string](written W, fallback verdict.Action) verdict.Action {
	switch written {
	case "ask", "prompt", "immediate":
		return verdict.Confirm
	case "commit":
		return verdict.AtCommit
	}
	_ = fallback.UnmarshalText([]byte(written)) // the rest are the verdicts' own names
	return fallback
}

// nameOf names a rule that has no name by what it says, so that moving it renames nothing.
func nameOf(name text, key, says string) string {
	words := strings.FieldsFunc(strings.ToLower(says), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return cmp.Or(string(name), strings.TrimSuffix(key+":"+plain.Clip(strings.Join(words[:min(len(words), 6)], "-"), 60), ":"))
}

func (g globRule) reduce() (policy.Rule, error) {
	m := g.Match
	paths, err := m.Path.reduce(g.line)
	if err != nil {
		return policy.Rule{}, err
	}
	r := policy.Rule{
		Line: g.line, Action: actionOf(g.Action, 0), When: policy.Condition(g.When), Kind: call.Kind(m.Kind),
		Command: pattern.Glob(m.Command), Path: paths, Tool: pattern.Glob(m.Tool),
	}
	lines := cmp.Or(m.Added.source, m.Removed.source)
	globs := cmp.Or(string(m.Command), m.Path.String(), string(m.Tool))
	about := cmp.Or(lines, globs, g.When.Source, string(m.Kind), "every call")
	r.Name, r.Reason = nameOf(g.Name, "rules", cmp.Or(string(g.Message), about)), cmp.Or(string(g.Message), "matches "+about)
	if r.Action == verdict.Confirm {
		r.Action, r.Waits = actionOf(g.At, verdict.Confirm), g.At == ""
	} else if g.At != "" && g.At != "immediate" {
		return r, fault(g.line, "remove it, or make the action ask", `"at: %s" is only for a rule that asks, and this one's action is %s`, g.At, g.Action)
	}
	if err := asMeant(&r); err != nil {
		return r, err
	}
	switch {
	case lines != "":
		return g.aboutLines(r)
	case r.Kind == call.MCP && r.Path.IsSet(), r.Kind == call.Fetch && r.Path.IsSet():
		return r, fault(g.line, `test the arguments in "when", as input.path or input.url`, `a call of kind %s has no "path", so the rule would never match`, r.Kind)
	case r.Kind == call.MCP && r.Command != "", r.Kind == call.Fetch && r.Command != "":
		return r, fault(g.line, `match "tool", or test the arguments in "when"`, `a call of kind %s has no "command", so the rule would never match`, r.Kind)
	}
	return r, nil
}

func (t tool) reduce(key glob) (policy.Tool, error) {
	reduced := policy.Tool{Key: pattern.Glob(key), Line: t.line, Analyzer: policy.Analyzer(t.Analyzer), Argument: string(t.Argument), Reason: string(t.Message)}
	switch {
	case t.Analyzer != "" && t.Action != "":
		return reduced, fault(t.line, `keep one; with an analyzer, "risks" and "fallback" give the answers`, `%q has both "action" and "analyzer"`, key)
	case t.Analyzer != "":
		reduced.Action = actionOf(t.Fallback, verdict.Confirm)
		for level, action := range []toolAction{t.Risks.Safe, t.Risks.Read, t.Risks.Write, t.Risks.Destructive, t.Risks.Dangerous} {
			reduced.Risks[level] = actionOf(action, verdict.Confirm)
		}
	case t.Risks != risks{} || t.Fallback != "" || t.Argument != "":
		return reduced, fault(t.line, "add one of sql, filesystem or shell", `%q has no "analyzer" for its "risks", "fallback" or "argument"`, key)
	case t.Action == "":
		return reduced, fault(t.line, "add one of them", `%q has neither "action" nor "analyzer"`, key)
	default:
		reduced.Action, reduced.Reason = actionOf(t.Action, 0), cmp.Or(reduced.Reason, "the policy lists this tool as "+string(key))
	}
	return reduced, nil
}

func (doc *document) provider(p provider) (providers.Provider, error) {
	reduced := providers.Provider{Name: string(p.Name), Command: p.Command.words, Timeout: time.Duration(p.Timeout)}
	for _, question := range p.Questions {
		reduced.Questions = append(reduced.Questions, providers.Question(question))
	}
	switch {
	case len(reduced.Command) == 0:
		return reduced, fault(p.line, "name the program to run", `provider %q has an empty "command"`, p.Name)
	case reduced.Timeout > 0 && reduced.Timeout < time.Millisecond:
		return reduced, fault(p.line, "give it a positive number of seconds", `provider %q has no time to answer in`, p.Name)
	}
	return reduced, nil
}

func (d decisions) reduce() policy.Decisions {
	reduced := policy.DefaultDecisions()
	reduced.Mode, reduced.Review = policy.Mode(d.Mode), cmp.Or(policy.Review(d.Review), reduced.Review)
	reduced.Independent, reduced.SessionScope = d.Independent == yes, d.SessionScope != no
	reduced.ProductionBranches = d.ProductionBranches.strings()
	if len(d.Authorities) > 0 {
		reduced.Authorities = policy.Authorities{d.Authorities.strings()}
	}
	return reduced
}

func (t test) reduce() (policy.Test, error) {
	sample := policy.Sample{
		Command: string(t.Command), Path: string(t.Path), Read: string(t.Read), URL: string(t.URL),
		MCP: string(t.MCP), Tool: string(t.Tool), Input: call.JSON(t.Input),
	}
	c, err := sample.Call()
	if errors.Is(err, policy.ErrNotOneCall) {
		return policy.Test{}, fault(t.line, "give it exactly one of command, path, read, url and mcp", "a test must describe one call")
	}
	if len(t.Added)+len(t.Removed) > 0 && t.Path == "" {
		return policy.Test{}, fault(t.line, "name the file", `a test with "added" or "removed" has no "path"`)
	}
	c.Time = time.Time(t.Time)
	if c.Time.IsZero() {
		c.Time = time.Date(2030, time.January, 2, 12, 0, 0, 0, time.Local) // a Wednesday
	}
	name := cmp.Or(string(t.Name), sample.String())
	return policy.Test{
		Name: name, Line: t.line, Call: c, Branch: cmp.Or(string(t.Branch), "main"), Want: actionOf(t.Want, 0),
		Added: t.Added.lines(), Removed: t.Removed.lines(),
	}, err
}
