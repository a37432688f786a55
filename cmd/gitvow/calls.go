package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"gitvow/card/style"
	"gitvow/cmd/internal/audit"
	"gitvow/findings/plain"
	"gitvow/gate/call"
	"gitvow/gate/journal"
	"gitvow/gate/replay"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

func init() { register(sectionPolicy, callsCommand) }

// callFlags are the flags that pick calls from the log.
type callFlags struct {
	filter      journal.Filter
	since, repo string
	verdicts    []string
	asJSON      bool
}

func (f *callFlags) declare(cmd *cobra.Command, since string) {
	cmd.Flags().StringVar(&f.since, "since", since,
		"only calls from this `time` on, such as 30m, 12h, 7d or 2026-01-31")
	cmd.Flags().StringVar(&f.repo, "repo", "", "only calls made in the worktree that holds this `folder`")
	cmd.Flags().StringVar(&f.filter.Session, "session", "", "only calls of the session whose `id` starts so")
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print JSON")
}

// read returns the calls that the flags pick, oldest first.
func (f *callFlags) read(cmd *cobra.Command, home string) ([]journal.Entry, error) {
	var err error
	if age, notAge := time.ParseDuration(f.since); notAge == nil {
		f.filter.Since = time.Now().Add(-age)
	} else if f.filter.Since, _, err = audit.Period(&gitx.Repo{Root: home}, f.since, ""); err != nil {
		return nil, usageError(fmt.Sprintf("--since %q is not a time; use one such as 30m, 12h, 7d or 2026-01-31",
			f.since))
	}
	for _, name := range f.verdicts {
		var action verdict.Action
		if err := action.UnmarshalText([]byte(name)); err != nil {
			return nil, usageError(err.Error())
		}
		f.filter.Verdicts = append(f.filter.Verdicts, action)
	}
	if f.repo != "" {
		if f.filter.Repo, err = filepath.Abs(f.repo); err != nil {
			return nil, err
		}
		if repo, err := gitx.Find(f.filter.Repo); err == nil { // otherwise it may be a worktree that is gone
			f.filter.Repo = repo.Root
		}
	}
	entries, damaged, err := journal.Of(home).Read(f.filter)
	if damaged > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "gitvow: skipped %s in the call log\n", plain.Count(damaged, "damaged line"))
	}
	return entries, err
}

// callTime is how a list shows when a call was made.
const callTime = "Jan 02 15:04"

// screenful is how many rows a terminal is shown, unless --limit says otherwise.
const screenful = 40

func callsCommand() *cobra.Command {
	var f callFlags
	var unmatched bool
	var limit int
	cmd := &cobra.Command{
		Use:   "calls [TEXT]",
		Short: "List the calls that agents have made, and their verdicts",
		Long: `Calls lists the log in ~/.gitvow/calls, oldest first. With TEXT it lists only the
calls whose command, path or arguments hold it. The log leaves out file
contents, and the secrets that it can tell by their shape or position. Of a tool's
other arguments it keeps one line of 256 bytes, or 2 KiB of SQL or commands.

With --unmatched it ranks what no rule has ever matched: where a policy has gaps.`,
		Example: `  gitvow calls --since 1d --verdict deny,confirm
  gitvow calls --repo . 'git push'
  gitvow calls --unmatched`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			kinds := []call.Kind{
				"", call.Shell, call.Edit, call.Read, call.MCP, call.Fetch, call.Question, call.Unseen, call.Other,
			}
			if !slices.Contains(kinds, f.filter.Kind) {
				return usageError(fmt.Sprintf("unknown kind %q; use shell, edit, read, mcp, fetch, question or other",
					f.filter.Kind))
			}
			if !cmd.Flags().Changed("limit") && !f.asJSON && isTerminal(os.Stdout) {
				limit = screenful
			} else if limit <= 0 {
				limit = math.MaxInt
			}
			f.filter.Text = strings.Join(args, "")
			home := newGate().Home
			entries, err := f.read(cmd, home)
			if err != nil {
				return err
			}
			if unmatched {
				return listHabits(cmd, replay.Unmatched(entries, home), limit, f.asJSON)
			}
			return listCalls(cmd, entries, limit, f.asJSON)
		},
	}
	f.declare(cmd, "")
	flags := cmd.Flags()
	flags.StringSliceVar(&f.verdicts, "verdict", nil,
		"only these `verdicts`: deny, confirm, at-commit, observe, allow, no-opinion")
	flags.StringVar(&f.filter.Rule, "rule", "", "only calls that the rule with this `name` matched")
	flags.StringVar(&f.filter.Tool, "tool", "", "only calls of the tool with this `name`")
	flags.StringVar((*string)(&f.filter.Kind), "kind", "", "only this `kind` of call: shell, edit, read, mcp or fetch")
	flags.StringVar((*string)(&f.filter.Agent), "agent", "", "only calls of the agent with this `name`")
	flags.BoolVar(&unmatched, "unmatched", false, "rank what no rule matched")
	flags.IntVarP(&limit, "limit", "n", 0,
		fmt.Sprintf("show at most this many `rows`; 0 for all (default %d on a terminal)", screenful))
	return cmd
}

// loggedCall is an entry for --json, with its arguments as JSON and not as text.
type loggedCall struct {
	journal.Entry
	Input json.RawMessage `json:"input,omitempty"`
}

func listCalls(cmd *cobra.Command, entries []journal.Entry, limit int, asJSON bool) error {
	shown := entries[max(0, len(entries)-limit):]
	if asJSON {
		calls := make([]loggedCall, len(shown))
		for i, e := range shown {
			calls[i] = loggedCall{e, json.RawMessage(e.Input)}
		}
		return writeJSON(cmd.OutOrStdout(), calls)
	}
	palette, width := style.For(cmd.OutOrStdout()), outputWidth()
	labels := map[verdict.Action]string{}
	for action := range verdict.Deny + 1 {
		labels[action] = actionStyle(palette, action).Render(fmt.Sprintf("%-10s", action))
	}
	var out strings.Builder
	for _, e := range shown {
		const before = len(callTime + "  no-opinion  ")
		rule := ""
		if len(e.Rules) > 0 && e.Verdict != verdict.NoOpinion {
			rule = "  [" + oneLine(e.Rules[0].Name, 24) + "]"
		}
		fmt.Fprintf(&out, "%s  %s  %s", e.Time.Local().Format(callTime), labels[e.Verdict],
			oneLine(describeCall(e), width-before-len(rule)))
		if rule != "" {
			out.WriteString(palette.Faint.Render(rule))
		}
		out.WriteByte('\n')
	}
	return finishList(cmd, out.String(), len(shown), len(entries))
}

// describeCall says what a call was in the fewest words: a command alone, or a tool and its subject.
func describeCall(e journal.Entry) string {
	if e.Kind == call.Shell {
		return e.Command
	}
	if e.Repo == "" {
		return e.Tool + " " + e.Subject()
	}
	return e.Tool + " " + strings.ReplaceAll(e.Subject(), e.Repo+string(filepath.Separator), "")
}

func listHabits(cmd *cobra.Command, habits []replay.Habit, limit int, asJSON bool) error {
	shown := habits[:min(len(habits), limit)]
	if asJSON {
		return writeJSON(cmd.OutOrStdout(), shown)
	}
	palette, width, column := style.For(cmd.OutOrStdout()), outputWidth(), 0
	for _, habit := range shown {
		column = min(width/2, max(column, len(habit.Name)))
	}
	var out strings.Builder
	for _, habit := range shown {
		fmt.Fprintf(&out, "%6d  %-*s  %s\n", habit.Count, column, oneLine(habit.Name, width/2),
			palette.Faint.Render(oneLine(habit.Example, width-column-10)))
	}
	return finishList(cmd, out.String(), len(shown), len(habits))
}

func finishList(cmd *cobra.Command, rows string, shown, total int) error {
	_, err := io.WriteString(cmd.OutOrStdout(), rows)
	switch {
	case total == 0:
		fmt.Fprintln(cmd.ErrOrStderr(),
			"No such calls in the log. Calls are logged once 'gitvow install' has set up an agent.")
	case shown < total:
		fmt.Fprintf(cmd.ErrOrStderr(), "Showing %d of %d; --limit 0 shows all.\n", shown, total)
	}
	return err
}
