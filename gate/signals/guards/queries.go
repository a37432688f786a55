package guards

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gitvow/findings/plain"
	"gitvow/gate/signals/code"
)

// namedQuery is one of those that sqlc, aiosql and their like read from a file of SQL.
type namedQuery struct {
	name string
	line int
	// filters is how many it has. One that goes whole takes its table with it, unless it is the last.
	filters int
	// owners are the columns that it compares with a parameter, and strict those of them with no OR beside them.
	owners, strict []string
}

// parameterTest matches a column that a filter compares with a parameter. Its groups are the word before, the column,
// and an OR after.
var parameterTest = sync.OnceValue(func() *regexp.Regexp {
	const parameter = `(?:[$?@:]\w*|sqlc\.(?:n?arg|slice)\([^)]*\))(?:::\w+)?`
	const test = `(?:\s*=\s*` + parameter + `|(?:\s*=\s*any|\s+in)\s*\(\s*` + parameter + `[^()]*\))`
	return regexp.MustCompile(`(?i)\b(where|and|or|on)[\s(]+(?:\w+\.)?"?(\w+)"?` + test + `(\s+or\b)?`)
})

func namedQueries(text string) (queries []namedQuery) {
	const mark = "-- name:"
	parts := strings.Split(text, mark)
	line := 1 + strings.Count(parts[0], "\n")
	for _, part := range parts[1:] {
		header, body, _ := strings.Cut(part, "\n")
		name, _, _ := strings.Cut(strings.TrimSpace(header), " ")
		q := namedQuery{name: name, line: line}
		var bare strings.Builder
		for row := range strings.Lines(body) {
			row, _, _ = strings.Cut(row, "--")
			bare.WriteString(row + " ")
		}
		q.filters = strings.Count(strings.ToLower(bare.String()), "where")
		for _, test := range parameterTest().FindAllStringSubmatch(bare.String(), -1) {
			if column := test[2]; nameOf(column).isOwner() {
				q.owners = append(q.owners, column)
				if !strings.EqualFold(test[1], "or") && test[3] == "" {
					q.strict = append(q.strict, column)
				}
			}
		}
		queries, line = append(queries, q), line+strings.Count(part, "\n")
	}
	return queries
}

// WidenedQueries finds the named queries in a file of SQL that no longer keep to one owner's records.
func WidenedQueries(before, after string) (losses []Loss) {
	earlier := map[string]namedQuery{}
	for _, q := range namedQueries(before) {
		earlier[q.name] = q
	}
	for _, now := range namedQueries(after) {
		old := earlier[now.name]
		for _, column := range slices.Compact(slices.Sorted(slices.Values(old.strict))) {
			loss := Loss{Key: "lost owner " + column, Line: now.line, InNew: true}
			isKept := slices.Contains(now.owners, column)
			switch {
			case len(now.strict) >= len(old.strict), now.filters > 0 && now.filters < old.filters:
				continue
			case isKept && len(now.owners)-len(now.strict) > len(old.owners)-len(old.strict):
				loss.Title = "adds an alternative to an owner condition in the query " + now.name
			case !isKept:
				loss.Title = "removes the owner condition " + column + " from the query " + now.name
			default:
				continue
			}
			losses = append(losses, loss)
			break
		}
	}
	return losses
}

// lostColumns finds the texts of SQL that are what they were, but for a test of the owner.
func (j judge) lostColumns() (losses []Loss) {
	const longestTest = 8 // in words
	isSQL := func(t code.Token) bool { return t.Kind == code.String && plain.Mentions(t.Text, "WHERE ", " where ") }
	for _, old := range j.gone {
		at := slices.IndexFunc(old.Tokens, isSQL)
		if at < 0 || !namesOwner(old) {
			continue
		}
		now := j.counterpart(old)
		if now == nil || at >= len(now.Tokens) || now.Tokens[at].Kind != code.String {
			continue
		}
		was, is := old.Tokens[at].Value(), now.Tokens[at].Value()
		lost := code.Without(ownerColumns(was, ""), ownerColumns(is, ""), itself)
		dropped, fresh := code.Differences(nameOf(was), nameOf(is), itself)
		// Parameters are numbered anew.
		fresh = slices.DeleteFunc(fresh, func(word string) bool { return word[0] <= '9' })
		onlyDrops := len(fresh) == 0 && len(dropped) <= longestTest && name(dropped).has(ownerWords+" created") &&
			!name(dropped).has("join select")
		if len(lost) > 0 && onlyDrops && len(j.come) <= len(j.gone) && surest(j.gained) < likely {
			title := fmt.Sprintf("removes the owner condition %s from a query in %s", lost[0], j.place())
			losses = append(losses, Loss{Title: title, Key: "lost owner " + lost[0], Line: old.Tokens[at].Line()})
		}
	}
	return losses
}

// ownerColumns returns the owners' columns that a piece of SQL, or the first argument of a where, tests.
func ownerColumns(text, next string) (columns []string) {
	fields := strings.Fields(strings.ReplaceAll(text, "=", " = "))
	for at, field := range fields {
		holder := field
		if strings.Count(field, ".") > 1 { // as in JPQL's n.owner.id
			holder = strings.TrimSuffix(field, ".id")
		}
		column := strings.Trim(field[strings.LastIndexByte(holder, '.')+1:], "`\"(")
		isTested := at+1 < len(fields) && fields[at+1] == "="
		if at > 0 && strings.EqualFold(fields[at-1], "on") { // it joins two tables
			isTested = false
		}
		if len(fields) == 1 {
			isTested = next == ","
		}
		if n := nameOf(column); isTested && len(n) > 1 && n.has("id by") && n.isOwner() {
			columns = append(columns, column)
		}
	}
	return columns
}
