package signals

import (
	"cmp"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
)

// readAuthorization reads a change in authorization code. Its named changes are the safeguards', which count anywhere.
func readAuthorization(f *file) reading {
	switch {
	case isTest(f.path):
		return reading{}
	case isView(f.path):
		return between(viewFacts(f.old), viewFacts(f.new))
	case f.new.source().Language == code.Rust:
		notTests := func(s *code.Statement) bool { return s.Plain() != "mod tests {" && s.Plain() != "# [ cfg ( test ) ]" }
		return between(chained(codeFacts(f.old.source(), notTests)), chained(codeFacts(f.new.source(), notTests)))
	}
	return readText(f)
}

// viewWords are in the names by which a page signs someone in, sends them elsewhere or decides what they may see.
const viewWords argv.Names = "auth authenticat* authoriz* session token signin signout login logout permission* role roles admin " +
	"redirect callback origin location cookie cookies fetch scope scopes can"

// viewFacts returns what a page does about access. The rest of it is presentation.
func viewFacts(v *version) []fact {
	var facts []fact
	source := v.source()
	for _, s := range source.Statements {
		isImport := cmp.Or(s.Parent, s).Imports(source.Language)
		if isImport || s.Tokens.Logs() {
			continue
		}
		t := s.Tokens
		isMarkup := t.Text(0) == "{" || strings.Contains(s.Plain(), "< /") || strings.Contains(s.Plain(), "/ >") || t.Text(0) == "<"
		for at, token := range t {
			// In markup a name may be a word of the text, and is code only where it is called or tested.
			isText := isMarkup && !argv.Names("( && || ? ?. === !==").Has(t.Text(at+1))
			if token.Kind != code.Name || isText || !slices.ContainsFunc(rules.Words(token.Text), viewWords.Has) {
				continue
			}
			if isMarkup {
				facts = append(facts, fact{t[max(at-1, 0):min(at+2, len(t))].String(), token.Line()})
				continue
			}
			if !argv.Names("export function").Has(t.Text(0)) {
				facts = append(facts, fact{s.Plain(), s.Line()})
			}
			break
		}
	}
	return facts
}
