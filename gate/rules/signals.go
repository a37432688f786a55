package rules

import "gitvow/gate/verdict"

// The rules about what a change does, in any file. Package signals looks for them.
var (
	AddedSecret = Rule{Name: "added-secret", Action: verdict.AtCommit,
		Reason: "adds a credential", Example: "adds a Stripe live key, sk_live_…",
		Finds: "A token, a password, a private key or a real .env"}
	LostSafeguard = Rule{Name: "lost-safeguard", Action: verdict.AtCommit,
		Reason: "removes or weakens a guard", Example: "removes @login_required from remove_project",
		Finds: "A decorator, middleware, guard call, refusal or owner condition that a surviving function or route loses"}
	WeakenedProtection = Rule{Name: "weakened-protection", Action: verdict.AtCommit,
		Reason: "switches off or widens a protection", Example: "turns off TLS checks: verify=False",
		Finds: "TLS checks, CSRF, CORS, cookie flags, CSP, headers, rate limits or sign-in, switched off or widened"}
	ContainerPrivilege = Rule{Name: "container-privilege", Action: verdict.AtCommit,
		Reason: "gives a container more of its host", Example: "runs worker with privileged: true",
		Finds: "Privilege, capabilities, root, host mounts, or the host's network"}
	AgentConfiguration = Rule{Name: "agent-configuration", Action: verdict.AtCommit,
		Reason: "gives agents a new server, plugin or permission", Example: "adds the MCP server postgres",
		Finds: "A new MCP server, plugin or permission, a lost deny, or a looser mode"}
	NewDependency = Rule{Name: "new-dependency", Action: verdict.AtCommit,
		Reason: "brings in code from outside", Example: "adds the dependency reqeusts",
		Finds: "A package or a source that is new to the repository, or an install script"}
	LoosenedCheck = Rule{Name: "loosened-check", Action: verdict.AtCommit,
		Reason: "makes tests or checks catch less", Example: "skips test_refund",
		Finds: "A test skipped or deleted while its code stays; a lint, type, coverage or scanner gate loosened"}
	UnreadChange = Rule{Name: "unread-change", Action: verdict.AtCommit,
		Reason: "changes what gitvow cannot read", Example: "puts the file in Git LFS",
		Finds: "Code, a manifest or settings in Git LFS; code that turns binary, minified or too large"}
)

// signalFamily lists them from the worst down, which is their order on a card.
var signalFamily = family{
	name: "At commit, in any file",
	rules: []*Rule{
		&AddedSecret, &LostSafeguard, &WeakenedProtection, &ContainerPrivilege, &AgentConfiguration, &NewDependency,
		&LoosenedCheck, &UnreadChange,
	},
}
