package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync/atomic"

	"github.com/spf13/cobra"

	"gitvow/card/style"
	"gitvow/findings/disk"
	"gitvow/findings/plain"
	"gitvow/gate/replay"
	"gitvow/gitx"
)

func init() { register(underPolicy, policyReplayCommand) }

func policyReplayCommand() *cobra.Command {
	var f callFlags
	var candidate string
	cmd := &cobra.Command{
		Use:   "replay",
		Short: "Show which logged calls a policy would treat differently",
		Long: `Replay judges the logged calls again, each as of its own time, directory and
branch, and lists the outcomes that would change, by rule. It runs no provider or
classifier, and changes nothing.

It uses the policies as they stand now. With --policy, that file stands in,
trusted, for the policy of the repository you are in, and only that repository's
calls are replayed. A file in ~/.gitvow stands in for your own policy instead.

Providers, the classifier and built-in rules keep the answers that they gave. A call is
"uncertain" if a rule needs something that the log left out, and "skipped" if it was too
big to log or its worktree is gone. Symlinks and scripts are read as they are now.`,
		Example: `  gitvow policy replay --since 7d
  gitvow policy replay --policy draft.yaml --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			report, err := f.replay(cmd, candidate)
			if err != nil {
				return err
			}
			if f.asJSON {
				return writeJSON(cmd.OutOrStdout(), report)
			}
			printReplay(cmd.OutOrStdout(), report)
			return nil
		},
	}
	f.declare(cmd, "7d")
	cmd.Flags().StringVar(&candidate, "policy", "", "try the policy in this `file`")
	return cmd
}

func (f *callFlags) replay(cmd *cobra.Command, candidate string) (report replay.Report, err error) {
	defer debug.SetGCPercent(debug.SetGCPercent(300)) // the log stays in memory, and need not be scanned so often
	g := newGate()
	g.DryRun = true
	here, _ := gitx.Current() // outside a repository, every call is replayed
	if candidate != "" {
		if g.Candidate, err = filepath.Abs(candidate); err != nil {
			return report, err
		}
		if _, err = os.Stat(candidate); err != nil {
			return report, err
		}
		if f.repo == "" && here != nil && filepath.Dir(g.Candidate) != disk.UserDir(g.Home) {
			f.repo = here.Root
		}
	}
	if _, err = g.Policy(here); err != nil {
		return report, err
	}
	entries, err := f.read(cmd, g.Home)
	if err != nil {
		return report, err
	}
	var done atomic.Int64
	defer showProgress(func() string { return fmt.Sprintf("Replaying calls: %d of %d", done.Load(), len(entries)) })()
	return replay.Run(cmd.Context(), g, entries, &done)
}

func printReplay(out io.Writer, report replay.Report) {
	const examplesShown = 3
	palette, width := style.For(out), outputWidth()
	for _, group := range report.Groups {
		fmt.Fprintf(out, "%s  %s → %s  %s\n", palette.Strong.Render(plain.Line(group.Rule)),
			actionStyle(palette, group.From).Render(group.From.String()),
			actionStyle(palette, group.To).Render(group.To.String()), plain.Count(group.Count, "call"))
		for _, e := range group.Examples[:min(len(group.Examples), examplesShown)] {
			fmt.Fprintf(out, "  %s  %s\n", palette.Faint.Render(e.Time.Local().Format(callTime)),
				oneLine(describeCall(e), width-len(callTime)-4))
		}
		fmt.Fprintln(out)
	}
	switch {
	case report.Calls == 0:
		fmt.Fprintln(out, "No calls were logged in that time; try a longer --since.")
	case report.Changed == 0:
		fmt.Fprintf(out, "Replayed %s: no outcome would change.\n", plain.Count(report.Calls, "call"))
	default:
		fmt.Fprintf(out, "Replayed %s: %d would change.\n", plain.Count(report.Calls, "call"), report.Changed)
	}
	if report.Uncertain > 0 {
		fmt.Fprintf(out, "Uncertain: %s, where a rule looks at text that the log leaves out.\n",
			plain.Count(report.Uncertain, "call"))
	}
	if report.Skipped > 0 {
		fmt.Fprintf(out, "Skipped: %s, too big to log or from a worktree that is gone.\n",
			plain.Count(report.Skipped, "call"))
	}
}
