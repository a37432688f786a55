package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"gitvow/card/style"
	"gitvow/findings/plain"
	"gitvow/gate"
	"gitvow/gate/inspect"
	"gitvow/gate/policy"
	"gitvow/gitx"
)

func init() { register(underPolicy, policyStatusCommand) }

func policyStatusCommand() *cobra.Command {
	var asJSON, rules bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show each layer of the policy, what is ignored and why",
		Long: `Show the layers that apply here, from the highest down, every exception, and each part that
has no effect. The exit status is 1 if a policy file cannot be used.`,
		Example: "  gitvow policy status\n  gitvow policy status --rules",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := os.Getwd()
			if err != nil {
				return err
			}
			status := inspect.Survey(newGate(), repoIfAny(), dir)
			if asJSON {
				err = writeJSON(cmd.OutOrStdout(), status)
			} else {
				printPolicyStatus(cmd.OutOrStdout(), status, rules)
			}
			if err == nil && status.Broken() {
				return exitFailed
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&rules, "rules", false, "list every rule in force, by the name that 'disable' takes")
	return cmd
}

func printPolicyStatus(out io.Writer, status inspect.Status, rules bool) {
	palette := style.For(out)
	for _, layer := range status.Layers {
		printLayer(out, palette, layer)
		for _, rule := range layer.Rules {
			name := plain.Line(rule.Name)
			if rule.Locked {
				name += " (locked)"
			}
			if rules {
				fmt.Fprintf(out, "  %-13s %s  %s\n", rule.Spoken(), name, palette.Faint.Render(plain.Line(rule.Reason)))
			}
		}
	}
	if len(status.Allowed) > 0 {
		fmt.Fprintln(out, palette.Strong.Render("gitvow allow "),
			plain.Count(len(status.Allowed), "exception"), "of yours here")
		printAllowed(out, palette, status.Allowed)
	}
	for _, mistake := range status.Mistakes {
		fmt.Fprintln(out, palette.Warn.Render("!"), hanging(plain.Line(mistake), 2))
	}
	if status.Broken() {
		fmt.Fprintln(out, "\nAgents' calls are refused until that is fixed.")
		return
	}
	d := status.Decisions
	fmt.Fprintf(out, "\n%s mode: %s, review: %s, independent: %t\n%14sauthorities: %s\n",
		palette.Strong.Render("decisions    "),
		d.Mode, d.Review, d.Independent, "", plain.Line(d.Authorities.String()))
	printSignalSettings(out, palette, status.Signals)
}

func printSignalSettings(out io.Writer, palette style.Palette, signals policy.Signals) {
	const column = 14
	label := "signals"
	row := func(key string, names []string) {
		if len(names) > 0 {
			text := hanging(plain.Line(key+": "+strings.Join(names, ", ")), column)
			fmt.Fprintln(out, palette.Strong.Render(fmt.Sprintf("%-*s", column-1, label)), text)
			label = ""
		}
	}
	row("always_ask", signals.AlwaysAsk)
	row("guards", signals.Guards)
}

func printLayer(out io.Writer, palette style.Palette, layer inspect.Layer) {
	name := palette.Strong.Render(fmt.Sprintf("%-13s", layer.Name))
	switch {
	case layer.State == inspect.Broken:
		fmt.Fprintf(out, "%s %s\n  %s\n", name, palette.Bad.Render("broken"), hanging(plain.Line(layer.Error), 2))
		return
	case layer.State == inspect.Absent && layer.Path == "":
		fmt.Fprintln(out, name, palette.Faint.Render("none"))
		return
	case layer.State == inspect.Absent:
		fmt.Fprintln(out, name, palette.Faint.Render("none in "+fileLine(layer.Path, 0)))
		return
	}
	state := palette.Good
	if layer.State == inspect.Untrusted || layer.State == inspect.Dropped {
		state = palette.Warn
	}
	facts := []string{state.Render(string(layer.State)), plain.Count(len(layer.Rules), "rule")}
	if len(layer.Providers) > 0 {
		facts = append(facts, "runs "+plain.Line(strings.Join(layer.Providers, ", ")))
	}
	if layer.Path != "" {
		facts[0] = fileLine(layer.Path, 0) + ": " + facts[0]
	}
	fmt.Fprintln(out, name, strings.Join(facts, ", "))
	for _, exception := range layer.Exceptions {
		printException(out, palette, "except", exception)
	}
	if len(layer.Unpinned) > 0 {
		fmt.Fprintf(out, "  Its commands also run %s. To pin that too, run %s.\n",
			plain.Line(strings.Join(layer.Unpinned, ", ")), palette.Accent.Render("gitvow policy trust"))
	}
	why := ""
	for _, ignored := range layer.Ignored {
		if ignored.Why != why {
			why = ignored.Why
			fmt.Fprintf(out, "  %s, because %s:\n", palette.Warn.Render("ignored"), plain.Line(why))
		}
		fmt.Fprintln(out, "    "+plain.Line(ignored.What))
	}
	if len(layer.Changed) > 0 {
		fmt.Fprintln(out, "  since you last trusted it:")
	}
	for _, change := range layer.Changed {
		fmt.Fprintln(out, "    "+plain.Line(change))
	}
	if layer.State == inspect.Untrusted {
		fmt.Fprintf(out, "  To review those parts and switch them on, run %s.\n",
			palette.Accent.Render("gitvow policy trust"))
	}
}

func printAllowed(out io.Writer, palette style.Palette, allowed []policy.Allowance) {
	for _, allowance := range allowed {
		printException(out, palette, allowance.ID(), allowance.Exception)
	}
}

// printException prints an exception after a label of six characters.
func printException(out io.Writer, palette style.Palette, label string, e policy.Exception) {
	const column = 10
	fmt.Fprintf(out, "  %s  %s\n", palette.Accent.Render(label), palette.Strong.Render(plain.Line(e.Rule)))
	for _, clause := range e.Scope() {
		fmt.Fprintf(out, "%*s%s\n", column, "", hanging(plain.Line(clause), column))
	}
	if e.Reason != "" {
		fmt.Fprintf(out, "%*s%s\n", column, "", palette.Faint.Render(plain.Line(e.Reason)))
	}
}

// printMistakes says what was meant to apply in a policy and does not, and reports whether there is any such thing.
func printMistakes(out io.Writer, g *gate.Gate, repo *gitx.Repo) bool {
	mistakes := inspect.Mistakes(g, repo)
	for _, mistake := range mistakes {
		fmt.Fprintf(out, "gitvow: %s %s; %s\n", fileLine(mistake.File, 0), plain.Line(mistake.Cause),
			plain.Line(mistake.Fix))
	}
	return len(mistakes) > 0
}
