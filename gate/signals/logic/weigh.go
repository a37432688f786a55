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
	const mostWeighed = 2000 // a step is weighed beside its neighbours, which takes long among more
	if len(o.steps) > mostWeighed {
		for _, s := range o.steps {
			s.counts = true
		}
		o.root.counts = true
		return
	}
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
	if o.kind != function {
		return false
	}
	if o.side.file.Place == Browser {
		return NamesRight(o.name)
	}
	if o.name == o.owner || argv.Names("__init__ __construct constructor initialize").Has(o.name) {
		return false
	}
	managesCredentials := weightOf(o.name) > none && acts(code.Tokens{word(o.name)})
	inDecider := endsWith(rules.Words(o.owner), deciders) && o.language != code.Go
	return inDecider || managesCredentials || guards.Decides(o.name)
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
	if s.isWordy == nil {
		said := map[string]bool{}
		isWordy := slices.ContainsFunc(s.source.Statements, func(statement *code.Statement) bool {
			noteCompounds(statement.Tokens, said)
			return len(said) >= enough
		})
		s.isWordy = &isWordy
	}
	return *s.isWordy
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
	asks := startsWith(rules.Words(o.name), asking) || strings.HasSuffix(o.name, "?")
	return o.kind == function && asks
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

// steers reports whether a step, in a part that decides something, can lead past the decision or be one.
func (o *outline) steers(s *step) bool {
	t := s.words
	isOther := mentions(t, otherWords)
	if o.kind == script && s.parent.counts && s.parent != &o.root && s.kind != entry {
		return true // it stands in a rule's block
	}
	switch s.kind {
	case exit:
		isEarly := mayFail(s.parent) && !s.parent.onlyFails()
		isFixed := hasConstant(t) && len(t) == 2
		isVerdict := s.givesVerdict() && !isOther
		return isEarly || isFixed || isVerdict
	case branch:
		if s.onlyFails() && hasString(t, isSentence) {
			return true // it tells errors apart by their text
		}
		if s.sortsErrors() || s.isErrorTest() || isOther || o.side.file.Place == Browser {
			return false
		}
		mayMatter := weightIn(t) > none && !s.asksForPresence()
		return s.leaves() || mayMatter
	case action:
		isForEffect := len(s.sets) == 0 || !t.Has("=")
		mayMatter := t.Text(0) == "super" || mentions(t.Before("="), credentialWords+" state "+strongWords)
		return isForEffect && mayMatter && !isOther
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
		if !s.parent.counts || mentions(s.words, otherWords) {
			return false
		}
		isListed := !s.isKeyed && len(s.words) == 1 && s.words[0].Kind == code.String
		return isListed || weightIn(s.words) > none || hasConstant(s.words)
	}
	return false
}
