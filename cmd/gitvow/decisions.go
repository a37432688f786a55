package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"gitvow/card"
	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/ask"
	"gitvow/cmd/internal/ledger"
	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/gate/policy"
	"gitvow/gitx"
)

func init() { register(sectionDaily, decisionsCommand) }

func decisionsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "decisions",
		Short: "Print the card: the findings that wait for an answer",
		Long: `Prints the card of the commit that was stopped or, with none, the card for the
files as they stand. Those of the repository's other worktrees follow, and then
the calls that an agent is waiting to make.
'gitvow decide' takes the numbers that it shows. It prints up to 30 signals for a
file, and --json gives them all.`,
		Example: "  gitvow decisions\n  gitvow decisions --json",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return listDecisions(cmd, asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON array")
	return cmd
}

func listDecisions(cmd *cobra.Command, asJSON bool) error {
	list, err := listHere(cmd)
	if err != nil {
		return err
	}
	var announced []findings.Finding // these cannot be answered yet, because their edit has not been made
	if list.Repo != nil {
		if announced, err = ledger.Of(list.Repo).Announced(); err != nil {
			return err
		}
	}
	// What an agent is shown must not change what the person's numbers mean.
	if _, isAgent := agents.InShell(os.Getenv); !isAgent {
		if err := list.Shown(); err != nil {
			return err
		}
	}
	out := cmd.OutOrStdout()
	if asJSON {
		listed := []listedFinding{}
		here := ""
		if list.Repo != nil {
			here = list.Repo.Root
		}
		for _, c := range list.Cards() {
			for _, item := range c.Items {
				listed = append(listed, listedAs(len(listed)+1, item, cmp.Or(c.Elsewhere, here)))
			}
		}
		for _, finding := range announced {
			listed = append(listed, listedAs(len(listed)+1, card.Item{Finding: finding}, here))
		}
		return writeJSON(out, listed)
	}
	fmt.Fprint(out, card.Text(list.Cards()...))
	if len(announced) > 0 {
		fmt.Fprintln(out, "\nAn agent has announced these, but not yet changed the file:")
	}
	for _, finding := range announced {
		fmt.Fprintln(out, " ", plain.Line(plain.Join(": ", finding.Text, finding.Reason)))
	}
	return nil
}

// listHere returns what waits in the repository. A broken policy exits as it does in the Python gitvow.
func listHere(cmd *cobra.Command) (ask.List, error) {
	flow, err := newFlow(cmd)
	list := ask.List{Worktree: ask.Worktree{Gate: flow.Gate, Repo: flow.Repo}}
	if err == nil {
		list.Findings, list.OfStop, err = flow.Pending(cmd.Context())
	}
	if err == nil {
		var unread error
		list.Others, unread = flow.PendingElsewhere(cmd.Context())
		warn(cmd.ErrOrStderr(), unread)
	}
	_, broken := errors.AsType[*policy.Error](err)
	if broken {
		warn(cmd.ErrOrStderr(), err)
	}
	calls, unread := ask.Calls(flow.Gate.Home, flow.Repo)
	warn(cmd.ErrOrStderr(), unread)
	list.Calls = calls
	// A call needs no repository, and may be the very one that repairs the policy.
	onlyCalls := broken || errors.Is(err, gitx.ErrNoRepo)
	switch {
	case onlyCalls && len(calls) > 0:
		return list, nil
	case broken:
		return list, exitBlocked
	}
	return list, err
}

// listedFinding has the Python gitvow's keys among its own, each always present.
type listedFinding struct {
	N        int                `json:"n"`
	Finding  string             `json:"finding"`
	Kind     findings.Kind      `json:"kind"`
	Subject  string             `json:"subject"`
	Path     string             `json:"path"`
	Rule     string             `json:"rule"`
	Reason   string             `json:"reason"`
	Signals  []findings.Signal  `json:"signals"`
	Evidence []string           `json:"evidence"`
	Raised   time.Time          `json:"raised"`
	Decision *findings.Decision `json:"decision"`
	Worktree string             `json:"worktree"` // empty for a call
}

func listedAs(n int, item card.Item, worktree string) listedFinding {
	f := item.Finding
	listed := listedFinding{
		N: n, Finding: f.Text, Kind: f.Kind, Subject: f.Subject, Path: f.Path,
		Rule: f.Rule, Reason: f.Reason, Evidence: append([]string{}, f.Evidence...), Raised: f.Raised,
		Signals: append([]findings.Signal{}, f.Signals...),
	}
	if item.Call == nil {
		listed.Worktree = worktree
	} else {
		for _, fact := range item.Facts() {
			listed.Evidence = append(listed.Evidence, fact.String())
		}
	}
	if item.Answered() {
		listed.Decision = &item.Kept.Decision
	}
	return listed
}
