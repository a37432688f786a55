//go:build manpages

package main

import (
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
)

// The generator stays behind a build tag, because its Markdown libraries would slow the start of every command.
func init() { register(sectionSetup, manPagesCommand) }

func manPagesCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "manpages DIR",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := os.MkdirAll(args[0], 0o755); err != nil {
				return err
			}
			cmd.Root().DisableAutoGenTag = true
			return doc.GenManTree(cmd.Root(), &doc.GenManHeader{Source: "gitvow", Manual: "gitvow manual"}, args[0])
		},
	}
}
