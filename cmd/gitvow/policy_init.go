package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"gitvow/findings/disk"
	"gitvow/gate/policy"
	"gitvow/gate/policy/source"
	"gitvow/gate/verdict"
)

func init() { register(underPolicy, policyInitCommand) }

func policyInitCommand() *cobra.Command {
	var user, asYAML bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a short starter policy",
		Long: `Write a policy to .gitvow/policy.json, with examples that do not apply until you take them up.
It adds to the built-in rules, so nothing is lost by keeping it short. An existing policy is
never replaced.`,
		Example: "  gitvow policy init\n  gitvow policy init --yaml --user",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			path, err := writeStarter(user, asYAML)
			if err == nil {
				fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s, whose examples do not apply yet. Edit it, "+
					"then run 'gitvow policy test'.\n", fileLine(path, 0))
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&user, "user", false, "write your own policy, in ~/.gitvow, which applies everywhere")
	cmd.Flags().BoolVar(&asYAML, "yaml", false, "write policy.yaml")
	return cmd
}

func writeStarter(user, asYAML bool) (string, error) {
	layer, folderMode := verdict.Repository, os.FileMode(0o755)
	if user {
		layer, folderMode = verdict.User, 0o700
	}
	dir := newGate().Loader().Dir(layer, repoIfAny())
	if dir == "" {
		return "", errors.New("not in a git repository; go to one, " +
			"or write your own policy with 'gitvow policy init --user'")
	}
	for _, name := range policy.Names {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return "", fmt.Errorf("%s already exists; edit it, or delete it to start again", filepath.Join(dir, name))
		}
	}
	path, starter := filepath.Join(dir, "policy.json"), source.StarterJSON
	if asYAML {
		path, starter = filepath.Join(dir, "policy.yaml"), source.StarterYAML
	}
	if err := os.MkdirAll(dir, folderMode); err != nil {
		return "", err
	}
	return path, disk.Replace(path, []byte(starter), 0o644, disk.Durable)
}
