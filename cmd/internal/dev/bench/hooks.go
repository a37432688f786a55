package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"gitvow/cmd/internal/agents"
)

func (l *lab) agent() agents.Pretend { return agents.Pretend{Session: "bench", Dir: l.repo} }

// commandPayloads spreads a workload's runs evenly over the file of commands.
func (l *lab) commandPayloads(s settings) func(int) string {
	data, err := os.ReadFile(s.commands)
	lines := gjson.GetBytes(data, "..#.command").Array()
	if err == nil && len(lines) == 0 {
		err = fmt.Errorf("%s holds no commands", s.commands)
	}
	l.err = errors.Join(l.err, err)
	return func(i int) string {
		agent := l.agent()
		agent.Call = i
		return agent.Bash(lines[i*len(lines)/s.runs%len(lines)].Str)
	}
}

// hooks installs gitvow and races both executables and any peers against the floor.
func (l *lab) hooks(runs int, payload func(int) string, peers ...program) ([]row, error) {
	l.sh("gitvow install --agent claude")
	return l.race(runs, payload, append([]program{l.own("floor"), l.own("gitvow-hook")}, peers...)...)
}

func realCommands(l *lab, s settings) ([]row, error) {
	others := append([]program{l.own("gitvow", "hook")}, s.peers...)
	rows, err := l.hooks(s.runs, l.commandPayloads(s), others...)
	if err != nil {
		return nil, err
	}
	for i, p := range append([]program{l.own("floor"), l.own("gitvow-hook")}, others...) {
		rows[i].note = l.peakMemory(l.agent().Bash("go test ./..."), p)
	}
	return rows, nil
}

// editWithFindings records a new finding on every run, on top of a thousand.
func editWithFindings(l *lab, s settings) ([]row, error) {
	flagged := func(name string) func(int) string {
		return func(i int) string {
			return l.agent().Edit(filepath.Join(l.repo, fmt.Sprintf(".github/workflows/%s%d.yml", name, i)), "a", "b")
		}
	}
	if _, err := l.race(1000, flagged("old"), l.own("gitvow-hook")); err != nil {
		return nil, err
	}
	return l.hooks(s.runs, flagged("new"))
}

// manyRules times a policy of 200 rules, in all three notations, none of which matches.
func manyRules(syntax string) func(*lab, settings) ([]row, error) {
	return func(l *lab, s settings) ([]row, error) {
		var patterns, paths, rules []string
		for i := range 50 {
			patterns = append(patterns, fmt.Sprintf(`{"pattern": "\\btool%d\\s+(wipe|purge)\\b", "reason": "wipes %d"}`, i, i))
			paths = append(paths, fmt.Sprintf(`{"pattern": "(^|/)area%d/", "reason": "edits %d"}`, i, i))
			rules = append(rules,
				fmt.Sprintf(`{"name": "glob%d", "match": {"kind": "shell", "command": "deploy%d *"}, "action": "ask"}`, i, i),
				fmt.Sprintf(`{"name": "cel%d", "match": {"command": "ship%d *"}, "when": "hour < 9", "action": "deny"}`, i, i))
		}
		layout, separator := `{"bash_deny": [%s], "path_confirm": [%s], "rules": [%s]}`, ",\n"
		if syntax == "yaml" {
			layout, separator = "bash_deny:\n- %s\npath_confirm:\n- %s\nrules:\n- %s\n", "\n- "
		}
		l.write(".gitvow/policy."+syntax, fmt.Sprintf(layout, strings.Join(patterns, separator), strings.Join(paths, separator), strings.Join(rules, separator)))
		return l.hooks(s.runs, l.commandPayloads(s))
	}
}

// celCondition has a condition that only evaluation can settle.
func celCondition(l *lab, s settings) ([]row, error) {
	l.write(".gitvow/policy.yaml", `rules: [{name: late, match: {kind: shell}, when: 'size(argv) > 500 && hour >= 18', action: ask}]`)
	return l.hooks(s.runs, l.commandPayloads(s))
}

// largeCalls shows how time grows with input, at a usual size and at ten times that.
func largeCalls(l *lab, _ settings) ([]row, error) {
	write := func(size int) string {
		content := strings.Repeat("one line of source text, 32 B. \n", size/32)
		return l.agent().Payload("PreToolUse", "Write", map[string]string{"file_path": filepath.Join(l.repo, "big.txt"), "content": content})
	}
	line := func(size int) string {
		return l.agent().Bash(strings.Repeat("grep -n needle src/a.go | wc -l\n", size/32))
	}
	var rows []row
	for _, c := range []struct{ name, payload string }{
		{"1 MB Write", write(1 << 20)}, {"10 MB Write", write(10 << 20)}, {"100 kB command", line(100_000)}, {"1 MB command", line(1_000_000)},
	} {
		timed, err := l.race(10, func(int) string { return c.payload }, l.own("gitvow-hook"))
		if err != nil {
			return nil, err
		}
		rows = append(rows, row{c.name, timed[0].times, l.peakMemory(c.payload, l.own("gitvow-hook"))})
	}
	return rows, nil
}
