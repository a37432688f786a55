package requests

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gitvow/card/question"
	"gitvow/findings/plain"
	"gitvow/findings/redact"
	"gitvow/gate/call"
	"gitvow/gate/verdict"
)

// maxText is more than anyone reads before answering.
const maxText = 64 << 10

func textOf(c call.Call) (text string, cut bool) {
	switch c.Kind {
	case call.Shell:
		text = c.Command
	case call.Edit:
		var out strings.Builder
		for _, file := range c.Files {
			out.WriteString(plain.Line(file.Path) + "\n" + prefixed("- ", file.Old) + prefixed("+ ", file.New))
		}
		text = out.String()
	default:
		text = gjson.Get(string(c.Input), "@pretty").Raw
	}
	whole := plain.Block(redact.Text(strings.TrimSpace(text)))
	text = plain.Clip(whole, maxText)
	return text, text != whole
}

func prefixed(prefix, text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(prefix + strings.TrimSuffix(line, "\n") + "\n")
	}
	return out.String()
}

func redacted(matches []verdict.Match) []verdict.Match {
	matches = slices.Clone(matches)
	for i, m := range matches {
		matches[i] = verdict.Match{Rule: m.Rule, Action: m.Action, Layer: m.Layer, Reason: redact.Text(m.Reason), Part: redact.Text(m.Part)}
	}
	return matches
}

// Title says who wants what, such as "codex wants to run a command". It is safe to print.
func (r Request) Title() string {
	what := "use " + r.Tool
	switch r.Kind {
	case call.Shell:
		what = "run a command"
	case call.Edit:
		what = "edit files"
	}
	return plain.Line(fmt.Sprintf("%s wants to %s", r.Agent, what))
}

// Summary is the start of the call, on one line that is safe to print.
func (r Request) Summary() string {
	const width = 100
	text := strings.Join(strings.Fields(r.Text), " ")
	if r.Kind != call.Shell {
		text = plain.Line(r.Tool) + " " + text
	}
	return plain.Clip(text, width)
}

// Facts returns where the call would run and why it waits, a line each. They are safe to print.
func (r Request) Facts() []string {
	facts := []string{"In:  " + plain.Line(r.Dir)}
	for _, m := range r.Matches {
		fact := fmt.Sprintf("Why: %s (%s)", m.Reason, m.Rule)
		if !strings.Contains(r.Text, m.Part) && m.Part != r.Tool { // as when a script holds it
			fact += ": " + m.Part
		}
		if fact = plain.Line(fact); !slices.Contains(facts, fact) {
			facts = append(facts, fact)
		}
	}
	if r.Cut {
		facts = append(facts, "The call is longer than can be shown.")
	}
	return facts
}

// Body returns the Text, indented so that none of it can pass for a fact, and then the Facts.
func (r Request) Body() string {
	return prefixed("  | ", r.Text) + prefixed("  ", strings.Join(r.Facts(), "\n"))
}

// The choices, as every form of the question words them. Refuse is first, so that a stray Enter is harmless.
const (
	RefuseLabel = "Refuse"
	AllowLabel  = "Allow once"
)

// Question returns the request as a question for a client's dialog, or false if that could not show all of it.
func (r Request) Question() (question.Question, bool) {
	const mostBytes, mostLines = 1900, 20
	q := question.Question{
		Header: "gitvow",
		Text:   fmt.Sprintf("%s:\n%sAllow it? [%s]", r.Title(), r.Body(), r.ID[:12]),
		Options: []question.Option{
			{Label: RefuseLabel, Description: "It does not run"},
			{Label: AllowLabel, Description: "This exact call runs one time"},
		},
	}
	return q, len(q.Text) <= mostBytes && strings.Count(q.Text, "\n") < mostLines
}

// Read returns what a response to a Question says, without its Via and At, or
// false if it was skipped. Words of the person's own refuse, and are their note.
func Read(response question.Response) (Answer, bool) {
	said := strings.TrimSpace(response.Answer)
	switch {
	case strings.EqualFold(said, AllowLabel):
		return Answer{Allow: true}, true
	case strings.EqualFold(said, RefuseLabel):
		return Answer{Note: response.Note}, true
	}
	return Answer{Note: said}, said != ""
}
