package protection

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
)

func (s statement) phrase(source *code.Source, at int) bool {
	rest := s.Tokens[at:]
	for _, p := range phrasesByStart()[rest[0].Text] {
		same := func(t code.Token, text string) bool { return t.Text == text }
		if !slices.EqualFunc(rest[:min(len(rest), len(p.tokens))], p.tokens, same) {
			continue
		}
		id, end := strings.Join(p.tokens, ""), at+len(p.tokens)
		if s.Tokens.Text(end) == "(" {
			end++
		}
		if s.Tokens.Text(end-1) == "(" {
			end = s.Tokens.Closing(end-1) + 1
		}
		fact := s.fact(at, end)
		if end == at+1 && p.verb != protects { // a lone name says little
			fact.Code = code.Excerpt(s.Code())
		}
		switch {
		case s.declares(at), s.Tokens.Text(end) == "=", id == "AllowAnonymous" && s.language != code.CSharp:
		case p.verb == protects:
			s.strong(id, fact.Code, fact)
		case id == publicProcedure:
			fact.scope = s.Tokens.Text(at - 1)
			fact.wording = "makes " + fact.scope + " a publicProcedure" // which may check its caller by itself
			s.weak(id, p.verb, "publicProcedure on "+fact.scope, fact)
		case id == "permitAll" && s.Tokens.Text(at-2) == ")":
			s.matchers(at)
		default:
			s.switchOff(source, id, p.verb, fact)
		}
		return true
	}
	return false
}

func (s statement) declares(at int) bool {
	byShape := s.language == code.Java || s.language == code.CSharp
	before := s.Tokens[:at]
	if byShape && s.Tokens.Text(at+1) == "(" && before.Has("public private protected") && !before.Has("= ( {") {
		return true
	}
	if s.language == code.Go && s.Tokens.Text(0) == "func" && at == s.Tokens.Closing(1)+1 {
		return true // a method
	}
	return argv.Names("def func fn fun function class interface struct const let var").Has(s.Tokens.Text(at - 1))
}

// matchers adds the routes of Spring's requestMatchers(…).permitAll().
func (s statement) matchers(at int) {
	from := at - 2
	for depth := 1; depth > 0 && from > 0; {
		from--
		switch s.Tokens[from].Text {
		case ")":
			depth++
		case "(":
			depth--
		}
	}
	arguments := s.Tokens[min(from+1, at-2) : at-2].Split(",")
	if len(arguments) > 0 && arguments[0].Has("OPTIONS") { // which a browser sends without credentials
		return
	}
	if len(arguments) == 0 {
		fact := s.fact(max(from-1, 0), at+3)
		s.weak(fact.Code, opensRoute, fact.Code, fact)
	}
	for _, argument := range arguments {
		if len(argument) > 0 && argument.Text(0) != "HttpMethod" {
			s.entry(opensListedRoute, "permitAll()", s.Quote(argument), argument[0].Line())
		}
	}
}

// switchOff adds a switch. If it is a decorator, it is told with what it decorates.
func (s statement) switchOff(source *code.Source, id, verb string, fact Fact) {
	if next := s.decorated(source); next != nil {
		name := next.Tokens.Text(next.Tokens.Index("(") - 1)
		if class := next.Tokens.Index("class"); class >= 0 {
			name = next.Tokens.Text(class + 1)
		}
		isField := next.Tokens.Text(next.Tokens.Index("( =")) == "=" && !next.Tokens.Has("=>")
		if isField || isOpenByNature(name) {
			return
		}
		fact.scope, fact.Code = name, strings.TrimSuffix(code.Excerpt(s.Code())+" on "+name, " on ")
	}
	s.weak(id, verb, fact.Code, fact)
}

// exemption adds a decorator, a macro or a call whose words say that it skips a protection.
func (s statement) exemption(source *code.Source, words sense, at int) bool {
	const skipped = csrf | authentication | rateLimit | headers | tls | signature
	t := s.Tokens
	if !words.has(negates) || s.declares(at) {
		return false
	}
	if argv.Names("skip_before_action skip_before_filter skip_after_action withoutMiddleware").Has(t.Text(at)) {
		s.skippedFilters(at)
		return true
	}
	if !words.has(skipped) || !words.only(skipped|negates|demands|verifies) {
		return false
	}
	decorates := argv.Names("@ [ #").Has(t.Text(0)) && !argv.Names("= :").Has(t.Text(at+1))
	isMacro := s.language == code.Ruby && strings.HasPrefix(t.Text(at), "skip_") && !t[:at].Has("if unless : ( =") &&
		t.Text(at+1) != "=" && !strings.HasSuffix(t.Text(at), "?")
	isCall := t.Text(at+1) == "(" && valueOf(t.Text(at+2)) == computed && !t[:at].Has("if ! && || void func")
	isCall = isCall && t.Text(len(t)-1) != "{" && !argv.Names("No* no* Not* not*").Has(t.Text(at))
	isLabel := t.Text(at-1) == "." && argv.Names("m t i18n messages LL").Has(t.Text(at-2)) // a translated one
	isFeature := slices.ContainsFunc(rules.Words(t.Text(at)), argv.Names("mfa 2fa factor otp totp login").Has)
	isCall = isCall && !isLabel && !isFeature // which people switch off for themselves
	if !decorates && !isMacro && !isCall {
		return false
	}
	verb := "turns off " + words.subject()
	fact := s.fact(at, t.Closing(at+1)+1)
	if isCall && !decorates {
		fact.wording = "calls " + fact.Code
	}
	if isMacro {
		s.actions(bare(t.Text(at)), verb)
	} else {
		s.switchOff(source, bare(t.Text(at)), verb, fact)
	}
	return true
}

// skippedFilters adds each guarding filter that a controller or route leaves out.
func (s statement) skippedFilters(at int) {
	for _, token := range s.Tokens[at+1:] {
		if argv.Names("only except if unless").Has(token.Text) {
			break
		}
		words := senseOf(token.Text)
		guards := words.has(demands|verifies) && words.has(access)
		if words.has(csrf|authentication|rateLimit) || guards || strings.HasSuffix(token.Text, "require_user") {
			s.actions(bare(token.Text), "turns off "+(words&(csrf|rateLimit)|authentication).subject())
		}
	}
}

// actions adds a switch once for each action after only:, so that a shorter list adds none.
func (s statement) actions(id, verb string) {
	fact := s.fact(0, len(s.Tokens))
	only := s.Tokens.Index("only")
	if only < 0 {
		s.weak(id, verb, fact.Code, fact)
		return
	}
	for _, action := range s.Tokens[only+1:] {
		if action.Kind != code.Operator && action.Text != "i" && action.Text != "w" {
			s.weak(id+" "+action.Value(), verb, fact.Code, fact)
		}
	}
}

// middleware adds a protective class that a string names, as in Django's MIDDLEWARE.
func (s statement) middleware(name string, words sense, at int) {
	const classes argv.Names = "*Middleware *Throttle *Validator *.IsAuthenticated *.IsAdminUser"
	protective := words.has(csrf|headers|rateLimit|authentication) || strings.Contains(name, "password_validation")
	if protective && classes.Has(name) && strings.Contains(name, ".") {
		s.strong(name[strings.LastIndexByte(name, '.')+1:], name, s.fact(at, at+1))
	}
	if strings.HasSuffix(name, ".AllowAny") {
		s.weak("AllowAny", opensRoute, name, s.fact(at, at+1))
	}
}

// closedList adds the strings of a list of what is kept out or kept safe. They go with the list.
func (s statement) closedList(name string, words sense, at int) {
	const known argv.Names = "read_only_fields readonly_fields $hidden $guarded matcher"
	const rights argv.Names = "admin staff superuser role roles owner user password secret token"
	isKnown := known.Has(name)
	isClosed := words.has(closes) && !words.has(state) && !s.Tokens[:1].Has("for if while def func function")
	if words.has(closes) && s.Tokens.Text(at+2) == "createRouteMatcher" { // Clerk's
		isKnown = true
	}
	if !isKnown && !isClosed {
		return
	}
	t := s.Tokens
	sign := at + t[at:].Index("= := :")
	isList := isKnown || strings.HasSuffix(bare(name), "s") || strings.HasSuffix(bare(name), "list")
	isWorkedOut := t.Has("=> filter map")
	if !isList || isWorkedOut || sign < at || sign > at+4 || t[:at].Has("(") {
		return
	}
	holder := s.head
	if isKnown { // its framework does not miss it
		holder = headOf(s.Parent)
	}
	for _, part := range append([]*code.Statement{s.Statement}, s.Children...) {
		for _, token := range part.Tokens {
			text := token.Value()
			isEntry := token.Kind == code.String && text != "" && text != name && !strings.Contains(text, " ")
			// Those lists hold ordinary fields too.
			isOrdinary := isKnown && !strings.HasPrefix(text, "/") &&
				!slices.ContainsFunc(rules.Words(text), rights.Has)
			if isEntry && strings.HasPrefix(text, catchAll) {
				s.exclusions(text, holder, token.Line())
			} else if isEntry && !isOrdinary {
				s.add(Fact{
					Stance: Strong, Line: token.Line(), Code: code.Excerpt(text) + " from " + name,
					id: "closed " + text, holder: holder, certain: true,
				})
			}
		}
	}
}

const (
	// catchAll begins an entry of a Next.js matcher that stands for every path but some.
	catchAll        = "/((?!"
	skipsMiddleware = "keeps the middleware from a path"
)

// exclusions adds such an entry, and each path that it leaves out.
func (s statement) exclusions(entry, holder string, line int) {
	s.add(Fact{
		Stance: Strong, Line: line, Code: code.Excerpt(entry) + " from matcher", id: "closed " + catchAll,
		holder: holder, certain: true,
	})
	paths := strings.TrimPrefix(entry, catchAll)
	paths = paths[:strings.IndexAny(paths+")", "()")] // a further group lists the endings of files
	for path := range strings.SplitSeq(paths, "|") {
		if !strings.ContainsAny(path, "._") { // which files and the framework's own paths have
			s.entry(skipsMiddleware, "matcher", path, line)
		}
	}
}

// list adds the strings of a list of open routes or trusted hosts, which the token names.
func (s statement) list(name string, words sense, at int) {
	if !words.has(opens | negates | hosts | cors | hint) {
		return
	}
	t := s.Tokens
	assigned := s.isKey(at)
	typed := s.Parent == nil && at < 4 && t.Has("=") && t.Index("=") > at
	passed := t.Text(at+1) == "(" && !t[:at].Has("if !")
	commanded := s.language == code.Ruby && at == 0
	if !assigned && !typed && !passed && !commanded {
		return
	}
	verb := listVerb(name, s.around(at))
	inLaravel := argv.Names("$except except").Has(name) && senseOf(headOf(s.Parent)+" "+s.head).has(csrf)
	if inLaravel || argv.Names("ignoringRequestMatchers ignoringAntMatchers").Has(name) {
		verb = "adds an exemption from CSRF protection"
	}
	if verb == "" {
		return
	}
	s.entries(verb, name, words, at)
}

// entries adds those strings of a list that are routes, hosts or names.
func (s statement) entries(verb, name string, words sense, at int) {
	listed := s.listed(at)
	isFunction := s.Tokens[:at].Has("function") || listed.Has("=> async function")
	if isFunction && s.language == code.JavaScript {
		return
	}
	isList := listed.Has("[ { (") || listed.Text(0) == "%" || s.language == code.Ruby
	takesNames := words.has(hosts|cors|hint) || isList
	takesNames = takesNames && s.isKey(at) && words.has(negates|hosts|cors|hint)
	for i, token := range listed {
		text := token.Value()
		if i > 1 && listed.Text(i-1) == "(" && listed[i-2].Kind == code.Name && !strings.Contains(text, "/") {
			continue // a key, as in config('app.url')
		}
		isVariable := text == strings.ToUpper(text) && text != "/*"
		isHost := strings.Contains(text, ".") && words.has(hosts)
		fits := takesNames || isHost || strings.Contains(text, "/")
		if token.Kind == code.String && fits && !isVariable && bare(text) != bare(name) { // which reads the setting
			s.entry(verb, name, text, token.Line())
		}
	}
}

// listed returns the tokens of the list that a token names, with those on the lines below.
func (s statement) listed(at int) code.Tokens {
	t := s.Tokens
	rest := t[at+1:]
	if t.Text(at+1) == "(" {
		rest = t[at+1 : t.Closing(at+1)]
	} else if parts := rest.Split(","); len(parts) > 0 && s.language != code.Ruby {
		rest = parts[0]
	}
	if s.language == code.Go && t[:1].Has("const var") { // whose further lines name other things
		rest = firstLine(rest)
	}
	all := slices.Clone(rest)
	isParameter := t[:at].Has("def fun fn") && t[:at].Has("(") // what stands below it is a function's body
	goesOn := len(rest) == len(t)-at-1 && !isParameter
	if goesOn || s.declares(at) {
		for _, child := range s.Children {
			all = append(all, child.Tokens...)
		}
	}
	return all
}

// firstLine returns tokens up to the end of a line on which no bracket is left open.
func firstLine(t code.Tokens) code.Tokens {
	for at := 0; at < len(t)-1; at++ {
		at = t.Closing(at)
		if at < len(t)-1 && t[at].Text != "+" && t[at+1].Line() > t[at].Line() {
			return t[:at+1]
		}
	}
	return t
}
