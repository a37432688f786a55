package phone

import (
	"encoding/json"
	"slices"
	"sort"
	"strings"

	"gitvow/card"
	"gitvow/findings/plain"
	"gitvow/findings/redact"
)

const (
	// maxBody bounds a body's size as a JSON string. ntfy takes 4,096 bytes; more becomes an attachment.
	maxBody    = 2600
	maxTitle   = 80
	maxButtons = 3
	// maxSource is more than could fit even once its secrets are out.
	maxSource = 16 * maxBody
)

// Why a message offers no way to say yes.
const (
	tooLong   = "It is too long to show whole"
	concealed = "Redaction hides more of it than a secret's value"
)

// excerpt is foreign text as a message shows it.
type excerpt struct {
	text string
	flaw string // why it is not all there, or ""
}

func excerptOf(source string) excerpt {
	e := excerpt{}
	if len(source) > maxSource {
		source, e.flaw = source[:maxSource], tooLong
	}
	e.text = plain.Block(redact.Text(source))
	if slices.ContainsFunc(redact.Secrets(source), card.CouldBeCode) {
		e.flaw = concealed
	}
	return e
}

// compose returns a body of the excerpt and then the notes, and whether all of the excerpt is in it.
// If not, it opens by saying why, and what follows from that.
func (e excerpt) compose(room int, notes []string, so string) (string, bool) {
	const maxNote = 200
	fits := func(body string) bool {
		const inAlert = 100 // bytes of it are pushed once more
		return jsonSize(body)+jsonSize(body[:min(len(body), inAlert)])/2 <= room
	}
	lines := []string{e.text, ""}
	for _, note := range notes {
		lines = append(lines, plain.Clip(plain.Line(redact.Text(note)), maxNote))
	}
	body := strings.TrimSpace(strings.Join(lines, "\n"))
	if e.flaw == "" && fits(body) {
		return body, true
	}
	if e.flaw == "" {
		e.flaw = tooLong
	}
	body = e.flaw + ", " + so + ".\n\n" + body
	if fits(body) {
		return body, false
	}
	return plain.Clip(body, sort.Search(maxBody, func(n int) bool { return !fits(plain.Clip(body, n+1)) })), false
}

// room returns the size, as a JSON string, of the longest body that reaches the phone uncut under a title.
//
// ntfy hands what anyone may read to a push service, in 4,000 bytes that hold the body and the buttons twice
// and the title three times. It cuts Android's copy of the body to fit. Of a private topic, phones fetch it whole.
func (p Phone) room(title string) int {
	const (
		pushed   = 4000
		envelope = 900 // the other fields, and the deadline
		button   = 200 // without its server
	)
	if p.Private || p.ButtonsLogIn {
		return maxBody
	}
	return (pushed-envelope-3*jsonSize(title))/2 - maxButtons*(button+len(p.Server))
}

func jsonSize(text string) int {
	encoded, _ := json.Marshal(text) // a string always encodes
	return len(encoded)
}

func titleOf(text string) string { return plain.Clip(plain.Line(redact.Text(text)), maxTitle) }
