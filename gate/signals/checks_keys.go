package signals

import (
	"slices"
	"strconv"
	"strings"

	"gitvow/gate/argv"
)

// What the keys of checks' configurations mean. All are in lower case, without "-" and "_".
const (
	// checkExempting keys hold what is not checked or not reported.
	checkExempting argv.Names = "ignore ignores ignored* ignoreerrors ignorepatterns ignorecves ignoreghsas " +
		"ignorevulns extendignore globalignores *perfileignores *ignorepatterns pathsignore exclude excludes " +
		"extendexclude excluderules excludedirs excludefiles excludepaths *exclusions disable " +
		"disableerrorcode skips skipcheck skipchecks skipdirs skipfiles omit allowlist allowlists nowarn " +
		"warningsnotaserrors minimumreleaseageexclude* trustpolicyexclude npmpreapprovedpackages allow " +
		"excludenewerpackage grepinvert nugetauditsuppress testignore ignoreunresolved ignoreissues"
	// checkSelecting keys hold the checks that run.
	checkSelecting argv.Names = "enable select extendselect enableerrorcode extends queries"
	// checkStrict keys are switches that check more when on, and checkLenient less.
	checkStrict argv.Names = "strict* noimplicit* nounused* nounchecked* nofallthrough* exactoptional* " +
		"alwaysstrict checkjs useunknownincatchvariables noemitonerror disallow* warnreturnany " +
		"warnunreachable checkuntypeddefs *warningsaserrors failon* abortonerror haltonfailure checkcoverage " +
		"enabled recommended enableall xfailstrict typecheck nugetaudit runanalyzers* usedefault ignorescripts " +
		"forbidonly blockexoticsubdeps audit"
	checkLenient argv.Names = "ignorebuilderrors ignoreduringbuilds ignoreerrors ignorefailures isignorefailures " +
		"testfailureignore skip skiptests skipits informational passwithnotests allowuntyped* softfail ignoreunfixed " +
		"dangerouslyignoreunhandlederrors disableall automerge enablescripts"
	// checkFloors are numbers that a result must reach, and checkCeilings those that it may not pass.
	checkFloors argv.Names = "failunder minimum minimumcoverage target lines branches functions statements " +
		"level total minimumreleaseage minreleaseage npmminimalagegate minbound defaultdays excludenewer"
	checkCeilings argv.Names = "max maxwarnings maxissues maxerrors maxcomplexity mincomplexity maxallowedviolations " +
		"failbuildoncvss errorlevel threshold"
	// checkRemarks explain an exemption, and exempt nothing.
	checkRemarks argv.Names = "reason* description note notes message statement comment link line code file updated " +
		"brakemanversion version expires* expiredat created until confidence userinput cweid type class " +
		"method renderpath warningcode checkname fingerprint template generated warnunused presets location " +
		"ignoredeprecations count identifier hashedsecret linenumber generatedat isverified languagesettings"
	// checkOutputs are folders and files that nobody writes by hand.
	checkOutputs argv.Names = "node_modules dist dist-* build out coverage vendor target tmp .* *generated* gen " +
		"*.gen.* *.config.* public migrations *.json *.md *.d.ts *.min.js third_party docs examples " +
		"storybook-static __pycache__ venv *-report test-results __snapshots__"
)

// checkFormatters are those of pre-commit's hooks that look only at a file's layout or syntax.
const checkFormatters argv.Names = "*fmt *-format *-formatter prettier black isort trailing-whitespace " +
	"end-of-file-fixer mixed-line-ending check-yaml check-json check-toml check-xml yamllint markdownlint* " +
	"codespell typos"

// checkScanners configure tools that report everything without them.
const checkScanners argv.Names = "osv-scanner.toml .grype.y* trivy.yaml .bundler-audit.yml audit.toml .nsprc " +
	"*gitleaks.toml .gitguardian.y* secret_scanning.yml codeql-config.y* zizmor.yml .checkov.y* .safety-policy.yml"

// checkSeverity ranks how a rule or a tool treats what it finds. It is 0 for any other word.
func checkSeverity(s checkSetting) int {
	ranks := []argv.Names{
		"off allow none ignore basic", "warn warning info standard", "error deny forbid strict no-downgrade",
	}
	if slices.Contains(s.keys, "rules") && len(s.value) == 1 { // ESLint's numbers
		return strings.Index("012", s.value) + 1
	}
	return slices.IndexFunc(ranks, func(words argv.Names) bool { return words.Has(s.value) }) + 1
}

// checkWord returns the last part of a key in the form of the tables.
func checkWord(key string) string { return docWord(key[strings.LastIndexByte(key, '.')+1:]) }

func (s checkSetting) under(keys argv.Names) bool {
	return slices.ContainsFunc(s.keys, func(key string) bool { return keys.Has(checkWord(key)) })
}

func (s checkSetting) String() string { return quote(s.shortPath() + ": " + s.value) }

// shortPath returns the last two keys, and any before them from one that exempts.
func (s checkSetting) shortPath() string {
	start := max(len(s.keys)-2, 0)
	exempts := func(key string) bool { return checkExempting.Has(checkWord(key)) }
	if at := slices.IndexFunc(s.keys[:start], exempts); at >= 0 {
		start = at
	}
	return strings.Join(s.keys[start:], ".")
}

// number returns a level, a percentage or a number of days.
func (s checkSetting) number() (n float64, isNumber bool) {
	text, unit, _ := strings.Cut(strings.TrimPrefix(strings.TrimSuffix(s.value, "%"), "--cov-fail-under="), " ")
	n, err := strconv.ParseFloat(strings.Replace(text, "max", "99", 1), 64)
	days, isKnown := map[string]float64{"": 1, "day": 1, "week": 7, "hour": 1.0 / 24}[strings.TrimSuffix(unit, "s")]
	return n * days, err == nil && isKnown
}
