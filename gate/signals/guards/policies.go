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

// accessRule is a condition under which a database lets a caller in.
type accessRule struct {
	name      string // as a title has it
	subject   string // the table, command and roles of a policy
	condition string // as it is written
	terms     []term
	line      int
}

func newAccessRule(name, condition string, line int) accessRule {
	rule := accessRule{name: name, condition: strings.Join(strings.Fields(condition), " "), line: line}
	if parsed := code.Parse(code.SQL, strings.ToLower(rule.condition)).Top; len(parsed) > 0 {
		rule.terms = termsOf(parsed[0].Tokens, false)
	}
	return rule
}

func (r accessRule) is(constant string) bool {
	return strings.EqualFold(strings.Trim(r.condition, "() "), constant)
}

// isForServiceRole reports whether a policy applies only to Supabase's role that passes every policy anyway.
func (r accessRule) isForServiceRole() bool {
	return strings.HasSuffix(strings.Join(nameOf(r.subject), " "), "to service role")
}

// loosens reports whether a rule may let in someone whom the old one kept out.
func (r accessRule) loosens(old accessRule) bool {
	text := func(t term) string {
		words := slices.DeleteFunc(wordsIn(t.tokens), func(word string) bool { return word == "select" })
		return fmt.Sprint(t.negated, words)
	}
	lost, gained := code.Differences(old.terms, r.terms, text)
	if old.is("true") || r.is("false") {
		return false
	}
	lostDemand := slices.ContainsFunc(lost, func(t term) bool { return t.joiner != "||" })
	gainedWay := slices.ContainsFunc(gained, func(t term) bool { return t.joiner != "&&" })
	isRejoined := len(lost)+len(gained) == 0 && alternatives(r.terms) > alternatives(old.terms)
	return lostDemand || gainedWay || isRejoined
}

func alternatives(terms []term) (n int) {
	for _, t := range terms {
		if t.joiner == "||" {
			n++
		}
	}
	return n
}

// loosenedRules compares the rules of one name, and names a new rule if it lets everyone in.
func loosenedRules(before, after []accessRule) (losses []Loss) {
	before, after = code.Differences(before, after, func(r accessRule) string { return r.name + " " + r.condition })
	byName, wasOpen := map[string]accessRule{}, map[string]bool{}
	for _, old := range slices.Backward(before) {
		byName[old.name] = old
		if old.subject != "" && old.is("true") { // it may only be renamed
			wasOpen[old.subject] = true
		}
	}
	for _, now := range after {
		loss := Loss{Key: "loosened " + now.name, Line: now.line, InNew: true}
		old, existed := byName[now.name]
		switch {
		case existed && now.loosens(old):
			was, is := contrast(old.condition, now.condition)
			loss.Title = fmt.Sprintf("changes %s from %s to %s", now.name, was, is)
		case now.isForServiceRole():
			continue
		case !existed && now.is("true") && !wasOpen[now.subject]:
			loss.Title = "adds " + now.name + ", which is always true"
		default:
			continue
		}
		if len(losses) == 0 || losses[len(losses)-1].Line != loss.Line {
			losses = append(losses, loss)
		}
	}
	return losses
}

// LoosenedFirebaseRules finds the rules of Firestore or Cloud Storage that let more in.
func LoosenedFirebaseRules(before, after *code.Source) []Loss {
	return loosenedRules(firebaseRules(before), firebaseRules(after))
}

var firebaseMethods = map[string][]string{"read": {"get", "list"}, "write": {"create", "update", "delete"}}

func firebaseRules(source *code.Source) (rules []accessRule) {
	for _, s := range source.Statements {
		t := s.Tokens
		if s.Parent == nil {
			continue
		}
		if t.Text(0) == "return" && s.Parent.Tokens.Text(0) == "function" {
			name := "the function " + s.Parent.Tokens.Text(1)
			rules = append(rules, newAccessRule(name, s.Quote(t[1:].Before(";")), s.Line()))
		}
		if t.Text(0) != "allow" {
			continue
		}
		path := strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(s.Parent.Code(), "match"), "{"))
		condition := "true"
		if at := t.Index("if"); at >= 0 {
			condition = s.Quote(t[at+1:].Before(";"))
		}
		for _, named := range t[1:].Before(": ;").Split(",") {
			methods, isGroup := firebaseMethods[named.Text(0)]
			if !isGroup {
				methods = []string{named.Text(0)}
			}
			for _, method := range methods {
				rules = append(rules, newAccessRule("the rule to "+method+" "+path, condition, s.Line()))
			}
		}
	}
	return rules
}

var (
	// policyStart matches a row-level policy up to its table. Its groups are the name and the table.
	policyStart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^[ \t]*(?:create|alter)\s+policy\s+("[^"]+"|\w+)\s+on\s+([\w."]+)[^;]*`)
	})
	policyClause = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(using|with\s+check)\s*\(`)
	})
	// rowSecurity matches a statement that switches it. Its groups are the table and the switch.
	rowSecurity = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^[ \t]*alter\s+table\s+(?:if\s+exists\s+|only\s+)*([\w."]+)\s+` +
			`(enable|disable|force|no\s+force)\s+row\s+level\s+security`)
	})
)

// LoosenedRowSecurity finds the row-level policies in a file of SQL that let more in, or are no longer applied.
func LoosenedRowSecurity(before, after string) []Loss {
	if !plain.Mentions(before+after, "POLICY", "policy", "LEVEL SECURITY", "level security") {
		return nil
	}
	losses := loosenedRules(rowPolicies(before), rowPolicies(after))
	lost, gained := code.Differences(rowSwitches(before), rowSwitches(after), func(s rowSwitch) string {
		return s.table + s.verb
	})
	for _, now := range gained {
		if now.verb == "disable" || now.verb == "no force" {
			title := fmt.Sprintf("adds %s ROW LEVEL SECURITY on %s", strings.ToUpper(now.verb), now.table)
			losses = append(losses, Loss{Title: title, Key: now.verb + " " + now.table, Line: now.line, InNew: true})
		}
	}
	for _, old := range lost[:min(len(lost), mostNamesakes)] { // since each is sought in the whole file
		protects := old.verb == "enable" || old.verb == "force"
		isTold := slices.ContainsFunc(gained, func(now rowSwitch) bool { return now.table == old.table })
		if protects && !isTold && strings.Contains(after, old.table+" ") {
			title := fmt.Sprintf("removes %s ROW LEVEL SECURITY from %s", strings.ToUpper(old.verb), old.table)
			losses = append(losses, Loss{Title: title, Key: "lost " + old.verb + " " + old.table, Line: old.line})
		}
	}
	return losses
}

type rowSwitch struct {
	table, verb string
	line        int
}

func rowSwitches(text string) (switches []rowSwitch) {
	line, counted := 1, 0
	for _, at := range statementsLike(rowSecurity(), text) {
		line, counted = line+strings.Count(text[counted:at[0]], "\n"), at[0]
		verb := strings.Join(strings.Fields(strings.ToLower(text[at[4]:at[5]])), " ")
		switches = append(switches, rowSwitch{text[at[2]:at[3]], verb, line})
	}
	return switches
}

func rowPolicies(text string) (rules []accessRule) {
	line, counted := 1, 0
	for _, at := range statementsLike(policyStart(), text) {
		line, counted = line+strings.Count(text[counted:at[0]], "\n"), at[0]
		name, rest := "the policy "+text[at[2]:at[3]]+" on "+text[at[4]:at[5]], text[at[5]:at[1]]
		clauses := policyClause().FindAllStringIndex(rest, 2)
		for i, clause := range clauses {
			condition := rest[clause[1]:]
			if i+1 < len(clauses) {
				condition = rest[clause[1]:clauses[i+1][0]]
			}
			if i > 0 {
				name = "the check of " + name
			}
			rule := newAccessRule(name, strings.TrimSuffix(strings.TrimSpace(condition), ")"), line)
			rule.subject = text[at[4]:at[5]] + rest[:clauses[0][0]]
			rules = append(rules, rule)
		}
	}
	return rules
}

// statementsLike returns where a pattern and its groups match, from the starts of lines that may begin with CREATE or
// ALTER. A search of all of a schema would take many times as long.
func statementsLike(pattern *regexp.Regexp, text string) (matches [][]int) {
	start, matched := 0, 0
	for line := range strings.Lines(text) {
		word := strings.TrimLeft(line, " \t")
		word = strings.ToLower(word[:min(len(word), len("alter"))])
		mayBegin := word == "creat" || word == "alter"
		if mayBegin && start >= matched {
			if at := pattern.FindStringSubmatchIndex(text[start:]); at != nil {
				for i := range at {
					at[i] += start
				}
				matches, matched = append(matches, at), at[1]
			}
		}
		start += len(line)
	}
	return matches
}
