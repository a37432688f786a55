package source

import (
	"cmp"
	"strings"

	"gitvow/gate/policy"
	"gitvow/gate/policy/pattern"
	"gitvow/gate/policy/python"
	"gitvow/gate/verdict"
)

// pythonRules reduces the notation of the Python gitvow.
func (doc *document) pythonRules(f *policy.File) error {
	var listed []pattern.Regexp
	err := cmp.Or(
		each(&f.Rules, doc.BashDeny, func(c commandRule) (policy.Rule, error) {
			return c.reduce("bash_deny", verdict.Deny, "denied")
		}),
		each(&f.Rules, doc.BashConfirm, func(c commandRule) (policy.Rule, error) {
			r, err := c.reduce("bash_confirm", actionOf(c.When, verdict.Confirm), "needs confirmation")
			r.Remembered = doc.Decisions.SessionScope == yes
			return r, err
		}),
		each(&f.Rules, doc.PathConfirm, pathRule.reduce),
		each(&f.Rules, doc.MCPDeny, mcpName.denial),
		each(&listed, doc.MCPAllow, mcpName.whole),
	)
	if len(listed) > 0 {
		f.Rules = append(f.Rules, policy.Rule{
			Name: "mcp_allow", Line: doc.MCPAllow[0].line, Form: policy.MCPUnlisted, Action: verdict.Confirm,
			Reason: "the MCP tool is not in mcp_allow", Listed: listed,
		})
	}
	if tier := actionOf(doc.Decisions.IndirectCommands, verdict.Allow); tier != verdict.Allow {
		f.Rules = append(f.Rules, policy.Rule{
			Name: "indirect_commands", Line: doc.Decisions.line, Form: policy.Indirect, Action: tier,
			Reason: "runs a command the gate cannot read", Remembered: doc.Decisions.SessionScope == yes,
		})
	}
	return err
}

// options is any run of -k, -k=v and -k v, with one dash or two, at the start of a command's arguments.
const options = `\A(?:-[^\s=]+(?:=\S*|\s+[^\s-]\S*)?\s+)*`

func (c commandRule) reduce(key string, action verdict.Action, reason string) (r policy.Rule, err error) {
	r = policy.Rule{Line: c.line, Action: action, Reason: cmp.Or(string(c.Reason), reason)}
	switch {
	case c.Pattern.source != "" && c.Target.source != "" && len(c.Program) == 0:
		return r, fault(c.line, `remove it, or write the rule with "program" and "verbs"`, `"target" does not go with "pattern"`)
	case c.Pattern.source != "":
		r.Name = nameOf(c.Name, key, cmp.Or(string(c.Reason), withoutEscapes(c.Pattern.source)))
		r.Form, r.Pattern = policy.LinePattern, c.Pattern.compiled
		return r, nil
	case len(c.Program) == 0 || len(c.Verbs) == 0:
		return r, fault(c.line, "add what is missing", `an entry of %q needs a "pattern", or a "program" and its "verbs"`, key)
	}
	verbs := make([]string, len(c.Verbs))
	for i, verb := range c.Verbs {
		verbs[i] = "(?:" + verb.source + ")"
	}
	r.Name = nameOf(c.Name, key, cmp.Or(string(c.Reason), string(c.Program[0])+" "+withoutEscapes(c.Verbs[0].source)))
	r.Form, r.Programs, r.Target = policy.ProgramVerbs, c.Program.strings(), c.Target.compiled
	r.Pattern, err = python.CompileIn(options, strings.Join(verbs, "|"), `\b`)
	if err != nil {
		return r, fault(c.line, "split the rule in two", `the "verbs" cannot be joined: %v`, err)
	}
	return r, nil
}

func (p pathRule) reduce() (policy.Rule, error) {
	return policy.Rule{
		Name: nameOf(p.Name, "path_confirm", cmp.Or(string(p.Reason), withoutEscapes(p.Pattern.source))), Line: p.line,
		Form: policy.PathPattern, Action: actionOf(p.When, verdict.AtCommit), Reason: cmp.Or(string(p.Reason), "sensitive path"),
		Pattern: p.Pattern.compiled,
	}, nil
}

func (n mcpName) whole() (pattern.Regexp, error) {
	whole, err := python.CompileIn(`\A`, n.source, `\z`)
	if err != nil {
		return whole, fault(n.line, "correct it", "%s is not a valid regular expression (%v)", n.source, err)
	}
	return whole, nil
}

func (n mcpName) denial() (policy.Rule, error) {
	whole, err := n.whole()
	return policy.Rule{
		Name: nameOf("", "mcp_deny", withoutEscapes(n.source)), Line: n.line, Form: policy.MCPPattern, Action: verdict.Deny,
		Reason: "the MCP tool matches " + n.source, Pattern: whole,
	}, err
}

// withoutEscapes leaves the words of a regular expression, for a rule's name.
func withoutEscapes(expression string) string {
	return strings.NewReplacer(`\b`, " ", `\s`, " ", `\S`, " ", `\w`, " ", `\d`, " ", `(?i`, " ").Replace(expression)
}
