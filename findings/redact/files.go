package redact

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Basis is how a credential was recognised.
type Basis int

// The bases, from the surest down.
const (
	ByIssuer Basis = iota // it begins as one issuer's tokens do
	ByShape               // it has a form that tests make up freely: a web token, or a password in a URL
	ByName                // it looks generated, and something named as a secret holds it
	InEnv                 // a .env file gives it to something named as a secret
)

// Credential is a literal secret in a file. Unlike what Text takes out of a command, it is never code.
type Credential struct {
	Value string
	Basis Basis
	What  string // such as "a GitHub token", unless it is known only by its name
	Host  string // that a URL's password is for
	Name  string // of what holds it
}

// File finds the credentials in the lines of one file, which it must be given in order.
type File struct {
	isEnv    bool
	isScript bool   // a .env file that a shell runs
	name     string // the last word that may name a value
}

// NewFile returns the reader of the file at a path.
func NewFile(file string) *File {
	name := strings.ToLower(path.Base(file))
	isCode := slices.Contains([]string{".js", ".mjs", ".ts", ".py", ".go", ".rb", ".php"}, path.Ext(name))
	isEnv := strings.HasPrefix(name, ".env") || strings.HasSuffix(name, ".env") || slices.Contains(loginFiles, name)
	return &File{isEnv: isEnv && !isCode, isScript: name == ".envrc"}
}

var (
	// loginFiles hold passwords as a .env file does.
	loginFiles = []string{".npmrc", ".pypirc", ".my.cnf", ".s3cfg", "credentials"}
	// fillers stand between a name and its value, as in `key: str = b"…"` and `name="key" value="…"`.
	fillers = []string{"string", "String", "str", "byte", "b", "r", "value", "default", "or", "new", "from", "Value"}
)

// Line returns the credentials in the next line, placeholders included. The work is linear.
func (f *File) Line(line string) []Credential {
	if !strings.HasPrefix(strings.TrimLeft(line, "+- \t"), "value:") { // Kubernetes names a value on the line before
		f.name = ""
	}
	var found []Credential
	var open byte        // the quote of the string that is being read
	const longest = 4096 // of a word in which something is looked for
	for at := 0; at < len(line); {
		var c Credential
		next := at + 1
		switch b := line[at]; {
		case isWord(b):
			next = at + run(line[at:], isWord)
			c = f.word(line[at:min(len(line), at+longest)], min(next-at, longest))
		case b == ':' && strings.HasPrefix(line[at:], "://"):
			c, next = inURL(line[at+len("://"):min(len(line), at+longest)]), at+len("://")
		case b == '\\':
			next++
		case b == open: // what stands between two strings is code
			open = 0
		case b == '`' || isQuote(b):
			open = cmp.Or(open, b)
			c = f.value(line[at:min(len(line), at+longest)])
		case b == '=' || b == ':' || b == '>':
			c = f.value(line[at:min(len(line), at+longest)])
		case b == ';':
			f.name = ""
		}
		if c.Value != "" {
			found = append(found, c)
			next = max(next, at+strings.Index(line[at:], c.Value)+len(c.Value))
			f.name = ""
		}
		at = next
	}
	return found
}

// word reads the word of some length that starts text.
func (f *File) word(text string, length int) Credential {
	if c := issued(text, length); c.Value != "" {
		c.Name = f.name
		return c
	}
	word := text[:length]
	if isBlank(text[min(length, len(text)-1)]) && (word == "Bearer" || word == "Basic") {
		value := text[length+1:]
		if value = value[:run(value, isBase64)]; generated(value) {
			return Credential{Value: value, Basis: ByName, Name: word}
		}
	}
	if len(word) > len("default") || !slices.Contains(fillers, word) {
		f.name = word
	}
	return Credential{}
}

// value reads what follows the quote or the sign of assignment that starts text.
func (f *File) value(text string) Credential {
	shortest := 12
	if f.isEnv {
		shortest = 4
	}
	if f.name == "" {
		return Credential{}
	}
	value := f.literal(text)
	if len(value) < shortest {
		return Credential{}
	}
	if c := issued(value, run(value, isWord)); c.Value != "" {
		c.Name = f.name
		return c
	}
	switch {
	case generated(value) && holdsSecret(f.name):
		return Credential{Value: value, Basis: ByName, Name: f.name}
	case f.isEnv && holdsSecret(f.name) && !isSetting(value):
		return Credential{Value: value, Basis: InEnv, Name: f.name}
	}
	return Credential{}
}

// literal returns the value after the first byte of text, or "" if that is no single word of data.
func (f *File) literal(text string) string {
	opening, rest := text[0], text[1:]
	if opening == '`' || isQuote(opening) {
		lowest := byte('!')
		if f.isEnv {
			lowest = ' '
		}
		length := run(rest, func(c byte) bool { return c != opening && c >= lowest })
		if length == len(rest) || rest[length] != opening {
			return ""
		}
		return rest[:length]
	}
	rest = rest[run(rest, isBlank):]
	if strings.HasPrefix(rest, "-") && opening == ':' { // ${NAME:-value}
		rest = rest[1:]
	}
	ends := "\"'`<>(){}[],;&|\\"
	if f.isEnv && !f.isScript {
		ends = "\"'`"
	}
	length := run(rest, func(c byte) bool { return c > ' ' && strings.IndexByte(ends, c) < 0 })
	isCall := length < len(rest) && strings.IndexByte("([{", rest[length]) >= 0
	if isCall || strings.HasPrefix(rest, "=") {
		return ""
	}
	return rest[:length]
}

// inURL returns the password, or the path of a webhook, in a URL after its scheme.
func inURL(url string) Credential {
	for _, hook := range webhooks {
		if rest, found := strings.CutPrefix(url, hook); found {
			secret := rest[:run(rest, func(c byte) bool { return isWord(c) || c == '/' || c == ':' })]
			host, _, _ := strings.Cut(hook, "/")
			return Credential{Value: secret, Basis: ByIssuer, What: "a webhook of " + host}
		}
	}
	authority := url[:run(url, func(c byte) bool { return c > ' ' && strings.IndexByte("/\"'`", c) < 0 })]
	at := strings.LastIndexByte(authority, '@')
	_, password, _ := strings.Cut(authority[:max(at, 0)], ":")
	if password == "" || isTemplate(password) {
		return Credential{}
	}
	host := authority[at+1:]
	host = cmp.Or(host[:run(host, func(c byte) bool { return isWord(c) || c == '.' })], "a server")
	return Credential{Value: password, Basis: ByShape, What: "a URL with a password for " + host, Host: host}
}

// holdsSecret is narrower than secretName, since a name that only mentions a secret is common in code.
func holdsSecret(name string) bool {
	lower := strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", ""))
	for _, open := range []string{"public", "publishable", "sitekey", "pagetoken", "nexttoken"} {
		if strings.Contains(lower, open) {
			return false
		}
	}
	lower = strings.TrimRight(strings.TrimSuffix(lower, "64"), "0123456789")
	for _, tail := range []string{"base", "hex", "value"} {
		lower = strings.TrimSuffix(lower, tail)
	}
	endings := []string{"password", "passwd", "passphrase", "secret", "secrets", "token", "key", "credential", "credentials"}
	last := strings.ToLower(name[strings.LastIndexAny(name, "_-")+1:])
	fits := slices.Contains(secretEndings, last) ||
		slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(lower, ending) })
	return fits && secretName(name, 0)
}

// isSetting reports whether the value in a .env file is a switch, a number, a path or an address.
func isSetting(value string) bool {
	isSwitch := slices.Contains([]string{"true", "false", "null", "none"}, strings.ToLower(value))
	isPath := strings.HasPrefix(value, "/") || strings.HasPrefix(value, "./") || strings.HasPrefix(value, "~/")
	isCount := len(value) < 6 && run(value, isDigit) == len(value)
	return isSwitch || isPath || isCount || isTemplate(value) || strings.Contains(value, "://") || value[0] == '#' ||
		strings.HasPrefix(value, "-----")
}

// isTemplate reports whether a value is filled in later, by a shell or a program.
func isTemplate(value string) bool {
	for _, mark := range []string{"${", "$(", "{{", "#{", "%s", "%v", "%(", "<%", "`"} {
		if strings.Contains(value, mark) {
			return true
		}
	}
	return isReference(value) || strings.IndexByte("{<[", value[0]) >= 0
}

// generated reports whether a value changes between small letters, capitals, digits and signs more often than words do.
func generated(value string) bool {
	const shortest, fewestChanges = 12, 4
	if len(value) < shortest || isTemplate(value) || strings.ContainsAny(value, " \\[]") || strings.Contains(value, "://") {
		return false
	}
	const small, capital, digit, sign, separator = 0, 1, 2, 3, 4
	changes, pairs, digits, last := 0, 0, 0, separator
	for _, c := range []byte(value) {
		class := sign
		switch {
		case c > '~':
			return false
		case isLower(c):
			class = small
		case isUpper(c):
			class = capital
		case isDigit(c):
			class = digit
			digits++
		case strings.IndexByte("_-./:", c) >= 0:
			class = separator
		}
		if class != separator && last != separator {
			pairs++
			beginsWord := last == capital && class == small
			if class != last && !beginsWord {
				changes++
			}
		}
		last = class
	}
	if digits == 0 {
		return len(value) >= 2*shortest && changes*4 > pairs
	}
	return changes >= fewestChanges && changes*4 >= pairs
}

func isBase64(c byte) bool { return isWord(c) || c == '+' || c == '/' || c == '=' }
