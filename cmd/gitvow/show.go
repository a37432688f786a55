package main

import (
	"os"

	"github.com/spf13/cobra"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/audit"
	"gitvow/cmd/internal/audit/render"
	"gitvow/gitx"
)

func init() { register(sectionRecord, showCommand) }

func showCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "show [COMMIT]",
		Short: "Show one commit's findings, answers and seals",
		Long: `Shows what is flagged in a commit, by default HEAD, where each finding stands after
any revisits, and whether each seal is valid, stale, broken or missing.

  valid       it covers the change, alone or with the other parts of a squash
  stale       it is about other content
  broken      it or its decision was edited
  unsealed    there is none
  unchecked   this clone lacks the change

The policy is that of the commit's parent and, until it is merged, the default branch's too.`,
		Example: "  gitvow show\n  gitvow show 3f2a9c1 --json",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			_, _, shown, err := showing(cmd, append(args, "HEAD")[0])
			switch {
			case err != nil:
				return err
			case asJSON:
				return writeJSON(cmd.OutOrStdout(), render.RecordOf(shown))
			}
			return render.Show(cmd.OutOrStdout(), shown)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// showing returns the record of one commit, as the current branch has it.
func showing(cmd *cobra.Command, revision string) (*gitx.Repo, gitx.Branch, *audit.Showing, error) {
	repo, branch, err := currentBranch()
	if err != nil {
		return nil, branch, nil, err
	}
	id, err := audit.Resolve(repo, revision)
	if err != nil {
		return nil, branch, nil, err
	}
	shown, err := audit.Show(cmd.Context(), newGate(), repo, id, branch.Tip)
	if err != nil {
		return nil, branch, nil, err
	}
	_, shown.ForAgent = agents.InShell(os.Getenv)
	return repo, branch, shown, nil
}

func currentBranch() (*gitx.Repo, gitx.Branch, error) {
	repo, err := gitx.History()
	if err != nil {
		return nil, gitx.Branch{}, err
	}
	tip, err := audit.Resolve(repo, "HEAD")
	return repo, gitx.Branch{Name: repo.Branch(), Tip: tip}, err
}
