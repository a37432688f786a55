package sql

import (
	"strings"

	"gitvow/gate/risk"
)

// verbs are the words that start a change wherever in a statement they stand.
const verbs list = " insert replace update delete merge truncate drop create alter grant revoke deny call exec execute" +
	" backup restore dbcc kill shutdown reconfigure checkpoint bulk writetext updatetext setuser disable enable "

// objects are what DROP, CREATE and ALTER are followed by.
const objects list = " table database schema view index sequence function procedure proc trigger role user login type materialized" +
	" extension owned tablespace domain policy rule event temporary temp unique clustered nonclustered or synonym partition "

// verbs returns the worst of the changes, clauses and functions in a statement.
func (b *batch) verbs(ts tokens) risk.Assessment {
	var worst risk.Assessment
	for i, t := range ts {
		switch {
		case !t.isName(), ts.at(0).is("show") && i == 1:
		case i > 0 && startsVerb(ts, i):
			worst = worse(worst, b.verb(ts[i:]))
		case ts.at(i+1).is("(") && isCall(ts, i):
			copiesTable := ts.at(0).is("copy") && !ts.at(1).is("(")
			defines := copiesTable || ts.at(0).in(" alter create insert replace merge pragma ")
			// In a definition, a name before a bracket is as likely a table or a type as a function.
			worst = worse(worst, b.function(ts, i, defines))
		case t.kind == word:
			worst = worse(worst, clause(ts, i))
		}
	}
	return worst
}

// startsVerb reports whether a word in mid-statement starts a change, as
// opposed to naming a column, an event or a privilege.
func startsVerb(ts tokens, i int) bool {
	t, before, next := ts.at(i), ts.at(i-1), ts.at(i+1)
	if !t.in(verbs) || before.in(" . , select distinct by where and ") {
		return false
	}
	isObject := next.isName() && !next.in(" from as and or is in not like on of to where order asc desc set ")
	named := isObject || next.kind == variable
	if before.is("on") && ts.at(0).in(" create alter ") && !next.is("from") { // ON UPDATE CURRENT_TIMESTAMP
		return false
	}
	switch t.text {
	case "drop", "create", "alter":
		if ts.at(0).is("alter") { // whose own clauses drop columns, constraints and indexes
			return next.in(" table database schema view procedure proc partition ")
		}
		namesObject := named && !before.is("commit")
		return next.in(objects) || namesObject
	case "truncate":
		namesTable := named && before.in(" begin then else loop ")
		return next.in(" table partition ") || namesTable
	case "update":
		conflictClause := next.is("or") && ts.at(i+2).in(" ignore replace abort fail rollback ")
		hasTarget := named || conflictClause
		return hasTarget && !before.in(" for key do ") && !referentialAction(ts, i)
	case "delete":
		hasTarget := named || next.is("from")
		return hasTarget && !before.in(" for after before ") && !next.in(" when output returning ") &&
			!referentialAction(ts, i)
	case "replace":
		return next.is("into")
	case "exec", "execute":
		hasOperand := named || next.is("(") || next.kind == literal
		return !next.in(" function procedure on as ") && hasOperand
	case "disable", "enable":
		return next.is("trigger")
	case "backup", "restore":
		return next.in(" database log master service certificate ")
	case "shutdown", "reconfigure", "checkpoint", "setuser":
		return next.kind != mark && !next.is("from") && !before.in(" from join as ")
	case "call":
		return named && ts.at(i+2).in(" ( . ")
	}
	return named || next.kind == number || next.kind == literal
}

func referentialAction(ts tokens, i int) bool {
	return ts.at(i-1).is("on") && ts.at(i+1).in(" cascade restrict no ")
}

// verb judges the change that ts starts with.
func (b *batch) verb(ts tokens) risk.Assessment {
	name := strings.ToUpper(ts[0].text)
	switch ts[0].text {
	case "drop":
		return drop(ts)
	case "truncate":
		return dangerous("TRUNCATE removes every row")
	case "grant", "revoke", "deny":
		return dangerous(name + " changes who may do what")
	case "shutdown", "restore":
		return dangerous(name + " takes the database away from its users")
	case "update", "delete":
		return rowChange(ts)
	case "insert":
		if !ts.at(2).is("replace") && !ts.at(1).is("overwrite") {
			return writes("INSERT adds rows")
		}
	case "create":
		if !ts.at(2).is("replace") || !ts.at(3).in(" table database schema ") {
			return writes("CREATE adds to the schema")
		}
		return dangerous("CREATE OR REPLACE drops what is there")
	case "merge", "backup", "checkpoint", "bulk":
		return writes(name + " can change the database")
	case "call", "exec", "execute":
		return b.procedure(ts)
	}
	return destructive(name + " changes what is there")
}

func drop(ts tokens) risk.Assessment {
	if ts.at(1).is("prepare") {
		return writes("DROP PREPARE forgets a prepared statement")
	}
	return dangerous("DROP removes an object with all that it holds")
}

// rowChange judges an UPDATE or DELETE by its own WHERE, not that of a subquery or of a later statement.
func rowChange(ts tokens) risk.Assessment {
	name := strings.ToUpper(ts[0].text)
	if ts.at(1).is("statistics") {
		return writes("UPDATE STATISTICS can change the database")
	}
	start, end := 0, 0
	for i, t := range ts.level() {
		const enders = " select returning option limit order go commit rollback print declare "
		endsClause := t.in(enders) || startsVerb(ts, i)
		if i > 0 && endsClause && !ts[i-1].in(" . , set where and or ") {
			break
		}
		end = ts.after(i)
		if t.is("where") && start == 0 {
			start = end
		}
	}
	switch {
	case start == 0:
		return dangerous(name + " without WHERE reaches every row")
	case truthOf(ts[start:end], 0) == always:
		return dangerous(name + " with a WHERE that is always true reaches every row")
	}
	return destructive(name + " reaches the rows that its WHERE picks")
}

func (b *batch) procedure(ts tokens) risk.Assessment {
	at := 1
	for ts.at(at).isName() && ts.at(at+1).is(".") {
		for at++; ts.at(at).is("."); {
			at++
		}
	}
	switch name := ts.at(at); {
	case !name.isName() || name.in(" immediate format n "):
		return b.dynamic(ts[1:])
	case name.text == "sp_executesql" || name.text == "sp_msforeachtable":
		return b.dynamic(ts[at+1 : min(len(ts), at+1+expressionMax)].split(",")[0])
	case strings.HasPrefix(name.text, "xp_") || list(" sp_configure sp_addrolemember sp_addsrvrolemember sp_oacreate sp_detach_db ").has(name.text):
		return dangerous(name.text + " reaches beyond the database or changes who may do what")
	case list(" sp_help sp_helptext sp_helpindex sp_helpdb sp_columns sp_tables sp_databases sp_who sp_who2 ").has(name.text):
		return reads()
	}
	return worse(destructive("runs a procedure that may change anything"), b.defined)
}

// clause judges a keyword that makes the statement around it do more than its verb says.
func clause(ts tokens, i int) risk.Assessment {
	before, next := ts.at(i-1), ts.at(i+1)
	switch t := ts[i]; {
	case t.is("into") && next.kind != variable:
		return writes("INTO fills a table or a file")
	case t.in(" update share ") && before.in(" for key in ") && !ts.at(i-2).is("duplicate"), t.in(" updlock xlock tablockx "):
		return writes("locks rows for writing")
	case t.is("value") && before.is("next") && next.is("for"), t.is("nextval"):
		return writes("advances a sequence")
	case t.in(" update delete ") && before.in(" do then key "):
		return destructive("changes the rows that are already there")
	case t.is("superuser"):
		if ts.at(0).in(" create alter ") {
			return dangerous("makes a superuser")
		}
	case t.is("system") && before.is("alter"):
		return dangerous("ALTER SYSTEM changes the server's settings")
	}
	return risk.Assessment{}
}
