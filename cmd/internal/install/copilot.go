package install

import "gitvow/gate/call"

var copilot = client{
	agent:          call.Copilot,
	title:          "Copilot CLI",
	folderVariable: "COPILOT_HOME",
	userFile:       "hooks/gitvow.json",
	repoFile:       ".github/hooks/gitvow.json",
	managed: systemPaths{
		linux:   "/etc/github-copilot/policy.d/gitvow.json",
		darwin:  "/etc/github-copilot/policy.d/gitvow.json",
		windows: `C:\ProgramData\GitHub\Copilot\policy.d\gitvow.json`,
	},
	flat: true,
	events: []event{
		{name: "preToolUse", gates: true, timeout: callTimeout},
		{name: "postToolUse", timeout: callTimeout},
		{name: "sessionStart", timeout: callTimeout},
		{name: "userPromptSubmitted", timeout: callTimeout},
		{name: "agentStop", timeout: callTimeout},
	},
	handler: func(p Program, e event) handler {
		complaint := complainOnStderr
		if e.gates { // Copilot drops a blocking hook's stderr
			complaint = `echo "{\"permissionDecision\":\"deny\",\"permissionDecisionReason\":\"` + notRun + `\"}"`
		}
		return handler{Type: "command", Bash: guarded(p, e, complaint, "--agent", "copilot"), TimeoutSec: seconds(e.timeout)}
	},
	switches: []offSwitch{{
		repoFiles: []string{".claude/settings.json", ".claude/settings.local.json", ".github/copilot/settings.json", ".github/copilot/settings.local.json"},
		key:       "disableAllHooks", off: "true",
	}},
	probe:    `{"sessionId":"gitvow-status","cwd":%s,"toolName":"bash","toolArgs":{"command":%s}}`,
	decision: "permissionDecision",
}
