// Package protect keeps an agent from answering for a person or switching gitvow off.
//
// No policy can disable these rules. Writing gitvow's state, reading the phone
// secret and running the commands that speak for a person are denied. Changing
// what decides whether and how gitvow runs is confirmed. Mentioning any of these,
// and reading anything but the secret, is left alone.
package protect

import (
	"slices"

	"gitvow/gate/scene"
	"gitvow/gate/verdict"
)

// Rule is one of the self-protection rules.
type Rule struct {
	Name    string
	Action  verdict.Action
	Reason  string
	Instead string
}

// GitHooks names the rule about changing git's hooks.
const GitHooks = "gitvow-git-hooks"

var (
	state = Rule{"gitvow-state", verdict.Deny, "changes gitvow's record of findings, answers or trust",
		"Run 'gitvow decisions' to see what is open, and leave the answers to the person."}
	phoneSecret = Rule{"gitvow-phone-secret", verdict.Deny, "reads the secret that lets a phone answer for the person",
		"Name the other files that you need, or run 'gitvow status'."}
	personCommand = Rule{"gitvow-person-only", verdict.Deny, "answers, trusts, grants or uninstalls, which only a person may do",
		"Ask the person to run it in a terminal of their own; 'gitvow decisions' shows what is open."}
	hookCommand = Rule{"gitvow-hook-input", verdict.Deny, "feeds gitvow's hook, which only the client and git may do",
		"Run 'gitvow check -- COMMAND' to see how a call would be judged."}
	unknownCommand = Rule{"gitvow-unknown-command", verdict.Confirm, "runs a gitvow command that cannot be made out",
		"Spell the subcommand out."}
	policy = Rule{"gitvow-policy", verdict.Confirm, "changes the policy that gitvow applies to the agent",
		"Propose the change to the person; 'gitvow policy replay --policy FILE' tries a draft kept elsewhere."}
	provider = Rule{"gitvow-provider", verdict.Confirm, "changes a provider that the person has trusted",
		"Propose the change to the person, who must trust the provider again afterwards."}
	gitHooks = Rule{GitHooks, verdict.Confirm, "changes the git hooks, or their settings, that bring up the card",
		"Leave the hooks as they are and fix what they report; 'gitvow status' checks them."}
	clientHooks = Rule{"gitvow-client-hooks", verdict.Confirm, "changes the settings that make the client run gitvow",
		"Tell the person which setting you need, and let them change it."}
	markers = Rule{"gitvow-agent-marker", verdict.Confirm, "hides from gitvow that an agent is committing",
		"Run the git command with the environment as it is."}
)

// Judge returns the self-protection rules that a call breaks. pinned holds the
// absolute paths of the trusted providers' files.
func Judge(s *scene.Scene, pinned []string) []verdict.Match {
	var matches []verdict.Match
	for _, b := range broken(s, pinned) {
		matches = append(matches, verdict.Match{
			Rule: b.Name, Action: b.Action, Reason: b.Reason, Instead: b.Instead, Part: b.part, Layer: verdict.Protection,
		})
	}
	return matches
}

// breach is a rule and the first part of a call that breaks it.
type breach struct {
	*Rule
	part string
}

func broken(s *scene.Scene, pinned []string) []breach {
	j := judge{scene: s, pinned: pinned}
	j.files()
	j.commands()
	return j.breaches
}

type judge struct {
	scene    *scene.Scene
	pinned   []string
	userDir  string // ~/.gitvow resolved, once it has been needed
	breaches []breach
}

func (j *judge) broke(rule *Rule, part string) {
	if !slices.ContainsFunc(j.breaches, func(b breach) bool { return b.Rule == rule }) {
		j.breaches = append(j.breaches, breach{rule, part})
	}
}
