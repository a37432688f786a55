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
	// maxBody bounds a body's size as a JSON string. ntfy itself takes 4,096 bytes, but cuts the body
	// short to fit a whole message, buttons included, into the 4,000 that a push service carries.
	maxBody  = 2600
	maxTitle = 80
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
func (e excerpt) compose(notes []string, so string) (string, bool) {
	const maxNote = 300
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

func fits(body string) bool {
	encoded, _ := json.Marshal(body) // a string always encodes
	return len(encoded) <= maxBody
}

func titleOf(text string) string { return plain.Clip(plain.Line(redact.Text(text)), maxTitle) }
