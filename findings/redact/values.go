package redact

import (
	"slices"
	"strings"

	"gitvow/findings/plain"
)

// delimiters end a value that has no quotes of its own.
const delimiters = "\"'`;&|<>()"

// named takes the value that follows a secret's name: NAME=value, "name": "value" or --name value.
func (r *reader) named(start, end int) int {
	name, before := r.text[start:end], byte(0)
	if start > 0 {
		before = r.text[start-1]
	}
	at := end
	if isQuote(before) {
		at += run(r.text[at:], func(c byte) bool { return c == '\\' })
		at += min(1, run(r.text[at:], isQuote))
	}
	gap := run(r.text[at:], isBlank)
	separator := r.text[at+gap:]
	assigned := strings.HasPrefix(separator, "=") || strings.HasPrefix(separator, ":")
	takesOperand := strings.HasPrefix(name, "-") || r.previous == "set" || r.previous == "ENV"
	listed := gap > 0 && takesOperand
	hasNoValue := !assigned && !listed
	isTestResult := name == "PASS" && strings.HasPrefix(separator, ":")
	if hasNoValue || isTestResult {
		return 0
	}
	at += gap
	if !secretName(name, before) {
		return r.keyed(name, at)
	}
	if !assigned {
		return r.glued(r.take(r.argument(at)))
	}
	operator := separator[:run(separator, func(c byte) bool { return c == '=' || c == ':' || c == '>' })]
	at += len(operator)
	if isMemberOrSwitch(operator, r.text[at:]) || isRight(name, operator, r.text[at:]) {
		return 0
	}
	if value := at + run(r.text[at:], isBlank); r.isExpression(value) {
		r.take(r.literalIn(value))
		return 0
	}
	if operator == "=" && gap == 0 {
		return r.glued(r.take(r.assignment(at, before)))
	}
	return r.take(r.field(name, at+run(r.text[at:], isBlank), before))
}

// isMemberOrSwitch reports whether what follows a secret's name is a member, as in Token::class, or just a switch or
// a wildcard.
func isMemberOrSwitch(operator, rest string) bool {
	rest = rest[run(rest, isBlank):]
	word := rest[:run(rest, func(c byte) bool { return c > ' ' && strings.IndexByte(",;)", c) < 0 })]
	isMember := operator == "::" && run(word, isLetter) == len(word)
	return isMember || slices.Contains([]string{"true", "false", "True", "False", "null", "nil", "None", "*"}, word)
}

// isRight reports whether what follows a secret's name says what may be done with such
// secrets, as in the scope org:secret:read and the permission "id-token: write".
func isRight(name, operator, rest string) bool {
	const levels = " read write none include omit same-origin "
	if operator != ":" {
		return false
	}
	gap := run(rest, isBlank)
	word := rest[gap:]
	word = word[:run(word, func(c byte) bool { return c > ' ' && strings.IndexByte(delimiters+",]}\\", c) < 0 })]
	if gap > 0 || plain.Mentions(strings.ToLower(name), "pass", "pw") {
		return strings.Contains(levels, " "+word+" ")
	}
	return word != "" && isLetter(word[0]) && Common(word)
}

// keyed takes the value of something named as a key, if it looks generated. Most keys are names or files.
func (r *reader) keyed(name string, at int) int {
	const shortest = 16
	if !hasSuffixFold(name, "key") {
		return 0
	}
	at += run(r.text[at:], func(c byte) bool { return c == '=' || c == ':' || isBlank(c) || isQuote(c) })
	value := r.text[at : at+run(r.text[at:], isWord)]
	if longestAlphanumeric(value) < shortest || !strings.ContainsAny(value, "0123456789") {
		return 0
	}
	return r.take(span{at, at + len(value)})
}

// glued takes the pieces that quotes join to a value which ended at an offset, and returns where they end.
func (r *reader) glued(end int) int {
	for end > 0 {
		quotes := run(r.text[end:], func(c byte) bool { return isQuote(c) || c == '\\' })
		next := r.text[end+quotes:]
		if quotes == 0 || next == "" || !isWord(next[0]) || r.text[end+quotes-1] == '\\' {
			break
		}
		end = r.take(r.bare(end + quotes))
	}
	return end
}

// assignment returns the value of NAME=value, given the byte before NAME.
func (r *reader) assignment(at int, before byte) span {
	if isQuote(before) && slices.Contains(takesAssignment, r.previous) {
		return r.until(at, string(before))
	}
	if rest := r.text[at:]; len(rest) > 1 && isQuote(rest[0]) && isBlank(rest[1]) {
		return span{} // the quote closes a string, as in grep "token=" file
	}
	return r.value(at)
}

// field returns the value of a header, or of a name in JSON, YAML or code.
func (r *reader) field(name string, at int, before byte) span {
	rest := r.text[at:]
	first := rest[:run(rest, isLetter)]
	after := rest[len(first):]
	switch {
	case strings.HasPrefix(rest, `" `) || strings.HasPrefix(rest, "' "):
		return span{}
	case hasSuffixFold(name, "cookie") && first != "":
		return r.until(at, quoteOr(before, "\n"))
	case strings.HasPrefix(after, " ") && slices.Contains(schemes, strings.ToLower(first)):
		return r.bare(at + len(first) + 1)
	case first != "" && strings.HasPrefix(after, "("):
		return span{} // a call in code
	case first != "" && len(first) < 12 && len(after) > 1 && after[0] == ' ' && isLower(after[1]) &&
		isBlank(r.text[at-1]) && !strings.EqualFold(name, "password"):
		return span{} // a sentence
	case strings.HasPrefix(rest, "{"), strings.HasPrefix(rest, "["), name == "secrets" && first == "inherit":
		return span{}
	}
	return r.value(at)
}

func quoteOr(c byte, otherwise string) string {
	if isQuote(c) {
		return string(c)
	}
	return otherwise
}

// argument returns the next argument of a command, unless it is an option.
func (r *reader) argument(at int) span {
	at += run(r.text[at:], isBlank)
	if strings.HasPrefix(r.text[at:], "\\\n") {
		at += 2 + run(r.text[at+2:], isBlank)
	}
	if strings.HasPrefix(r.text[at:], "-") {
		return span{}
	}
	return r.value(at)
}

// value returns the text of a quoted or bare value.
func (r *reader) value(at int) span {
	rest := r.text[at:]
	switch {
	case strings.HasPrefix(rest, `\"`):
		return r.until(at+2, `\"`)
	case strings.HasPrefix(rest, "$'"):
		return r.quoted(at + 1)
	case rest != "" && isQuote(rest[0]):
		return r.quoted(at)
	}
	return r.bare(at)
}

// until returns the text up to a closing quote on the same line, or else the first word.
func (r *reader) until(at int, closer string) span { return r.within(at, closer, "\n") }

// within returns the text up to a closing quote, or only the first word if one of stops comes sooner.
func (r *reader) within(at int, closer, stops string) span {
	expands := closer != "'"
	if expands && isReference(r.text[at:]) {
		return r.fallback(at)
	}
	for end := at; end < len(r.text); end++ {
		rest := r.text[end:]
		switch {
		case strings.HasPrefix(rest, closer), expands && rest[0] == '`', expands && strings.HasPrefix(rest, "$("):
			return span{at, end}
		case strings.IndexByte(stops, rest[0]) >= 0:
			return r.bare(at)
		case rest[0] == '\\' && closer == `"`:
			end++
		}
	}
	return span{at, len(r.text)}
}

// bare returns the text up to white space or a delimiter.
func (r *reader) bare(at int) span {
	if isReference(r.text[at:]) {
		return r.fallback(at)
	}
	end := at
	for ; end < len(r.text); end++ {
		c, next := r.text[end], r.text[end+1:]
		substitutes := c == '$' && strings.HasPrefix(next, "(")
		if c == '\\' && next != "" && !isQuote(next[0]) && next[0] != '\n' {
			end++
		} else if c <= ' ' || c == '\\' || strings.IndexByte(delimiters, c) >= 0 || substitutes {
			break
		}
	}
	return span{at, end}
}

// fallback returns the text that a reference such as ${NAME:-text} falls back on, if it has any.
func (r *reader) fallback(at int) span {
	rest, braced := strings.CutPrefix(r.text[at:], "${")
	rest, found := strings.CutPrefix(rest[run(rest, isWord):], ":-")
	if !braced || !found {
		return span{}
	}
	start := len(r.text) - len(rest)
	return span{
		start, start + run(rest, func(c byte) bool { return c > ' ' && strings.IndexByte("}$"+delimiters, c) < 0 }),
	}
}

// isReference reports whether a value only says where the secret is, as $TOKEN does.
func isReference(value string) bool {
	if len(value) < 2 || value[0] != '$' {
		return false
	}
	return isLetter(value[1]) || strings.IndexByte("_{(", value[1]) >= 0
}

// secretName reports whether a variable, flag, header or key is named as those that hold secrets are.
func secretName(name string, before byte) bool {
	const longest = 80
	if len(name) > longest || name == "PWD" || strings.HasPrefix(name, "--no-") {
		return false
	}
	lower := strings.ReplaceAll(strings.ToLower(name), "-", "_")
	last := lower[strings.LastIndexByte(lower, '_')+1:]
	inQuery := before == '?' || before == '&'
	namesKey := last == "key" || last == "sig" || last == "signature"
	switch {
	case slices.ContainsFunc(harmlessEndings, func(ending string) bool { return strings.HasSuffix(lower, ending) }):
		return false
	case slices.Contains(secretEndings, last), strings.HasSuffix(lower, "token"), strings.Contains(lower, "_token_"):
		return true
	case inQuery && namesKey, strings.HasSuffix(name, "_KEY"):
		return true
	case strings.HasSuffix(lower, "tokens"): // as often a language model's
		return !plain.Mentions(lower, countedTokens...)
	case strings.HasSuffix(name, "_KEYS"):
		return true
	}
	joined := strings.ReplaceAll(lower, "_", "")
	if kind, isKey := strings.CutSuffix(strings.TrimSuffix(joined, "s"), "key"); isKey &&
		slices.ContainsFunc(secretKeys, func(secret string) bool { return strings.HasSuffix(kind, secret) }) {
		return true
	}
	return plain.Mentions(joined, secretParts...)
}

// SecretName reports whether a field with this name holds a secret.
func SecretName(name string) bool { return secretName(name, 0) }

func hasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && strings.EqualFold(s[len(s)-len(suffix):], suffix)
}

var (
	secretParts = []string{
		"password", "passwd", "passphrase", "secret", "apikey", "accesskey", "privatekey", "accountkey", "credential",
	}
	secretEndings = []string{
		"pass", "pwd", "pw", "pat", "auth", "authorization", "cookie", "jwt", "bearer", "otp",
		"apikey", "pwds", "creds",
	}
	secretKeys = []string{
		"auth", "signing", "encryption", "master", "license", "licence", "session", "hmac", "subscription", "shared",
		"app", "admin", "webhook",
	}
	countedTokens = []string{
		"max", "min_", "num", "total", "input", "output", "prompt", "completion", "budget", "cache", "thinking",
		"reasoning", "context",
	}
	harmlessEndings = []string{
		"file", "path", "dir", "name", "_id", "_arn", "stdin", "_url", "type", "helper", "_hash", "secretsmanager",
	}
	schemes = []string{"bearer", "basic", "token", "digest", "negotiate", "apikey", "key", "bot", "oauth"}
	// takesAssignment are the words after which a quoted NAME=value is all one value, not a command.
	takesAssignment = []string{"-e", "--env", "env", "export", "--build-arg", "--set", "-var", "-F", "--data-urlencode"}
)
