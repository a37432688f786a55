package main

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// keeping times the calls that destroy files beside one that does not. Each run has content that is new to the store.
func keeping(l *lab, s settings) ([]row, error) {
	l.write("tracked.md", "In git.\n")
	l.sh("git add -A && sleep 1 && git add --renormalize . && git commit -qm Track && gitvow install --agent claude")
	hook := l.own("gitvow-hook")
	if _, err := l.time(l.agent().Payload("UserPromptSubmit", "", nil), hook); err != nil {
		return nil, err
	}
	text := func(run, file int) string { return strings.Repeat(fmt.Sprintf("line of %4d, %4d\n", run, file), 200) }
	cases := []struct {
		line  string
		files int
	}{{"rm missing.md", 0}, {"rm tracked.md", 0}, {"rm one/0.md", 1}, {"rm -r thousand", 1000}}
	rows := make([]row, len(cases))
	for run := range warmUp + s.runs {
		for i, c := range cases {
			if c.files > 1 && run >= warmUp+10 {
				continue
			}
			for file := range c.files {
				folder := map[int]string{1: "one", 1000: "thousand"}[c.files]
				l.write(fmt.Sprintf("%s/%d.md", folder, file), folder+text(run, file))
			}
			took, err := l.time(l.agent().Bash(c.line), hook)
			if err != nil {
				return nil, err
			}
			rows[i].name = c.line
			if run >= warmUp {
				rows[i].times = append(rows[i].times, took)
			}
		}
	}
	return rows, nil
}

// turnStart times the start of a turn beside git status, in a large worktree where one file changes each time.
func turnStart(l *lab, _ settings) ([]row, error) {
	const tracked, untracked, perFolder = 200_000, 50_000, 100
	var stream strings.Builder
	stream.WriteString("blob\nmark :1\ndata 2\na\n\ncommit refs/heads/main\ncommitter A <a@example.test> 1 +0000\ndata 0\n")
	for i := range tracked {
		fmt.Fprintf(&stream, "M 644 :1 src/%d/%d.go\n", i/perFolder, i)
	}
	l.write("../history", stream.String())
	l.sh("git fast-import --quiet --force <../history && git reset -q --hard && gitvow install --agent claude")
	for i := range untracked {
		l.write(fmt.Sprintf("notes/%d/%d.md", i/perFolder, i), fmt.Sprintln("note", i))
	}
	l.sh("git update-index -q --refresh")
	hook, prompt := l.own("gitvow-hook"), l.agent().Payload("UserPromptSubmit", "", nil)
	first, err := l.time(prompt, hook)
	if err != nil {
		return nil, err
	}
	// The first turn leaves most of so many files to the next ones.
	l.write("../prompt.json", prompt)
	l.sh("while gitvow-hook <../prompt.json | grep -q 'no copy yet'; do :; done")
	edited := func(run int) string {
		_, err := l.time(l.agent().Payload("Stop", "", nil), hook)
		l.err = errors.Join(l.err, err)
		l.write("notes/0/0.md", fmt.Sprintln("run", run))
		return prompt
	}
	status := program{name: "git status", argv: []string{"git", "status"}}
	everyFile := program{name: "git status -uall", argv: []string{"git", "status", "-uall"}}
	rows, err := l.race(5, edited, status, everyFile, hook)
	return append(rows, row{name: "the first turn", times: []time.Duration{first}}), err
}
