package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"gitvow/cmd/internal/dev/testenv"
)

func init() {
	scriptCommands["client"] = scriptClient
	// rewritten FILE saves the shell line that Gemini has just been told to run.
	scriptCommands["rewritten"] = func(ts *testscript.TestScript, _ bool, args []string) {
		line := gjson.Get(ts.ReadFile("stdout"), "hookSpecificOutput.tool_input.command").Str
		ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(line), 0o644))
	}
}

// scriptClient is "client NAME TOOL INPUT [RESULT]". It sends gitvow-hook that client's event from before a
// call or, with a result, after it. An INPUT of "-" is the one that the hook has just put in. The session is $SESSION.
func scriptClient(ts *testscript.TestScript, neg bool, args []string) {
	agent, tool, input := args[0], args[1], strings.ReplaceAll(args[2], "$PWD", ts.MkAbs("."))
	if input == "-" {
		input = gjson.Get(ts.ReadFile("stdout"), "[hookSpecificOutput.tool_input,modifiedArgs,hookSpecificOutput.updatedInput].0").Raw
	}
	after := len(args) > 3
	pick := func(before, afterwards string) string {
		if after {
			return afterwards
		}
		return before
	}
	result := testenv.Quote(strings.Join(args[3:], " "))
	format := `{"session_id":%q,"cwd":%q,"tool_name":%q,"tool_input":%s,`
	switch agent {
	case "codex":
		format += `"tool_use_id":"call_1","permission_mode":"` + ts.Getenv("MODE") + `","hook_event_name":"` + pick("PreToolUse", "PostToolUse") + `"`
	case "gemini":
		format += `"hook_event_name":` + pick(`"BeforeTool"`, `"AfterTool","tool_response":{"llmContent":`+result+`}`)
	case "copilot":
		format = `{"sessionId":%q,"cwd":%q,"toolName":%q,"toolArgs":%s` + pick("", `,"toolResult":{"textResultForLlm":`+result+`}`)
	case "copilot-as-claude":
		agent, format = "claude", format+`"timestamp":"2027-01-02T11:07:07.618Z","hook_event_name":"PreToolUse"`
	case "vscode", "vscode-as-claude":
		agent = map[string]string{"vscode": "copilot", "vscode-as-claude": "claude"}[agent]
		format += `"tool_use_id":"call` + ts.Getenv("CALL") + `__vscode-1","hook_event_name":` +
			pick(`"PreToolUse"`, `"PostToolUse","tool_response":`+result)
	case "cursor", "cursor-as-claude":
		agent = strings.TrimPrefix(agent, "cursor-as-")
		format = `{"conversation_id":%q,"cwd":"","workspace_roots":[%q],"tool_name":%q,"tool_input":%s,` +
			`"cursor_version":"3.11.0","hook_event_name":"preToolUse","tool_use_id":"call` + ts.Getenv("CALL") + `"`
	case "claude":
		format += `"tool_use_id":"toolu_1","hook_event_name":"PreToolUse"`
	}
	file := filepath.Join(ts.Getenv("WORK"), ".payload")
	ts.Check(os.WriteFile(file, fmt.Appendf(nil, format+"}", ts.Getenv("SESSION"), ts.MkAbs("."), tool, input), 0o644))
	testenv.Expect(ts, neg, ts.Exec("sh", "-c", `exec gitvow-hook --agent "$1" <"$0"`, file, agent))
}
