package rules

import "gitvow/gate/verdict"

// The rules about what a change does, in any file. Package signals looks for them.
var (
	AddedSecret = Rule{Name: "added-secret", Action: verdict.AtCommit,
		Reason: "adds a credential", Example: "adds a Stripe live key, sk_live_…"}
	LostSafeguard = Rule{Name: "lost-safeguard", Action: verdict.AtCommit,
		Reason: "removes or weakens a guard", Example: "removes @login_required from remove_project"}
	WeakenedProtection = Rule{Name: "weakened-protection", Action: verdict.AtCommit,
		Reason: "switches off or widens a protection", Example: "turns off TLS checks: verify=False"}
	ContainerPrivilege = Rule{Name: "container-privilege", Action: verdict.AtCommit,
		Reason: "gives a container more of its host", Example: "runs worker with privileged: true"}
	AgentConfiguration = Rule{Name: "agent-configuration", Action: verdict.AtCommit,
		Reason: "gives agents a new server, plugin or permission", Example: "adds the MCP server postgres"}
	NewDependency = Rule{Name: "new-dependency", Action: verdict.AtCommit,
		Reason: "brings in code from outside", Example: "adds the dependency reqeusts"}
	LoosenedCheck = Rule{Name: "loosened-check", Action: verdict.AtCommit,
		Reason: "makes tests or checks catch less", Example: "skips test_refund"}
)

// signalFamily lists them from the worst down, which is their order on a card.
var signalFamily = family{
	name: "At commit, in any file",
	rules: []*Rule{
		&AddedSecret, &LostSafeguard, &WeakenedProtection, &ContainerPrivilege, &AgentConfiguration, &NewDependency,
		&LoosenedCheck,
	},
}
