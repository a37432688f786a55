package redact

import "strings"

// quoting follows a shell's quotes through a text, from left to right.
type quoting struct {
	at   int
	open byte // the quote that is open there, '#' in a comment, or 0
	lost bool // it has passed a construct that has quoting rules of its own
}

func (q *quoting) advance(text string, to int) {
	for ; q.at < to; q.at++ {
		rest := text[q.at:]
		switch c := rest[0]; {
		case q.open == '#' && c == '\n', q.open != '#' && q.open != 0 && c == q.open:
			q.open = 0
		case q.open == '#' || q.open == '\'':
			q.lost = q.lost || strings.HasPrefix(rest, `\'`)
		case c == '\\':
			q.at++
		case c == '`', q.open == 0 && strings.HasPrefix(rest, "<<"), q.open != 0 && strings.HasPrefix(rest, "$("):
			q.lost = true
		case q.open == 0 && isQuote(c), q.open == 0 && c == '#':
			q.open = c
		}
	}
}

// quoted returns the value that the quote at an offset seems to open. A quote
// that is misread would hide the commands after it, so the value spans lines
// only if the quote surely opens a string, and no separator if it may close one.
func (r *reader) quoted(at int) span {
	r.shell.advance(r.text, at)
	stops := "\n"
	switch q := r.shell; {
	case q.at != at: // already passed, in a look ahead
	case q.open == r.text[at]:
		stops = "\n;&|"
	case q.open == 0 && !q.lost && strings.Contains(r.text[at+1:], r.text[at:at+1]):
		stops = ""
	}
	return r.within(at+1, r.text[at:at+1], stops)
}
