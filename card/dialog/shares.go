package dialog

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"gitvow/card"
	"gitvow/card/question"
	"gitvow/findings"
)

// Tally holds the replies to changes whose signals take several questions: one for each signal, by the Of of their
// question.Share. The caller keeps it from one dialog to the next. Losing it only repeats questions.
type Tally map[string][]findings.Reply

// shares divides a topic whose signals do not fit one question, and leaves out those that have a reply.
func (t topic) shares(tally Tally) []topic {
	signals := t.Signals(1)
	if t.signalsThatFit(signals) == len(signals) {
		return []topic{t}
	}
	t.share = question.Share{Of: t.signalsReference(), Count: len(signals)}
	replies := tally.of(t.share)
	isReply := func(reply findings.Reply) bool { return reply.Choice != "" }
	var topics []topic
	for from := 0; from < len(signals) && len(topics) < maxQuestions; {
		if isReply(replies[from]) {
			from++
			continue
		}
		t.share.From, t.share.To = from, len(signals)
		if next := slices.IndexFunc(replies[from:], isReply); next >= 0 {
			t.share.To = from + next
		}
		t.share.To = from + t.signalsThatFit(signals[from:t.share.To])
		topics, from = append(topics, t), t.share.To
	}
	return topics
}

// signalsThatFit counts the first signals that one question can show with their lines. It shows at least one.
func (t topic) signalsThatFit(signals []card.Passage) int {
	left := t.roomForSignals()
	for n, signal := range signals {
		left = left.after(t.signalLines(signal, true)...)
		if n > 0 && left.overrun() {
			return n
		}
	}
	return len(signals)
}

// signalsReference ties a share to exact changes, and to the signals that were found in them.
func (t topic) signalsReference() string {
	hash := sha256.New()
	fmt.Fprintln(hash, t.Key())
	for _, s := range t.Sightings() {
		fmt.Fprintf(hash, "%q %q %d\n", s.Path, s.Title, s.Line)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:16])
}

// of returns a reply, which may be empty, for each signal of a share's change.
func (t Tally) of(share question.Share) []findings.Reply {
	if replies := t[share.Of]; len(replies) == share.Count {
		return replies
	}
	return make([]findings.Reply, share.Count)
}

func (t Tally) add(share question.Share, reply findings.Reply) {
	replies := t.of(share)
	for n := share.From; n < share.To; n++ {
		replies[n] = reply
	}
	t[share.Of] = replies
}

// settle returns the reply that a change's signals add up to, and then forgets theirs. One objection
// speaks for the change, the strongest first. An accept takes all of them, and until then there is no reply.
func (t Tally) settle(share question.Share) findings.Reply {
	replies := t.of(share)
	for _, choice := range []findings.Choice{findings.SendBack, findings.Decline, findings.Refer, "", findings.Accept} {
		var scopes, names, reasons []string
		for _, reply := range replies {
			if reply.Choice == choice {
				scopes, names = append(scopes, reply.Scope), append(names, reply.To)
				reasons = append(reasons, reply.Reason)
			}
		}
		if len(reasons) == 0 {
			continue
		}
		if choice != "" {
			delete(t, share.Of)
		}
		return findings.Reply{
			Choice: choice,
			Scope:  joinDistinct(scopes, "+"), // a comma would make it hold in each, which nobody has said
			To:     joinDistinct(names, ","),
			Reason: joinDistinct(reasons, "; "),
		}
	}
	return findings.Reply{}
}

func joinDistinct(texts []string, separator string) string {
	var distinct []string
	for _, text := range texts {
		if text != "" && !slices.Contains(distinct, text) {
			distinct = append(distinct, text)
		}
	}
	return strings.Join(distinct, separator)
}
