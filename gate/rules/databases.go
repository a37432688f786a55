package rules

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/call"
	"gitvow/gate/keep"
	"gitvow/gate/risk"
	"gitvow/gate/shell"
	"gitvow/gate/verdict"
)

var (
	dangerousSQL = Rule{Name: "dangerous-sql", Action: verdict.Deny,
		Reason:  "sends SQL that drops or empties data, changes every row, or changes who has access",
		Instead: "Limit the statement, as in `psql -c 'DELETE FROM carts WHERE id = 7'`, or put it in a migration for review.",
		Example: "psql -c 'DROP TABLE orders'"}
	wipeDatabase = Rule{Name: "wipe-database", Action: verdict.Confirm,
		Reason:  "drops, empties or resets a database",
		Instead: "Make a separate database for the task, as in `createdb scratch`.",
		Example: "redis-cli FLUSHALL"}
)

var databaseFamily = family{
	name:      "Databases",
	rules:     []*Rule{&dangerousSQL, &wipeDatabase},
	spellings: databaseResets,
}

// sqlClient is a program that sends SQL, from its input and from the arguments named here.
type sqlClient struct {
	tools    argv.Names
	verbs    verbs
	valued   argv.Names // other options that take a value
	text     argv.Names // options whose value is SQL
	file     argv.Names // options that name a file of SQL
	operands int        // if not 0, the operands from this index on are SQL
}

var sqlClients = []sqlClient{
	{tools: "psql pgcli usql", valued: "-h -p -U -d -v -o -F -P -L --host --dbname --username --port",
		text: "-c --com[mand]", file: "-f --file"},
	{tools: "mysql mariadb mycli mysqlsh litecli", valued: "-h -u -P -D -S -p? --host --database --user",
		text: "-e --exe[cute] --init-command"},
	{tools: "sqlite3 sqlite duckdb", valued: argv.LongOnly + "--separator --nullvalue", text: "--cmd -c -s", file: "--init -f", operands: 1},
	{tools: "sqlcmd osql mssql-cli", valued: "-S -U -P -d -o", text: "-Q -q --query", file: "-i"},
	{tools: "clickhouse clickhouse-client snowsql snow", valued: "-h -u -d", text: "-q --query", file: "-f --filename --queries-file"},
	{tools: "cockroach cqlsh trino presto hive beeline spark-sql", valued: "-u", text: "-e --execute", file: "-f --file"},
	{tools: "sqlplus isql"},
	{tools: "bq", verbs: verbs{"query"}, operands: 1},
	{tools: "turso", verbs: verbs{"db", "shell"}, operands: 3},
	{tools: "wrangler", verbs: verbs{"d1", "execute"}, text: "--command", file: "--file"},
	{tools: "heroku", verbs: verbs{"pg:psql psql"}, text: "-c --command", file: "-f --file"},
	{tools: "prisma supabase", verbs: verbs{"db", "execute query"}, file: "--file", operands: 2},
	{tools: "aws", verbs: verbs{"athena rds-data redshift-data"}, text: "--sql --query-string"},
	{tools: "gcloud", verbs: verbs{"spanner sql"}, text: "--sql"},
	{tools: "rails manage.py django-admin artisan", verbs: verbs{"db dbconsole dbshell"}},
	{tools: "wp", verbs: verbs{"db", "query"}, operands: 2},
	{tools: "drush console", verbs: verbs{"sql:query sql-query sqlq dbal:run-sql doctrine:query:sql"}, operands: 1},
	{tools: "typeorm", verbs: verbs{"query"}, valued: "-d --dataSource", operands: 1},
	{tools: "pscale", verbs: verbs{"shell"}},
}

// inlineData judges what code in another language does to a database.
func (j *judge) inlineData() {
	c := j.command
	if c.Wipe == "" && len(c.Queries) == 0 {
		return
	}
	if j.opensThrowaway() {
		return
	}
	if c.Wipe != "" {
		j.add(&wipeDatabase, "calls "+c.Wipe+" on a whole table or database")
	}
	for _, query := range c.Queries {
		j.sql(query.Text)
	}
}

const (
	redisClients argv.Names = "redis-cli valkey-cli keydb-cli"
	mongoClients argv.Names = "mongosh mongo"
)

func isDatabaseClient(tool string) bool {
	sendsSQL := slices.ContainsFunc(sqlClients, func(client sqlClient) bool { return client.tools.Has(tool) })
	return sendsSQL || redisClients.Has(tool) || mongoClients.Has(tool)
}

func (j *judge) database(tool string, args []argv.Word) {
	j.testsOnProduction(tool, args)
	switch {
	case tool == "prisma":
		j.shadowDatabase(args)
	case redisClients.Has(tool):
		j.redis(argv.Leading(args, "-h -p -a -n -u -s -r -i --user --pass --pattern --cacert --cert --key"))
		return
	case mongoClients.Has(tool):
		j.mongo(argv.Split(args, "--eval -f --file --host"))
		return
	}
	for _, client := range sqlClients {
		if !client.tools.Has(tool) {
			continue
		}
		o := argv.Split(args, client.valued+" "+client.text+" "+client.file)
		if o.Has("--help --dry_run") || !client.verbs.begin(o) || o.Operand(0) == ":memory:" {
			continue
		}
		statements := o.Values(client.text)
		if client.operands > 0 {
			statements = append(statements, o.From(client.operands)...)
		}
		texts := slices.Concat(argv.Texts(statements), j.inputs(o.Values(client.file)))
		if j.sendsToThrowaway(tool, o, texts) {
			continue
		}
		j.keptFile = j.keptDatabase(tool, o, texts)
		j.sendSQL(texts)
		j.keptFile = ""
	}
}

// sendSQL judges what one client is given. A query can also write statements,
// for psql's \gexec or for a second client that reads them from a pipe.
func (j *judge) sendSQL(all []string) {
	runsWritten := len(all) == 0
	for _, text := range all {
		j.sql(text)
		buildsStatement := plain.Mentions(text, "||", "concat(", "CONCAT(", "format(") &&
			plain.Mentions(strings.ToLower(text), "'drop ", "'truncate ", "'delete from ")
		j.writesSQL = j.writesSQL || buildsStatement
		runsWritten = runsWritten || strings.Contains(text, `\gexec`)
	}
	if runsWritten && j.writesSQL {
		j.add(&dangerousSQL, "runs statements that drop or empty whatever a query selects")
	}
}

// maxSQLFiles bounds the files that judging one line reads.
const maxSQLFiles = 64

// inputs returns the text that the command reads from its input and from files, as far as that is known.
func (j *judge) inputs(files []argv.Word) []string {
	var all []string
	if j.command.Stdin != nil {
		all = append(all, j.command.Stdin.Text)
	}
	if j.command.StdinFile != "" {
		files = append(files, argv.Word{Text: j.command.StdinFile})
	}
	for _, file := range files {
		file = j.command.Abs(file)
		read := file.Text + "\x00" + j.command.Source // another client may send it to a database that is not kept
		if j.sqlFiles[read] {
			continue
		}
		if len(j.sqlFiles) == maxSQLFiles {
			j.add(&tooLarge, "sends too many files of SQL to check")
			break
		}
		j.sqlFiles[read] = true
		text, _ := j.Script.Content(file)
		all = append(all, text)
		if len(text) > shell.MaxScript {
			j.add(&tooLarge, "sends a file of SQL that is too large to check")
		}
	}
	return all
}

// sql denies text that the analyzer finds dangerous. Text without any of the
// Words that can make it so is not worth starting the full executable for.
func (j *judge) sql(text string) {
	key := j.keptFile + strconv.FormatBool(j.inProgramFile()) + text
	if j.sqlTexts[key] {
		return
	}
	j.sqlTexts[key] = true
	if len(text) > shell.MaxLine {
		j.add(&tooLarge, "sends SQL that is too large to check")
		return
	}
	lower := strings.ToLower(text)
	if !plain.Mentions(lower, "drop", "truncate", "delete", "update", "grant", "revoke", "alter", "merge", "exec", "program", "shutdown", "replace") {
		return
	}
	if j.facts.SQLDamage == nil {
		j.err = call.ErrNeedsEngine
		return
	}
	found := j.facts.SQLDamage(text)
	dropsPart := found.Level == risk.Destructive && plain.Mentions(skeleton(lower), "dropcolumn", "droppartition")
	empties := dropsPart || found.Level == risk.Dangerous
	switch {
	case empties && j.keptFile != "":
		j.stake(keep.Target{Path: j.keptFile, Surely: true})
	case found.Level == risk.Dangerous && j.inProgramFile(): // which may never reach that line
		j.add(&wipeDatabase, "runs a program that holds dangerous SQL: "+plain.Clip(plain.Line(found.Reason), MaxPart))
	case found.Level == risk.Dangerous:
		j.add(&dangerousSQL, "sends dangerous SQL: "+plain.Clip(plain.Line(found.Reason), MaxPart))
	case dropsPart:
		j.add(&wipeDatabase, "drops a column or a partition, with its data")
	}
}

func (j *judge) inProgramFile() bool {
	return j.command != nil && j.command.Indirect && len(j.command.Args) == 0
}

// skeleton returns code without its white space and the contents of its strings.
func skeleton(code string) string {
	var quote rune
	escaped := false
	return strings.Map(func(c rune) rune {
		switch {
		case escaped:
			escaped = false
		case quote != 0:
			escaped = c == '\\'
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
			return c
		case !unicode.IsSpace(c):
			return c
		}
		return -1
	}, code)
}

func (j *judge) redis(o argv.Options) {
	commands := []string{shell.Join(o.Operands, " ").Text}
	if len(o.Operands) == 0 {
		commands = strings.Split(strings.Join(j.inputs(nil), "\n"), "\n")
	}
	for _, command := range commands {
		name, rest, _ := strings.Cut(strings.ToLower(strings.TrimSpace(command)), " ")
		flushesByScript := name == "eval" && plain.Mentions(rest, "flushall", "flushdb")
		deletesUnknown := argv.Names("del unlink").Has(name) && strings.HasPrefix(rest, "$") &&
			shell.Join(o.Operands, "").Unknown
		if argv.Names("flushall flushdb shutdown").Has(name) || flushesByScript || deletesUnknown {
			j.add(&wipeDatabase, "")
		}
	}
}

func (j *judge) mongo(o argv.Options) {
	staysThere := !plain.Mentions(strings.Join(argv.Texts(j.command.Args), " "), "getSiblingDB", "getMongo", "use "+
		"", "use(")
	if staysThere && j.command.Stdin == nil && j.throwaway(databaseAt(o.Operand(0), o.Text("--host"))) {
		return
	}
	for _, code := range slices.Concat(argv.Texts(o.Values("--eval")), j.inputs(slices.Concat(o.Values("-f --file"), o.From(1)))) {
		if plain.Mentions(skeleton(code), ".dropDatabase(", ".drop(", "dropDatabase:", ".dropAllUsers(", ".dropUser(", ".shutdownServer(",
			".deleteMany({})", ".deleteMany()", ".remove({})", ".updateMany({},") {
			j.add(&wipeDatabase, "")
		}
	}
}
