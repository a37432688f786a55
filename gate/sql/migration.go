package sql

import (
	"slices"
	"strings"
)

// Effect is what one step of a migration does to what the database already holds.
type Effect int

// The effects. A step that changes only what the same migration created Adds.
const (
	Unknown Effect = iota
	Adds
	Drops
	Renames
	AltersColumn
	UpdatesRows
	DeletesRows
	ChangesAccess
	DefinesRoutine // a function, a procedure or a trigger
)

// Step is a statement, or one clause of an ALTER TABLE.
type Step struct {
	Effect Effect
	Source string // as it is written
	Form   string // without comments, layout or case
	Line   int
}

// Migration returns the steps of a script, as the first dialect that can read all of it does.
// If none can, the last step is Unknown.
func Migration(text string) []Step { return migrationSteps(text, 1, 0) }

func migrationSteps(text string, firstLine, nesting int) []Step {
	var first []Step
	for _, d := range []dialect{postgres, mysql, sqlite, tsql} {
		m := migration{scanner: scanner{dialect: d, text: text}, line: firstLine, nesting: nesting}
		m.created = map[string]bool{}
		if m.read() {
			return m.steps
		}
		if d == postgres {
			first = m.steps
		}
	}
	return append(first, Step{Source: text, Form: text, Line: firstLine})
}

type migration struct {
	scanner
	nesting       int
	line, counted int             // the line of an offset, which only grows
	created       map[string]bool // the tables that the script has made so far, and whether each is sure to be empty
	inBody        bool            // of a trigger or a procedure, whose statements do not run now
	steps         []Step
}

func (m *migration) read() (clean bool) {
	clean = true
	for m.at < len(m.text) {
		s := m.statement()
		wellFormed := s.fault == "" || s.fault == unknownStatement
		clean = clean && wellFormed
		switch {
		case s.client && !strings.HasPrefix(strings.ToLower(s.source), "delimiter"):
			m.steps = append(m.steps, Step{Source: s.source, Form: s.source, Line: m.line})
		case len(s.tokens) == 0:
		case m.inBody:
			m.inBody = len(s.tokens) > 1 || !s.tokens[0].is("end")
			routine := &m.steps[len(m.steps)-1]
			routine.Form += " ; " + form(s.tokens)
		default:
			for from := 0; from < len(s.tokens); {
				to := from + commandLength(s.tokens[from:])
				m.command(from, to)
				from = to
			}
		}
	}
	return clean
}

// commandLength returns how far it is to the next verb, which needs no semicolon in T-SQL or after THEN or WITH.
func commandLength(ts tokens) int {
	namesVerbs := ts.at(0).is("create") && createdKind(ts).in(routines+"policy ")
	// Here DROP TABLE only takes a table off a list.
	listsTables := ts.at(0).is("alter") && ts.at(1).in(" publication extension ")
	if namesVerbs || listsTables || ts.at(0).in(" grant revoke deny merge ") {
		return len(ts)
	}
	for i := 1; i < len(ts); i++ {
		if startsVerb(ts, i) && !ts[i-1].is("or") {
			return i
		}
	}
	return len(ts)
}

const routines list = " function procedure proc trigger rule event "

// createdKind returns the word after CREATE and its modifiers that says what is made.
func createdKind(ts tokens) token {
	const kinds = routines + "table index view sequence type domain schema database extension collation statistics " +
		"policy role user login "
	const reach = 10
	for _, t := range ts[:min(len(ts), reach)] {
		if t.in(kinds) {
			return t
		}
	}
	return token{}
}

// source returns a run of the current statement's tokens as it is written.
func (m *migration) source(from, to int) string {
	end := m.start + len(m.current.source)
	if to < len(m.offsets) {
		end = m.offsets[to]
	}
	return strings.TrimSpace(m.text[m.offsets[from]:end])
}

func (m *migration) lineOf(index int) int {
	m.line += strings.Count(m.text[m.counted:m.offsets[index]], "\n")
	m.counted = m.offsets[index]
	return m.line
}

func (m *migration) add(effect Effect, from, to int) {
	ts := m.current.tokens[from:to]
	m.steps = append(m.steps, Step{Effect: effect, Source: m.source(from, to), Form: form(ts), Line: m.lineOf(from)})
}

func form(ts tokens) string {
	texts := make([]string, len(ts))
	for i, t := range ts {
		texts[i] = t.text
	}
	return strings.Join(texts, " ")
}

// objectName returns the name that follows a command's keywords, and the index after it.
func objectName(ts tokens) (name string, end int) {
	const keywords list = " create alter drop update delete insert truncate from into table if not exists only" +
		" temp temporary unlogged virtual or ignore "
	for ts.at(end).in(keywords) {
		end++
	}
	start := end
	for end = afterNamePart(ts, end); ts.at(end).is("."); {
		end = afterNamePart(ts, end+1)
	}
	return form(ts[start:end]), end
}

// afterNamePart passes over a name, or the placeholder that a tool puts one in for: ${schema}, {{ .Schema }}.
func afterNamePart(ts tokens, at int) int {
	if !ts.at(at).is("{") && !ts.at(at+1).is("{") {
		return min(at+1, len(ts))
	}
	for at < len(ts) && !ts[at].is("}") {
		at++
	}
	for ts.at(at).is("}") {
		at++
	}
	return at
}

func (m *migration) command(from, to int) {
	ts := m.current.tokens[from:to]
	switch {
	case ts[0].is("do") && ts.at(1).kind == literal && m.nesting < nestingMax:
		m.steps = append(m.steps, migrationSteps(ts[1].text, m.lineOf(from+1), m.nesting+1)...)
	case ts[0].is("alter") && ts.at(1).is("table"):
		m.alterTable(from, to)
	default:
		m.add(m.effect(ts), from, to)
	}
}

func (m *migration) effect(ts tokens) Effect {
	name, end := objectName(ts)
	ifExisting := func(effect Effect) Effect {
		if m.created[name] && !ts.at(end).is(",") {
			return Adds
		}
		return effect
	}
	switch ts[0].text {
	case "create":
		return m.create(ts)
	case "drop":
		if ts.at(1).is("policy") {
			return ChangesAccess
		}
		return ifExisting(Drops)
	case "rename":
		return Renames
	case "truncate", "delete":
		return ifExisting(DeletesRows)
	case "update", "replace", "merge":
		return ifExisting(UpdatesRows)
	case "insert":
		return ifExisting(insertEffect(ts, name))
	case "grant":
		return ChangesAccess
	case "alter":
		return alterEffect(ts)
	}
	const framing list = " begin start commit end go if else elsif exception when declare raise return null" +
		" comment analyze vacuum reindex pragma set reset use lock print with select "
	doesMore := ts[0].in(" set begin if else ") && ts.has(" authorization row_security perform ")
	if doesMore || ts.at(1).is("role") || !ts[0].in(framing) {
		return Unknown
	}
	for i, t := range ts {
		calls := t.isName() && ts.at(i+1).is("(") && isCall(ts, i) && !ts[0].in(" comment pragma ")
		if calls && !onlyReads(t.text) {
			return Unknown
		}
	}
	return Adds
}

func (m *migration) create(ts tokens) Effect {
	kind, replaces := createdKind(ts), ts.at(1).is("or")
	switch {
	case kind.in(" policy role user login "), kind.in(routines) && ts.has(" security ") && ts.has(" definer "):
		return ChangesAccess
	case kind.in(routines):
		m.inBody = ts.has(" begin ") && !ts.at(len(ts)-1).is("end")
		if _, isMade := m.created[triggerTable(ts)]; isMade && kind.is("trigger") {
			return Adds
		}
		return DefinesRoutine
	case replaces && !kind.is("view"), kind.kind == none:
		return Unknown
	case kind.is("table"):
		name, _ := objectName(ts)
		m.created[name] = !ts[:min(len(ts), 5)].has(" exists ") // IF NOT EXISTS may meet a table with rows
	}
	return Adds
}

func triggerTable(ts tokens) string {
	name, _ := objectName(ts[slices.IndexFunc(ts, func(t token) bool { return t.is("on") })+1:])
	return name
}

func insertEffect(ts tokens, table string) Effect {
	if ts.has(" update ") || ts.at(2).is("replace") || ts.at(1).is("overwrite") {
		return UpdatesRows
	}
	holdsAccess := func(word string) bool { return strings.Contains(table, word) }
	if slices.ContainsFunc([]string{"role", "permission", "privilege", "user", "admin", "authorit"}, holdsAccess) {
		return Unknown
	}
	return Adds
}

// alterEffect judges an ALTER of anything but a table.
func alterEffect(ts tokens) Effect {
	switch {
	case ts.at(1).in(" policy role user login default "):
		return ChangesAccess
	case ts.at(1).is("index"), ts.at(1).is("sequence") && ts.has(" owned "):
		return Adds
	case ts.has(" rename "):
		return Renames
	case ts.at(1).is("type") && ts.has(" add ") && !ts.has(" drop "):
		return Adds
	}
	return Unknown
}

func (m *migration) alterTable(from, to int) {
	ts := m.current.tokens[from:to]
	name, at := objectName(ts)
	if ts.at(at).is("on") && ts.at(at+1).is("cluster") { // ClickHouse's
		at = afterNamePart(ts, min(at+2, len(ts)))
	}
	if at == len(ts) {
		m.add(Unknown, from, to)
		return
	}
	head := m.source(from, from+at)
	for _, clause := range ts[at:].split(",") {
		// ClickHouse's SETTINGS end the last clause, and say only how the statement is run.
		isSetting := clause.at(1).is("=") && ts[:at].has(" settings ") && !ts[:at].has(" update modify ")
		if len(clause) > 0 && !isSetting {
			effect := clauseEffect(clause)
			if m.created[name] && effect != ChangesAccess && effect != Renames {
				effect = Adds
			}
			m.add(effect, from+at, from+at+len(clause))
			step := &m.steps[len(m.steps)-1]
			step.Source, step.Form = head+" "+step.Source, name+" "+step.Form
		}
		at += len(clause) + 1
	}
}

func clauseEffect(ts tokens) Effect {
	switch {
	case ts[0].in(" disable no ") && ts.has(" security "), ts[0].is("owner"):
		return ChangesAccess
	case ts[0].in(" add enable force validate comment algorithm lock with materialize "),
		ts[0].in(" set reset ") && ts.at(1).is("("): // how it is stored
		return Adds
	case ts[0].is("drop"):
		return Drops
	case ts[0].is("rename") && ts.at(1).in(" index key constraint "):
		return Adds
	case ts[0].is("rename"):
		return Renames
	case !ts[0].in(" alter modify change "), ts[0].is("modify") && ts.at(1).in(" query setting ttl order "):
		return Unknown
	}
	action := 2
	if ts.at(1).is("column") {
		action++
	}
	// Neither a default nor leave to be null touches a row.
	setsDefault := ts.at(action).in(" set drop ") && ts.at(action+1).in(" default statistics ")
	allowsNull := ts.at(action).is("drop") && ts.at(action+1).is("not")
	if setsDefault || allowsNull {
		return Adds
	}
	return AltersColumn
}
