package signals

import (
	"cmp"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
	"gitvow/gate/signals/logic"
)

// readView reads what a page does about access. In a browser, a new test of a right only chooses what is shown.
func (f *file) readView() reading {
	didBefore, testedBefore := viewFacts(f.old)
	does, tests := viewFacts(f.new)
	read := between(didBefore, does)
	tested := between(testedBefore, tests)
	if f.mayEnforce() || len(tested.removed) > 0 {
		read.add(tested)
	}
	return read
}

// mayEnforce reports whether a page may do more with a right than choose what is shown.
func (f *file) mayEnforce() bool { return !f.runsInBrowser() || named(f.path, "*guard* *protected*") }

// viewFacts returns whom a page signs in and where it sends them, and the rights that it tests. The rest is
// presentation.
func viewFacts(v *version) (deeds, tests []fact) {
	source := v.source()
	for _, s := range source.Statements {
		t := s.Tokens
		if cmp.Or(s.Parent, s).Imports(source.Language) || t.Logs() || t.Has("function type interface") {
			continue
		}
		for at := 0; at < len(t); at++ {
			token := t[at]
			if token.Kind != code.Name {
				continue
			}
			next := t.Text(at + 1)
			isTested := t.Text(0) == "if" || argv.Names("&& || === !==").Has(next)
			switch {
			case t.Text(at-2) == "m" && next == "(": // "m" holds translations
			case next == "(" && isAccessCall(token.Text):
				call := t[at:min(t.Closing(at+1)+1, len(t))]
				deeds, at = append(deeds, fact{call.String(), token.Line()}), at+len(call)-1
			case next == "(" && logic.NamesRight(token.Text):
				call := t[at:min(t.Closing(at+1)+1, len(t))]
				tests, at = append(tests, fact{call.String(), token.Line()}), at+len(call)-1
			case isTested && next != "(" && isRank(t, at):
				tests = append(tests, fact{t[max(at-1, 0):min(at+3, len(t))].String(), token.Line()})
			case t.IsKey(at) && argv.Names("callbackUrl callbackURL redirectTo").Has(token.Text):
				entry := t[at:].Before(", }")
				deeds = append(deeds, fact{entry.String(), token.Line()})
				at += len(entry) - 1
			}
		}
	}
	return deeds, tests
}

func isAccessCall(name string) bool {
	const calls argv.Names = "signin login redirect* *redirect *redirectpath *returnto csrf* auth authorize " +
		"getsession getserversession setcookie"
	return calls.Has(strings.Join(rules.Words(name), ""))
}

// isRank reports whether a name that is tested says who someone is or what they may do.
func isRank(t code.Tokens, at int) bool {
	comparesRole := t[at].Text == "role" && argv.Names("=== !== == !=").Has(t.Text(at+1))
	return comparesRole || logic.NamesRight(t[at].Text)
}

// drawsPage reports whether a file is a template, or code that only stands in for one.
func drawsPage(file string) bool {
	isRubyView := named(file, "*.rb") && inFolder(file, "views components")
	isFlutterView := named(file, "*.dart") && inFolder(file, "screens widgets pages")
	return isView(file) || isTemplate(file) || isRubyView || isFlutterView
}
