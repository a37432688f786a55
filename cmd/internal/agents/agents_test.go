package agents

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gitvow/gate/call"
	"gitvow/gate/verdict"
)

const payloads = "../../../testdata/payloads/"

func noEnv(string) string { return "" }

func decode(t *testing.T, agent call.Agent, payload string) (*Spec, Event) {
	t.Helper()
	client, err := Named(agent)
	if err != nil {
		t.Fatal(err)
	}
	event, err := client.Decode("", call.JSON(payload), noEnv)
	if err != nil {
		t.Fatalf("%v in %s", err, payload)
	}
	return client, event
}

// captured decodes a payload by its path below testdata, as the hook that received it.
func captured(t *testing.T, name string) (*Spec, Event) {
	t.Helper()
	data, err := os.ReadFile(payloads + name + ".json")
	if err != nil {
		t.Fatal(err)
	}
	if strings.Contains(name, "claude_format") {
		return decode(t, call.Claude, string(data))
	}
	return decode(t, call.Agent(filepath.Dir(name)), string(data))
}

func describe(c call.Call) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s %s %s %s", c.Agent, c.Kind, c.Tool, c.Command)
	for _, file := range c.Files {
		fmt.Fprintf(&text, "%s %q %q;", file.Path, file.Old, file.New)
	}
	return strings.TrimSpace(strings.ReplaceAll(text.String(), "/home/dev/project", "P"))
}

func TestCapturedCalls(t *testing.T) {
	for name, want := range map[string]string{
		"codex/pre_shell":                          `codex shell Bash echo hello`,
		"codex/pre_mcp":                            `codex mcp mcp__demo__echo_text`,
		"codex/pre_patch_update":                   `codex edit Edit a.txt "one\ntwo\n" "one\nthree\n";`,
		"codex/pre_patch_move":                     `codex edit Edit a.txt "" "";sub/b.txt "one\n" "uno\n";`,
		"codex/pre_patch_delete":                   `codex edit Edit sub/b.txt "" "";`,
		"codex/pre_patch_padded":                   `codex edit Edit lenient.txt "" "x\n";`,
		"codex/pre_patch_heredoc_wrapped":          `codex edit Edit lenient2.txt "" "x\n";`,
		"codex/pre_patch_multi_absolute":           `codex edit Edit m1.txt "" "x\n";P/m2.txt "" "y\n";`,
		"codex/pre_request_user_input_async":       `codex question request_user_input_async`,
		"gemini/pre_shell":                         `gemini shell Bash echo hello`,
		"gemini/pre_mcp":                           `gemini mcp mcp__demo__echo_text`,
		"gemini/pre_read_file":                     `gemini read Read a.txt "" "";`,
		"gemini/pre_replace":                       `gemini edit Edit a.txt "one" "two";`,
		"gemini/pre_write_file":                    `gemini edit Write a.txt "" "one\n";`,
		"gemini/pre_ask_user":                      `gemini question ask_user`,
		"vscode/PreToolUse.run_in_terminal":        `vscode shell Bash echo DENY`,
		"vscode/PreToolUse.create_file":            `vscode edit Write P/new.txt "" "n\n";`,
		"vscode/PreToolUse.read_file":              `vscode read Read P/README.md "" "";`,
		"vscode/PreToolUse.replace_string_in_file": `vscode edit Edit P/sub/a.txt "a" "b";`,
		"vscode/PreToolUse.vscode_askQuestions":    `vscode question vscode_askQuestions`,
		"copilot/pre_shell":                        `copilot shell Bash echo hello`,
		"copilot/pre_mcp":                          `copilot mcp mcp__demo__echo_text`,
		"copilot/pre_create":                       `copilot edit Write P/a.txt "" "one\n";`,
		"copilot/pre_edit":                         `copilot edit Edit P/a.txt "one" "two";`,
		"copilot/claude_format_pre_apply_patch":    `copilot edit Edit a.txt "" "x\n";`,
	} {
		if _, event := captured(t, name); describe(event.Call) != want || event.Moment != BeforeTool || event.Call.Session == "" {
			t.Errorf("%s: got %s at moment %d, want %s", name, describe(event.Call), event.Moment, want)
		}
	}
}

func TestCopilotFormatsAgree(t *testing.T) {
	for _, tool := range []string{"apply_patch", "create", "edit", "mcp", "shell", "shell_git_commit"} {
		_, own := captured(t, "copilot/pre_"+tool)
		_, twin := captured(t, "copilot/claude_format_pre_"+tool)
		if own.Call.Essence() != twin.Call.Essence() || own.Format == twin.Format {
			t.Errorf("%s: %+v and %+v", tool, own, twin)
		}
	}
}

func TestPermissionAnswers(t *testing.T) {
	const start = `{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":`
	for _, name := range []string{"claude/PermissionRequest.Bash", "codex/permission_request_shell"} {
		client, event := captured(t, name)
		for action, want := range map[verdict.Action]string{
			verdict.Allow:     start + `{"behavior":"allow"}}}` + "\n",
			verdict.Deny:      start + `{"behavior":"deny","message":"why"}}}` + "\n",
			verdict.NoOpinion: "",
			verdict.Confirm:   "",
		} {
			if got := client.Encode(event, Reply{Action: action, Reason: "why"}); got != (Output{Stdout: want}) {
				t.Errorf("%s, %v: got %+v", name, action, got)
			}
		}
	}
	if _, event := captured(t, "copilot/permission_request_shell"); event.Moment != Irrelevant {
		t.Error("Copilot's request would be held although nobody need be asked")
	}
}

func TestAnotherClientsCallIsAStrangers(t *testing.T) {
	for agent, name := range map[call.Agent]string{
		call.Claude: "gemini/pre_shell", call.Gemini: "codex/pre_shell", call.Codex: "copilot/pre_shell", call.Copilot: "gemini/pre_shell",
	} {
		data, _ := os.ReadFile(payloads + name + ".json")
		client, _ := Named(agent)
		event, err := client.Decode("", call.JSON(data), noEnv)
		if err != nil || event.Moment != BeforeTool || event.StrangerTo != client || event.Call.Command != "echo hello" {
			t.Errorf("%s took %s for %+v (%v)", agent, name, event, err)
		}
	}
}

func TestCodexWorkdir(t *testing.T) {
	transcript := filepath.Join(t.TempDir(), "rollout.jsonl")
	const item = `{"payload":{"type":"function_call","arguments":"{\"workdir\":\"%s\"}","call_id":"%s"}}` + "\n"
	text := strings.Repeat("earlier\n", 1<<15) + fmt.Sprintf(item, "sub", "call_1") + fmt.Sprintf(item, "/other", "call_12")
	if err := os.WriteFile(transcript, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	for id, want := range map[string]string{"call_1": "/p/sub", "call_12": "/other", "call_2": "/p"} {
		_, event := decode(t, call.Codex, fmt.Sprintf(`{"hook_event_name":"PreToolUse","cwd":"/p","transcript_path":%q,
			"tool_use_id":%q,"tool_name":"Bash","tool_input":{"command":"ls"}}`, transcript, id))
		if event.Call.Dir != want {
			t.Errorf("%s runs in %s, want %s", id, event.Call.Dir, want)
		}
	}
}

func TestGeminiPaths(t *testing.T) {
	for path, want := range map[string]string{"@a/b": "a/b", "@/a": "a", "%2egit/x": ".git/x", "a\x00b": "ab", "100%": "100%", "./a": "./a"} {
		c := call.Call{Files: []call.File{{Path: path}}}
		if addGeminiPaths(&c); c.Files[len(c.Files)-1].Path != want {
			t.Errorf("%q means %q, want %q last", path, c.Files, want)
		}
	}
}

func TestGitHooksReachGit(t *testing.T) {
	const command = `git -c alias.show-env='!git config core.hooksPath; echo "$GIT_CONFIG_PARAMETERS"' show-env`
	for _, c := range []struct {
		line    string
		hooks   GitHooks
		exports bool
	}{
		{"true && " + command, GitHooks{"/h/.gitvow/hooks", []string{command}}, false},
		{command + " # " + command, GitHooks{"/h", []string{command}}, true},
		{command, GitHooks{Dir: "/h"}, true},
		{command, GitHooks{"/Ana's \"$HOME\" `x` \\", []string{command}}, true},
	} {
		line := withGitHooks(call.Call{Command: c.line, Session: "s-1"}, c.hooks)
		cmd := exec.Command("sh", "-c", line)
		cmd.Dir, cmd.Env = t.TempDir(), []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=core.hooksPath", "GIT_CONFIG_VALUE_0="}
		out, err := cmd.CombinedOutput()
		dir, parameters, _ := strings.Cut(string(out), "\n")
		if err != nil || dir != c.hooks.Dir || geminiSession(func(string) string { return parameters }) != "s-1" {
			t.Errorf("%s\nprinted %s (%v)", line, out, err)
		}
		if strings.HasPrefix(line, "export") != c.exports || withoutGitHooks(line, "s-1") != c.line {
			t.Errorf("%s\nbecame %s", c.line, line)
		}
	}
}

func TestCopilotMCPNames(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("COPILOT_HOME", dir)
	if err := os.WriteFile(filepath.Join(dir, "mcp-config.json"), []byte(`{"mcpServers":{"my-db":{}}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"my-db-drop-table": "drop-table", "db-drop-table": "drop-table", "github-mcp-server-delete_file": "delete_file"} {
		if _, tool, _ := copilotMCP(name, dir); tool != want {
			t.Errorf("%s is the tool %q, want %q", name, tool, want)
		}
	}
}

// Whatever comes in, a refusal goes out in a form that the client obeys.
func FuzzDecode(f *testing.F) {
	paths, _ := filepath.Glob(payloads + "*/*.json")
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		f.Add(strings.ReplaceAll(string(data), "/home/dev", "/nowhere"))
	}
	f.Fuzz(func(t *testing.T, payload string) {
		for _, client := range Clients() {
			agent := client.Agent
			event, err := client.Decode("", call.JSON(payload), noEnv)
			lacksKind := event.Moment.HasCall() && event.Call.Kind == ""
			incomplete := event.Abilities == nil || !filepath.IsAbs(event.Call.Dir) || lacksKind
			if err == nil && incomplete {
				t.Errorf("%s: incomplete event %+v", agent, event)
			}
			if err == nil && !json.Valid([]byte(payload)) {
				t.Errorf("%s accepts what is not JSON", agent)
			}
			out := client.Encode(event, Reply{Action: verdict.Deny, Reason: "why"})
			inJSON := json.Valid([]byte(out.Stdout)) && strings.Contains(out.Stdout, `"deny"`)
			byStatus := out.Status == 2 && out.Stderr != ""
			denies := inJSON || byStatus
			if event.Moment == BeforeTool && !denies {
				t.Errorf("%s: %+v refuses nothing", agent, out)
			}
		}
	})
}

// Copilot drops the args of Claude Code's handlers, so that nothing names the event but its own word for it.
func TestCopilotsOwnEventIsNoStrangersCall(t *testing.T) {
	const payload = `{"hookName":"permissionRequest","sessionId":"s","cwd":"/p","toolName":"edit",` +
		`"toolInput":{"file_path":"/p/a.txt","diff":"+one"}}`
	client, event := decode(t, call.Claude, payload)
	if event.Moment != Irrelevant || event.StrangerTo != nil || client.Encode(event, Reply{}) != (Output{}) {
		t.Errorf("got %+v", event)
	}
}
