package signals

import (
	"cmp"
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
)

// readAuthorization reads a change in authorization code. Its named changes are the safeguards', which count anywhere.
func readAuthorization(f *file) reading {
	const buildSettings argv.Names = "package.json tsconfig* project.json composer.json cargo.toml pyproject.toml pom.xml " +
		"*.config.js *.config.mjs biome.json turbo.json"
	var read reading
	switch {
	case isTest(f.path), named(f.path, buildSettings) && !named(f.path, "auth*"):
		return reading{}
	case isView(f.path):
		read = between(viewFacts(f.old), viewFacts(f.new))
	case f.new.source().Language == code.Rust:
		notTests := func(s *code.Statement) bool { return s.Plain() != "mod tests {" && s.Plain() != "# [ cfg ( test ) ]" }
		read = between(chained(codeFacts(f.old.source(), notTests)), chained(codeFacts(f.new.source(), notTests)))
	default:
		read = readText(f)
	}
	if changed := changedFunctions(f, read); changed != "" && f.old.exists && f.new.exists {
		read.notes = append(read.notes, "the change is in "+changed)
	}
	return read
}

// changedFunctions lists the functions and routes in which a reading's facts stand.
func changedFunctions(f *file, read reading) string {
	const mostNamed = 4
	var names []string
	add := func(v *version, facts []fact) {
		if len(facts) == 0 || v.source().Language == nil {
			return
		}
		lines := map[int]bool{}
		for _, one := range facts {
			lines[one.line] = true
		}
		for _, unit := range v.source().Units() {
			isChanged := slices.ContainsFunc(unit.Body, func(s *code.Statement) bool { return lines[s.Line()] })
			if isChanged && unit.Kind != code.File && !slices.Contains(names, unit.Name) {
				names = append(names, unit.Name)
			}
		}
	}
	add(f.new, read.added)
	add(f.old, read.removed)
	if len(names) > mostNamed {
		names = append(names[:mostNamed:mostNamed], "and "+plain.Count(len(names)-mostNamed, "other"))
	}
	return plain.Line(strings.Join(names, ", "))
}

// viewWords are in the names by which a page signs someone in, sends them elsewhere or decides what they may see.
const viewWords argv.Names = "auth authenticate* authoriz* signin signout login logout permission* redirect cookie cookies"

func isAboutAccess(name string) bool {
	words := rules.Words(name)
	joined := strings.Join(words, "")
	return slices.ContainsFunc(words, viewWords.Has) || argv.Names("signin* signout* callbackurl *session").Has(joined)
}

// viewFacts returns what a page does about access: the calls that it makes, and the tests. The rest is presentation.
func viewFacts(v *version) []fact {
	var facts []fact
	source := v.source()
	for _, s := range source.Statements {
		t := s.Tokens
		if cmp.Or(s.Parent, s).Imports(source.Language) || t.Logs() || t.Has("function type interface") {
			continue
		}
		for at, token := range t {
			if token.Kind != code.Name || !isAboutAccess(token.Text) {
				continue
			}
			switch next := t.Text(at + 1); {
			case next == "(":
				facts = append(facts, fact{t[at:min(t.Closing(at+1)+1, len(t))].String(), token.Line()})
			case t.Text(0) == "if", argv.Names("&& || ? === !==").Has(next):
				facts = append(facts, fact{t[max(at-1, 0):min(at+3, len(t))].String(), token.Line()})
			case t.IsKey(at) && s.Parent != nil && s.Parent.Tokens.Has("("): // an argument on a line of its own
				facts = append(facts, fact{s.Plain(), token.Line()})
			}
		}
	}
	return facts
}
