package terminal

import (
	"cmp"
	"context"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/huh"

	"gitvow/card/style"
)

// Permit is a call that waits for a person. All of it must be safe to print.
type Permit struct {
	Title, Body   string
	Refuse, Allow string // the choices' labels
}

// Ruling is what the person said to a Permit. The zero Ruling leaves it waiting.
type Ruling struct {
	Given, Allow bool
	Note         string
}

// AskPermit shows a call whole, in the terminal's own scrollback, and asks by number whether it may run.
// It returns ErrAborted if the person leaves, or the cause if ctx ends.
func AskPermit(ctx context.Context, permit Permit, opts Options) (Ruling, error) {
	opts.In, opts.Out = cmp.Or[io.Reader](opts.In, os.Stdin), cmp.Or[io.Writer](opts.Out, os.Stdout)
	p, done := newPrompter(ctx, opts)
	defer done()
	p.say("%s\n\n%s", style.For(opts.Out).Strong.Render(permit.Title), permit.Body)
	var ruling Ruling
	p.choose("Your answer:", []action{
		{permit.Refuse, func() {
			ruling.Given = true
			p.ask(huh.NewInput().Title("Note (optional; what the agent should do instead):").Value(&ruling.Note))
			ruling.Note = strings.TrimSpace(ruling.Note)
		}},
		{permit.Allow, func() { ruling = Ruling{Given: true, Allow: true} }},
		{"Leave it waiting", func() {}},
	})
	if p.in.ended {
		p.say("")
		return Ruling{}, cmp.Or(context.Cause(ctx), ErrAborted)
	}
	return ruling, nil
}
