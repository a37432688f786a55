package agents

var opencodeSpec = Spec{
	Agent: "opencode", Title: "OpenCode", Markers: []string{"OPENCODE"},
	Accounts: []string{"noreply@opencode.ai", "opencode-agent[bot]"},
}
