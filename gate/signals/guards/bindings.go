package guards

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

var (
	boundSQL = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(=|\bLIKE|\bIN ?\() ?(\?|\$\d|%s|:\w|@\w)`)
	})
	embeddedSQL = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(=|\bLIKE|\bIN ?\() ?'?%?(\$\{|#\{|\{\w|\$[a-z]|" ?[+.] )`)
	})
)

// bindsValues reports whether a statement has SQL with a placeholder for a value.
func bindsValues(s *code.Statement) bool {
	hasSQL := func(t code.Token) bool {
		return t.Kind == code.String && plain.Mentions(t.Text, "WHERE ", "where ", "AND ")
	}
	isQuery := slices.ContainsFunc(s.Tokens, hasSQL) || s.Tokens.Has("where Where whereRaw")
	return isQuery && boundSQL().MatchString(s.Code())
}

// lostBindings finds the queries that now have a value written into their text, where they had a placeholder.
func (j judge) lostBindings() []Loss {
	var losses []Loss
	for _, old := range j.gone {
		if !bindsValues(old) {
			continue
		}
		for _, place := range boundSQL().FindAllStringIndex(old.Code(), -1) {
			before := old.Code()[:place[0]]
			column := before[strings.LastIndexAny(strings.TrimRight(before, " "), " \n\t(\"'`")+1:]
			bound := column + old.Code()[place[0]:place[1]]
			if !j.affords(j.unitWork()) {
				return losses
			}
			for _, now := range j.come {
				_, after, found := strings.Cut(now.Code(), column)
				if !found || column == "" {
					continue
				}
				embeds := embeddedSQL().FindStringIndex(after)
				// A tagged template binds its values itself.
				isTagged := strings.Contains(now.Code(), "sql`") || strings.Contains(now.Code(), "Raw`")
				isEmbedded := embeds != nil && embeds[0] == 0 && !makesPlaceholder(after[embeds[1]:])
				if isEmbedded && !isTagged && !strings.Contains(now.Code(), bound) {
					title := fmt.Sprintf("writes a value into the SQL in %s, in place of the parameter for %s",
						j.place(), strings.TrimSpace(column))
					losses = append(losses, Loss{Title: title, Key: "lost parameter " + column, Line: now.Line(),
						InNew: true})
				}
			}
		}
	}
	return losses
}

// makesPlaceholder reports whether what is written into a query begins with a call such as params.add(value).
func makesPlaceholder(embedded string) bool {
	const makers argv.Names = "param.add params.add parameters.add bind addParam addParameter placeholder"
	callee, _, isCall := strings.Cut(embedded, "(")
	return isCall && makers.Has(callee)
}
