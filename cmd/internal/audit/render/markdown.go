package render

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"gitvow/card"
	"gitvow/cmd/internal/audit"
	"gitvow/findings/plain"
	"gitvow/findings/trailer"
)

// mostMarkdown is how many bytes each of the three tables may take, so that the whole fits in a GitHub comment.
const mostMarkdown = 19_000

// Markdown prints a report for a pull request.
func Markdown(out io.Writer, r Report) error {
	s := screenOf(out)
	mark := "✅"
	if len(r.Exceptions()) > 0 {
		mark = "❌"
	}
	s.line("### ", mark, " gitvow: ", markdownText(r.Verdict()), "\n")
	s.line(markdownText(plain.Join(" ", append([]string{r.Range() + ", under " + r.Policy + "."}, r.Notes()...)...)))
	if items := r.itemsIn(outstanding); len(items) > 0 {
		s.table(outstanding, items, r, "To settle it", func(item *audit.Item) string {
			advice, command := r.remedy(item)
			return plain.Join(" ", markdownText(r.why(item)+" "+advice), markdownCode(command))
		})
	}
	for _, g := range []group{closedLate, inOrder} {
		if items := r.itemsIn(g); len(items) > 0 {
			s.table(g, items, r, "Seal", func(item *audit.Item) string { return string(item.Seal()) })
		}
	}
	return s.Flush()
}

// Divider starts the part for one of several repositories, in Markdown that also reads well in a terminal.
func Divider(out io.Writer, subject Subject, first bool) error {
	s := screenOf(out)
	if !first {
		s.line()
	}
	s.line(s.strong.on("## "+markdownText(subject.Repo)), "\n")
	return s.Flush()
}

func (s screen) table(g group, items []*audit.Item, r Report, lastTitle string, last func(*audit.Item) string) {
	s.line("\n#### ", string(g), "\n\n| Status | Finding | Commit | Answer | ", lastTitle, " |\n|---|---|---|---|---|")
	size := 0
	for i, item := range items {
		finding := []string{markdownText(item.Finding.Text)}
		for _, line := range signalLines(item, card.FewSignals) {
			finding = append(finding, markdownText(line))
		}
		c := item.Commit
		commit := c.ID.Short() + " " + markdownText(plain.Clip(c.Subject, 60)+" ("+maker(c)+")")
		row := "| " + strings.Join([]string{
			"**" + string(item.Status) + "**",
			strings.Join(finding, "<br>"),
			plain.Join("<br>", commit, markdownText(r.landingLine(item))),
			markdownText(r.answerOf(item)),
			last(item),
		}, " | ") + " |"
		size += len(row)
		if size > mostMarkdown {
			s.line(fmt.Sprintf("\nAnd %d more; `gitvow report --html` lists them all.", len(items)-i))
			return
		}
		s.line(row)
	}
}

// markdownText keeps text from making markup, HTML, a link, a mention or a reference.
func markdownText(text string) string {
	const wordJoiner = "&#8288;"
	runes := []rune(plain.Line(text))
	inWord := func(i int) bool {
		if i < 0 || i >= len(runes) {
			return false
		}
		return unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i])
	}
	var out strings.Builder
	for i, r := range runes {
		switch {
		case r == '<':
			out.WriteString("&lt;")
		case r == '>':
			out.WriteString("&gt;")
		case r == '&':
			out.WriteString("&amp;")
		case r == '\\':
			out.WriteString("&#92;")
		case r == '@' || r == '#':
			out.WriteString(string(r) + wordJoiner)
		case r == ':' && i+1 < len(runes) && runes[i+1] != ' ', r == '.' && i >= 3 && strings.EqualFold(string(runes[i-3:i]), "www"):
			out.WriteString(wordJoiner + string(r))
		case strings.ContainsRune("`*[]|~$", r), r == '_' && !inWord(i-1), r == '_' && !inWord(i+1):
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// markdownCode returns a code span for a table, or escaped text where renderers would disagree on its end.
func markdownCode(text string) string {
	if text == "" || strings.ContainsAny(text, "`|<\\[") {
		return markdownText(text)
	}
	return "`" + text + "`"
}

// Summary prints the block that carries a range's answers through a squash merge.
// It holds the decisions that stand: none that was replaced, or whose change was undone.
func Summary(out io.Writer, r Report) error {
	standing := map[*audit.Decision]bool{}
	for _, item := range r.Items {
		for _, d := range item.Answers {
			standing[d] = standing[d] || !item.Undone
		}
	}
	var trailers []string
	seen := map[string]bool{}
	add := func(lines ...string) {
		if text := strings.Join(lines, "\n"); !seen[text] {
			seen[text], trailers = true, append(trailers, text)
		}
	}
	for _, d := range r.Decisions { // newest first, so that a repeated answer keeps its latest place
		if standing[d] && d.Seal != nil {
			add(trailer.Lines(d.Answer())...)
		} else if standing[d] && !d.Broken {
			add(trailer.DecisionLines(d.Decision)...)
		}
	}
	for _, c := range r.Recorded {
		if c.Session != "" {
			add(trailer.Session(c.Session))
		}
	}
	slices.Reverse(trailers)
	block, fence := strings.Join(trailers, "\n"), "```"
	for strings.Contains(block, fence) {
		fence += "`"
	}
	if block != "" {
		// The empty line keeps the fence from reading as the end of a wrapped trailer.
		block = fence + "\n" + block + "\n\n" + fence + "\n"
	}
	_, err := io.WriteString(out, "<!-- gitvow-decisions -->\n"+block+"<!-- /gitvow-decisions -->\n")
	return err
}
