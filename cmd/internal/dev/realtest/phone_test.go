//go:build real

package realtest

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"gitvow/card/phone"
	"gitvow/cmd/internal/dev/testenv"
)

// Claude Code's prompts, with the person at the desk, idle, and away by their own word.
func TestPhonePrompts(t *testing.T) {
	p, server := newProject(t), serveNtfy(t)
	p.gitvow("install", "--agent", "claude")
	p.gitvow("phone", "setup", "--server", server.URL)
	a, c := p.subscribe(), p.claudeUI()
	prompted := func(line string) {
		t.Helper()
		c.start("Bash", shellInput(line))
		c.screen.await("Do you want to proceed?")
	}
	leave := func() {
		check(t, os.Chtimes(c.screen.tmux("display", "-p", "#{pane_tty}"), time.Now().Add(-time.Hour), time.Time{}))
	}

	// At the desk, the dialog is all there is.
	prompted(pushLine)
	c.screen.press("1")
	wantRan(t, c.wait())
	if history := a.history(); len(history) > 1 { // the subscription's opening
		t.Fatalf("sent %+v", history)
	}

	// An idle terminal sends it to the phone, where it outlasts the hook's usual deadline.
	leave()
	prompted(pushLine)
	first := a.shows(1)[0]
	time.Sleep(55 * time.Second)
	a.answer("Allow once", pushLine, "protected branch main")
	wantRan(t, c.wait())

	// The used token does nothing for the next request.
	prompted(pushLine)
	a.shows(1)
	check(t, first.Tap("Allow once"))
	a.answer("Deny")
	wantFailed(t, c.wait(), "denied this on their phone")

	// Any key leaves it to the terminal.
	prompted(pushLine)
	late := a.shows(1)[0]
	c.screen.press("Left")
	a.shows(0)
	check(t, late.Tap("Deny"))
	c.screen.press("1")
	wantRan(t, c.wait())

	// A Yes in the terminal withdraws the notification.
	p.gitvow("away")
	prompted(pushLine)
	a.shows(1)
	c.screen.press("1")
	wantRan(t, c.wait())
	a.shows(0)

	// A grant spares the next prompt, and no force push.
	prompted(pushLine)
	a.answer("Allow for session", "git push (lifts push-protected)")
	wantRan(t, c.wait())
	wantRan(t, c.bash(pushLine))
	wantFailed(t, c.bash(forceLine), "gitvow denied this")
	p.gitvow("grants", "revoke", "all")

	// Esc ends the turn and the hook, which withdraws the notification.
	prompted(pushLine)
	a.shows(1)
	c.screen.press("Escape")
	a.shows(0)
}

func TestPhoneServerDown(t *testing.T) {
	p, server := newProject(t), serveNtfy(t)
	p.gitvow("install", "--agent", "claude")
	p.gitvow("phone", "setup", "--server", server.URL)
	p.gitvow("away")
	server.stop()
	c := p.claudeUI()
	c.start("Bash", shellInput(pushLine))
	c.screen.await("Do you want to proceed?")
	p.wantPushed(false)
	c.screen.press("1")
	wantRan(t, c.wait())
	c.finish()
}

// The card, on a server that lets nobody in without a token. One answer comes while the commit waits, and one after it has given up.
func TestPhoneCardWithAccessControl(t *testing.T) {
	p, server := newProject(t), serveNtfy(t, "auth-file: $DIR/users.db", "auth-default-access: deny-all")
	token := server.accessToken()
	p.gitvow("install", "--agent", "claude")
	p.gitvow("phone", "setup", "--server", server.URL, "--token", token)
	p.gitvow("away")
	a, c := p.subscribe(), p.claudeUI()
	c.editBoth(p)

	c.start("Bash", shellInput(commitLine))
	card := a.shows(1)
	check(t, card[0].Tap("Accept"))
	stopped := c.wait()
	card = append(card, a.shows(1)...)
	wantText(t, card[0].Message+card[1].Message, authFile, workflowFile, "support", "self-hosted")
	wantFailed(t, stopped, "1 finding to answer on their phone", "run the same commit again")
	if strings.Contains(stopped.Request, card[1].Actions[1].Body) || strings.Contains(stopped.Request, card[1].Topic) {
		t.Fatal("the model was told a secret")
	}
	check(t, card[1].Tap("Accept"))
	wantRan(t, c.bash(commitLine))
	c.finish()
	a.shows(0)
	if trailers := p.trailers(); strings.Count(trailers, " phone ") != 2 {
		t.Fatalf("want two seals by phone:\n%s", trailers)
	}
}

func (n *ntfy) accessToken() string {
	n.admin("user", "add", "ana")
	n.admin("access", "ana", "gitvow-*", "read-write")
	return regexp.MustCompile(`tk_\w+`).FindString(n.admin("token", "add", "ana"))
}

// The buttons carry the access token only where they need it and nobody else can read them.
func TestPhoneSetupKeepsTheAccessToken(t *testing.T) {
	p, server := newProject(t), serveNtfy(t, "auth-file: $DIR/users.db", "auth-default-access: read-only")
	token := server.accessToken()
	for given, want := range map[string]string{"": "wants an access token", "tk_" + strings.Repeat("x", 29): "401", token: "give your access token away"} {
		setup := exec.Command(testenv.Bin("gitvow"), "phone", "setup", "--server", server.URL)
		setup.Env = append(testenv.Env(p.Home), "NTFY_TOKEN="+given)
		out, err := setup.CombinedOutput()
		wantText(t, fmt.Sprint(string(out), err), want, "exit status 1")
	}
	server.admin("access", "everyone", "gitvow-reply-*", "write-only")
	p.gitvow("phone", "setup", "--server", server.URL, "--token", token)
	settings, _, err := phone.Load(p.Home)
	check(t, err)
	a := p.subscribe()

	// The longest body arrives as it was sent, with no escape or header encoding undone.
	m := phone.Message{Title: "=?UTF-8?B?eA==?=", Body: `a\nb ` + strings.Repeat("é", 1290), Buttons: []phone.Button{{Label: "Yes, do", Answer: phone.AllowOnce}}}
	check(t, settings.Send(t.Context(), m.Ticket("", time.Now()), m))
	got := a.shows(1)[0]
	if !strings.HasPrefix(got.Message, m.Body) || !strings.Contains(got.Title, "UTF-8") || got.Actions[0].Headers != nil {
		t.Fatalf("got %+v", got)
	}
}

// Codex runs a call on "ask", so its confirm is refused and passes after the tap.
func TestPhoneAllowsAPendingRequest(t *testing.T) {
	p, server := newProject(t), serveNtfy(t)
	p.gitvow("phone", "setup", "--server", server.URL)
	p.gitvow("away")
	a := p.subscribe()
	c, env, argv := p.codexSetup("gpt-5.5", "exec", "-s", "danger-full-access", prompt)
	p.background(c.model, env, argv, "")
	wantFailed(t, c.shell(pushLine), "on their phone")
	p.wantPushed(false)
	check(t, a.shows(1)[0].Tap("Allow once"))
	wantRan(t, c.shell(pushLine))
	p.wantPushed(true)
	a.shows(0)
	c.finish()
}
