package agents

// These agents run no hook of gitvow's. It knows their shells or their commits, so that none is taken for a person.
var (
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
