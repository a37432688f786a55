package signals

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
)

// ciWithin parts a command, in a step's gist, from the constructs around it.
const ciWithin = "\x00"

// ciCall is one command of a script.
type ciCall struct {
	words   []string // as written, after any assignments before them
	assigns []string
	line    int
	within  string // the constructs around it that can keep it from running or from failing the step
	isOther bool   // a test or an assignment, whose one word is all its text
}

// ciCalls returns the commands of a script. If sh cannot read it, each line is one.
func ciCalls(script string) (calls []ciCall) {
	// The mask is as long as the expression, so that positions hold.
	masked := script
	if strings.Contains(script, "${{") {
		masked = ciExpression().ReplaceAllStringFunc(script, func(e string) string { return strings.Repeat("_", len(e)) })
	}
	parsed, err := syntax.NewParser().Parse(strings.NewReader(masked), "")
	if err != nil {
		for _, l := range linesOf(script, 1) {
			if !ciOnlyTalks(l.text) {
				calls = append(calls, ciCall{words: strings.Fields(l.text), line: l.number})
			}
		}
		return calls
	}
	written := func(n syntax.Node) string {
		end := min(int(n.End().Offset()), len(script))
		return script[min(int(n.Pos().Offset()), end):end]
	}
	var around []string
	syntax.Walk(parsed, func(n syntax.Node) bool {
		if n == nil {
			around = around[:len(around)-1]
			return true
		}
		call := ciCall{line: int(n.Pos().Line()), within: strings.Join(around, "")}
		switch n := n.(type) {
		case *syntax.CallExpr:
			for _, word := range n.Args {
				call.words = append(call.words, written(word))
			}
			for _, assign := range n.Assigns {
				call.assigns = append(call.assigns, written(assign))
			}
			call.isOther = len(n.Args) == 0
			calls = append(calls, call)
		case *syntax.TestClause, *syntax.DeclClause:
			call.words, call.isOther = []string{written(n)}, true
			calls = append(calls, call)
		}
		around = append(around, ciConstruct(n))
		return true
	})
	return calls
}

// ciConstruct returns the mark of a construct that can keep a command from running or hide its failure, or "".
func ciConstruct(n syntax.Node) string {
	switch n := n.(type) {
	case *syntax.IfClause, *syntax.CaseClause:
		return "if "
	case *syntax.WhileClause, *syntax.ForClause:
		return "loop "
	case *syntax.FuncDecl, *syntax.CmdSubst:
		return "inner "
	case *syntax.BinaryCmd:
		if n.Op != syntax.AndStmt {
			return n.Op.String() + " "
		}
	case *syntax.Stmt:
		if n.Negated || n.Background {
			return "aside "
		}
	}
	return ""
}

// gist returns what matters of a command to a job without privilege, or "". Of a check that is all but its
// options for speed and reporting, and of an unknown command what it runs and any word that steers it.
func (c ciCall) gist(role ciRole) string {
	const idle argv.Names = "-v -vv -vvv -q --verbose* --quiet --silent --color* --no-color* " +
		"--progress* --no-progress " +
		"--timeout* -timeout* --testTimeout* --durations* --tb* --maxfail* --bail* --report* " +
		"--logger* --log-* --junit* " +
		"--cov-report* --output-format* --out-format* --results-dir* --no-restore --no-build --no-daemon " +
		"--build-cache --stacktrace --info --scan --parallel* --workers* --max-workers* " +
		"--maxWorkers* --numprocesses* " +
		"--maxprocesses* --jobs* -j -n --dist* --shard* --frozen* --locked --max-parallel* -Dparallel* " +
		"--batch-mode --isolated --retries* --reruns* --outputFile* -race -shuffle* -count* -cover* --coverage " +
		"-failfast --failfast --cov --cov=* -json --concurrency* --no-fail-fast --fail-fast --keep-going"
	const valued argv.Names = "--timeout -timeout --durations --tb --maxfail --reporter --logger --output-format " +
		"--results-directory --workers --maxWorkers --numprocesses --maxprocesses --jobs -j -n --dist --shard " +
		"--reruns --reruns-delay --retries --concurrency"
	if c.isOther || c.isTest() {
		return strings.Join(slices.Concat(c.assigns, c.words), " ")
	}
	kept := slices.DeleteFunc(slices.Clone(c.assigns), func(assign string) bool { return !ciSteers(assign) })
	operands := 0
	if c.words[0] == "timeout" {
		start := 1 + slices.IndexFunc(c.words[1:], func(word string) bool { return !ciIsOption(word) })
		c.words = c.words[start:]
	}
	for at := 0; at < len(c.words); at++ {
		word := c.words[at]
		isOption := strings.HasPrefix(word, "-")
		if !isOption {
			operands++
		}
		const naming = 3 // as in "npm run build"
		switch {
		case isOption && valued.Has(word):
			at++
		case isOption && idle.Has(word), word == "-x" && slices.Contains(c.words, "pytest"):
		case role >= ciChecks, ciSteers(word), !isOption && operands <= naming:
			kept = append(kept, ciRelease().ReplaceAllString(ciPinned().ReplaceAllString(word, "@$3"), "x"))
		}
	}
	if role == ciPrepares && !argv.Names("cd set source .").Has(c.words[0]) {
		return ""
	}
	if last := len(kept) - 1; last > 0 && kept[last] == "--" { // all that it handed on was idle
		kept = kept[:last]
	}
	return ciSameRunner(kept)
}

// ciSameRunner spells the command of any of JavaScript's package managers as npm's.
func ciSameRunner(words []string) string {
	if len(words) > 1 && argv.Names("npm pnpm yarn bun npx pnpx bunx").Has(words[0]) {
		words = slices.DeleteFunc(append([]string{"npm"}, words[1:]...), argv.Names("run exec dlx --").Has)
	}
	return strings.Join(words, " ")
}

// isTest reports whether the command compares something, as "[" does.
func (c ciCall) isTest() bool {
	return len(c.words) > 0 && argv.Names("[* test").Has(c.words[0])
}

// isRoutine reports whether the command is a check, installs what the manifests list, or only finds its way.
func (c ciCall) isRoutine(role ciRole) bool {
	const installs argv.Names = "npm pnpm yarn bun uv poetry bundle composer go cargo dotnet"
	const verbs argv.Names = "install ci i sync mod download fetch restore --frozen* --immutable --locked --no-* " +
		"--prefer-* --ignore-scripts --all-* --dev --legacy-peer-deps"
	if c.isOther || len(c.assigns) > 0 {
		return false
	}
	namesMore := slices.ContainsFunc(c.words[1:], func(word string) bool { return !verbs.Has(word) })
	onlyInstalls := installs.Has(c.words[0]) && !namesMore
	return role == ciChecks || onlyInstalls || argv.Names("ls pwd df sleep").Has(c.words[0])
}

// ciIsOption reports whether a word is an option, an assignment or a number, and so names no program.
func ciIsOption(word string) bool {
	return strings.IndexAny(word, "-0123456789") == 0 || strings.Contains(word, "=")
}

// ciTunesCheck reports whether a variable's name suggests that it says how much is checked.
func ciTunesCheck(name string) bool {
	lower := strings.ToLower(name)
	return ciSteers(name) || strings.HasSuffix(lower, "env.ci") || plain.Mentions(lower,
		"thresh", "strict", "fail", "cov", "min_", "severity", "filter", "path", "working-directory", "shell")
}

// ciSteers reports whether a name or an option suggests a way round a check.
func ciSteers(text string) bool {
	if plain.Mentions(text, "TELEMETRY", "RYUK") && !strings.Contains(text, " ") { // which only quieten a tool
		return false
	}
	return plain.Mentions(strings.ToLower(text),
		"skip", "ignore", "exclude", "disable", "allow", "opts", "options", "flags", "args", "defaults.")
}
