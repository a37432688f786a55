package main

import "github.com/spf13/cobra"

func init() {
	register(sectionPolicy, func() *cobra.Command {
		return parent("provider", "Write a provider, or use one that comes with gitvow",
			providerNewCommand(), providerRunCommand(), providerSchemaCommand())
	})
}
