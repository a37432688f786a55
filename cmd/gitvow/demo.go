package main

import (
	"os"

	"github.com/spf13/cobra"

	"gitvow/cmd/internal/demo"
)

func init() { register(sectionSetup, demoCommand) }

func demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "See the whole flow in a throwaway repository",
		Long: `See the whole flow in a throwaway repository: a refused force push, two edits
that are noted, the card at the commit, and the trailers that it leaves.

On a terminal you answer the card yourself; otherwise the answers are scripted.
The demo has a home of its own, and changes nothing of yours.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return demo.Run(cmd.OutOrStdout(), isTerminal(os.Stdin) && isTerminal(os.Stdout))
		},
	}
}
