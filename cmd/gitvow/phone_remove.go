package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"gitvow/card/phone"
	"gitvow/cmd/internal/ask"
)

func phoneRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "remove",
		Short: "Forget the phone",
		Long: "Forget the topics and the access token. After that gitvow uses no network, " +
			"and the phone can answer nothing.",
		Example: "  gitvow phone remove",
		Args:    cobra.NoArgs,
		PreRunE: personOnly,
		RunE: func(cmd *cobra.Command, _ []string) error {
			g := newGate()
			if !phone.File(g.Home).Exists() {
				fmt.Fprintln(cmd.OutOrStdout(), "No phone is set up.")
				return nil
			}
			if line, ok, _ := ask.OpenLine(g); ok { // damaged settings must be removable too
				_ = line.Recall(cmd.Context()) // without the key, what stays on the phone is dead
			}
			if err := phone.File(g.Home).Delete(); err != nil {
				return err
			}
			fmt.Fprintln(cmd.OutOrStdout(), "The phone is forgotten. You can unsubscribe in the ntfy app.")
			return nil
		},
	}
}
