package terminal

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/huh"
	"github.com/muesli/cancelreader"

	"gitvow/card"
	"gitvow/card/style"
	"gitvow/findings"
)

const (
	// previewLines is how much of a diff is read out before the person asks for it all. No signal is left out.
	previewLines  = 40
	linesOfSignal = 3
)

// prompter asks a card in huh's accessible mode: text that only ever grows, and numbered choices.
type prompter struct {
	card  card.Card
	diffs card.Diffs
	opts  Options
	in    *lineReader
	theme *huh.Theme
}

// action is one numbered choice.
type action struct {
	label string
	do    func()
}

func askInPrompts(ctx context.Context, c card.Card, diffs card.Diffs, opts Options) (card.Card, error) {
	discardTypedAhead(opts.In)
	in := opts.In
	if cancellable, err := cancelreader.NewReader(in); err == nil { // a regular file is refused, and never blocks
		defer cancellable.Close()
		defer context.AfterFunc(ctx, func() { cancellable.Cancel() })()
		in = cancellable
	}
	p := prompter{card: c, diffs: diffs, opts: opts, in: &lineReader{source: in}, theme: formTheme(style.For(opts.Out))}
	p.say("gitvow: %s.", c.Heading())
	if c.Strict {
		p.say("The policy is strict: a decline stops the commit.")
	}
	for finished := false; !finished; {
		switch open := p.card.OpenGroups(); {
		case c.OfCalls():
			p.askAboutCall()
			finished = true
		case len(open) > 0:
			p.askAbout(open[0])
		default:
			finished = p.confirm()
		}
		if p.in.ended {
			p.say("")
			return p.card, ErrAborted
		}
	}
	return p.card, nil
}

func (p *prompter) say(format string, args ...any) { fmt.Fprintf(p.opts.Out, format+"\n", args...) }

// askAboutCall has no last step, since a call leaves no trailers to show.
func (p *prompter) askAboutCall() {
	item := p.card.Items[0]
	p.say("\n%s\n%s", style.For(p.opts.Out).Strong.Render(item.Title()), strings.Join(item.Call.Quoted(), "\n"))
	for _, fact := range item.Facts() {
		p.say("  %s", fact)
	}
	p.choose("Your answer:", append(p.answers(0), action{"Leave it waiting", func() {}}))
}

func (p *prompter) askAbout(g card.Group) {
	groups := p.card.Groups()
	at := slices.IndexFunc(groups, func(other card.Group) bool { return other.First == g.First })
	p.say("\nFinding %d of %d: %s", at+1, len(groups), g.Title())
	for _, fact := range g.Facts() {
		p.say("%s", fact)
	}
	r := g.Read(p.diffs)
	if summary := r.Total().Summary(); summary != "" {
		p.say("Change: %s", summary)
	}
	unread := linesOf(r)
	read := func(count int) {
		for _, line := range unread[:count] {
			p.say("  %s", line)
		}
		unread = unread[count:]
	}
	read(min(len(unread), max(len(leadOf(r)), previewLines)))
	for split := false; !split && !p.card.Items[g.First].Answered() && !p.in.ended; {
		actions := append(p.answers(g.Indexes()...), p.shortcuts(g)...)
		if len(g.Items) > 1 {
			apart := func() { p.card, split = p.card.Split(g), true }
			actions = append(actions, action{"Take these files one by one", apart})
		}
		if len(unread) > 0 {
			actions = append(actions, action{fmt.Sprintf("Show the rest of the diff (%d lines)", len(unread)), func() { read(len(unread)) }})
		}
		p.choose("Your answer:", actions)
	}
}

func leadOf(r card.Reading) (lines []string) {
	for _, passage := range r.Lead(linesOfSignal) {
		lines = append(lines, passage.Text()...)
	}
	return lines
}

// linesOf returns a change as text to read out, starting with its lead.
func linesOf(r card.Reading) []string {
	lead, lines := r.Lead(linesOfSignal), leadOf(r)
	switch {
	case r.Tells(lead):
		return lines
	case len(r.Whole) > 1:
		for _, file := range r.Whole {
			lines = append(lines, file.Text()...)
		}
		return lines
	case len(lead) > 0:
		lines = append(lines, "The whole change:")
	}
	return append(lines, r.Whole[0].Lines()...)
}

// answers are the ways to answer for items, numbered alike for every finding.
func (p *prompter) answers(items ...int) []action {
	var actions []action
	for _, choice := range p.card.Choices() {
		do := func() { p.fillIn(choice, items) }
		if choice == findings.Accept {
			do = func() { p.accept(items) }
		}
		actions = append(actions, action{p.card.Label(p.card.Items[items[0]], choice), do})
	}
	if p.card.OfCalls() {
		return actions
	}
	return append(actions, action{"Accept with a scope and a reason", func() { p.fillIn(findings.Accept, items) }})
}

func (p *prompter) shortcuts(g card.Group) []action {
	var actions []action
	unread := func(n int) bool { return p.card.Items[n].StandsOut() && !slices.Contains(g.Indexes(), n) }
	if open := slices.DeleteFunc(p.card.Rest(), unread); len(open) > len(g.Items) && slices.Contains(open, g.First) {
		actions = append(actions, action{fmt.Sprintf("Accept the rest (%d findings)", len(open)), func() { p.accept(open) }})
	}
	if alike := slices.DeleteFunc(sameRule(p.card, g), unread); len(alike) > len(g.Items) {
		actions = append(actions, action{fmt.Sprintf("Answer all %d under this rule together", len(alike)), func() {
			for _, n := range alike {
				p.say("  %s", p.card.Items[n].Title())
			}
			p.choose("Your answer for all of these:", append(p.answers(alike...), action{"Go back", func() {}}))
		}})
	}
	return actions
}

func (p *prompter) accept(items []int) {
	p.card = p.card.With(findings.Reply{Choice: findings.Accept}, items...)
}

func (p *prompter) fillIn(choice findings.Choice, items []int) {
	reply := findings.Reply{Choice: choice}
	for _, b := range blanks(&reply, p.card.Owner(items...)) {
		p.ask(huh.NewInput().Title(b.label + " (" + b.hint + "):").Value(b.value))
		if p.in.ended {
			return
		}
	}
	p.card = p.card.With(reply, items...)
}

// confirm reads out the last step, and reports whether the person takes it.
func (p *prompter) confirm() (finished bool) {
	end := endingOf(p.card, p.opts)
	p.say("\n%s", end.lead)
	for _, line := range end.lines {
		p.say("  %s", line.text)
	}
	p.choose("What now?", []action{
		{strings.ToUpper(end.verb[:1]) + end.verb[1:], func() { finished = true }},
		{"Change an answer", p.reopen},
		{"Leave, keeping the answers", func() { p.in.ended = true }},
	})
	return finished
}

func (p *prompter) reopen() {
	var actions []action
	for _, g := range p.card.Groups() {
		reopen := func() { p.card = p.card.With(findings.Reply{}, g.Indexes()...) }
		actions = append(actions, action{g.Title() + ", " + card.Describe(g.Items[0].Reply), reopen})
	}
	p.choose("Which one?", actions)
}

// choose does the action whose number the person types. There is no default, so a stray Enter asks again.
func (p *prompter) choose(title string, actions []action) {
	options := make([]huh.Option[int], len(actions))
	for i, a := range actions {
		options[i] = huh.NewOption(a.label, i)
	}
	field := huh.NewSelect[int]()
	field.WithTheme(p.theme)
	p.ask(field.Title(title).Options(options...))
	if !p.in.ended {
		actions[field.GetValue().(int)].do()
	}
}

func (p *prompter) ask(field huh.Field) {
	_ = field.WithTheme(p.theme).RunAccessible(p.opts.Out, p.in) // only a password field can fail
}

// lineReader stands between huh's prompts and their input. Each prompt buffers
// what it reads, so it gets a byte at a time and never the next one's line. And
// a prompt cannot report the end of input, so from then on it gets a line that
// every prompt takes, and ended tells the caller to throw that answer away.
type lineReader struct {
	source io.Reader
	length int // of the line so far
	ended  bool
}

// maxLine is more than a terminal lets anyone type, and less than huh's prompts can hold.
const maxLine = 32 << 10

func (r *lineReader) Read(buffer []byte) (int, error) {
	if r.ended {
		return copy(buffer, "\n1\n"), nil
	}
	_, err := io.ReadFull(r.source, buffer[:1])
	r.length++
	if buffer[0] == '\n' {
		r.length = 0
	}
	r.ended = err != nil || r.length > maxLine
	if r.ended {
		return copy(buffer, "1\n"), nil
	}
	return 1, nil
}
