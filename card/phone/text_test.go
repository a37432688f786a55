package phone_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"gitvow/card"
	"gitvow/card/internal/cardtest"
	"gitvow/card/phone"
	"gitvow/card/phone/phonetest"
	"gitvow/findings"
	"gitvow/gitx/patch"
)

func giving(d patch.Diff, err error) card.Diffs {
	return func(card.Item) (patch.Diff, error) { return d, err }
}

var public, _ = phone.New(phone.PublicServer, "")

func message(c card.Card, index int, diffs card.Diffs) phone.Message {
	m, _ := public.Item(c, c.Groups()[index], diffs)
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
	if body := message(c, 0, diffs).Body; !strings.Contains(body, "`keyauth`\n@@ -31,2 +31,2 @@\n-    return False") {
		t.Errorf("the planted line does not lead:\n%s", body)
	}
	m := message(c, 1, diffs)
	if !strings.HasPrefix(m.Body, "57 files: only") || !strings.Contains(phonetest.Buttons(m), "Accept") {
		t.Errorf("got %+v", m)
	}
}

func TestEachSignalOfAChangeThatCanBeAcceptedIsThereWithItsLine(t *testing.T) {
	c := cardtest.Signalled(5)
	var before []string
	for n := 1; n <= 120; n++ {
		signalled := func(s findings.Signal) bool { return s.Line == n }
		if !slices.ContainsFunc(c.Items[0].Finding.Signals, signalled) {
			before = append(before, fmt.Sprintf("row %d\n", n))
		}
	}
	m := message(c, 0, cardtest.Diffs(strings.Join(before, ""), cardtest.Numbered(120)))
	for _, s := range c.Items[0].Finding.Signals {
		titled := strings.Contains(m.Body, fmt.Sprintf("Line %d: %s", s.Line, s.Title))
		if !titled || !strings.Contains(m.Body+"\n", fmt.Sprintf("+row %d\n", s.Line)) {
			t.Errorf("no %+v in:\n%s", s, m.Body)
		}
	}
	if !strings.Contains(phonetest.Buttons(m), "Accept") {
		t.Errorf("got %+v", m)
	}
}

// pushedSize is that of the message that ntfy gives its push service, which it cuts at 4,000 bytes.
func pushedSize(t *testing.T, n phonetest.Notification) int {
	var actions []string
	for _, a := range n.Actions {
		actions = append(actions, fmt.Sprintf(
			`{"id":"0123456789","action":"http","label":%q,"clear":true,"url":%q,"method":"POST","body":%q}`,
			a.Label, a.URL, a.Body))
	}
	data := map[string]string{
		"id": "0123456789ab", "time": "1800000000", "event": "message", "topic": n.Topic, "priority": "4",
		"tags": "", "click": "", "icon": "", "content_type": "", "encoding": "", "sequence_id": strings.Repeat("A", 26),
		"title": n.Title, "message": n.Message, "actions": "[" + strings.Join(actions, ",") + "]",
	}
	encoded, err := json.Marshal([]any{data, data, n.Topic, n.Title, n.Message[:min(len(n.Message), 100)]})
	must(t, err)
	const frame = `{"topic":,"data":,"android":{"priority":"high"},"apns":{"payload":{` +
		`"aps":{"alert":{"title":,"body":},"mutable-content":1}}}}`
	return len(encoded) + len(frame)
}

func TestWhatCanBeAllowedIsNotCutByThePushService(t *testing.T) {
	for _, filler := range []string{"a", "é", "<", "\"\n"} {
		p, server := connect(t)
		var longest phone.Message
		for size := 1; ; size++ {
			call := card.Call{Text: strings.Repeat(filler, size), Covers: "ls"}
			c := card.Card{Repo: "shop", Items: []card.Item{call.Item("codex", "run a command", time.Time{})}}
			m, _ := p.Item(c, c.Groups()[0], nil)
			if len(m.Buttons) < 3 {
				break
			}
			longest = m
		}
		must(t, p.Send(t.Context(), longest.Ticket("", time.Now().Add(time.Minute)), longest))
		if size := pushedSize(t, shown(t, server)); size > 4000 || size < 3500 {
			t.Errorf("%q: the longest message takes %d bytes", filler, size)
		}
	}
}
