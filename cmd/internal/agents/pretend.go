package agents

import (
	"encoding/json"
	"fmt"

	"github.com/tidwall/gjson"

	"gitvow/gate/verdict"
)

// Pretend is Claude Code's side of the protocol, for the demo and the benchmarks.
type Pretend struct {
	Session, Dir string
	Call         int // numbers the tool call, as the client does
}

// Env is what the client adds to its shell's environment while a person is at it.
func (p Pretend) Env() []string {
	return []string{
		"CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID=" + p.Session, "CLAUDE_CODE_SESSION_ATTENDED=1",
		"CLAUDE_CODE_ENTRYPOINT=cli",
	}
}

// Bash is the PreToolUse payload for a shell line.
func (p Pretend) Bash(line string) string {
	return p.Payload("PreToolUse", "Bash", map[string]string{"command": line})
}

// Edit is the PreToolUse payload for a replacement in a file.
func (p Pretend) Edit(path, before, after string) string {
	return p.Payload("PreToolUse", "Edit",
		map[string]string{"file_path": path, "old_string": before, "new_string": after})
}

// Payload is any tool event whose input holds only strings.
func (p Pretend) Payload(event, tool string, input map[string]string) string {
	place, _ := json.Marshal(map[string]string{"session_id": p.Session, "cwd": p.Dir}) // strings always encode
	arguments, _ := json.Marshal(input)
	return fmt.Sprintf(
		`{"hook_event_name":%q,"permission_mode":"default","tool_name":%q,"tool_use_id":"toolu_%d","tool_input":%s,%s`,
		event, tool, p.Call, arguments, place[1:])
}

// Read returns the decision and the notice in what the hook printed.
func (Pretend) Read(printed string) Reply {
	specific := gjson.Get(printed, "hookSpecificOutput")
	reply := Reply{
		Reason: specific.Get("permissionDecisionReason").Str, Notice: gjson.Get(printed, "systemMessage").Str,
	}
	for _, action := range []verdict.Action{verdict.Allow, verdict.Confirm, verdict.Deny} {
		if decisionOf(action) == specific.Get("permissionDecision").Str {
			reply.Action = action
		}
	}
	return reply
}
