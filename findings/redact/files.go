package redact

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"gitvow/findings/plain"
)

// Basis is how a credential was recognised.
type Basis int

// The bases, from the surest down.
const (
	ByIssuer Basis = iota // it begins as one issuer's tokens do
	ByShape               // it has a form that tests make up freely: a web token, or a password in a URL
	ByName                // it looks generated, and something named as a secret holds it
	InEnv                 // a .env file gives it to something named as a secret
	Doubtful              // it looks generated and stands in a .env file, but may be an id
)

// Credential is a literal secret in a file. Unlike what Text takes out of a command, it is never code.
type Credential struct {
	Value string
	at    int // in its line
	Basis Basis
	What  string // such as "a GitHub token", unless it is known only by its name
	Host  string // that a URL's password is for
	Name  string // of what holds it
}

// File finds the credentials in the lines of one file, which it must be given in order.
type File struct {
	isEnv    bool
	isScript bool // a .env file that a shell runs
	isCode   bool
	name     string // the last word that may name a value
}

// NewFile returns the reader of the file at a path.
func NewFile(file string) *File {
	name := strings.ToLower(path.Base(file))
	isCode := slices.Contains(codeExtensions, path.Ext(name))
	isEnv := strings.HasPrefix(name, ".env") || strings.HasSuffix(name, ".env") || slices.Contains(loginFiles, name)
	return &File{isEnv: isEnv && !isCode, isScript: name == ".envrc", isCode: isCode}
}

var (
	codeExtensions = []string{
		".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".vue", ".svelte", ".py", ".go", ".rb", ".php", ".java", ".kt",
		".cs", ".rs",
	}
	// loginFiles hold passwords as a .env file does.
	loginFiles    = []string{".npmrc", ".pypirc", ".my.cnf", ".s3cfg", "credentials"}
	holderEndings = []string{
		"password", "passwd", "passphrase", "pass", "pwd", "pw", "secret", "secrets", "token", "key", "keys",
		"key_base", "credential", "credentials", "auth", "authorization", "pat", "jwt",
	}
	// openNames are those of keys and digests that are meant to be seen.
	openNames = []string{
		"public", "publishable", "site_key", "sitekey", "anon_key", "page_token", "pagetoken", "hashed",
	}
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
		if isIdle(line[at]) {
			at++
			continue
		}
		var c Credential
		next, ahead := at+1, line[at:min(len(line), at+longest)]
		switch b := line[at]; {
		case isWord(b):
			next = at + run(line[at:], isWord)
			c = f.word(ahead, min(next-at, longest))
		case b == ':' && strings.HasPrefix(line[at:], "://"):
			c, next = inURL(ahead[len("://"):]), at+len("://")
		case b == '\\':
			next++
		case b == open: // what stands between two strings is code
			open = 0
		case b == '`' || isQuote(b):
			open = cmp.Or(open, b)
			c = f.value(ahead)
		case b == '=' || b == ':' || b == '>':
			c = f.value(ahead)
			if f.isCode && open == 0 && c.Basis == ByName && isIdentifier(c.Value) {
				c = Credential{}
			}
		case b == ';':
			f.name = ""
		}
		if c.Value != "" {
			c.at += at
			c.at += strings.Index(line[c.at:], c.Value)
			found = append(found, c)
			next = max(next, c.at+len(c.Value))
			f.name = ""
		}
		at = next
	}
	return found
}

// isIdle reports whether a byte is one of the commonest that begin nothing.
func isIdle(c byte) bool {
	return c == ' ' || c == '.' || c == ',' || c == '(' || c == ')' || c == '{' || c == '}'
}

// word reads the word of some length that starts text.
func (f *File) word(text string, length int) Credential {
	if c := issued(text, length); c.Value != "" {
		c.Name = f.name
		return c
	}
	word := text[:length]
	isScheme := word == "Bearer" || word == "Basic"
	if isBlank(text[min(length, len(text)-1)]) && isScheme {
		value := text[length+1:]
		value = value[:run(value, isBase64)]
		if generated(value) {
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
	shortest := 10
	if f.isEnv {
		shortest = 4
	}
	if len(text) <= shortest {
		return Credential{}
	}
	isHolder := holdsSecret(f.name)
	if !isHolder && !f.isEnv {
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
	case isHolder && generated(value), isStrongPassword(value) && hasSuffixFold(f.name, "password"):
		return Credential{Value: value, Basis: ByName, Name: f.name}
	case !f.isEnv || isSetting(value):
	case isHolder:
		return Credential{Value: value, Basis: InEnv, Name: f.name}
	case generated(value):
		return Credential{Value: value, Basis: Doubtful, Name: f.name}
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
	user, password, _ := strings.Cut(authority[:max(at, 0)], ":")
	if password == "" || isTemplate(password) {
		return Credential{}
	}
	host := authority[at+1:]
	host = cmp.Or(host[:run(host, func(c byte) bool { return isWord(c) || c == '.' })], "a server")
	what := "a URL with a password for " + host
	return Credential{Value: password, Basis: ByShape, What: what, Host: host, at: len("://") + len(user)}
}

// holdsSecret is narrower than secretName, since a name that only mentions a secret is common in code.
func holdsSecret(name string) bool {
	stem := name
	if last := len(name) - 1; last >= 0 && !isLetter(name[last]) {
		stem = strings.TrimRight(name, "0123456789_")
	}
	if stem == "" {
		return false
	}
	for _, ending := range holderEndings {
		mayEndSo := ending[len(ending)-1] == stem[len(stem)-1]|('a'-'A') // spares most endings the full comparison
		if mayEndSo && hasSuffixFold(stem, ending) {
			return secretName(stem, 0) && !plain.Mentions(strings.ToLower(name), openNames...)
		}
	}
	return false
}

// isIdentifier reports whether a value without quotes is a name in code, such as v2ApiKeyAuth. A key that stands in a
// comment or in a string of many lines has more digits.
func isIdentifier(value string) bool {
	const mostDigits = 3
	digits := 0
	for _, c := range []byte(value) {
		if isDigit(c) {
			digits++
		}
	}
	return digits > 0 && digits <= mostDigits && !isDigit(value[0]) && !strings.ContainsAny(value, "+/=-")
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
	hasMark := plain.Mentions(value, "${", "$(", "{{", "#{", "%s", "%v", "%(", "<%", "`")
	return hasMark || isReference(value) || strings.IndexByte("{<[", value[0]) >= 0
}

// generated reports whether a value changes between small letters, capitals, digits and signs more often than words do.
func generated(value string) bool {
	const shortest, fewestChanges = 12, 4
	// What follows a string's closing quote is code, as in ").toString(".
	isText := strings.ContainsAny(value, " ,\\[]") || strings.Contains(value, "://") || strings.HasPrefix(value, ").")
	if len(value) < shortest || isText || isTemplate(value) {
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

// isStrongPassword reports whether a value has all that a form would ask of a password, though it may be made of words.
func isStrongPassword(value string) bool {
	mixesCases := value != strings.ToLower(value) && value != strings.ToUpper(value)
	isText := isTemplate(value) || strings.ContainsAny(value, " \\[]()/")
	return mixesCases && !isText && strings.ContainsAny(value, "0123456789") && strings.ContainsAny(value, "!@#$%&*")
}

func isBase64(c byte) bool { return isWord(c) || c == '+' || c == '/' || c == '=' }
