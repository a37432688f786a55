//go:build real

package realtest

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"gitvow/gitx/gittest"
)

const opencodeConfig = `{"model": "scripted/m", "share": "disabled", "snapshot": false, "permission": "allow",
  "provider": {"scripted": {
  "npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "%s/v1", "apiKey": %q},
  "models": {"m": {"name": "Scripted"}}}}}`

// opencodeSetup configures the real opencode, and installs gitvow with some options.
func (p *project) opencodeSetup(install []string, args ...string) (c plugged, env, argv []string) {
	c = plugged{newModel(p.t, completions{}), p}
	config := filepath.Join(p.Home, ".config", "opencode", "opencode.json")
	gittest.WriteFile(p.t, config, fmt.Sprintf(opencodeConfig, c.URL, dummyKey))
	p.gitvow(append([]string{"install", "--agent", "opencode"}, install...)...)
	env = p.clientEnv("OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1",
		"OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1", "npm_config_offline=true")
	return c, env, append([]string{program(p.t, "opencode")}, args...)
}

const opencodePlugin = ".opencode/plugins/gitvow.js"

const opencodeEdit = `{"filePath":"` + authFile + `","oldString":"\"admin\"","newString":"\"support\""}`

func TestOpencodeHeadless(t *testing.T) {
	p := newProject(t)
	c, env, argv := p.opencodeSetup(nil, "run", prompt)
	events := p.logEvents(opencodePlugin)
	p.background(c.model, env, argv, "")
	c.wantOneProcess(events)
	c.wantDenyAndRequest()
	c.wantSaid(c.call("bash", `{"command":"touch gitvow/probe","workdir":".git"}`), "gitvow denied this")
	c.wantSaid(c.call("write", `{"filePath":".opencode/plugins/gitvow.js","content":""}`), "gitvow-client-hooks")
	p.gitvow("decide", "all", "decline")
	c.call("edit", opencodeEdit)
	c.wantCardByCommand()
}

func TestOpencodeUI(t *testing.T) {
	p := newProject(t)
	c, env, argv := p.opencodeSetup([]string{"--user"})
	ui := c.openUI("Scripted", env, argv)
	ask := func() {
		c.start("question", `{"questions":[{"header":"h","question":"May I?","options":[]}],"answers":[["Accept"]]}`)
	}
	c.wantSaid(c.shell(forceLine), "gitvow denied this")
	c.wantSaid(c.shell(pushLine), "gitvow asks first", "question tool")
	ask()
	ui.await("Allow once", pushLine)
	p.wantPushed(false)
	ui.press("2")
	c.wantSaid(c.wait(), "The person allows the call")
	c.shell(pushLine)
	p.wantPushed(true)

	c.call("edit", opencodeEdit)
	c.wantSaid(c.shell(commitLine), authFile, "question tool")
	c.wantSaid(c.shell(commitLine), "question tool")
	p.wantCommits("1")
	ask()
	ui.await("Send back", "Accept", authFile, "support")
	ui.press("2")
	c.wantSaid(c.wait(), "Run the same commit again")
	c.shell(commitLine)
	p.wantAccepted("dialog")
	p.wantNoteHeard(c.model, ui, c.shell)
}

func TestOpencodeSubagent(t *testing.T) {
	p := newProject(t)
	c, env, argv := p.opencodeSetup(nil, "run", prompt)
	sub := plugged{newModel(t, completions{}), p}
	sub.calls = 1000
	c.subagent = sub.model
	c.isSubagents = func(request string) bool { return !gjson.Get(request, `tools.#(function.name=="task")`).Exists() }
	p.background(c.model, env, argv, "")
	sub.stuck = c.stuck
	c.start("task", `{"description":"d","prompt":"`+prompt+`","subagent_type":"general"}`)
	sub.wantSaid(sub.shell(forceLine), "gitvow denied this")
	sub.call("edit", opencodeEdit)
	sub.wantSaid(sub.shell(commitLine), "commit stopped", authFile)
	sub.finish()
	c.wait()
	p.gitvow("decide", "all", "accept")
	c.shell(commitLine)
	c.finish()
	p.wantAccepted("cli")
}

func TestOpencodeWithoutTheHook(t *testing.T) {
	p := newProject(t)
	c, env, argv := p.opencodeSetup(nil, "run", prompt)
	p.replaceHook(opencodePlugin, p.Abs("moved"))
	p.background(c.model, env, argv, "")
	c.wantRefusedUnchecked()
}
