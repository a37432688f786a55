//go:build real

package realtest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gitvow/gitx/gittest"
)

// One command lifts a false alarm for good, for that host alone, and another quiets the card for one file.
func TestClaudeFalseAlarmsAreLifted(t *testing.T) {
	p := newProject(t)
	standIn := filepath.Join(p.Home, "bin", "psql") // it reaches no database
	gittest.WriteFile(t, standIn, "#!/bin/sh\necho \"ran on $2\"\n")
	check(t, os.Chmod(standIn, 0o755))
	drop := func(host string) string { return standIn + " -h " + host + " shop -c 'DROP TABLE orders'" }
	p.gitvow("install", "--agent", "claude")
	c := p.claudeUI()

	wantFailed(t, c.bash(drop("localhost")), "dangerous-sql", "gitvow allow")
	c.screen.await("A false alarm? 'gitvow allow'")
	wantFailed(t, c.bash("gitvow allow --last --yes"), "gitvow denied this")
	wantText(t, p.gitvow("allow", "--last", "--yes"), "Allowed from now on", "host=localhost")
	for range 2 {
		wantText(t, c.bash(drop("localhost")).Text, "ran on localhost")
	}
	wantFailed(t, c.bash(drop("db.invalid")), "gitvow denied this", "dangerous-sql")

	wantRan(t, c.bash("sed -i s/admin/support/ "+authFile))
	wantFailed(t, c.bash(commitLine), authFile)
	wantText(t, p.gitvow("allow", "--last", "--yes"), "Allowed from now on", authFile)
	wantRan(t, c.bash(commitLine))
	wantRan(t, c.bash("cp "+authFile+" auth/roles.go"))
	wantFailed(t, c.bash(commitLine), "auth/roles.go")
	c.finish()
	p.wantCommits("2")
}

// Every signal is on screen with its line before its change can be accepted, on a small screen and a large one.
func TestClaudeShowsEverySignal(t *testing.T) {
	const signals = 20
	for _, size := range []struct{ columns, rows, questions int }{{80, 24, 3}, {160, 50, 1}} {
		t.Run(fmt.Sprint(size.columns), func(t *testing.T) {
			p := newProject(t)
			p.Write("requirements.txt", "flask\n")
			p.Commit("Use flask")
			p.gitvow("install", "--agent", "claude")
			c := p.claudeUI()
			c.screen.tmux("resize-window", "-x", fmt.Sprint(size.columns), "-y", fmt.Sprint(size.rows))
			wantRan(t, c.bash(fmt.Sprintf("seq -f 'lib%%02g==1.0' %d >>requirements.txt", signals)))
			wantFailed(t, c.bash(commitLine), "requirements.txt")

			c.start("AskUserQuestion", `{`+anyQuestion+`}`)
			var seen strings.Builder
			for range size.questions {
				c.screen.await("gitvow 1/1: edit requirements.txt", "Send back")
				seen.WriteString(c.screen.text())
				c.screen.press("2", "Enter", "")
			}
			for n := 1; n <= signals; n++ {
				wantText(t, seen.String(), fmt.Sprintf("Line %d: ", n+1), fmt.Sprintf("lib%02d==1.0", n))
			}
			if size.questions > 1 {
				c.screen.await("Submit answers")
				c.screen.press("1")
			}
			c.wait()
			wantRan(t, c.bash(commitLine))
			c.finish()
			if !strings.Contains(p.trailers(), "Gitvow-Accepted: edit requirements.txt") {
				t.Fatalf("got the trailers:\n%s", p.trailers())
			}
		})
	}
}
