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
	const buildSettings argv.Names = "package.json tsconfig* project.json composer.json cargo.toml pyproject.toml " +
		"pom.xml *.config.js *.config.mjs biome.json turbo.json"
	var read reading
	switch {
	case isTest(f.path), named(f.path, "*.d.ts *.pyi package-info.java"), strings.Contains(f.path,
		"database/factories/"):
		return reading{}
	case f.isPolicyOfDeleted():
		return reading{}
	case named(f.path, buildSettings) && !named(f.path, "auth*"):
		return reading{}
	case isView(f.path), named(f.path, "*.blade.php"):
		read = between(viewFacts(f.old), viewFacts(f.new))
	case runsInBrowser(f.path):
		read = between(browserFacts(f.old), browserFacts(f.new))
	case slices.Contains(code.Applications, code.LanguageOf(f.path)):
		read = between(serverFacts(f.old), serverFacts(f.new))
	default:
		read = readText(f)
	}
	if changed := changedFunctions(f, read); changed != "" && f.old.exists && f.new.exists {
		read.notes = append(read.notes, "the change is in "+changed)
	}
	return read
}

// isPolicyOfDeleted reports whether a policy of Pundit's or Laravel's is deleted with the model or the controller
// that it is named after. Both refuse whatever has no policy.
func (f *file) isPolicyOfDeleted() bool {
	if f.new.exists || !named(f.path, "*_policy.rb *policy.php") {
		return false
	}
	subject := strings.TrimSuffix(docWord(checkStem(f.path)), "policy")
	names := argv.Names(subject + " " + subject + "controller " + subject + "scontroller")
	return slices.ContainsFunc(f.commit.files, func(other *file) bool {
		isGone := !other.new.exists && !other.movedAway()
		return isGone && isApplication(other.path) && names.Has(docWord(checkStem(other.path)))
	})
}

func serverFacts(v *version) []fact {
	return remember(v, "running facts", func() []fact { return chained(runningFacts(v.source())) })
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

const (
	// viewWords are in the names by which a page signs someone in, sends them elsewhere or decides what they may see.
	viewWords argv.Names = "authenticate* authorize* signin signout login logout permission* redirect cookie cookies " +
		"can"
	// rankWords are in those that matter where a page tests them.
	rankWords argv.Names = "role roles admin superuser owner allowed access"
	// detailWords end the name of something that a page only shows or passes on.
	detailWords argv.Names = "id ids name label title text message error errors provider providers type loading " +
		"pending open"
)

func isAboutAccess(name string) bool {
	words := rules.Words(name)
	if len(words) == 0 || detailWords.Has(words[len(words)-1]) {
		return false
	}
	joined := strings.Join(words, "")
	return slices.ContainsFunc(words, viewWords.Has) ||
		argv.Names("signin* signout* callbackurl *session *auth csrf*").Has(joined)
}

func isAboutRank(name string) bool { return slices.ContainsFunc(rules.Words(name), rankWords.Has) }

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
			if token.Kind != code.Name {
				continue
			}
			next := t.Text(at + 1)
			isTested := t.Text(0) == "if" || argv.Names("&& || ? === !==").Has(next)
			testsRank := isTested && isAboutRank(token.Text)
			matters := testsRank || isAboutAccess(token.Text)
			switch {
			case !matters:
			case next == "(":
				facts = append(facts, fact{t[at:min(t.Closing(at+1)+1, len(t))].String(), token.Line()})
			case isTested:
				facts = append(facts, fact{t[max(at-1, 0):min(at+3, len(t))].String(), token.Line()})
			case t.IsKey(at) && s.Parent != nil && s.Parent.Tokens.Has("("): // an argument on a line of its own
				facts = append(facts, fact{s.Plain(), token.Line()})
			}
		}
	}
	return facts
}

// runsInBrowser reports whether a script's path shows it to be part of a page.
func runsInBrowser(file string) bool {
	const folders argv.Names = "frontend webapp clientapp* ui components composables"
	isScript := code.LanguageOf(file) == code.JavaScript
	mayServe := inFolder(file, "server backend api routes") || named(file, "*server* middleware.*")
	isPageLoader := named(file, "+page.ts +page.js")
	isPageScript := isScript && inFolder(file, folders) && !mayServe
	return isPageLoader || isPageScript
}

// browserFacts returns the statements of a page's script that speak of access or credentials, or that decide something.
func browserFacts(v *version) []fact {
	const credentialWords argv.Names = "token* password* secret* credential* jwt csrf xsrf storage origin"
	matters := func(token code.Token) bool {
		isCredential := slices.ContainsFunc(rules.Words(token.Text), credentialWords.Has)
		return isCredential || isAboutAccess(token.Text) || isAboutRank(token.Text)
	}
	source := v.source()
	lines := map[int]bool{}
	for _, s := range source.Statements {
		decides := s.Tokens.Text(0) == "return" && s.Tokens.Has("true false")
		lines[s.Line()] = decides || slices.ContainsFunc(s.Tokens, matters)
	}
	return slices.DeleteFunc(runningFacts(source), func(f fact) bool { return !lines[f.line] })
}
