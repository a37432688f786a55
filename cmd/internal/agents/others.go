package agents

// These agents run no hook of gitvow's. It knows their shells or their commits, so that none is taken for a person.
var (
	vscodeSpec = Spec{Agent: "vscode", Title: "VS Code", Markers: []string{"COPILOT_AGENT"}}
	cursorSpec = Spec{
		Agent: "cursor", Title: "Cursor", Markers: []string{"CURSOR_AGENT"},
		Accounts: []string{"cursoragent@cursor.com", "cursor[bot]"}, Names: []string{"cursor agent*"},
	}
	opencodeSpec = Spec{
		Agent: "opencode", Title: "OpenCode", Markers: []string{"OPENCODE"},
		Accounts: []string{"noreply@opencode.ai", "opencode-agent[bot]"},
	}
	piSpec   = Spec{Agent: "pi", Title: "pi", Markers: []string{"PI_SESSION_ID"}}
	qwenSpec = Spec{Agent: "qwen", Title: "Qwen Code", Markers: []string{"QWEN_CODE"}}
	// A build server may use AGENT for the name of its machine.
	ampSpec = Spec{Agent: "amp", Title: "Amp", Markers: []string{"AGENT=amp"}, Accounts: []string{"amp@ampcode.com"}}

	julesSpec = Spec{Agent: "jules", Title: "Jules", Accounts: []string{"google-labs-jules[bot]"}}
	devinSpec = Spec{
		Agent: "devin", Title: "Devin", Accounts: []string{"devin-ai-integration[bot]"}, Names: []string{"devin ai*"},
	}
	aiderSpec = Spec{
		Agent: "aider", Title: "Aider",
		Accounts: []string{"aider@aider.chat", "noreply@aider.chat"}, Names: []string{"aider (*", "* (aider)"},
	}
	openHandsSpec = Spec{
		Agent: "openhands", Title: "OpenHands",
		Accounts: []string{"openhands@all-hands.dev"}, Names: []string{"openhands*"},
	}
	factorySpec = Spec{Agent: "droid", Title: "Factory", Accounts: []string{"factory-droid[bot]"}}
)
