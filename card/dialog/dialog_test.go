package dialog_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gitvow/card"
	"gitvow/card/dialog"
	"gitvow/card/internal/cardtest"
	"gitvow/card/question"
	"gitvow/card/style"
	"gitvow/findings"
	"gitvow/gitx/patch"
)

var (
	diffs   = cardtest.Diffs("a\nrole == Admin\n", "a\nrole != Guest\n")
	layouts = map[string]func(card.Card, card.Diffs) []question.Question{"previews": withPreviews, "plain": plain}
)

func withPreviews(c card.Card, diffs card.Diffs) []question.Question {
	return dialog.Page(c, diffs, dialog.Client{Previews: true}, nil)
}

func plain(c card.Card, diffs card.Diffs) []question.Question {
	return dialog.Page(c, diffs, dialog.Client{}, nil)
}

func read(c card.Card, asked []question.Question, responses []question.Response) card.Card {
	return dialog.Read(c, asked, responses, dialog.Tally{})
}

func TestAQuestionHasTheFacts(t *testing.T) {
	for name, page := range layouts {
		q := page(cardtest.Card(2), diffs)[0]
		for _, want := range []string{
			"1/2: edit auth/authz.go", "edits authorization code", "guards POST /refunds", "@security",
			"accepted 3 times, last by ana on 2026-09-02, for staging", "role == Admin", "role != Guest",
		} {
			if !strings.Contains(q.Text, want) {
				t.Errorf("%s: no %q in:\n%s", name, want, q.Text)
			}
		}
		var labels []string
		for _, option := range q.Options {
			labels = append(labels, option.Label)
			if strings.Contains(option.Preview, "Guest") || (option.Preview != "") != (name == "previews") {
				t.Errorf("%s: the preview is %q", name, option.Preview)
			}
		}
		if !slices.Equal(labels, []string{"Send back", "Accept", "Decline, commit anyway", "Refer"}) {
			t.Errorf("%s: the options are %q", name, labels)
		}
	}
}

func TestALongDiffLeavesTheQuestionOnASmallScreen(t *testing.T) {
	q := withPreviews(cardtest.Card(1), cardtest.Diffs("", strings.Repeat("line\n", 100)))[0]
	if strings.Count(q.Text, "\n") != 9 || !strings.Contains(q.Text, "97 more lines") {
		t.Errorf("want ten rows that own up to the rest:\n%s", q.Text)
	}
}

func TestRead(t *testing.T) {
	sendBack := func(note string) findings.Reply { return findings.Reply{Choice: findings.SendBack, Reason: note} }
	for response, want := range map[question.Response]findings.Reply{
		{}:                                 {},
		{Note: "a note on a skipped one"}:  {},
		{Answer: "Accept"}:                 {Choice: findings.Accept},
		{Answer: " accept "}:               {Choice: findings.Accept},
		{Answer: "Decline, commit anyway"}: {Choice: findings.Decline},
		{Answer: "Refer"}:                  {Choice: findings.Refer, To: "@security"},

		{Answer: "Accept", Note: "scope=staging: checked\nroles"}: {Choice: findings.Accept, Scope: "staging", Reason: "checked roles"},
		{Answer: "Accept", Note: "to=bo is a reason here"}:        {Choice: findings.Accept, Reason: "to=bo is a reason here"},
		{Answer: "Refer", Note: "to=@db-team their table"}:        {Choice: findings.Refer, To: "@db-team", Reason: "their table"},
		{Answer: "Send back", Note: "scope=x is wrong"}:           sendBack("scope=x is wrong"),
		{Answer: "(notes only)", Note: "add a test"}:              sendBack("add a test"),

		{Answer: "accept scope=eu: fine"}:        {Choice: findings.Accept, Scope: "eu", Reason: "fine"},
		{Answer: "decline: too broad"}:           {Choice: findings.Decline, Reason: "too broad"},
		{Answer: "refer to=bo"}:                  {Choice: findings.Refer, To: "bo"},
		{Answer: "accept only if you add tests"}: sendBack("accept only if you add tests"),
		{Answer: "Accept, but not this"}:         sendBack("Accept, but not this"),
		{Answer: "do not accept"}:                sendBack("do not accept"),
		{Answer: "acceptable?"}:                  sendBack("acceptable?"),
		{Answer: "yes"}:                          sendBack("yes"),
	} {
		c := cardtest.Card(2)
		got := read(c, withPreviews(c, diffs), []question.Response{response})
		if got.Items[0].Reply != want || got.Items[1].Answered() || c.Items[0].Answered() {
			t.Errorf("%+v: got %+v, want %+v", response, got.Items[0].Reply, want)
		}
	}
}

func TestStrictSaysThatADeclineStops(t *testing.T) {
	c := cardtest.Card(1)
	c.Strict = true
	asked := withPreviews(c, diffs)
	label := asked[0].Options[2].Label
	got := read(c, asked, []question.Response{{Answer: label}})
	if label != "Decline, stop the commit" || got.Items[0].Reply.Choice != findings.Decline {
		t.Errorf("%q gave %+v", label, got.Items[0].Reply)
	}
}

func acceptAll(c card.Card, asked []question.Question) card.Card {
	return read(c, asked, slices.Repeat([]question.Response{{Answer: "Accept"}}, len(asked)))
}

func TestAnAnswerIsForTheChangeThatWasShown(t *testing.T) {
	c := cardtest.Card(3)
	asked := withPreviews(c, diffs)
	c.Items[0].Change.New.Blob = "3333"
	asked[2] = question.Question{Text: "May I go on?"}
	if open := acceptAll(c, asked).Unanswered(); !slices.Equal(open, []int{0, 2}) {
		t.Errorf("unanswered: %v", open)
	}
}

func checkLimits(t *testing.T, asked []question.Question) {
	t.Helper()
	texts := map[string]bool{}
	for _, q := range asked {
		texts[q.Text] = true
		if preview := q.Options[2].Preview; len(q.Text) > 2000 || len(preview) > 2000 || q.Header == "" {
			t.Errorf("%q has %d bytes of text and %d of preview", q.Header, len(q.Text), len(preview))
		}
	}
	if len(asked) == 0 || len(asked) > 4 || len(texts) != len(asked) {
		t.Fatalf("%d questions, %d of them distinct", len(asked), len(texts))
	}
}

func TestEveryFindingIsNamedBeforeItIsAnswered(t *testing.T) {
	for count, maxDialogs := range map[int]int{4: 1, 6: 2, 9: 1, 200: 5} {
		c := cardtest.Card(count)
		c.Items[2].Owner = "@only-this-one"
		c.Items = card.Arrange(c.Items, func(item card.Item) (patch.Diff, error) { return patch.Between("", item.Title()), nil })
		var seen strings.Builder
		for dialogs := 1; len(c.Unanswered()) > 0; dialogs++ {
			asked := withPreviews(c, diffs)
			checkLimits(t, asked)
			if dialogs > maxDialogs {
				t.Fatalf("%d findings take more than %d dialogs", count, maxDialogs)
			}
			fmt.Fprint(&seen, asked)
			c = acceptAll(c, asked)
			for _, item := range c.Items {
				if item.Answered() && (!strings.Contains(seen.String(), item.Change.Path) || !strings.Contains(seen.String(), item.Owner)) {
					t.Fatalf("%s was accepted unseen", item.Title())
				}
			}
		}
	}
}

func TestLongTextsStayWithinTheLimits(t *testing.T) {
	long := strings.Repeat("長😀", 2000)
	for _, count := range []int{1, 30} {
		c := cardtest.Card(count)
		c.By = long
		for n := range c.Items {
			c.Items[n] = cardtest.Edit(fmt.Sprint(n, long[:7*20*(n%3)*(n%3)], long[:(30-count)*70]), "rule", long)
			c.Items[n].Finding.Evidence, c.Items[n].Owner = slices.Repeat([]string{long}, 20), long
		}
		for _, page := range layouts {
			checkLimits(t, page(c, cardtest.Diffs("", strings.Repeat(long+"\n", 50))))
		}
	}
}

func TestHostileTextStaysText(t *testing.T) {
	for _, page := range layouts {
		q := page(cardtest.Hostile(), cardtest.Diffs("", cardtest.Attack))[0]
		cardtest.CheckHarmless(t, q.Header+"\n"+q.Text)
		for _, option := range q.Options {
			cardtest.CheckHarmless(t, option.Description+"\n"+option.Preview)
		}
	}
	preview := withPreviews(cardtest.Card(1), cardtest.Diffs("", strings.Repeat("```\n<!--\n", 9)))[0].Options[0].Preview
	if !strings.HasPrefix(preview, "````diff\n") || !strings.HasSuffix(preview, "\n````") {
		t.Errorf("the file's own fence closes the preview's:\n%s", preview)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("accept scope=a: b", "c")
	f.Add("(notes only)", "accept")
	c := cardtest.Card(1)
	asked := withPreviews(c, diffs)
	f.Fuzz(func(t *testing.T, answer, note string) {
		reply := read(c, asked, []question.Response{{Answer: answer, Note: note}}).Items[0].Reply
		if reply.Choice == findings.Accept && !strings.Contains(strings.ToLower(answer+note), "accept") {
			t.Errorf("%q, %q accepted", answer, note)
		}
		cardtest.CheckHarmless(t, "="+reply.Scope+reply.To+reply.Reason)
	})
}

func TestAnExcerptOfARewriteShowsBothSides(t *testing.T) {
	before := cardtest.Numbered(30)
	q := withPreviews(cardtest.Card(1), cardtest.Diffs(before, strings.ReplaceAll(before, "row", "line")))[0]
	if !strings.Contains(q.Text, "-row 1\n+line 1\n") {
		t.Errorf("the question is:\n%s", q.Text)
	}
}

func TestTheLastQuestionHasTheLastNumber(t *testing.T) {
	skipsFirst := []question.Response{{}, {Answer: "Accept"}, {Answer: "Accept"}, {Answer: "Accept"}}
	for findings, want := range map[int]string{4: "gitvow 1/1: ", 5: "gitvow 4/5: "} {
		c := cardtest.Card(findings)
		asked := plain(c, diffs)
		left := plain(read(c, asked, skipsFirst), diffs)
		if len(left) != findings-3 || !strings.HasPrefix(left[0].Text, want) || !slices.Equal(left[0].About, asked[0].About) {
			t.Errorf("what is left to ask of %d: %+v", findings, left)
		}
	}
}

func TestAClientThatAsksOneAtATimeCountsOn(t *testing.T) {
	c, client := cardtest.Card(2), dialog.Client{PageSize: 1}
	first := dialog.Page(c, diffs, client, dialog.Tally{})
	second := dialog.Page(read(c, first, []question.Response{{Answer: "Accept"}}), diffs, client, dialog.Tally{})
	if len(first) != 1 || len(second) != 1 || !strings.HasPrefix(second[0].Text, "gitvow 2/2: ") {
		t.Errorf("asked %+v, then %+v", first, second)
	}
}

func TestEvidenceDoesNotRepeatADiffThatFits(t *testing.T) {
	item := cardtest.Edit("auth/a.py", "authorization-code", "changes authorization code")
	for _, quote := range []string{"adds to allowed: limit = 2", "changes: limit = 1 becomes limit = 2"} {
		item.Finding.Evidence = []string{quote, "changes other"}
		for rows, isQuoted := range map[int]bool{0: false, 40: true} {
			diffs := cardtest.Diffs("limit = 1\n", "limit = 2\n"+cardtest.Numbered(rows))
			text := withPreviews(card.Card{Items: []card.Item{item}}, diffs)[0].Text
			if strings.Contains(text, quote) != isQuoted || !strings.Contains(text, "changes other") {
				t.Errorf("with %d more lines:\n%s", rows, text)
			}
		}
	}
}

func TestASmallDialogSpendsNoRoomOnHalfAnEndingOrBlankLines(t *testing.T) {
	c := card.Card{Items: []card.Item{cardtest.Edit("pyproject.toml", "production", "changes production values")}}
	q := withPreviews(c, cardtest.Diffs("\n\na = 1\n", "\n\na = 2\n"))[0]
	if q.Header != "pyproject" || strings.Contains(q.Text, "\n \n") || !strings.Contains(q.Text, "+a = 2") {
		t.Errorf("%s:\n%s", q.Header, q.Text)
	}
}

func TestSeveralQuestionsLeaveARowForTheHints(t *testing.T) {
	client := dialog.Client{Previews: true, Columns: 80, Rows: 24}
	c := cardtest.Signalled(0)
	c.Items[0].Finding.Signals[0].Title = strings.Repeat("a long title ", 8)
	c.Items = append(c.Items, cardtest.Edit("b.py", "production", "changes production values"))
	for removed := range 3 { // more would fill the question with changed lines
		before := cardtest.Numbered(12)
		after := strings.Join(slices.Delete(strings.SplitAfter(before, "\n"), 6, 7+removed), "")
		for _, q := range dialog.Page(c, cardtest.Diffs(before, after), client, dialog.Tally{}) {
			if rows := 1 + strings.Count(style.Wrap(q.Text, 78, ""), "\n"); rows > 9 {
				t.Errorf("%d rows:\n%s", rows, q.Text)
			}
		}
	}
}

func TestFilesOfOneNameGoByTheirFolders(t *testing.T) {
	var c card.Card
	for _, file := range []string{"shop/api/views.py", "shop/grid/views.py", "shop/urls.py"} {
		c.Items = append(c.Items, cardtest.Edit(file, "rule", "a reason for "+file))
	}
	var headers []string
	for _, q := range withPreviews(c, diffs) {
		headers = append(headers, q.Header)
	}
	if want := []string{"api/", "grid/", "urls.py"}; !slices.Equal(headers, want) {
		t.Errorf("got %q, want %q", headers, want)
	}
}
