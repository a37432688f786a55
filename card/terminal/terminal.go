// Package terminal puts a card to a person at a terminal: on one screen or, in
// huh's accessible mode, as a series of numbered prompts.
//
// Only what is typed after the card appears can answer it, the trailers are
// shown before anything is final, and no text on the card can drive the terminal.
package terminal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	tea "github.com/charmbracelet/bubbletea"
	"golang.org/x/term"

	"gitvow/card"
	"gitvow/card/style"
)

// ErrAborted reports that the person left the card before its last step.
var ErrAborted = errors.New("the card was closed before it was finished")

// TTY is a process's own terminal, whatever its standard streams are.
type TTY struct {
	In, Out *os.File
	Close   func() error
}

// Options say where a card is shown and what comes after it.
type Options struct {
	In  io.Reader // standard input if nil
	Out io.Writer // standard output if nil
	// Verb is what the last step does, such as "save the answers". If it is empty,
	// the card belongs to a commit that is waiting for it.
	Verb string
}

func (o Options) verb() string { return cmp.Or(o.Verb, "commit") }

// Ask shows the card and returns it with the person's replies. Every finding then
// has one, unless the card has Stopped. If the person leaves (ErrAborted) or ctx
// ends (its cause), the card holds the replies given so far.
//
// The card is asked as prompts if ACCESSIBLE is set, TERM is dumb, or In or Out is no terminal.
// So is a call, which must be read whole and stays in the terminal's own scrollback.
func Ask(ctx context.Context, c card.Card, diffs card.Diffs, opts Options) (card.Card, error) {
	if len(c.Items) == 0 {
		return c, nil
	}
	opts.In, opts.Out = cmp.Or[io.Reader](opts.In, os.Stdin), cmp.Or[io.Writer](opts.Out, os.Stdout)
	asking, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()

	ask := askOnScreen
	if c.OfCalls() || accessible() || !isTerminal(opts.In) || !isTerminal(opts.Out) {
		ask = askInPrompts
	}
	c, err := ask(asking, c, diffs, opts)
	switch {
	case err != nil && ctx.Err() != nil:
		return c, context.Cause(ctx)
	case err != nil && asking.Err() != nil:
		err = ErrAborted
	}
	if !c.OfCalls() {
		fmt.Fprint(opts.Out, summary(c, style.For(opts.Out)))
	}
	return c, err
}

func askOnScreen(ctx context.Context, c card.Card, diffs card.Diffs, opts Options) (card.Card, error) {
	m := newModel(c, diffs, opts, style.For(opts.Out))
	if discardTypedAhead(opts.In) {
		m.noteTyping()
	}
	program := tea.NewProgram(m, tea.WithInput(opts.In), tea.WithOutput(opts.Out), tea.WithAltScreen(), tea.WithoutSignalHandler())
	// Quitting, unlike cancelling the program, waits for its reader, which would steal the next card's first key.
	defer context.AfterFunc(ctx, program.Quit)()
	if _, err := program.Run(); err != nil {
		return m.card, fmt.Errorf("%w: %w", ErrAborted, err)
	}
	if !m.finished {
		return m.card, ErrAborted
	}
	return m.card, nil
}

func accessible() bool {
	switch os.Getenv("ACCESSIBLE") {
	case "", "0", "false":
		return os.Getenv("TERM") == "dumb"
	}
	return true
}

func isTerminal[Stream any](stream Stream) bool {
	file, ok := any(stream).(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
