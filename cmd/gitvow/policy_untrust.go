package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"gitvow/gitx"
)

func init() { register(underPolicy, policyUntrustCommand) }

func policyUntrustCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "untrust",
		Short: "Take back all trust in this repository's policy",
		Long: `Forget every version of this repository's policy that you have trusted, for all of its
worktrees. Its deny and ask rules stay in force.`,
		Example: "  gitvow policy untrust",
		Args:    cobra.NoArgs,
		PreRunE: personOnly,
		RunE: func(cmd *cobra.Command, _ []string) error {
			repo, err := gitx.Current()
			if err != nil {
				return err
			}
			revoked, err := newGate().Loader().Trust(repo).Revoke()
			switch {
			case err != nil:
				return err
			case revoked:
				fmt.Fprintln(cmd.OutOrStdout(),
					"No longer trusted. Only the tightening parts of this repository's policy apply.")
			default:
				fmt.Fprintln(cmd.OutOrStdout(), "This repository was not trusted.")
			}
			return nil
		},
	}
}
