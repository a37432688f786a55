package install

import "gitvow/gate/call"

// Codex trusts a hook by its definition and its position, so a change to
// either makes every user review it again.
var codex = client{
	agent:          call.Codex,
	title:          "Codex",
	folderVariable: "CODEX_HOME",
	userFile:       "hooks.json",
	repoFile:       ".codex/hooks.json",
	managed:        systemPaths{linux: "/etc/codex/hooks.json", darwin: "/etc/codex/hooks.json", windows: `C:\ProgramData\OpenAI\Codex\hooks.json`},
	events: []event{
		{name: "PreToolUse", gates: true, matcher: "*", timeout: callTimeout},
		{name: "PostToolUse", matcher: "*", timeout: callTimeout},
		{name: "PermissionRequest", matcher: "*", timeout: holdTimeout},
		{name: "SessionStart", timeout: callTimeout},
		{name: "UserPromptSubmit", timeout: callTimeout},
		{name: "Stop", timeout: callTimeout},
	},
	handler: func(p Program, e event) handler {
		return handler{Type: "command", Command: guarded(p, e, complainOnStderr, "--agent", "codex"), Timeout: seconds(e.timeout)}
	},
	trust:    trustInCodex,
	distrust: distrustInCodex,
	obstacle: codexObstacle,
	probe:    `{"session_id":"gitvow-status","turn_id":"probe","cwd":%s,"hook_event_name":"PreToolUse","permission_mode":"default","tool_name":"Bash","tool_use_id":"probe","tool_input":{"command":%s}}`,
	decision: "hookSpecificOutput.permissionDecision",
}
