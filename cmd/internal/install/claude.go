package install

import (
	"path/filepath"

	"gitvow/gate/call"
)

var claude = client{
	agent:          call.Claude,
	title:          "Claude Code",
	folderVariable: "CLAUDE_CONFIG_DIR",
	userFile:       "settings.json",
	repoFile:       ".claude/settings.local.json",
	otherRepoFiles: []string{".claude/settings.json"},
	managed: systemPaths{
		linux:   "/etc/claude-code/managed-settings.json",
		darwin:  "/Library/Application Support/ClaudeCode/managed-settings.json",
		windows: `C:\Program Files\ClaudeCode\managed-settings.json`,
	},
	inherits: true,
	merges:   true,
	events: []event{
		{name: "PreToolUse", gates: true, matcher: "*", timeout: callTimeout},
		{name: "PostToolUse", matcher: "*", timeout: callTimeout},
		{name: "PostToolUseFailure", matcher: "*", timeout: callTimeout},
		{name: "PermissionRequest", matcher: "*", timeout: holdTimeout},
		{name: "SessionStart", timeout: callTimeout},
		{name: "UserPromptSubmit", timeout: callTimeout},
		{name: "Stop", timeout: callTimeout},
		{name: "SessionEnd"}, // a timeout here would let the hook hold up the client's exit
		{name: "ConfigChange", timeout: callTimeout},
	},
	handler: claudeHandler,
	switches: []offSwitch{{
		repoFiles: []string{".claude/settings.json", ".claude/settings.local.json"},
		key:       "disableAllHooks", off: "true",
	}},
	probe:    `{"session_id":"gitvow-status","cwd":%s,"hook_event_name":"PreToolUse","tool_name":"Bash","tool_use_id":"probe","tool_input":{"command":%s}}`,
	decision: "hookSpecificOutput.permissionDecision",
}

// claudeHandler uses the exec form, which starts no shell, wherever an older
// client that ignores args and gives command to sh would run the same program.
func claudeHandler(p Program, e event) handler {
	h := handler{Type: "command", Timeout: seconds(e.timeout)}
	if e.gates {
		h.OnFailure = "block"
	}
	bare := p.word() == filepath.ToSlash(string(p)) && (p.name() == fullName || p.name() == smallName)
	switch {
	case e.name == "SessionStart" || e.name == "UserPromptSubmit": // only a shell can tell the person what to do about a missing program
		h.Command = guarded(p, e, complainOnStderr)
	case bare:
		h.Command, h.Args = p.word(), p.hookArgs(e.name)
	case e.gates:
		h.Command = guarded(p, e, complainOnStderr)
	default:
		h.Command = hookLine(p, e.name) + " " + marker
	}
	return h
}

// thePlugin stands where a file's path would, for hooks that come from the Claude Code plugin.
const thePlugin = "the gitvow plugin"

func pluginEnabled(c *client, home string) bool {
	doc, err := c.load(c.userPath(home))
	return err == nil && doc.Get("enabledPlugins").Get(`gitvow\@*`).Bool()
}
