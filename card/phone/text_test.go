package phone_test

import (
	"errors"
	"strings"
	"testing"

	"gitvow/card"
	"gitvow/card/internal/cardtest"
	"gitvow/card/phone"
	"gitvow/card/phone/phonetest"
	"gitvow/gitx/patch"
)

func giving(d patch.Diff, err error) card.Diffs {
	return func(card.Item) (patch.Diff, error) { return d, err }
}

func message(c card.Card, index int, diffs card.Diffs) phone.Message {
	m, _ := phone.Item(c, c.Groups()[index], diffs)
	return m
}

func TestFindingButtons(t *testing.T) {
	c := cardtest.Card(2)
	m := message(c, 0, cardtest.Diffs("a\n", "a\nkey = \"ghp_"+strings.Repeat("a1B2", 9)+"\"\n"))
	if m.Title != "shop on main: finding 1 of 2" || phonetest.Buttons(m) != "Send back|Accept|Decline, commit anyway" ||
		!strings.Contains(m.Body, "Evidence: guards POST /refunds") || !strings.Contains(m.Body, `+key = "[redacted]"`) {
		t.Errorf("got %+v", m)
	}
	for name, diffs := range map[string]card.Diffs{
		"long":       cardtest.Diffs("", strings.Repeat("line\n", 1000)),
		"binary":     giving(patch.Diff{Content: patch.Binary}, nil),
		"unreadable": giving(patch.Diff{}, errors.New("gone")),
	} {
		for strict, want := range map[bool]string{false: "Send back", true: "Send back|Decline, stop the commit"} {
			if c.Strict = strict; phonetest.Buttons(message(c, 1, diffs)) != want {
				t.Errorf("%s, strict %v: want %s", name, strict, want)
			}
		}
	}
	m = message(cardtest.Hostile(), 0, cardtest.Diffs("", cardtest.Attack))
	cardtest.CheckHarmless(t, m.Title+"\n"+m.Body)
}

func TestAMessageGivesTheSignalsBeforeTheDiff(t *testing.T) {
	c := cardtest.Signalled(300)
	c.Items = append(c.Items, cardtest.Secret())
	long := cardtest.Diffs("", cardtest.Numbered(2000))
	for index, wanted := range [][]string{
		{"Line 100: adds the dependency lib0", "Line 7: skips test_pay"},
		{"Line 2: adds a Stripe live key", "send it back or take it out, and rotate it"},
	} {
		for _, want := range wanted {
			if body := message(c, index, long).Body; !strings.Contains(body, want) {
				t.Errorf("no %q in:\n%s", want, body)
			}
		}
	}
}

func TestOneEditInManyFilesIsOneMessage(t *testing.T) {
	c, diffs := cardtest.Rename(58)
	if body := message(c, 0, diffs).Body; !strings.Contains(body, "`keyauth`\n@@ -31,2 +31,2 @@\n row 20\n-    return False") {
		t.Errorf("the planted line does not lead:\n%s", body)
	}
	m := message(c, 1, diffs)
	if !strings.HasPrefix(m.Body, "57 files: only") || !strings.Contains(phonetest.Buttons(m), "Accept") {
		t.Errorf("got %+v", m)
	}
}
