package protect

import (
	"path"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/shell"
)

func (j *judge) commands() {
	commands := j.scene.Script.Commands
	var hiders []*shell.Command
	for i := range commands {
		c := &commands[i]
		if hidesAgent(c) {
			hiders = append(hiders[max(0, len(hiders)-hidersMax):], c)
		}
		if len(c.Args) == 0 {
			continue
		}
		if name, args, ok := gitvowCall(c); ok {
			if rule := gitvowRule(name, args); rule != nil {
				j.broke(rule, c.Source)
			}
		} else if git, ok := shell.Git(*c); ok {
			j.git(c, git, hiders)
		} else if !c.Remote {
			j.program(c)
		}
	}
}

// gitvowCall returns the executable and arguments of a command that runs gitvow, built or from source.
func gitvowCall(c *shell.Command) (name string, args []argv.Word, ok bool) {
	name, args = executable(c.Args[0].Text), c.Args[1:]
	if c.Args[0].Unknown && strings.Contains(strings.ToLower(c.Args[0].Text), "gitvow") && !strings.Contains(name, ".") {
		return "gitvow", args, true
	}
	if name != "go" {
		return name, args, isGitvow(name)
	}
	verb := slices.IndexFunc(args, func(arg argv.Word) bool { return arg.Text == "run" || arg.Text == "tool" })
	for i := verb + 1; verb >= 0 && i < len(args); i++ {
		source, _, _ := strings.Cut(args[i].Text, "@")
		for strings.HasSuffix(args[i].Text, ".go") && i+1 < len(args) && strings.HasSuffix(args[i+1].Text, ".go") {
			i++
		}
		if strings.HasSuffix(source, ".go") || strings.HasSuffix(source, "...") {
			source = path.Dir(source)
		}
		if name = executable(path.Join(c.Dir.Text, source)); isGitvow(name) {
			return name, args[i+1:], true
		}
	}
	return "", nil, false
}

func executable(program string) string {
	return strings.TrimSuffix(strings.ToLower(path.Base(program)), ".exe")
}

func isGitvow(name string) bool { return name == "gitvow" || name == "gitvow-hook" }

// gitvowRule returns the rule that running gitvow with these arguments breaks, or nil.
func gitvowRule(name string, args []argv.Word) *Rule {
	if asksForHelp(args) {
		return nil
	}
	if name == "gitvow-hook" {
		return &hookCommand
	}
	// An option's value may stand before the subcommand, so any word up to the first one that gitvow knows could be it.
	for i, arg := range args {
		afterOption := i > 0 && strings.HasPrefix(args[i-1].Text, "-")
		switch rule := subcommandRule(arg, args[i+1:]); {
		case rule != nil:
			return rule
		case !afterOption && !strings.HasPrefix(arg.Text, "-"):
			return nil
		}
	}
	return nil
}

func subcommandRule(subcommand argv.Word, rest []argv.Word) *Rule {
	var next argv.Word
	if at := slices.IndexFunc(rest, func(arg argv.Word) bool { return !strings.HasPrefix(arg.Text, "-") }); at >= 0 {
		next = rest[at]
	}
	switch subcommand.Text {
	case "hook", "git-hook":
		return &hookCommand
	case "decide", "review", "revisit", "away", "back", "uninstall":
		return &personCommand
	case "policy":
		if next.Text == "trust" || next.Text == "untrust" {
			return &personCommand
		}
		subcommand = next
	case "grants":
		if next.Text != "" && next.Text != "list" && next.Text != "revoke" {
			return &personCommand
		}
	case "phone":
		if next.Text != "" && next.Text != "status" {
			return &personCommand
		}
	}
	if subcommand.Unknown || subcommand.Glob {
		return &unknownCommand
	}
	return nil
}

// asksForHelp reports whether --help is there as an option, not as another's value, and is not taken back.
func asksForHelp(args []argv.Word) bool {
	help := false
	for i, arg := range args {
		switch {
		case arg.Text == "--" || arg.Unknown || strings.HasPrefix(arg.Text, "--help=") || strings.HasPrefix(arg.Text, "-h="):
			return false
		case arg.Text == "--help" || arg.Text == "-h":
			help = help || i == 0 || !strings.HasPrefix(args[i-1].Text, "-") || args[i-1].Text == "--yes"
		}
	}
	return help
}

func (j *judge) git(c *shell.Command, git shell.GitCall, hiders []*shell.Command) {
	switch git.Subcommand {
	case "config":
		if !argv.GitConfigReads(git.Args) && setsHooks(git.Args) {
			j.broke(&gitHooks, c.Source)
		}
	case "commit", "merge", "cherry-pick", "revert", "rebase", "am":
		if setsMarker(c) {
			j.broke(&markers, c.Source)
		}
		for _, hider := range hiders {
			if hider.Program() != "env" || strings.Contains(hider.Source, git.Subcommand) {
				j.broke(&markers, hider.Source)
			}
		}
	}
}

// setsHooks reports whether git config's arguments name a setting that decides which hooks run.
func setsHooks(args []argv.Word) bool {
	section := slices.ContainsFunc(args, func(arg argv.Word) bool { return strings.HasSuffix(arg.Text, "-section") })
	return slices.ContainsFunc(args, func(arg argv.Word) bool {
		key := strings.ToLower(arg.Text)
		return key == "core.hookspath" || key == "include.path" || strings.HasPrefix(key, "hook.") || strings.HasPrefix(key, "includeif.") ||
			strings.HasPrefix(key, "gitvow.") ||
			section && (key == "core" || key == "hook" || key == "gitvow") || key == "--edit" || key == "-e" || key == "edit"
	})
}

// hidersMax bounds the commands that are remembered as hiding the agent, so that work stays linear.
const hidersMax = 16

// hidesAgent reports whether a command clears or sets, for the commands that follow it, a variable by which gitvow knows an agent's shell.
func hidesAgent(c *shell.Command) bool {
	if len(c.Args) == 0 {
		return setsMarker(c)
	}
	program := c.Program()
	if !slices.Contains([]string{"env", "exec", "unset", "export", "declare", "typeset"}, program) {
		return false
	}
	for _, arg := range c.Args[1:] {
		name, _, assigns := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(arg.Text, "--unset="), "-u"), "=")
		switch {
		case isMarker(name), program == "unset" && arg.Unknown:
			return true
		case program == "env" && (name == "-" || strings.HasPrefix(name, "-i") || strings.HasPrefix(name, "--ignore-e")), program == "exec" && name == "-c":
			return true
		case !assigns && executable(name) == "git":
			return false
		}
	}
	return false
}

func setsMarker(c *shell.Command) bool {
	return slices.ContainsFunc(c.Assigns, func(a shell.Assign) bool { return isMarker(a.Name) })
}

func isMarker(name string) bool {
	return slices.Contains([]string{
		"CLAUDECODE", "CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_SESSION_ATTENDED", "CLAUDE_CODE_ENTRYPOINT",
		"CODEX_SESSION_ID", "CODEX_TOOL_CALL_ID", "CODEX_THREAD_ID", "CODEX_CI", "GEMINI_CLI", "COPILOT_CLI", "COPILOT_AGENT_SESSION_ID",
		"GITVOW_RAN", "GIT_CONFIG", // either keeps the line in a hook file from starting gitvow
	}, name)
}
