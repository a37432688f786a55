package shell

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
)

const (
	// wipingMethods empty or drop whatever they are called on.
	wipingMethods argv.Names = "drop_all dropAll dropAllTables dropDatabase drop_database drop_collection " +
		"dropCollection " +
		"drop_tables drop_table dropTable dropTableIfExists dropIfExists dropSchema truncate_tables " +
		"flushall flushdb flushAll flushDb delete_collection"
	// narrowingMethods limit the rows that a query is about.
	narrowingMethods argv.Names = "where* filter* exclude find* get first last limit eq match in in_ lt lte like"
	// connections are the usual names of what SQL is given to.
	connections argv.Names = "db DB conn connection cur cursor pool client session engine prisma knex sequelize"
	sqlMethods  argv.Names = "execute executescript exec query prepare do text run raw statement unprepared " +
		"exec_driver_sql $executeRaw $executeRawUnsafe $queryRaw $queryRawUnsafe"
)

// data follows what a method does to a database or a service.
func (s *snippet) data(before []token, name string, after []token) {
	owner := receiver(before)
	var args [][]token
	if after[0].is("(") {
		args = arguments(after)
	}
	c := s.emitted(s.in)
	switch {
	case argv.Names("connect Database DatabaseSync create_engine").Has(name) && len(args) > 0:
		opened := s.evaluate(args[0])
		if !strings.Contains(opened.Text, "://") && !strings.Contains(opened.Text, "=") {
			opened = s.in.Abs(opened)
		}
		c.Databases = append(c.Databases, opened)
	case len(owner) == 0:
	case name == "delete" && mentions(owner, "requests httpx axios") && len(args) > 0:
		s.deleteRequest(args[0])
	case !s.inMemory && !mentions(owner, narrowingMethods) && wipes(owner, name, args, after):
		c.Wipe = name
	}
	if name == "fetch" && len(args) > 1 && mentions(after[:min(len(after), 30)], "DELETE") {
		s.deleteRequest(args[0])
	}
}

// deleteRequest follows an HTTP DELETE as the curl that would send it, if its host can be told.
func (s *snippet) deleteRequest(address []token) {
	if url := s.evaluate(address); strings.HasPrefix(url.Text, "http") {
		s.reader.start(s.in, append(argv.Words([]string{"curl", "-X", "DELETE"}), url))
	}
}

// wipes reports whether a call of an ORM or a driver takes every row, or a whole table.
func wipes(owner []token, name string, args [][]token, after []token) bool {
	first := owner[0].text
	isModel := first != "" && 'A' <= first[0] && first[0] <= 'Z' && !argv.Names("File IO Path").Has(first)
	isTable := mentions(owner, "knex DB table deleteFrom collection") || first == "db"
	isRows := isTable || mentions(owner, "objects query")
	isSchema := isModel || isTable || mentions(owner, "sequelize __table__")
	options := slices.Concat(args...)
	switch name {
	case "deleteMany", "delete_many":
		return len(args) == 0 || spells(args[0], "{", "}")
	case "delete_all", "destroy_all":
		unconditional := len(args) == 0 || len(args[0]) == 1 // Ecto's takes the schema
		return isModel && unconditional
	case "truncate":
		return isModel || isTable
	case "drop":
		return len(args) == 0 && after[0].is("(") && isSchema
	case "delete", "del":
		ofTable := spells(owner, "db") && len(options) == 1 && options[0].kind == nameToken && namesTable(options)
		ofQuery := isRows && len(args) == 0
		takesRows := ofTable || ofQuery
		return takesRows && !narrowed(after)
	case "sync":
		return sets(options, "force", "true")
	case "destroy":
		return sets(options, "truncate", "true") || sets(options, "where", "{", "}")
	case "synchronize":
		return mentions(options, "true")
	}
	return wipingMethods.Has(name)
}

// namesTable tells Drizzle's db.delete(users), which takes a table, from SQLAlchemy's db.delete(user).
func namesTable(argument []token) bool { return argv.Names("*s *Table").Has(argument[0].text) }

// narrowed reports whether the rest of a chain of calls, which may go on over several lines, limits its rows.
func narrowed(after []token) bool {
	for i, t := range after {
		goesOn := i+1 < len(after) && after[i+1].is(".")
		endsLine := t.is("\n") && !goesOn
		if t.is(";") || endsLine {
			return mentions(after[:i], narrowingMethods)
		}
	}
	return mentions(after, narrowingMethods)
}

// sets reports whether an object gives a key the value that begins with these tokens.
func sets(object []token, key string, value ...string) bool {
	at := slices.IndexFunc(object, func(t token) bool { return t.text == key })
	if at < 0 || at+2+len(value) > len(object) {
		return false
	}
	return spells(object[at+2:at+2+len(value)], value...)
}

func spells(tokens []token, texts ...string) bool {
	return slices.EqualFunc(tokens, texts, func(t token, text string) bool { return t.text == text })
}

// sendsSQL reports whether a call gives its first argument, which can be read, to a database.
func (s *snippet) sendsSQL(before []token, name string, argument []token) bool {
	if s.inMemory || !sqlMethods.Has(name) {
		return false
	}
	owner := receiver(before)
	if name == "run" && !mentions(owner, connections) {
		return false
	}
	isVariable := len(argument) == 1 && s.values[argument[0].text].Text != ""
	isText := argument[0].kind == stringToken || isVariable || argv.Names("text sql").Has(argument[0].text)
	toDatabase := s.stores || mentions(owner, connections)
	return isText && toDatabase
}

// query returns the SQL in an argument, which may be wrapped as in text("…") or sql`…`.
func (s *snippet) query(argument []token) argv.Word {
	if at := slices.IndexFunc(argument, func(t token) bool { return t.kind == stringToken }); at > 0 {
		argument = argument[at:]
	}
	// Adjacent strings are one, where the parts of a path would be joined by a slash.
	var parts []argv.Word
	for len(argument) > 1 && argument[0].kind == stringToken && argument[1].kind == stringToken {
		parts, argument = append(parts, s.literal(argument[0])), argument[1:]
	}
	text := Join(append(parts, s.evaluate(argument)), "")
	words := strings.Fields(strings.ToLower(text.Text))
	mayEndInCondition := text.Unknown && len(words) > 3 && strings.Contains(words[len(words)-1], "$")
	if mayEndInCondition && argv.Names("delete update").Has(words[0]) {
		return argv.Word{}
	}
	return text
}

// onOneLine takes the line ends out of the brackets of a call that may send SQL, which often runs over several.
func onOneLine(name string, after []token) []token {
	if !after[0].is("(") || !sqlMethods.Has(name) {
		return after
	}
	return slices.DeleteFunc(slices.Clone(after), func(t token) bool { return t.is("\n") })
}
