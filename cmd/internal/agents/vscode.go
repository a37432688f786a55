package agents

var vscodeSpec = Spec{Agent: "vscode", Title: "VS Code", Markers: []string{"COPILOT_AGENT"}}
