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
	for _, want := range []string{"Line 100: adds the dependency lib0", "Line 7: skips test_pay", "+row 100", "+row 7", `Commit this on main?`} {
		if !strings.Contains(q.Text, want) || rowsOf(strings.Split(q.Text, "\n")...) > smallRows {
			t.Errorf("no %q in:\n%s", want, q.Text)
		}
	}
	if preview := q.Options[0].Preview; strings.Contains(preview, "lib0\n") || !strings.Contains(preview, "lib9\n") {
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

func TestARenameIsOneQuestionAfterThePlantedLine(t *testing.T) {
	asked := Page(cardtest.Rename(58))
	if len(asked) != 2 || !strings.Contains(asked[0].Text, "-    return False\n+    return True\n") ||
		!strings.Contains(asked[1].Text, "57 files: only `allauth` → `keyauth`") || len(asked[1].About) != 57 {
		t.Errorf("got %+v", asked)
	}
}
