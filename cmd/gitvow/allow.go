package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"gitvow/card/style"
	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/alarms"
	"gitvow/cmd/internal/lists"
	"gitvow/findings/plain"
	"gitvow/gate"
	"gitvow/gate/policy"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
)

func init() { register(sectionDaily, allowCommand) }

type allowFlags struct {
	last, yes, once, target, list, json bool
	reason, path, rule                  string
	remove                              []string
}

func allowCommand() *cobra.Command {
	var flags allowFlags
	cmd := &cobra.Command{
		Use:   "allow [-- COMMAND...]",
		Short: "Lift a false alarm, once or for good",
		Long: `Pick one of the latest calls that a built-in rule refused or asked about here, or give a
command, and lift that rule for it:

  once           the same call passes the next time, within an hour
  this command   the same command, in the same folder and against the same target
  this target    anything against the same database, branch, cluster, file or tool

What a built-in rule has put on the card is offered too, for its files or their folder.
--path names a file or folder, and --rule the rule if that is not clear.

An exception is yours alone, and holds in this repository. To share one, write it under
"except" in the policy. Self-protection and the rules that someone wrote are never lifted.`,
		Example: `  gitvow allow
  gitvow allow --last --yes
  gitvow allow --yes --target -- "psql -h localhost shop -c 'DROP TABLE t'"
  gitvow allow --yes --path web/auth/styles --rule authorization-code
  gitvow allow --list
  gitvow allow --remove 3fa9c1`,
		PreRunE: personOnly,
		RunE:    flags.run,
	}
	f := cmd.Flags()
	f.BoolVar(&flags.last, "last", false, "take the latest call, or the latest card if it has one alarm")
	f.BoolVarP(&flags.yes, "yes", "y", false, "do not ask, and make the narrowest exception that lasts")
	f.BoolVar(&flags.once, "once", false, "let the call pass only once")
	f.BoolVar(&flags.target, "target", false, "lift the rule for anything against the same target or folder")
	f.StringVar(&flags.path, "path", "", "stop the card asking about this `file` or folder")
	f.StringVar(&flags.rule, "rule", "", "the `rule` to lift for --path")
	f.StringVar(&flags.reason, "reason", "", "`why` it is safe, to be kept with the exception")
	f.BoolVar(&flags.list, "list", false, "list your exceptions here")
	f.BoolVar(&flags.json, "json", false, "list them as JSON")
	f.StringSliceVar(&flags.remove, "remove", nil, "remove the exception with this `id`, or all")
	cmd.MarkFlagsMutuallyExclusive("once", "target", "list", "remove")
	cmd.MarkFlagsMutuallyExclusive("once", "target", "json", "remove")
	cmd.MarkFlagsMutuallyExclusive("last", "list", "remove")
	cmd.MarkFlagsMutuallyExclusive("last", "json")
	cmd.MarkFlagsMutuallyExclusive("path", "once", "target", "list", "remove")
	cmd.MarkFlagsMutuallyExclusive("path", "last", "json")
	return cmd
}

func (f *allowFlags) run(cmd *cobra.Command, words []string) error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	g, out, place := newGate(), cmd.OutOrStdout(), policy.PlaceOf(repoIfAny(), dir)
	namesOne := f.last || f.path != ""
	manages := f.list || f.json || f.remove != nil
	switch {
	case g.Home == "":
		return errors.New("there is no home folder in which to keep exceptions")
	case len(words) > 0 && manages, len(words) > 0 && namesOne:
		return usageError("a command cannot go with --last, --path, --list or --remove")
	case f.rule != "" && f.path == "":
		return usageError("--rule needs --path")
	case f.remove != nil:
		return removeAllowed(out, g.Loader(), place, f.remove)
	case manages:
		return listAllowed(out, g.Loader(), place, f.json)
	case f.yes && !namesOne && len(words) == 0:
		return usageError("--yes needs --last, --path, or a command after --")
	}
	var alarm alarms.Alarm
	latest := func() []alarms.Alarm { return withPending(cmd, alarms.StoreOf(g.Home).Latest(time.Now())) }
	switch {
	case len(words) > 0:
		alarm, err = alarmFor(cmd, g, words)
	case f.path != "":
		alarm, err = f.alarmAtPath(latest())
	default:
		alarm, err = f.pickAlarm(out, latest(), place)
	}
	if err == nil {
		err = f.lift(out, g, alarm)
	}
	if errors.Is(err, errNothingPicked) {
		fmt.Fprintln(out, "Nothing was allowed.")
		return exitFailed
	}
	return err
}

// alarmFor judges a command as text, as "check" does.
func alarmFor(cmd *cobra.Command, g *gate.Gate, words []string) (alarms.Alarm, error) {
	c, err := (&checkFlags{agent: string(agents.Default.Agent)}).call(words)
	if err != nil {
		return alarms.Alarm{}, err
	}
	s := scene.Of(c, g.Home)
	ruling, err := g.Rule(cmd.Context(), s)
	switch {
	case err != nil:
		return alarms.Alarm{}, err
	case ruling.Liftable():
		return alarms.Of(s, ruling), nil
	case ruling.Action < verdict.Confirm:
		return alarms.Alarm{}, errors.New("no rule stops that command, so there is nothing to lift")
	}
	m := ruling.Deciding()[0] // what someone wrote, and self-protection, come first
	if m.File == "" {
		return alarms.Alarm{}, fmt.Errorf("%s is self-protection, which is never lifted", m.Rule)
	}
	return alarms.Alarm{}, fmt.Errorf("%s is not a built-in rule; to change it, edit %s", m.Rule,
		fileLine(m.File, m.Line))
}

func (f *allowFlags) pickAlarm(out io.Writer, all []alarms.Alarm, place string) (alarms.Alarm, error) {
	here := lists.Where(all, func(a alarms.Alarm) bool { return policy.SamePlace(a.Place, place) })
	switch {
	case len(all) == 0:
		return alarms.Alarm{}, errors.New("no built-in rule has stopped a call lately; to lift one ahead of time, " +
			"give the command after --")
	case len(here) == 0:
		return alarms.Alarm{}, fmt.Errorf("no built-in rule has stopped a call here lately; the latest was in %s, "+
			"so run this there", all[0].Dir)
	case f.last && here[0].Answered:
		return alarms.Alarm{}, errors.New("you have answered all that was on the card lately; " +
			"to lift its rule anyway, pick it with 'gitvow allow', or name it with --path")
	case len(here) == 1 && !here[0].Answered:
		return here[0], nil
	case f.last && here[0].OnCard() && !here[1].Answered && here[1].At.Equal(here[0].At):
		return alarms.Alarm{}, errors.New("the latest card has more than one alarm; " +
			"pick one with 'gitvow allow', or name it with --path")
	case f.last && here[0].Unshown && !here[1].Answered:
		return alarms.Alarm{}, fmt.Errorf("the latest alarm is one that no card has shown you yet (%s); "+
			"pick one with 'gitvow allow', or give the command after --", plain.Line(here[0].Text))
	case f.last:
		return here[0], nil
	}
	var options []option
	for _, a := range here[:min(len(here), alarms.MostOffered)] {
		options = append(options, option{label: plain.Line(a.Text), note: happened(a) + " · " + a.Matches[0].Rule})
	}
	at, err := pick(out, "Which was a false alarm?", options)
	if errors.Is(err, errNoTerminal) && here[0].Answered {
		err = fmt.Errorf("%w; to lift one, name its file with --path", err)
	} else if errors.Is(err, errNoTerminal) {
		err = fmt.Errorf("%w; to lift the first, run 'gitvow allow --last --yes'", err)
	}
	return here[at], err
}

func happened(a alarms.Alarm) string {
	verb, since := "asked about", time.Since(a.At)
	switch {
	case a.Action == verdict.Deny:
		verb = "denied"
	case a.Answered:
		verb = "answered, on the card"
	case a.OnCard():
		verb = "on the card"
	}
	return verb + " " + plain.Ago(since)
}

// way is one answer to an alarm. Allowing it once makes no exception.
type way struct {
	label      string
	exceptions []policy.Exception
}

// ways returns the answers that an alarm can have and the flags leave open, from the narrowest up.
func (f *allowFlags) ways(a alarms.Alarm) []way {
	var ways []way
	lasting := f.yes || f.target
	narrow, wide := "This command", "Anything against this target"
	switch {
	case a.OnCard() && len(a.Files) > 1:
		narrow, wide = "These files", "Anything in their folder"
	case a.OnCard():
		narrow, wide = "This file", "Anything in this folder"
	case f.once || !lasting:
		ways = append(ways, way{label: "Once"})
	}
	if a.Ways.Command != nil && !f.once && !f.target {
		ways = append(ways, way{narrow + ", in this repository", a.Ways.Command})
	}
	if a.Ways.Target != nil && !f.once {
		ways = append(ways, way{wide + ", in this repository", a.Ways.Target})
	}
	return ways
}

func (w way) option() option {
	lines := []string{"the same call passes the next time, within an hour"}
	if w.exceptions != nil {
		lines = nil
	}
	for _, e := range w.exceptions {
		lines = append(lines, "lifts "+e.Rule+" for")
		for _, clause := range e.Scope() {
			lines = append(lines, "  "+plain.Line(clause))
		}
	}
	return option{label: w.label, note: strings.Join(lines, "\n"), whole: true}
}

func (f *allowFlags) lift(out io.Writer, g *gate.Gate, a alarms.Alarm) error {
	palette, ways := style.For(out), f.ways(a)
	fmt.Fprintln(out, palette.Strong.Render(hanging(plain.Block(a.Text), 0)))
	for _, m := range a.Matches {
		fmt.Fprintln(out, " ", actionStyle(palette, m.Action).Render(m.Rule),
			hanging(plain.Line(m.Reason), len(m.Rule)+3))
	}
	fmt.Fprintln(out)
	switch {
	case len(ways) == 0 && a.OnCard() && f.once:
		return errors.New("to let just this change through, accept it on the card")
	case len(ways) == 0 && a.OnCard():
		return errors.New("its folder is the whole repository; leave out --target to lift the rule for its files")
	case len(ways) == 0 && a.Ways.Command != nil:
		return errors.New("gitvow cannot tell for sure what that call acts on; " +
			"leave out --target to allow this command")
	case len(ways) == 0:
		return errors.New("no lasting exception can cover just that call; --once lets it pass, " +
			"and 'disable' in a policy drops the rule")
	}
	chosen := ways[0]
	if !f.yes {
		var options []option
		for _, w := range ways {
			options = append(options, w.option())
		}
		at, err := pick(out, "Allow it?", options)
		if errors.Is(err, errNoTerminal) {
			return fmt.Errorf("%w; add --yes, with --once or --target if you like", err)
		}
		if err != nil {
			return err
		}
		chosen = ways[at]
	}
	store, now := alarms.StoreOf(g.Home), time.Now().UTC()
	if chosen.exceptions == nil {
		if err := store.AllowOnce(a, now); err != nil {
			return err
		}
		fmt.Fprintln(out, palette.Good.Render("Allowed once."),
			"Have the agent make exactly the same call within an hour.")
		return nil
	}
	var added []policy.Allowance
	var ids []string
	for _, e := range chosen.exceptions {
		e.Reason = strings.TrimSpace(f.reason)
		added = append(added, policy.Allowance{Exception: e, At: now})
		ids = append(ids, added[len(added)-1].ID())
	}
	if err := g.Loader().Allow(a.Place, added); err != nil {
		return err
	}
	next := "The agent can make the call again."
	if a.OnCard() {
		next = "Your card no longer asks about it."
		defer printForPolicy(out, added[0].Exception)
	}
	fmt.Fprintln(out, palette.Good.Render("Allowed from now on."), next)
	printAllowed(out, palette, added)
	fmt.Fprintln(out, "To take it back:", palette.Accent.Render("gitvow allow --remove "+strings.Join(ids, ",")))
	return store.Forget(a)
}
