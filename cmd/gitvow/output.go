package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"golang.org/x/term"

	"gitvow/card/style"
	"gitvow/findings/plain"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// warn tells of an error, if there is one, that does not end the command.
func warn(stderr io.Writer, err error) {
	if err != nil {
		fmt.Fprintln(stderr, "gitvow:", plain.Text(err.Error()))
	}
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

// outputWidth is the width to which rows are cut. A pipe gets them whole.
func outputWidth() int { return style.Width(os.Stdout) }

func outputHeight() int {
	_, height, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil || height == 0 {
		return 24
	}
	return height
}

// hanging wraps text that starts in a column so that it stays there. A pipe gets it whole.
func hanging(text string, column int) string { return style.Hanging(text, column, outputWidth()) }

// oneLine returns the start of a command or the like, with its line breaks and indentation collapsed.
func oneLine(text string, width int) string {
	return plain.Clip(plain.Line(strings.Join(strings.Fields(text), " ")), width)
}

func actionStyle(palette style.Palette, action verdict.Action) lipgloss.Style {
	switch action {
	case verdict.Deny:
		return palette.Bad
	case verdict.Confirm, verdict.AtCommit:
		return palette.Warn
	}
	return palette.Good
}

// fileLine names a place in a file as editors read it: from the working directory, if it lies below that.
func fileLine(file string, line int) string {
	if dir, err := os.Getwd(); err == nil {
		if rel, err := filepath.Rel(gitx.Resolve(dir), file); err == nil && filepath.IsLocal(rel) {
			file = rel
		}
	}
	if line == 0 {
		return plain.Line(file)
	}
	return fmt.Sprintf("%s:%d", plain.Line(file), line)
}
