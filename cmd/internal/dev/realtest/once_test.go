//go:build real

package realtest

import (
	"os"
	"strings"
	"testing"
)

const pushTopic = "git push origin HEAD:topic"

// asker is a client in its terminal UI, whose prompt about a call the person answers with keys.
type asker struct {
	*model
	ui      *screen
	tool    string
	input   func(line string) string
	yes, no []string
}

func TestOrdinaryCallStartsOneHook(t *testing.T) {
	run := func(p *project, log string, shell func(string) result) {
		events := func() string {
			text, err := os.ReadFile(log)
			check(p.t, err)
			return string(text)
		}
		wantRan(p.t, shell("git status"))
		before := strings.Count(events(), "\n")
		wantRan(p.t, shell("git log"))
		wantRan(p.t, shell("git diff"))
		if started := strings.Count(events(), "\n") - before; started != 2 {
			p.t.Errorf("two calls started %d hooks:\n%s", started, events())
		}
	}
	t.Run("claude", func(t *testing.T) {
		p := newProject(t)
		p.gitvow("install", "--agent", "claude")
		events := p.logEvents(".claude/settings.local.json")
		run(p, events, p.claudeHeadless().bash)
	})
	t.Run("gemini", func(t *testing.T) {
		p := newProject(t)
		g, env, argv := p.geminiSetup("--yolo", "-p", prompt)
		events := p.logEvents(".gemini/settings.json")
		p.background(g.model, env, argv, "")
		run(p, events, g.shell)
	})
	t.Run("copilot", func(t *testing.T) {
		p := newProject(t)
		c, env, argv := p.copilotSetup(copilotInstalls["own"], "-p", prompt)
		events := p.logEvents(".github/hooks/gitvow.json")
		p.background(c.model, env, argv, "")
		run(p, events, c.shell)
	})
}

// wantAskedOnce checks that gitvow learns the answer in the client's own prompt, though no hook runs after a call.
func (p *project) wantAskedOnce(a asker) {
	p.t.Helper()
	a.start(a.tool, a.input(pushTopic))
	a.ui.await("gitvow asks first")
	a.ui.press(a.no...)
	a.forget()
	a.ui.submit(prompt)

	a.start(a.tool, a.input(pushTopic+" --verbose"))
	a.ui.await("gitvow asks first", "--verbose")
	p.wantPushed(false)
	a.ui.press(a.yes...)
	wantRan(p.t, a.wait())
	p.wantPushed(true)

	a.finish()
	a.ui.submit(prompt)
	wantRan(p.t, a.call(a.tool, a.input(pushTopic)))

	// What the person sends back in the middle of a turn reaches the model with its next call.
	const note = "keep the other roles out"
	wantRan(p.t, a.call(a.tool, a.input("echo 'var more = true' >>"+authFile)))
	wantText(p.t, a.call(a.tool, a.input(commitLine)).Text, authFile)
	p.gitvow("decide", "all", "send-back", "--reason", note)
	wantText(p.t, a.call(a.tool, a.input("git status")).Request, "was sent back: "+note)
	a.finish()
}

func TestClaudeAsksOncePerBranch(t *testing.T) {
	p := newProject(t)
	p.gitvow("install", "--agent", "claude")
	c := p.claudeUI()
	p.wantAskedOnce(asker{c.model, c.screen, "Bash", shellInput, []string{"1"}, []string{"2"}})
}

func TestGeminiAsksOncePerBranch(t *testing.T) {
	p := newProject(t)
	g, env, argv := p.geminiSetup("--yolo")
	ui := p.openUI(g.model, "Type your message", env, argv)
	p.wantAskedOnce(asker{g.model, ui, "run_shell_command", shellInput, []string{"1"}, []string{"Escape"}})
}

func TestCopilotAsksOncePerBranch(t *testing.T) {
	for name, agents := range copilotInstalls {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			c, env, argv := p.copilotSetup(agents)
			ui := p.openUI(c.model, "commands", env, argv)
			p.wantAskedOnce(asker{c.model, ui, "bash", copilotInput, []string{"1"}, []string{"Escape"}})
		})
	}
}
