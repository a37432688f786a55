//go:build real

package realtest

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/tidwall/gjson"

	"gitvow/cmd/internal/dev/testenv"
	"gitvow/gitx/gittest"
)

const dummyKey = "dummy-key-for-the-scripted-model"

// claude is the real Claude Code and the model behind it.
type claude struct {
	*model
	screen *screen // nil when headless
}

// claudeSetup skips onboarding, and returns the client's environment and command line.
func (p *project) claudeSetup(m *model, args ...string) (env, argv []string) {
	gittest.WriteFile(p.t, filepath.Join(p.Home, ".claude.json"), fmt.Sprintf(`{
		"hasCompletedOnboarding": true, "theme": "dark",
		"customApiKeyResponses": {"approved": [%q], "rejected": []},
		"projects": {%s: {"hasTrustDialogAccepted": true}}}`, dummyKey[len(dummyKey)-20:], testenv.Quote(p.Root)))
	temp := filepath.Join(p.Home, "tmp")
	gittest.WriteFile(p.t, filepath.Join(temp, ".keep"), "")
	env = append(testenv.Env(p.Home), "SHELL=/bin/bash", "TMPDIR="+temp, "CLAUDE_CODE_TMPDIR="+temp, "XDG_RUNTIME_DIR="+temp,
		"ANTHROPIC_API_KEY="+dummyKey, "ANTHROPIC_BASE_URL="+m.URL, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	// With these tools allow-listed, any prompt is gitvow's doing.
	argv = []string{program(p.t, "claude"), "--permission-mode", "manual", "--allowedTools", "Bash,Edit,Write,Read"}
	return env, append(argv, args...)
}

// claudeUI starts the terminal UI and a turn in it.
func (p *project) claudeUI() claude {
	m := newModel(p.t, anthropic{})
	env, argv := p.claudeSetup(m)
	s := openScreen(p.t, p.Root, env, argv...)
	m.stuck = s.text
	s.await("❯")
	s.submit(prompt)
	return claude{m, s}
}

// subagents returns the model behind the client's subagents, which are never offered the question tool.
func (c claude) subagents() claude {
	sub := newModel(c.t, anthropic{})
	sub.stuck, sub.calls = c.stuck, 1000 // keeps its calls' ids apart from the parent's
	c.mu.Lock()
	defer c.mu.Unlock()
	c.subagent = sub
	c.isSubagents = func(request string) bool { return !gjson.Get(request, `tools.#(name=="AskUserQuestion")`).Exists() }
	return claude{model: sub}
}

// claudeHeadless starts claude -p.
func (p *project) claudeHeadless() claude {
	m := newModel(p.t, anthropic{})
	env, argv := p.claudeSetup(m, "-p")
	p.background(m, env, argv, prompt)
	return claude{model: m}
}

// background runs a headless client until the test ends.
func (p *project) background(m *model, env, argv []string, stdin string) {
	p.launch(m, env, argv, strings.NewReader(stdin), nil)
}

// launch is background with the client's streams; a nil stdout is kept for a failure's message.
func (p *project) launch(m *model, env, argv []string, stdin io.Reader, stdout io.Writer) {
	ctx, stop := context.WithCancel(context.Background())
	var output bytes.Buffer
	cmd := exec.CommandContext(ctx, "env", append(append([]string{"-i"}, env...), argv...)...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = p.Root, stdin, cmp.Or[io.Writer](stdout, &output), &output, patience/60
	// Some clients are a launcher with the real program below it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if err := cmd.Start(); err != nil {
		p.t.Fatal(err)
	}
	m.stuck = func() string {
		stop()
		_ = cmd.Wait() // it was killed, or has been waited for
		return output.String()
	}
	p.t.Cleanup(func() { m.stuck() })
}

func shellInput(line string) string { return `{"command":` + testenv.Quote(line) + `}` }

func (c claude) bash(line string) result {
	c.t.Helper()
	return c.call("Bash", shellInput(line))
}

// editBoth changes the authorization file with Edit and the workflow with sed.
func (c claude) editBoth(p *project) {
	c.t.Helper()
	file := `"file_path":` + testenv.Quote(p.Abs(authFile))
	wantRan(c.t, c.call("Read", `{`+file+`}`))
	wantRan(c.t, c.call("Edit", `{`+file+`,"old_string":"\"admin\"","new_string":"\"admin\" || role == \"support\""}`))
	wantRan(c.t, c.bash("sed -i s/ubuntu-22.04/self-hosted/ "+workflowFile))
}

// anyQuestion is the members of an AskUserQuestion input that gitvow should replace.
const anyQuestion = `"questions":[{"question":"May I commit?","header":"Commit","multiSelect":false,
	"options":[{"label":"Accept","description":"yes"},{"label":"No","description":"no"}]}]`
