package install

import (
	"path/filepath"

	"gitvow/gate/call"
	"gitvow/gitx"
)

var gemini = client{
	agent:          call.Gemini,
	title:          "Gemini CLI",
	folderVariable: "GEMINI_CLI_HOME",
	userFile:       "settings.json",
	repoFile:       ".gemini/settings.json",
	managed: systemPaths{
		linux:   "/etc/gemini-cli/settings.json",
		darwin:  "/Library/Application Support/GeminiCli/settings.json",
		windows: `C:\ProgramData\gemini-cli\settings.json`,
	},
	comments: true,
	events: []event{
		{name: "BeforeTool", gates: true, timeout: callTimeout},
		{name: "AfterTool", timeout: callTimeout},
		{name: "SessionStart", timeout: callTimeout},
		{name: "BeforeAgent", timeout: callTimeout},
		{name: "AfterAgent", timeout: callTimeout},
	},
	handler: func(p Program, e event) handler {
		// Without a name, Gemini shows the whole command each time that the hook runs.
		return handler{Name: fullName, Type: "command", Command: guarded(p, e, complainOnStderr, "--agent", "gemini"), Timeout: e.timeout.Milliseconds()}
	},
	switches: []offSwitch{{
		repoFiles: []string{".gemini/settings.json"},
		key:       "hooksConfig.enabled", off: "false",
	}, {
		repoFiles: []string{".gemini/settings.json"},
		key:       `hooksConfig.disabled.#(=="gitvow")`, off: `"gitvow"`, name: "hooksConfig.disabled",
	}},
	obstacle: geminiObstacle,
	probe:    `{"session_id":"gitvow-status","cwd":%s,"hook_event_name":"BeforeTool","tool_name":"run_shell_command","tool_input":{"command":%s}}`,
	decision: "decision",
}

// geminiObstacle notices a folder that Gemini does not trust, where it runs tools but not even the user's hooks.
func geminiObstacle(c *client, repo *gitx.Repo, home, _ string) error {
	settings, err := c.load(c.userPath(home))
	if err != nil || repo == nil || settings.Get("security", "folderTrust", "enabled").Raw == "false" {
		return err
	}
	folders, err := c.load(filepath.Join(c.folder(home), "trustedFolders.json"))
	if err != nil {
		return err
	}
	// The rule with the longest path speaks. With none, Gemini asks before it starts.
	var nearest, level string
	for folder, rule := range folders.Get().Map() {
		covers := folder
		if rule.Str == "TRUST_PARENT" {
			covers = filepath.Dir(folder)
		}
		if _, applies := within(gitx.Resolve(covers), repo.Root); applies && len(folder) > len(nearest) {
			nearest, level = folder, rule.Str
		}
	}
	if level == "DO_NOT_TRUST" {
		return problem{"it runs no hooks in this folder, which you do not trust", "Trust it with /permissions in Gemini CLI."}
	}
	return nil
}
