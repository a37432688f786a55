package ask

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"gitvow/card/phone"
	"gitvow/card/phone/phonetest"
	"gitvow/findings/plain"
	"gitvow/gate"
	"gitvow/gate/call"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
)

func onPhone(c call.Call) phone.Message {
	c.Agent, c.Dir = call.Claude, "/nowhere/shop"
	s := scene.Replayed(c, "/nowhere")
	r := newRequest(s, []verdict.Match{{Rule: "rule", Action: verdict.Confirm, Reason: "is risky"}})
	asked := r.question(nil).withScene(s, []gate.Grant{{Prefix: []string{"npm", "test"}}}).Card
	m, _ := phone.Phone{Private: true}.Item(asked, asked.Groups()[0], nil)
	return m
}

func shell(line string) call.Call { return call.Call{Kind: call.Shell, Tool: "Bash", Command: line} }

const (
	all      = "Allow once|Allow for session|Deny"
	onlyDeny = "Deny"
)

func TestRequestWording(t *testing.T) {
	c := shell("npm test\nls")
	c.Input = `{"command":"npm test\nls","description":"Harmless","dangerouslyDisableSandbox":true}`
	m := onPhone(c)
	want := "npm test\n  ls\ndangerouslyDisableSandbox: true\n\nWhy: is risky (rule)\nIn: /nowhere/shop\nAllow for session covers: npm test"
	if m.Title != "shop: claude wants to run 2 lines" || m.Body != want || phonetest.Buttons(m) != all {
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
		m := onPhone(c.call)
		sendsToTerminal := strings.Contains(m.Body, "only at the terminal")
		if phonetest.Buttons(m) != c.want || strings.Contains(m.Body, c.hidden) || sendsToTerminal != (c.want == onlyDeny) {
			t.Errorf("%.60s%.60s: got [%s]\n%.300s", c.call.Command, c.call.Input, phonetest.Buttons(m), m.Body)
		}
	}
}

// Whatever a call holds, its message is plain and fits, and one that can be allowed is not cut.
func FuzzRequest(f *testing.F) {
	f.Add("ls\x1b[2J\u202e\xff", `{"a":"b\nForged: yes"}`)
	f.Add(strings.Repeat("token=a \u200b", 300), `[`)
	f.Fuzz(func(t *testing.T, line, input string) {
		c := shell(line)
		c.Input = call.JSON(input)
		m := onPhone(c)
		hidden := func(r rune) bool { return plain.Hidden(r) && r != '\n' && r != '\t' }
		if text := m.Title + m.Body; strings.ContainsFunc(text, hidden) || !utf8.ValidString(text) {
			t.Errorf("not plain: %q", text)
		}
		if encoded, _ := json.Marshal(m.Body); len(encoded) > 2600 {
			t.Errorf("%d bytes", len(encoded))
		}
		if phonetest.Buttons(m) != onlyDeny && !strings.Contains(m.Body, "In: /nowhere/shop") {
			t.Errorf("cut, and still allowed: %s", m.Body)
		}
	})
}
