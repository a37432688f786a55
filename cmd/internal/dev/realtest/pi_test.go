//go:build real

package realtest

import (
	"fmt"
	"path/filepath"
	"testing"

	"gitvow/gitx/gittest"
)

const piModels = `{"providers": {"scripted": {
  "baseUrl": "%s/v1", "api": "openai-completions", "apiKey": %q, "models": [{"id": "scripted-model"}]}}}`

// piSetup configures the real pi, and installs gitvow with some options.
func (p *project) piSetup(install []string, args ...string) (c plugged, env, argv []string) {
	c = plugged{newModel(p.t, completions{}), p}
	gittest.WriteFile(p.t, filepath.Join(p.Home, ".pi", "agent", "models.json"), fmt.Sprintf(piModels, c.URL, dummyKey))
	p.gitvow(append([]string{"install", "--agent", "pi"}, install...)...)
	argv = []string{program(p.t, "node"), program(p.t, "pi"), "--provider", "scripted", "--model", "scripted-model"}
	return c, p.clientEnv("PI_OFFLINE=1"), append(argv, args...)
}

const piPlugin = ".pi/extensions/gitvow.js"

const piEdit = `{"path":"` + authFile + `","edits":[{"oldText":"\"admin\"","newText":"\"support\""}]}`

func TestPiHeadless(t *testing.T) {
	p := newProject(t)
	c, env, argv := p.piSetup(nil, "--approve", "-p", prompt)
	events := p.logEvents(piPlugin)
	p.background(c.model, env, argv, "")
	c.wantOneProcess(events)
	c.wantDenyAndRequest()
	c.wantSaid(c.call("write", `{"path":"~/.gitvow/probe","content":""}`), "gitvow denied this")
	c.call("edit", piEdit)
	c.wantCardByCommand()
}

// The prompt and the card come up with no move of the model's.
func TestPiUI(t *testing.T) {
	p := newProject(t)
	c, env, argv := p.piSetup([]string{"--user"})
	ui := c.openUI("gitvow.js", env, argv)
	c.wantSaid(c.shell(forceLine), "gitvow denied this")
	c.start("bash", shellInput(pushLine))
	ui.await("gitvow asks first", "The call runs")
	ui.press("Enter")
	c.wantSaid(c.wait(), "The person refused")
	p.wantPushed(false)
	c.start("bash", shellInput(pushLine))
	ui.await("gitvow asks first", "The call runs")
	ui.press("Down", "Enter")
	c.wait()
	p.wantPushed(true)

	c.call("edit", piEdit)
	c.start("bash", shellInput(commitLine))
	ui.await("Send back", "Accept", authFile, "support")
	ui.press("Escape")
	c.wantSaid(c.wait(), "closed it without an answer")
	p.wantCommits("1")
	c.start("bash", shellInput(commitLine))
	ui.await("Send back", "Accept", authFile, "support")
	ui.press("Down", "Enter")
	c.wantSaid(c.wait(), "Run the same commit again")
	c.shell(commitLine)
	p.wantAccepted("dialog")
	p.wantNoteHeard(c.model, ui, c.shell)
}

func TestPiCardOfTwoPages(t *testing.T) {
	p := newProject(t)
	c, env, argv := p.piSetup([]string{"--user"})
	ui := p.openUI(c.model, "gitvow.js", env, argv)
	c.call("edit", piEdit)
	c.shell("echo 'permissions: write-all' >>" + workflowFile + "; seq -f 'var v%g = Allowed(role)' 200 >>" + authFile)
	c.start("bash", shellInput(commitLine))
	ui.await("gitvow 1/2", "Send back")
	ui.press("Down", "Enter")
	ui.await("gitvow 2/2", "Send back")
	ui.press("Enter")
	ui.await("add a note")
	ui.submit("too wide")
	c.wantSaid(c.wait(), "The person stopped this commit", "too wide")
	c.finish()
	p.wantCommits("1")
}

func TestPiWithoutTheHook(t *testing.T) {
	p := newProject(t)
	c, env, argv := p.piSetup(nil, "--approve", "-p", prompt)
	p.replaceHook(piPlugin, p.Abs("moved"))
	p.background(c.model, env, argv, "")
	c.wantRefusedUnchecked()
}
