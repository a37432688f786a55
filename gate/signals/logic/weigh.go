package logic

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
	"gitvow/gate/signals/guards"
)

// weigh marks the steps that count: those that decide or grant something, the conditions under which they run, the
// ways out that lead past them, and whatever gives them their values.
func (o *outline) weigh() {
	isError := argv.Names("*Error *Exception").Has(o.owner) || o.namesErrors()
	if isError || o.isAlias() {
		return
	}
	isWhole := o.isGuard() || o.isSilent()
	for _, s := range o.steps {
		isWork := isWhole && o.isWork(s)
		s.isTelling = o.decides(s)
		if isWork || s.isTelling {
			o.count(s)
		}
	}
	if !o.root.counts {
		return
	}
	for _, s := range o.steps {
		if o.steers(s) || s.completes() {
			o.count(s)
		}
	}
	o.followValues()
	for _, s := range o.steps {
		if s.completes() {
			o.count(s)
		}
	}
}

// followValues marks what sets the variables of the steps that count. A variable is set before it is used, so one
// pass from the end follows it all the way back.
func (o *outline) followValues() {
	used := map[string]bool{}
	use := func(s *step) {
		for at, token := range s.words {
			if isName(token) && !code.Members.Has(s.words.Text(at-1)) && !namesError(token) {
				used[token.Text] = true
			}
		}
	}
	for _, s := range slices.Backward(o.steps) {
		if slices.ContainsFunc(s.sets, func(name string) bool { return used[name] }) {
			o.count(s)
		}
		if !s.counts {
			continue
		}
		if s.isErrorTest() {
			o.count(s.before)
		}
		use(s)
		for _, child := range s.children {
			if child.kind == entry && child.completes() {
				use(child)
			}
		}
	}
}

// count marks a step, and those that it stands in.
func (o *outline) count(s *step) {
	for ; s != nil && !s.counts; s = s.parent {
		s.counts = true
		isFurther := s.kind == otherwise || s.words.Text(0) == "elif"
		if isFurther && s.before != nil {
			o.count(s.before)
		}
	}
}

// namesErrors reports whether a constant is an error, or holds their codes or messages.
func (o *outline) namesErrors() bool {
	words := rules.Words(o.name)
	listsErrors := has(words, "error errors") && has(words, "code codes message messages") && !has(words, strongWords)
	isNamed := listsErrors || strings.HasPrefix(o.name, "Err")
	return o.kind == value && isNamed
}

// isAlias reports whether a constant is only another package's of the same name.
func (o *outline) isAlias() bool {
	return o.kind == value && len(o.steps) == 1 && strings.HasSuffix(o.steps[0].words.String(), o.name+" = "+o.name)
}

// isGuard reports whether all that a part does is to answer who may do what.
func (o *outline) isGuard() bool {
	const deciders argv.Names = "policy voter ability guard permission permissions authorizer"
	owner := rules.Words(o.owner)
	inDecider := len(owner) > 0 && deciders.Has(owner[len(owner)-1]) && o.language != code.Go
	if o.side.file.Place == Browser {
		return o.kind == function && NamesRight(o.name)
	}
	if o.name == o.owner || argv.Names("__init__ __construct constructor initialize").Has(o.name) {
		return false
	}
	managesCredentials := weightOf(o.name) > none && acts(code.Tokens{word(o.name)})
	return o.kind == function && (inDecider || managesCredentials || guards.Decides(o.name))
}

// isSilent reports whether a part's names are too plain to show that it is about anything but access.
func (o *outline) isSilent() bool {
	if o.side.file.Place == Browser {
		return false
	}
	enough := 1
	switch o.kind {
	case class, shape:
		return false
	case field:
		if o.language != code.Go {
			return false
		}
	case script:
		if o.language == code.Go { // which has only its package's name there, or else is not understood
			isEmpty := len(o.side.source.Top) == 1 && len(o.side.source.Comments) == 0
			return isEmpty || len(o.steps) != 1 || o.steps[0].words.Text(0) != "package"
		}
	case function:
		enough = 2
		if o.side.speaks() && !slices.ContainsFunc(o.steps, (*step).givesVerdict) {
			return false
		}
	}
	said := map[string]bool{}
	for _, s := range o.steps {
		noteCompounds(s.words, said)
		if len(said) >= enough {
			return false
		}
	}
	return true
}

// speaks reports whether a file has enough names of several words to show what each of its functions is about.
func (s *side) speaks() bool {
	const enough = 6
	said := map[string]bool{}
	for _, statement := range s.source.Statements {
		noteCompounds(statement.Tokens, said)
		if len(said) >= enough {
			return true
		}
	}
	return false
}

func noteCompounds(t code.Tokens, said map[string]bool) {
	for _, token := range t {
		if isName(token) && len(rules.Words(token.Text)) > 1 {
			said[token.Text] = true
		}
	}
}

// isPredicate reports whether a function's name asks a question.
func (o *outline) isPredicate() bool {
	const asking argv.Names = "is has should may match matches needs requires supports contains accepts"
	words := rules.Words(o.name)
	return o.kind == function && (len(words) > 0 && asking.Has(words[0]) || strings.HasSuffix(o.name, "?"))
}

// givesVerdict reports whether a step returns a yes or a no.
func (s *step) givesVerdict() bool {
	return s.kind == exit && s.words.Has("true false True False == != === !== && || and or ! not in")
}

// isWork reports whether a step does more than declare or hand on something.
func (o *outline) isWork(s *step) bool {
	switch s.kind {
	case entry, attempt, failure:
		return false
	case parameter:
		return o.kind == function && s.words.Has("=")
	}
	isOther := s.kind == action && mentions(s.words, otherWords) && weightIn(s.words) == none
	return !isOther && !s.sortsErrors() && !s.isErrorTest()
}

// decides reports whether a step bears on access by what it says itself.
func (o *outline) decides(s *step) bool {
	t := s.words
	if o.side.file.Place == Browser {
		isVerdict := s.kind == exit && t.Has("true false") && len(t) == 2
		return isVerdict || s.kind != parameter && s.kind != header && mentions(t, browserWords)
	}
	switch s.kind {
	case header, attempt, rescue, otherwise:
		return false
	case failure:
		return s.refuses && !s.parent.sortsErrors() || s.refuses && s.parent.isErrorTest()
	case parameter:
		return o.isRuled(s)
	case branch:
		return s.tests()
	case entry:
		isTable := o.kind == value && o.side.file.Place == Rules
		return isTable || s.isRule()
	case exit:
		if len(t) > 1 && !isZero(t[1:]) && o.answersForAccess() {
			return true
		}
		isAboutAccess := max(weightIn(t), weightOf(o.name)) > none && !has(rules.Words(o.name), otherWords+" error")
		if isAboutAccess && o.isPredicate() {
			return true
		}
	}
	isSetting := o.kind == value && s.parent == &o.root || weightIn(t.Before("=")) == weak && t.Has("=")
	return weightIn(t) == strong || acts(t) || looksUp(t) || isSetting && hasConstant(t) && !mentions(t, otherWords)
}

// answersForAccess reports whether what a function returns bears on access, by its name or by its place.
func (o *outline) answersForAccess() bool {
	words := rules.Words(o.name)
	if len(words) == 0 || argv.Names("new to as map").Has(words[0]) || has(words, otherWords+" string error") {
		return false
	}
	level := weightOf(o.name)
	return o.side.file.Place == Rules || level == strong || level == weak && has(words, credentialWords+" current")
}

// isRuled reports whether a parameter, a base class or a field comes with a rule about access.
func (o *outline) isRuled(s *step) bool {
	t := s.words
	switch {
	case o.kind == field:
		return len(t) > 1 && weightIn(t[:1]) == strong && (mentions(t[:1], "admin role roles permission* owner") ||
			slices.ContainsFunc(t[1:], func(k code.Token) bool { return argv.Names("json:- validate* binding* default*").Has(k.Text) }))
	case o.kind == class && len(s.sets) == 0:
		return weightIn(t) == strong || mentions(t, "required admin authenticated")
	}
	rest := t[min(len(s.sets), len(t)):]
	if t.Has("Depends Security true false True False") {
		return weightIn(t) > none || isCheck(t.Text(0))
	}
	return len(rest) > 0 && !isZeroDefault(rest) && weightIn(t) == strong
}

func isZeroDefault(t code.Tokens) bool { return len(t) == 2 && t[1:].Has("None null nil undefined") }

// tests reports whether a condition may be about access.
func (s *step) tests() bool {
	t := s.words
	level := weightIn(t)
	switch {
	case s.sortsErrors(), s.isErrorTest(), len(s.children) == 0 && !acts(t) && t.Text(0) == "if":
		return false
	case level == strong, acts(t):
		return !s.asksForPresence() || s.leaves()
	}
	return s.onlyFails() && !s.asksForPresence() && !mentions(t, otherWords+" config* cfg options opts")
}

// asksForPresence reports whether a condition only asks whether some values are there.
func (s *step) asksForPresence() bool {
	const absent argv.Names = `nil null None undefined "" nil? blank? present? empty? empty isset len length isEmpty ` +
		"isBlank IsNullOrEmpty IsNullOrWhiteSpace is_none is_some hasText"
	condition := s.words[min(1, len(s.words)):]
	if condition.Text(0) == "(" && condition.Closing(0) >= len(condition)-1 {
		condition = trimmed(condition[1:])
	}
	return !slices.ContainsFunc(condition.Split("&& || and or"), func(term code.Tokens) bool {
		isBare := len(term) <= 2 && !mentions(term, "is has can valid* ok allowed")
		isBound := term.Has("< > <= >=") && !term.Has("0")
		return isBound || !isBare && !slices.ContainsFunc(term, func(k code.Token) bool { return absent.Has(k.Text) })
	})
}

func (s *step) leaves() bool {
	return slices.ContainsFunc(s.children, func(child *step) bool { return child.kind == exit || child.kind == failure })
}

// isRule reports whether an entry bears on access by its own words, or by those of its table.
func (s *step) isRule() bool {
	if weightIn(s.words) == strong || acts(s.words) && s.words.Has("(") || s.filters() {
		return true
	}
	for table := s.parent; table.kind == entry || table.kind == action; table = table.parent {
		if s.words[:min(1, len(s.words))].Has("orderBy") || table.words[:min(1, len(table.words))].Has("orderBy") {
			return false
		}
		name := table.words.Before("= : =>")
		isNamed := len(name) < len(table.words) && !table.words.Has("(") || table.parent.parent == nil
		if isNamed && (weightIn(name) == strong || mentions(name, "public protected access rule* middleware* reserved")) {
			return true
		}
		if table.parent.parent == nil {
			break
		}
	}
	return false
}

// selects reports whether an entry only names a column that a query returns.
func (s *step) selects() bool {
	for ; s.kind == entry; s = s.parent {
		if s.parent.words[:min(1, len(s.parent.words))].Has("select include") {
			return true
		}
	}
	return false
}

// filters reports whether an entry keeps a query to some people's records.
func (s *step) filters() bool {
	query := s.parent
	for query.kind == entry && !query.words.Has(queryWords) {
		query = query.parent
	}
	return query.words.Has(queryWords) && weightIn(s.words) > none
}

// steers reports whether a step, in a part that decides something, can lead past the decision or be one.
func (o *outline) steers(s *step) bool {
	t := s.words
	isOther := mentions(t, otherWords)
	if o.kind == script && s.parent.counts && s.parent != &o.root && s.kind != entry {
		return true // it stands in a rule's block
	}
	switch s.kind {
	case exit:
		return mayFail(s.parent) && !s.parent.onlyFails() || hasConstant(t) && len(t) == 2 || s.givesVerdict() && !isOther
	case branch:
		comparesText := slices.ContainsFunc(t, func(k code.Token) bool { return k.Kind == code.String && isSentence(k.Value()) })
		if s.onlyFails() && comparesText {
			return true // it tells errors apart by their text
		}
		if s.sortsErrors() || s.isErrorTest() || isOther || o.side.file.Place == Browser {
			return false
		}
		return s.leaves() || weightIn(t) > none && !s.asksForPresence()
	case action:
		isForEffect := len(s.sets) == 0 || !t.Has("=")
		return isForEffect && !isOther && (t.Text(0) == "super" || mentions(t.Before("="), credentialWords+" state "+strongWords))
	case entry:
		return t.Has("true false True False") && weightIn(t) > none && !isOther && !s.selects()
	case parameter:
		return s.parent.counts && len(s.sets) == 1 && weightOf(s.sets[0]) == strong
	case mark:
		return slices.ContainsFunc(s.words, func(k code.Token) bool { return k.Kind == code.String })
	}
	return false
}

// completes reports whether a step says what comes of one that counts.
func (s *step) completes() bool {
	switch s.kind {
	case exit, failure:
		return mayFail(s.parent) && s.parent.counts
	case branch:
		return s.isErrorTest() && s.before != nil && s.before.counts
	case rescue: // one that does not fail in its turn lets through what was refused
		tried := s.before
		for tried != nil && tried.kind == rescue {
			tried = tried.before
		}
		return tried != nil && tried.counts && !s.onlyFails()
	case entry:
		return s.parent.counts && !mentions(s.words, otherWords) && (weightIn(s.words) > none || hasConstant(s.words) || !s.isKeyed && len(s.words) == 1 && s.words[0].Kind == code.String)
	}
	return false
}
