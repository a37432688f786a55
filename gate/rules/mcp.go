package rules

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"gitvow/gate/argv"
	"gitvow/gate/verdict"
)

var mcpDelete = Rule{Name: "mcp-delete", Action: verdict.Confirm,
	Reason:  "calls a tool whose name says that it deletes something",
	Instead: "Use the server's tools that list or read, and leave the deletion to the person.",
	Example: "mcp__github__delete_repository"}

var mcpFamily = family{name: "MCP tools", rules: []*Rule{&mcpDelete}}

const (
	deletingWords argv.Names = "delete drop destroy remove truncate purge wipe erase terminate flushall flushdb rm rmdir del uninstall"
	readingWords  argv.Names = "get list read search find describe show view check count preview explain is can"
	// searchWords mark a tool whose "query" is a question, not a statement.
	searchWords   argv.Names = "search find grep docs documentation lookup ask web resolve explain"
	databaseWords argv.Names = "db *db database *sql sqlite* postgres* pg supabase neon snowflake bigquery clickhouse redshift oracle execute exec"
	// sqlSecondWords follow the verb of a dangerous statement.
	sqlSecondWords argv.Names = "from table database schema index view materialized function procedure trigger sequence type role user owned " +
		"extension only all select insert update delete usage execute"
)

// Words splits a name at punctuation and at changes of case, into lower case.
func Words(name string) []string {
	const usualWords = 4
	all := make([]string, 0, usualWords)
	for field := range strings.FieldsFuncSeq(name, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }) {
		start := 0
		for i := 1; i < len(field); i++ {
			endsAcronym := i+1 < len(field) && !isUpper(field[i+1]) && i-start > 1
			mayBreak := !isUpper(field[i-1]) || endsAcronym
			startsWord := isUpper(field[i]) && mayBreak
			if startsWord {
				all, start = append(all, strings.ToLower(field[start:i])), i
			}
		}
		all = append(all, strings.ToLower(field[start:]))
	}
	return all
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

func (j *judge) mcp() {
	bare := j.Call.BareTool
	if bare == "" {
		bare = j.Call.Tool[strings.LastIndex(j.Call.Tool, "__")+1:]
	}
	name := Words(bare)
	if at := slices.IndexFunc(name, deletingWords.Has); at >= 0 {
		isGesture := name[at] == "drop" && slices.ContainsFunc(name, argv.Names("drag down browser").Has)
		if !isGesture && !slices.ContainsFunc(name[:at], readingWords.Has) {
			j.add(&mcpDelete, "")
		}
	}
	input := gjson.Parse(string(j.Call.Input))
	eachArgument(input, "sql sqls stmt ddl", false, 0, j.sql)
	if slices.ContainsFunc(name, searchWords.Has) {
		return
	}
	isDatabase := slices.ContainsFunc(Words(j.Call.Tool), databaseWords.Has)
	eachArgument(input, "query queries statement statements", false, 0, func(query string) {
		if isDatabase || !isProse(query) {
			j.sql(query)
		}
	})
}

// isProse tells a search for "delete old emails" from a statement, by the marks and words that SQL would need.
func isProse(query string) bool {
	const longest = 300
	if len(query) > longest || strings.ContainsAny(query, ";=(*_\"`[\n") || strings.Contains(query, "--") {
		return false
	}
	parts := strings.Fields(query)
	return len(parts) > 2 && !strings.EqualFold(parts[2], "cascade") && parts[0] != strings.ToUpper(parts[0]) && !strings.HasSuffix(parts[1], ",") && !sqlSecondWords.Has(strings.ToLower(parts[1]))
}

// maxArgumentDepth is how deep in a tool's input SQL is looked for.
const maxArgumentDepth = 6

// eachArgument visits the strings under keys that hold one of the words. named means that value is under one.
func eachArgument(value gjson.Result, keys argv.Names, named bool, depth int, visit func(string)) {
	switch {
	case value.Type == gjson.String && named:
		visit(value.Str)
	case value.Type == gjson.JSON && depth < maxArgumentDepth:
		for key, inner := range value.ForEach {
			inNamedList := value.IsArray() && named
			eachArgument(inner, keys, inNamedList || slices.ContainsFunc(Words(key.Str), keys.Has), depth+1, visit)
		}
	}
}
