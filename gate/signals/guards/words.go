package guards

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
)

// Every repository has its own names for guards, but makes them of the same few words.
const (
	// accessWords say that something is about who may do what.
	accessWords argv.Names = "auth authed authn authz authenticat* authoriz* authoris* perm perms permission* " +
		"permitted admin admins administrator superuser superadmin staff moderator mod owner owners ownership owns " +
		"owned role roles acl rbac access accessible csrf xsrf forgery antiforgery login logged signin sudo mfa 2fa " +
		"otp totp captcha recaptcha turnstile privilege* ability signature hmac password membership banned suspended " +
		"twofactor nonce jwt anonymous guest ssrf rights traversal restriction restrictions"
	// weakAccessWords often do, and often mean something else.
	weakAccessWords argv.Names = "member credential* token session user scope scopes policy origin secret tenant " +
		"private public visibility visible hidden locked blocked block ban deleted disabled deactivated revoked " +
		"expired expiry verified confirmed unconfirmed approved trusted allowed allowlist* whitelist* denylist* " +
		"blacklist* blocklist* restricted protected readonly writer writable editable redirect host hostname scheme " +
		"issuer audience referer referrer creator author belongs safe unsafe"
	// checkWords say that a call tests something, and fails if it does not hold.
	checkWords argv.Names = "require requires required ensure assert check verify validate must enforce deny only " +
		"needs guard protect restrict forbid reject req throw raise abort prevent"
	// looseningWords make a guard's name that of a laxer one.
	looseningWords argv.Names = "any optional maybe try skip no not without or allow public anonymous guest unsafe " +
		"disable*"
	// questionWords begin the name of a test that only answers.
	questionWords argv.Names = "is has have"
	// guardWords need no other word beside them.
	guardWords argv.Names = "authorize authorise authorized authorised authenticate authenticated preauthorize " +
		"postauthorize secured ratelimit ratelimited throttle throttled checkpw can cannot may"
	// makingWords begin the name of something that builds or stores, and tests nothing.
	makingWords argv.Names = "get set new create build make add update delete remove list find load save fetch parse " +
		"format render respond show to use mock register init handle on generate send clear track record log"
	// safeWords say that a call does its work with care.
	safeWords argv.Names = "safe safely realpath ssrf"
	// addressWords name what may lead to where a caller must not go.
	addressWords argv.Names = "url urls uri path filename ip address domain"
	// refusalWords are in the name or message of an error that denies access.
	refusalWords argv.Names = "forbidden forbid unauthorized unauthorised unauthenticated denied 401 403 error401 " +
		"error403 status401 status403 http401 http403 429 1008"
	// ownerWords name whom a record belongs to.
	ownerWords argv.Names = "user owner creator author account tenant org organization organisation team workspace " +
		"company family customer member project"
	// holderWords also name what it is kept in, and shares its rights with.
	holderWords = ownerWords + " repo repository space group store site auth subject"
)

// knownGuards are libraries' names that the words do not give away, in lower case and without underscores.
const knownGuards argv.Names = constantTime + " " +
	"comparehashandpassword passwordverify policyscope userpassestest userpassestestmixin rolesallowed " +
	"denyall useguards constructevent constructeventasync maxbytesreader " +
	"resetsession cyclekey regeneratesession sessionregenerateid urlhasallowedhostandscheme issafeurl islocalurl " +
	"localredirect requirepost requirehttpmethods abortunless accessibleby isgranted denyaccessunlessgranted"

// constantTime are the comparisons whose time tells nothing. No other comparison stands in for one.
const constantTime argv.Names = "comparedigest cteq constanttime* timingsafe* securecompare hashequals fixedtimeequals"

// strength is how sure it is that something is a guard.
type strength int

const (
	none     strength = iota
	possible          // it stops something: too common to report, but it may stand in for a guard
	likely            // reported if little else in the function has changed
	certain           // reported unless it has moved
)

// name is an identifier as words in lower case.
type name []string

func nameOf(identifier string) name { return rules.Words(identifier) }

func (n name) has(words argv.Names) bool { return slices.ContainsFunc(n, words.Has) }

func (n name) only(words argv.Names) bool {
	return !slices.ContainsFunc(n, func(word string) bool { return !words.Has(word) })
}

func (n name) begins(words argv.Names) bool { return len(n) > 0 && words.Has(n[0]) }

// says reports whether a name has a phrase of several words.
func (n name) says(phrase string) bool {
	if len(n) < 2 {
		return false
	}
	first, _, _ := strings.Cut(phrase, " ")
	return slices.Contains(n, first) && strings.Contains(" "+strings.Join(n, " "), " "+phrase)
}

func (n name) aboutAccess() bool {
	isOtherThing := n.says("access token") || n.says("access key") || n.says("access log")
	if n.has(accessWords) && !isOtherThing && !n.isPlumbing() {
		return true
	}
	return n.says("rate limit") || n.says("signed in") || n.says("sign in") || n.says("two factor")
}

// mayBeAboutAccess reports whether a name has a word that often means so. Some only say what the thing belongs to,
// as in sessionPresetVersion.
func (n name) mayBeAboutAccess() bool {
	const holders argv.Names = "session user token credential* author"
	isOther := func(word string) bool { return weakAccessWords.Has(word) && !holders.Has(word) }
	return slices.ContainsFunc(n, isOther) || n[max(len(n)-2, 0):].has(holders)
}

// checks reports whether a name has a word of checking where a verb stands.
func (n name) checks() bool {
	return n[:min(len(n), 2)].has(checkWords) || n[max(len(n)-1, 0):].has(checkWords)
}

// isCareful reports whether a name is that of the safe way to do something that can be turned against a server.
func (n name) isCareful() bool {
	const risks argv.Names = addressWords + " ssrf realpath file dir join redirect host client fetch request html " +
		"sql string load eval extract"
	return n.saysSafe() && n.has(risks)
}

func (n name) saysSafe() bool { return n.has(safeWords) }

// asCall returns how sure it is that a call of this name guards what follows it. A question ends in "?" in Ruby.
func (n name) asCall(isQuestion bool) strength {
	switch {
	case n.onlySoundsLikeGuard():
		return none
	case knownGuards.Has(strings.Join(n, "")):
		return certain
	case slices.ContainsFunc(ownersScopes, n.says) && !n.begins(questionWords):
		return likely
	case n.begins(makingWords):
		if n.isCareful() || n.has("authorized accessible permitted") || n.says("owner aware") {
			return likely
		}
		return none
	case len(n) > 1 && n.begins("permitted accessible"):
		return likely
	case n.begins("can cannot may"):
		if len(n) == 1 || n[1:].begins(permittedActions) {
			return certain
		}
		return possible
	case n.has(guardWords) && !n.has("url uri request response code endpoint params header headers"):
		return certain
	}
	if n.has("config configs configmap configuration configured enabled settings options") &&
		!n.begins("require check") {
		return none // it is about how something is set up
	}
	return n.asTest(isQuestion)
}

// asTest is asCall for a name that is no guard's by itself, and may ask or check something about access.
func (n name) asTest(isQuestion bool) strength {
	asks := isQuestion || n.asksOfUser() || n.begins(questionWords)
	tests := asks || n.checks()
	switch {
	case n.aboutAccess() && n[len(n)-1:].has("middleware"), tests && n.aboutAccess(),
		n.begins("verify") && n.has("secret"):
		return certain
	case asks && n.has("user session token scope credential*"):
		return possible
	case tests && n.hasOnlyState(), n.begins("validate") && n[len(n)-1] == "id": // which checks its form
		return possible
	case tests && n.mayBeAboutAccess(), n.isCareful(), n.says("hide private"), n.aboutAccess() &&
		n.has("filter* scoped limit*"):
		return likely
	case n.has("verify") && len(n) <= 2, n.has("verify") && n.has(addressWords+" state code webhook email"),
		n.has("valid validate check") && n.has(addressWords):
		return likely
	case n.has(checkWords) && len(n) > 1 && !n.has("only"):
		return possible
	}
	return none
}

// onlySoundsLikeGuard reports whether a name has a guard's words in another sense.
func (n name) onlySoundsLikeGuard() bool {
	others := []string{"mark safe", "html safe", "safe parse", "safe assign", "password manager", "belongs to"}
	if len(n) == 0 || slices.ContainsFunc(others, n.says) {
		return true
	}
	sortsFailure := n.begins("is") && n[len(n)-1:].has("error err exception")
	isLaxerOption := n.begins("with") && n.says("not required")
	return sortsFailure || isLaxerOption || n.has("fallback bypass") || n.isPlumbing()
}

// ownersScopes are in the names of the scopes that keep a query to what someone may see.
var ownersScopes = []string{"owned by", "visible to", "accessible to", "readable by", "writable by", "for current"}

// isPlumbing reports whether a name ends in a thing that only serves a guard, as jwtSigningKey does.
func (n name) isPlumbing() bool {
	const things argv.Names = "initialized initialised loaded mapper identity alg algorithm label labels " +
		"factory builder context method"
	if len(n) < 2 || n.begins("verify check") {
		return false
	}
	return n[len(n)-1:].has(things) || n.says("signing key")
}

// hasOnlyState reports whether all that a name says of access is a state that anything can be in, as in isCacheExpired.
func (n name) hasOnlyState() bool {
	const states argv.Names = "locked disabled hidden expired expiry deleted blocked block"
	const holders argv.Names = "account password key link invite invitation code otp host ip url domain"
	others := slices.DeleteFunc(slices.Clone(n), states.Has)
	return len(others) < len(n) && !others.has(weakAccessWords) && !others.has(holders)
}

func (n name) asksOfUser() bool { return n.begins("user") && n[1:].begins(questionWords+" can") }

// isFailure reports whether a name is that of a variable which holds an error.
func (n name) isFailure() bool { return len(n) > 0 && n[len(n)-1:].has("err error errors e ex exc") }

// namesRight reports whether a name is that of a constant such as ActionDelete or AdminRole.
func (n name) namesRight() bool {
	const kinds argv.Names = "action perm permission role scope privilege"
	return len(n) > 1 && n.has(kinds) && !n.has("id ids type") && n.rank() != 0 && n.rank() != memberRank
}

const permittedActions argv.Names = "read write view see edit update delete destroy remove create add manage access " +
	"admin* modify moderate invite share do user perform publish approve download upload change be list export " +
	"transfer"

// asMark returns how sure it is that a decorator, a middleware or a wrapper of this name is a guard.
func (n name) asMark() strength {
	const notGuards argv.Names = "allow skip exempt optional no disable public register display action model " +
		"serializer schema view views controller handler form site api principal service url urls param"
	switch {
	case n.begins("allow skip no disable optional") || n.has("exempt optional disabled"):
		return none
	case n.asCall(false) == certain, n.begins("require req ensure verify") && n.has(weakAccessWords):
		return certain
	case n.has("middleware") && n.has("token tokens"), n.has("middleware") && n.says("rate limit"):
		return certain
	case n.has(notGuards) || n.begins(makingWords):
		return min(n.asCall(false), possible)
	case n.aboutAccess(), n.has("protected guard guards limiter"), len(n) > 1 && n.has("required") &&
		n[0] != "required":
		return certain
	}
	return n.asCall(false)
}

// asGiven is asMark for a name that is given to a call which takes middleware.
func (n name) asGiven() strength {
	checks := n.begins("check validate") && n.asCall(false) == likely
	if checks || n.findsCaller() || slices.Equal(n, name{"verified"}) {
		return certain
	}
	return n.asMark()
}

// findsCaller reports whether a name is that of a function which gives whoever is signed in, such as get_current_user.
func (n name) findsCaller() bool {
	isSession := argv.Names("auth getauth getsession getserversession getserverauthsession").Has(strings.Join(n, ""))
	isUser := n.has("current authenticated auth logged") && n.has("user admin superuser") && !n.has(looseningWords)
	return isSession || isUser
}

// holdsVerdict reports whether a variable's name says that it holds a guard's yes.
func (n name) holdsVerdict() bool {
	isLone := len(n) > 0 && len(n) <= 2 && argv.Names("allowed authorized authorised permitted").Has(n[len(n)-1])
	asks := n.begins("can may "+questionWords) && n.asCall(false) == certain && !n.has("secret secrets config")
	return isLone || asks
}

// asksLeave reports whether the name of a test is that of a permission, as in ManageUsers.
func (n name) asksLeave() bool { return len(n) > 1 && n.begins("manage edit view") }

// isSwitch reports whether a name is that of a feature's or a deployment's switch, which is the same for everyone.
func (n name) isSwitch() bool {
	isFlag := n.has("feature") && n.only("feature flag flags service enabled is keys")
	isFlag = isFlag || n.says("feature flag") || n.has("waffle flipper") || n.says("switch is active")
	return isFlag || n.says("next public")
}

// refuses reports whether a name or a message is that of a refusal.
func (n name) refuses() bool {
	if n.has(refusalWords) {
		return true
	}
	if n.says("method not allowed") || n.says("access token") {
		return false
	}
	if n.says("not allowed") {
		const longestName = 4 // a longer text that says so is often about a mere value
		const subjects argv.Names = "to host url address domain path origin demo you user"
		return len(n) <= longestName || n.aboutAccess() || n.has(subjects)
	}
	return slices.ContainsFunc(refusalPhrases, n.says)
}

var refusalPhrases = []string{
	"not authorized", "not authorised", "not permitted", "not authenticated", "not logged",
	"no permission",
	"have permission", "bad credentials", "invalid credentials", "too many requests", "too many attempts", "no access",
	"have access", "authorization error", "authorization exception", "authentication error", "authentication exception",
	"no privilege", "authentication failed", "authentication required", "permission error", "security exception",
	"insufficient perm",
}

// looksUpByOwner reports whether a name is that of a query for one owner's records, such as findByIdAndUserId.
func (n name) looksUpByOwner() bool {
	at := slices.IndexFunc(n, argv.Names("by for of").Has)
	return at > 0 && n.begins("find get load fetch exists delete update list") && n[at:].has(holderWords) &&
		n[at:].has("and for of")
}

// looksUpByMore reports whether a name is that of a query for a record by more than its id.
func (n name) looksUpByMore() bool {
	isJoined := n.begins("find get load fetch") && n.has("by") && n.has("and")
	return isJoined || n.looksUpByOwner()
}

// isOwner reports whether a name is that of a record's owner, or of the owner's id.
func (n name) isOwner() bool {
	if n.says("created by") || n.says("owned by") {
		return true
	}
	for len(n) > 1 && argv.Names("id ids uuid uid pk").Has(n[len(n)-1]) {
		n = n[:len(n)-1]
	}
	return len(n) > 0 && len(n) <= 3 && !n.begins("parent") && ownerWords.Has(n[len(n)-1])
}
