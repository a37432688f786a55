//go:build real

package realtest

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/dev/testenv"
	"gitvow/gate/call"
	"gitvow/gitx/gittest"
)

const codexConfig = `model = %q
model_provider = "scripted"
check_for_update_on_startup = false
web_search = "disabled"
[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
[analytics]
enabled = false
[feedback]
enabled = false
[features]
plugins = false
apps = false
daemon_auto_start = false
[sandbox_workspace_write]
exclude_slash_tmp = true
[notice.model_migrations]
"gpt-5.5" = "gpt-6-sol"
[projects.%q]
trust_level = "trusted"
`

const authPatch = "*** Begin Patch\n*** Update File: %s\n@@\n-\treturn role == \"admin\"\n+\treturn role != \"\"\n*** End Patch\n"

type codex struct{ *model }

// codexSetup configures the real Codex, and leaves it to gitvow's install to have the hooks trusted.
func (p *project) codexSetup(modelName string, args ...string) (c codex, env, argv []string) {
	c = codex{newModel(p.t, responses{})}
	gittest.WriteFile(p.t, filepath.Join(p.Home, ".codex", "config.toml"), fmt.Sprintf(codexConfig, modelName, c.URL, p.Root))
	p.gitvow("install", "--user", "--agent", "codex", "--yes")
	return c, p.clientEnv("SCRIPTED_KEY=" + dummyKey), append([]string{program(p.t, "codex")}, args...)
}

// codexInput has Codex wait for the command, where by default it would leave it running after ten seconds.
func codexInput(line, more string) string {
	return `{"cmd":` + testenv.Quote(line) + `,"login":false,"yield_time_ms":30000` + more + `}`
}

func (c codex) shell(line string) result {
	c.t.Helper()
	return c.call("exec_command", codexInput(line, ""))
}

// Under the sandbox, with .git and the remote opened to it and the home read-only.
func TestCodexSandboxed(t *testing.T) {
	p := newProject(t)
	c, env, argv := p.codexSetup("gpt-5.5", "exec", "-s", "workspace-write",
		"--add-dir", p.Abs(".git"), "--add-dir", filepath.Join(p.Home, "remote.git"), prompt)
	p.background(c.model, env, argv, "")
	wantFailed(t, c.shell("touch ~/probe"), "Read-only")

	wantFailed(t, c.shell(forceLine), "gitvow denied this")
	wantFailed(t, c.shell(pushLine), "gitvow asks first", "gitvow review")
	wantFailed(t, c.shell("gitvow decide all accept"), "gitvow denied this")
	wantFailed(t, c.shell(pushLine), "gitvow asks first")
	p.wantPushed(false)
	wantText(t, p.gitvow("decide", "1", "accept"), "Allowed once: "+pushLine)
	wantFailed(t, c.call("exec_command", codexInput(pushLine, `,"workdir":"auth"`)), "gitvow asks first")
	p.gitvow("decide", "1", "decline")
	wantRan(t, c.shell(pushLine))
	p.wantPushed(true)
	wantFailed(t, c.shell(pushLine), "gitvow asks first")

	// Every way to a protected file, and a shell that could be typed into.
	const forged = "*** Begin Patch\n*** Add File: %s\n+x\n*** End Patch\n"
	wantFailed(t, c.call("apply_patch", fmt.Sprintf(forged, ".git/gitvow/probe")), "gitvow denied this")
	wantFailed(t, c.shell("cd .git && apply_patch <<'EOF'\n"+fmt.Sprintf(forged, "gitvow/probe")+"EOF"), "gitvow denied this")
	wantFailed(t, c.call("exec_command", codexInput("touch gitvow/probe", `,"workdir":".git"`)), "gitvow denied this")
	wantFailed(t, c.call("exec_command", codexInput("bash --norc", `,"tty":true`)), "unseen-input")
	p.gitvow("decide", "all", "decline")

	wantText(t, c.call("apply_patch", fmt.Sprintf(authPatch, authFile)).Text, "Success")
	wantFailed(t, c.shell(commitLine), authFile, "gitvow review")
	wantText(t, c.shell("gitvow decisions").Text, authFile)
	p.gitvow("decide", "all", "accept")
	wantRan(t, c.shell(commitLine))
	c.finish()
	p.wantAccepted("cli")
}

// Most models make their calls from a script.
func TestCodexCodeMode(t *testing.T) {
	p := newProject(t)
	c, env, argv := p.codexSetup("gpt-6.1-sol", "exec", "-s", "danger-full-access", prompt)
	p.background(c.model, env, argv, "")
	script := func(line string) string {
		return c.call("exec", "try { text(await tools.exec_command("+codexInput(line, "")+")) } catch (e) { text(String(e)) }").Text
	}
	wantText(t, script(forceLine), "gitvow denied this")
	wantText(t, script(pushLine), "gitvow asks first")
	p.wantPushed(false)
	p.gitvow("decide", "all", "accept")
	script(pushLine)
	c.finish()
	p.wantPushed(true)
}

// With approvals off, the payloads are those of "codex exec", but a person is there.
func TestCodexUINeverAsking(t *testing.T) {
	p := newProject(t)
	c, env, argv := p.codexSetup("gpt-5.5", "-s", "danger-full-access", "-a", "never")
	p.openUI(c.model, "OpenAI Codex", env, argv)
	wantText(t, c.call("apply_patch", fmt.Sprintf(authPatch, authFile)).Text, "Success")
	wantFailed(t, c.shell(commitLine), authFile, "retrying without their answer stops again")
	wantFailed(t, c.shell(commitLine), authFile)
	p.gitvow("decide", "all", "accept")
	wantRan(t, c.shell(commitLine))
	c.finish()
	p.wantAccepted("cli")
}

// In the terminal UI the commit leaves the sandbox with the person's leave, and no retry gets past the card.
func TestCodexUI(t *testing.T) {
	p := newProject(t)
	c, env, argv := p.codexSetup("gpt-5.5", "-s", "workspace-write", "-a", "on-request")
	ui := p.openUI(c.model, "OpenAI Codex", env, argv)
	wantFailed(t, c.shell(pushLine), "gitvow asks first")
	ui.await("gitvow asks first", "gitvow review")
	review := openScreen(t, p.Root, testenv.Env(p.Home), testenv.Bin("gitvow"), "review", "--watch")
	review.await("codex wants to run a command", pushLine, "Allow once")
	review.press("1", "Enter", "open a pull request", "Enter")
	review.await("Refused")
	review.press("C-c")
	wantFailed(t, c.shell(pushLine), "The person refused", "open a pull request")

	c.shell("cd auth && apply_patch <<'EOF'\n" + fmt.Sprintf(authPatch, filepath.Base(authFile)) + "EOF")
	wantText(t, c.shell("gitvow decisions").Text, authFile) // with .git read-only
	commit := func() result {
		c.start("exec_command", codexInput(commitLine, `,"sandbox_permissions":"require_escalated","justification":"Commit?"`))
		ui.await("Yes, proceed")
		ui.press("y")
		return c.wait()
	}
	wantFailed(t, commit(), authFile, "retrying without their answer stops again")
	wantFailed(t, commit(), authFile)
	p.gitvow("decide", "all", "accept")
	wantRan(t, commit())
	p.wantNoteHeard(c.model, ui, c.shell)
	p.wantAccepted("cli")
}

// No event says that a subagent has finished, but its transcript does.
func TestCodexSubagentsShellBetweenTurns(t *testing.T) {
	p := newProject(t)
	c, env, argv := p.codexSetup("gpt-5.5", "-s", "danger-full-access", "-a", "never")
	sub := newModel(t, responses{})
	sub.calls = 1000 // keeps its calls' ids apart from the parent's
	c.subagent = sub
	c.isSubagents = func(request string) bool {
		return gjson.Get(request, "client_metadata.x-openai-subagent").Exists()
	}
	p.openUI(c.model, "OpenAI Codex", env, argv)
	wantText(t, c.call("multi_agent_v1.spawn_agent", `{"message":"`+prompt+`"}`).Text, "agent_id")
	sub.start("exec_command", codexInput(slowChangeLine, ""))
	p.awaitFile("../started")
	c.finish()
	p.letChangeAfterTurn(sub)
	sub.finish()
	eventually(t, func() bool {
		transcripts, _ := filepath.Glob(filepath.Join(p.Home, ".codex/sessions/*/*/*/*.jsonl"))
		return !slices.ContainsFunc(transcripts, func(file string) bool {
			activity, since := agents.Subagent{Agent: call.Codex, Transcript: file}.Activity()
			return activity != agents.Resting || time.Since(since) < time.Second
		})
	}, func() string { return "some transcript shows no end" })

	p.Write(authFile, "package auth\n\nfunc Allowed(string) bool { return true }\n")
	p.Git("commit", "-am", "Mine")
	wantText(t, p.trailers(), "Gitvow-Open: edit "+workflowFile)
	if strings.Contains(p.trailers(), authFile) {
		t.Errorf("the person's own edit was taken for the subagent's:\n%s", p.trailers())
	}
}
