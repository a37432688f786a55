package dialog_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"gitvow/card"
	"gitvow/card/dialog"
	"gitvow/card/internal/cardtest"
	"gitvow/card/question"
	"gitvow/findings"
)

var numbered = cardtest.Diffs("", cardtest.Numbered(400))

func TestAFewSignalsTakeOneQuestion(t *testing.T) {
	asked := withPreviews(cardtest.Signalled(2), numbered)
	for _, want := range []string{"Line 100: adds the dependency lib0", "Line 7: skips test_pay", "+row 100", "+row 7"} {
		if len(asked) != 1 || !strings.Contains(asked[0].Text, want) {
			t.Errorf("no %q in %+v", want, asked)
		}
	}
}

func TestEverySignalIsShownWithItsLineBeforeItIsAccepted(t *testing.T) {
	for client, mostQuestions := range map[dialog.Client]int{
		{Previews: true}:                         13,
		{Previews: true, Columns: 160, Rows: 50}: 3,
		{Previews: true, Columns: 44, Rows: 24}:  34,
		{Columns: 80, Rows: 24}:                  17,
	} {
		c, tally, seen, questions := cardtest.Signalled(100), dialog.Tally{}, "", 0
		for !c.Finished() && questions <= mostQuestions {
			asked := dialog.Page(c, numbered, client, tally)
			checkLimits(t, asked)
			for _, q := range asked {
				rows := 1 + strings.Count(ansi.Wrap(q.Text, max(client.Columns-2, 0), ""), "\n")
				if rows > max(client.Rows-14, 10) {
					t.Errorf("%+v: the top scrolls away:\n%s", client, q.Text)
				}
				seen, questions = seen+q.Text+"\n", questions+1
			}
			c = dialog.Read(c, asked, slices.Repeat([]question.Response{{Answer: "Accept"}}, len(asked)), tally)
		}
		if questions > mostQuestions || len(tally) > 0 {
			t.Errorf("%+v: %d questions, which leave %v", client, questions, tally)
		}
		for _, s := range c.Items[0].Finding.Signals {
			if strings.Count(seen, fmt.Sprintf("Line %d: %s", s.Line, s.Title)) != 1 ||
				!strings.Contains(seen, fmt.Sprintf("row %d\n", s.Line)) {
				t.Fatalf("%+v: %+v was not shown once in:\n%s", client, s, seen)
			}
		}
	}
}

func TestTheAnswersToAChangesSignalsAddUp(t *testing.T) {
	accept := question.Response{Answer: "Accept"}
	for _, example := range []struct {
		responses []question.Response
		want      findings.Reply
	}{
		{[]question.Response{accept, {}, accept}, findings.Reply{}},
		{
			[]question.Response{{Answer: "accept scope=eu: fine"}, accept, {Answer: "accept: pinned"}},
			findings.Reply{Choice: findings.Accept, Scope: "eu", Reason: "fine; pinned"},
		},
		{[]question.Response{accept, {Answer: "decline"}, accept}, findings.Reply{Choice: findings.Decline}},
		{
			[]question.Response{{Answer: "not lib1"}, {Answer: "nor lib9"}, {Answer: "decline"}},
			findings.Reply{Choice: findings.SendBack, Reason: "not lib1; nor lib9"},
		},
	} {
		c := cardtest.Signalled(20)
		if got := read(c, withPreviews(c, numbered), example.responses).Items[0].Reply; got != example.want {
			t.Errorf("%+v: got %+v, want %+v", example.responses, got, example.want)
		}
	}
}

func TestOnlySkippedSignalsComeBackUnlessTheFileChanges(t *testing.T) {
	c, tally, client := cardtest.Signalled(20), dialog.Tally{}, dialog.Client{Previews: true}
	asked := dialog.Page(c, numbered, client, tally)
	c = dialog.Read(c, asked, []question.Response{{Answer: "Accept"}, {}, {Answer: "Accept"}}, tally)
	if again := dialog.Page(c, numbered, client, tally); len(again) != 1 || again[0].Text != asked[1].Text {
		t.Errorf("got %+v", again)
	}
	c.Items[0].Change.New.Blob = "3333"
	if again := dialog.Page(c, numbered, client, tally); len(again) != len(asked) {
		t.Errorf("got %+v", again)
	}
}

func TestASecretIsNotOfferedForAccepting(t *testing.T) {
	q := plain(card.Card{Items: []card.Item{cardtest.Secret()}}, nil)[0]
	if !strings.Contains(q.Text, "rotate it") || strings.Contains(q.Text, "accept scope") {
		t.Errorf("the question is:\n%s", q.Text)
	}
	if first := q.Options[0]; first.Label != "Send back" || !strings.Contains(first.Description, "rotate") {
		t.Errorf("the first option is %+v", first)
	}
}

func TestARenameIsOneQuestionAfterThePlantedLine(t *testing.T) {
	asked := withPreviews(cardtest.Rename(58))
	if len(asked) != 2 || !strings.Contains(asked[0].Text, "-    return False\n+    return True\n") ||
		!strings.Contains(asked[1].Text, "57 files: only `allauth` → `keyauth`") || len(asked[1].About) != 57 {
		t.Errorf("got %+v", asked)
	}
}

func TestASmallChangeIsAllInTheQuestionOnASmallScreen(t *testing.T) {
	item, before := cardtest.Edit("views.py", "lost-safeguard", "removes a guard"), cardtest.Numbered(40)
	item.Finding.Signals = []findings.Signal{{Rule: "lost-safeguard", Title: "drops a check", Line: 5}}
	after := strings.NewReplacer("row 5\n", "five\n", "row 30\n", cardtest.Attack[:8]+"\n").Replace(before)
	c := card.Card{Items: []card.Item{item}}
	q := dialog.Page(c, cardtest.Diffs(before, after), dialog.Client{Previews: true, Columns: 80, Rows: 24}, nil)[0]
	cardtest.CheckHarmless(t, q.Text)
	for _, want := range []string{"-row 5", "+five", "-row 30", "+x"} {
		if !strings.Contains(q.Text, want) {
			t.Errorf("no %q in\n%s", want, q.Text)
		}
	}
	if preview := q.Options[0].Preview; strings.Count(preview, "\n") != 2 {
		t.Errorf("the panel's one row cannot show\n%s", preview)
	}
}
