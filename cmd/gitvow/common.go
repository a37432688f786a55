package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"gitvow/cmd/internal/agents"
	"gitvow/findings/plain"
)

// personOnly is the PreRunE of every command that answers, trusts, grants or uninstalls.
func personOnly(cmd *cobra.Command, _ []string) error {
	if shell, ok := agents.InShell(os.Getenv); ok {
		fmt.Fprintf(cmd.ErrOrStderr(), "gitvow: '%s' is for a person, and this is the shell of an agent (%s).\n"+
			"Ask the person to run it in a terminal of their own.\n", cmd.CommandPath(), shell.Agent)
		return exitBlocked
	}
	return nil
}

// writeJSON prints what --json asks for.
func writeJSON[T any](out io.Writer, value T) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := out.Write(plain.JSON(encoded.Bytes()))
	return err
}

// isTerminal reports whether a person is at the other end of a standard stream.
func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }
