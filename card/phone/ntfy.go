package phone

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
)

const (
	// patience is how long a server may take to answer a request.
	patience = 4 * time.Second
	// parting is the same for a withdrawal, which an answer or a dialog is waiting behind.
	parting = 2 * time.Second
	// maxResponse is far above what ntfy says about one message.
	maxResponse = 1 << 20
	// highPriority makes a phone vibrate and show the notification over other apps.
	highPriority = 4
)

var errSlow = fmt.Errorf("no answer in %v", patience)

// statusError is a server's refusal. It leaves out the server's own words, which may quote a topic.
type statusError struct {
	server string
	code   int
}

func (e statusError) Error() string {
	text := fmt.Sprintf("%s answered %d %s", e.server, e.code, http.StatusText(e.code))
	switch {
	case forbidden(e):
		return text + "; it wants an access token that may read and write the topics gitvow-* (see 'gitvow phone setup --help')"
	case e.code == http.StatusTooManyRequests:
		return text + "; its rate limit is used up for now"
	case e.code/100 == 3:
		return text + "; gitvow follows no redirect, so set the phone up with the server's final address"
	}
	return text
}

func forbidden(err error) bool {
	status, _ := errors.AsType[statusError](err)
	return status.code == http.StatusUnauthorized || status.code == http.StatusForbidden
}

func (p Phone) proxy(*http.Request) (*url.URL, error) {
	if p.Proxy == "" {
		return nil, nil
	}
	return url.Parse(p.Proxy)
}

// open starts a request whose body may go on until ctx ends.
//
// ntfy answers 500 while another request has its message cache locked, so that is tried again.
// Repeating does no harm: a notification replaces the one with its sequence id.
func (p Phone) open(ctx context.Context, method, path, body string) (*http.Response, error) {
	const tries, pause = 3, 50 * time.Millisecond
	ctx, cancel := context.WithCancelCause(ctx)
	defer time.AfterFunc(patience, func() { cancel(errSlow) }).Stop()
	for try := 1; ; try++ {
		response, err := p.roundTrip(ctx, method, path, body)
		if try == tries || !errors.Is(err, statusError{p.Server, http.StatusInternalServerError}) {
			return response, err
		}
		time.Sleep(pause)
	}
}

// roundTrip uses a bare transport, which follows no redirect.
func (p Phone) roundTrip(ctx context.Context, method, path, body string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, p.Server+"/"+path, strings.NewReader(body))
	if err != nil {
		return nil, errors.New("the server's address is not valid; run 'gitvow phone setup' again")
	}
	if p.AccessToken != "" {
		request.Header.Set("Authorization", p.authorization())
	}
	response, err := (&http.Transport{Proxy: p.proxy, DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return nil, fmt.Errorf("cannot reach %s: %w", p.Server, err)
	}
	if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, statusError{p.Server, response.StatusCode}
	}
	return response, nil
}

func (p Phone) authorization() string { return "Bearer " + p.AccessToken }

// exchange makes a request and returns the whole response.
func (p Phone) exchange(ctx context.Context, method, path, body string) ([]byte, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errSlow)
	defer cancel()
	response, err := p.open(ctx, method, path, body)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return io.ReadAll(io.LimitReader(response.Body, maxResponse))
}

type publication struct {
	Topic      string   `json:"topic"`
	SequenceID string   `json:"sequence_id"`
	Title      string   `json:"title"`
	Message    string   `json:"message"`
	Priority   int      `json:"priority"`
	Actions    []action `json:"actions,omitempty"`
}

type action struct {
	Action  string            `json:"action"`
	Label   string            `json:"label"`
	URL     string            `json:"url"`
	Method  string            `json:"method"`
	Headers map[string]string `json:"headers,omitempty"`
	Body    string            `json:"body"`
	Clear   bool              `json:"clear"`
}

// Send publishes a ticket's message. After an error it may have arrived all the same.
func (p Phone) Send(ctx context.Context, t Ticket, m Message) error {
	// ntfy would decode a title as it does a mail header.
	title := strings.ReplaceAll(m.Title, "=?", "= ?")
	text := m.Body + "\n\nAnswer by " + t.Until.Local().Format("15:04 MST") + "."
	out := publication{Topic: p.Topic, SequenceID: t.ID, Title: title, Message: text, Priority: highPriority}
	for _, button := range m.Buttons {
		post := action{Action: "http", Label: button.Label, URL: p.Server + "/" + p.ReplyTopic, Method: http.MethodPost, Body: p.token(t, button.Answer), Clear: true}
		if p.ButtonsLogIn {
			post.Headers = map[string]string{"Authorization": p.authorization()}
		}
		out.Actions = append(out.Actions, post)
	}
	body, err := json.Marshal(out)
	if err != nil {
		return err
	}
	receipt, err := p.exchange(ctx, http.MethodPost, "", string(body))
	switch {
	case err != nil:
		return err
	case !gjson.GetBytes(receipt, "id").Exists():
		return fmt.Errorf("%s does not answer as an ntfy server does", p.Server)
	case gjson.GetBytes(receipt, "attachment").Exists():
		return fmt.Errorf("%s turned the message into an attachment; its message-size-limit must be at least 4k", p.Server)
	}
	return nil
}

// Withdraw takes notifications off the phone. It takes no context, since it is what follows the end of one.
func (p Phone) Withdraw(tickets ...Ticket) error {
	ctx, cancel := context.WithTimeout(context.Background(), parting)
	defer cancel()
	var all errgroup.Group
	for _, t := range tickets {
		all.Go(func() error {
			_, err := p.exchange(ctx, http.MethodDelete, p.Topic+"/"+url.PathEscape(t.ID), "")
			return err
		})
	}
	return all.Wait()
}
