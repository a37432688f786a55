package sql

import (
	"slices"
	"strings"

	"gitvow/gate/risk"
)

// batch judges the statements of one reading, in order.
type batch struct {
	analysis
	// defined is the worst that the routines and variables set so far would do if they were run.
	defined risk.Assessment
	// temporary are the temporary tables made so far.
	temporary map[string]bool
}

func (b *batch) statement(s statement) risk.Assessment {
	if s.client {
		return clientCommand(s.source)
	}
	if !b.shapes && s.fault == "" && b.throwaway(s.tokens) {
		return writes("drops or empties something that is not meant to last")
	}
	found := b.tokens(s.tokens)
	if s.fault != "" {
		return worse(unparsed(s.fault), found)
	}
	return found
}

// tokens judges a statement by its first word, and then by every verb and function in it. That finds
// the statements in a WITH or a block, and those that T-SQL runs together without semicolons.
func (b *batch) tokens(ts tokens) risk.Assessment {
	for opensBlock(ts) {
		ts = ts[1:]
	}
	if len(ts) == 0 {
		return risk.Assessment{}
	}
	if ts[0].in(" explain describe desc ") {
		var runs bool
		ts, runs = explained(ts)
		if !runs {
			return reads()
		}
	}
	if definesRoutine(ts) {
		b.defined = risk.Worse(b.defined, risk.Worse(b.verbs(ts), b.strings(ts)))
		return writes("CREATE defines code that runs later")
	}
	if ts.at(0).in(" set declare ") {
		b.defined = risk.Worse(b.defined, b.strings(ts))
	}
	found := worse(b.head(ts), b.verbs(ts))
	if b.shapes {
		found = worse(found, shape(ts))
	}
	return found
}

// explained returns the statement after EXPLAIN and its options, and whether it will be run.
func explained(ts tokens) (statement tokens, runs bool) {
	start := 1
	if ts.at(1).is("(") && !ts.at(2).in(" select with values ") {
		start = ts.after(1)
	}
	for ts.at(start).in(" analyze analyse verbose query plan format = tree json extended ") {
		start++
	}
	for i, option := range ts[:start] {
		analyzes := option.isName() && strings.HasPrefix(option.text, "analy") && !ts.at(i+1).in(" false off ")
		runs = runs || analyzes
	}
	for ts.at(start).is("(") {
		start++
	}
	return ts[start:], runs || ts.at(start).is("pragma") // SQLite applies a PRAGMA while it prepares it
}

// definesRoutine reports whether a statement creates a function or the like, and ends with it.
func definesRoutine(ts tokens) bool {
	const longestPreamble = 12
	if !ts.at(0).is("create") || ts.has(" go ") {
		return false
	}
	for _, t := range ts[:min(len(ts), longestPreamble)] {
		if t.in(" table view index ( event ") {
			break
		}
		if t.in(" function procedure proc trigger rule ") {
			return true
		}
	}
	return false
}

// head judges a statement by its first word.
func (b *batch) head(ts tokens) risk.Assessment {
	first := ts.at(0)
	switch {
	case first.is("pragma"):
		return pragma(ts[1:])
	case first.is("set"):
		return setting(ts[1:])
	case first.is("copy"):
		return copying(ts)
	case first.is("do"):
		return worse(writes("DO runs a block of code"), b.strings(ts))
	case first.is("prepare") && ts.at(2).is("from"):
		return b.dynamic(ts[3:])
	case first.in(" begin start commit rollback ") && ts.has(" write prepared immediate exclusive atomic replica slave "), first.is("prepare") && ts.at(1).is("transaction"):
		return writes("opens or ends a transaction that writes")
	case first.is("start") && !ts.at(1).is("transaction"):
		return writes("START changes the server's state")
	case first.in(readingHeads):
		return reads()
	case first.in(writingHeads):
		return writes(strings.ToUpper(first.text) + " can change the database")
	case first.in(destructiveHeads):
		return destructive(strings.ToUpper(first.text) + " changes or removes what is there")
	case first.in(verbs):
		return b.verb(ts)
	}
	return unparsed(unknownStatement)
}

const (
	readingHeads list = " select with values table show use begin start commit rollback end abort savepoint release declare fetch move open close" +
		" deallocate prepare print waitfor help "
	writingHeads list = " analyze analyse vacuum reindex cluster refresh comment lock unlock attach detach load import optimize repair check flush notify" +
		" listen unlisten discard security if else elsif while loop for return raise raiserror throw perform save handler "
	destructiveHeads list = " rename reassign reset purge install uninstall stop change "
)

// strings judges each string in a statement as SQL, and keeps what it can make out.
func (b *batch) strings(ts tokens) risk.Assessment {
	var worst risk.Assessment
	for _, t := range ts {
		if t.kind != literal {
			continue
		}
		if found := b.nested(t.text); found.Level > max(worst.Level, risk.Read) {
			worst = found
		}
	}
	worst.Unparsed = worst.Unparsed && b.nesting == nestingMax
	return worst
}

func (b *batch) nested(text string) risk.Assessment {
	return analysis{shapes: b.shapes, nesting: b.nesting + 1}.text(text)
}

// dynamic judges the expression whose value a statement runs as SQL.
func (b *batch) dynamic(expression tokens) risk.Assessment {
	expression = expression[:min(len(expression), expressionMax)]
	parts := slices.DeleteFunc(slices.Clone(expression), func(t token) bool { return t.in(" ( ) n immediate ") })
	if len(parts) == 1 && parts[0].kind == literal {
		return worse(writes("runs a string as SQL"), b.nested(parts[0].text))
	}
	found := worse(worse(destructive("runs SQL that is put together as it runs"), b.defined), b.strings(expression))
	found.Unparsed = true
	return found
}

// expressionMax bounds the tokens that are searched for dynamic SQL, so that work stays linear.
const expressionMax = 64

func setting(ts tokens) risk.Assessment {
	if ts.at(0).in(" session local ") {
		ts = ts[1:]
	}
	ts = ts.split("select")[0] // in T-SQL a query can follow with no semicolon
	switch {
	case ts.has(" global persist persist_only password ") || slices.ContainsFunc(ts, func(t token) bool { return strings.EqualFold(t.text, "@global") }):
		return destructive("SET changes the server's settings or a password")
	case ts.has(" write @ "), ts.has(" , ") && ts.has(" = ") && !ts.at(0).is("search_path"):
	case ts.at(0).kind == variable || ts.at(0).in(harmlessSettings):
		return reads()
	}
	return writes("SET changes how later statements behave")
}

const harmlessSettings list = " search_path schema statement_timeout lock_timeout time timezone datestyle client_encoding names application_name" +
	" work_mem enable_seqscan transaction nocount statistics ansi_nulls quoted_identifier max_execution_time "

func pragma(ts tokens) risk.Assessment {
	if ts.at(1).is(".") {
		ts = ts[2:]
	}
	switch name := ts.at(0); {
	case name.in(reportingPragmas), name.in(settingPragmas) && len(ts) == 1:
		return reads()
	case name.is("writable_schema"):
		return dangerous("PRAGMA writable_schema lets the schema be corrupted")
	}
	return writes("PRAGMA changes a setting or the database file")
}

const (
	reportingPragmas list = " table_info table_xinfo table_list index_list index_info index_xinfo foreign_key_list foreign_key_check database_list" +
		" integrity_check quick_check collation_list compile_options function_list module_list pragma_list page_count freelist_count data_version "
	// settingPragmas only report when they are given no value.
	settingPragmas list = " user_version schema_version application_id journal_mode foreign_keys page_size cache_size encoding synchronous auto_vacuum" +
		" busy_timeout locking_mode temp_store mmap_size wal_autocheckpoint query_only max_page_count recursive_triggers secure_delete "
)

func copying(ts tokens) risk.Assessment {
	for i, t := range ts.level() {
		switch next := ts.at(i + 1); {
		case t.in(" to from ") && next.is("program"):
			return dangerous("COPY runs a program on the server")
		case t.is("to") && next.is("stdout"):
			return reads()
		}
	}
	return writes("COPY fills a table or a file")
}

// clientCommand judges a command to psql, sqlite3 or mysql.
func clientCommand(source string) risk.Assessment {
	name, arguments := source, ""
	if cut := strings.IndexAny(source, " \t"); cut >= 0 {
		name, arguments = source[:cut], source[cut+1:]
	}
	switch name = strings.TrimRight(name, "+;"); {
	case strings.HasPrefix(name, `\!`), list(" .shell .system .load ").has(name), strings.Contains(source, "`"),
		strings.Contains(arguments, "|") && fileCommands.has(name),
		name == `\copy` && strings.Contains(strings.ToLower(arguments), "program"):
		return dangerous(name + " runs a program")
	case name == ".restore":
		return dangerous(".restore replaces the whole database")
	case strings.HasPrefix(name, `\d`), displayCommands.has(name), strings.EqualFold(name, "delimiter"), fileCommands.has(name) && arguments == "":
		return reads()
	case fileCommands.has(name), list(` \copy .import .backup .save .clone .open `).has(name):
		return writes(name + " fills a table or a file")
	}
	return unparsed(name + " runs SQL that is not in the text, or is not a command that gitvow knows")
}

const (
	displayCommands list = ` \\ \l \list \x \a \t \z \q \c \connect \conninfo \timing \echo \pset \sf \sv \encoding \h \?` +
		" .tables .schema .fullschema .indexes .indices .databases .dbinfo .dump .mode .header .headers .width .separator .nullvalue" +
		" .timer .show .print .help .quit .exit "
	// fileCommands send output to a file or a program, if they are given one.
	fileCommands list = ` \g \gx \o \out \w .output .once `
)

// opensBlock reports whether the first token only leads up to a statement.
func opensBlock(ts tokens) bool {
	if ts.at(0).is("begin") {
		return startsVerb(ts, 1)
	}
	return ts.at(0).in(" ( go ")
}
