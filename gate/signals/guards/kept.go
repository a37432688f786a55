package guards

import (
	"cmp"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// stillGuardsSomething reports whether the work that a check stood before, or around, is still done.
func (j judge) stillGuardsSomething(c check) bool {
	s := c.statement
	isKey := c.form == mark && s.Tokens.Text(1) == ":" && s != j.old.Header
	isProperty := c.isProperty || isKey
	if isProperty && s.Parent != j.old.Header {
		return j.keepsNeighbours(s)
	}
	if c.form == mark {
		return j.stillMarksSomething(s)
	}
	if j.isRetired() || j.caseGoes(c) || j.inputGoes(s) || j.subjectGoes(c) || j.parameterGoes(c) || j.handlerGoes(s) {
		return false
	}
	if c.form == call && !c.standsAlone && !s.Tokens.Has(code.BranchWords) {
		// A doubtful one that is an argument goes with the call that it was given to.
		if c.strength < certain && !s.Tokens.Has("= := return") {
			return j.keepsPart(s)
		}
		return j.keepsPart(s) || j.keepsAnyAfter(s)
	}
	if b, isBranch := branchOf(j.change.Old, s); isBranch && !b.exits() && !b.refuses() {
		// What was done only under the condition is still done.
		return slices.ContainsFunc(b.then, func(t code.Tokens) bool {
			line := t.String()
			return len(t) > 2 && j.newLines[line] >= max(j.oldLines[line], 1)
		})
	}
	return j.keepsAnyAfter(s) || j.keepsPart(s)
}

// stillMarksSomething reports whether the routes or actions that a mark applied to are still there.
func (j judge) stillMarksSomething(s *code.Statement) bool {
	// One that is named beside a path or a router in a function's body goes with that.
	namesRoutes := slices.ContainsFunc(s.Tokens, isPath) || s.Tokens.Has("include_router")
	if namesRoutes && slices.Contains(j.old.Body, s) {
		return j.keepsPart(s)
	}
	if j.old.Kind == code.Function && installsMiddleware(s.Tokens) && j.losesMuch() {
		return j.keepsAnyAfter(s) || j.keepsRouteAfter(s)
	}
	if j.change.Old.Language == code.Ruby && filterLists.Has(s.Tokens.Text(0)) && s.Tokens.Has("only") {
		return j.affords(j.change.fileWork()) && j.keepsActionOf(s)
	}
	// FastAPI's name for a guard is none itself. Each handler that used it is judged.
	_, value := cmp.Or(s.Parent, s).Tokens.Assignment()
	isAlias := j.old.Kind == code.File && value.Text(0) == "Annotated"
	return !isAlias && !j.groupGoes(s) && !j.isRetired()
}

// groupGoes reports whether a statement opens a group of routes, none of whose paths the file still has.
func (j judge) groupGoes(group *code.Statement) bool {
	if j.old.Kind != code.File || len(group.Children) == 0 || !group.Tokens.Has("group") {
		return false
	}
	return !slices.ContainsFunc(group.Children, func(route *code.Statement) bool {
		at := slices.IndexFunc(route.Tokens, func(t code.Token) bool { return t.Kind == code.String })
		return at < 0 || holdsName(j.change.New.Statements, route.Tokens[at].Value())
	})
}

// handlerGoes reports whether a statement stood in a function without a name, at the top of the file, that goes.
func (j judge) handlerGoes(s *code.Statement) bool {
	top := outermost(s)
	return j.old.Kind == code.File && top != s && j.newLines[top.Plain()] == 0 && !j.keepsPart(top)
}

func outermost(s *code.Statement) *code.Statement {
	for s.Parent != nil {
		s = s.Parent
	}
	return s
}

// caseGoes reports whether a call that does not look like a guard was the last step of a branch that goes whole.
func (j judge) caseGoes(c check) bool {
	branch := c.statement.Parent
	if c.form != call || c.strength >= likely || branch == nil || len(branch.Children) < 2 {
		return false
	}
	return isBranching(branch) && j.newLines[branch.Plain()] == 0 && nextSibling(j.change.Old, c.statement) == nil
}

// inputGoes reports whether a statement stood in a branch for an optional value that the unit no longer has.
func (j judge) inputGoes(s *code.Statement) bool {
	for outer := s.Parent; outer != nil && outer != j.old.Header; outer = outer.Parent {
		b, isBranch := branchOf(j.change.Old, outer)
		if !isBranch {
			continue
		}
		terms := termsOf(b.condition, false)
		if len(terms) == 1 && j.isLostID(terms[0].presentValue()) {
			return true
		}
	}
	return false
}

// subjectGoes reports whether a test that refuses nobody only asked for a value that the unit no longer has.
func (j judge) subjectGoes(c check) bool {
	return c.form == condition && c.strength < certain && j.isLostID(c.term.presentValue())
}

// parameterGoes reports whether a check looked at a parameter that the function worked on, and no longer takes.
func (j judge) parameterGoes(c check) bool {
	if !isCallable(j.old) {
		return false
	}
	looked := c.variables()
	if c.form == condition && c.term.joiner == "&&" { // the branch is taken only if all its terms hold
		looked = check{arguments: c.branch.condition}.variables()
	}
	return slices.ContainsFunc(looked, func(variable string) bool {
		n := nameOf(variable)
		saysWho := n.isOwner() || n.aboutAccess() || n.has(weakAccessWords) || contexts.Has(variable)
		worksOnIt := func(s *code.Statement) bool {
			return s.Index > c.statement.Index && !c.holds(s) && holdsName([]*code.Statement{s}, variable)
		}
		return !saysWho && holdsName([]*code.Statement{j.old.Header}, variable) && !mentions(j.new, variable) &&
			slices.ContainsFunc(j.gone, worksOnIt) && j.takesFewer()
	})
}

// takesFewer reports whether the function has fewer parameters than it had, and so has not just renamed one.
func (j judge) takesFewer() bool {
	dropped, fresh := code.Differences(wordsIn(j.old.Header.Tokens), wordsIn(j.new.Header.Tokens), itself)
	return len(dropped) > len(fresh)
}

// isLostID reports whether a name is that of a record's id, not its owner's, which the unit no longer has.
func (j judge) isLostID(input string) bool {
	n := nameOf(input)
	return n.has("id uuid") && !n.isOwner() && !mentions(j.new, input)
}

// isRetired reports whether all that is left of a function is to say that it is gone.
func (j judge) isRetired() bool {
	const longest = 3
	if j.new.Header == nil || len(j.new.Body) > longest || len(j.come) < len(j.new.Body) {
		return false
	}
	if len(j.new.Body) > 0 && !isBranching(j.new.Body[0]) && j.new.Body[0].Tokens.Has("throw raise notFound") {
		return true
	}
	return anyName([]code.Tokens{j.new.Header.Flatten()}, func(n name) bool {
		return n.has("410 gone retired deprecated removed")
	})
}

// keepsRouteAfter reports whether a router is still given anything but middleware that followed this middleware.
func (j judge) keepsRouteAfter(use *code.Statement) bool {
	router := use.Tokens.Text(0)
	return slices.ContainsFunc(siblings(j.change.Old, use), func(next *code.Statement) bool {
		namesRouter := slices.ContainsFunc(next.Tokens, func(t code.Token) bool { return t.Text == router })
		isRoute := namesRouter && next.Tokens.Has("(") && !installsMiddleware(next.Tokens)
		return next.Index > use.Index && isRoute && j.newLines[next.Plain()] > 0
	})
}

// keepsAnyAfter reports whether the statements that follow one in its block are still there, or else the block
// around it.
func (j judge) keepsAnyAfter(s *code.Statement) bool {
	const enough = 20
	isGuard := map[*code.Statement]bool{}
	for _, c := range j.lost {
		isGuard[c.statement] = isGuard[c.statement] || c.strength > none
	}
	followers, kept := 0, 0
	all := siblings(j.change.Old, s)
	at, _ := slices.BinarySearchFunc(all, s, byIndex)
	for _, next := range all[at+1:] {
		if followers == enough {
			break
		}
		if isGuard[next] || next.Plain() == "if err != nil {" {
			continue
		}
		followers++
		if j.newLines[next.Plain()] >= j.oldLines[next.Plain()] || j.keepsPart(next) {
			kept++
		}
	}
	if followers > 0 {
		guardsAll := s.Parent == j.old.Header && j.keptShare() >= 0.5 && len(j.new.Body)*5 > len(j.old.Body)
		return kept*3 >= followers || guardsAll
	}
	if s.Parent == nil || s.Parent == j.old.Header {
		return true
	}
	return j.newLines[s.Parent.Plain()] > 0 || j.keepsAnyAfter(s.Parent)
}

// keepsPart reports whether a new statement is an edited form of an old one.
func (j judge) keepsPart(s *code.Statement) bool {
	if j.freshWords == nil {
		j.freshWords = new([][]string)
		for _, now := range j.new.Body {
			if j.oldLines[now.Plain()] == 0 {
				*j.freshWords = append(*j.freshWords, wordsIn(now.Tokens))
			}
		}
	}
	words := wordsIn(s.Tokens)
	return slices.ContainsFunc(*j.freshWords, func(fresh []string) bool { return overlap(words, fresh) })
}

// resemble reports whether most of the names and values of the shorter of two statements are in the other.
func resemble(a, b code.Tokens) bool { return overlap(wordsIn(a), wordsIn(b)) }

// wordsIn returns the names and values of a statement, in order of the alphabet.
func wordsIn(t code.Tokens) []string {
	const fillers argv.Names = "if return const let var await err nil self this $this"
	var words []string
	for _, token := range t {
		if token.Kind != code.Operator && !fillers.Has(token.Text) {
			words = append(words, token.Value())
		}
	}
	slices.Sort(words)
	return words
}

func overlap(a, b []string) bool {
	shorter, longer, shared := min(len(a), len(b)), max(len(a), len(b)), 0
	for len(a) > 0 && len(b) > 0 {
		switch strings.Compare(a[0], b[0]) {
		case -1:
			a = a[1:]
		case 1:
			b = b[1:]
		default:
			a, b, shared = a[1:], b[1:], shared+1
		}
	}
	return shared >= 2 && shared*3 >= shorter*2 && shared*3 >= longer
}

// keptShare returns how much of the new version was there before.
func (j judge) keptShare() float64 {
	if j.kept != nil {
		return *j.kept
	}
	var before [][]string
	for _, old := range j.old.Body {
		before = append(before, wordsIn(old.Tokens))
	}
	added, fresh := code.Without(j.new.Body, j.old.Body, (*code.Statement).Plain), 0
	if !j.affords(len(added) * len(before)) {
		before = nil
	}
	for _, s := range added {
		words := wordsIn(s.Tokens)
		if !slices.ContainsFunc(before, func(old []string) bool { return overlap(old, words) }) {
			fresh++
		}
	}
	share := 1 - float64(fresh)/float64(max(len(j.new.Body), 1))
	j.kept = &share
	return share
}

// keepsNeighbours reports whether the object that a property stood in is still there, by the other lines in it.
func (j judge) keepsNeighbours(property *code.Statement) bool {
	all := siblings(j.change.Old, property)
	gone := 0
	for _, s := range all {
		if j.newLines[s.Plain()] < j.oldLines[s.Plain()] {
			gone++
		}
	}
	return len(all) > 1 && gone*2 <= len(all)
}

// counterpart returns the new statement that stands where an old one stood, by what comes before or after it.
func (j judge) counterpart(old *code.Statement) *code.Statement {
	if known, found := j.counterparts[old]; found {
		return known
	}
	beside := func(source *code.Source, s *code.Statement, step int) string {
		if at := s.Index + step; at >= 0 && at < len(source.Statements) {
			return source.Statements[at].Plain()
		}
		return ""
	}
	var best *code.Statement
	most := 1
	for _, now := range j.come {
		same := 0
		for _, step := range []int{-2, -1, 1, 2} {
			if beside(j.change.Old, old, step) == beside(j.change.New, now, step) {
				same++
			}
		}
		if now.Tokens.Text(0) == old.Tokens.Text(0) {
			same++
		}
		if same > most {
			best, most = now, same
		}
	}
	if j.counterparts == nil {
		j.counterparts = map[*code.Statement]*code.Statement{}
	}
	j.counterparts[old] = best
	return best
}
