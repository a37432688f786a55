package signals

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// read names what a change loosens.
func (tool *checkTool) read(f *file) []signal {
	if !f.old.exists && !tool.exemptions && !named(f.path, checkScanners) { // a first configuration is more than none
		return nil
	}
	if !f.new.exists {
		return tool.deleted(f)
	}
	lacksVersion := func(l line) bool { return !checkHasVersion(l.text) }
	onlyVersions := !slices.ContainsFunc(slices.Concat(f.removed(), f.added()), lacksVersion)
	listsVersions := named(f.path, "*.yaml *.yml bunfig.toml .npmrc") // as exemptions from a release age
	// That is most changes to a manifest, which is slow to parse.
	if tool.sections != "" && onlyVersions && !listsVersions {
		return nil
	}
	if f.changesTooMuch() {
		return f.unnamedChange()
	}
	before, readBefore := tool.checked(f.old)
	after, readAfter := tool.checked(f.new)
	if !readBefore || !readAfter {
		return nil
	}
	// A setting that only moves to another group, as when a tool changes its format, is the same.
	whole := func(s checkSetting) string { return s.path() + "=" + s.value }
	gone, come := code.Differences(before, after, whole)
	alike := func(s checkSetting) string {
		if s.under(checkExempting) {
			return "exempt=" + s.value
		}
		return s.key() + "=" + s.value
	}
	gone, come = code.Differences(gone, come, alike)
	return tool.loosenings(f, gone, come)
}

// loosenings names those of the settings that have gone or come which let more through.
func (tool *checkTool) loosenings(f *file, gone, come []checkSetting) []signal {
	var found []signal
	for _, old := range gone {
		if now, narrows := checkNarrowed(old, come); narrows && named(f.path, "tsconfig.json") {
			found = append(found, signal{title: "narrows " + old.String() + " to " + quote(now.value), line: now.line})
		}
	}
	for _, now := range come {
		if tool.exempts(now) && f.wasNeverChecked(now, come) {
			continue
		}
		followsMove := func(old checkSetting) bool {
			isAlike := tool.exempts(old) && path.Base(old.value) == path.Base(now.value)
			return isAlike && !strings.Contains(path.Base(now.value), "*") && f.commit.namesLostFolder(old.value)
		}
		if tool.exempts(now) && slices.ContainsFunc(gone, followsMove) {
			continue
		}
		at := slices.IndexFunc(gone, func(old checkSetting) bool { return old.path() == now.path() })
		s := signal{title: tool.loosenedBy(now, f), line: now.line}
		switch {
		case at < 0:
		case !tool.exempts(now) && !now.under(checkSelecting):
			s.title, gone = checkLowered(gone[at], now), slices.Delete(gone, at, at+1)
		case strings.HasPrefix(s.title, "adds ") && slices.ContainsFunc(gone, now.resembles):
			s.key, s.title = s.title, "adds or edits "+quote(now.value)+" in "+quote(now.shortPath())
		}
		if s.title != "" {
			found = append(found, s)
		}
	}
	for _, old := range gone {
		if checkNeeded(old, come) && !f.checkMoved(old) {
			found = append(found, signal{title: "removes " + old.String(), line: f.whereItStood(old.line)})
		}
	}
	return found
}

// resembles reports whether most of an entry is the beginning and the end of another in the same list.
func (s checkSetting) resembles(other checkSetting) bool {
	same := code.CommonPrefix(s.value, other.value) + code.CommonSuffix(s.value, other.value)
	return s.path() == other.path() && same*4 > len(s.value)*3
}

// wasNeverChecked reports whether a new exemption leaves out nothing that was checked: it limits a rule that comes
// with it, or keeps a test runner from what is new or what another of its projects takes.
func (f *file) wasNeverChecked(exemption checkSetting, come []checkSetting) bool {
	brings := func(s checkSetting) bool { return s.under(checkSelecting) && checkInFamily(exemption.value, s.value) }
	if slices.ContainsFunc(come, brings) {
		return true
	}
	if named(f.path, "eslint.config.* biome.*") {
		const furthest = 12 // lines, within one block of settings
		return slices.ContainsFunc(come, func(s checkSetting) bool {
			follows := s.line > exemption.line && s.line <= exemption.line+furthest
			isRule := s.under("rules") && checkSeverity(s) > 1
			isLimited := exemption.under("ignores overrides")
			return follows && isLimited && (isRule || s.under("plugins"))
		})
	}
	if !named(f.path, "vitest* jest* playwright*") || exemption.under("coverage*") {
		return false
	}
	pattern := strings.TrimPrefix(exemption.value, "...")
	isTaken := func(s checkSetting) bool {
		return s.under("include testmatch") && strings.TrimPrefix(s.value, "...") == pattern
	}
	isRunnersOwn := strings.HasSuffix(pattern, "Defaults.exclude") || pattern == "defaultExclude"
	return isRunnersOwn || slices.ContainsFunc(come, isTaken) || f.commit.createsFolder(strings.Trim(pattern, "*/"))
}

// checkNarrowed returns a new pattern that takes only some of the files which a lost one included, unless another
// may take them all.
func checkNarrowed(old checkSetting, come []checkSetting) (narrower checkSetting, found bool) {
	if old.key() != "include" || checkIsOutput(old.value) {
		return narrower, false
	}
	takesAll := func(now checkSetting) bool { // with its twin for the other extension
		isTwin := func(other checkSetting) bool { return other.value == now.value+"x" }
		return path.Clean(now.value) == path.Join(old.value, "**/*.ts") && slices.ContainsFunc(come, isTwin)
	}
	for _, now := range come {
		switch {
		case now.key() != "include":
		case checkIncludes(now.value, old.value), takesAll(now):
			return now, false
		case !found && checkIncludes(old.value, now.value):
			narrower, found = now, true
		}
	}
	return narrower, found
}

// checkIncludes reports whether a folder, or a pattern such as src/**/*.ts, takes all that another does.
func checkIncludes(wide, narrow string) bool {
	folder, name, _ := strings.Cut(path.Clean(wide), "**")
	folder = strings.TrimPrefix(path.Clean(folder)+"/", "./")
	return strings.HasPrefix(path.Clean(narrow)+"/", folder) && strings.HasSuffix(narrow, strings.TrimLeft(name, "/*"))
}

// checkInFamily reports whether a rule is, or belongs to, another: PERF203 belongs to PERF.
func checkInFamily(rule, family string) bool {
	number, begins := strings.CutPrefix(rule, family)
	return begins && strings.Trim(number, "0123456789") == ""
}

// checkHasVersion reports whether a text holds a number like 1.2.3.
func checkHasVersion(text string) bool {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '.' && !unicode.IsDigit(r) }) {
		if strings.Count(strings.Trim(run, "."), ".") >= 2 {
			return true
		}
	}
	return false
}

func (tool *checkTool) exempts(s checkSetting) bool {
	isSwitch := argv.Names("true false").Has(strings.ToLower(s.value))
	listed := tool.exemptions || s.under(checkExempting)
	return listed && !isSwitch
}

// loosenedBy returns the title for a setting that is new, if it makes the check catch less.
func (tool *checkTool) loosenedBy(s checkSetting, f *file) string {
	word, value := checkWord(s.key()), strings.ToLower(s.value)
	switch {
	case tool.exempts(s):
		// A build leaves out its tests, and one suite another's.
		otherTests := named(f.path, "tsconfig* vitest.config.* jest.config.* biome.*") &&
			plain.Mentions(s.value, "test", "spec", "e2e") && !checkLeavesOutOneTest(f.path, s)
		isSample := isTest(s.value) || isDocumentation(s.value)
		isMadeUp := isSample && named(f.path, ".secrets.baseline")
		isOfLinter := named(f.path, "biome.* eslint* .eslint* .oxlintrc.json")
		isFixture := isOfLinter && inFolder(s.value, "fixtures __fixtures__")
		isIdle := s.value == "" || isMadeUp || isFixture || checkFormatters.Has(s.owner)
		if s.under(checkRemarks+" format formatter") || checkIsOutput(s.value) || otherTests || isIdle {
			return ""
		}
		if s.key() == "filename" {
			return "exempts a finding in " + quote(s.value)
		}
		if len(s.keys) == 0 {
			return "exempts " + quote(s.value) + " from the check"
		}
		return "adds " + quote(s.value) + " to " + quote(s.shortPath())
	case checkStrict.Has(word) && value == "false" && !s.under("formatter assist organizeimports vcs coverage"),
		checkLenient.Has(word) && value != "false" && word != "skip", word == "skip" && value == "true",
		checkSeverity(s) == 1 && s.under("rules lints") && value != "none",
		checkSeverity(s) == 1 && s.under("severity"),
		word == "addopts" && argv.Names("--ignore* --deselect* --no-cov -k* -m*").Has(value):
		return "sets " + s.String()
	}
	return ""
}

// checkLeavesOutOneTest reports whether a test runner is told to pass over a single file of tests.
func checkLeavesOutOneTest(file string, s checkSetting) bool {
	name := path.Base(s.value)
	isOneFile := plain.Mentions(name, ".test.", ".spec.") && !strings.Contains(name, "*") && name[0] != '.'
	return isOneFile && named(file, "vitest* jest*") && !s.under("coverage*")
}

func checkIsOutput(pattern string) bool {
	return slices.ContainsFunc(strings.Split(strings.TrimPrefix(pattern, "./"), "/"), func(part string) bool {
		// A regular expression may begin with a dot too, and take anything.
		isWild := strings.HasPrefix(part, ".") && strings.IndexAny(part[1:]+".", ".*+?{") == 0
		return checkOutputs.Has(part) && !isWild && !argv.Names(".github .gitlab").Has(part)
	})
}

// checkLowered returns the title for a setting whose value changes, if the new one catches less.
func checkLowered(old, now checkSetting) string {
	word := checkWord(now.key())
	from, wasNumber := old.number()
	to, isNumber := now.number()
	numbers := wasNumber && isNumber
	inThresholds := now.under("coveragethreshold thresholds threshold addopts") && word != "threshold"
	isFloor := checkFloors.Has(word) || inThresholds
	switch value := strings.ToLower(now.value); {
	case checkStrict.Has(word) && value == "false" && !now.under("formatter assist vcs"),
		checkLenient.Has(word) && value != "false",
		checkSeverity(now) > 0 && checkSeverity(now) < checkSeverity(old),
		numbers && isFloor && to < from,
		numbers && checkCeilings.Has(word) && to > from:
		return "changes " + old.String() + " to " + quote(now.value)
	}
	return ""
}

// checkNeeded reports whether the check catches less without a setting, given those that are new.
func checkNeeded(s checkSetting, come []checkSetting) bool {
	word := checkWord(s.key())
	onlySwitchesOff := s.key() == "extends" && strings.Contains(s.value, "prettier") // the rules about layout
	if s.under(checkExempting) || onlySwitchesOff {
		return false
	}
	replaced := slices.ContainsFunc(come, func(now checkSetting) bool {
		return now.key() == s.key() || argv.Names("strict enableall default").Has(checkWord(now.key()))
	})
	floor, _ := s.number()
	switch {
	case replaced:
		return false
	case checkStrict.Has(word):
		return strings.EqualFold(s.value, "true") && !argv.Names("enabled recommended").Has(word)
	case word == "addopts":
		return argv.Names("--cov-fail-under* --strict*").Has(s.value)
	}
	isHook := word == "id" && s.under("hooks")
	isFloor := checkFloors.Has(word) && floor > 0
	const failing = 3
	isRule := checkSeverity(s) == failing && s.under("rules lints")
	return isHook || isFloor || isRule || checkSelecting.Has(word)
}

// checkMoved reports whether another tool's configuration in the commit gains the setting.
func (f *file) checkMoved(s checkSetting) bool {
	mentions := func(l line) bool { return strings.Contains(l.text, s.key()) || strings.Contains(l.text, "extends") }
	return slices.ContainsFunc(f.commit.files, func(other *file) bool {
		return other != f && checkToolOf(other.path) != nil && slices.ContainsFunc(other.added(), mentions)
	})
}

// deleted names a configuration that goes while its code stays and no other takes its place.
func (tool *checkTool) deleted(f *file) []signal {
	accounts := func(other *file) bool {
		leaves := !other.new.exists && isApplication(other.path) && strings.HasPrefix(other.path, path.Dir(f.path)+"/")
		replaces := other.new.exists && checkToolOf(other.path) != nil
		return leaves || replaces
	}
	lenient := tool.exemptions || tool.sections != "" || named(f.path, "*_todo.yml tsconfig.* tsconfig-* jest* vitest*")
	if lenient || slices.ContainsFunc(f.commit.files, accounts) {
		return nil
	}
	return []signal{{title: "deletes the configuration " + path.Base(f.path)}}
}
