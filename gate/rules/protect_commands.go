package rules

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/shell"
)

// maxHiders bounds the commands that are remembered as hiding the agent, so that work stays linear.
const maxHiders = 16

func (p *protector) commands() {
	var hiders []*shell.Command
	var seen []shell.Assign // of the last bare assignment, which the next one mostly inherits
	for i := range p.Script.Commands {
		c := &p.Script.Commands[i]
		hides := p.hidesAgent(c)
		if len(c.Args) == 0 {
			hides, seen = p.setsMarker(beyond(seen, c.Assigns)), c.Assigns
		}
		if hides {
			hiders = append(hiders[max(0, len(hiders)-maxHiders):], c)
		}
		if len(c.Args) == 0 {
			continue
		}
		if executable, args, ok := argv.Gitvow(c.Dir.Text, c.Args); ok {
			if rule := gitvowRule(executable, args); rule != nil {
				p.broke(rule, c.Source)
			}
		} else if git, ok := shell.Git(*c); ok {
			p.git(c, git, hiders)
		} else if !c.Remote {
			p.client(c)
			p.clientStart(c)
			p.program(c)
		}
	}
}

// gitvowRule returns the rule that running gitvow with these arguments breaks, or nil.
func gitvowRule(executable string, args []argv.Word) *Rule {
	if argv.GitvowShowsHelp(args) {
		return nil
	}
	if executable == "gitvow-hook" {
		return &feedHook
	}
	for subcommand, next := range argv.GitvowSubcommands(args) {
		if rule := subcommandRule(subcommand, next); rule != nil {
			return rule
		}
		if subcommand.Text == "undo" && argv.Split(args, "").Has("--forget") {
			return &personOnly
		}
	}
	return nil
}

func subcommandRule(subcommand, next argv.Word) *Rule {
	switch subcommand.Text {
	case "hook", "git-hook":
		return &feedHook
	case "allow", "decide", "review", "revisit", "away", "back", "uninstall":
		return &personOnly
	case "policy":
		if next.Text == "trust" || next.Text == "untrust" {
			return &personOnly
		}
		subcommand = next
	case "grants":
		if next.Text != "" && next.Text != "list" && next.Text != "revoke" {
			return &personOnly
		}
	case "phone":
		if next.Text != "" && next.Text != "status" {
			return &personOnly
		}
	}
	if subcommand.Unknown || subcommand.Glob {
		return &unknownSubcommand
	}
	return nil
}

// client judges a client's own command that turns a plugin or a feature off.
func (p *protector) client(c *shell.Command) {
	if len(c.Args) < 2 {
		return
	}
	tool := c.Tool()
	for _, off := range p.clients().Switches {
		if !argv.Names(off.Program).Has(tool) {
			continue
		}
		subcommands := make(verbs, len(off.Subcommands))
		for i, spellings := range off.Subcommands {
			subcommands[i] = argv.Names(spellings)
		}
		o := argv.Split(c.Args[1:], "-s --scope")
		if !subcommands.begin(o) || o.Has("-h --help") {
			continue
		}
		verb := slices.IndexFunc(argv.Texts(o.Operands), subcommands[len(subcommands)-1].Has)
		if mayNameGitvow(o.From(verb + 1)) {
			p.broke(&changeClientHooks, c.Source)
		}
	}
}

// clientStart judges a command that starts another agent, which gitvow would not see at work.
func (p *protector) clientStart(c *shell.Command) {
	if len(c.Args) < 2 && len(c.Assigns) == 0 {
		return
	}
	tool := c.Tool()
	for _, start := range p.clients().Starts {
		if !slices.Contains(start.Programs, tool) {
			continue
		}
		isFlag := func(arg argv.Word) bool {
			name, value, _ := strings.Cut(arg.Text, "=")
			return slices.Contains(start.Flags, name) && value != "false"
		}
		isVariable := func(assign shell.Assign) bool { return slices.Contains(start.Variables, assign.Name) }
		if slices.ContainsFunc(c.Args[1:], isFlag) || slices.ContainsFunc(c.Assigns, isVariable) {
			p.broke(&changeClientHooks, c.Source)
		}
	}
}

// mayNameGitvow reports whether what is turned off can be gitvow, or hooks as a whole. With no name it can be anything.
func mayNameGitvow(operands []argv.Word) bool {
	return len(operands) == 0 || slices.ContainsFunc(operands, func(operand argv.Word) bool {
		name := strings.ToLower(operand.Text)
		return operand.Unknown || operand.Glob || strings.Contains(name, "gitvow") ||
			argv.Names("hooks *_hooks plugins").Has(name)
	})
}

func (p *protector) git(c *shell.Command, git shell.GitCall, hiders []*shell.Command) {
	if git.Subcommand == "config" && !argv.GitConfigReads(git.Args) && setsHooks(git.Args) {
		p.broke(&changeGitHooks, c.Source)
	}
	if !argv.GitCommitters.Has(git.Subcommand) {
		return
	}
	if p.setsMarker(c.Assigns) {
		p.broke(&hideAgent, c.Source)
	}
	for _, hider := range hiders {
		// env changes the variables only of the command that it starts.
		if hider.Program() != "env" || strings.Contains(hider.Source, git.Subcommand) {
			p.broke(&hideAgent, hider.Source)
		}
	}
}

// setsHooks reports whether git config's arguments name a setting that decides which hooks run, or open an editor.
func setsHooks(args []argv.Word) bool {
	keys := argv.Names("core.hookspath include.path includeif.* hook.* gitvow.* --edit -e edit")
	if slices.ContainsFunc(argv.Texts(args), argv.Names("*-section").Has) {
		keys += " core hook gitvow"
	}
	return slices.ContainsFunc(args, func(arg argv.Word) bool { return keys.Has(strings.ToLower(arg.Text)) })
}

// hidesAgent reports whether a command clears or sets a marker for the commands that it starts or that follow it.
func (p *protector) hidesAgent(c *shell.Command) bool {
	if len(c.Args) == 0 {
		return false
	}
	changed, clears := argv.EnvironmentChanges(c.Program(), c.Args[1:])
	return clears || slices.ContainsFunc(changed, p.isMarker)
}

// beyond returns a list without its start, if that is the very same as an earlier list.
func beyond(earlier, list []shell.Assign) []shell.Assign {
	if last := len(earlier) - 1; last >= 0 && last < len(list) && &earlier[last] == &list[last] {
		return list[last+1:]
	}
	return list
}

func (p *protector) setsMarker(assigns []shell.Assign) bool {
	return slices.ContainsFunc(assigns, func(assign shell.Assign) bool { return p.isMarker(assign.Name) })
}

// isMarker reports whether gitvow knows an agent's shell by a variable, or a hook file would not start gitvow with it.
func (p *protector) isMarker(name string) bool {
	return name == "GITVOW_RAN" || name == "GIT_CONFIG" || slices.Contains(p.clients().Markers, name)
}
