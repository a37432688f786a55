package main

import (
	"errors"

	"github.com/spf13/cobra"

	"gitvow/cmd/internal/install"
	"gitvow/gitx"
)

func init() { register(sectionDaily, statusCommand) }

func statusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Prove that the hooks really block",
		Long: `Check gitvow here, by running it: each agent's hook is sent a forbidden call, which
it must refuse, and git is asked to run its first hook. Nothing is committed or
logged. The policy and the store of findings are read too.

Each fault comes with its fix. A check's state is ok, warn or fail, and the exit
status is 1 if one fails.`,
		Example: `  gitvow status
  gitvow status --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			repo, err := gitx.Current()
			if err != nil && !errors.Is(err, gitx.ErrNoRepo) {
				return err
			}
			running, err := install.Running()
			if err != nil {
				return err
			}
			report := install.Status(repo, newGate(), running)
			if !asJSON {
				return printReport(report, cmd.OutOrStdout(), cmd.OutOrStdout())
			}
			if err := writeJSON(cmd.OutOrStdout(), report); err != nil || !report.Has(install.Fail) {
				return err
			}
			return exitFailed
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a list of {state, what, fix}")
	return cmd
}
