package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"gitvow/card/phone"
	"gitvow/card/style"
)

const accessTokenVariable = "NTFY_TOKEN"

func phoneSetupCommand() *cobra.Command {
	var server, token string
	var wait waitFlag
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Connect a phone through an ntfy server",
		Long: `Make two unguessable ntfy topics, check them with a round trip, and show the QR code
with which the ntfy app subscribes. Running it again replaces the topics.

Whoever can read the topic can answer for you, and so can the server. The public one
sees your commands and flagged diffs, with secrets redacted; --server names your own.

For a server with access control, give a token that may read and write the topics
gitvow-*: with --token - at a prompt or on standard input, or in ` + accessTokenVariable + `
together with --server.`,
		Example: "  gitvow phone setup\n  gitvow phone setup --server https://ntfy.example.com --token -",
		Args:    cobra.NoArgs,
		PreRunE: personOnly,
		RunE: func(cmd *cobra.Command, _ []string) error {
			home, err := os.UserHomeDir()
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("server") { // a token in the environment may be for any server
				token = cmp.Or(token, os.Getenv(accessTokenVariable))
			}
			if token == "-" {
				if token, err = readAccessToken(cmd.ErrOrStderr()); err != nil {
					return err
				}
			}
			p, err := phone.New(server, strings.TrimSpace(token))
			if err != nil {
				return usageError(err.Error())
			}
			if p, err = p.Prove(cmd.Context()); err != nil {
				return fmt.Errorf("%w\nNothing was changed", err)
			}
			if err := phone.File(home).Save(p); err != nil {
				return err
			}
			out := cmd.OutOrStdout()
			fmt.Fprintln(out, style.For(out).Good.Render("✓"), "The round trip works, and the settings are saved.")
			return tryPhone(cmd, p, wait.value(cmd, isTerminal(os.Stdout)))
		},
	}
	cmd.Flags().StringVar(&server, "server", phone.PublicServer, "the ntfy server's `URL`")
	cmd.Flags().StringVar(&token, "token", "", "the server's access `TOKEN`; - keeps it out of your shell's history")
	wait.add(cmd)
	return cmd
}

func readAccessToken(prompt io.Writer) (token string, err error) {
	if isTerminal(os.Stdin) {
		fmt.Fprint(prompt, "Access token: ")
		defer fmt.Fprintln(prompt)
		var typed []byte
		typed, err = term.ReadPassword(int(os.Stdin.Fd()))
		token = string(typed)
	} else {
		lines := bufio.NewScanner(os.Stdin)
		lines.Scan()
		token, err = strings.TrimPrefix(lines.Text(), "\ufeff"), lines.Err()
	}
	if err == nil && strings.TrimSpace(token) == "" {
		err = errors.New("no access token was given; leave --token out if the server needs none")
	}
	return token, err
}
