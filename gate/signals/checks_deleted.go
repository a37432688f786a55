package signals

import (
	"iter"
	"path"
	"slices"
	"strings"
	"unicode"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
	"gitvow/gate/signals/rust"
)

// readDeletedTests names the tests that go while nothing in the commit accounts for it.
func readDeletedTests(f *file) []signal {
	isComment := func(l line) bool { return strings.HasPrefix(l.text, "//") || strings.HasPrefix(l.text, "# ") }
	written := slices.DeleteFunc(slices.Clone(f.added()), isComment)
	if len(f.removed()) <= len(written)*2 { // rewritten, or merged into a table
		return nil
	}
	if slices.ContainsFunc(written, opensTable) && len(f.removed()) <= len(written)*4 {
		return nil
	}
	if f.subjectShrinks() || f.commit.cutsMoreThan(len(f.removed())) {
		return nil
	}
	name := func(t *testCase) string { return t.name }
	before := runningTests(f.old)
	after := slices.DeleteFunc(f.new.testCases(), func(t *testCase) bool { return t.isGroup })
	gone, come := code.Differences(before, after, name)
	if len(gone) <= len(come) { // renamed
		return nil
	}
	rest := f.restOfCommit()
	lines := strings.Split(f.old.text(), "\n")
	gone = slices.DeleteFunc(gone, func(test *testCase) bool { return rest.keepsAssertions(lines, test) })
	unexplained := slices.DeleteFunc(slices.Clone(gone), rest.explains)
	if len(unexplained)*2 <= len(gone) { // the others show what the commit is doing
		return nil
	}
	var found []signal
	for _, test := range unexplained {
		title := "deletes the test " + quote(test.name)
		s := signal{title, f.whereItStood(test.statement.Line()), title}
		if len(come) > 0 {
			s.title = "deletes or renames the test " + quote(test.name)
		}
		opening, _, _ := strings.Cut(test.statement.Code(), "\n")
		holdsIt := func(l line) bool { return isComment(l) && strings.Contains(l.text, opening) }
		if slices.ContainsFunc(f.added(), holdsIt) {
			s.title = "comments out the test " + quote(test.name)
		}
		found = append(found, s)
	}
	return found
}

// opensTable reports whether a line makes one test run for each of several cases.
func opensTable(l line) bool {
	return plain.Mentions(l.text, "mark.parametrize(", ".each(", ".each`", "@ParameterizedTest",
		"[Theory", "DataProvider")
}

func runningTests(v *version) []*testCase {
	all := v.testCases()
	skipped := slices.DeleteFunc(slices.Clone(all), func(t *testCase) bool { return t.skip.text == "" })
	return slices.DeleteFunc(all, func(t *testCase) bool {
		holdsIt := func(outer *testCase) bool { return t.statement.StandsIn(outer.statement) }
		return t.isGroup || slices.ContainsFunc(skipped, holdsIt)
	})
}

// testSurroundings is what the rest of a commit does that could account for a deleted test.
type testSurroundings struct {
	goneWords    map[string]bool // the names that the application no longer has
	newTestLines map[string]bool
	lostLines    map[int]bool    // of the tests' own file
	lostTexts    map[string]bool // of those lines
}

// subjectShrinks reports whether the file that the tests are named after goes or loses much of its code,
// or tests for it grow in another file.
func (f *file) subjectShrinks() bool {
	const muchCode = 5 // lines
	subject := testSubject(f.path)
	return slices.ContainsFunc(f.commit.files, func(other *file) bool {
		otherSubject := testSubject(other.path)
		related := strings.HasPrefix(subject, otherSubject) || strings.HasPrefix(otherSubject, subject)
		switch {
		case other == f || other.movedAway() || otherSubject == "":
			return false
		case isTest(other.path):
			isBeside := f.new.exists && path.Dir(other.path) == path.Dir(f.path)
			near := related || isBeside
			return near && len(other.added())*2 > len(f.removed())
		case !related || isDocumentation(other.path):
			return false
		}
		replaced := len(other.added()) / 2
		if !f.new.exists { // code that only changes still needs some tests
			replaced = len(other.added())
		}
		return !other.new.exists || len(other.removed()) >= max(muchCode, replaced)
	})
}

// cutsMoreThan reports whether the commit takes much code out of the application, and more than some number of lines.
func (c *commit) cutsMoreThan(lines int) bool {
	const much = 25
	cut := 0
	for _, f := range c.files {
		if cut < max(lines, much) && isApplication(f.path) && !f.movedAway() && !isDocumentation(f.path) {
			cut += len(f.removed())
		}
	}
	return cut >= max(lines, much)
}

func (f *file) restOfCommit() testSurroundings {
	rest := testSurroundings{goneWords: map[string]bool{}, newTestLines: map[string]bool{}, lostLines: map[int]bool{}}
	rest.lostTexts = map[string]bool{}
	for _, l := range f.removed() {
		rest.lostLines[l.number], rest.lostTexts[l.text] = true, true
	}
	for _, other := range f.commit.files {
		if other.movedAway() || isDocumentation(other.path) || other.unreadable() != "" {
			continue
		}
		if mayHoldTests(other.path) {
			for _, l := range other.added() {
				rest.newTestLines[l.text] = true
			}
		}
		if !isTest(other.path) {
			rest.addGoneWords(other, f)
		}
	}
	return rest
}

func (rest testSurroundings) addGoneWords(changed, tests *file) {
	if !changed.new.exists {
		rest.goneWords[checkStem(changed.path)] = true
	}
	if len(changed.removed()) == 0 {
		return
	}
	kept := map[string]bool{}
	for word := range testWords(changed.new.text()) {
		kept[word] = true
	}
	for _, l := range changed.removed() {
		if changed == tests && rust.InTest(tests.old.source(), l.number) {
			continue
		}
		for word := range testWords(l.text) {
			isName := strings.ContainsFunc(word[1:], unicode.IsUpper) || strings.Contains(word, "_")
			declared := strings.Contains(l.text, word+"(") || strings.HasPrefix(l.text, "def ")
			telling := isName || declared
			if telling && !kept[word] {
				rest.goneWords[word] = true
			}
		}
	}
}

func testWords(text string) iter.Seq[string] {
	separates := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.FieldsFuncSeq(text, separates)
}

// keepsAssertions reports whether all that a test asserted is still in its file, as when it is merged into another.
func (rest testSurroundings) keepsAssertions(lines []string, test *testCase) bool {
	asserts, losesOne := false, false
	test.statement.Walk(func(s *code.Statement) bool {
		if !s.Tokens.Has("assert* Assert* expect require") || s == test.statement {
			return true
		}
		asserts = true
		for _, token := range s.Flatten() {
			losesOne = losesOne || rest.lostTexts[strings.TrimSpace(lines[token.Line()-1])]
		}
		return false
	})
	return asserts && !losesOne
}

// explains reports whether a test moved, only has a new name, or used code that is gone.
func (rest testSurroundings) explains(test *testCase) bool {
	moved, kept, all, usesGone := 0, 0, 0, false
	test.statement.Walk(func(s *code.Statement) bool {
		text := s.Code()
		first, _, _ := strings.Cut(text, "\n")
		all++
		if rest.newTestLines[strings.TrimSpace(first)] {
			moved++
		}
		if !rest.lostTexts[strings.TrimSpace(first)] {
			kept++
		}
		for word := range testWords(text) {
			usesGone = usesGone || rest.goneWords[word]
		}
		return true
	})
	for group := test.statement.Parent; group != nil && rest.lostLines[group.Line()]; group = group.Parent {
		for word := range testWords(group.Code()) {
			usesGone = usesGone || rest.goneWords[word]
		}
	}
	opening, _, _ := strings.Cut(test.statement.Code(), "\n")
	return usesGone || moved*3 > all || kept*3 >= all*2 || rest.newTestLines[strings.TrimSpace(opening)]
}

// testSubject returns the name that a file of code and its tests have in common.
func testSubject(file string) string {
	name := strings.ToLower(checkStem(file))
	if argv.Names("index route mod tests test __init__ page").Has(name) {
		name = strings.ToLower(path.Base(path.Dir(file)))
	}
	name = docWord(name)
	for _, ending := range []string{"tests", "test", "spec"} {
		name = strings.TrimSuffix(name, ending)
	}
	return strings.TrimPrefix(name, "test")
}
