package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"gitvow/card/style"
	"gitvow/cmd/internal/session"
	"gitvow/findings/plain"
)

func init() {
	register(sectionApprovals, func() *cobra.Command {
		cmd := grantsListCommand("grants")
		cmd.Short = "List and revoke what you have allowed for a session"
		cmd.AddCommand(grantsListCommand("list"), grantsRevokeCommand())
		return cmd
	})
}

func grantsListCommand(name string) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   name,
		Short: "List the grants",
		Long: `List the grants of every agent session. A grant comes from Allow for session on your
phone. It lets a command prefix or a tool run without a prompt until that session ends,
and never lifts a deny.`,
		Example: "  gitvow grants\n  gitvow grants --json\n  gitvow grants revoke all",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			home, err := os.UserHomeDir()
			if err != nil {
				return err
			}
			all, unread := session.AllGrants(home)
			if !asJSON {
				printGrants(cmd.OutOrStdout(), all)
			} else if err := writeJSON(cmd.OutOrStdout(), all); err != nil {
				return err
			}
			return unread
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func printGrants(out io.Writer, all []session.Grant) {
	if len(all) == 0 {
		fmt.Fprintln(out, "No grants.")
	}
	ink := style.For(out)
	for _, given := range all {
		origin := fmt.Sprintf("%s session %.8s in %s, %s", given.Agent, given.Session, given.Dir,
			plain.Ago(time.Since(given.At)))
		fmt.Fprintf(out, "%s  %s\n%*s  %s\n", ink.Accent.Render(plain.Line(given.ID)), given.Grant, len(given.ID), "",
			ink.Faint.Render(plain.Line(origin)))
	}
}

func grantsRevokeCommand() *cobra.Command {
	var every bool
	cmd := &cobra.Command{
		Use:   "revoke ID...|all",
		Short: "Take grants back",
		Long: "Take back the grants with the ids that 'gitvow grants' shows, or all of them. " +
			"The next such call asks again.",
		Example: "  gitvow grants revoke 3f9a1c07\n  gitvow grants revoke all",
		RunE: func(cmd *cobra.Command, ids []string) error {
			every = every || slices.Equal(ids, []string{"all"})
			if !every && len(ids) == 0 {
				return usageError("name the grants to revoke by their ids, or say all")
			}
			home, err := os.UserHomeDir()
			if err != nil {
				return err
			}
			all, unread := session.AllGrants(home)
			for _, id := range ids {
				if !every && !slices.ContainsFunc(all, func(given session.Grant) bool { return given.ID == id }) {
					return fmt.Errorf("no grant has the id %q; 'gitvow grants' lists them", id)
				}
			}
			if len(all) == 0 {
				fmt.Fprintln(cmd.OutOrStdout(), "No grants.")
			}
			for _, given := range all {
				if !every && !slices.Contains(ids, given.ID) {
					continue
				}
				if err := session.RevokeGrant(home, given); err != nil {
					return err
				}
				fmt.Fprintln(cmd.OutOrStdout(), "Revoked", given.Grant)
			}
			return unread
		},
	}
	cmd.Flags().BoolVar(&every, "all", false, "revoke every grant")
	return cmd
}
