package testenv

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"gitvow/gitx/gittest"
)

// Session is the id of the agent session in scripts.
const Session = "8f3d5c71-574a-4eec-8903-9425e3a8335b"

// Command is a command that scripts can use.
type Command = func(ts *testscript.TestScript, neg bool, args []string)

// Scripts runs the .txtar files in dir. Each starts in $WORK with a scratch
// home in $WORK/home, and has these commands beside testscript's own and extra:
//
//	status N PROGRAM ARG...  runs a program and wants exit status N
//	agent PROGRAM ARG...     runs a program in the shell of an attended Claude Code
//	headless PROGRAM ARG...  the same, under claude -p
//	tool NAME JSON           sends Claude Code's PreToolUse to gitvow-hook; $PWD in JSON is the directory
//	bash LINE                the same, for a Bash call; the line is judged, never run
func Scripts(t *testing.T, dir string, extra map[string]Command) {
	t.Helper()
	commands := map[string]Command{
		"status":   status,
		"agent":    inAgentShell("1", "cli"),
		"headless": inAgentShell("0", "sdk-cli"),
		"tool":     tool,
		"bash":     bash,
	}
	maps.Copy(commands, extra)
	testscript.Run(t, testscript.Params{Dir: dir, Setup: setup, Cmds: commands, Condition: condition, RequireExplicitExec: true, RequireUniqueNames: true})
}

func setup(env *testscript.Env) error {
	home := filepath.Join(env.WorkDir, "home")
	for _, pair := range Env(home) {
		name, value, _ := strings.Cut(pair, "=")
		env.Setenv(name, value)
	}
	env.Setenv("SESSION", Session)
	if err := os.MkdirAll(home, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gittest.Config), 0o644)
}

func status(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	err = ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if got != want {
		ts.Fatalf("exit status %d, want %d", got, want)
	}
}

// ClaudeEnv is what Claude Code adds to the environment of its hooks and its shell.
func ClaudeEnv(attended, entrypoint string) []string {
	return []string{
		"CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID=" + Session, "GIT_EDITOR=true",
		"CLAUDE_CODE_SESSION_ATTENDED=" + attended, "CLAUDE_CODE_ENTRYPOINT=" + entrypoint,
	}
}

func inAgentShell(attended, entrypoint string) Command {
	return func(ts *testscript.TestScript, neg bool, args []string) {
		Expect(ts, neg, ts.Exec("env", append(ClaudeEnv(attended, entrypoint), args...)...))
	}
}

// Expect fails the script unless err agrees with the command's "!" prefix.
func Expect(ts *testscript.TestScript, neg bool, err error) {
	if neg && err == nil {
		ts.Fatalf("unexpected success")
	}
	if !neg {
		ts.Check(err)
	}
}

func tool(ts *testscript.TestScript, neg bool, args []string) {
	preToolUse(ts, neg, args[0], strings.ReplaceAll(args[1], "$PWD", ts.MkAbs(".")))
}

func bash(ts *testscript.TestScript, neg bool, args []string) {
	preToolUse(ts, neg, "Bash", `{"command":`+Quote(strings.Join(args, " "))+`}`)
}

func preToolUse(ts *testscript.TestScript, neg bool, name, input string) {
	SendHook(ts, neg, "PreToolUse", `"tool_name":`+Quote(name)+`,"tool_use_id":"toolu_1","tool_input":`+input)
}

// SendHook sends gitvow-hook one of Claude Code's events. fields are the event's own JSON members.
func SendHook(ts *testscript.TestScript, neg bool, event, fields string) {
	payload := `{"session_id":"` + Session + `","cwd":` + Quote(ts.MkAbs(".")) + `,"hook_event_name":` + Quote(event)
	payload += `,"transcript_path":` + Quote(filepath.Join(ts.Getenv("WORK"), "transcript.jsonl"))
	if fields != "" {
		payload += "," + fields
	}
	file := filepath.Join(ts.Getenv("WORK"), ".payload")
	ts.Check(os.WriteFile(file, []byte(payload+"}"), 0o644))
	inAgentShell("1", "cli")(ts, neg, []string{"sh", "-c", `exec gitvow-hook <"$0"`, file})
}

// Quote returns text as a JSON string.
func Quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}
