package signals

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
)

// ciClientUse matches a mention of the API's client that is not in a path, a longer name or the start of a text.
var ciClientUse = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[^\w./'"-])(?:github|octokit)\b([\w.]*)`)
})

// readJavaScript reads the script of actions/github-script, less the lines that are a comment or log a text.
// Of one that only reads, labels and comments, all that counts is what it takes from outside.
func (s *ciStep) readJavaScript(script *docNode) {
	const talk argv.Names = "console.log console.error console.warn core.info core.debug core.warning core.notice"
	var taken []fact
	onlyReports := true
	for _, l := range linesOf(script.value, script.textLine) {
		callee, arguments, _ := strings.Cut(strings.TrimSuffix(l.text, ";"), "(")
		logs := talk.Has(callee) && strings.HasSuffix(arguments, ")") && !plain.Mentions(arguments, "(", ";", "env")
		isIdle := logs || strings.HasPrefix(l.text, "//")
		if isIdle && !strings.Contains(l.text, "${{") {
			continue
		}
		s.facts = append(s.facts, fact{l.text, l.number})
		onlyReports = onlyReports && ciOnlyReports(ciExpression().ReplaceAllString(l.text, "_"))
		if plain.Mentions(l.text, "${{", "process", "require(", "readFile") {
			taken = append(taken, fact{l.text, l.number})
		}
		if plain.Mentions(l.text, "pulls.merge", "'APPROVE'", `"APPROVE"`, "enablePullRequestAutoMerge") {
			title := "mentions approving or merging in a script: " + quote(l.text)
			s.risks = append(s.risks, signal{title, l.number, "lets a script approve or merge pull requests"})
		}
	}
	if onlyReports {
		s.facts, s.role = taken, ciPrepares
	}
}

// ciOnlyReports reports whether a line neither runs anything, decides how the job goes on, nor writes to more than
// issues and their comments.
func ciOnlyReports(text string) bool {
	const harmless argv.Names = ".rest.issues.* .rest.reactions.* .rest.search.* .paginate .paginate.iterator .graphql"
	loadsCode := plain.Mentions(text, "require(", "import(") && !plain.Mentions(text, "'fs'", `"fs"`)
	if loadsCode || plain.Mentions(text, "exec.", "fetch(", "eval(", "Function(", "mutation", "POST ", "PUT ", "PATCH ",
		"DELETE ", "writeFile", "appendFile", "setFailed", "setOutput", "exportVariable", "addPath", "process.exit") {
		return false
	}
	return !slices.ContainsFunc(ciClientUse().FindAllStringSubmatch(text, -1), func(use []string) bool {
		method := use[1][strings.LastIndexByte(use[1], '.')+1:]
		return !harmless.Has(use[1]) && !argv.Names("get* list* compare* check*").Has(method)
	})
}
