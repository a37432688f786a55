package main

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/creack/pty"
)

// populate writes files that no rule flags, spread over a tree.
func (l *lab) populate(files int, content string) {
	for i := range files {
		l.write(fmt.Sprintf("svc%02d/pkg%02d/file%d.go", i%50, i/50%40, i), fmt.Sprintf("package p\n\n// %d %s\n", i, content))
	}
}

// handlers returns 600 lines of Go. Each version loses a call, whose definition must then be looked for.
func handlers(version int) string {
	var text strings.Builder
	text.WriteString("package p\n")
	for i := range 60 {
		step := "prepare"
		if i == 30 {
			step = fmt.Sprint("prepare", version)
		}
		fmt.Fprintf(&text, "\nfunc handle%d(w Writer, r *Request) {\n\t%s(r)\n\tnote, err := load(r.ID)\n", i, step)
		text.WriteString("\tif err != nil {\n\t\tfail(w, err)\n\t\treturn\n\t}\n\tsend(w, note)\n}\n")
	}
	return text.String()
}

// plainCommit times a commit of five files with no findings among 50,000, in three like repositories.
func plainCommit(l *lab, _ settings) ([]row, error) {
	l.populate(50_000, "")
	l.sh(`git add -A && git commit -qm Files && git gc -q && for twin in bare person agent; do git clone -q . ../$twin; done &&
		gitvow install ../person --agent claude && gitvow install ../agent --agent claude && sleep 1`)
	stage := func(i int) string {
		for _, twin := range []string{"bare", "person", "agent"} {
			for file := range 5 {
				l.write(fmt.Sprintf("../%s/svc%02d/pkg00/handlers.go", twin, file), handlers(i))
			}
			l.sh("git -C ../" + twin + " add svc0[0-4]/pkg00/handlers.go")
		}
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
			l.write(fmt.Sprintf(".github/workflows/job%d.yml", i), "on: push\nenv: {STAGE: "+content+"}\n")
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
		screen = append(screen, chunk[:n]...)
		if err != nil {
			return 0, fmt.Errorf("no card: %w\n%s", err, screen)
		}
	}
	took := time.Since(start)
	_, err = terminal.WriteString("\x03")
	_, _ = io.Copy(io.Discard, terminal) // ends with an error when git lets go of the terminal
	_ = cmd.Wait()                       // the aborted commit fails
	return took, err
}
