package signals

import (
	"slices"
	"strings"
	"unicode"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
	"gitvow/gate/sql"
)

// migrationCode reads a migration that is written in a programming language, call by call.
type migrationCode struct {
	version *version
	source  *code.Source
	// tokens are those of the forward half. A call's arguments can span statements.
	tokens     code.Tokens
	statements []*code.Statement // of each token
	steps      []sql.Step
}

func migrationOfCode(v *version) migrationScript {
	m := migrationCode{version: v, source: v.source()}
	reverses := djangoReverses(m.source)
	forward := func(s *code.Statement) bool {
		if migrationGoesBack(s, reverses) {
			return false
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
	return migrationScript{steps: m.steps, whole: whole}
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
	const back argv.Names = "down Down downgrade downgrade_* Rollback rollback safeDown preDown postDown reverse_sql reverse_code"
	rest, isDown := strings.CutPrefix(strings.Replace(name, "Down", "down", 1), "down")
	isNamedDown := isDown && rest != "" && !unicode.IsLower(rune(rest[0])) && s.Tokens.Text(0) == "func"
	return back.Has(name) || isNamedDown || slices.Contains(reverses, name)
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
	effect, onTable := migrationCallEffect(name), m.onTable(at)
	switch {
	case migrationInert.Has(name):
		return end
	case migrationRunners.Has(name):
		return m.runner(at, end)
	case onTable && strings.HasPrefix(name, "remove"):
		effect = sql.Drops
	case onTable && effect == sql.Unknown: // a column's type, or a modifier
		effect = sql.Adds
	case name == "create" && m.tokens.Text(at-2) == "Schema":
		return m.blockEnd(at)
	case name == "alterfield" && djangoKeepsColumn(m.version, m.arguments(at)):
		effect = sql.Adds
	case name == "changecolumnnull" && !m.tokens[at:end].Has("false"):
		effect = sql.Adds
	case name == "runpython" && m.tokens[at:end].Split(",")[0].Has("noop"):
		return end
	case effect == sql.Unknown && migrationFraming.Has(name):
		return at + 1
	}
	m.add(effect, at, end)
	switch {
	case effect == sql.Unknown:
		return at + 1
	case strings.HasPrefix(name, "create") || m.source.Language == code.Python:
		return m.blockEnd(at)
	}
	return max(end, m.argumentsEnd(at))
}

func (m *migrationCode) isCall(at int) bool {
	const declarers argv.Names = "def func function fn fun void class"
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
	return argv.Names(". &.").Has(t.Text(at-1)) || t.Text(at+1) == "(" || (begins && !isReceiver)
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
			if depth == 0 && (end == open || t[end].Text != ".") {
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

// argumentsEnd is callEnd with the statements that an open list or map of arguments goes on in.
func (m *migrationCode) argumentsEnd(at int) int {
	end := m.callEnd(at)
	if argv.Names("{ [").Has(m.tokens.Text(end-1)) && !m.tokens[at:end].Has("=> function func") {
		return m.blockEnd(at)
	}
	return end
}

// blockEnd returns the position after a call and all that stands within it.
func (m *migrationCode) blockEnd(at int) int {
	end, s := m.callEnd(at), m.statements[at]
	if end < m.statementEnd(at) && m.tokens.Text(end) != "do" {
		return end
	}
	for end < len(m.tokens) && migrationWithin(m.statements[end], s) {
		end++
	}
	return end
}

func migrationWithin(s, outer *code.Statement) bool {
	for s != nil && s != outer {
		s = s.Parent
	}
	return s != nil
}

func (m *migrationCode) arguments(at int) code.Tokens { return m.tokens[at+1 : m.blockEnd(at)] }

// onTable reports whether a call is made on the table that a schema builder hands to its block.
func (m *migrationCode) onTable(at int) bool {
	const tables argv.Names = "t table $table $t tbl"
	s := m.statements[at].Tokens
	if tables.Has(s.Text(0)) && argv.Names(". ->").Has(s.Text(1)) {
		return m.statements[at].Parent != nil
	}
	return tables.Has(m.tokens.Text(at-2)) && argv.Names(". ->").Has(m.tokens.Text(at-1))
}

// runner reads a call that takes SQL. It is understood only if all of that is written out.
func (m *migrationCode) runner(at, end int) int {
	const leading argv.Names = "( [ , = : . ! ctx sql f r sa text context Background ) <<* squish strip"
	first := at + 1
	for first < end && m.tokens[first].Kind != code.String && leading.Has(m.tokens[first].Text) {
		first++
	}
	if first == len(m.tokens) || m.tokens[first].Kind != code.String {
		if !m.tokens[at:end].Has("noop") {
			m.add(sql.Unknown, at, end)
		}
		return at + 1
	}
	text, next := m.literal(first)
	m.addSQL(text, m.tokens[first])
	if argv.Names("+ . %").Has(m.tokens.Text(next)) && next < end {
		m.add(sql.Unknown, at, end)
	}
	if m.tokens[at].Text == "RunSQL" && m.tokens.Text(first-1) != "[" { // its second argument is the way back
		return max(next, m.blockEnd(at))
	}
	return next
}

// literal returns the text of a string and of those joined to it, and the position after them.
func (m *migrationCode) literal(at int) (text string, end int) {
	var joined strings.Builder
	for {
		joined.WriteString(migrationUnquote(m.tokens[at].Text))
		next := at + 1
		if argv.Names("+ .").Has(m.tokens.Text(next)) {
			next++
		}
		if next >= len(m.tokens) || m.tokens[next].Kind != code.String || m.statements[next] != m.statements[at] {
			return joined.String(), at + 1
		}
		at = next
	}
}

func migrationUnquote(literal string) string {
	if strings.HasPrefix(literal, `@"`) {
		return strings.ReplaceAll(literal[2:len(literal)-1], `""`, `"`)
	}
	if strings.HasPrefix(literal, `r"`) || strings.HasPrefix(literal, `r#`) {
		literal = strings.Trim(literal[1:], "#")
	}
	for _, mark := range []string{`"""`, `'''`, `"`, `'`, "`"} {
		if inner, is := strings.CutPrefix(literal, mark); is {
			inner = strings.TrimSuffix(inner, mark)
			if !strings.Contains(inner, `\`) {
				return inner
			}
			return strings.NewReplacer(`\`+mark[:1], mark[:1], `\n`, " ", `\t`, " ", "\\\n", "\n").Replace(inner)
		}
	}
	return literal[:max(strings.LastIndexByte(literal, '\n'), 0)] // a here-document ends in its name
}

func migrationLooksLikeSQL(text string) bool {
	const openings argv.Names = "alter-table drop-table drop-index drop-view drop-type drop-schema drop-policy " +
		"delete-from truncate-table rename-table create-policy"
	const enough = 200
	words := strings.Fields(strings.ToLower(text[:min(len(text), enough)]))
	if len(words) < 3 {
		return false
	}
	return openings.Has(words[0]+"-"+words[1]) || words[0]+words[2] == "updateset"
}

func (m *migrationCode) addSQL(text string, literal code.Token) {
	for _, step := range sql.Migration(text) {
		step.Line += literal.Line() - 1
		m.steps = append(m.steps, step)
	}
}

func (m *migrationCode) add(effect sql.Effect, at, end int) {
	const longestReceiver = 24
	s, start := m.statements[at], at
	// What the call is made on says which table it is.
	for start > 0 && m.statements[start-1] == s && at-start < longestReceiver {
		start--
	}
	if !argv.Names(". -> :: &.").Has(m.tokens.Text(at-1)) || at-start == longestReceiver {
		start = at
	}
	for argv.Names("await return migrations migrationBuilder op . [").Has(m.tokens[start].Text) && start < at {
		start++
	}
	run := m.tokens[start:end]
	m.steps = append(m.steps, sql.Step{Effect: effect, Source: s.Quote(run), Form: run.String(), Line: m.tokens[at].Line()})
}
