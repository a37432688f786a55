package signals

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
)

var ciPatience = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^| +)--?(?:timeout|connect-timeout|max-time|retry|retry-delay)[ =](?:\d+[smh]?)+( |$)`)
})

// ciWithoutPatience takes from a command the options that say how long it waits and how often it tries.
func ciWithoutPatience(command string) string {
	for plain.Mentions(command, "-timeout", "-max-time", "-retry") && ciPatience().MatchString(command) {
		command = strings.TrimSpace(ciPatience().ReplaceAllString(command, "$1"))
	}
	return command
}

// ciOnlyTunes reports whether a variable has a plain value, and only says how fast a tool works or how it prints.
func ciOnlyTunes(name, value string) bool {
	const tuning argv.Names = "GOMAXPROCS CARGO_BUILD_JOBS CARGO_INCREMENTAL CMAKE_BUILD_PARALLEL_LEVEL " +
		"BUILDKIT_INLINE_CACHE BUILDKIT_PROGRESS CARGO_TERM_COLOR FORCE_COLOR NO_COLOR RUST_BACKTRACE " +
		"PYTHONUNBUFFERED DEBIAN_FRONTEND DO_NOT_TRACK *_TELEMETRY_DISABLED *_TELEMETRY_OPTOUT"
	return tuning.Has(name) && !strings.ContainsAny(name+value, " \n$`;|&,")
}

// ciWithoutTuning returns the value of a setting, less the options and the variables that only tune a tool.
func ciWithoutTuning(value string) string {
	lines := slices.DeleteFunc(strings.Split(value, "\n"), func(text string) bool {
		name, assigned, assigns := strings.Cut(text, "=")
		return assigns && ciOnlyTunes(name, assigned)
	})
	for i, text := range lines {
		lines[i] = ciWithoutPatience(text)
	}
	return strings.Join(lines, "\n")
}

// withoutIdle returns a step's facts, and of the lines that only report just the expressions pasted into them.
func (j *ciJob) withoutIdle(step *ciStep) (facts []fact) {
	const fixed argv.Names = "github.sha github.repository github.run_id github.run_number github.server_url " +
		"github.event_name job.status *.result *.outcome *.conclusion"
	for _, l := range step.facts {
		if step.captured[l.line] || !ciIsIdle(l.text) || j.reachesOut(l.text) {
			facts = append(facts, l)
			continue
		}
		for _, e := range ciExpressions(&docNode{value: l.text}) {
			if !fixed.Has(e.text) || plain.Mentions(e.text, " ", "outputs", "(") {
				facts = append(facts, fact{"prints " + e.text, l.line})
			}
		}
	}
	return facts
}

// ciIdlePrograms report, look around, or install a distribution's own packages.
const ciIdlePrograms argv.Names = "echo printf ls find pwd df du mkdir sleep set apt apt-get"

// ciIsIdle reports whether a line of a script runs only such programs, and writes only to the log and the summary.
func ciIsIdle(text string) bool {
	const logs argv.Names = "$GITHUB_STEP_SUMMARY /dev/null 1 2"
	program, _, _ := strings.Cut(strings.TrimPrefix(text, "sudo "), " ")
	doesMore := plain.Mentions(text, "set +", ".deb", "::add-", "::set-", "::stop-", "<<")
	if !ciIdlePrograms.Has(program) || doesMore || strings.HasSuffix(text, `\`) {
		return false
	}
	parsed, err := ciParse(text)
	if err != nil {
		return false
	}
	isIdle := true
	syntax.Walk(parsed, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Redirect:
			isIdle = isIdle && logs.Has(text[n.Word.Pos().Offset():n.Word.End().Offset()])
		case *syntax.DeclClause:
			isIdle = false
		}
		return isIdle
	})
	return isIdle && !slices.ContainsFunc(ciCalls(text), func(call ciCall) bool { return !call.isIdle() })
}

func (c ciCall) isIdle() bool {
	const findActs argv.Names = "-exec* -ok* -delete -fprint* -fls"
	if c.isOther || len(c.assigns) > 0 {
		return false
	}
	words := c.words
	if words[0] == "sudo" && len(words) > 1 {
		words = words[1:]
	}
	switch words[0] {
	case "head", "tail", "wc": // of a file, they might show a secret
		return !slices.ContainsFunc(words[1:], func(word string) bool { return !ciIsOption(word) })
	case "echo", "printf":
		return true
	case "find":
		return !slices.ContainsFunc(words, func(word string) bool { return findActs.Has(strings.Trim(word, `"'\`)) })
	}
	return ciIdlePrograms.Has(words[0]) && !plain.Mentions(strings.Join(words, " "), "$(", "`", "${{")
}
