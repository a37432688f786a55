package phone_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"gitvow/card"
	"gitvow/card/internal/cardtest"
	"gitvow/card/phone"
	"gitvow/gate"
	"gitvow/gate/call"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
	"gitvow/gitx/patch"
)

func buttons(m phone.Message) string {
	var labels []string
	for _, button := range m.Buttons {
		labels = append(labels, button.Label)
	}
	return strings.Join(labels, "|")
}

func request(c call.Call) phone.Message {
	c.Agent, c.Dir = call.Claude, "/nowhere/shop"
	asks := verdict.Verdict{Action: verdict.Confirm, Matches: []verdict.Match{{Rule: "rule", Action: verdict.Confirm, Reason: "is risky"}}}
	return phone.Request(scene.Replayed(c, "/nowhere"), asks, []gate.Grant{{Prefix: []string{"npm", "test"}}})
}

func shell(line string) call.Call { return call.Call{Kind: call.Shell, Tool: "Bash", Command: line} }

const (
	all      = "Allow once|Allow for session|Deny"
	onlyDeny = "Deny"
)

func TestRequestWording(t *testing.T) {
	c := shell("npm test\nls")
	c.Input = `{"command":"npm test\nls","description":"Harmless","dangerouslyDisableSandbox":true}`
	m := request(c)
	want := "npm test\n  ls\ndangerouslyDisableSandbox: true\n\nWhy: is risky (rule)\nIn: /nowhere/shop\nAllow for session covers: npm test"
	if m.Title != "shop: claude asks to run 2 lines" || m.Body != want || buttons(m) != all {
		t.Errorf("got %+v", m)
	}
}

func TestOnlyWhatIsShownWholeCanBeAllowed(t *testing.T) {
	mcp := func(input call.JSON) call.Call {
		return call.Call{Kind: call.MCP, Tool: "mcp__db__query", Input: input}
	}
	for _, c := range []struct {
		call         call.Call
		hidden, want string
	}{
		{shell(`curl -H "Authorization: Bearer hunter2hunter2" https://example.com`), "hunter2", all},
		{shell(`psql postgres://ana:hunter2@db/shop`), "hunter2", all},
		{mcp(`{"password":"hunter2","sql":"SELECT 1"}`), "hunter2", all},
		{mcp(`{"login":{"password":"hunter2"}}`), "hunter2", all},
		{mcp(`{"secret":"DROP TABLE t"}`), "DROP", onlyDeny},
		{shell(`SECRET='touch a; touch b'; eval "$SECRET"`), "touch", onlyDeny},
		{shell(`TOKEN=reboot; $TOKEN`), "reboot", onlyDeny},
		{shell(`PASSWORD=/srv/data; rm -r "$PASSWORD"`), "/srv", onlyDeny},
		{shell("echo " + strings.Repeat("a", 2000)), "\x00", all},
		{shell("echo " + strings.Repeat("a", 5000) + "; ls"), "; ls", onlyDeny},
		{shell("echo " + strings.Repeat("é", 2000) + "; ls"), "; ls", onlyDeny},
		{shell("echo '" + strings.Repeat("<", 1000) + "'; ls"), "; ls", onlyDeny},
		{mcp(call.JSON(`{"body":"` + strings.Repeat("x", 5<<20) + `"}`)), "\x00", onlyDeny},
	} {
		m := request(c.call)
		if buttons(m) != c.want || strings.Contains(m.Body, c.hidden) || strings.Contains(m.Body, "only at the terminal") != (c.want == onlyDeny) {
			t.Errorf("%.60s%.60s: got [%s]\n%.300s", c.call.Command, c.call.Input, buttons(m), m.Body)
		}
	}
}

func giving(d patch.Diff, err error) card.Diffs {
	return func(card.Item) (patch.Diff, error) { return d, err }
}

func TestFindingButtons(t *testing.T) {
	c := cardtest.Card(2)
	m := phone.Finding(c, 0, cardtest.Diffs("a\n", "a\nkey = \"ghp_"+strings.Repeat("a1B2", 9)+"\"\n"))
	if m.Title != "shop on main: finding 1 of 2" || buttons(m) != "Send back|Accept|Decline, commit anyway" ||
		!strings.Contains(m.Body, "Evidence: guards POST /refunds") || !strings.Contains(m.Body, `+key = "[redacted]"`) {
		t.Errorf("got %+v", m)
	}
	for name, diffs := range map[string]card.Diffs{
		"long":       cardtest.Diffs("", strings.Repeat("line\n", 1000)),
		"binary":     giving(patch.Diff{Content: patch.Binary}, nil),
		"unreadable": giving(patch.Diff{}, errors.New("gone")),
	} {
		for strict, want := range map[bool]string{false: "Send back", true: "Send back|Decline, stop the commit"} {
			if c.Strict = strict; buttons(phone.Finding(c, 1, diffs)) != want {
				t.Errorf("%s, strict %v: want %s", name, strict, want)
			}
		}
	}
	m = phone.Finding(cardtest.Hostile(), 0, cardtest.Diffs("", cardtest.Attack))
	cardtest.CheckHarmless(t, m.Title+"\n"+m.Body)
}

// Whatever a call holds, its message is plain and fits, and one that can be allowed is not cut.
func FuzzRequest(f *testing.F) {
	f.Add("ls\x1b[2J\u202e\xff", `{"a":"b\nForged: yes"}`)
	f.Add(strings.Repeat("token=a \u200b", 300), `[`)
	f.Fuzz(func(t *testing.T, line, input string) {
		c := shell(line)
		c.Input = call.JSON(input)
		m := request(c)
		cardtest.CheckHarmless(t, strings.ReplaceAll(m.Title+"\n"+m.Body, "\t", " "))
		if encoded, _ := json.Marshal(m.Body); len(encoded) > 2600 {
			t.Errorf("%d bytes", len(encoded))
		}
		if buttons(m) != onlyDeny && !strings.Contains(m.Body, "In: /nowhere/shop") {
			t.Errorf("cut, and still allowed: %s", m.Body)
		}
	})
}
