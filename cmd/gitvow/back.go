package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"gitvow/cmd/internal/ask"
	"gitvow/cmd/internal/ask/presence"
	"gitvow/findings/plain"
)

func init() { register(sectionApprovals, backCommand) }

func backCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "back",
		Short:   "End 'gitvow away', and take what is waiting off your phone",
		Long:    "End 'gitvow away'. What is waiting on your phone is withdrawn and left to the terminal.",
		Example: "  gitvow back",
		Args:    cobra.NoArgs,
		PreRunE: personOnly,
		RunE: func(cmd *cobra.Command, _ []string) error {
			home, err := os.UserHomeDir()
			if err != nil {
				return err
			}
			if err := presence.Declared(home).Delete(); err != nil {
				return err
			}
			fmt.Fprintln(cmd.OutOrStdout(), "You are back. Agents ask at the terminal.")
			line, ok, err := ask.OpenLine(newGate())
			if ok {
				err = line.Recall(cmd.Context())
			}
			if err != nil {
				fmt.Fprintln(cmd.ErrOrStderr(), "gitvow: some notifications may stay on the phone:",
					plain.Text(err.Error()))
			}
			return nil
		},
	}
}
