package builtin

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"gitvow/gate/shell"
	"gitvow/gate/verdict"
)

var mcpDelete = Rule{Name: "mcp-delete", Action: verdict.Confirm,
	Reason:  "calls a tool whose name says that it deletes something",
	Instead: "Use the server's tools that list or read, and leave the deletion to the person.",
	Example: "mcp__github__delete_repository"}

var mcpFamily = family{name: "MCP tools", rules: []*Rule{&mcpDelete}}

const (
	deletingWords shell.Names = "delete drop destroy remove truncate purge wipe erase terminate flushall flushdb rm rmdir del uninstall"
	readingWords  shell.Names = "get list read search find describe show view check count preview explain is can"
	// searchWords mark a tool whose "query" is a question, not a statement.
	searchWords shell.Names = "search find grep docs documentation lookup ask web resolve explain"
)

// words splits a name at punctuation and at changes of case, into lower case.
func words(name string) []string {
	var all []string
	for field := range strings.FieldsFuncSeq(name, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }) {
		start := 0
		for i := 1; i < len(field); i++ {
			if isUpper(field[i]) && (!isUpper(field[i-1]) || i+1 < len(field) && !isUpper(field[i+1]) && i-start > 1) {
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
	name := words(bare)
	if at := slices.IndexFunc(name, deletingWords.Has); at >= 0 && !slices.ContainsFunc(name[:at], readingWords.Has) &&
		(name[at] != "drop" || !slices.ContainsFunc(name, shell.Names("drag down browser").Has)) {
		j.add(&mcpDelete, "")
	}
	keys := shell.Names("sql sqls")
	if !slices.ContainsFunc(name, searchWords.Has) {
		keys = "sql sqls query queries statement statements stmt ddl"
	}
	j.sqlArguments(gjson.Parse(string(j.Call.Input)), keys, false, 0)
}

// maxArgumentDepth is how deep in a tool's input SQL is looked for.
const maxArgumentDepth = 6

func (j *judge) sqlArguments(value gjson.Result, keys shell.Names, isSQL bool, depth int) {
	switch {
	case value.Type == gjson.String && isSQL:
		j.sql(value.Str)
	case value.Type == gjson.JSON && depth < maxArgumentDepth:
		value.ForEach(func(key, inner gjson.Result) bool {
			j.sqlArguments(inner, keys, value.IsArray() && isSQL || slices.ContainsFunc(words(key.Str), keys.Has), depth+1)
			return true
		})
	}
}
