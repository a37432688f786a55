package pattern

import (
	"strings"
	"unicode"
)

// Text is what patterns are matched against. It keeps the forms of itself that
// matching needs, so that many rules pay for each once. It is not for concurrent use.
type Text struct {
	Value string

	flattened, lowered string
}

// NewText prepares value for matching.
func NewText(value string) *Text { return &Text{Value: value} }

func (t *Text) flat() string {
	if t.flattened == "" {
		t.flattened = flatten(t.Value)
	}
	return t.flattened
}

func (t *Text) folded() string {
	if t.lowered == "" {
		t.lowered = fold(t.Value)
	}
	return t.lowered
}

// fold gives every spelling that a case-insensitive pattern treats as equal the same form.
func fold(s string) string {
	return strings.Map(func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }, s)
}

// plain reports whether Go and Python agree, on this text, about \w, \d, \s, \b and $.
func (t *Text) plain() bool {
	return !strings.HasSuffix(t.Value, "\n") && !strings.ContainsFunc(t.Value, func(r rune) bool {
		control := r < ' ' && r != '\t' && r != '\n' && r != '\r'
		return control || r > unicode.MaxASCII
	})
}
