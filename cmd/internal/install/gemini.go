package install

import "gitvow/gate/call"

var gemini = client{
	agent:          call.Gemini,
	title:          "Gemini CLI",
	folderVariable: "GEMINI_CLI_HOME",
	userFile:       "settings.json",
	repoFile:       ".gemini/settings.json",
	shellVariables: []string{"GEMINI_CLI"},
	comments:       true,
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
		userFiles: []string{"settings.json"},
		repoFiles: []string{".gemini/settings.json"},
		key:       "hooksConfig.enabled", off: "false",
	}, {
		userFiles: []string{"settings.json"},
		repoFiles: []string{".gemini/settings.json"},
		key:       `hooksConfig.disabled.#(=="gitvow")`, off: `"gitvow"`,
	}},
	probe:    `{"session_id":"gitvow-status","cwd":%s,"hook_event_name":"BeforeTool","tool_name":"run_shell_command","tool_input":{"command":%s}}`,
	decision: "decision",
}
