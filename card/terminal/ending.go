package terminal

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/lipgloss"

	"gitvow/card"
	"gitvow/card/style"
	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/findings/trailer"
)

// ending is the card's last step: what will happen, and the lines that show it.
type ending struct {
	title, lead string
	lines       []endingLine
	verb        string
}

type endingLine struct {
	text   string
	choice findings.Choice // empty for a line that is only bookkeeping
}

func endingOf(c card.Card, opts Options) ending {
	if c.Stopped() {
		return stoppedEnding(c, opts)
	}
	end := ending{title: "Trailers", lead: "These lines go into the commit message:", verb: opts.verb()}
	if opts.Verb != "" {
		end.lead = "Your answers are recorded as these trailers:"
	}
	if c.Session != "" {
		end.lines = append(end.lines, endingLine{text: plain.Line(trailer.Session(c.Session))})
	}
	for _, item := range c.Items {
		answer := item.Answer(c.By, findings.ViaTerminal, time.Time{})
		answer.Seen = item.Seen
		for _, text := range trailer.Lines(answer) {
			line := endingLine{plain.Line(text), item.Reply.Choice}
			if strings.HasPrefix(text, "Gitvow-Seal:") || strings.HasPrefix(text, "Gitvow-Seen:") {
				line.choice = ""
			}
			end.lines = append(end.lines, line)
		}
	}
	return end
}

func stoppedEnding(c card.Card, opts Options) ending {
	end := ending{title: "No commit", lead: "The commit stops here, and your other answers are kept.", verb: "stop the commit"}
	if opts.Verb != "" {
		end.lead, end.verb = "These answers stop the commit. Your others are kept.", opts.Verb
	}
	declined := false
	for _, item := range c.Items {
		if choice := item.Reply.Choice; c.Stops(item, choice) {
			verdict := "Sent back: "
			if choice == findings.Decline {
				verdict, declined = "Declined: ", true
			}
			end.lines = append(end.lines, endingLine{verdict + item.Title(), choice})
			if item.Reply.Reason != "" {
				end.lines = append(end.lines, endingLine{"  " + plain.Line(item.Reply.Reason), choice})
			}
		}
	}
	if declined {
		end.lead = "The policy is strict: a decline stops the commit. Your other answers are kept."
	}
	return end
}

// summary is what the card leaves in the scrollback: each answer, or their counts if there are many.
func summary(c card.Card, p style.Palette) string {
	const maxListed = 8
	var out strings.Builder
	counts := map[findings.Choice]int{}
	groups := c.Groups()
	for _, g := range groups {
		reply := g.Items[0].Reply
		counts[reply.Choice] += len(g.Items)
		if len(groups) <= maxListed {
			fmt.Fprintf(&out, "%s %s  %s\n", mark(reply.Choice, p), g.Title(), p.Faint.Render(card.Describe(reply)))
		}
	}
	for _, choice := range append(c.Choices(), "") {
		if len(groups) > maxListed && counts[choice] > 0 {
			fmt.Fprintf(&out, "%s %s %s\n", mark(choice, p), plain.Count(counts[choice], "finding"), card.Describe(findings.Reply{Choice: choice}))
		}
	}
	return out.String()
}

// mark tells the choices apart by shape as well as by colour.
func mark(choice findings.Choice, p style.Palette) string {
	glyph := "○"
	switch choice {
	case findings.Accept:
		glyph = "✓"
	case findings.Decline:
		glyph = "✗"
	case findings.Refer:
		glyph = "→"
	case findings.SendBack:
		glyph = "←"
	}
	return inkFor(choice, p).Render(glyph)
}

func inkFor(choice findings.Choice, p style.Palette) lipgloss.Style {
	switch choice {
	case findings.Accept:
		return p.Good
	case findings.Decline:
		return p.Bad
	case findings.Refer, findings.SendBack:
		return p.Warn
	}
	return p.Faint
}
