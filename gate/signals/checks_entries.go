package signals

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
)

// checked returns the settings that concern a check, with each entry of a list as one.
func (tool *checkTool) checked(v *version) ([]checkSetting, bool) {
	all, parsed := tool.settings(v)
	var kept []checkSetting
	for _, s := range all {
		inSection := func(key string) bool { return tool.sections.Has(strings.ToLower(key)) }
		if tool.sections != "" && !slices.ContainsFunc(s.keys, inSection) {
			continue
		}
		if pattern, negated := strings.CutPrefix(s.value, "!"); negated && s.key() == "includes" { // as Biome excludes
			s.keys, s.value = append(slices.Clone(s.keys), "exclude"), strings.TrimLeft(pattern, "!")
		}
		if rule, negated := strings.CutPrefix(s.value, "-"); negated && s.key() == "checks" { // as Staticcheck does
			s.keys, s.value = append(slices.Clone(s.keys), "disable"), rule
		}
		if at := slices.Index(s.keys, "exclude-newer-package"); at >= 0 && at+1 < len(s.keys) { // uv's, by name
			s.keys, s.value, s.inList = s.keys[:at+1], s.key()+" = "+s.value, true
		}
		for _, s.value = range tool.entriesOf(s) {
			kept = append(kept, s)
		}
	}
	return kept, parsed
}

// entriesOf returns a setting's value, or each entry if that is a list written as one text.
func (tool *checkTool) entriesOf(s checkSetting) []string {
	isWholeEntry := tool.exemptions && s.path() != "exclude.files"
	isText := isWholeEntry || s.under("text path message")
	switch {
	case s.key() == "path" && !strings.Contains(s.value, "("): // a regular expression, whose alternatives are paths
		return strings.Split(s.value, "|")
	case isText || s.inList || !s.under(checkExempting+" "+checkSelecting+" addopts"):
		return []string{s.value}
	case s.key() == "addopts":
		return pytestOptions(s.value)
	}
	return checkListed(s.value)
}

// pytestOptions splits a command line, with each expression that selects tests beside its option.
func pytestOptions(text string) (options []string) {
	for _, word := range slices.Concat(containerLines(text, 1)...) {
		if last := len(options) - 1; last >= 0 && argv.Names("-m -k").Has(options[last]) {
			options[last] += " " + word.text
		} else {
			options = append(options, word.text)
		}
	}
	return options
}

// checkListed splits a list that is written as one text, or as the alternatives of a regular expression.
// Its comments and references to itself, such as $(NoWarn), are left out.
func checkListed(text string) (entries []string) {
	separates := func(r rune) bool { return strings.ContainsRune(",;| \t\n", r) }
	for line := range strings.Lines(strings.Replace(text, "(?x)", "", 1)) {
		line, _, _ = strings.Cut(" "+line, " #")
		for entry := range strings.FieldsFuncSeq(line, separates) {
			if bare := strings.Trim(entry, "^$()"); bare != "" && !strings.HasPrefix(entry, "$(") {
				entries = append(entries, bare)
			}
		}
	}
	return entries
}
