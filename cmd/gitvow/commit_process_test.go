//go:build unix

package main

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"gitvow/cmd/internal/dev/testenv"
	"gitvow/gitx"
	"gitvow/gitx/gittest"
)

// workshop is a scratch repository with gitvow installed, for what a script cannot do: terminals, races and kills.
type workshop struct {
	t          *testing.T
	home, root string
}

var attended = testenv.ClaudeEnv("1", "cli")

func newWorkshop(t *testing.T) workshop {
	t.Parallel()
	home := gitx.Resolve(t.TempDir())
	w := workshop{t, home, home + "/project"}
	gittest.WriteFile(t, home+"/.gitconfig", gittest.Config)
	for name, content := range projectFiles {
		gittest.WriteFile(t, w.root+"/"+name, content)
	}
	w.must("git init -q && git add -A && git commit -qm Start && gitvow install --agent claude")
	return w
}

func (w workshop) shell(line string, env ...string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir, cmd.Env = w.root, slices.Concat(testenv.Env(w.home), []string{"TERM=xterm"}, env)
	return cmd
}

func (w workshop) must(line string, env ...string) string {
	w.t.Helper()
	out, err := w.shell(line, env...).CombinedOutput()
	if err != nil {
		w.t.Errorf("%s: %v\n%s", line, err, out)
	}
	return string(out)
}

// agentWrites changes a file as an agent's Edit does.
func (w workshop) agentWrites(path, text string) {
	payload := `{"session_id":"s","hook_event_name":"PreToolUse","cwd":` + testenv.Quote(w.root) + "," + editCall(w.root+"/"+path, text) + "}"
	w.must(`printf %s "$PAYLOAD" | gitvow-hook && echo "$TEXT" >>"$FILE"`, "PAYLOAD="+payload, "TEXT="+text, "FILE="+path)
}

func (w workshop) wantIn(text string, parts ...string) {
	w.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			w.t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

const headTrailers = "git log -1 --format='%(trailers)'"

// console is a command on a terminal of its own.
type console struct {
	t        *testing.T
	cmd      *exec.Cmd
	keyboard *os.File
	drained  chan struct{}

	mu    sync.Mutex
	shown bytes.Buffer
}

func (w workshop) console(line string, env ...string) *console {
	c := &console{t: w.t, cmd: w.shell(line, env...), drained: make(chan struct{})}
	var err error
	if c.keyboard, err = pty.StartWithSize(c.cmd, &pty.Winsize{Rows: 24, Cols: 80}); err != nil {
		w.t.Fatal(err)
	}
	w.t.Cleanup(func() {
		if c.cmd.ProcessState == nil {
			_ = syscall.Kill(-c.cmd.Process.Pid, syscall.SIGKILL) // it may have ended already
			_ = c.cmd.Wait()
		}
		_ = c.keyboard.Close()
	})
	go func() {
		defer close(c.drained)
		_, _ = io.Copy(c, c.keyboard) // ends with an error when the terminal closes
	}()
	return c
}

func (c *console) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.shown.Write(p)
}

// await waits for text, and forgets what came before it.
func (c *console) await(text string) {
	c.t.Helper()
	var all string
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		c.mu.Lock()
		all = c.shown.String()
		at := strings.Index(all, text)
		if at >= 0 {
			c.shown.Next(at + len(text))
		}
		c.mu.Unlock()
		if at >= 0 {
			return
		}
	}
	c.t.Fatalf("no %q on the terminal:\n%s", text, all)
}

// press types keys at a person's pace; the card ignores what arrives at once.
func (c *console) press(keys ...string) {
	for _, key := range keys {
		time.Sleep(600 * time.Millisecond)
		if _, err := c.keyboard.WriteString(key); err != nil {
			c.t.Fatal(err)
		}
	}
}

func (c *console) exits(ok bool) {
	c.t.Helper()
	select {
	case <-c.drained:
	case <-time.After(time.Minute):
		c.await("the end of the command")
	}
	if err := c.cmd.Wait(); (err == nil) != ok {
		c.t.Fatalf("exit: %v\n%s", err, c.shown.String())
	}
}

const ctrlC = "\x03"

func TestPersonAnswersOnTheirTerminal(t *testing.T) {
	w := newWorkshop(t)
	w.agentWrites("auth/authz.go", "one")
	w.agentWrites(".github/workflows/ci.yml", "one")

	first := w.console("git commit -am One")
	first.await("2 findings")
	first.press("a", ctrlC)
	first.exits(false)
	w.wantIn(w.must("git log --format=%s; cat .git/COMMIT_EDITMSG"), "Start\nOne\n")

	second := w.console("git add -u && git commit -m One")
	second.await("1 of 2 answered")
	if w.shell("git commit -m Overwritten", attended...).Run() == nil {
		t.Error("an agent's commit got past the open card")
	}
	second.press("a")
	second.await("edit auth/authz.go by ana") // the preview holds the first try's answer too
	second.press("\r")
	second.exits(true)
	w.wantIn(w.must("git log --format=%s"), "One\nStart\n")
	trailers := w.must(headTrailers)
	w.wantIn(trailers, "Accepted: edit auth/authz.go by ana\n", "Accepted: edit .github/workflows/ci.yml by ana\n", " terminal ")
	if strings.Contains(trailers, "Session") {
		t.Errorf("a person's commit names a session:\n%s", trailers)
	}
}

func TestAgentWithTerminalGetsNoCard(t *testing.T) {
	w := newWorkshop(t)
	c := w.console("echo one >>auth/authz.go && git commit -am One", attended...)
	c.await("AskUserQuestion")
	c.exits(false)

	review := w.console("gitvow review")
	review.await("auth/authz.go")
	review.press("a", "\r")
	review.exits(true)
	w.wantIn(w.must("git commit -qam One && "+headTrailers, attended...), "Accepted: edit auth/authz.go", " terminal ")
}

func TestCommitWaitsForTheWatcher(t *testing.T) {
	w := newWorkshop(t)
	watcher := w.console("exec gitvow review --watch")
	watcher.await("Watching")

	w.must("git worktree add -q ../linked && echo one >>../linked/auth/authz.go")
	agent := w.console("cd ../linked && git commit -qam One && "+headTrailers+" | cat", attended...)
	agent.await("waiting for")
	watcher.await("auth/authz.go")
	watcher.press("a", "\r")
	agent.await("Gitvow-Accepted: edit auth/authz.go")
	agent.exits(true)
	watcher.await("Watching")

	// An answer from elsewhere takes the card down, and its note reaches the commit.
	agent = w.console("echo two >>auth/authz.go && git commit -am Two", attended...)
	watcher.await("auth/authz.go")
	w.must("gitvow decide 1 send-back --reason 'not yet'")
	agent.await("sent back by ana: not yet")
	agent.exits(false)
	watcher.await("answered elsewhere")

	// A person who was there and left has not let the commit through.
	agent = w.console("echo three >>auth/authz.go && git commit -am Three", testenv.ClaudeEnv("0", "sdk-cli")...)
	watcher.await("auth/authz.go")
	watcher.press(ctrlC)
	watcher.exits(true)
	agent.await("commit stopped")
	agent.exits(false)
}

// Two agents edit and try to commit while a person answers. Whatever lands, every file ends up with one answer.
func TestTwoAgentsAndAPersonLoseNothing(t *testing.T) {
	w := newWorkshop(t)
	const each = 5
	var index sync.Mutex // git itself allows one commit at a time in a worktree
	var agents sync.WaitGroup
	for _, name := range []string{"left", "right"} {
		agents.Go(func() {
			for i := range each {
				file := fmt.Sprintf(".github/workflows/%s%d.yml", name, i)
				w.agentWrites(file, file)
				index.Lock()
				_ = w.shell("git add "+file+" && git commit -m Try "+file, append(slices.Clone(attended), "CLAUDE_CODE_SESSION_ID="+name)...).Run() // lands only if the person was quick
				index.Unlock()
			}
		})
	}
	done := make(chan struct{})
	go func() { agents.Wait(); close(done) }()
	for running := true; running; {
		select {
		case <-done:
			running = false
		case <-time.After(20 * time.Millisecond):
			if out, err := w.shell("gitvow decide all accept").CombinedOutput(); err != nil && !strings.Contains(string(out), "no open findings") {
				t.Errorf("decide: %v\n%s", err, out)
			}
		}
	}
	// A person's commit is carded only for the findings that were kept.
	log := w.must("git add -A && git commit -q --allow-empty -m Rest; git log --format=%B")
	for _, name := range []string{"left", "right"} {
		for i := range each {
			if n := strings.Count(log, fmt.Sprintf(": edit .github/workflows/%s%d.yml", name, i)); n != 1 {
				t.Errorf("%s%d.yml is recorded %d times:\n%s", name, i, n, log)
			}
		}
	}
}

// Each round kills an answer and then a commit at a random moment. The answer
// of record is given again in full, and must then be in history exactly once.
func TestKillsLoseNothing(t *testing.T) {
	w := newWorkshop(t)
	random := rand.New(rand.NewPCG(1, 2))
	kill := func(line string, within time.Duration) {
		w.killAfter(w.shell(line), time.Duration(random.Int64N(int64(within))))
		w.must("rm -f .git/*.lock .git/refs/heads/*.lock") // git's own, as its error would advise
	}
	const rounds = 12
	for round := range rounds {
		w.agentWrites("auth/authz.go", fmt.Sprint("round ", round))
		began := time.Now()
		w.wantIn(w.must("git add -A && gitvow decisions"), "edit auth/authz.go")
		usual := time.Since(began)
		kill("gitvow decide all decline", usual)
		w.must(fmt.Sprint("gitvow decide all accept --reason round-", round, "."))
		kill("git commit -qm Killed", 2*usual)
		w.must("git commit -q --allow-empty -m After")
	}
	log := w.must("git log --format=%B")
	for round := range rounds {
		if n := strings.Count(log, fmt.Sprint("Accepted: edit auth/authz.go by ana: round-", round, ".")); n != 1 {
			t.Errorf("round %d is recorded %d times:\n%s", round, n, log)
		}
	}
	w.wantIn(w.must("gitvow decisions"), "No open findings")
}
