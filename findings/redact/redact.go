// Package redact takes secrets out of text before it is stored or sent anywhere.
//
// It knows a secret by its shape (a vendor's prefix, a private key) or by where
// it stands (after --password, in a URL, in an Authorization header). It takes
// only the secret: quotes, variables and command substitutions stay, so a
// redacted command still shows all that it runs. The work is one pass.
package redact

import (
	"cmp"
	"slices"
	"strings"

	"gitvow/findings/plain"
)

// Mark stands where a secret was.
const Mark = "[redacted]"

// Text returns s with every secret replaced by Mark.
func Text(s string) string { return withMarks(s, find(reader{text: s})) }

func withMarks(s string, secrets []span) string {
	if len(secrets) == 0 {
		return s
	}
	var out strings.Builder
	done := 0
	for _, secret := range secrets {
		if secret.start >= done {
			out.WriteString(s[done:secret.start])
			out.WriteString(Mark)
		}
		done = max(done, secret.end)
	}
	out.WriteString(s[done:])
	return out.String()
}

// Clip is plain.Clip for a text that may be redacted later. Half of a secret would not be
// known for one then, so a text that has to be cut loses its secrets now.
func Clip(s string, limit int) string {
	const lookahead = 4 << 10 // for the end of a secret that lies across the cut
	if plain.Clip(s, limit) == s {
		return s
	}
	return plain.Clip(Text(plain.Clip(s, limit+lookahead)), limit)
}

// Secrets returns what Text takes out of s.
func Secrets(s string) []string {
	var secrets []string
	for _, secret := range find(reader{text: s}) {
		secrets = append(secrets, s[secret.start:secret.end])
	}
	return secrets
}

// find returns where the secrets stand, in order. They may overlap.
func find(r reader) []span {
	for at := 0; at < len(r.text); {
		at = r.step(at)
	}
	slices.SortFunc(r.secrets, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	return r.secrets
}

type span struct{ start, end int }

type reader struct {
	text     string
	secrets  []span
	previous string // the word before this one
	flag     string // the short flag that takes a password in the command being read
	attached bool   // that flag's value can only be joined to it, as with mysql
	echoed   int    // where the arguments of this pipeline's echo start, or 0
	piped    bool   // the command being read takes a secret on its input
	shell    quoting
	code     *literals // nil unless the text is a program's source
}

// step reads what starts at an offset and returns the offset after it.
func (r *reader) step(at int) int {
	rest := r.text[at:]
	switch c := rest[0]; {
	case isWord(c):
		end := at + run(rest, isWord)
		next := r.word(at, end)
		r.previous = r.text[at:end]
		return max(next, end)
	case c == '\\':
		if len(rest) > 1 && strings.IndexByte("\nnrt", rest[1]) >= 0 {
			return at + 2
		}
	case r.piped && strings.HasPrefix(rest, "<<<"):
		return max(at+len("<<<"), r.take(r.argument(at+len("<<<"))))
	case c == ':' && strings.HasPrefix(rest, "://"):
		return r.url(at + len("://"))
	case c == '\n' || strings.HasPrefix(rest, "&&") || strings.HasPrefix(rest, "; "):
		r.flag, r.echoed, r.piped = "", 0, false
	}
	return at + 1
}

// word looks for a secret in or after one word, and returns where the secret ends, or 0.
func (r *reader) word(start, end int) int {
	if secret := shaped(r.text, start, end); secret.end > 0 {
		return r.take(secret)
	}
	word := r.text[start:end]
	if word[0] == '-' {
		if next := r.option(start, end); next > 0 {
			return next
		}
	} else if next := r.keyword(word, end); next > 0 {
		return next
	}
	return r.named(start, end)
}

func (r *reader) take(secret span) int {
	if secret.end <= secret.start {
		return 0
	}
	r.secrets = append(r.secrets, secret)
	return secret.end
}

// url takes the password, or a token that stands as the user, from the authority at an offset.
func (r *reader) url(at int) int {
	rest := r.text[at:]
	authority := rest[:run(rest, func(c byte) bool { return c > ' ' && strings.IndexByte("/\"'`", c) < 0 })]
	for _, hook := range webhooks {
		if strings.HasPrefix(rest, hook) {
			return max(at, r.take(r.bare(at+len(hook))))
		}
	}
	host := strings.LastIndexByte(authority, '@')
	if host < 0 {
		host = slashedPassword(rest, authority)
	}
	if host < 0 {
		return at
	}
	user, password, found := strings.Cut(rest[:host], ":")
	if looksLikeToken(user) {
		r.take(span{at, at + len(user)})
	}
	if found && !isReference(password) {
		r.take(span{at + len(user) + 1, at + host})
	}
	return at + host
}

// slashedPassword finds the "@" of a URL whose password holds an unescaped slash, or returns -1.
func slashedPassword(url, authority string) int {
	const longest = 128
	_, port, found := strings.Cut(authority, ":")
	if !found || run(port, isDigit) == len(port) || isReference(port) || authority[0] == '[' {
		return -1
	}
	url = url[:min(len(url), longest)]
	return strings.IndexByte(url[:run(url, func(c byte) bool { return c > ' ' && c != '"' && c != '\'' })], '@')
}

func looksLikeToken(user string) bool {
	return len(user) >= 20 && !isReference(user) && strings.ContainsAny(user, "0123456789")
}

// run returns the length of the start of s whose bytes all pass.
func run(s string, passes func(byte) bool) int {
	n := 0
	for n < len(s) && passes(s[n]) {
		n++
	}
	return n
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isLetter(c byte) bool { return isLower(c) || isUpper(c) }
func isWord(c byte) bool   { return isLetter(c) || isDigit(c) || c == '_' || c == '-' }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isQuote(c byte) bool  { return c == '"' || c == '\'' }
