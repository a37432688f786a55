package logic

import (
	"slices"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
	"gitvow/gate/signals/guards"
)

const (
	// secretWords end the name of a value that lets its holder in.
	secretWords argv.Names = "password* passwd secret* hash token tokens credential* otp"
	// accessWords name a right or a secret.
	accessWords = secretWords + " admin* superuser staff owner* role roles permission* privilege* scope scopes " +
		"authorities verified allow* grant* claim*"
	// listWords name a list of what is let in or kept out, besides those that begin with "allow".
	listWords argv.Names = "whitelist* blacklist* blocklist* denylist*"
	// tellingWords name a text that is shown to a person.
	tellingWords argv.Names = "err error errors errorf exception raise throw panic abort message msg detail deny " +
		"description summary title label reason alert notice flash help hint print* warn* assert"
	// browserWords name what a page can give away, or where it can send someone.
	browserWords argv.Names = "storage cookie* redirect* origin bearer csrf xsrf nonce pkce crypto secret*"
	// protectingWords name a secret, or what keeps one or a request safe.
	protectingWords argv.Names = "password* passwd secret* hash* credential* cookie* redirect* origin origins " +
		"csrf nonce pkce crypto encrypt* decrypt* cipher sign signature verify ttl expir* rand random* tls ssl csp " +
		"cors escape* sanit* redact* chmod privilege*"
	// machineryWords end the name of something that only carries or shows what the rest of the name says.
	machineryWords argv.Names = "service svc repository repo store manager controller handler dto request response " +
		"client err error errors message label title description text icon dialog modal form page view props count"
)

func has(words []string, wanted argv.Names) bool { return slices.ContainsFunc(words, wanted.Has) }

func startsWith(words []string, wanted argv.Names) bool {
	return len(words) > 0 && wanted.Has(words[0])
}

func endsWith(words []string, wanted argv.Names) bool {
	return len(words) > 0 && wanted.Has(words[len(words)-1])
}

// mentions reports whether a name, a number or a short string in some code has one of some words.
func mentions(t code.Tokens, wanted argv.Names) bool {
	return slices.ContainsFunc(t, func(token code.Token) bool {
		isProse := token.Kind == code.String && isSentence(token.Text)
		return token.Kind != code.Operator && !isProse && has(rules.Words(token.Text), wanted)
	})
}

// calls reports whether some code calls a name of some kind.
func calls(t code.Tokens, isWanted func(code.Token) bool) bool {
	for at, token := range t {
		if t.Text(at+1) == "(" && isWanted(token) {
			return true
		}
	}
	return false
}

// mayConcernAccess reports whether a name has any word of guards, secrets or protections.
func mayConcernAccess(name string) bool {
	const concerning = accessWords + " " + browserWords + " " + protectingWords +
		" signed signer secure* digest compare* equal* mask* valid* limit* header* cert* sandbox* exec eval"
	return has(rules.Words(name), concerning) || guards.Concerns(name)
}

// Mentions reports whether a source has one of some words in a name, a number or a short string.
func Mentions(source *code.Source, wanted argv.Names) bool {
	return slices.ContainsFunc(source.Statements, func(s *code.Statement) bool {
		return mentions(s.Tokens, wanted)
	})
}

// namesAccess reports whether a name is that of a right or a secret.
func namesAccess(name string) bool {
	words := rules.Words(name)
	isKey := endsWith(words, "key") && has(words, "api private signing")
	namesOne := isKey || has(words, accessWords)
	return namesOne && !endsWith(words, machineryWords)
}

// NamesRight reports whether a name in a page's code asks who someone is or what they may do.
func NamesRight(name string) bool {
	const asking argv.Names = "is has require check user"
	const rights argv.Names = "admin superuser owner role roles permission permissions access allowed authenticated " +
		"authorized auth can"
	words := rules.Words(name)
	if startsWith(words, "can") {
		return guards.Decides(name) && !endsWith(words, machineryWords)
	}
	return startsWith(words, asking) && endsWith(words, rights)
}
