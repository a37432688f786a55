package agents

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"gitvow/gate/call"
	"gitvow/gate/shell"
)

func listAccounts(t *testing.T, accounts string) {
	usual := accountsFile
	t.Cleanup(func() { accountsFile = usual })
	accountsFile = filepath.Join(t.TempDir(), "passwd")
	if err := os.WriteFile(accountsFile, []byte(accounts), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestTheAccountsShellOutranksTheVariable(t *testing.T) {
	listAccounts(t, fmt.Sprintf("# users\nother:x:-1:0::/:/bin/sh\nana:x:%d:0:Ana:/home/ana:/bin/zsh\n", os.Getuid()))
	if got := accountDialect(func(string) string { return "/usr/bin/pwsh" }); got != call.Zsh && !onWindows {
		t.Errorf("the dialect is %s", got)
	}
}

func TestDialects(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the shells differ on other systems")
	}
	transcript := filepath.Join(t.TempDir(), "rollout.jsonl")
	item := `{"payload":{"type":"function_call","call_id":"chosen","arguments":"{\"shell\":\"cmd.exe\"}"}}`
	if err := os.WriteFile(transcript, []byte(item), 0o600); err != nil {
		t.Fatal(err)
	}
	listAccounts(t, "other:x:-1:0::/:/bin/zsh\n")
	payload := func(event, tool, id string) string {
		return fmt.Sprintf(`{"hook_event_name":%q,"cwd":"/p","transcript_path":%q,"tool_name":%q,"tool_use_id":%q,`+
			`"tool_input":{"command":"ls"}}`, event, transcript, tool, id)
	}
	for _, c := range []struct {
		agent          call.Agent
		payload, shell string
		want           call.Dialect
	}{
		{call.Claude, payload("PreToolUse", "Bash", "1"), "/bin/zsh", call.Zsh},
		{call.Claude, payload("PreToolUse", "Monitor", "1"), "/bin/zsh", call.Zsh},
		{call.Claude, payload("PreToolUse", "Bash", "1"), "/usr/bin/pwsh", call.Bash},
		{call.Claude, payload("PreToolUse", "PowerShell", "1"), "/bin/zsh", call.PowerShell},
		{call.Codex, payload("PreToolUse", "Bash", "1"), "/usr/bin/pwsh", call.PowerShell},
		{call.Codex, payload("PreToolUse", "Bash", "chosen"), "/bin/zsh", call.Cmd},
		{call.Gemini, payload("BeforeTool", "run_shell_command", ""), "/bin/zsh", call.Bash},
		{call.Copilot, `{"cwd":"/p","toolName":"powershell","toolArgs":{"command":"ls"}}`, "", call.PowerShell},
		{call.Copilot, `{"cwd":"/p","toolName":"bash","toolArgs":{"command":"ls"}}`, "/bin/zsh", call.Bash},
	} {
		client, _ := Named(c.agent)
		getenv := func(name string) string { return map[string]string{"SHELL": c.shell}[name] }
		event, err := client.Decode("", call.JSON(c.payload), getenv)
		if err != nil || event.Call.Dialect != c.want {
			t.Errorf("%s under %s is %s (%v), want %s", c.payload, c.shell, event.Call.Dialect, err, c.want)
		}
	}
}

func TestGeminiGetsGitHooksInPowerShell(t *testing.T) {
	made := call.Call{Command: "git commit -m one", Session: "s-1", Dialect: call.PowerShell}
	line := withGitHooks(made, GitHooks{Dir: `C:\Ana’s $work\hooks`, Commands: []string{made.Command}})
	script := shell.Parse(line, shell.Env{Dir: `C:\shop`, Dialect: call.PowerShell})
	got, _ := script.Commands[len(script.Commands)-1].Getenv("GIT_CONFIG_PARAMETERS")
	want := `'core.hooksPath=C:\Ana’s $work\hooks' 'gitvow.session=s-1' $env:GIT_CONFIG_PARAMETERS`
	if got.Text != want || withoutGitHooks(line, "s-1") != made.Command {
		t.Errorf("%s sets %s, want %s", line, got.Text, want)
	}
}
