package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"gitvow/cmd/internal/install"
)

func init() { register(sectionSetup, uninstallCommand) }

func uninstallCommand() *cobra.Command {
	var target installTarget
	cmd := &cobra.Command{
		Use:   "uninstall [repo]",
		Short: "Remove the hooks, and restore what was there",
		Long: `Remove what 'gitvow install' added to one repository or, with --user, to your own
settings and to the repositories that they covered. Policies, findings, answers
and trailers stay.`,
		Example: `  gitvow uninstall
  gitvow uninstall --user --agent gemini`,
		Args:    cobra.MaximumNArgs(1),
		PreRunE: personOnly,
		RunE: func(cmd *cobra.Command, args []string) error {
			repo, options, err := target.resolve(args)
			if err != nil {
				return err
			}
			var report install.Report
			if repo == nil {
				report, err = install.UninstallUser(options)
			} else {
				report, err = install.UninstallRepository(repo, options)
			}
			if err == nil && len(report) == 0 {
				fmt.Fprintln(cmd.OutOrStdout(), "Nothing to remove.")
			}
			return cmp.Or(err, printReport(report, cmd.OutOrStdout(), cmd.ErrOrStderr()))
		},
	}
	target.addFlags(cmd)
	return cmd
}
