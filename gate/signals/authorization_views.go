package signals

import (
	"cmp"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
	"gitvow/gate/signals/guards"
)

// viewFacts returns what a page does about access: whom it signs in, where it sends them, and the rights that it
// tests. The rest is presentation.
func viewFacts(v *version) []fact {
	var facts []fact
	source := v.source()
	for _, s := range source.Statements {
		t := s.Tokens
		if cmp.Or(s.Parent, s).Imports(source.Language) || t.Logs() || t.Has("function type interface") {
			continue
		}
		for at, token := range t {
			if token.Kind != code.Name {
				continue
			}
			next := t.Text(at + 1)
			isTested := t.Text(0) == "if" || argv.Names("&& || ? === !==").Has(next)
			switch {
			case next == "(" && isAccessCall(token.Text) && t.Text(at-2) != "m": // "m" holds translations
				facts = append(facts, fact{t[at:min(t.Closing(at+1)+1, len(t))].String(), token.Line()})
			case isTested && next != "(" && isRank(token.Text):
				facts = append(facts, fact{t[max(at-1, 0):min(at+3, len(t))].String(), token.Line()})
			case t.IsKey(at) && argv.Names("callbackUrl callbackURL redirectTo").Has(token.Text):
				facts = append(facts, fact{t[at:].Before(", }").String(), token.Line()})
			}
		}
	}
	return facts
}

func isAccessCall(name string) bool {
	const calls argv.Names = "signin signout login logout redirect csrf* auth getsession getserversession setcookie"
	return calls.Has(strings.Join(rules.Words(name), "")) || guards.Decides(name)
}

// isRank reports whether a name says who someone is or what they may do, and not only what is shown of it.
func isRank(name string) bool {
	const ranks argv.Names = "role admin superuser owner allowed access authenticated authorized permission"
	words := rules.Words(name)
	if len(words) == 0 || slices.ContainsFunc(words, argv.Names("show selected editing loading").Has) {
		return false
	}
	return ranks.Has(words[len(words)-1]) || words[0] == "can" && guards.Decides(name)
}
