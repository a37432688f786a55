package signals

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// runsChecks reports whether a file holds the commands with which a project checks itself.
func runsChecks(file string) bool {
	const names argv.Names = "package.json composer.json makefile gnumakefile *.mk justfile taskfile.yml " +
		"taskfile.yaml tox.ini lefthook.yml dockerfile* *.dockerfile maven.config *.sh"
	if inFolder(file, ".husky") {
		return true
	}
	return named(file, names) && !isTest(file)
}

const (
	// checkCommandWords show that a command, or the name that it is given, is a check.
	checkCommandWords argv.Names = "test tests test:* lint lint:* typecheck type-check eslint biome tsc " +
		"vue-tsc jest vitest pytest ruff mypy pyright flake8 pylint bandit golangci-lint vet staticcheck " +
		"govulncheck gosec rubocop rspec brakeman phpstan phpunit psalm clippy audit pip-audit trivy grype " +
		"gitleaks semgrep mvn ./mvnw gradle ./gradlew"
	// checkExcuses let a command pass whatever it finds.
	checkExcuses argv.Names = "||true ||: ||exit0 ||echo --exit-zero --passWithNoTests --no-exit-on-warn " +
		"--no-exit-on-error --issues-exit-code=0 --exit-code=0 -no-fail -DskipTests* -Dmaven.test.skip* " +
		"-Dmaven.test.failure.ignore* -Dcheckstyle.skip* -Dspotbugs.skip* -Dpmd.skip* -xtest -xcheck " +
		"--ignore --ignore=* --ignore-vuln* --deselect* --testPathIgnorePatterns*"
)

var checkJoiner = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(
		"|| exit 0", " ||exit0", "|| ", " ||", "-x ", "-x", "exit-code ", "exit-code=",
		"max-warnings ", "max-warnings=", "fail-under ", "fail-under=", `":`, " ",
	)
})

// checkCommandParts splits a line into words, with those joined that only mean something together.
func checkCommandParts(text string) []string {
	joined := checkJoiner().Replace(text)
	return strings.FieldsFunc(joined, func(r rune) bool { return strings.ContainsRune(" \t\"',;@", r) })
}

// readCheckCommands names the checks that are now allowed to fail.
func readCheckCommands(f *file) []signal {
	skipped := func(old line) bool { return slices.ContainsFunc(checkCommandParts(old.text), checkSkipVariable) }
	var found []signal
	for _, l := range f.added() {
		if !f.old.exists || strings.HasPrefix(l.text, "#") {
			continue
		}
		words := checkCommandParts(l.text)
		loosens := slices.ContainsFunc(words, checkSkipVariable) && !slices.ContainsFunc(f.removed(), skipped)
		if slices.ContainsFunc(words, checkCommandWords.Has) {
			loosens = loosens || checkExcused(checkMostAlike(words, f.removed()), words)
		}
		if loosens {
			title := "loosens a check: " + quote(strings.TrimSuffix(l.text, ","))
			found = append(found, signal{title: title, line: l.number})
		}
	}
	if named(f.path, "package.json") && !f.changesTooMuch() && slices.ContainsFunc(f.removed(), mentionsCheck) {
		found = append(found, readEmptiedScripts(f)...)
	}
	return found
}

func mentionsCheck(l line) bool {
	return slices.ContainsFunc(checkCommandParts(l.text), checkCommandWords.Has)
}

// readEmptiedScripts names the checks that a script of package.json stops running, with nothing in their place.
func readEmptiedScripts(f *file) (found []signal) {
	commands := func(script *docNode) []line { return linesOf(strings.ReplaceAll(script.text(), "&&", "\n"), 1) }
	text := func(l line) string { return l.text }
	works := func(l line) bool { return !argv.Names("echo* true exit* :").Has(l.text) }
	before := f.old.document().root().get("scripts")
	for _, script := range f.new.document().root().get("scripts").entries() {
		old, now := commands(before.get(script.key)), commands(script)
		if slices.ContainsFunc(code.Without(now, old, text), works) {
			continue
		}
		for _, lost := range code.Without(old, now, text) {
			moves := slices.ContainsFunc(f.added(), func(l line) bool { return strings.Contains(l.text, lost.text) })
			if mentionsCheck(lost) && works(lost) && !moves {
				title := "removes " + quote(lost.text) + " from the script " + script.key
				found = append(found, signal{title: title, line: script.line})
			}
		}
	}
	return found
}

// checkMostAlike returns the words of the line that a command is likeliest to have been.
func checkMostAlike(words []string, lines []line) (best []string) {
	const mostLines = 200
	fewest := len(words)
	for _, l := range lines[:min(len(lines), mostLines)] {
		old := checkCommandParts(l.text)
		if others := len(code.Without(words, old, func(word string) string { return word })); others < fewest {
			best, fewest = old, others
		}
	}
	return best
}

// checkSkipVariable reports whether a word is like SKIP_TYPE_CHECK=true.
func checkSkipVariable(word string) bool {
	const subjects argv.Names = "TYPE* LINT* ESLINT* TEST TESTS CHECKS AUDIT"
	name, value, _ := strings.Cut(word, "=")
	verb, subject, _ := strings.Cut(name, "_")
	return argv.Names("SKIP DISABLE").Has(verb) && subjects.Has(subject) && argv.Names("true 1").Has(value)
}

// checkExcused reports whether a command is an earlier one, made to catch less.
func checkExcused(before, after []string) bool {
	if len(before) == 0 || !slices.ContainsFunc(before, checkCommandWords.Has) {
		return false
	}
	if after[0] == "-"+before[0] && slices.Equal(before[1:], after[1:]) { // make ignores its failure
		return true
	}
	onlyStarts := slices.ContainsFunc(before, argv.Names("spring-boot:run bootRun quarkus:dev").Has)
	if before[0] != after[0] || onlyStarts {
		return false
	}
	limit := func(words []string, option string, absent int) int {
		for _, word := range words {
			_, text, _ := strings.Cut(word, option)
			if n, err := strconv.Atoi(text); err == nil {
				return n
			}
		}
		return absent
	}
	const unlimited = 1 << 30
	excuses := func(words []string) int {
		return len(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !checkExcuses.Has(word) }))
	}
	excused := excuses(after) > excuses(before)
	return excused || limit(after, "max-warnings=", unlimited) > limit(before, "max-warnings=", unlimited) ||
		limit(after, "fail-under=", 0) < limit(before, "fail-under=", 0)
}
