package agents

import (
	"path/filepath"
	"sync"

	"gitvow/gate/call"
)

// LazyFootprint is Footprint for a gate, worked out once and only if a call needs it.
func LazyFootprint(getenv func(string) string) func() call.Footprint {
	return sync.OnceValue(func() call.Footprint { return Footprint(getenv) })
}

// Footprint returns what self-protection guards of every client.
func Footprint(getenv func(string) string) call.Footprint {
	all := call.Footprint{
		MachineSettings: []string{
			"/etc/claude-code", "/etc/codex", "/etc/gemini-cli", "/etc/github-copilot",
			"/Library/Application Support/ClaudeCode", "/Library/Application Support/GeminiCli",
		},
		Settings: []call.Setting{
			{Path: ".github/hooks", Seldom: true},
			{Path: ".github/copilot/settings.json", Seldom: true},
			{Path: ".github/copilot/settings.local.json", Seldom: true},
		},
		Markers: append(ShellVariables(),
			"CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_SESSION_ATTENDED", "CLAUDE_CODE_ENTRYPOINT", "CODEX_SESSION_ID",
			"AI_AGENT", "AGENT", "COPILOT_AGENT", "CURSOR_AGENT", "OPENCODE", "QWEN_CODE", "PI_SESSION_ID", "CODEX_THREAD_ID"),
		Switches: []call.Switch{
			{Program: "claude", Subcommands: []string{"plugin plugins", "disable uninstall remove"}},
			{Program: "claude", Subcommands: []string{"plugin plugins", "marketplace", "remove rm"}},
			{Program: "codex", Subcommands: []string{"features", "disable"}},
			{Program: "codex", Subcommands: []string{"plugin", "remove"}},
			{Program: "gemini", Subcommands: []string{"extensions extension", "disable uninstall"}},
			{Program: "copilot", Subcommands: []string{"plugin", "disable uninstall"}},
		},
	}
	for _, client := range []struct {
		folder, variable, below string
		files                   []string
	}{
		{".claude", "CLAUDE_CONFIG_DIR", "", []string{"settings.json", "settings.local.json"}},
		{".codex", "CODEX_HOME", "", []string{"hooks.json", "config.toml"}},
		{".gemini", "GEMINI_CLI_HOME", ".gemini", []string{"settings.json"}},
		{".copilot", "COPILOT_HOME", "", []string{"hooks", "config.json", "settings.json"}},
	} {
		for _, file := range client.files {
			all.Settings = append(all.Settings, call.Setting{Path: client.folder + "/" + file})
			if moved := getenv(client.variable); filepath.IsAbs(moved) {
				all.MachineSettings = append(all.MachineSettings, filepath.ToSlash(filepath.Join(moved, client.below, file)))
			}
		}
	}
	return all
}
