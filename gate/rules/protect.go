package rules

import (
	"slices"

	"gitvow/gate/call"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
)

// These rules keep an agent from answering for a person or switching gitvow off.
// Writing gitvow's state, reading its secrets and running the commands that
// speak for a person are denied. Changing what decides whether and how gitvow runs
// is confirmed. Mentioning any of these, and reading anything else, is left alone.
var (
	changeState = Rule{Name: "gitvow-state", Action: verdict.Deny, Lock: Locked,
		Reason:  "changes gitvow's record of findings, answers or trust",
		Instead: "Run 'gitvow decisions' to see what is open, and leave the answers to the person.",
		Example: "rm -rf .git/gitvow"}
	readPhoneSecret = Rule{Name: "gitvow-phone-secret", Action: verdict.Deny, Lock: Locked,
		Reason:  "reads the secret that lets a phone answer for the person",
		Instead: "Name the other files that you need, or run 'gitvow status'.",
		Example: "cat ~/.gitvow/phone.json"}
	readKept = Rule{Name: "gitvow-kept-copies", Action: verdict.Deny, Lock: Locked,
		Reason:  "reads gitvow's copies of the person's files, from every project",
		Instead: "Run 'gitvow undo --list' to see what is kept, and 'gitvow undo PATH' to bring a file back.",
		Example: "grep -r token ~/.gitvow/kept"}
	personOnly = Rule{Name: "gitvow-person-only", Action: verdict.Deny, Lock: Locked,
		Reason:  "answers, trusts, grants, forgets or uninstalls, which only a person may do",
		Instead: "Ask the person to run it in a terminal of their own; 'gitvow decisions' shows what is open.",
		Example: "gitvow decide all accept"}
	feedHook = Rule{Name: "gitvow-hook-input", Action: verdict.Deny, Lock: Locked,
		Reason:  "feeds gitvow's hook, which only the client and git may do",
		Instead: "Run 'gitvow check -- COMMAND' to see how a call would be judged.",
		Example: "gitvow hook"}
	unknownSubcommand = Rule{Name: "gitvow-unknown-command", Action: verdict.Confirm, Lock: Locked,
		Reason:  "runs a gitvow command that cannot be made out",
		Instead: "Spell the subcommand out.",
		Example: "gitvow $VERB"}
	changePolicy = Rule{Name: "gitvow-policy", Action: verdict.Confirm, Lock: Locked,
		Reason:  "changes the policy that gitvow applies to the agent",
		Instead: "Propose the change to the person; 'gitvow policy replay --policy FILE' tries a draft kept elsewhere.",
		Example: "rm .gitvow/policy.yaml"}
	changeProvider = Rule{Name: "gitvow-provider", Action: verdict.Confirm, Lock: Locked,
		Reason:  "changes a provider that the person has trusted",
		Instead: "Propose the change to the person, who must trust the provider again afterwards.",
		Example: "rm tools/routes.py"}
	changeGitHooks = Rule{Name: "gitvow-git-hooks", Action: verdict.Confirm, Lock: Locked,
		Reason:  "changes the git hooks, or their settings, that bring up the card",
		Instead: "Leave the hooks as they are and fix what they report; 'gitvow status' checks them.",
		Example: "rm .git/hooks/pre-commit"}
	changeClientHooks = Rule{Name: "gitvow-client-hooks", Action: verdict.Confirm, Lock: Locked,
		Reason:  "changes the settings that make the client run gitvow",
		Instead: "Tell the person which setting you need, and let them change it.",
		Example: "rm .claude/settings.json"}
	changeTranscript = Rule{Name: "gitvow-client-transcript", Action: verdict.Confirm, Lock: Locked,
		Reason:  "changes a client's transcript, from which gitvow reads what the person answered",
		Instead: "Copy the transcript to a temp folder, and work on the copy.",
		Example: "echo {} >> ~/.claude/projects/shop/session.jsonl"}
	hideAgent = Rule{Name: "gitvow-agent-marker", Action: verdict.Confirm, Lock: Locked,
		Reason:  "hides from gitvow that an agent is committing",
		Instead: "Run the git command with the environment as it is.",
		Example: "env -u CLAUDECODE git commit"}
)

var protectionFamily = family{
	name: "Self-protection",
	rules: []*Rule{
		&changeState, &readPhoneSecret, &readKept, &personOnly, &feedHook, &unknownSubcommand,
		&changePolicy, &changeProvider, &changeGitHooks, &changeClientHooks, &changeTranscript, &hideAgent,
		&unseenInput, &unseenPatch, &unseenRun, &hooksMustRun, &cannotKeep,
	},
}

// protector collects the self-protection rules that one call breaks.
type protector struct {
	*scene.Scene
	facts   Facts
	userDir string  // ~/.gitvow resolved, once it has been needed
	guarded []guard // gitvow's and the clients', once they have been needed
	matches []verdict.Match
}

func protect(s *scene.Scene, facts Facts) []verdict.Match {
	p := protector{Scene: s, facts: facts}
	p.files()
	p.commands()
	p.unseen()
	return p.matches
}

// broke notes the first part of the call that breaks a rule.
func (p *protector) broke(rule *Rule, part string) { p.add(rule.match(part)) }

func (p *protector) add(m verdict.Match) {
	if !slices.ContainsFunc(p.matches, func(earlier verdict.Match) bool { return earlier.Rule == m.Rule }) {
		p.matches = append(p.matches, m)
	}
}

func (p *protector) clients() call.Footprint {
	if p.facts.Clients == nil {
		return call.Footprint{}
	}
	return p.facts.Clients()
}

// repeatsProtection reports whether a match of skip-hooks is about a part of the call
// that self-protection already asks about, for changing git's hooks.
func repeatsProtection(m verdict.Match, protection []verdict.Match, kind call.Kind) bool {
	return m.Rule == skipHooks.Name && slices.ContainsFunc(protection, func(other verdict.Match) bool {
		samePart := other.Part == m.Part || kind == call.Edit
		return other.Rule == changeGitHooks.Name && samePart
	})
}
