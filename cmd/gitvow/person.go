package main

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gitvow/cmd/internal/agents"
	"gitvow/findings/plain"
	"gitvow/gitx"
)

// personOnly is the PreRunE of every command that answers, trusts, grants or uninstalls.
func personOnly(cmd *cobra.Command, _ []string) error {
	if sign := signOfAgent(); sign != "" {
		fmt.Fprintf(cmd.ErrOrStderr(), "gitvow: '%s' is for a person, and %s.\n"+
			"Ask the person to run it in a terminal of their own.\n", cmd.CommandPath(), sign)
		return exitBlocked
	}
	return nil
}

// signOfAgent says what shows that no person is running this process, or returns "".
func signOfAgent() string {
	if shell, ok := agents.InShell(os.Getenv); ok {
		return fmt.Sprintf("this is the shell of an agent (%s)", shell.Agent)
	}
	for _, who := range gitIdentities("COMMITTER", "AUTHOR") {
		if agents.IsBot(who) {
			return "the git identity here is a bot's (" + plain.Line(who.Name+" <"+who.Email+">") + ")"
		}
	}
	return ""
}

// gitIdentities returns whom git would name in each role, AUTHOR or COMMITTER, if it made a commit here.
func gitIdentities(roles ...string) []gitx.Identity {
	configured, _ := gitx.Outside(".").Identity(gitx.PersonsShell) // a broken git is reported by whatever needs it
	var identities []gitx.Identity
	for _, role := range roles {
		identities = append(identities, gitx.Identity{
			Name:  cmp.Or(os.Getenv("GIT_"+role+"_NAME"), configured.Name),
			Email: cmp.Or(os.Getenv("GIT_"+role+"_EMAIL"), configured.Email),
		})
	}
	return identities
}

// saysYes reads the reply to a question that ends in [y/N].
func saysYes(in *bufio.Reader) bool {
	reply, _ := in.ReadString('\n') // no reply is no
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(reply)))
}
