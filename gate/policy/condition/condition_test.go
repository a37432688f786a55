package condition

import (
	"strings"
	"testing"

	"gitvow/gate/call"
	"gitvow/gate/policy"
)

func TestWhatPassesTheCheckEvaluates(t *testing.T) {
	facts := policy.Facts{Command: "make Deploy_all deploy-é", Argv: []string{"make", "-j"}, Input: `{"n": 2, "a-b": [1], "s": "x"}`}
	for source, want := range map[string]bool{
		`has_word(command, "DEPLOY")`: true, `has_word(command, "all")`: false, `has_word(command, "")`: false,
		`argv.exists(a, a.startsWith("-"))`: true, `argv.filter(a, a == "x").size() > 0`: false,
		`has(input.n) && input.n == 2 && input.n < 2.5`: true, `has(input.m)`: false, "input.`a-b`[0] == 1": true,
		`type(input.s) == string`: true, `command.matches(r"^make\s") ? !(path != "") : false // comment`: true,
	} {
		if _, err := Check(source); err != nil {
			t.Errorf("%s: %v", source, err)
		}
		if got, err := Evaluate(source, facts); err != nil || got != want {
			t.Errorf("%s: %t, %v", source, got, err)
		}
	}
}

func TestEvaluationFails(t *testing.T) {
	facts := policy.Facts{Input: call.JSON(`{"n": [` + strings.Repeat("1,", 1000) + `1]}`)}
	for _, source := range []string{`input.n`, `input.missing`, `input.n.all(a, input.n.all(b, input.n.all(c, true)))`} {
		if holds, err := Evaluate(source, facts); err == nil {
			t.Errorf("%s gave %t", source, holds)
		}
	}
}
