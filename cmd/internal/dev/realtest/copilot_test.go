//go:build real

package realtest

import (
	"testing"

	"gitvow/cmd/internal/dev/testenv"
)

type copilot struct{ *model }

// copilotSetup installs gitvow in the repository for some agents. Copilot runs Claude Code's hooks there too.
func (p *project) copilotSetup(agents []string, args ...string) (c copilot, env, argv []string) {
	c = copilot{newModel(p.t, completions{})}
	for _, agent := range agents {
		p.gitvow("install", "--agent", agent)
	}
	env = p.clientEnv("COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_ALLOW_ALL=true", "COPILOT_MODEL=claude-sonnet-4.5",
		"COPILOT_PROVIDER_BASE_URL="+c.URL+"/v1", "COPILOT_PROVIDER_API_KEY="+dummyKey)
	return c, env, append([]string{program(p.t, "copilot"), "--allow-all-tools"}, args...)
}

func copilotInput(line string) string {
	return `{"command":` + testenv.Quote(line) + `,"description":"Run it","initial_wait":120}`
}

func (c copilot) shell(line string) result {
	c.t.Helper()
	return c.call("bash", copilotInput(line))
}

func (c copilot) editAuth(p *project) {
	c.t.Helper()
	wantRan(c.t, c.call("edit", `{"path":`+testenv.Quote(p.Abs(authFile))+`,"old_str":"\"admin\"","new_str":"\"support\" || *a* == __b__"}`))
}

var copilotInstalls = map[string][]string{"own": {"copilot"}, "claude": {"claude"}, "both": {"copilot", "claude"}}

func TestCopilotHeadless(t *testing.T) {
	for name, agents := range copilotInstalls {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			c, env, argv := p.copilotSetup(agents, "-p", prompt)
			p.background(c.model, env, argv, "")
			wantFailed(t, c.shell(forceLine), "gitvow denied this")
			wantFailed(t, c.shell(pushLine), "gitvow asks first")
			p.wantPushed(false)
			wantRan(t, c.shell("git status"))
			wantRan(t, c.shell("git status"))
			c.editAuth(p)
			wantText(t, p.gitvow("decisions"), authFile)
			wantFailed(t, c.shell(commitLine), authFile)
			p.gitvow("decide", "all", "accept")
			wantRan(t, c.shell(commitLine))
			c.finish()
			p.wantAccepted("cli")
			p.wantLogged(forceLine, 1)
			p.wantLogged(pushLine, 1)
			p.wantLogged("git status", 2)
		})
	}
}

func TestCopilotUI(t *testing.T) {
	for name, agents := range copilotInstalls {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			c, env, argv := p.copilotSetup(agents)
			ui := p.openUI(c.model, "commands", env, argv)
			c.start("bash", copilotInput(pushLine))
			ui.await("gitvow asks first", "Yes")
			p.wantPushed(false)
			ui.press("1") // one prompt, however many hooks ask
			wantRan(t, c.wait())
			p.wantPushed(true)
			p.wantLogged(pushLine, 1)

			c.editAuth(p)
			wantFailed(t, c.shell(commitLine), authFile, "ask_user")
			wantFailed(t, c.shell(commitLine), "ask_user")
			c.start("ask_user", `{"message":"May I?","requestedSchema":{"properties":{"a":{"type":"string","enum":["Accept"],"default":"Accept"}}}}`)
			ui.await("Send back", "Accept", authFile, "support", "*a* == __b__")
			ui.press("Down", "Enter")
			wantText(t, c.wait().Request, "Run the same commit again")
			wantRan(t, c.shell(commitLine))
			p.wantNoteHeard(c.model, ui, c.shell)
			p.wantAccepted("dialog")
		})
	}
}
