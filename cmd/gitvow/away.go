package main

import (
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"gitvow/card/phone"
	"gitvow/cmd/internal/ask/presence"
)

func init() { register(sectionApprovals, awayCommand) }

func awayCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "away",
		Short: "Send what agents ask to your phone, until 'gitvow back'",
		Long: `Say that you are leaving. Until 'gitvow back', every agent's permission prompts and
commit cards also go to your phone. Without it they do so only once your terminal and
desktop have had no input for approvals.away_after.`,
		Example: "  gitvow away",
		Args:    cobra.NoArgs,
		PreRunE: personOnly,
		RunE: func(cmd *cobra.Command, _ []string) error {
			home, err := os.UserHomeDir()
			if err != nil {
				return err
			}
			if err := presence.Declared(home).Save(time.Now().UTC()); err != nil {
				return err
			}
			if phone.File(home).Exists() {
				fmt.Fprintln(cmd.OutOrStdout(),
					"You are away. Until 'gitvow back', what agents ask goes to your phone.")
			} else {
				fmt.Fprintln(cmd.OutOrStdout(), "You are away, but no phone is set up, "+
					"so agents will wait at the terminal.\nRun 'gitvow phone setup'.")
			}
			return nil
		},
	}
}
