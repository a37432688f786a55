package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"gitvow/card"
	"gitvow/cmd/internal/commit"
	"gitvow/cmd/internal/ledger"
	"gitvow/cmd/internal/requests"
	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/gate/policy"
	"gitvow/gitx"
)

func init() { register(sectionCard, decisionsCommand) }

func decisionsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "decisions",
		Short: "Print the card: the findings that wait for an answer",
		Long: `Prints the card of the commit that was stopped or, with none, the card for the
files as they stand, and then the calls that an agent is waiting to make.
'gitvow decide' takes the numbers that it shows.`,
		Example: "  gitvow decisions\n  gitvow decisions --json",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return listDecisions(cmd, asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON array")
	return cmd
}

func listDecisions(cmd *cobra.Command, asJSON bool) error {
	p, err := pendingHere(cmd)
	if err != nil {
		return err
	}
	announced, err := p.announced()
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	if asJSON {
		listed := p.listed()
		for _, finding := range announced {
			listed = append(listed, listedAs(len(listed)+1, finding))
		}
		return writeJSON(out, listed)
	}
	if len(p.requests) == 0 {
		fmt.Fprint(out, card.Text(p.card))
	} else {
		if len(p.card.Items) > 0 {
			fmt.Fprintln(out, card.Text(p.card))
		}
		printRequests(out, p.requests, len(p.card.Items))
	}
	if len(announced) > 0 {
		fmt.Fprintln(out, "\nAn agent has announced these, but not yet changed the file:")
	}
	for _, finding := range announced {
		fmt.Fprintln(out, " ", plain.Line(card.Join(": ", finding.Text, finding.Reason)))
	}
	return nil
}

// announced returns the findings that cannot be answered yet, because their edit has not been made.
func (p pending) announced() ([]findings.Finding, error) {
	if p.flow.Repo == nil {
		return nil, nil
	}
	return ledger.Of(p.flow.Repo).Announced()
}

// pending is what waits for a person. The requests are numbered after the card's findings.
type pending struct {
	flow     commit.Flow
	card     card.Card
	requests []requests.Request
}

// pendingHere returns what waits in the current worktree. A broken policy exits as it does in the Python gitvow.
func pendingHere(cmd *cobra.Command) (p pending, err error) {
	if p.flow, err = newFlow(cmd); err == nil {
		p.card, err = p.flow.Pending(cmd.Context())
	}
	_, broken := errors.AsType[*policy.Error](err)
	if broken {
		fmt.Fprintln(cmd.ErrOrStderr(), "gitvow:", plain.Text(err.Error()))
	}
	// A request needs no repository, and may be the very call that repairs the policy.
	if p.requests = waitingRequests(cmd.ErrOrStderr(), p.flow.Repo); len(p.requests) > 0 && (broken || errors.Is(err, gitx.ErrNoRepo)) {
		return p, nil
	}
	if broken {
		return p, exitBlocked
	}
	return p, err
}

func (p pending) listed() []listedFinding {
	listed := []listedFinding{}
	for i, item := range p.card.Items {
		listed = append(listed, listedAs(i+1, item.Finding))
		if item.Answered() {
			listed[i].Decision = &item.Kept.Decision
		}
	}
	for _, r := range p.requests {
		listed = append(listed, listedRequest(len(listed)+1, r))
	}
	return listed
}

// listedFinding has the Python gitvow's keys, each always present.
type listedFinding struct {
	N        int                `json:"n"`
	Finding  string             `json:"finding"`
	Kind     findings.Kind      `json:"kind"`
	Subject  string             `json:"subject"`
	Path     string             `json:"path"`
	Rule     string             `json:"rule"`
	Reason   string             `json:"reason"`
	Evidence []string           `json:"evidence"`
	Raised   time.Time          `json:"raised"`
	Decision *findings.Decision `json:"decision"`
}

func listedAs(n int, f findings.Finding) listedFinding {
	return listedFinding{
		N: n, Finding: f.Text, Kind: f.Kind, Subject: f.Subject, Path: f.Path,
		Rule: f.Rule, Reason: f.Reason, Evidence: append([]string{}, f.Evidence...), Raised: f.Raised,
	}
}
