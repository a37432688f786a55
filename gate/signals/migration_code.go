package signals

import (
	"slices"
	"strings"
	"unicode"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
	"gitvow/gate/sql"
)

// migrationCode reads a migration that is written in a programming language, call by call.
type migrationCode struct {
	source *code.Source
	// tokens are those of the forward half. A call's arguments can span statements.
	tokens     code.Tokens
	statements []*code.Statement // of each token
	steps      []sql.Step
	helpers    map[string]bool     // the functions that the forward half defines
	fields     map[int]djangoField // as in migrationScript
	// describedUntil is the end of the last known operation. The unknown calls within one only describe columns.
	describedUntil int
}

func migrationOfCode(v *version) migrationScript {
	m := migrationCode{source: v.source(), helpers: map[string]bool{}, fields: map[int]djangoField{}}
	reverses := withTheirHelpers(m.source, djangoReverses(m.source))
	forward := func(s *code.Statement) bool {
		isUnset := s.Tokens.Text(len(s.Tokens)-1) == "None" && argv.Names("branch_labels depends_on").Has(s.Tokens.Text(0))
		if isUnset || migrationGoesBack(s, reverses) {
			return false
		}
		if argv.Names("def func function fn").Has(s.Tokens.Text(0)) {
			m.helpers[s.Tokens.Text(1)] = true
		}
		for range s.Tokens {
			m.statements = append(m.statements, s)
		}
		m.tokens = append(m.tokens, s.Tokens...)
		return true
	}
	whole := chained(codeFacts(m.source, forward))
	for at := 0; at < len(m.tokens); {
		at = m.readFrom(at)
	}
	script := migrationScript{steps: m.steps, whole: whole, fields: m.fields}
	if migrationIsNumbered(v.path) {
		script.gist = m.gist()
	}
	return script
}

func (m *migrationCode) gist() string {
	var gist strings.Builder
	for _, step := range m.steps {
		if step.Effect != sql.Unknown {
			gist.WriteString(strings.TrimRight(step.Form, ", )") + "\n")
		}
	}
	for at, token := range m.tokens {
		s := m.statements[at]
		isCondition := argv.Names("if elif elsif unless for while").Has(s.Tokens.Text(0)) && !s.Tokens.Has("err")
		isCallName := m.tokens.Text(at+1) == "(" && token.Kind == code.Name
		switch {
		case strings.HasPrefix(token.Text, "%i"): // Ruby's other spelling of a list of symbols
		case token.Kind == code.String, token.Kind == code.Number, isCondition:
			gist.WriteString(token.Value() + " ")
		case isCallName && !s.Tokens.Has("func def function"):
			gist.WriteString(strings.TrimSuffix(token.Text, "Context") + " ")
		case argv.Names("true false True False return").Has(token.Text):
			gist.WriteString(token.Text + " ")
		}
	}
	return migrationWords(gist.String())
}

// migrationWords leaves out what formatters and linters rewrite: brackets, quotes, layout and the marks of literals.
func migrationWords(text string) string {
	const marks argv.Names = "i w f r s"
	separates := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("()[]{}\"'`,:%\\", r) }
	return strings.Join(slices.DeleteFunc(strings.FieldsFunc(text, separates), marks.Has), " ")
}

// migrationGoesBack reports whether a statement opens the half that undoes the migration.
func migrationGoesBack(s *code.Statement, reverses []string) bool {
	end := s.Tokens.Index("( { = : do")
	if end < 0 {
		end = len(s.Tokens)
	}
	name := s.Tokens.Text(end - 1)
	declares := s.Tokens[:end].Has("def func function fn fun void async const exports") || s.Tokens.Text(end) != "("
	if !declares && len(s.Children) == 0 { // a call
		return false
	}
	const back argv.Names = "down Down downgrade downgrade_* *_downgrade Rollback rollback safeDown preDown postDown " +
		"reverse_sql reverse_code"
	rest, isDown := strings.CutPrefix(strings.Replace(name, "Down", "down", 1), "down")
	isNamedDown := isDown && rest != "" && !unicode.IsLower(rune(rest[0])) && s.Tokens.Text(0) == "func"
	return back.Has(name) || isNamedDown || slices.Contains(reverses, name)
}

// withTheirHelpers adds to the names of the functions that undo a migration those that only such functions use.
func withTheirHelpers(source *code.Source, reverses []string) []string {
	const deepest = 3
	const goesForward argv.Names = "up *Up change upgrade upgrade_* *_upgrade"
	for range deepest {
		forward, back := map[string]bool{}, map[string]bool{}
		var helpers []string
		read := func(s *code.Statement) (goesOn bool) {
			uses, words := forward, s.Tokens
			goesBack := migrationGoesBack(s, reverses)
			if goesBack {
				uses, words = back, s.Flatten()
			}
			const longestLead = 3 // as in "export async function"
			if at := words[:min(len(words), longestLead)].Index("def func function"); at >= 0 && words.Text(at+1) != "(" {
				helpers, words = append(helpers, words.Text(at+1)), words[min(at+2, len(words)):]
			}
			noteUses(uses, words)
			return !goesBack
		}
		for _, top := range source.Top {
			top.Walk(read)
		}
		helpers = slices.DeleteFunc(helpers, func(name string) bool {
			return forward[name] || !back[name] || goesForward.Has(name) || slices.Contains(reverses, name)
		})
		if len(helpers) == 0 {
			break
		}
		reverses = append(reverses, helpers...)
	}
	return reverses
}

// noteUses adds the names in some code, and the words of its strings that may be filled in by a call.
func noteUses(uses map[string]bool, t code.Tokens) {
	for _, token := range t {
		uses[token.Text] = true
		if token.Kind == code.String && strings.Contains(token.Text, "{") {
			for name := range strings.FieldsSeq(migrationWords(token.Text)) {
				uses[name] = true
			}
		}
	}
}

// readFrom reads what begins at a token, and returns the position of the next one to read.
func (m *migrationCode) readFrom(at int) int {
	token := m.tokens[at]
	if token.Kind == code.String {
		text, end := m.literal(at)
		if migrationLooksLikeSQL(text) {
			m.addSQL(text, token)
		}
		return end
	}
	if !m.isCall(at) {
		return at + 1
	}
	name, end := migrationCallName(token.Text), m.callEnd(at)
	effect, describes := m.effect(name, at, end), at < m.describedUntil
	switch {
	case describes && effect == sql.Unknown, describes && effect == sql.Adds:
		return at + 1
	case migrationInert.Has(name), name == "runpython" && m.tokens.Text(at+3)+m.tokens.Text(at+6) == ".noop":
		return end
	case migrationRunners.Has(name):
		return m.runner(at, end)
	case effect == sql.Unknown && m.onlyLeadsOn(at):
		return at + 1
	}
	if name == "alterfield" {
		m.fields[len(m.steps)] = djangoFieldOf(m.tokens[at+1 : m.blockEnd(at)])
	}
	m.add(effect, at, end)
	if effect != sql.Unknown {
		m.describedUntil = max(m.describedUntil, m.blockEnd(at))
	}
	return at + 1
}

// onlyLeadsOn reports whether a call frames others, asks a question, or is to or given a helper whose own steps
// are read.
func (m *migrationCode) onlyLeadsOn(at int) bool {
	name := m.tokens[at].Text
	words := rules.Words(name)
	asks := len(words) > 1 && argv.Names("is has").Has(words[0])
	isHelper := (m.helpers[name] || name == "import") && m.tokens.Text(at-1) != "."
	isLocal := func(t code.Token) bool { return m.helpers[t.Text] }
	handsOver := slices.ContainsFunc(m.tokens[at+1:m.callEnd(at)], isLocal) && name != "RunPython"
	return asks || isHelper || handsOver || migrationFraming.Has(migrationCallName(name))
}

// effect is that of the call's name, unless what it is called on, or with, says otherwise.
func (m *migrationCode) effect(name string, at, end int) sql.Effect {
	effect, call, language := migrationCallEffect(name), m.tokens[at:end], m.source.Language
	if m.onTable(at) {
		switch {
		case strings.HasPrefix(name, "remove"):
			return sql.Drops
		case name == "change" || name == "alter":
			return sql.AltersColumn
		case effect == sql.Unknown: // a column's type, or a modifier
			return sql.Adds
		}
	}
	switch {
	case name == "createtable" && language == code.Ruby && call.Has("force"):
		return sql.Drops
	case name == "create" && m.tokens.Text(at-2) == "Schema",
		// Alembic does not indent a new table's columns, so each is a statement.
		m.tokens.Text(at-2) == "sa" && argv.Names("column *constraint index").Has(name),
		name == "changecolumnnull" && !call.Has("false"),
		name == "altercolumn" && language == code.Python && alembicKeepsColumn(m.tokens[at:m.blockEnd(at)]):
		return sql.Adds
	case name == "update" && language == code.Python && len(call) > 3 && !call.Has("="), // a dictionary's
		name == "delete" && language == code.Ruby && call.IsSymbol(call[:len(call)-1].Index(":")+1), // a hash's
		name == "delete" && language == code.Go && m.tokens.Text(at-1) != ".":                       // a map's
		return sql.Unknown
	}
	return effect
}

func (m *migrationCode) isCall(at int) bool {
	const declarers argv.Names = "def func function fn fun void class async private protected"
	t, s := m.tokens, m.statements[at]
	if t[at].Kind != code.Name || declarers.Has(t.Text(at-1)) || t.Text(at-1) == "@" {
		return false
	}
	if m.source.Language != code.Ruby {
		isMethod := s.Tokens.Text(0) == "func" && s.Tokens.Text(len(s.Tokens)-1) == "{"
		return !isMethod && t.Text(m.opening(at)) == "("
	}
	// Ruby needs no brackets.
	if argv.Names("class module def").Has(s.Tokens.Text(0)) || unicode.IsUpper(rune(t[at].Text[0])) {
		return false
	}
	isLast := at+1 == len(t) || m.statements[at+1] != s
	if !isLast && argv.Names("= :").Has(t[at+1].Text) && t[at+1].Line() == t[at].Line() {
		// "name :symbol" is a call, and "name: value" is not.
		if glued := s.Quote(t[at : at+2]); t[at+1].Text == "=" || !strings.Contains(glued, " ") {
			return false
		}
	}
	begins := at == 0 || m.statements[at-1] != s || argv.Names("{ | do").Has(t.Text(at-1))
	isReceiver := t.Text(at+1) == "." || t.Text(at+1) == "|"
	isCommand := begins && !isReceiver
	return argv.Names(". &.").Has(t.Text(at-1)) || t.Text(at+1) == "(" || isCommand
}

// opening returns the position after a name and its type arguments.
func (m *migrationCode) opening(at int) int {
	const reach = 12
	if m.tokens.Text(at+1) == "<" && m.source.Language == code.CSharp {
		if closing := m.tokens[at:min(at+reach, len(m.tokens))].Index(">"); closing > 0 {
			return at + closing + 1
		}
	}
	return at + 1
}

// statementEnd returns the position after the statement that holds a token.
func (m *migrationCode) statementEnd(at int) int {
	s := m.statements[at]
	for at < len(m.tokens) && m.statements[at] == s {
		at++
	}
	return at
}

// callEnd returns the position after a call, or after its statement if that ends first.
func (m *migrationCode) callEnd(at int) int {
	const reach = 2000 // keeps a long chain of calls linear
	t, open := m.tokens[:min(len(m.tokens), at+reach)], m.opening(at)
	depth, bracketed := 0, t.Text(open) == "("
	for end := open; end < len(t); end++ {
		if m.statements[end] != m.statements[at] {
			return end
		}
		switch t[end].Text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		case ".", "if", "unless", "do":
			isChained := end != open && t[end].Text == "."
			if depth == 0 && !isChained {
				return end
			}
		}
		if depth < 0 {
			return end
		}
		if depth == 0 && bracketed {
			return end + 1
		}
	}
	return len(t)
}

// blockEnd returns the position after a call and all that stands within it.
func (m *migrationCode) blockEnd(at int) int {
	end, s := m.callEnd(at), m.statements[at]
	if end < m.statementEnd(at) && m.tokens.Text(end) != "do" {
		return end
	}
	for end < len(m.tokens) && m.statements[end].StandsIn(s) {
		end++
	}
	return end
}

// onTable reports whether a call is made on the table that a schema builder hands to its block.
func (m *migrationCode) onTable(at int) bool {
	const tables argv.Names = "t table $table $t tbl"
	s := m.statements[at].Tokens
	block := m.statements[at].Parent
	isBlueprint := block != nil && strings.Contains(block.Code(), "Blueprint "+s.Text(0)+")") // Laravel's type for it
	isTable := tables.Has(s.Text(0)) || isBlueprint
	if isTable && argv.Names(". ->").Has(s.Text(1)) {
		return block != nil
	}
	return tables.Has(m.tokens.Text(at-2)) && argv.Names(". ->").Has(m.tokens.Text(at-1))
}

func (m *migrationCode) add(effect sql.Effect, at, end int) {
	s, start := m.statements[at], m.receiverStart(at)
	for argv.Names("await return migrations migrationBuilder op .").Has(m.tokens[start].Text) && start < at {
		start++
	}
	run, line := m.tokens[start:end], m.tokens[at].Line()
	source := migrationOneLine(s.Quote(run))
	if djangoOnlyChangesState(s) {
		source = djangoStateOnly + source
	}
	m.steps = append(m.steps, sql.Step{Effect: effect, Source: source, Form: run.String(), Line: line})
}

// migrationOneLine joins the lines of a call as a formatter would.
func migrationOneLine(call string) string {
	var joined string
	for _, l := range linesOf(call, 1) {
		closes := strings.ContainsAny(l.text[:1], ")]")
		follows := l.text[0] == '.' || strings.HasPrefix(l.text, "->")
		switch {
		case closes:
			joined = strings.TrimSuffix(joined, ",")
		case joined != "" && !follows && !strings.ContainsAny(joined[len(joined)-1:], "(["):
			joined += " "
		}
		joined += l.text
		if len(joined) > minifiedLine { // more than any title shows
			break
		}
	}
	return joined
}

// receiverStart returns where what a call is made on begins, since that says which table it is.
func (m *migrationCode) receiverStart(at int) int {
	const longest = 24
	if !argv.Names(". -> :: &.").Has(m.tokens.Text(at - 1)) {
		return at
	}
	depth := 0
	for start := at; at-start < longest; start-- {
		if start == 0 || m.statements[start-1] != m.statements[at] {
			return start
		}
		before := m.tokens[start-1].Text
		switch {
		case argv.Names(") ] }").Has(before):
			depth++
		case depth == 0 && argv.Names("( [ { , => = := |").Has(before):
			return start
		case argv.Names("( [ {").Has(before):
			depth--
		}
	}
	return at
}
