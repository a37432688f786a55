package main

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/creack/pty"
)

// populate writes files that no rule flags, spread over a tree.
func (l *lab) populate(files int, content string) {
	for i := range files {
		l.write(fmt.Sprintf("svc%02d/pkg%02d/file%d.go", i%50, i/50%40, i), fmt.Sprintf("package p\n\n// %d %s\n", i, content))
	}
}

// plainCommit times git commit with no findings in 50,000 files, in three like repositories.
func plainCommit(l *lab, _ settings) ([]row, error) {
	l.populate(50_000, "")
	l.sh(`git add -A && git commit -qm Files && git gc -q && for twin in bare person agent; do git clone -q . ../$twin; done &&
		gitvow install ../person --agent claude && gitvow install ../agent --agent claude && sleep 1`)
	stage := func(i int) string {
		l.sh(fmt.Sprintf(`for twin in bare person agent; do echo %d >>../$twin/README.md && git -C ../$twin add README.md; done`, i))
		return ""
	}
	commit := func(twin string) []string {
		return []string{"git", "-C", filepath.Join(l.home, twin), "commit", "-qm", "Change"}
	}
	return l.race(40, stage,
		program{name: "git commit", argv: commit("bare")},
		program{name: "with gitvow, by a person", argv: commit("person")},
		program{name: "with gitvow, by an agent", argv: commit("agent"), env: l.agent().Env()})
}

// largeCard times from "git commit" to the card, for 5,000 changed files of which 200 are findings.
func largeCard(l *lab, _ settings) ([]row, error) {
	change := func(content string) {
		l.populate(4800, content)
		for i := range 200 {
			l.write(fmt.Sprintf(".github/workflows/job%d.yml", i), "on: push\nname: "+content+"\n")
		}
	}
	l.write("../.gitvow/policy.yaml", "decisions: {review: all}\n")
	change("before")
	l.sh("git add -A && git commit -qm Files && git gc -q && gitvow install --agent claude")
	change("after")
	l.sh("sleep 1 && git add -A")
	result := row{name: "git commit until the card"}
	for i := 0; i < 10 && l.err == nil; i++ {
		took, err := l.untilCard()
		if err != nil {
			return nil, err
		}
		result.times = append(result.times, took)
	}
	return []row{result}, nil
}

func (l *lab) untilCard() (time.Duration, error) {
	cmd := l.command("git", "commit", "-qm", "Change")
	cmd.Env = append(cmd.Env, "TERM=xterm-256color")
	start := time.Now()
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 80})
	if err != nil {
		return 0, err
	}
	defer terminal.Close()
	var screen []byte
	for chunk := make([]byte, 4096); !bytes.Contains(screen, []byte("on: push")); {
		n, err := terminal.Read(chunk)
		if screen = append(screen, chunk[:n]...); err != nil {
			return 0, fmt.Errorf("no card: %w\n%s", err, screen)
		}
	}
	took := time.Since(start)
	_, err = terminal.WriteString("\x03")
	_, _ = io.Copy(io.Discard, terminal) // ends with an error when git lets go of the terminal
	_ = cmd.Wait()                       // the aborted commit fails
	return took, err
}
