package phone

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"gitvow/findings/disk"
)

// PublicServer is the ntfy server of those who host none.
const PublicServer = "https://ntfy.sh"

// Phone is the way to one person's phone. All of it but Server is secret.
type Phone struct {
	Server      string `json:"server"`
	AccessToken string `json:"access_token,omitempty"`
	// Proxy is the one that was in force at setup. Later environments are an agent's or a repository's to change.
	Proxy      string `json:"proxy,omitempty"`
	Topic      string `json:"topic"`
	ReplyTopic string `json:"reply_topic"`
	Key        string `json:"key"` // derives the buttons' tokens; never leaves the machine
	// ButtonsLogIn means that the reply topic takes no anonymous post, so the buttons carry the access token.
	ButtonsLogIn bool `json:"buttons_log_in,omitempty"`
	// Private means that the topic could not be read anonymously at setup, so no push service carries its messages.
	Private bool `json:"private,omitempty"`
}

// File holds a user's phone, if they have set one up.
func File(home string) disk.File[Phone] {
	return disk.File[Phone]{Path: disk.PhoneFile(home), Durability: disk.Durable}
}

// Load returns a user's phone, and whether they have one.
func Load(home string) (Phone, bool, error) {
	p, found, err := File(home).Load()
	incomplete := p.Server == "" || p.Topic == "" || p.ReplyTopic == "" || p.Key == ""
	if found && incomplete {
		return Phone{}, false, fmt.Errorf("%s is incomplete; run 'gitvow phone setup' again", File(home).Path)
	}
	return p, found, err
}

// New returns a phone with fresh topics and a fresh key. It contacts nobody.
func New(server, accessToken string) (Phone, error) {
	if !strings.Contains(server, "://") {
		server = "https://" + server
	}
	address, err := url.Parse(strings.TrimRight(server, "/"))
	switch {
	case err != nil, address.Hostname() == "", address.Scheme != "https" && address.Scheme != "http":
		return Phone{}, errors.New("the server must be an address such as https://ntfy.example.com")
	case address.User != nil || address.RawQuery != "" || address.Fragment != "":
		return Phone{}, errors.New("the server's address must hold no password or query; give an access token instead")
	case strings.ContainsFunc(accessToken, func(r rune) bool { return r <= ' ' || r > '~' }):
		return Phone{}, errors.New("that is not an access token; ntfy's are one word that starts with tk_")
	}
	topic := func(prefix string) string { return prefix + strings.ToLower(rand.Text()) }
	p := Phone{Server: address.String(), AccessToken: accessToken, Topic: topic("gitvow-"), ReplyTopic: topic("gitvow-reply-"), Key: rand.Text()}
	proxy, err := http.ProxyFromEnvironment(&http.Request{URL: address})
	if proxy != nil {
		p.Proxy = proxy.String()
	}
	return p, err
}

// WebLink opens the notifications' topic in ntfy's web app.
func (p Phone) WebLink() string { return p.Server + "/" + p.Topic }

// AppLink subscribes ntfy's Android app to the notifications' topic.
func (p Phone) AppLink() string {
	if address, insecure := strings.CutPrefix(p.WebLink(), "http://"); insecure {
		return "ntfy://" + address + "?secure=false"
	}
	return "ntfy://" + strings.TrimPrefix(p.WebLink(), "https://")
}

// Prove makes a round trip in which it presses the button itself, and returns
// the phone with what that taught it about the server's access control.
func (p Phone) Prove(ctx context.Context) (Phone, error) {
	ctx, cancel := context.WithTimeout(ctx, 4*patience)
	defer cancel()
	replies, err := p.Listen(ctx)
	if err != nil {
		return p, err
	}
	m := Message{Title: "gitvow", Body: "Checking the server.", Buttons: []Button{{"OK", AllowOnce}}}
	ticket := m.Ticket("", time.Now().Add(4*patience))
	if p.Private, err = p.isPrivate(ctx); err != nil {
		return p, err
	}
	if p.ButtonsLogIn, err = p.press(ctx, p.token(ticket, AllowOnce)); err != nil {
		return p, err
	}
	if err := p.Send(ctx, ticket, m); err != nil {
		return p, err
	}
	if err := p.Withdraw(ticket); err != nil {
		return p, fmt.Errorf("withdrawing a notification failed, so the server may be too old (ntfy 2.21 works): %w", err)
	}
	if _, err := replies.Next(ticket); err != nil {
		return p, fmt.Errorf("%s took a reply and did not deliver it; a proxy in front of it must not buffer responses: %w", p.Server, err)
	}
	return p, nil
}

func (p Phone) isPrivate(ctx context.Context) (bool, error) {
	if p.AccessToken == "" {
		return false, nil
	}
	p.AccessToken = ""
	_, err := p.exchange(ctx, http.MethodGet, p.Topic+"/json?poll=1", "")
	if forbidden(err) {
		return true, nil
	}
	return false, err
}

// press posts a token as a button would, and reports whether that took the access token.
func (p Phone) press(ctx context.Context, token string) (loggedIn bool, err error) {
	anyone := p
	anyone.AccessToken = ""
	_, err = anyone.exchange(ctx, http.MethodPost, p.ReplyTopic, token)
	if !forbidden(err) || p.AccessToken == "" {
		return false, err
	}
	if !p.Private {
		return false, errors.New("this server lets anyone read but not post, so the buttons would give your access token away; " +
			"on the server, run: ntfy access everyone 'gitvow-reply-*' write-only")
	}
	_, err = p.exchange(ctx, http.MethodPost, p.ReplyTopic, token)
	return true, err
}
