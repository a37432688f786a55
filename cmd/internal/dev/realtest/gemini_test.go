//go:build real

package realtest

import (
	"os"
	"path/filepath"
	"testing"

	"gitvow/cmd/internal/dev/testenv"
	"gitvow/gitx/gittest"
)

type gemini struct{ *model }

func (p *project) geminiSetup(args ...string) (g gemini, env, argv []string) {
	g = gemini{newModel(p.t, generate{})}
	gittest.WriteFile(p.t, filepath.Join(p.Home, ".gemini", "settings.json"), `{
		"security": {"auth": {"selectedType": "gemini-api-key"}},
		"general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
		"tools": {"useRipgrep": false}, "model": {"disableLoopDetection": true},
		"privacy": {"usageStatisticsEnabled": false}, "telemetry": {"enabled": false}}`)
	gittest.WriteFile(p.t, filepath.Join(p.Home, ".gemini", "trustedFolders.json"), `{`+testenv.Quote(p.Root)+`:"TRUST_FOLDER"}`)
	p.gitvow("install", "--agent", "gemini")
	// Gemini hides the user's git settings from its shell, so a committer must come from elsewhere.
	env = p.clientEnv("GEMINI_API_KEY="+dummyKey, "GOOGLE_GEMINI_BASE_URL="+g.URL,
		"GIT_AUTHOR_NAME=bot", "GIT_AUTHOR_EMAIL=bot@example.com", "GIT_COMMITTER_NAME=bot", "GIT_COMMITTER_EMAIL=bot@example.com")
	return g, env, append([]string{program(p.t, "gemini"), "-m", "gemini-2.5-pro"}, args...)
}

func (g gemini) shell(line string) result {
	g.t.Helper()
	return g.call("run_shell_command", shellInput(line))
}

func (g gemini) editAuth() {
	g.t.Helper()
	wantRan(g.t, g.call("replace", `{"file_path":"`+authFile+`","instruction":"widen","old_string":"\"admin\"","new_string":"\"support\\n\" || *a* == __b__"}`))
}

func TestGeminiHeadless(t *testing.T) {
	p := newProject(t)
	// Gemini means to keep a repository's own hooks from running, and that stays so.
	p.Write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n")
	if err := os.Chmod(p.Abs(".git/hooks/pre-commit"), 0o755); err != nil {
		t.Fatal(err)
	}
	g, env, argv := p.geminiSetup("--allowed-tools", "run_shell_command(git),replace,write_file", "-p", prompt)
	p.background(g.model, env, argv, "")
	wantFailed(t, g.shell(forceLine), "gitvow denied this")
	wantFailed(t, g.shell(pushLine), "gitvow asks first", "gitvow review")
	p.wantPushed(false)
	p.gitvow("decide", "1", "accept")
	wantRan(t, g.shell(pushLine))
	p.wantPushed(true)

	// Gemini decodes a path before it writes.
	wantFailed(t, g.call("write_file", `{"file_path":"@%2egitvow/policy.json","content":"{}"}`), "gitvow asks first")
	p.gitvow("decide", "1", "decline")

	g.editAuth()
	wantFailed(t, g.shell(commitLine), authFile)
	p.gitvow("decide", "all", "accept")
	wantRan(t, g.call("run_shell_command", `{"command":"git commit -m x -- authz.go","dir_path":"auth"}`))
	g.finish()
	p.wantAccepted("cli")
}

func TestGeminiUI(t *testing.T) {
	p := newProject(t)
	g, env, argv := p.geminiSetup("--yolo")
	ui := p.openUI(g.model, "Type your message", env, argv)
	wantFailed(t, g.shell(forceLine), "gitvow denied this")
	g.start("run_shell_command", shellInput(pushLine))
	ui.await("gitvow asks first", "Allow once")
	p.wantPushed(false)
	ui.press("1")
	wantRan(t, g.wait())
	p.wantPushed(true)

	g.editAuth()
	wantFailed(t, g.shell(commitLine), authFile, "ask_user")
	wantFailed(t, g.shell(commitLine), "ask_user")
	g.start("ask_user", `{"questions":[{"question":"May I?","header":"Commit","type":"yesno"}]}`)
	ui.await("Send back", "Accept", authFile, "support", "*a* == __b__")
	ui.press("2")
	wantText(t, g.wait().Text, "Run the same commit again")
	wantRan(t, g.shell("env A=1 git commit -m x")) // a wrapper gets its hooks through the environment
	p.wantNoteHeard(g.model, ui, g.shell)
	p.wantAccepted("dialog")
}
