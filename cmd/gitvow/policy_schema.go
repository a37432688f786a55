package main

import (
	"github.com/spf13/cobra"

	"gitvow/gate/policy/source"
)

func init() { register(underPolicy, policySchemaCommand) }

func policySchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of a policy, for editors",
		Long: `Print the JSON Schema of policy.json and policy.yaml. Save it beside the policy and name it
there, and an editor completes and checks the file as you type:

  "$schema": "schema.json"                         in policy.json
  # yaml-language-server: $schema=schema.json      in policy.yaml`,
		Example: "  gitvow policy schema > .gitvow/schema.json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			schema, err := source.Schema()
			if err != nil {
				return err
			}
			return writeJSON(cmd.OutOrStdout(), schema)
		},
	}
}
