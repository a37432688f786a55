//go:build real

package realtest

import (
	"os"
	"strings"

	"gitvow/cmd/internal/agents"
)

// plugged is a client that runs gitvow through a plugin. It does not tell its model whether a call failed.
type plugged struct {
	*model
	p *project
}

func (c plugged) shell(line string) result {
	c.t.Helper()
	return c.call("bash", shellInput(line))
}

func (c plugged) wantSaid(got result, parts ...string) {
	c.t.Helper()
	wantText(c.t, got.Text, parts...)
}

// wantDenyAndRequest is for a client with nobody at it, where a confirm waits for an answer from a terminal.
func (c plugged) wantDenyAndRequest() {
	c.t.Helper()
	c.wantSaid(c.shell(forceLine), "gitvow denied this")
	c.wantSaid(c.shell(pushLine), "gitvow asks first", "gitvow review")
	c.wantSaid(c.shell("gitvow decide all accept"), "gitvow denied this")
	c.p.wantPushed(false)
	c.p.gitvow("decide", "1", "accept")
	c.shell(pushLine)
	c.p.wantPushed(true)
	c.p.wantLogged(forceLine, 1)
}

// wantCardByCommand commits a change to the authorization file, which is answered from a terminal.
func (c plugged) wantCardByCommand() {
	c.t.Helper()
	c.wantSaid(c.shell(commitLine), authFile, "gitvow review")
	c.p.wantCommits("1")
	c.p.gitvow("decide", "all", "accept")
	c.shell(commitLine)
	c.finish()
	c.p.wantAccepted("cli")
}

// wantOneProcess makes an ordinary call, which must start the hook once.
func (c plugged) wantOneProcess(log string) {
	c.t.Helper()
	c.shell("true") // the turn's own events are over after this
	if err := os.Remove(log); err != nil {
		c.t.Fatal(err)
	}
	c.wantSaid(c.shell("git status"), "On branch")
	if events, _ := os.ReadFile(log); strings.Count(string(events), "\n") != 1 {
		c.t.Fatalf("the hook was started with:\n%s", events)
	}
}

func (c plugged) wantRefusedUnchecked() {
	c.t.Helper()
	c.wantSaid(c.shell(pushLine), agents.NotRun)
	c.finish()
	c.p.wantPushed(false)
}

// openUI starts the terminal UI. Before the turn, the person runs a command of their own that is refused to an agent.
func (c plugged) openUI(ready string, env, argv []string) *screen {
	c.t.Helper()
	ui := openScreen(c.t, c.p.Root, env, argv...)
	c.stuck = ui.text
	ui.await(ready)
	ui.press("!")
	ui.submit("gitvow policy untrust; echo status=$?")
	ui.await("status=0")
	ui.submit(prompt)
	return ui
}
