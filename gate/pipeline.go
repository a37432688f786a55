package gate

import (
	"strings"

	"gitvow/gate/call"
	"gitvow/gate/policy"
	"gitvow/gate/policy/pattern"
	"gitvow/gate/verdict"
)

// acrossCommands lets an objection that spells out a shell operator, such as
// "curl * | sh", see the whole line: no simple command holds one, so it would
// never match. It returns the rule and the subject to test, or a nil subject.
func (j *judgement) acrossCommands(r written) (written, *subject) {
	if r.Form != policy.Globs || r.Action == verdict.Allow || len(j.scene.Script.Commands) < 2 {
		return r, nil
	}
	joins := pattern.JoinsCommands(string(r.Command))
	if !joins && r.When.Uses&policy.UsesOperator == 0 {
		return r, nil
	}
	command := j.scene.Script.Commands[0]
	command.Source = strings.TrimSpace(j.line.Value)
	line := &subject{kind: call.Shell, command: &command, repo: j.scene.Repo, policy: j.own()}
	if joins { // anywhere in the line, between whole words
		rule := *r.Rule
		rule.Command = "{,*[ ;&|(\n]}" + rule.Command + "{,[ ;&|)\n]*}"
		r.Rule, line.spellings = &rule, []*pattern.Text{j.line}
		return r, line
	}
	for _, sub := range j.subjects[:len(j.scene.Script.Commands)] {
		line.spellings = append(line.spellings, sub.commandSpellings()...)
	}
	return r, line
}
