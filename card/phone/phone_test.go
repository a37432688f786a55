package phone_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"gitvow/card/phone"
	"gitvow/card/phone/phonetest"
)

var question = phone.Message{Title: "t", Body: "b", Buttons: []phone.Button{{"Yes", phone.AllowOnce}, {"No", phone.Deny}}}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func connect(t *testing.T) (phone.Phone, *phonetest.Server) {
	server := phonetest.New()
	t.Cleanup(server.Stop)
	p, err := phone.New(server.URL, "tk_secret")
	must(t, err)
	return p, server
}

func shown(t *testing.T, server *phonetest.Server) phonetest.Notification {
	t.Helper()
	showing, err := server.Await(1)
	must(t, err)
	return showing[0]
}

func TestATokenFitsOneAnswerToOneTicket(t *testing.T) {
	p, server := connect(t)
	ticket := question.Ticket("this", time.Now().Add(time.Minute))
	must(t, p.Send(t.Context(), ticket, question))
	n := shown(t, server)
	if n.Actions[0].Headers != nil {
		t.Error("a button carries the access token although it need not")
	}
	wrong := n
	wrong.Actions = []phonetest.Action{n.Actions[0]}
	for _, body := range []string{"", "allow-once", ticket.ID, n.Actions[0].Body[1:], n.Actions[0].Body + "A", n.Actions[0].Body + " " + n.Actions[1].Body} {
		wrong.Actions[0].Body = body
		must(t, wrong.Tap("Yes"))
	}
	must(t, n.Tap("No"))
	must(t, n.Tap("Yes"))

	retargeted, prolonged := ticket, ticket
	retargeted.About, prolonged.Until = "that", ticket.Until.Add(time.Hour)
	taps, err := p.Collect(t.Context(), question.Ticket("this", ticket.Until), retargeted, prolonged)
	if err != nil || taps != nil {
		t.Errorf("other tickets got %v, %v", taps, err)
	}
	taps, err = p.Collect(t.Context(), ticket)
	if err != nil || len(taps) != 1 || taps[0].Answer != phone.Deny {
		t.Errorf("got %v, %v; want the first true tap", taps, err)
	}
}

func TestLatenessGoesByWhenTheServerTookTheTap(t *testing.T) {
	p, server := connect(t)
	ticket := question.Ticket("", time.Now().Add(-time.Minute))
	must(t, p.Send(t.Context(), ticket, question))
	token := shown(t, server).Actions[0].Body
	for _, skew := range []time.Duration{-time.Hour, 0, time.Hour} {
		for ago, want := range map[time.Duration]int{2 * time.Minute: 1, 30 * time.Second: 0} {
			server.Break(func(w http.ResponseWriter, _ *http.Request) {
				now := time.Now().Add(skew)
				w.Header().Set("Date", now.UTC().Format(http.TimeFormat))
				fmt.Fprintf(w, `{"event":"message","time":%d,"message":%q}`, now.Add(-ago).Unix(), token)
			})
			if taps, err := p.Collect(t.Context(), ticket); err != nil || len(taps) != want {
				t.Errorf("a tap %v ago on a clock off by %v: got %v, %v", ago, skew, taps, err)
			}
		}
	}
}

func TestAnAnswerSurvivesALostConnection(t *testing.T) {
	t.Parallel()
	p, server := connect(t)
	answers := make(chan phone.Answer)
	go func() {
		answer, _ := p.Ask(t.Context(), question, time.Now().Add(time.Minute))
		answers <- answer
	}()
	n := shown(t, server)
	server.Break(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	server.CloseClientConnections()
	server.Break(nil)
	must(t, n.Tap("Yes"))
	if answer := <-answers; answer != phone.AllowOnce {
		t.Errorf("got %q", answer)
	}
}

func TestAPassingInternalErrorLosesNoNotification(t *testing.T) {
	p, server := connect(t)
	server.Break(func(w http.ResponseWriter, _ *http.Request) {
		server.Break(nil)
		w.WriteHeader(http.StatusInternalServerError)
	})
	must(t, p.Send(t.Context(), question.Ticket("", time.Now().Add(time.Minute)), question))
	if n := shown(t, server); n.Buttons() != "Yes|No" {
		t.Errorf("got %+v", n)
	}
}

func TestAFailingServerIsNoAnswer(t *testing.T) {
	t.Parallel()
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	t.Cleanup(elsewhere.Close)
	for want, fault := range map[string]http.HandlerFunc{
		"rate limit": func(w http.ResponseWriter, r *http.Request) { http.Error(w, r.URL.Path, http.StatusTooManyRequests) },
		"redirect": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, elsewhere.URL, http.StatusTemporaryRedirect)
		},
		"no answer in":      func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"cannot reach":      func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"as an ntfy server": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Log in to the Wi-Fi") },
		"attachment":        func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"id":"a","attachment":{}}`) },
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			p, server := connect(t)
			server.Break(fault)
			answer, err := p.Ask(t.Context(), question, time.Now().Add(time.Minute))
			if answer != "" || err == nil || !strings.Contains(err.Error(), want) {
				t.Fatalf("got %q, %v", answer, err)
			}
			if text := err.Error(); strings.Contains(text, "gitvow-") || strings.Contains(text, "tk_") {
				t.Errorf("the error tells a secret: %s", text)
			}
		})
	}
}

func TestAnUnansweredQuestionIsWithdrawn(t *testing.T) {
	t.Parallel()
	p, server := connect(t)
	if _, err := p.Ask(t.Context(), question, time.Now().Add(time.Second)); !errors.Is(err, phone.ErrUnanswered) {
		t.Errorf("got %v", err)
	}
	if showing := phonetest.Showing(server.Events()); len(showing) > 0 {
		t.Errorf("still showing %v", showing)
	}
}

func TestAddresses(t *testing.T) {
	for server, want := range map[string]string{
		"ntfy.example.com":          "ntfy://ntfy.example.com/TOPIC",
		"https://example.com/ntfy/": "ntfy://example.com/ntfy/TOPIC",
		"http://127.0.0.1:2586":     "ntfy://127.0.0.1:2586/TOPIC?secure=false",
	} {
		p, err := phone.New(server, "")
		if got := strings.Replace(p.AppLink(), p.Topic, "TOPIC", 1); err != nil || got != want {
			t.Errorf("%s: got %s, %v", server, got, err)
		}
	}
	for _, server := range []string{"", "https://", "file:///x", "https://a:b@example.com", "https://example.com?auth=x"} {
		if _, err := phone.New(server, ""); err == nil {
			t.Errorf("%q was taken", server)
		}
	}
}
