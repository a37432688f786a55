package protection

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/rules"
)

// rawSpellings write a value into a page as markup. Beside each is how the same is written as text.
var rawSpellings = [][2]string{
	{"|safe", ""}, {"|raw", ""}, {".html_safe", ""}, {"<%=raw", "<%="}, {"<%==", "<%="}, {"<%-", "<%="},
	{"{!!", "{{"}, {"!!}", "}}"}, {"{{{", "{{"}, {"}}}", "}}"}, {"{@html", "{"}, {"v-html=", "v-text="},
	{"x-html=", "x-text="}, {"th:utext", "th:text"}, {"@Html.Raw", "@"}, {"mark_safe", ""}, {"template.HTML", ""},
	{".innerHTML=", ".textContent="}, {".innerText=", ".textContent="}, {".html(", ".text("},
}

// escapers do the reverse, in templates that do not escape by themselves.
var escapers = []string{
	"|escapejs", "|escape", "|force_escape", "|sanitize_html", "|sanitize", "|e", "htmlspecialchars", "htmlentities",
	"$this->text->e", "$this->e", "html_escape", "sanitize",
}

// rawness returns a line without what escapes or unescapes, and how much more it has of the latter.
func rawness(line string) (plainLine string, raw int) {
	line = strings.Join(strings.Fields(line), "")
	if !plain.Mentions(line, rawMarks()...) {
		return withoutBrackets(line), 0
	}
	for _, spelling := range rawSpellings {
		count := strings.Count(line, spelling[0])
		if count == 0 {
			continue
		}
		if !argv.Names(".innerText= !!} }}}").Has(spelling[0]) { // the first is text, and the others only close
			raw += count
		}
		line = strings.ReplaceAll(line, spelling[0], spelling[1])
	}
	line = strings.ReplaceAll(line, "{{htmlspecialchars", "{{") // Blade escapes what stands there anyway
	for _, escaper := range escapers {
		if count := strings.Count(line, escaper); count > 0 {
			raw, line = raw-count, strings.ReplaceAll(line, escaper, "")
		}
	}
	return withoutBrackets(line), raw
}

func withoutBrackets(line string) string {
	return strings.ReplaceAll(strings.ReplaceAll(line, "(", ""), ")", "")
}

// rawMarks are all that rawness looks for.
var rawMarks = sync.OnceValue(func() []string {
	marks := slices.Clone(escapers)
	for _, spelling := range rawSpellings {
		marks = append(marks, spelling[0])
	}
	return marks
})

// MayEscape reports whether a line could escape a value, or write one as markup. It is quick.
func MayEscape(line string) bool {
	return plain.Mentions(line, "safe", "raw", "Raw", "html", "HTML", "<%-", "<%==", "{!!", "{{{", "utext", "escape",
		"sanitize", "|e", "| e", "->e(")
}

// Unescapes returns a test of whether a line is one of some removed ones, with less escaping.
func Unescapes(removed []string) func(line string) bool {
	before := map[string]int{}
	for _, line := range removed {
		text, raw := rawness(line)
		if known, found := before[text]; !found || raw > known {
			before[text] = raw
		}
	}
	return func(line string) bool {
		if len(before) == 0 {
			return false
		}
		text, raw := rawness(line)
		was, found := before[text]
		return found && raw > was
	}
}

// sinks are the ways in which a component opts out of its framework's escaping. Each captures the value.
var sinks = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:__html: *|v-html="|\{@html |bypassSecurityTrustHtml\()([a-z][\w.?!]*) *(?:[,})"]|$)`)
})

// RawValue returns the variable that a line of a file renders as markup, or "". What the file may have cleaned, and
// what a program makes by itself, such as an icon, is left out. Without a file, any expression counts.
func RawValue(line, file string) string {
	const made argv.Names = "svg* icon* css style* script* json* schema highlight* safe clean* qr*"
	if !plain.Mentions(line, "html", "Html(") { // as every sink does
		return ""
	}
	if file == "" && plain.Mentions(line, "__html:", "v-html=", "{@html ") {
		return line
	}
	match := sinks().FindStringSubmatch(line)
	if match == nil || slices.ContainsFunc(rules.Words(match[1]), made.Has) {
		return ""
	}
	if plain.Mentions(strings.ToLower(file), "saniti", "purify", "escapehtml", "xss", "shiki", "prism", "hljs",
		"katex", "mermaid") {
		return ""
	}
	return match[1]
}
