package main

import (
	"github.com/spf13/cobra"

	"gitvow/cmd/internal/audit"
	"gitvow/cmd/internal/audit/render"
	"gitvow/cmd/internal/session"
)

func init() { register(sectionSetup, scanCommand) }

func scanCommand() *cobra.Command {
	var flags auditFlags
	var asJSON, all bool
	cmd := &cobra.Command{
		Use:   "scan [RANGE]",
		Short: "See which recent commits would have had a card, and why",
		Long: `Reads the latest 300 commits, or a range or period, as if an agent had made them all. It says
how many would have had a card and shows the most striking signals. Of those that agents have
marked as theirs, it counts how many record who agreed.

It works in any repository, with nothing installed, and changes nothing. With --policy, it
shows what a draft would have asked about.

In --json, "cards" is about everyone's commits, and "flagged", "recorded", "files",
"rules" and "findings" about agents' only.`,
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
			latest := 300
			if all || asJSON || flags.base+flags.since+flags.until != "" {
				latest = 0
			}
			stop := q.showProgress()
			survey, err := audit.Scan(cmd.Context(), q.repo, q.request, latest)
			stop()
			switch {
			case err != nil:
				return err
			case asJSON:
				return writeJSON(cmd.OutOrStdout(), survey)
			}
			return render.Scan(cmd.OutOrStdout(), survey, q.subject, session.HasGitHooks(q.repo))
		},
	}
	flags.addRange(cmd)
	flags.addPeriod(cmd)
	flags.addDraft(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, about the whole history unless a range or period is given")
	cmd.Flags().BoolVar(&all, "all", false, "read the whole history")
	return cmd
}
