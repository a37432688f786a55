package protection

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
)

// value is what a setting is set to.
type value uint8

const (
	computed value = iota
	on
	off
	none // a null, which switches off a few settings and leaves most at their default
	wildcard
)

// valueOf judges a literal, or the last name of a constant such as SameSiteMode.None.
func valueOf(literal string) value {
	const onWords argv.Names = "true on yes 1 enabled enable strict lax required require always deny " +
		"sameorigin enforce verifypeer certrequired verifyfull verifyca samesitelaxmode samesitestrictmode"
	const offWords argv.Names = "false off no 0 disabled disable never verifynone certnone samesitenonemode"
	const longest = 24
	if literal == "*" || literal == "0.0.0.0/0" {
		return wildcard
	}
	if len(literal) > longest {
		return computed
	}
	switch word := bare(literal); {
	case onWords.Has(word):
		return on
	case offWords.Has(word):
		return off
	case argv.Names("none nil null").Has(word):
		return none
	}
	return computed
}

// meaning is what a name says of its setting.
type meaning struct {
	about sense
	// permits means that on is the weak value.
	permits bool
	// certain means that the name alone shows a protection. Of the others, only a flip is told.
	certain bool
	// byDefault means that the protection holds without the setting.
	byDefault bool
}

// knownSettings are those whose words do not say enough. Names are bare.
var knownSettings = []struct {
	names argv.Names
	meaning
}{
	{"*rejectunauthorized checkhostname verifymode certreqs sslcertreqs",
		meaning{about: tls, certain: true, byDefault: true}},
	{"validateissuer validateaudience validatelifetime validateexp verifyexp verifyaud verifyiss requireexpirationtime",
		meaning{about: claims, certain: true, byDefault: true}},
	{"ignoreexpiration skipclientidcheck skipissuercheck skipexpirycheck skipclaimsvalidation",
		meaning{about: claims, permits: true, certain: true, byDefault: true}},
	{"contextisolation websecurity", meaning{about: isolation, certain: true, byDefault: true}},
	{"nodeintegration", meaning{about: isolation, permits: true, certain: true, byDefault: true}},
	{"appdebug flaskdebug djangodebug considerallrequestslocal",
		meaning{permits: true, certain: true, byDefault: true}},
	{"allowanonymous anonymousauth", meaning{about: authentication, permits: true, certain: true, byDefault: true}},
	{"raiseonopenredirects", meaning{certain: true}},
	{"trustproxy", meaning{permits: true, certain: true, byDefault: true}},
	{"requireemailverification requireconfirmedemail requireconfirmedaccount enableconfirmations lockoutonfailure",
		meaning{}},
	{"sslmode", meaning{about: tls}},
	{"publicnetworkaccess weballowothers publiclyaccessible", meaning{permits: true, certain: true, byDefault: true}},
}

// meaningOf judges a name by its words, and by those of what it stands in.
func meaningOf(name string, around sense) (m meaning, known bool) {
	s := senseOf(name)
	word := bare(name)
	if !s.known() || word == "xxssprotection" || word == "ignoresignatures" { // unheeded by browsers, and Pylint's
		return m, false
	}
	for _, row := range knownSettings {
		if row.names.Has(word) {
			return row.meaning, true
		}
	}
	return meaningOfWords(name, s, around)
}

// meaningOfWords judges a name that is none of the known settings.
func meaningOfWords(name string, s, around sense) (m meaning, known bool) {
	word := bare(name)
	if s.has(state) && !s.has(secure|cookieFlag) {
		return m, false
	}
	const switches argv.Names = "enable enabled disable disabled required enforce verify validate skip"
	if switches.Has(word) { // as in csrf.enabled
		s |= around & topics &^ cors
	}
	m.about = s & topics
	// consentAuthRequired is a record's field. APP_AUTH_REQUIRED is a setting.
	isField := s.has(prefix) && !strings.ContainsAny(name, "_-")
	isOfCookie := (s | around).has(cookie)
	if s.has(other) {
		isOfCookie = s.has(cookie)
	}
	switch {
	case s.has(cookieFlag), s.has(secure) && isOfCookie:
		m.about, m.certain, m.permits = cookieFlag, true, s.has(negates)
	case s.has(follows):
		m.permits = true
	case s.has(unsafe) && argv.Names("disable* no* block* deny* reject*").Has(word): // which protects
	case s.has(negates | unsafe | allows):
		return permission(s, word)
	case s.has(demands|verifies) && s.has(topics):
		m.certain = !s.has(other) && !isField
		m.certain = m.certain || s.has(tls|csrf)
		m.byDefault = s.has(verifies) && s.has(tls)
	case s.has(csrf | headers | escaping):
		isRecordsField := isField && s.has(escaping)
		m.certain = !isRecordsField && s.only(topics|enables|secure|access|cookie|prefix)
	case s.has(secure) && s.has(tls):
		m.certain = true
	case s.has(topics &^ cors):
		return m, s.has(enables|isolation) || !s.has(other)
	case s.has(demands|verifies) && s.has(access):
	case s.has(access) && s.only(access|enables|opens|inward):
		m.permits = !strings.Contains(word, "encrypt") && !s.has(inward)
		return m, s.has(opens) || strings.Contains(word, "encrypt") || strings.Contains(word, "regist") ||
			strings.Contains(word, "signup")
	default:
		return m, s.has(secure) || argv.Names("verify* enforce*").Has(word)
	}
	return m, true
}

// permission judges a name that allows or skips something.
func permission(s sense, word string) (m meaning, known bool) {
	m = meaning{about: s & topics, permits: true, byDefault: true}
	switch {
	case s.has(unsafe):
		m.certain = s.has(allows|negates|topics) || strings.HasPrefix(word, "insecure")
		if s.has(verifies) && m.about == 0 && !s.has(other) {
			m.about = tls
		}
	case s.has(negates) && s.has(topics):
		m.certain = !s.has(other) || s.has(verifies|csrf)
		m.permits = !s.has(cors) || s.has(verifies) // without CORS, no other origin is let in
	case s.has(negates) && s.has(access) && !s.has(verifies|demands):
		m.permits = !s.has(opens) && !strings.Contains(word, "regist") && !strings.Contains(word, "signup")
	case s.has(negates):
		m.certain = word == "skipverify"
		return m, s.has(verifies)
	case s.has(every) && s.has(cors|hosts|tls), s.has(inward) && s.only(allows|inward|topics|access|routes|hosts):
		m.certain = true
	default:
		m.certain = word == "trustservercertificate"
		return m, s.has(topics | access | inward | every)
	}
	return m, true
}

// Setting is a name with its value, wherever it was found.
type Setting struct {
	Name, Value string
	// Within has the names of what it stands in.
	Within string
	Line   int
}

// setting adds the fact that a name has a value, if the name is that of a protection.
func (r *Reader) setting(name string, v value, around sense, at Fact) {
	if name == "" {
		return
	}
	at.id = bare(name)
	s := senseOf(name)
	admits := s.has(allows) || (s | around).has(cors)
	anyOrigin := s.has(hosts) && admits && v == wildcard
	isAnyProxy := v == wildcard && argv.Names("*forwardedallowips proxies").Has(at.id)
	reflects := v == on && at.id == "origin" && around.has(cors)
	if anyOrigin || isAnyProxy || reflects {
		at.Stance, at.certain, at.verb = Weak, true, anyHost
		if isAnyProxy || strings.Contains(at.id, "proxies") {
			at.verb = anyProxy
		}
		r.add(at)
		return
	}
	m, known := meaningOf(name, around)
	if !known {
		return
	}
	if v == none && strings.Contains(at.id, "samesite") {
		v = off
	}
	at.certain, at.byDefault = m.certain, m.byDefault
	switch {
	case v == on && m.permits, v == off && !m.permits:
		at.Stance, at.verb = Weak, m.verb(s, at.id)
		// Other words have many meanings, and there may have been nothing to turn off.
		const telling = tls | csrf | cors | cookieFlag | headers | signature | claims
		if !m.about.has(telling) || at.verb == loosens {
			at.wording = "adds " + at.Code
		}
	case v == on, v == off, v == computed && m.about == cookieFlag:
		at.Stance, at.certain = Strong, m.certain || s.has(follows)
	}
	at.certain = at.certain && !at.mayOnlyFlip
	r.add(at)
}

// verb says what the weak value of a setting does, by the sense of its name and the bare name.
func (m meaning) verb(s sense, word string) string {
	switch {
	case strings.Contains(word, "hostkey"):
		return withoutHostKeys
	case m.about == tls && s.only(tls|negates|prefix|enables) && !strings.Contains(word, "cert"):
		return "turns off TLS"
	case m.about == tls && s.has(demands) && !s.has(verifies|unsafe) && !strings.Contains(word, "reject"):
		return "does not require TLS"
	case m.permits && !s.has(negates) && !m.about.has(tls):
		return loosens
	}
	return "turns off " + m.about.subject()
}

// listVerb says what an entry does in a list of some name, or returns "".
func listVerb(name string, around sense) string {
	const sources argv.Names = "*scriptsrc *defaultsrc *frameancestors *objectsrc *connectsrc *framesrc"
	s := senseOf(name)
	isSwitchedOff := strings.HasPrefix(bare(name), "disabled")
	if s.only(negates|routes|allows|opens) && s.has(negates|opens) && !isSwitchedOff { // as in csrf.exempt
		s |= around & (csrf | authentication | rateLimit)
	}
	exempts := s.has(negates) && s.has(csrf|authentication|rateLimit)
	isList := argv.Names("*s *list is*").Has(bare(name))
	switch {
	case slices.Contains(rules.Words(name), "dev"):
	case s.has(hint) && sources.Has(bare(name)):
		return widensPolicy
	case s.has(admin):
		return namesAdmin
	case exempts && s.has(routes), exempts && !s.has(other|state) && !strings.HasSuffix(name, "disable"):
		return "adds an exemption from " + s.subject()
	case s.has(negates) && s.has(sharing) && s.has(routes):
		return "adds an exemption from cross-origin checks"
	case s.has(opens) && s.has(routes) && !s.has(other) && isList:
		return opensListedRoute
	case s.has(hosts) && s.has(allows) && !s.has(negates), s.has(hosts) && s.only(cors|hosts) && around.has(cors):
		return trustsHost
	}
	return ""
}

// entry adds the fact that a list, which has a verb, holds a text.
func (r *Reader) entry(verb, list, text string, line int) {
	const local argv.Names = "localhost* 127.0.0.1* http://localhost* http://127.0.0.1* https://localhost* [::1] ::1 " +
		"self none testserver ws://localhost* ws://127.0.0.1* *.localhost *.local *.test *.example.com " +
		"example.com"
	text = withoutVariable(strings.Trim(text, `'" `))
	isRoute := verb != trustsHost && verb != widensPolicy
	isHost := strings.ContainsAny(text, ".*") || strings.HasSuffix(text, ":")
	isHost = isHost && !senseOf(text).has(cors) // the name of a setting
	isAddress := strings.Contains(text, "://")
	isStub := len(text) < 2 && text != "*"
	if isStub || local.Has(text) || strings.ContainsAny(text, " \n") {
		return
	}
	if v := valueOf(text); v == on || v == off {
		return
	}
	isOwn := strings.Contains(text, ".{") || argv.Names("${* {*").Has(text) // it is made of a setting
	fits := isHost && !isOwn
	switch {
	case verb == namesAdmin:
		fits = strings.Contains(text, "@") && !strings.Contains(text, "@example.")
	case isRoute:
		fits = !isAddress && !strings.Contains(text, "@") && !isOpenByNature(text)
	}
	if !fits {
		return
	}
	at := Fact{Line: line}
	if senseOf(list).has(topics|opens|hosts|admin) || verb == widensPolicy { // the list's name says all that is known
		at.wording = "adds " + text + " to " + list
	}
	r.weak("entry "+strings.TrimSuffix(text, "/"), verb, text+" in "+list, at)
}

// isOpenByNature reports whether a route or a handler, by its name, is one that probes and crawlers ask for.
func isOpenByNature(name string) bool {
	const kinds argv.Names = "health healthz healthcheck livez readyz liveness readiness ping favicon robots sitemap"
	const fillers argv.Names = "api v1 v2 actuator get check controller live ready ico txt xml"
	words := slices.DeleteFunc(rules.Words(name), fillers.Has)
	return len(words) == 1 && kinds.Has(words[0])
}
