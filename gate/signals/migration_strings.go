package signals

import (
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
	"gitvow/gate/sql"
)

// runner reads a call that takes SQL. It is understood only if all of that is written out.
func (m *migrationCode) runner(at, end int) int {
	const leading argv.Names = "( [ , = : . ! ctx sql f r sa text context Background ) <<* squish strip"
	first := at + 1
	for first < end && m.tokens[first].Kind != code.String && leading.Has(m.tokens[first].Text) {
		first++
	}
	if first == len(m.tokens) || m.tokens[first].Kind != code.String {
		endsChain := end == at+3 // a builder's execute()
		if !endsChain && !m.tokens[at:end].Has("noop") {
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
		changesRows := step.Effect == sql.UpdatesRows || step.Effect == sql.DeletesRows
		if changesRows && plain.Mentions(step.Source, " NEW.", " OLD.") { // a piece of a trigger's body
			step.Effect = sql.DefinesRoutine
		}
		m.steps = append(m.steps, step)
	}
}
