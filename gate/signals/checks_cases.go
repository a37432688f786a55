package signals

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
)

// testHabit is how tests are written in some languages.
type testHabit struct {
	languages []*code.Language
	// prefixes begin the name of a function that is a test.
	prefixes argv.Names
	// marks are the decorators that make a function a test, and skipMarks those that skip it.
	marks, skipMarks argv.Names
	// cases and groups are the calls that take a description and a block.
	cases, groups argv.Names
	// skipCalls skip the test that makes them.
	skipCalls argv.Names
}

var testHabits = []testHabit{
	{
		languages: []*code.Language{code.Go}, prefixes: "Test* Fuzz*",
		cases: "It Specify Entry", groups: "Describe Context When DescribeTable Run", skipCalls: "Skip Skipf SkipNow",
	},
	{
		languages: []*code.Language{code.Python}, prefixes: "test*",
		skipMarks: "skip xfail expectedFailure", skipCalls: "skip skipTest xfail SkipTest",
	},
	{
		languages: []*code.Language{code.JavaScript},
		cases:     "it test specify", groups: "describe context suite", skipCalls: "skip fixme",
	},
	{
		languages: []*code.Language{code.Ruby}, prefixes: "test_*",
		cases: "it test specify scenario should", groups: "describe context feature", skipCalls: "skip pending",
	},
	{
		languages: []*code.Language{code.Java, code.Kotlin},
		marks:     "Test ParameterizedTest RepeatedTest TestFactory", skipMarks: "Disabled Ignore",
	},
	{
		languages: []*code.Language{code.PHP}, prefixes: "test*", marks: "Test",
		cases: "it test", groups: "describe", skipCalls: "markTestSkipped markTestIncomplete",
	},
	{languages: []*code.Language{code.Rust}, marks: "test rstest", skipMarks: "ignore"},
	{
		languages: []*code.Language{code.CSharp},
		marks:     "Fact Theory Test TestCase TestMethod DataTestMethod", skipMarks: "Ignore Explicit Skip",
	},
}

// mayHoldTests reports whether a file is a test, or in a language that keeps them beside the code.
func mayHoldTests(file string) bool {
	known := isTest(file) && slices.Contains(code.Applications, code.LanguageOf(file))
	return known || path.Ext(file) == ".rs"
}

// testCase is a test, or a group of them.
type testCase struct {
	name      string
	statement *code.Statement
	isGroup   bool
	// skip and focus are the code that leaves the test out, or leaves out all the others.
	skip, focus fact
	// skipIf is the code that leaves it out under some condition.
	skipIf fact
}

// testCases returns a version's tests and groups of tests.
func (v *version) testCases() []*testCase {
	source := v.source()
	at := slices.IndexFunc(testHabits, func(h testHabit) bool { return slices.Contains(h.languages, source.Language) })
	if at < 0 {
		return nil
	}
	habit := &testHabits[at]
	var all []*testCase
	var decorators []*code.Statement
	byStatement := map[*code.Statement]*testCase{}
	for _, s := range source.Statements {
		if len(decorators) > 0 && s.StandsIn(decorators[len(decorators)-1]) { // its arguments
			continue
		}
		decorates := argv.Names("@ [ #").Has(s.Tokens.Text(0))
		if decorates {
			decorators = append(decorators, s)
		}
		if decorates && !s.Tokens.Has("void fun fn") {
			continue
		}
		found := habit.described(s)
		if found == nil {
			found = habit.declared(s, decorators)
		}
		decorators = nil
		if found != nil {
			all, byStatement[s] = append(all, found), found
			found.readChain(s)
		} else if s.Tokens.Text(0) == "->" && s.Parent != nil {
			// On a line of its own it seems to stand in the test's last statement.
			cmp.Or(byStatement[s.Parent], byStatement[s.Parent.Parent], &testCase{}).readChain(s)
		} else if owner := byStatement[s.Parent]; owner != nil && habit.skips(s.Tokens) {
			owner.skip = fact{s.Code(), s.Line()}
		} else if owner != nil && argv.Names("skip fixme").Has(s.Tokens.Text(2)) && s.Tokens.Text(0) == "test" {
			owner.skipsIf(s) // Playwright's, with a condition
		} else if branch := s.Parent; branch != nil && branch.Tokens.Text(0) == "if" && habit.skips(s.Tokens) {
			byStatement[branch.Parent].skipsIf(branch)
		}
	}
	return all
}

// readChain notes a skip among the calls that follow a test of Pest's, as in it(…)->skip().
func (test *testCase) readChain(s *code.Statement) {
	t := s.Tokens
	for at := 0; at < len(t); at++ {
		if t.Text(at) == "(" {
			at = t.Closing(at)
		}
		if t.Text(at) != "->" || !argv.Names("skip todo").Has(t.Text(at+1)) || at+3 >= len(t) {
			continue
		}
		call := t[at:min(t.Closing(at+2)+1, len(t))]
		isAlways := t[at+3].Kind == code.String || argv.Names(") true").Has(t.Text(at+3))
		if isAlways || t.Text(at+1) == "todo" {
			test.skip = fact{s.Quote(call), t[at].Line()}
		} else if skipsInCI(call) {
			test.skipIf = fact{s.Quote(call), t[at].Line()}
		}
	}
}

// skipsIf notes a condition under which a test, which may be nil, is left out. One that asks what the machine is or
// has, or for a short run, takes no test from the runs that can make it.
func (test *testCase) skipsIf(condition *code.Statement) {
	const machine argv.Names = "os goos goarch platform windows win32 linux darwin macos version short env environ " +
		"getenv geteuid getuid which path err available installed has exists spec none nil not no missing " +
		"backend dialect vendor browser"
	isOfMachine := func(token code.Token) bool {
		return token.Kind == code.Name && slices.ContainsFunc(rules.Words(token.Text), machine.Has)
	}
	if test == nil {
		return
	}
	tokens := condition.Tokens
	if tokens.Text(0) != "if" {
		tokens = condition.Flatten()
	}
	dependsOnNothingMissing := !slices.ContainsFunc(tokens, isOfMachine) && !tokens.Has("!")
	if skipsInCI(tokens) || dependsOnNothingMissing {
		test.skipIf = fact{strings.TrimRight(condition.Code(), " :{("), condition.Line()}
	}
}

// skipsInCI reports whether a condition holds in CI, which is the run that counts.
func skipsInCI(condition code.Tokens) bool {
	isCI := func(token code.Token) bool { return argv.Names("CI GITHUB_ACTIONS").Has(token.Value()) }
	text := strings.ReplaceAll(condition.String(), "! !", "")
	isDenied := plain.Mentions(text, "! ", "not ", `== ""`, "is None", "!= \"true", "!== 'true", "&&", " and ")
	return slices.ContainsFunc(condition, isCI) && !isDenied
}

// described reads a call such as it.skip("adds", …), or returns nil.
func (h *testHabit) described(s *code.Statement) *testCase {
	const reach = 9
	t, condition := withoutModifierArguments(s.Tokens)
	at := slices.IndexFunc(t[:min(len(t), reach)], func(token code.Token) bool { return token.Kind == code.String })
	if at < 1 || h.cases == "" {
		return nil
	}
	found := &testCase{name: t[at].Value(), statement: s}
	call, isCall := fact{strings.TrimSuffix(s.Quote(t[:at]), "("), s.Line()}, false
	if skipsInCI(condition) {
		found.skipIf = call
	}
	for _, token := range t[:at] {
		word := token.Text
		plainWord := word[1:]
		wrapsCall := h.cases.Has(plainWord) || h.groups.Has(plainWord)
		switch {
		case h.cases.Has(word), h.groups.Has(word):
			isCall, found.isGroup = true, h.groups.Has(word)
		case argv.Names("x* X* P* f* F*").Has(word) && wrapsCall:
			isCall, found.isGroup = true, h.groups.Has(plainWord)
			if argv.Names("f* F*").Has(word) {
				found.focus = call
			} else {
				found.skip = call
			}
		case argv.Names("skip todo fixme failing fails").Has(word):
			found.skip = call
		case word == "only":
			found.focus = call
		case !argv.Names(". ( t s _ = var RSpec ginkgo concurrent serial sequential each skipIf").Has(word):
			return nil
		}
	}
	hasNoBlock := t.Text(at+1) == ")" && len(s.Children) == 0 // such as a pattern's test("text")
	if !isCall || hasNoBlock {
		return nil
	}
	options := t[at+1:]
	if skip := options.Index("skip Pending"); skip >= 0 && !options.Has("? ! ENV env if unless") {
		found.skip = fact{options.Text(skip), s.Line()}
	}
	return found
}

// withoutModifierArguments reads it.each(rows)("adds") as it.each("adds"). It returns the condition of a skipIf too.
func withoutModifierArguments(call code.Tokens) (rest, condition code.Tokens) {
	const reach = 6
	at := call[:min(len(call), reach)].Index("each skipIf")
	if at < 0 || call.Text(at+1) != "(" {
		return call, nil
	}
	end := call.Closing(at + 1)
	if call.Text(end+1) != "(" {
		return call, nil
	}
	if call.Text(at) == "skipIf" {
		condition = call[at+2 : end]
	}
	return slices.Concat(call[:at+1], call[end+1:]), condition
}

// declared reads a function or class that is a test by its name or its decorators, or returns nil.
func (h *testHabit) declared(s *code.Statement, decorators []*code.Statement) *testCase {
	t := s.Tokens
	found := &testCase{statement: s}
	if keyword := t.Index("class def"); keyword >= 0 && t.Text(keyword-1) != "." && t.Text(keyword-1) != "::" {
		found.name, found.isGroup = t.Text(keyword+1), t.Text(keyword) == "class"
	} else if open := t.Index("("); open > 0 {
		if t.Text(0) == "func" && open == 1 { // a receiver
			open = t.Closing(open) + 2
		}
		found.name = t.Text(open - 1)
		if t.Text(open-1) == "`" {
			found.name = strings.Trim(s.Quote(t[t.Index("`"):open]), "`")
		}
	}
	isFunction := t.Text(0) == "func" || t.Has("def function")
	isTest := isFunction && h.prefixes.Has(found.name) && found.name != "TestMain" && t.Text(0) != found.name
	for _, decorator := range decorators {
		if decorator.Tokens.Before("(").Has("fixture") {
			return nil
		}
		isTest = isTest || decorator.Tokens.Has(h.marks)
		off := strings.Contains(decorator.Tokens.String(), "enabled = false")
		always := strings.Contains(decorator.Code(), "skipif(True")
		marked := decorator.Tokens.Has(h.skipMarks) && !decorator.Tokens.Has("cfg_attr")
		if marked || off || always {
			found.skip = fact{decorator.Code(), decorator.Line()}
		} else if decorator.Tokens.Has("skipif skipIf") {
			found.skipsIf(decorator)
		}
	}
	if !isTest && !found.isGroup {
		return nil
	}
	return found
}

// skips reports whether a statement in a test skips it whatever the circumstances.
func (h *testHabit) skips(t code.Tokens) bool {
	const reach = 4
	at := t[:min(len(t), reach)].Index(h.skipCalls)
	if at < 0 || t.Has("if unless = :=") {
		return false
	}
	receivers := argv.Names("t T b s self this $this pytest test ginkgo raise static ctx context")
	if at > 0 && !receivers.Has(t.Text(0)) {
		return false
	}
	argument := at + 1
	if t.Text(argument) == "(" {
		argument++
	}
	return argument >= len(t) || t[argument].Kind == code.String || argv.Names(") true f").Has(t.Text(argument))
}

// readSkippedTests names the tests that ran before and are now left out.
func readSkippedTests(f *file) []signal {
	if !slices.ContainsFunc(f.added(), func(l line) bool { return mayLeaveOutTests(l.text, f.old.exists) }) {
		return nil
	}
	ran, skipped, focused := map[string]bool{}, map[string]int{}, map[string]bool{}
	hadCondition := map[string]bool{}
	before := f.old.testCases()
	isLeftOut := inSkippedGroups(before)
	for _, test := range before {
		hadCondition[test.name] = hadCondition[test.name] || test.skipIf.text != ""
		if test.skip.text == "" && !isLeftOut[test] {
			ran[test.name] = true
		} else {
			skipped[test.name]++
		}
		focused[test.name] = focused[test.name] || test.focus.text != ""
	}
	var found []signal
	tests := f.new.testCases()
	gone := code.Without(runningTests(f.old), tests, func(t *testCase) string { return t.name })
	for _, test := range tests {
		name := quote(test.name)
		// A test that is skipped often gains a remark in its name.
		wasIt := func(old *testCase) bool { return strings.Contains(test.name, old.name) }
		if test.skip.text != "" && slices.ContainsFunc(gone, wasIt) {
			ran[test.name] = true
		}
		if test.focus.text != "" && !focused[test.name] {
			title := "runs only " + name + ": " + quote(test.focus.text)
			found = append(found, signal{title: title, line: test.focus.line})
		}
		if test.skipIf.text != "" && ran[test.name] && !hadCondition[test.name] {
			title := "skips " + name + " in some runs: " + quote(test.skipIf.text)
			found = append(found, signal{title: title, line: test.skipIf.line, key: "may skip " + test.name})
		}
		if test.skip.text == "" || !ran[test.name] {
			continue
		}
		skipped[test.name]--
		if skipped[test.name] < 0 {
			found = append(found, signal{title: test.skipTitle(), line: test.skip.line, key: "skips " + test.name})
		}
	}
	return found
}

// inSkippedGroups returns those of a file's tests that are left out with a group around them.
func inSkippedGroups(tests []*testCase) map[*testCase]bool {
	within := map[*testCase]bool{}
	var group *code.Statement
	for _, test := range tests {
		within[test] = test.statement.StandsIn(group)
		if !within[test] && test.isGroup && test.skip.text != "" {
			group = test.statement
		}
	}
	return within
}

// skipTitle tells a test that no longer runs from one that runs and may fail.
func (test *testCase) skipTitle() string {
	const expectingFailure argv.Names = "*.xfail @xfail *expectedFailure *.failing *.fails"
	if call, _, _ := strings.Cut(test.skip.text, "("); expectingFailure.Has(call) {
		return "lets " + quote(test.name) + " fail: " + quote(test.skip.text)
	}
	return "skips " + quote(test.name) + ": " + quote(test.skip.text)
}

// readSkippedFile names a line that leaves out all of a file's tests, or whole files of them.
func readSkippedFile(f *file) (found []signal) {
	const beginnings argv.Names = "pytestmark=pytest.mark.skip(* pytestmark=pytest.mark.skip " +
		"pytestmark=[pytest.mark.skip(* //go:buildignore collect_ignore=* collect_ignore_glob=*"
	if !f.old.exists {
		return nil
	}
	leavesOut := func(l line) bool {
		return plain.Mentions(l.text, "pytestmark", "ignore") && beginnings.Has(strings.ReplaceAll(l.text, " ", ""))
	}
	skipsAll := func(l line) bool { return strings.HasPrefix(l.text, "pytestmark") && leavesOut(l) }
	if slices.ContainsFunc(f.removed(), skipsAll) { // so that none is left to leave out
		return nil
	}
	for _, l := range f.added() {
		if leavesOut(l) {
			found = append(found, signal{title: "leaves out tests: " + quote(l.text), line: l.number})
		}
	}
	return found
}

// mayLeaveOutTests reports whether a line could focus on a test or, in a file that had tests, skip one.
func mayLeaveOutTests(text string, existed bool) bool {
	const focusing argv.Names = "fit* fdescribe* fcontext* fentry* fwhen* fspecify*"
	const skipping argv.Names = "x* pit* pdescribe* pcontext* pentry* pwhen* pspecify* pending*"
	marks := []string{
		"skip", "ignore", "@disabled", "enabled = false", "xfail", "expectedfailure", ".fail", ", pending",
		".todo", "->todo", ".fixme", "[explicit", "testincomplete",
	}
	text = strings.TrimPrefix(strings.ToLower(text), "var _ = ")
	if focusing.Has(text) || strings.Contains(text, ".only") {
		return true
	}
	maySkip := plain.Mentions(text, marks...) || skipping.Has(text)
	return existed && maySkip
}
