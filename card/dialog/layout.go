package dialog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gitvow/card"
	"gitvow/card/question"
	"gitvow/card/style"
	"gitvow/findings"
	"gitvow/findings/plain"
)

// What Claude Code's dialog can show.
const (
	// It cuts a question, and withholds a preview, at about 2,000 characters.
	maxBytes = 1950
	// At 80x24 it has ten rows for a question, whose top scrolls away past that,
	// and one row for a preview. So the question itself starts on the diff.
	smallRows, smallColumns = 10, 78
	// The rest of a terminal goes to the dialog's frame and options.
	frameRows, frameColumns = 14, 2
	// The fewest rows worth giving to a diff, and to the facts.
	minExcerptRows, minFactRows = 3, 2
)

// room is how much may still be written, in rows of so many columns.
type room struct{ bytes, rows, columns int }

// room returns what the client can show of a question at once.
func (c Client) room() room {
	switch {
	case c.Rows > 0 && c.Columns > 0:
		return room{maxBytes, max(c.Rows-frameRows, smallRows), max(c.Columns-frameColumns, smallColumns/2)}
	case c.Previews:
		return room{maxBytes, smallRows, smallColumns}
	}
	return room{maxBytes, 3 * smallRows, smallColumns}
}

// cutsPanel reports whether the terminal is known to have just one row for a preview.
func (c Client) cutsPanel() bool { return c.Previews && c.Rows > 0 && c.room().rows == smallRows }

// after returns the room that some lines leave.
func (r room) after(lines ...string) room {
	for _, line := range lines {
		r.bytes -= len(line) + 1
		r.rows -= 1 + strings.Count(style.Wrap(line, r.columns, ""), "\n")
	}
	return r
}

func (r room) overrun() bool { return r.bytes < 0 || r.rows < 0 }

func (r room) withRows(rows int) room { return room{r.bytes, rows, r.columns} }

// withPreviews starts the change in the question, and goes on with it in the panel beside the options.
func (t topic) withPreviews() question.Question {
	left := t.client.room()
	if len(t.Lead(1)) == 0 {
		left.rows = smallRows
	}
	q, rest := t.question(left, 2)
	for i, option := range q.Options { // a preview hides the description, so it starts with it
		q.Options[i].Preview = fenced(option.Description, rest)
	}
	return q
}

func (t topic) plain() question.Question {
	left := t.client.room()
	if len(t.Sightings()) == 0 { // the top of a diff may scroll away, but no signal may
		left.rows = max(left.rows, 3*smallRows)
	}
	q, _ := t.question(left, 8)
	return q
}

// call leaves nothing out; see Fits.
func (t topic) call() question.Question {
	lines := append([]string{t.first().Title() + ":"}, t.first().Call.Quoted()...)
	for _, fact := range t.first().Facts() {
		lines = append(lines, "  "+fact.String())
	}
	lines = append(lines, "Allow it?")
	return question.Question{Header: "gitvow", Text: strings.Join(lines, "\n"), Options: t.options()}
}

// question lays out the text in some room, and returns the lines that it has left out.
// The signals have the first claim on it, then the news, then the facts, and the diff gets what is left.
func (t topic) question(left room, evidence int) (q question.Question, rest []string) {
	title, ending := t.title(), t.ending()
	left = left.after(title, ending)
	facts, unsaid := t.facts(evidence)
	facts = t.withoutRepeats(facts, left)
	news := t.news(len(t.Sightings()) == 0)
	if left.after(news...).after(facts...).overrun() {
		news = t.news(false)
	}
	signals, signalLines := t.signals(left.after(news...).after(facts...))
	told := t.Tells(slices.Concat(t.News, signals))
	if lines, fit := t.signalsAndRest(left.after(facts...)); fit && !told && t.client.cutsPanel() {
		signalLines, told = lines, true
	}
	left = left.after(signalLines...)

	saidNews := fit(news, left.withRows(max(left.rows, minExcerptRows)))
	left = left.after(saidNews...)
	hasLead := len(signals)+len(news) > 0
	if hasLead {
		kept := len(facts)
		for kept > 0 && left.after(facts[:kept]...).overrun() {
			kept--
		}
		facts, unsaid = facts[:kept], slices.Concat(facts[kept:], unsaid)
	} else {
		facts = fit(facts, room{left.bytes - len(t.names()) - 2*noticeBytes, maxBytes, left.columns})
	}
	left = left.after(facts...)
	if !slices.Equal(saidNews, news) {
		unsaid = slices.Concat(news[len(saidNews)-1:], unsaid)
	}

	lines := slices.Concat([]string{title}, saidNews, signalLines, facts)
	var names, diff []string
	if !told {
		names, diff = []string{t.names()}, inPairs(t.diff())
	}
	if t.names() == "" {
		names = nil
	}
	left = left.after(names...)
	spare := t.footer()
	crowded := t.client.Previews || left.rows < minExcerptRows || left.bytes < noticeBytes
	if hasLead && crowded { // the panel, if there is one, has the whole change
		unsaid = append(unsaid, names...)
	} else {
		var said []string
		said, diff = excerpt(diff, left.withRows(max(left.after(spare...).rows, minExcerptRows)))
		lines = slices.Concat(lines, names, said)
	}
	lines = append(lines, ending)
	switch tip := t.tip(); {
	case !t.client.room().after(lines...).after(tip...).after(spare...).overrun():
		lines = slices.Insert(lines, len(lines)-1, tip...)
	case !t.client.cutsPanel(): // where "lines hidden" would suggest that some of the change is
		diff = slices.Concat(diff, tip)
	}
	text := strings.Join(lines, "\n")
	return question.Question{Header: t.header(), Text: text, Options: t.options()}, slices.Concat(unsaid, diff)
}

// footer returns the row that Claude Code's own hints take from a question, where they wrap because there are several.
// Only context and the tip give way to it, since what scrolls away in its place is a mere rule.
func (t topic) footer() []string {
	const hintColumns = 93
	if t.of > 1 && t.client.Previews && t.client.Columns < hintColumns {
		return []string{""}
	}
	return nil
}

// withoutRepeats leaves out the facts that only quote a changed line, if the question then has room for all of those.
func (t topic) withoutRepeats(facts []string, left room) []string {
	if len(t.Whole) != 1 || len(t.Sightings())+len(t.News) > 0 {
		return facts
	}
	changed := slices.DeleteFunc(t.diff(), func(line string) bool { return strings.IndexAny(line, "+-") != 0 })
	if left.after(changed...).overrun() {
		return facts
	}
	rest := slices.DeleteFunc(slices.Clone(facts), func(fact string) bool {
		isQuoted := func(line string) bool {
			text := strings.TrimSpace(line[1:])
			return strings.HasSuffix(fact, ": "+text) || strings.HasSuffix(fact, " becomes "+text)
		}
		said, _, _ := strings.Cut(strings.TrimPrefix(fact, string(card.LabelEvidence)+": "), " ")
		isVerb := slices.Contains([]string{"adds", "removes", "changes"}, strings.TrimSuffix(said, ":"))
		return isVerb && slices.ContainsFunc(changed, isQuoted)
	})
	if left.after(rest...).after(changed...).overrun() {
		return facts
	}
	return rest
}

// excerpt returns the start of a diff, without its context unless all of it fits, and the lines that follow.
func excerpt(diff []string, left room) (said, rest []string) {
	isHeader := func(line string) bool { return strings.HasPrefix(line, "@@") }
	whole := diff
	if len(diff) > 0 && isHeader(diff[0]) {
		whole = diff[1:]
	}
	for len(whole) > 0 && strings.TrimSpace(whole[0]) == "" {
		whole = whole[1:]
	}
	if slices.Equal(fit(whole, left), whole) {
		return whole, nil
	}
	var changed []string
	var places []int
	for at, line := range diff {
		if !isHeader(line) && !strings.HasPrefix(line, " ") {
			changed, places = append(changed, line), append(places, at)
		}
	}
	said = fit(changed, left)
	for n, line := range said {
		if line != changed[n] { // it is clipped, or says what is left out
			return said, diff[places[n]:]
		}
	}
	return said, nil
}

// inPairs puts each line of a long rewritten run beside its new form, so that an excerpt is not all removals.
func inPairs(diff []string) []string {
	const longRun = 3
	runAt := func(from int, sign string) (length int) {
		for from+length < len(diff) && strings.HasPrefix(diff[from+length], sign) {
			length++
		}
		return length
	}
	paired := slices.Clone(diff)
	for at := 0; at < len(diff); at++ {
		removed := runAt(at, "-")
		if removed >= longRun && runAt(at+removed, "+") == removed {
			for n := range removed {
				paired[at+2*n], paired[at+2*n+1] = diff[at+n], diff[at+removed+n]
			}
		}
		at += removed
	}
	return paired
}

func (t topic) options() []question.Option {
	var options []question.Option
	choices := t.card.Choices()
	if t.card.Committed { // with no Send back, Decline is the one on which a stray Enter is harmless
		choices = []findings.Choice{findings.Decline, findings.Accept, findings.Refer}
	}
	for _, choice := range choices {
		options = append(options, question.Option{Label: t.card.Label(t.first(), choice), Description: t.effect(choice)})
	}
	return options
}

// effect says what a choice does, within the one row of preview that a small terminal has.
func (t topic) effect(choice findings.Choice) string {
	switch {
	case t.card.OfCalls() && choice == findings.Accept:
		return "This exact call runs one time"
	case t.card.OfCalls():
		return "It does not run"
	case t.share.Of != "" && choice == findings.Accept && !t.addsSecret():
		return fmt.Sprintf("These signals; all %d need your accept", t.share.Count)
	case t.card.Committed && choice == findings.Accept && !t.addsSecret():
		return "Settled, as accepted by " + plain.Clip(plain.Line(t.card.By), maxLine)
	case t.card.Committed && choice != findings.Accept:
		return "On record, and verify still fails"
	case t.addsSecret() && choice == findings.SendBack:
		return "No commit; then rotate the key"
	case t.addsSecret() && choice == findings.Accept:
		return "Only if it is no real key"
	case choice == findings.SendBack:
		return "No commit; the agent gets your note"
	case choice == findings.Accept:
		return "Committed, as accepted by " + plain.Clip(plain.Line(t.card.By), maxLine)
	case choice == findings.Refer:
		owner := cmp.Or(t.card.Owner(t.Indexes()...), "someone else")
		return "Committed; " + plain.Clip(plain.Line(owner), maxLine) + " decides later"
	case t.card.Stops(t.first(), choice):
		return "No commit, because the policy is strict"
	}
	return "Committed, with your objection on record"
}

// fenced returns Markdown in which lines are a coloured diff, and cannot close their own block.
func fenced(lead string, lines []string) string {
	fence := "```"
	for {
		frame := fence + "diff\n" + lead + "\n"
		body := strings.Join(fit(lines, room{maxBytes - len(frame+fence), maxBytes, smallColumns}), "\n")
		if !strings.Contains(lead+body, fence) {
			return strings.TrimSuffix(frame+body, "\n") + "\n" + fence
		}
		fence += "`"
	}
}

// noticeBytes is enough for fit to say what it left out.
const noticeBytes = 50

// fit keeps the lines that there is room for, and says how many it left out.
func fit(lines []string, left room) []string {
	var kept []string
	for i, line := range lines {
		line = plain.Clip(line, 2*maxLine)
		left = left.after(line)
		noRowForNotice := left.rows == 0 && i < len(lines)-1
		if left.bytes < noticeBytes || left.rows < 0 || noRowForNotice {
			return append(kept, "… "+plain.Count(len(lines)-i, "more line")+"; gitvow review shows all")
		}
		kept = append(kept, line)
	}
	return kept
}
