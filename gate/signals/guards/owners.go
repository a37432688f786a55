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
const plainQueries argv.Names = "get get_or_create all get_object_or_404 get_list_or_404 aget delete deleteMany " +
	"update updateMany count groupBy aggregate query Query QueryRow QueryContext QueryRowContext execute Exec eq"

func isQuery(t code.Tokens, at int) bool {
	if t[at].Kind != code.Name || !argv.Names("( {").Has(t.Text(at+1)) {
		return false
	}
	if argv.Names("request $request req params headers GET POST Promise").Has(t.Text(at - 2)) {
		return false
	}
	if t.Text(at) == "get" && at+2 < len(t) && t[at+2].Kind == code.String { // from a map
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

// ids counts the keys by which a query's SQL filters.
func (q query) ids() (count int) {
	for _, token := range q.tokens {
		_, filter, _ := strings.Cut(strings.ToLower(token.Text), "where ")
		count += strings.Count(filter, "_id =") + strings.Count(filter, "_id=")
	}
	return count
}

// owner is the part of a query that keeps it to one owner's records.
type owner struct {
	key, text string
	line      int
}

// wordLoss tells a query that has one filter less from one that filters by another key.
func (o owner) wordLoss(old, now query) string {
	if now.ids() >= max(old.ids(), 1) {
		return "replaces the owner condition " + code.Excerpt(o.text) + " of a query"
	}
	return "removes the owner condition " + code.Excerpt(o.text) + " from a query"
}

// subject is the same for an owner and its id.
func (o owner) subject() string { return strings.TrimSuffix(o.key, "id") }

// isKeptIn reports whether a query still has the condition in another form, as team: {id: teamId} is of teamId.
func (o owner) isKeptIn(now, old query) bool {
	count := func(q query) (n int) {
		for _, t := range q.tokens {
			if t.Kind == code.Name && strings.TrimSuffix(strings.Join(nameOf(t.Text), ""), "id") == o.subject() {
				n++
			}
		}
		return n
	}
	value := strings.Trim(o.text[strings.LastIndexAny(o.text, ",:=")+1:], " )")
	uses := func(q query) int { return strings.Count(strings.ReplaceAll(q.tokens.String(), " ", ""), value) }
	keepsValue := value != o.text && value != "" && uses(now) >= uses(old)
	keepsName := count(now) > 0 && count(now) >= count(old)
	return keepsValue || keepsName
}

// lostOwners finds the queries that are still made, and no longer for one owner's records.
func (j judge) lostOwners() []Loss {
	text := func(q query) string { return q.tokens.String() }
	if surest(j.gained) >= likely || !slices.ContainsFunc(j.gone, namesOwner) {
		return nil
	}
	before, after := queriesOf(j.old), queriesOf(j.new)
	for _, s := range j.come { // a query's only filter may have gone
		if !slices.ContainsFunc(after, func(q query) bool { return q.statement == s }) && !isBranching(s) {
			after = append(after, query{statement: s, tokens: s.Flatten()})
		}
	}
	gone, come := code.Differences(before, after, text)
	if !j.affords(len(gone) * j.unitWork()) {
		return nil
	}
	var losses []Loss
	for _, old := range gone {
		if loss, isTaken := j.takenFromRequest(old, come); isTaken {
			losses = append(losses, loss)
		}
		if len(old.owners) == 0 || slices.ContainsFunc(come, func(q query) bool {
			return len(q.owners) >= len(old.owners)
		}) {
			continue
		}
		at := slices.IndexFunc(come, func(now query) bool { return sameQuery(old.tokens, now.tokens) })
		var now query
		if at >= 0 {
			now = come[at]
		} else if !j.onlyNarrowed(old.statement) {
			continue
		}
		lost := code.Without(old.owners, now.owners, func(o owner) string { return o.key })[0]
		for _, twin := range old.owners { // of several that read the same, it is the one whose line has changed
			if twin.key == lost.key && slices.ContainsFunc(j.gone, func(s *code.Statement) bool {
				return s.Line() == twin.line
			}) {
				lost = twin
			}
		}
		if j.callsNewCode() || j.gainsOwner() || j.namesElsewhere(lost, now) || lost.isKeptIn(now, old) ||
			j.setsUpElsewhere(lost) {
			continue
		}
		title := lost.wordLoss(old, now) + " in " + j.place()
		losses = append(losses, Loss{Title: title, Key: "lost owner " + lost.key, Line: lost.line})
	}
	return losses
}

// takenFromRequest finds a query whose owner was whoever is signed in, and is now whoever the request names.
func (j judge) takenFromRequest(old query, come []query) (Loss, bool) {
	const signedIn, given argv.Names = "session current auth me", "query body params input get post args"
	callee := func(q query) string { return q.tokens[:max(q.tokens.Index("("), 0)].String() }
	for _, now := range come {
		if len(now.owners) != len(old.owners) || callee(now) != callee(old) {
			continue
		}
		for i, is := range now.owners {
			was := old.owners[i]
			before := nameOf(was.text)
			wasCaller := before.has(signedIn) || before.says("request user") || before.says("req user")
			if is.key == was.key && wasCaller && !before.has(given) && nameOf(is.text).has(given) &&
				!nameOf(is.text).has(signedIn) {
				title := fmt.Sprintf("replaces %s with %s in %s",
					code.Excerpt(was.text), code.Excerpt(is.text), j.place())
				return Loss{Title: title, Key: "lost owner " + was.key, Line: is.line, InNew: true}, true
			}
		}
	}
	return Loss{}, false
}

// onlyNarrowed reports whether a statement did nothing but add a filter to a query that is still made.
func (j judge) onlyNarrowed(s *code.Statement) bool {
	t := s.Tokens
	variable, value := t.Assignment()
	if variable == "" {
		variable, value = t.Text(0), t
	}
	narrows := value.Text(0) == variable && code.Members.Has(value.Text(1)) && nameOf(value.Text(2)).has("where filter")
	return narrows && len(j.come) == 0 && mentions(j.new, variable) && j.keepsAnyAfter(s)
}

// setsUpElsewhere reports whether a new function of the file now keeps an owner's records for the others.
func (j judge) setsUpElsewhere(lost owner) bool {
	return slices.ContainsFunc(j.pairsOf(j.change), func(p *pair) bool {
		return p.old == nil && slices.ContainsFunc(p.new.Body, func(s *code.Statement) bool {
			return s.Tokens.Text(0) == "@" && strings.Contains(s.Code(), lost.text) && mentions(j.new, s.Tokens.Text(1))
		})
	})
}

// namesElsewhere reports whether a new statement outside a query names the owner, and so may build the filter.
func (j judge) namesElsewhere(lost owner, now query) bool {
	isOwner := func(n name) bool { return strings.TrimSuffix(strings.Join(n, ""), "id") == lost.subject() }
	own := func(s *code.Statement) code.Tokens {
		if variable, _ := s.Tokens.Assignment(); variable != "" {
			return s.Flatten()
		}
		return s.Tokens
	}
	return slices.ContainsFunc(j.come, func(s *code.Statement) bool {
		for outer := s; outer != nil; outer = outer.Parent {
			if outer == now.statement {
				return false
			}
		}
		return s != j.new.Header && anyName([]code.Tokens{own(s)}, isOwner)
	})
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
			dropped := name(code.Without(words, fewer, itself))
			sameObject := old.receiver() == now.receiver()
			return now.form == call && sameObject && dropped.only(holderWords+" and for of by id uuid") &&
				len(dropped) == len(words)-len(fewer) && dropped.has(holderWords)
		})
		if at >= 0 && surest(j.gained) < likely {
			losses = append(losses, j.replaced(old, j.gained[at]))
		}
	}
	return losses
}

func namesOwner(s *code.Statement) bool {
	return anyName([]code.Tokens{s.Tokens}, func(n name) bool { return n.has(ownerWords + " created owned") })
}

// sameQuery reports whether a new query is an old one with less in it. It may name its table or its call anew.
func sameQuery(old, now code.Tokens) bool {
	const mostNewNames = 2
	const narrowing = ownerWords + " scope* filter* where base principal accessible visible permitted allowed " +
		"authorized writable readable editable"
	names := func(t code.Tokens) code.Tokens {
		return slices.DeleteFunc(slices.Clone(t), func(k code.Token) bool { return k.Kind == code.Operator })
	}
	fresh, dropped := code.Without(names(now), names(old), code.Token.Value), code.Without(old, now, code.Token.Value)
	if len(fresh) > mostNewNames || !resemble(old, now) {
		return false
	}
	mayFilter := slices.ContainsFunc(fresh, func(k code.Token) bool {
		n := nameOf(k.Text)
		isModel := code.IsCapitalised(k.Text) && len(n) == 1
		at := slices.Index(now, k)
		isHolder := now.Text(at-1) == "@" && code.Members.Has(now.Text(at+1)) // a record, which may be the owner's
		saysSo := k.Kind == code.Name && !isModel && n.has(narrowing)
		return isHolder || saysSo || now.Text(at-2) == "Current"
	})
	lostTable := code.Tokens(dropped).Has("select from on join* *Join") || old.Has("on")
	lostTable = lostTable || losesQuery(old, dropped, len(fresh) > 0)
	return !mayFilter && !lostTable
}

// losesQuery reports whether a statement has dropped what one of its queries was made on, and so the whole query.
// A statement's only query may have a new name for that.
func losesQuery(old, dropped code.Tokens, hasNewName bool) bool {
	queries, lost := 0, false
	for at := 2; at < len(old); at++ {
		isFirstOfChain := code.Members.Has(old.Text(at-1)) && old[at-2].Kind == code.Name
		if isFirstOfChain && isQuery(old, at) {
			queries++
			lost = lost || slices.ContainsFunc(dropped, func(k code.Token) bool { return k.Text == old.Text(at-2) })
		}
	}
	isRenamed := queries == 1 && hasNewName
	return lost && !isRenamed
}

func queriesOf(unit *code.Unit) []query {
	var queries []query
	for _, s := range unit.Body {
		t := s.Tokens
		looksUp := buildsFilter(t)
		for at := range t {
			looksUp = looksUp || isQuery(t, at)
		}
		if !looksUp || t.Logs() {
			continue
		}
		isBlock := len(s.Children) > 0 && t.Has(code.BranchWords+" for while try else")
		if !opensFunction(t) && !t.Has("do") && !isBlock {
			t = s.Flatten()
		}
		queries = append(queries, query{s, t, ownersIn(s, t)})
	}
	return queries
}

// buildsFilter reports whether a statement gives a name to the object by which a query will filter.
func buildsFilter(t code.Tokens) bool {
	variable, value := t.Assignment()
	return value.Text(0) == "{" && nameOf(variable).has("where")
}

func ownersIn(s *code.Statement, t code.Tokens) []owner {
	var owners []owner
	filterEnd := 0 // of the arguments by which the query filters
	if buildsFilter(t) {
		filterEnd = len(t)
	}
	for at, token := range t {
		isOption := argv.Names("data select include with columns defaults create update orderBy").Has(token.Text) &&
			argv.Names(": =").Has(t.Text(at+1))
		isClause := argv.Names("select set values returning").Has(token.Text) && t.Text(at+1) == "("
		switch {
		case isOption || isClause:
			filterEnd = 0
		case token.Text == "where":
			filterEnd = len(t)
		case token.Text == "update" && isQuery(t, at): // whose other arguments are what it writes
			filterEnd = at + 2 + len(t[at+2:].Before(","))
		case isQuery(t, at):
			filterEnd = max(filterEnd, t.Closing(at+1))
		}
		inside := at < filterEnd
		if token.Kind == code.String && inside {
			for _, column := range ownerColumns(token.Value(), t.Text(at+1)) {
				owners = append(owners, owner{key: strings.Join(nameOf(column), ""), text: column, line: token.Line()})
			}
		}
		start, end := ownerAt(t, at, inside)
		if start == end {
			continue
		}
		text := token.Text
		end = min(end, len(t))
		if t[end-1].Line() == t[start].Line() {
			text = s.Quote(t[start:end])
		}
		owners = append(owners, owner{key: strings.Join(nameOf(token.Text), ""), text: text, line: token.Line()})
	}
	return owners
}

// ownerAt returns the run of tokens in which a name keeps a query to an owner's records. It is empty if there is none.
func ownerAt(t code.Tokens, at int, inQuery bool) (start, end int) {
	if t[at].Kind != code.Name || argv.Names("nil null None").Has(t.Text(at+2)) {
		return at, at
	}
	n, previous, next := nameOf(t[at].Text), t.Text(at-1), t.Text(at+1)
	switch {
	case !n.isOwner():
	case !inQuery && !isCurrentOwner(t, at):
	case !inQuery && argv.Names("Current request").Has(t.Text(at-2)):
		return at - 2, at + 3
	case !inQuery:
		return at, at + 3
	case t.Text(at-4) == "eq" && next == ",": // Drizzle's eq(notes.userId, id)
		return at - 4, t.Closing(at-3) + 1
	case !code.Members.Has(previous) && argv.Names("= : == =>").Has(next):
		return at, at + len(t[at:].Before(", ) }"))
	case len(n) == 1:
	case code.Members.Has(previous) && next == "==", next == "." && t.Text(at+2) == "eq",
		argv.Names("{ ,").Has(previous) && !code.Members.Has(next) && t[:min(len(t), longestStatement)].Has("where"):
		return at, at + 1
	}
	return at, at
}

// isCurrentOwner reports whether a query starts from the records of whoever is signed in, as in
// current_user.posts.find(id).
func isCurrentOwner(t code.Tokens, at int) bool {
	n := nameOf(t[at].Text)
	isCurrent := n.begins("current") || argv.Names("Current request").Has(t.Text(at-2)) ||
		t.Text(at-1)+t.Text(at) == "@user"
	return isCurrent && n.isOwner() && code.Members.Has(t.Text(at+1)) && code.Members.Has(t.Text(at+3))
}
