package logic

import (
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
	"gitvow/gate/signals/guards"
)

// weight is how surely a name bears on access.
type weight int

const (
	none   weight = iota
	weak          // nearly every line of authorization code has one
	strong        // a right, a secret, or a bound on either
)

const (
	strongWords argv.Names = "verif* unverified authenticate authenticated authorize authorized authorise " +
		"impersonat* allow* disallow* deny denied permit* grant* revok* revoc* ban banned trust* untrusted bypass* " +
		"exempt* whitelist* blacklist* blocklist* denylist* insecure unsafe secure anonymous guest can cannot " +
		"admin* superuser staff sudo owner* owns role roles perm perms permission* privilege* scope scopes " +
		"authority authorities abilit* policy policies acl rights entitle* expir* exp ttl lifetime lifespan leeway " +
		"skew attempts password* passwd secret* hash* salt sign signed signing signature* encrypt* decrypt* cipher* " +
		"alg algorithm* nonce pkce csrf xsrf cors csp origin origins cookie* samesite httponly tls ssl aud " +
		"audience* issuer* iss claim* consent guard* mfa 2fa otp totp jwt jwks rand random urandom hmac sha1 sha256 " +
		"sha512 md5 bcrypt argon* scrypt pbkdf2 crypto subtle digest restrict* enforce* locked lockout suspended " +
		"throttle* ratelimit* bearer membership* capabilities seccomp accessible superadmin forwarded loopback " +
		"strict cert certs certificate* mac sanitiz*"
	// credentialWords name what lets its holder in.
	credentialWords argv.Names = "token* session* credential* key keys apikey code codes member members identity " +
		"authentication principal invite* invitation* passkey* challenge login logout signin signout signup"
	weakWords = credentialWords + " state user* account* group* tenant* org orgs organization* team* workspace* " +
		"project* subject sub email* domain* host* url* uri* path* header* id ids auth* oauth* oidc sso saml ldap " +
		"provider* active enabled disabled status limit* max min age require* valid* invalid check* skip* block* " +
		"filter* middleware* action* resource* method* plan tier ip address redirect* callback public private " +
		"protected access deleted confirmed approved mode scheme addr compare"
	// browserWords name what a page can give away, or where it can send someone.
	browserWords argv.Names = "storage cookie* redirect* origin bearer csrf xsrf nonce pkce crypto secret*"
	queryWords   argv.Names = "where Where filter Filter filter_by exclude find_by"
	// checkWords begin the name of a call that tests something.
	checkWords argv.Names = "verify validate check require ensure assert authenticate authorize enforce can must"
	// changeWords begin that of one that makes, changes or ends something.
	changeWords argv.Names = "create generate issue mint add set save store insert upsert update delete remove clear " +
		"destroy invalidate refresh rotate renew exchange consume reset link accept login logout signin signout"
	// machineryWords end the name of something that only carries or shows what the rest of the name says.
	machineryWords argv.Names = "service svc repository repo controller handler dto vo request response input output " +
		"body payload model entity schema mapper client logger err error errors exception message msg label title " +
		"description text icon event events metric metrics dialog modal form page view props component factory " +
		"command query count total"
	// otherWords name subjects that have nothing to do with access.
	otherWords argv.Names = "log logs logging logger metric* telemetry analytics trace tracing retry retries backoff " +
		"pool buffer batch page pagination sort order format locale language theme font color avatar image icon " +
		"label title description display timezone template cache redis timeout interval width height " +
		"size json marshal* unmarshal* style styles css html svg logo"
)

func joined(words []string) string { return strings.Join(words, "") }

func has(words []string, wanted argv.Names) bool { return slices.ContainsFunc(words, wanted.Has) }

func startsWith(words []string, wanted argv.Names) bool {
	return len(words) > 0 && wanted.Has(words[0])
}

func endsWith(words []string, wanted argv.Names) bool {
	return len(words) > 0 && wanted.Has(words[len(words)-1])
}

func weightOf(name string) weight {
	words := rules.Words(name)
	if len(words) == 0 {
		return none
	}
	isVerb := checkWords.Has(words[0]) && len(words) > 1
	isMachinery := endsWith(words, machineryWords) && !isVerb
	if words[0] == "err" || isMachinery {
		return none
	}
	whole := joined(words)
	switch {
	case argv.Names("*signin* *signup* *signout*").Has(whole) && !has(slices.DeleteFunc(words, isSign), strongWords):
		return weak
	case has(words, "skip disable* ignore") && has(words, weakWords), whole == "authorization", namesGate(words):
		return strong
	case has(words, strongWords), argv.Names("*ratelimit* *maxage* *samesite* *httponly* *redirecturi*").Has(whole):
		return strong
	case has(words, weakWords):
		return weak
	}
	return none
}

// namesGate reports whether some words, of which none says much alone, name what lets a request in.
func namesGate(words []string) bool {
	signsIn := has(words, "auth login") && has(words, "with require* no middleware* optional")
	sortsRoutes := has(words, "public protected open") && has(words, "procedure route routes path paths endpoint*")
	return signsIn || sortsRoutes
}

func isSign(word string) bool { return word == "sign" }

// isCheck reports whether a name is that of a call that tests something which may be about access.
func isCheck(name string) bool {
	words := rules.Words(name)
	return startsWith(words, checkWords) && !has(words, otherWords+" config* options null nil")
}

// isSaid reports whether a token says what code is about. A sentence does not, and neither does a type or a keyword.
func isSaid(t code.Tokens, at int) bool {
	switch token := t[at]; token.Kind {
	case code.String:
		const longest = 400 // more is a page, a style sheet or a picture
		if len(token.Text) > longest && !plain.Mentions(token.Text, "WHERE ", " where ", "-src ") {
			return false
		}
		isProse := strings.Count(token.Text, " ") >= 2
		holdsCode := plain.Mentions(token.Text, "('", "WHERE ", " where ", "UPDATE ", "=$", "; ") &&
			!strings.Contains(token.Text, "</")
		return !isProse || holdsCode
	case code.Name:
		return t.Text(at+1) != "{"
	}
	return false
}

// weightIn returns the greatest of the names and values in some code.
func weightIn(t code.Tokens) (most weight) {
	for at, token := range t {
		if isSaid(t, at) {
			most = max(most, weightOf(token.Text))
		}
	}
	return most
}

// mentions reports whether some code has one of some words.
func mentions(t code.Tokens, wanted argv.Names) bool {
	for at, token := range t {
		if isSaid(t, at) && has(rules.Words(token.Text), wanted) {
			return true
		}
	}
	return false
}

// acts reports whether some code calls a check, changes a credential, or lets a request go on.
func acts(t code.Tokens) bool {
	const passing argv.Names = "next $next ServeHTTP doFilter call_next get_response"
	for at, token := range t {
		mayBeCalled := t.Text(at+1) == "(" || at == 0 || at == len(t)-1
		if !isName(token) || !mayBeCalled {
			continue
		}
		words := rules.Words(token.Text)
		if len(words) == 0 {
			continue
		}
		object := words
		if code.Members.Has(t.Text(at - 1)) {
			object = append(rules.Words(t.Text(at-2)), words...)
		}
		changes := changeWords.Has(words[0]) && has(object, credentialWords) && !has(object, otherWords+" status error")
		if changes || isCheck(token.Text) || passing.Has(token.Text) {
			return true
		}
	}
	return false
}

// looksUp reports whether some code queries for some people's records.
func looksUp(t code.Tokens) bool {
	at := t.Index(queryWords)
	return at >= 0 && weightIn(t[at+1:]) > none
}

// hasString reports whether some code holds a string that passes a test.
func hasString(t code.Tokens, test func(value string) bool) bool {
	return slices.ContainsFunc(t, func(k code.Token) bool { return k.Kind == code.String && test(k.Value()) })
}

// hasConstant reports whether some code holds a switch, a number or a pattern.
func hasConstant(t code.Tokens) bool {
	return slices.ContainsFunc(t, func(k code.Token) bool {
		isPattern := k.Kind == code.String && strings.ContainsAny(k.Text, "^*")
		return k.Kind == code.Number || isPattern || argv.Names("true false True False").Has(k.Text)
	})
}

// NamesRight reports whether a name in a page's code asks who someone is or what they may do.
func NamesRight(name string) bool {
	const asking argv.Names = "is has require check user"
	const rights argv.Names = "admin superuser owner role roles permission permissions access allowed authenticated " +
		"authorized auth can"
	words := rules.Words(name)
	if startsWith(words, "can") {
		return guards.Decides(name) && !endsWith(words, machineryWords)
	}
	return startsWith(words, asking) && endsWith(words, rights)
}
