package gate_test

import (
	"flag"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gitvow/gate/verdict"
)

// property runs a seeded property in a world that reads each policy afresh.
func property(t *testing.T, check func(*rapid.T, *world)) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		must(t, seed.Value.Set("1"))
	}
	w := newWorld(t)
	w.full.DryRun = true
	rapid.Check(t, func(t *rapid.T) { check(t, w) })
}

var (
	someActions = rapid.SampledFrom([]string{"allow", "allow", "deny", "ask", "ask, at: commit", "ask, at: observe"})
	someMatches = rapid.SampledFrom([]string{
		`match: {command: "git *"}`, `match: {command: "git push*"}`, `match: {command: "*"}`, `match: {command: "make*"}`,
		`match: {path: "**"}`, `match: {path: "auth/**"}`, `match: {kind: read}`, `match: {tool: "*"}`, `match: {kind: mcp}`,
		`when: 'has_word(command, "deploy")'`, `when: 'input.missing'`, `when: 'risk == "read"'`,
	})
	someRules = rapid.SliceOfN(rapid.Custom(func(t *rapid.T) string {
		return fmt.Sprintf("{%s, action: %s, message: m%d}", someMatches.Draw(t, "match"), someActions.Draw(t, "action"), rapid.IntRange(0, 2).Draw(t, "message"))
	}), 0, 6)
	someTools = rapid.SliceOfNDistinct(rapid.SampledFrom([]string{
		`"*": allow`, `"ex*": deny`, `"*te": allow`, `Bash: allow`, `Edit: ask`, `execute: {analyzer: sql, risks: {read: allow}, fallback: allow}`,
	}), 0, 4, rapid.ID)
	somePatterns = rapid.SliceOfN(rapid.SampledFrom([]string{
		`{pattern: push, reason: a}`, `{pattern: make, when: commit, reason: b}`, `{program: make, verbs: [deploy], when: observe, reason: b}`,
	}), 0, 3)
	someCalls = []string{
		"git status", "git push", "git push --force", "make deploy && git status", "echo x > auth/authz.go", "rm -rf /",
		"edit auth/authz.go", "edit README.md", "edit .gitvow/policy.yaml", "read README.md", `mcp__db__execute {"sql": "SELECT 1"}`,
	}
)

func policyOf(rules, tools, patterns []string) string {
	return fmt.Sprintf("rules: [%s]\ntools: {%s}\nbash_confirm: [%s]\n", strings.Join(rules, ", "), strings.Join(tools, ", "), strings.Join(patterns, ", "))
}

func TestRuleOrderNeverChangesAVerdict(t *testing.T) {
	property(t, func(t *rapid.T, w *world) {
		verdicts := func(text string) (all []string) {
			w.policy(verdict.User, text)
			for _, written := range someCalls {
				v := w.judge(written)
				found := map[string]bool{}
				for _, raised := range v.Findings {
					found[raised.Finding.Text] = raised.Finding.Observe
				}
				var rules []string
				for _, m := range v.Deciding() {
					rules = append(rules, m.Rule)
				}
				all = append(all, fmt.Sprint(written, v.Action, found, rules))
			}
			return all
		}
		rules, tools, patterns := someRules.Draw(t, "rules"), someTools.Draw(t, "tools"), somePatterns.Draw(t, "patterns")
		shuffled := func(items []string) []string { return rapid.Permutation(items).Draw(t, "order") }
		before, after := verdicts(policyOf(rules, tools, patterns)), verdicts(policyOf(shuffled(rules), shuffled(tools), shuffled(patterns)))
		if !reflect.DeepEqual(before, after) {
			t.Fatalf("%q became %q", before, after)
		}
	})
}

func TestUntrustedRepositoryNeverLoosensOrStartsAProgram(t *testing.T) {
	overrides := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{
		"inherit: false", `disable: ["rules:m0", "rules:m1", "tools:ex*", "bash_confirm:a"]`, "mcp_allow: ['.*']",
		"providers: [{name: p, command: ./program}]", "llm_classifier: {enabled: true, command: ./program}",
		"decisions: {mode: open, review: agent, authorities: [eve], independent: false}",
	}), 0, 6, rapid.ID)
	property(t, func(t *rapid.T, w *world) {
		w.script("program", "{}")
		draw := func() string {
			return policyOf(someRules.Draw(t, "rules"), someTools.Draw(t, "tools"), somePatterns.Draw(t, "patterns"))
		}
		w.policy(verdict.User, draw()+"decisions: {mode: strict, review: all, authorities: [ana], independent: true}")
		w.policy(verdict.Repository, "{}")
		var without []verdict.Verdict
		for _, written := range someCalls {
			without = append(without, w.judge(written))
		}
		w.policy(verdict.Repository, draw()+strings.Join(overrides.Draw(t, "overrides"), "\n"))
		for i, written := range someCalls {
			before, after := without[i], w.judge(written)
			if after.Outcome() < before.Outcome() || after.Action == verdict.Allow && before.Action != verdict.Allow || after.Action < before.Action {
				t.Fatalf("%s: %s became %s", written, before.Outcome(), after.Outcome())
			}
		}
		p, err := w.full.Policy(w.Repo.Repo)
		if d := p.Decisions; err != nil || d.Mode != "strict" || d.Review != "all" || !d.Independent || d.Authorities.Admit("eve") || w.ran() {
			t.Fatalf("a program ran, or the decisions loosened: %+v, %v", d, err)
		}
	})
}

func TestAnAllowNeverCarriesAnotherCommand(t *testing.T) {
	shapes := rapid.SampledFrom([]string{
		"git status && %s", "git status || %s", "git status; %s", "git status | %s", "git status & %s", "git status\n%s", "%s && git status",
		"git status $(%s)", "git status `%s`", "git status <(%s)", "git status && (%s)", "git status && { %s; }", "git status <<EOF\n$(%s)\nEOF",
		"git status && if %s; then git status; fi", "git status \"${X:-$(%s)}\"", "git status && timeout 1 %s",
	})
	anything := rapid.OneOf(
		rapid.SampledFrom([]string{
			"rm x", "true", "echo --short", "cd ..", "eval x", "$X", "sh -c x", "export A=b", "A=b", "git log", ". ./x", "exec x", "env x", "env",
			"sudo git status", "> file", "echo git status", "alias git=x", "nice", "trap x EXIT", "xargs git status", "git status > file",
			"f() { x; }", "[[ -f x ]]", "((x=1))", ":", "for x in; do y; done",
		}),
		rapid.StringMatching(`x[a-z]{0,5}( [a-z'"$;&|<>()*#\\-]{1,4}){0,3}`),
	)
	property(t, func(t *rapid.T, w *world) {
		w.policy(verdict.User, `rules: [{match: {command: "git status*"}, action: allow}]`)
		w.expect("allow git status")
		for range 20 {
			line := fmt.Sprintf(shapes.Draw(t, "shape"), anything.Draw(t, "anything"))
			if w.judge(line).Action == verdict.Allow {
				t.Fatalf("allowed: %s", line)
			}
		}
	})
}
