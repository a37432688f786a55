package protection

import (
	"strings"
	"sync"
	"unicode"

	"gitvow/findings/plain"
)

// sense is the set of meanings that the words of a name have.
type sense uint64

const (
	negates sense = 1 << iota
	allows
	demands
	verifies
	enables
	unsafe
	every
	opens   // says of routes that anyone may use them
	closes  // says of a list that what it holds is kept out, or kept safe
	routes  // says that a list holds routes
	hosts   // says that a list holds the names of other machines
	inward  // what a careful client does not talk to
	follows // redirects
	state   // says that a name reports something, and sets nothing
	access  // bears on security, but too loosely to say more than that a value flipped
	secure
	cookie
	cookieFlag
	sharing // is CORS by name, where an origin may be anything
	admin
	scopes
	hint  // makes a line worth parsing, and nothing more
	vague // does so together with a literal
	literal
	prefix // a word that is not known, before the first that is: APP in APP_REQUIRE_AUTH
	other  // any other word that is not known

	tls
	csrf
	cors
	authentication
	signature
	claims
	pkce
	headers
	rateLimit
	escaping
	isolation

	topics = tls | csrf | cors | authentication | signature | claims | pkce | headers | rateLimit | escaping | isolation
)

// vocabulary lists words in lower case. Two that follow each other in a name are also looked up as one.
var vocabulary = []struct {
	sense sense
	words string
}{
	{negates, "skip skips no without bypass ignore ignored ignoring exempt exempted exemptions omit suppress disable " +
		"disabled exclude excluded except not"},
	{allows, "allow allows allowed permit permitted accept trust trusted whitelist allowlist"},
	{demands, "require requires required enforce enforced enforcement force strict must only reject restrict " +
		"block deny protect protection"},
	{verifies, "verify verifypeer verifyhost sslverify verification verifier validate validation validator " +
		"check checks checking"},
	{enables, "enable enabled use seconds"},
	{unsafe, "insecure unsafe danger dangerous dangerously unverified untrusted unauthenticated unsigned selfsigned " +
		"unencrypted cleartext"},
	{every, "all any wildcard"},
	{opens, "public anonymous unauthenticated unprotected unsecured noauth permitall whitelist"},
	{closes, "protected blocked blocklist blacklist blacklisted denylist denied forbidden disallowed restricted " +
		"sensitive dangerous guarded"},
	{closes, "envsecrets secretkeys secretfields"},
	{routes,
		"path paths route routes url urls uri uris endpoint endpoints pages prefixes " +
			"patterns matchers views matcher hidden"},
	{hosts, "hosts origin origins proxies"},
	{inward, "http private invalid localhost loopback internal local"},
	{follows, "allowredirects followredirects followlocation autoredirect"},
	{state, "is has was show shown showing did loading modal dialog banner pending mock label count found seen " +
		"valid ok failed supports supported needs button btn warned result response healthcheck"},
	{access, "signup signups registration register public guest guests anonymous private admin password passwords " +
		"ssrf encrypt encryption confirmation approval audience issuer aud iss exp expiration expiry lifetime nonce " +
		"chain owner"},
	{secure, "secure"},
	{cookie, "cookie cookies session"},
	{cookieFlag, "httponly samesite"},
	{hint, "permit helmet curl wget scriptsrc defaultsrc connectsrc framesrc objectsrc frameancestors " +
		"referrerpolicy permissionspolicy " +
		"stricttransport typeoptions crossorigin rackattack limiter limitreq matchers autoadd " +
		"withoutverifying nullsession methodsecurity permitall ignoring anyhost headersdisable httpconfigurer " +
		"publicprocedure forwardedallow trustproxy knownproxies knownnetworks ipnetworks openredirects withoutclaims " +
		"csurf talisman encryptcookies rackprotection"},
	{hint, "onlyfields passwordvalidation anonymously validuser trustedhost nogpgcheck stricthost certverified"},
	{hint | authentication, "authbasic basicauth authrequest forwardauth"},
	{vague, "debug considerall nodeintegration shell"},
	{literal, "true false off 0 none"},
	{tls, "tls ssl https sslmode sslverify verifypeer verifyhost cert certs certificate certificates peer hostname " +
		"hostnames hostkey x509 mtls starttls"},
	{csrf, "csrf xsrf forgery antiforgery authenticity"},
	{cors, "cors origin origins"},
	{sharing, "cors crossorigin"},
	{admin | hint, "admins superusers superadmins adminemails adminusers adminids adminlogins"},
	{scopes, "scope scopes"},
	{authentication, "auth authn authz authentication authenticate authenticated authorization authorize " +
		"login mfa 2fa twofactor otp totp captcha recaptcha permission permissions rbac acl security policyscope"},
	{signature, "signature signatures signer signed signing jwt hmac gpg"},
	{pkce, "pkce"},
	{headers, "csp hsts xframe frameoptions frameguard nosniff xss clickjacking contentsecurity securityheaders " +
		"secureheaders"},
	{rateLimit, "ratelimit ratelimits ratelimiter ratelimiting throttle throttling lockout bruteforce"},
	{escaping, "autoescape sanitize sanitizer sanitization escapehtml"},
	{isolation, "isolate isolation sandbox"},
}

// lexicon holds the vocabulary's words.
type lexicon struct {
	senses map[string]sense
	// lengths has, for the words of each endsOf, a bit for each length. It spares most words the look-up.
	lengths [256]uint64
}

func (l *lexicon) find(word []byte) sense {
	if l.lengths[endsOf(word)]&(1<<len(word)) == 0 {
		return 0
	}
	return l.senses[string(word)]
}

// endsOf returns a hash of a word's first and last letter.
func endsOf(word []byte) byte { return word[0]*27 + word[len(word)-1] }

var senses = sync.OnceValue(func() *lexicon {
	all := &lexicon{senses: map[string]sense{}}
	for _, row := range vocabulary {
		for word := range strings.FieldsSeq(row.words) {
			all.senses[word] |= row.sense
			all.lengths[endsOf([]byte(word))] |= 1 << len(word)
		}
	}
	return all
})

// senseOf splits a text into words, at signs and at changes of case, and returns what they mean.
func senseOf(text string) sense {
	const longestPair = 48
	var found, previous sense
	var buffer [longestPair]byte
	known, pair := senses(), buffer[:0]
	for at := 0; at < len(text); {
		size := wordSize(text[at:])
		if size == 0 {
			at++
			continue
		}
		split := len(pair)
		for _, c := range []byte(text[at : at+min(size, longestPair/2)]) {
			pair = append(pair, c|('a'-'A'))
		}
		current := known.find(pair[split:])
		if current == 0 {
			current = other
		}
		if joined := known.find(pair); split > 0 && joined != 0 {
			previous, current = 0, joined // "http only" demands nothing of HTTP
		}
		if previous == other && found.only(prefix) {
			previous = prefix
		}
		found, previous = found|previous, current
		pair, at = pair[:copy(pair, pair[split:])], at+size
	}
	return found | previous
}

// wordSize returns the length of the word with which a text begins: SSL in SSLVerify, and Verify after it.
func wordSize(text string) int {
	capitals := 0
	for capitals < len(text) && isUpper(text[capitals]) {
		capitals++
	}
	size := capitals
	for size < len(text) && isLower(text[size]) {
		size++
	}
	if capitals > 1 && size > capitals+1 {
		return capitals - 1
	}
	return size
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

func isLower(c byte) bool {
	isDigit := '0' <= c && c <= '9'
	isLetter := 'a' <= c && c <= 'z'
	return isDigit || isLetter
}

func (s sense) has(some sense) bool { return s&some != 0 }

// known reports whether any word means something.
func (s sense) known() bool { return s&^(prefix|other|literal) != 0 }

// context joins the senses around a name. Of a wide stretch of code only cookies and CORS count,
// and the name's owner, such as csrf in csrf.enabled, counts only if it is nothing but a topic.
func context(wide, owner sense) sense {
	if owner.has(other|state) || !owner.has(topics) {
		owner = 0
	}
	if wide.has(sharing) {
		owner |= cors
	}
	return wide&cookie | owner
}

// only reports whether there is no meaning beyond some.
func (s sense) only(some sense) bool { return s&^(some|hint|vague|sharing) == 0 }

// subject names what a protection is about, for a title.
func (s sense) subject() string {
	for _, row := range []struct {
		sense sense
		name  string
	}{
		{csrf, "CSRF protection"}, {cookieFlag, "a cookie flag"}, {headers, "a security header"}, {tls, "TLS checks"},
		{cors, "origin checks"}, {rateLimit, "a rate limit"}, {signature, "signature checks"}, {pkce, "PKCE"},
		{claims, "a check of a token's claims"}, {escaping, "escaping"}, {isolation, "isolation"},
		{authentication, "an access check"},
	} {
		if s.has(row.sense) {
			return row.name
		}
	}
	return "a protection"
}

// bare returns a name in lower case and without signs, so that every spelling of it is the same.
func bare(name string) string {
	return strings.Map(func(r rune) rune {
		c := byte(min(r, unicode.MaxASCII))
		if isUpper(c) || isLower(c) {
			return r | ('a' - 'A')
		}
		return -1
	}, name)
}

// IsItsName reports whether a file's name says that it holds a protection.
func IsItsName(name string) bool { return senseOf(name).has(csrf | headers | rateLimit) }

// MentionsRateLimit reports whether a text speaks of one.
func MentionsRateLimit(text string) bool { return senseOf(text).has(rateLimit) }

// Mentions reports whether a line could hold a protection or a switch. It is quick, and errs towards yes.
func Mentions(line string) bool {
	const telling = tls | csrf | cors | headers | rateLimit | escaping | unsafe | secure | cookieFlag | follows | hint
	const verbs = negates | allows | demands | verifies | enables
	s := senseOf(line)
	switch {
	case strings.Contains(line, "--dangerously"), mayExpose(line), isAddressRule(line):
		return true
	case !s.known():
		return false
	case s.has(telling), s.has(opens|closes) && s.has(routes), s.has(allows) && s.has(every|opens|hosts),
		s.has(topics) && s.has(negates|demands|allows|enables):
		return true
	case s.has(literal) && s.has(topics|verbs|access|hosts|vague):
		return true
	}
	marks := []string{"-src", "@Public", "PublicPage", "_classes", "$hidden", "matcher:", "RouteMatcher("}
	isList := s.has(closes) && strings.HasSuffix(line, "]")
	isScopes := s.has(scopes) && strings.ContainsAny(line, `"'`)
	return isList || isScopes || plain.Mentions(line, marks...)
}
