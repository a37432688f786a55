package guards

import (
	"fmt"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// queryWords begin the name of a call that looks records up, or changes those that it looks up.
const queryWords argv.Names = "filter where find first exists single"

// plainQueries do so only under exactly these names. With more words, they are as likely to call another service.
const plainQueries argv.Names = "get all get_object_or_404 get_list_or_404 aget delete deleteMany update updateMany count " +
	"query Query QueryRow QueryContext QueryRowContext execute Exec eq"

func isQuery(t code.Tokens, at int) bool {
	if t[at].Kind != code.Name || !argv.Names("( {").Has(t.Text(at+1)) {
		return false
	}
	n := nameOf(t[at].Text)
	isFilterStruct := t.Text(at+1) == "{" && n.has("find filter")
	return plainQueries.Has(t[at].Text) || n.begins(queryWords) || isFilterStruct
}

// query is a statement that looks records up, with those that stand in it.
type query struct {
	statement *code.Statement
	tokens    code.Tokens
	owners    []owner
}

// owner is the part of a query that keeps it to one owner's records.
type owner struct {
	key, text string
}

// lostOwners finds the queries that are still made, and no longer for one owner's records.
func (j judge) lostOwners() []Loss {
	text := func(q query) string { return q.tokens.String() }
	before, after := queriesOf(j.old), queriesOf(j.new)
	gone, come := code.Without(before, after, text), code.Without(after, before, text)
	if len(gone)*len(come) > mostCompared || surest(j.gained) >= likely {
		return nil
	}
	var losses []Loss
	for _, old := range gone {
		if len(old.owners) == 0 || slices.ContainsFunc(come, func(q query) bool { return len(q.owners) >= len(old.owners) }) {
			continue
		}
		at := slices.IndexFunc(come, func(now query) bool { return sameQuery(old.tokens, now.tokens) })
		if at < 0 || len(come[at].owners) >= len(old.owners) || j.callsNewCode() || j.gainsOwner() {
			continue
		}
		lost := code.Without(old.owners, come[at].owners, func(o owner) string { return o.key })[0]
		title := fmt.Sprintf("removes the owner condition %s from a query in %s", quote(lost.text), j.place())
		losses = append(losses, Loss{Title: title, Key: "lost owner " + lost.key, Line: come[at].statement.Line(), InNew: true})
	}
	return losses
}

// widerLookups finds a lookup by owner that has given way to the same lookup without the owner.
func (j judge) widerLookups() []Loss {
	var losses []Loss
	for _, old := range j.lost {
		words := nameOf(old.key)
		if old.form != call || !words.looksUpByOwner() {
			continue
		}
		at := slices.IndexFunc(j.gained, func(now check) bool {
			fewer := nameOf(now.key)
			dropped := name(code.Without(words, fewer, func(word string) string { return word }))
			return now.form == call && len(dropped) == len(words)-len(fewer) && dropped.has(ownerWords)
		})
		if at >= 0 && surest(j.gained) < likely {
			losses = append(losses, j.replaced(old, j.gained[at]))
		}
	}
	return losses
}

func namesOwner(s *code.Statement) bool {
	return anyName([]code.Tokens{s.Tokens}, func(n name) bool { return n.has(ownerWords + " created") })
}

// sameQuery reports whether a new query is an old one with less in it. It may name its table or its call anew.
func sameQuery(old, now code.Tokens) bool {
	const mostNewNames = 2
	names := func(t code.Tokens) code.Tokens {
		return slices.DeleteFunc(slices.Clone(t), func(k code.Token) bool { return k.Kind == code.Operator })
	}
	return resemble(old, now) && len(code.Without(names(now), names(old), code.Token.Value)) <= mostNewNames
}

func queriesOf(unit *code.Unit) []query {
	var queries []query
	for _, s := range unit.Body {
		t := s.Tokens
		looksUp := false
		for at := range t {
			looksUp = looksUp || isQuery(t, at)
		}
		hasBody := len(s.Children) > 0 && t.Has(branchWords+" for while try else => do func function")
		if looksUp && !hasBody && !t.Logs() {
			queries = append(queries, query{s, s.Flatten(), ownersIn(s, s.Flatten())})
		}
	}
	return queries
}

func ownersIn(s *code.Statement, t code.Tokens) []owner {
	var owners []owner
	inside := false // the arguments of the query
	for at, token := range t {
		if argv.Names("data select include defaults create update orderBy").Has(token.Text) && argv.Names(": =").Has(t.Text(at+1)) {
			inside = false
		} else if token.Text == "where" || isQuery(t, at) {
			inside = true
		}
		end := at + 1
		switch n := nameOf(token.Text); {
		case token.Kind == code.String && inside:
			if column := ownerColumn(token.Value(), t.Text(at+1)); column != "" {
				owners = append(owners, owner{key: column, text: column})
			}
			continue
		case token.Kind != code.Name:
			continue
		case isCurrentOwner(t, at):
			end = at + 3
		case inside && n.isOwner() && !members.Has(t.Text(at-1)) && argv.Names("= : == =>").Has(t.Text(at+1)):
			end = at + len(firstOf(t[at:].Split(", ) }")))
		case inside && n.isOwner() && len(n) > 1 && members.Has(t.Text(at-1)) && t.Text(at+1) == "==":
		case inside && n.isOwner() && len(n) > 1 && t.Text(at+1) == "." && t.Text(at+2) == "eq":
		case inside && n.isOwner() && len(n) > 1 && t.Has("where") && argv.Names("{ ,").Has(t.Text(at-1)) && !members.Has(t.Text(at+1)):
		default:
			continue
		}
		text := token.Text
		end = min(end, len(t))
		if t[end-1].Line() == token.Line() {
			text = s.Quote(t[at:end])
		}
		owners = append(owners, owner{key: strings.Join(nameOf(token.Text), ""), text: text})
	}
	return owners
}

// isCurrentOwner reports whether a query starts from the records of whoever is signed in, as in
// current_user.posts.find(id).
func isCurrentOwner(t code.Tokens, at int) bool {
	n := nameOf(t[at].Text)
	isCurrent := n.begins("current") || argv.Names("Current request").Has(t.Text(at-2))
	return isCurrent && n.isOwner() && members.Has(t.Text(at+1)) && members.Has(t.Text(at+3)) && !argv.Names("= : (").Has(t.Text(at-3))
}

// ownerColumn returns the owner's column that a piece of SQL, or the first argument of a where, tests.
func ownerColumn(text, next string) string {
	fields := strings.Fields(strings.ReplaceAll(text, "=", " = "))
	for at, field := range fields {
		column := strings.Trim(field[strings.LastIndexByte(field, '.')+1:], "`\"(")
		isTested := at+1 < len(fields) && fields[at+1] == "="
		if len(fields) == 1 {
			isTested = next == ","
		}
		if n := nameOf(column); isTested && len(n) > 1 && n.has("id") && n.isOwner() {
			return column
		}
	}
	return ""
}
