package logic

import (
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
)

// What a log, a metric or an error says is no part of the logic, unless it gives a secret away.

// told adds a step for the secrets in a call that only reports something.
func (o *outline) told(parent *step, t code.Tokens) {
	if logs(t) || reportsOnly(t[:min(len(t), t.Index("(")+1)]) {
		o.addSecrets(parent, t)
	}
}

func (o *outline) addSecrets(parent *step, t code.Tokens) {
	if secrets := secretsIn(t); len(secrets) > 0 {
		o.add(parent, action, append(code.Tokens{word("tell")}, secrets...), t[0].Line())
	}
}

// secretsIn returns the names of the secrets whose values some code hands on, or writes into a string.
func secretsIn(t code.Tokens) (secrets code.Tokens) {
	add := func(name string) {
		words := rules.Words(name)
		isAbout := startsWith(words, "is has no err invalid missing")
		if endsWith(words, secretWords) && !isAbout {
			secrets = append(secrets, word(name))
		}
	}
	for at, token := range t {
		if token.Kind == code.String {
			for _, rest := range strings.Split(token.Text, "{")[1:] {
				value, _, _ := strings.Cut(rest, "}")
				if !strings.ContainsAny(value, " (") {
					add(value)
				}
			}
		} else if isName(token) && isWholeValue(t, at) {
			add(token.Text)
		}
	}
	return secrets
}

// isWholeValue reports whether a name ends an argument that is not merely tested or measured.
func isWholeValue(t code.Tokens, at int) bool {
	start := chainStart(t, at)
	isMeasured := t.Text(start-1) == "!" || argv.Names("len bool Boolean").Has(t.Text(start-2))
	endsValue := at == len(t)-1 || argv.Names(", ) } +").Has(t.Text(at+1))
	return endsValue && !isMeasured && !code.IsCapitalised(t.Text(start))
}

// chainStart returns where the run of members that leads up to a name begins.
func chainStart(t code.Tokens, at int) int {
	const longestChain = 8
	start := at
	for code.Members.Has(t.Text(start-1)) && at-start < longestChain {
		start -= 2
	}
	return start
}
