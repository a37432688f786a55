package dialog

import (
	"strings"
	"testing"

	"gitvow/card"
	"gitvow/card/internal/cardtest"
)

func TestAQuestionStartsOnTheFirstSignal(t *testing.T) {
	diffs := cardtest.Diffs("", cardtest.Numbered(400))
	q := Page(cardtest.Signalled(300), diffs)[0]
	for _, want := range []string{"Line 100: adds the dependency lib0", "Line 7: skips test_pay", "297 more signals"} {
		if !strings.Contains(q.Text, want) || rowsOf(strings.Split(q.Text, "\n")...) > smallRows {
			t.Errorf("no %q in:\n%s", want, q.Text)
		}
	}
	if preview := q.Options[0].Preview; !strings.Contains(preview, "@@\n+row 98\n+row 99\n+row 100\n") {
		t.Errorf("the preview is:\n%s", preview)
	}
}

func TestASecretIsNotOfferedForAccepting(t *testing.T) {
	q := PlainPage(card.Card{Items: []card.Item{cardtest.Secret()}}, nil)[0]
	if !strings.Contains(q.Text, "rotate it") || strings.Contains(q.Text, "accept scope") {
		t.Errorf("the question is:\n%s", q.Text)
	}
	if first := q.Options[0]; first.Label != "Send back" || !strings.Contains(first.Description, "rotate") {
		t.Errorf("the first option is %+v", first)
	}
}
