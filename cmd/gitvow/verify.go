package main

import (
	"github.com/spf13/cobra"

	"gitvow/cmd/internal/audit/render"
)

func init() { register(sectionRecord, verifyCommand) }

func verifyCommand() *cobra.Command {
	var flags auditFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "verify --base BRANCH",
		Short: "Fail unless every flagged change on a branch was accepted",
		Long: `Derives each commit's findings again from its diff, under the policy at the base,
and exits 1 unless every one is settled. It needs nothing but the history.

A finding is settled by an accept whose seal covers the change, in its own commit
or a later one; by undoing the change; or, if nobody answered it, by an approval
of the head in --approvals. For each that is not, it says what to do.`,
		Example: `  gitvow verify --base origin/main
  gitvow verify origin/main..topic
  gitvow verify --base origin/main --target main --approvals reviews.json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := flags.takeRange(args); err != nil {
				return err
			}
			if flags.base == "" {
				return usageError("name what the branch is bound for, as in --base origin/main")
			}
			q, err := flags.prepare(cmd)
			if err != nil {
				return err
			}
			format := reportFormat{heading: "Verifying", write: render.Verification}
			if asJSON {
				format = reportFormat{write: render.JSON}
			}
			report, err := format.print(cmd, cmd.OutOrStdout(), q)
			if err == nil && len(report.Exceptions()) > 0 {
				return exitFailed
			}
			return err
		},
	}
	flags.addRange(cmd)
	flags.addStandard(cmd)
	flags.addApprovals(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the report as JSON")
	return cmd
}
