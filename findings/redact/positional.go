package redact

import "strings"

// positional returns the secret that a well-known command takes as its last
// operand, if the word that ends at an offset names such a command.
func (r *reader) positional(word string, end int) span {
	fewest := 0                    // operands, when the secret is among them
	switch strings.ToLower(word) { // on Windows, any case runs the command
	case "htpasswd", "mosquitto_passwd":
		if line := r.operands(end); line.batch && line.count >= 2 {
			return line.last
		}
	case "add-authtoken", "authtoken", "mkpasswd":
		fewest = 1
	case "wpa_passphrase", "add_user", "change_password", "authenticate_user":
		fewest = 2
	case "convertto-securestring":
		fewest = 1
	case "setx":
		return r.setting(end)
	case "setenvironmentvariable":
		return r.secondArgument(end)
	case "login":
		if r.previous == "vault" || r.previous == "bao" {
			fewest = 1
		}
	case "unseal":
		if r.previous == "operator" {
			fewest = 1
		}
	case "passwd":
		if r.previous == "openssl" {
			fewest = 1
		}
	case "password":
		if r.flag == "-p" && r.attached { // mysqladmin
			fewest = 1
		}
	case "auth":
		if r.flag == "-a" { // redis-cli
			fewest = 1
		}
	case "set":
		if r.previous == "alias" { // MinIO's mc
			fewest = 4
		}
		if r.previous == "config" {
			return r.setting(end)
		}
	}
	if fewest == 0 {
		return span{}
	}
	line := r.operands(end)
	namesMethod := word == "login" && line.method
	if line.count < fewest || namesMethod {
		return span{}
	}
	return line.last
}

// setting returns the value of "config set NAME VALUE", if an option or the name says that it is a secret.
func (r *reader) setting(end int) span {
	line := r.operands(end)
	if line.count == 2 && line.secret {
		return line.last
	}
	return span{}
}

// secondArgument returns the value in ("NAME", "VALUE"), if the name says that it is a secret.
func (r *reader) secondArgument(end int) span {
	at := end + run(r.text[end:], func(c byte) bool { return c == '(' || isQuote(c) })
	name := r.text[at : at+run(r.text[at:], isWord)]
	at += len(name)
	rest, found := strings.CutPrefix(r.text[at+run(r.text[at:], isQuote):], ",")
	if !found || !SecretName(name) {
		return span{}
	}
	return r.argument(len(r.text) - len(rest))
}

// operands is the rest of one simple command.
type operands struct {
	count  int
	last   span
	batch  bool // it has the option -b
	secret bool // it has Pulumi's --secret, or its first operand is the name of a secret
	method bool // it has vault's -method, whose secrets are named
}

func (r *reader) operands(at int) (line operands) {
	const mostWords = 12 // keeps the work linear
	for range mostWords {
		gap := run(r.text[at:], isBlank)
		at += gap
		word := r.text[at : at+wordLength(r.text[at:])]
		if gap == 0 || word == "" || word[0] == '#' || strings.HasPrefix(r.text[at+run(word, isDigit):], ">") {
			break
		}
		if word[0] == '-' {
			bundlesB := !strings.HasPrefix(word, "--") && strings.Contains(word, "b")
			line.batch = line.batch || bundlesB
			line.method = line.method || strings.Contains(word, "-method")
			line.secret = line.secret || word == "--secret"
		} else {
			name := word[strings.LastIndexAny(word, ":.")+1:]
			namesSecret := line.count == 0 && SecretName(strings.Trim(name, `_"'`))
			line.secret = line.secret || namesSecret
			line.count++
			line.last = r.value(at)
		}
		at += len(word)
	}
	return line
}

// wordLength returns the length of the shell word that starts text.
func wordLength(text string) int {
	var open byte
	return run(text, func(c byte) bool {
		switch {
		case open == 0 && isQuote(c):
			open = c
		case open == c:
			open = 0
		case open == 0:
			return c > ' ' && strings.IndexByte(delimiters, c) < 0
		}
		return c != '\n'
	})
}
