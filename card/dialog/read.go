package dialog

import (
	"regexp"
	"strings"
	"sync"

	"gitvow/card"
	"gitvow/card/question"
	"gitvow/findings"
	"gitvow/findings/plain"
)

// Read returns the card with the replies that responses give to the questions
// asked, index for index, and adds to the tally those that do not settle their change yet.
// A question about anything but the card's present changes is ignored.
func Read(c card.Card, asked []question.Question, responses []question.Response, tally Tally) card.Card {
	open := map[string]int{}
	for _, n := range c.Unanswered() {
		open[reference(c.Items[n])] = n
	}
	shared := map[question.Share][]int{} // the items of each change that is asked in shares
	for i, response := range responses[:min(len(asked), len(responses))] {
		var items []int
		for _, about := range asked[i].About {
			if n, stands := open[about]; stands {
				items = append(items, n)
			}
		}
		if len(items) == 0 {
			continue
		}
		given := reply(c, c.Items[items[0]], response)
		if share := asked[i].Share; share.Of == "" {
			c = c.With(given, items...)
		} else {
			tally.add(share, given)
			shared[question.Share{Of: share.Of, Count: share.Count}] = items
		}
	}
	for share, items := range shared {
		c = c.With(tally.settle(share), items...)
	}
	return c
}

var (
	// typedChoice is an answer in the person's own words. The verb must stand
	// alone or lead into a colon or a field, so "accept only if ..." is no accept.
	typedChoice = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?is)^(accept|decline|refer|send back)(?:$|\s*:(.*)|\s+((?:scope|to)=\S.*))`)
	})
	// leadingField starts a note that gives a scope or a person.
	leadingField = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?is)^(scope|to)=(\S+?)[:,;]?(?:$|\s+(.*))`)
	})
)

// notesOnly is Claude Code's answer when a note was sent with no option chosen.
const notesOnly = "(notes only)"

func reply(c card.Card, item card.Item, response question.Response) findings.Reply {
	answer, note := strings.TrimSpace(response.Answer), strings.TrimSpace(response.Note)
	if answer == notesOnly {
		answer, note = note, ""
	}
	if answer == "" {
		return findings.Reply{}
	}
	typed := typedChoice().FindStringSubmatch(answer)
	for _, choice := range c.Choices() {
		label := c.Label(item, choice)
		if strings.EqualFold(answer, label) {
			return withNote(choice, note)
		}
		if verb, _, _ := strings.Cut(label, ","); typed != nil && strings.EqualFold(typed[1], verb) {
			return withNote(choice, plain.Join(" ", strings.TrimSpace(typed[2]+typed[3]), note))
		}
	}
	if c.Committed {
		return findings.Reply{}
	}
	return withNote(findings.SendBack, plain.Join(" ", answer, note))
}

// withNote reads a note such as "scope=staging: checked roles" or "to=@security".
func withNote(choice findings.Choice, note string) findings.Reply {
	field := leadingField().FindStringSubmatch(note)
	takesScope := choice == findings.Accept || choice == findings.Decline
	switch {
	case field == nil:
	case strings.EqualFold(field[1], "to") && choice == findings.Refer:
		return findings.Reply{Choice: choice, To: field[2], Reason: field[3]}
	case strings.EqualFold(field[1], "scope") && takesScope:
		return findings.Reply{Choice: choice, Scope: field[2], Reason: field[3]}
	}
	return findings.Reply{Choice: choice, Reason: note}
}
