package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"gitvow/providers/schema"
)

func providerSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema request|response",
		Short: "Print a JSON Schema of the provider protocol",
		Long: "Print the JSON Schema of what a provider reads or of what it prints, " +
			"for its tests or to generate types.",
		Example:   "  gitvow provider schema response > response.schema.json",
		ValidArgs: []string{"request", "response"},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		Run: func(cmd *cobra.Command, args []string) {
			text := schema.Request
			if args[0] == "response" {
				text = schema.Response
			}
			fmt.Fprint(cmd.OutOrStdout(), text)
		},
	}
}
