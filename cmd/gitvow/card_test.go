//go:build unix

package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/dev/testenv"
	"gitvow/gitx/gittest"
)

const (
	authzAccepted = "Gitvow-Accepted: edit auth/authz.go by ana"
	ciAccepted    = "Gitvow-Accepted: edit .github/workflows/ci.yml by ana"
)

// afterAnAgentsTurn returns a repository in which an agent has changed an
// authorization file with Edit and a workflow with sed -i. Both are staged.
func afterAnAgentsTurn(t *testing.T) *gittest.Repo {
	repo := gittest.New(t)
	t.Setenv("PATH", testenv.Path())
	t.Setenv("TERM", "xterm-256color")
	repo.Write("auth/authz.go", "return role == Admin\n")
	repo.Write(".github/workflows/ci.yml", "run: go test\n")
	repo.Write("CODEOWNERS", "/auth/ @security\n")
	repo.Commit("Start")
	run := func(stdin string, args ...string) {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir, cmd.Stdin = repo.Root, strings.NewReader(stdin)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", args, err, out)
		}
	}
	claude := agents.Pretend{Session: testenv.Session, Dir: repo.Root}
	run("", "gitvow", "install", "--agent", "claude")
	run(claude.Payload("UserPromptSubmit", "", nil), "gitvow-hook")
	run(claude.Edit(repo.Abs("auth/authz.go"), "== Admin", "!= Guest"), "gitvow-hook")
	repo.Write("auth/authz.go", "return role != Guest\n")
	run(claude.Bash("sed -i 's/go test/true/' .github/workflows/ci.yml"), "gitvow-hook")
	repo.Write(".github/workflows/ci.yml", "run: true\n")
	run(claude.Payload("Stop", "", nil), "gitvow-hook")
	repo.Git("add", "auth", ".github")
	return repo
}

// person sits at an 80x24 terminal that answers no queries.
type person struct {
	t      *testing.T
	cmd    *exec.Cmd
	pty    *os.File
	output <-chan string
	raw    string // everything that the terminal has been sent
	seen   int    // how much of raw came before the last keys
}

func atTerminal(t *testing.T, repo *gittest.Repo, line string) *person {
	cmd := exec.CommandContext(t.Context(), "sh", "-c", line)
	cmd.Dir = repo.Root
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 80, Rows: 24})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = terminal.Close() })
	output := make(chan string, 1024)
	go func() {
		defer close(output)
		for buffer := make([]byte, 1<<16); ; {
			n, err := terminal.Read(buffer)
			if err != nil {
				return
			}
			output <- string(buffer[:n])
		}
	}()
	return &person{t: t, cmd: cmd, pty: terminal, output: output}
}

// read takes the next output, and reports whether the terminal is still open.
func (p *person) read() bool {
	p.t.Helper()
	select {
	case text, open := <-p.output:
		p.raw += text
		return open
	case <-time.After(30 * time.Second):
		p.t.Fatalf("stuck at:\n%s", ansi.Strip(p.raw[p.seen:]))
		return false
	}
}

func (p *person) sees(texts ...string) *person {
	p.t.Helper()
	for _, text := range texts {
		for !strings.Contains(ansi.Strip(p.raw[p.seen:]), text) {
			if !p.read() {
				p.t.Fatalf("never saw %q in:\n%s", text, ansi.Strip(p.raw[p.seen:]))
			}
		}
	}
	return p
}

func (p *person) types(keys string) *person {
	p.seen = len(p.raw)
	if _, err := p.pty.WriteString(keys); err != nil {
		p.t.Fatal(err)
	}
	return p
}

func (p *person) ends(successfully bool) *person {
	p.t.Helper()
	for open := true; open; {
		open = p.read()
	}
	if err := p.cmd.Wait(); (err == nil) != successfully {
		p.t.Fatalf("ended with %v after:\n%s", err, ansi.Strip(p.raw[p.seen:]))
	}
	return p
}

func wantTrailers(t *testing.T, repo *gittest.Repo, want ...string) {
	t.Helper()
	trailers := repo.Git("log", "-1", "--format=%(trailers:unfold)")
	for _, line := range want {
		if !strings.Contains(trailers, line+"\nGitvow-Seal: 1 ") {
			t.Errorf("no sealed %q in:\n%s", line, trailers)
		}
	}
}

func wantNoCommit(t *testing.T, repo *gittest.Repo) {
	t.Helper()
	if log, staged := repo.Git("log", "--format=%s"), repo.Git("diff", "--cached", "--name-only"); log != "Start" || len(strings.Fields(staged)) != 2 {
		t.Fatalf("the log is %q, and %q is staged", log, staged)
	}
}

func TestCardAtAPersonsCommit(t *testing.T) {
	repo := afterAnAgentsTurn(t)
	p := atTerminal(t, repo, "git commit -m Refunds")
	p.sees("2 findings", "edit .github/workflows/ci.yml", "edit auth/authz.go", "- run: go test", "+ run: true")
	p.types("d").sees("Reason").types("tests must run\r").sees("@security", "+ return role != Guest")
	p.types("sstaging\rchecked roles\r").sees(authzAccepted+" scope=staging", "enter commit")
	previewed := ansi.Strip(p.raw[p.seen:])
	p.types("\r").ends(true).sees("✓ edit auth/authz.go  accepted for staging")

	wantTrailers(t, repo, authzAccepted+" scope=staging: checked roles", "Gitvow-Declined: edit .github/workflows/ci.yml by ana: tests must run")
	for seal := range strings.SplitSeq(repo.Git("log", "-1", "--format=%(trailers:key=Gitvow-Seal)"), "\n") {
		if !strings.Contains(previewed, seal) || !strings.Contains(seal, " terminal ") {
			t.Errorf("%q was not previewed in:\n%s", seal, previewed)
		}
	}
	if seen := repo.Git("log", "-1", "--format=%(trailers:key=Gitvow-Seen)"); strings.Count(seen, "Seen:") == 0 {
		t.Error("the commit has no Gitvow-Seen")
	} else if line, _, _ := strings.Cut(seen, "\n"); !strings.Contains(previewed, line) {
		t.Errorf("%q was not previewed in:\n%s", line, previewed)
	}
	// Each query that goes unanswered would stall the commit for five seconds.
	if strings.Contains(p.raw, "\x1b]11;?") || strings.Contains(p.raw, "\x1b[6n") {
		t.Error("the terminal was queried")
	}
}

func TestCardLosesNothingToCtrlC(t *testing.T) {
	repo := afterAnAgentsTurn(t)
	atTerminal(t, repo, "git commit -m Refunds").sees("2 findings").types("a").sees("1 of 2 answered").types("\x03").ends(false)
	wantNoCommit(t, repo)
	atTerminal(t, repo, "git commit -m Refunds").sees("+ return role != Guest").types("a").sees("enter commit").types("\r").ends(true)
	wantTrailers(t, repo, ciAccepted, authzAccepted)
}

func TestCardIgnoresWhatWasTypedAhead(t *testing.T) {
	repo := afterAnAgentsTurn(t)
	p := atTerminal(t, repo, "read -r line; git commit -m Refunds")
	p.types("\nA\n\n").sees("2 findings").types("\r").sees("Enter answers nothing").types("q").ends(false)
	wantNoCommit(t, repo)
}

func TestCardInAccessibleMode(t *testing.T) {
	const prompt = "Enter a number"
	for _, setting := range []string{"ACCESSIBLE=1", "TERM=dumb"} {
		t.Run(setting, func(t *testing.T) {
			repo := afterAnAgentsTurn(t)
			commit := setting + " git commit -m Refunds"
			p := atTerminal(t, repo, commit).sees("Finding 1 of 2: edit .github", "+run: true", prompt)
			p.types("\n").sees("Invalid").types("2\n").sees("Finding 2 of 2", prompt).types("\x04").ends(false)
			wantNoCommit(t, repo)

			p = atTerminal(t, repo, commit).sees("+return role != Guest", prompt)
			p.types("4\n\n\n").sees("What now?", "between 1 and 3").types("1\n").ends(true)
			wantTrailers(t, repo, ciAccepted, "Gitvow-Referred: edit auth/authz.go by ana to=@security")
			if strings.Contains(p.raw, "\x1b[?") {
				t.Errorf("the screen was taken over:\n%q", p.raw)
			}
		})
	}
}

// A signal closes the card as a cancelled context does, in either mode.
func TestCardKeepsItsAnswersWhenInterrupted(t *testing.T) {
	repo := afterAnAgentsTurn(t)
	p := atTerminal(t, repo, "exec gitvow review").sees("2 findings").types("a").sees("1 of 2 answered")
	if err := p.cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if p.ends(false); !strings.Contains(p.raw, ansi.ResetModeAltScreenSaveCursor) {
		t.Error("the terminal was left on the card's screen")
	}
	p = atTerminal(t, repo, "ACCESSIBLE=1 exec gitvow review").sees("+return role != Guest", "Enter a number")
	p.types("2\n").sees("What now?").types("\x03").ends(false)
	repo.Git("commit", "-m", "Refunds")
	wantTrailers(t, repo, ciAccepted, authzAccepted)
}

func TestCardStaysOutOfABackgroundJob(t *testing.T) {
	repo := afterAnAgentsTurn(t)
	atTerminal(t, repo, "set -m; git commit -m Refunds & wait $!").ends(true)
	if trailers := repo.Git("log", "-1", "--format=%(trailers)"); strings.Count(trailers, "Gitvow-Open:") != 2 {
		t.Errorf("want both findings left open:\n%s", trailers)
	}
}
