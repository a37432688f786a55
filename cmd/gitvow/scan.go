package main

import (
	"github.com/spf13/cobra"

	"gitvow/cmd/internal/audit"
	"gitvow/cmd/internal/audit/render"
)

func init() { register(sectionRecord, scanCommand) }

func scanCommand() *cobra.Command {
	var flags auditFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "scan [RANGE]",
		Short: "See what agents have changed here, and who agreed",
		Long: `Counts the commits that agents made, how many of those have a finding, and how
many record who agreed. It works in any repository, with nothing installed, and
changes nothing. With --policy, it shows what a draft would have asked about.`,
		Example: "  gitvow scan\n  gitvow scan --since 90d --json\n  gitvow scan --policy draft.yaml",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := flags.takeRange(args); err != nil {
				return err
			}
			q, err := flags.prepare(cmd)
			if err == nil && !asJSON {
				err = render.Heading(cmd.OutOrStdout(), "Scanning", q.subject)
			}
			if err != nil {
				return err
			}
			stop := q.showProgress()
			survey, err := audit.Scan(cmd.Context(), q.repo, q.request)
			stop()
			switch {
			case err != nil:
				return err
			case asJSON:
				return writeJSON(cmd.OutOrStdout(), survey)
			}
			return render.Scan(cmd.OutOrStdout(), survey, q.subject)
		},
	}
	flags.addRange(cmd)
	flags.addPeriod(cmd)
	flags.addDraft(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
