package protection

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"gitvow/findings/plain"
	"gitvow/gate/signals/code"
)

// Spelling is a way to weaken a protection that one line shows, and that no setting's name gives away.
type Spelling struct {
	Verb string
	// hints are in lower case and at least three bytes long, and one of them is in every line that matches.
	hints   []string
	pattern func() *regexp.Regexp
	// replaces matches what a removed line must have had, for a spelling that is common in new code.
	replaces func() *regexp.Regexp
}

func expression(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

func spelling(verb, hints, pattern string) Spelling {
	return Spelling{Verb: verb, hints: strings.Fields(hints), pattern: expression(pattern)}
}

func (s Spelling) inPlaceOf(pattern string) Spelling {
	s.replaces = expression(pattern)
	return s
}

const (
	grantsAdmin  = "makes someone an administrator"
	setsAnyField = "opens every field to mass assignment"
	adminFlag    = `(?i:(is_?)?(super_?admin|admin|superuser|staff))`
	adminRole    = `\S*(?i:admin|superuser)\w*['"]?`
	roleIs       = `(?i:role)['"]?\]? *(=|:|=>) *`
)

var spellings = []Spelling{
	spelling(grantsAdmin, "admin superuser staff", `^[\w@$]+(\.|->)`+adminFlag+` = (?i:true)\b`),
	spelling(grantsAdmin, "admin superuser staff",
		`(?i:(create|update|insert|save)(_?(user|account|member|attributes|columns?|one|many))?)!?\(.*\b`+
			adminFlag+`['"]? *(=|:|=>) *(?i:true)\b`),
	spelling(grantsAdmin, "admin superuser", `^[\w@$]*(?i:user|member|account)\w*(\.|->)(?i:role) = `+adminRole+`;?$`),
	spelling(grantsAdmin, "admin superuser",
		`(?i:\bdata: *\{|\.set\(|\.values\(|\.update!?\()[^}]*\b`+roleIs+adminRole),
	spelling(grantsAdmin, "admin superuser", roleIs+adminRole).
		inPlaceOf(roleIs + `\S*(?i:user|member|viewer|guest|editor|reader)['"]?[,;} ]*$`),
	spelling(grantsAdmin, "create_superuser", `\.create_superuser\(`).inPlaceOf(`\.create_user\(`),

	spelling("lets a request set a right", "permit( fillable",
		`(\.permit\(|\$fillable = ).*[:'"](`+adminFlag+`|roles?)['"]?[,)\]]`),
	spelling("adds a right to a form's fields", "fields", `^fields = .*['"]is_(staff|superuser|admin)['"]`),
	spelling(setsAnyField, "permit! guarded unguard", `\bparams\b.*\.permit!|\$guarded = \[\]|Model::unguard\(`),
	spelling("opens every field", "__all__", `^fields = ['"]__all__`).inPlaceOf(`^fields = [\[(]`),

	spelling("accepts unsigned tokens", "algorithms", `(?i)algorithms['"]? *[=:] *\[.*['"]none['"]`),
	spelling("hashes passwords at the lowest cost", "mincost min_cost", `(?i)bcrypt.*min_?cost`).
		inPlaceOf(`(?i)bcrypt.*(default_?cost|\b1\d\b)`),
	spelling("stores passwords as they are", "nooppassword", `NoOpPasswordEncoder\.getInstance`),
	spelling("uses predictable random numbers", "random rand.", `\brandom\.(rand|choice)|Math\.random\(|new Random\(`).
		inPlaceOf(`\bsecrets\.(token|choice|rand)|randomBytes\(|getRandomValues\(|SecureRandom|RandomNumberGenerator`),
	spelling("accepts an old version of TLS", "tls",
		`(?i)min(imum)?_?(tls_?)?version.*TLS[v_]?(1[._]?[01]|1)\b['"]?[,;}) ]*$`),
	spelling("gives a secret a fallback", "secret",
		`(?i)(env|environ\.get|env\.fetch)(\(['"]|\.)`+
			`(?P<shown>((app|django|flask)_)?secret_key\w*|\w*(jwt|session|auth)_secret\w*)`+
			`(['"],| *\|\|| *\?\?) *['"][^'"]`),
	spelling("stops verifying email addresses", "email_verification", `EMAIL_VERIFICATION = ['"](none|optional)`).
		inPlaceOf(`EMAIL_VERIFICATION = ['"]mandatory`),

	spelling("reads data with a call that can run code", "pickle. eval( marshal.load unserialize( unsafe_load",
		`\b(pickle\.loads?|Marshal\.load|unserialize|unsafe_load|eval)\(`).
		inPlaceOf(`\b(json\.loads?|JSON\.parse|json_decode|literal_eval|safe_load)\(`),
	spelling("uses a weaker hash", "md5 sha1", `(?i)(passw|secret|token|hmac).*\b(md5|sha1)\b|\b(md5|sha1)\b.*passw`).
		inPlaceOf(`(?i)sha_?-?(256|384|512)|bcrypt|argon2|scrypt|pbkdf2`),
	spelling("uses predictable random numbers", "math/rand", `"math/rand(/v2)?"`).inPlaceOf(`"crypto/rand"`),
	spelling("runs a command through a shell", "exec(", "\\bexec\\(`.*\\$\\{").inPlaceOf(`\b(execFile|spawn)\(`),
	spelling("sends SQL without binding its values", "rawunsafe fromsqlraw", `RawUnsafe\b.*\$\{|FromSqlRaw\(\$`).
		inPlaceOf(`\$(query|execute)Raw\b|FromSql(Interpolated)?\(`),
	spelling("lets XML declare entities", "disallow-doctype dtdprocessing resolve_entities",
		`disallow-doctype-decl", *false|DtdProcessing\.Parse|resolve_entities=True`),
	spelling("makes stored objects public", "public-read public_read publicread", `(?i)\bacl\b.*public[-_]?read`),
	spelling("listens on every address", "0.0.0.0", `(?i)(host|bind|listen|addr).*\b0\.0\.0\.0\b`).
		inPlaceOf(`(?i)(host|bind|listen|addr).*\b127\.0\.0\.1\b`),
	spelling("turns off TLS", "insecure", `insecure\.NewCredentials\(|grpc\.WithInsecure\(|insecure_channel\(`).
		inPlaceOf(`credentials\.New\w*TLS|\bsecure_channel\(|WithTransportCredentials\([^i]`),
	spelling("no longer demands a client's certificate", "clientcert", `tls\.(No|Request)ClientCert|IfGiven`).
		inPlaceOf(`RequireAndVerifyClientCert`),
	spelling("accepts an old version of TLS", "ssl_protocols", `^ssl_protocols .*(TLSv1(\.1)?|SSLv3)[ ;]`),
	spelling("admits every address", "allow granted", `^(allow all;|Require all granted)`).
		inPlaceOf(`^(allow [\d:]|deny all|Require (ip|local|valid-user|all denied))`),
	spelling("opens a database to everyone", ".read .write", `"\.(read|write)": *"?true`),
	spelling("turns off authentication", "auth",
		`(?i)^"?\w*auth[\w.]*(mode|type|method)"? *[=:] *['"]?(none|disabled)\b`).
		inPlaceOf(`(?i)^"?\w*auth[\w.]*(mode|type|method)"? *[=:]`),
	spelling("allows whichever origin asks", "allow-origin",
		`(?i)allow-origin['"\]]*[ ,=:]+(\w+\.headers?(\.origin|\.get\(.origin|\[.origin)|\$http_origin)[^?]*$`).
		inPlaceOf(`(?i)allow-origin`),
	spelling(anyProxy, "proxy", `['"]trust proxy['"], *true|enable\(['"]trust proxy`),
	spelling(anyOrigin, "origin_regex", `origin_regex *= *r?['"]\^?(https\??://)?\.[*+]\$?['"]`),
	spelling("redirects to any host that a request names", "allow_other_host", `\bparams\[.*allow_other_host: true`),
}

// hintsByStart has a bit for each of the spellings, by how its hints begin. It spares most lines the search for them.
var hintsByStart = sync.OnceValue(func() *[1 << 12]uint64 {
	var all [1 << 12]uint64
	for i, s := range spellings {
		for _, hint := range s.hints {
			all[startOf(hint)] |= 1 << (i % 64)
		}
	}
	return &all
})

// startOf returns a hash of the first three bytes of a text, in any case.
func startOf(text string) uint32 {
	three := uint32(text[0])<<16 | uint32(text[1])<<8 | uint32(text[2])
	return (three | 0x202020) * 0x9e3779b1 >> 20
}

// SpellingOf returns the spelling that a line has, or nil.
func SpellingOf(line string) *Spelling {
	var hinted uint64
	for at, hints := 0, hintsByStart(); at+3 <= len(line); at++ {
		hinted |= hints[startOf(line[at:])]
	}
	if hinted == 0 {
		return nil
	}
	lower := strings.ToLower(line)
	for i := range spellings {
		if hinted&(1<<(i%64)) != 0 && spellings[i].has(line, lower) {
			return &spellings[i]
		}
	}
	return nil
}

func (s *Spelling) has(line, lower string) bool {
	return plain.Mentions(lower, s.hints...) && s.pattern().MatchString(line)
}

// Shown returns what a title may quote of a line that has the spelling. That is all of it, unless it holds a secret.
func (s *Spelling) Shown(line string) string {
	if at := s.pattern().SubexpIndex("shown"); at >= 0 {
		return s.pattern().FindStringSubmatch(line)[at]
	}
	return line
}

// IsInString reports whether a line has the spelling within a string, where it may be a command, or only spoken of.
func (s *Spelling) IsInString(line string, number int, source *code.Source) bool {
	spelt := s.pattern().FindString(line)
	holdsIt := func(t code.Token) bool {
		if t.Kind != code.String || t.Line() > number {
			return false
		}
		return t.Line()+strings.Count(t.Text, "\n") >= number && strings.Contains(t.Value(), spelt)
	}
	return slices.ContainsFunc(source.Statements, func(one *code.Statement) bool {
		return slices.ContainsFunc(one.Tokens, holdsIt)
	})
}

func (s *Spelling) in(line string) bool { return s.has(line, strings.ToLower(line)) }

// Follows reports whether the spelling counts in a change that removes some lines.
func (s *Spelling) Follows(removed []string) bool {
	return s.replaces == nil || slices.ContainsFunc(removed, s.replaces().MatchString)
}
