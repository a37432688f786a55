package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"gitvow/card"
	"gitvow/cmd/internal/commit"
	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/gate/policy"
)

func init() { register(sectionCard, decisionsCommand) }

func decisionsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "decisions",
		Short: "Print the card: the findings that wait for an answer",
		Long: `Prints the card of the commit that was stopped or, with none, the card for the
files as they stand. 'gitvow decide' takes the numbers that it shows.`,
		Example: "  gitvow decisions\n  gitvow decisions --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			flow, c, err := pendingCard(cmd)
			if err != nil {
				return err
			}
			if !asJSON {
				_, err := fmt.Fprint(cmd.OutOrStdout(), card.Text(c))
				return err
			}
			given, err := flow.Given(c)
			if err != nil {
				return err
			}
			return writeJSON(cmd.OutOrStdout(), listedFindings(c, given))
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON array")
	return cmd
}

// pendingCard returns the card that waits in the current worktree. A broken policy exits as it does in the Python gitvow.
func pendingCard(cmd *cobra.Command) (commit.Flow, card.Card, error) {
	flow, err := newFlow(cmd)
	if err != nil {
		return flow, card.Card{}, err
	}
	c, err := flow.Pending(cmd.Context())
	if _, broken := errors.AsType[*policy.Error](err); broken {
		fmt.Fprintln(cmd.ErrOrStderr(), "gitvow:", plain.Text(err.Error()))
		err = exitBlocked
	}
	return flow, c, err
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

func listedFindings(c card.Card, given map[string]findings.Answer) []listedFinding {
	listed := make([]listedFinding, len(c.Items))
	for i, item := range c.Items {
		f := item.Finding
		listed[i] = listedFinding{
			N: i + 1, Finding: f.Text, Kind: f.Kind, Subject: f.Subject, Path: f.Path,
			Rule: f.Rule, Reason: f.Reason, Evidence: append([]string{}, f.Evidence...), Raised: f.Raised,
		}
		if answer, found := given[f.Text]; found {
			listed[i].Decision = &answer.Decision
		}
	}
	return listed
}
