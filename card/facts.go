package card

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"gitvow/findings"
	"gitvow/findings/plain"
)

// Fact is one labelled line that helps a person to decide. Its text is safe to print.
type Fact struct {
	Label Label
	Text  string
}

// Label names a kind of Fact.
type Label string

// The facts about a finding, in the order shown.
const (
	LabelNote     Label = "Note"
	LabelReason   Label = "Why"
	LabelLine     Label = "Line"
	LabelMore     Label = "And"
	LabelAdvice   Label = "Advice"
	LabelEvidence Label = "Evidence"
	LabelEarlier  Label = "Earlier"
	LabelOwner    Label = "Owner"
	LabelTip      Label = "Tip"
	LabelChange   Label = "Change"
	LabelPlace    Label = "In"
)

var wayOut = Fact{LabelTip, "If this is a false alarm, 'gitvow allow' lifts it for good."}

// Title is the finding's wording in a trailer, safe to print.
func (i Item) Title() string { return plain.Line(i.Finding.Text) }

// How many lines a finding's signals may take: where room is short, and in text that scrolls.
const (
	FewSignals  = 5
	ManySignals = 30
)

// Facts returns what every form of the card says about the item, besides its title and diff.
func (i Item) Facts() []Fact { return i.FactsWith(FewSignals) }

// FactsWith is Facts with room for so many lines of signals.
func (i Item) FactsWith(signals int) []Fact {
	if i.Call != nil {
		return i.Call.facts()
	}
	var facts []Fact
	add := func(label Label, text string) {
		if text != "" {
			facts = append(facts, Fact{label, plain.Line(text)})
		}
	}
	add(LabelNote, i.Note)
	add(LabelReason, why(i.Finding))
	facts = append(facts, SignalFacts(i.Finding, signals)...)
	if AddsSecret(i.Finding) {
		add(LabelAdvice, secretAdvice)
	}
	if i.Finding.Line > 0 && !i.named() && i.Part.Role == "" {
		add(LabelLine, strconv.Itoa(i.Finding.Line))
	}
	for _, evidence := range i.Finding.Evidence {
		// Each line is labelled, so that none can pose as another fact.
		for line := range strings.Lines(evidence) {
			add(LabelEvidence, expandTabs(strings.TrimRight(line, " \t\r\n")))
		}
	}
	add(LabelEarlier, i.Precedent.String())
	add(LabelOwner, i.Owner)
	if i.Liftable && !AddsSecret(i.Finding) {
		facts = append(facts, wayOut)
	}
	return facts
}

// why is the finding's reason and rule, without what the card says elsewhere: a
// provider's reason starts with its name and ends by quoting the first of its evidence.
func why(f findings.Finding) string {
	reason, quoted := f.Reason, ""
	for _, evidence := range f.Evidence {
		quoted = plain.Join("; ", quoted, evidence)
		if len(quoted) > len(f.Reason) {
			break
		}
		if short, found := strings.CutSuffix(f.Reason, ": "+quoted); found {
			reason = short
		}
	}
	if reason == "" || f.Rule == "" || f.Rule == reason || strings.HasPrefix(reason, "provider "+f.Rule) {
		return cmp.Or(reason, f.Rule)
	}
	return reason + " (" + f.Rule + ")"
}

// String returns a sentence such as "accepted 3 times, last by ana on 2026-09-02,
// for staging", or "" when history says nothing.
func (p Precedent) String() string {
	var parts []string
	count := func(choice findings.Choice, n int) {
		if n == 1 {
			parts = append(parts, string(choice)+" once")
		} else if n > 1 {
			parts = append(parts, fmt.Sprintf("%s %d times", choice, n))
		}
	}
	count(findings.Accept, p.Accepted)
	count(findings.Decline, p.Declined)
	count(findings.Refer, p.Referred)
	if len(parts) == 0 {
		return ""
	}
	var last []string
	if len(parts) > 1 {
		last = append(last, "last", string(p.Last.Choice))
	} else if p.Accepted+p.Declined+p.Referred > 1 {
		last = append(last, "last")
	}
	if p.Last.By != "" {
		last = append(last, "by", p.Last.By)
	}
	if !p.LastAt.IsZero() {
		last = append(last, "on", p.LastAt.Format(time.DateOnly))
	}
	if p.Last.Choice != "" && last != nil {
		parts = append(parts, strings.Join(last, " "))
	}
	if where := qualifier(p.Last.Reply); where != "" {
		parts = append(parts, where)
	}
	return plain.Line(strings.Join(parts, ", "))
}

// Describe words a reply, such as "accepted for staging: checked roles". It is safe to print.
func Describe(reply findings.Reply) string {
	text := cmp.Or(string(reply.Choice), "unanswered")
	if reply.Choice == findings.SendBack {
		text = "sent back"
	}
	if where := qualifier(reply); where != "" {
		text += " " + where
	}
	if reply.Reason != "" {
		text += ": " + reply.Reason
	}
	return plain.Line(text)
}

func qualifier(reply findings.Reply) string {
	switch {
	case reply.To != "":
		return "to " + reply.To
	case reply.Scope != "":
		return "for " + reply.Scope
	}
	return ""
}

// String returns the fact with its label.
func (f Fact) String() string { return string(f.Label) + ": " + f.Text }
