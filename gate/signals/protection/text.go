package protection

import (
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// securityHeaders are in lower case.
const securityHeaders argv.Names = "strict-transport-security content-security-policy x-frame-options " +
	"x-content-type-options referrer-policy permissions-policy cross-origin-opener-policy " +
	"cross-origin-embedder-policy cross-origin-resource-policy"

// limitingDirectives are those of a content security policy without which it allows more.
const limitingDirectives argv.Names = "default-src script-src object-src frame-ancestors base-uri form-action"

// serverGuards are the directives with which nginx, Apache and Caddy limit or authenticate requests.
const serverGuards argv.Names = "limit_req auth_basic_user_file auth_request basicauth basic_auth " +
	"forward_auth valid-user"

// insecureOptions are what turns off a check on a command line, beyond what their words say.
var insecureOptions = []struct {
	programs, options argv.Names
	about             sense
}{
	{"curl", "-k -sk -ks -sSk -fsSLk -skL -kL -Lk --insecure", tls},
	{"pip pip3", "--trusted-host", tls},
	{"apt apt-get apk yum dnf", "--allow-unauthenticated --allow-untrusted --nogpgcheck", signature},
}

// literal adds what a string says as a whole: a header's name, a cookie or a content security policy.
// A sentence that only mentions one of them adds nothing.
func (r *Reader) literal(text string, at Fact) {
	lower := strings.ToLower(text)
	header, _, _ := strings.Cut(text, ":")
	if securityHeaders.Has(strings.ToLower(header)) {
		r.strong(strings.ToLower(header), "the header "+header, at)
	}
	isPolicy := strings.Contains(lower, "-src ") || strings.Contains(lower, "frame-ancestors ")
	if isPolicy || strings.HasPrefix(strings.TrimLeft(lower, " '"), "unsafe-") {
		r.policy(text, at)
	}
	r.switchesIn(text, at)
	if strings.Contains(text, ";") && !isPolicy {
		r.attributes(text, at)
	}
}

// spelledSwitches turn a protection off wherever they are written: in an address, a command or a string.
var spelledSwitches = []struct{ verb, spellings string }{
	{"turns off TLS", "sslmode=disable ssl=false usessl=false ssl-mode=disabled tls=false"},
	{withoutTLS, "tls=skip-verify tlsinsecure=true tlsallowinvalidcertificates=true verifyservercertificate=false"},
	{withoutHostKeys, "stricthostkeychecking=no"},
	{"turns off an agent's approvals", string(agentOptions)},
}

const agentOptions argv.Names = "--dangerously-skip-permissions --dangerously-bypass-approvals-and-sandbox"

func isLocal(text string) bool { return plain.Mentions(text, "localhost", "127.0.0.1") }

func (r *Reader) switchesIn(text string, at Fact) {
	lower := strings.ToLower(text)
	if isLocal(lower) {
		return
	}
	lower = strings.ReplaceAll(strings.ReplaceAll(lower, `\n`, " "), "checking no", "checking=no")
	for _, row := range spelledSwitches {
		for spelling := range strings.FieldsSeq(row.spellings) {
			before, _, found := strings.Cut(lower, spelling)
			isWhole := before == "" || strings.ContainsAny(before[len(before)-1:], " \t\n?&;.\"'")
			if found && isWhole {
				r.weak(spelling, row.verb, spelling, at)
			}
		}
	}
}

// strong adds a protection that is lost even if the code around it goes too.
func (r *Reader) strong(id, code string, at Fact) {
	at.Stance, at.certain, at.id, at.Code, at.holder = Strong, true, id, code, ""
	r.add(at)
}

func (r *Reader) weak(id, verb, code string, at Fact) {
	at.Stance, at.certain, at.id, at.verb, at.Code = Weak, true, id, verb, code
	r.add(at)
}

func (r *Reader) policy(text string, at Fact) {
	for part := range strings.SplitSeq(text, ";") {
		part, _, _ = strings.Cut(part, " // ") // a comment in embedded code
		sources := strings.FieldsFunc(part, func(c rune) bool { return strings.ContainsRune(" \t\n\"", c) })
		if len(sources) == 0 {
			continue
		}
		first := slices.IndexFunc(sources, argv.Names("*-src frame-ancestors base-uri form-action").Has)
		if first > 0 && !strings.Contains(part, "'") { // a sentence
			continue
		}
		sources = sources[max(first, 0):]
		directive := strings.Trim(sources[0], "'")
		if limitingDirectives.Has(directive) {
			r.strong(bare(directive), "the directive "+directive, at)
		}
		for _, source := range sources {
			if source = strings.Trim(source, `'"},`+"`"); source != "https:" {
				source = strings.Trim(source, `'":`)
			}
			isDirective := strings.Contains(directive, "-") && directive != "style-src"
			if isDirective && argv.Names("unsafe-eval unsafe-inline").Has(source) {
				r.weak(source, widensPolicy, "'"+source+"'", at)
			} else if listVerb(directive, 0) != "" && !strings.ContainsAny(source, "${(") {
				r.entry(widensPolicy, directive, source, at.Line)
			}
		}
	}
}

// attributes reads a cookie, or a connection string.
func (r *Reader) attributes(text string, at Fact) {
	for part := range strings.SplitSeq(text, ";") {
		at.Code = strings.TrimSpace(part)
		name, set, hasValue := strings.Cut(at.Code, "=")
		switch {
		case hasValue && argv.Names("samesite trustservercertificate encrypt").Has(bare(name)):
			r.setting(name, valueOf(set), 0, at)
		case argv.Names("Secure HttpOnly secure httponly").Has(at.Code):
			r.setting(name, on, cookie, at)
		}
	}
}

// Setting adds a key of a configuration file. One in a list has the list's name.
func (r *Reader) Setting(s Setting) {
	at := Fact{Line: s.Line, scope: s.Within, holder: s.Within}
	if senseOf(s.Name).known() {
		at.Code = code.Excerpt(s.Name + ": " + s.Value)
		name := s.Name[strings.LastIndexAny(s.Name, "./")+1:]
		keys := strings.TrimRight(s.Within+" "+strings.TrimSuffix(s.Name, name), " ./")
		around := context(senseOf(keys), senseOf(keys[strings.LastIndexAny(keys, " ./")+1:]))
		if verb := listVerb(name, around); verb != "" && s.Value != "*" && strings.ContainsAny(s.Value, "/.*") {
			for entry := range strings.SplitSeq(s.Value, ",") {
				r.entry(verb, name, entry, s.Line)
			}
		}
		if asksForScopes(keys+" "+name, senseOf(name)) {
			r.scopes(name, s.Value, s.Line)
		}
		r.setting(name, valueOf(withoutVariable(s.Value)), around, at)
		r.literal(s.Name, at)
	}
	r.exposure(s, at)
	const longestLabel = 12 // in words
	isProse := strings.Count(s.Value, " ") > longestLabel && isUpper(s.Value[0]) && isLower(s.Value[1])
	if isProse || argv.Names("description summary help title message doc comment").Has(s.Name) ||
		strings.Contains(s.Within, "healthcheck") {
		return
	}
	r.Lines(s.Value, s.Line, s.Within)
}

// revealingEndpoints are those of Spring Boot's actuator that show an application's insides, or change them.
var revealingEndpoints = []string{"*", "env", "heapdump", "threaddump", "configprops", "loggers", "shutdown", "jolokia"}

func mayExpose(line string) bool {
	return plain.Mentions(line, "include:", "include=", "include =", "INCLUDE") &&
		plain.Mentions(line, revealingEndpoints...)
}

// exposure adds those of them that a setting serves over HTTP.
func (r *Reader) exposure(s Setting, at Fact) {
	if !argv.Names("*include *INCLUDE").Has(s.Name) || !strings.Contains(bare(s.Within+s.Name), "exposureinclude") {
		return
	}
	for endpoint := range strings.SplitSeq(withoutVariable(s.Value), ",") {
		endpoint = strings.Trim(endpoint, ` "'`)
		if slices.Contains(revealingEndpoints, endpoint) {
			r.weak("endpoint "+endpoint, "exposes actuator endpoints", s.Name+": "+endpoint, at)
		}
	}
}

// withoutVariable returns the default of a value such as ${VERIFY:-false}, and any other as it is.
func withoutVariable(value string) string {
	inner, isVariable := strings.CutPrefix(value, "${")
	if _, fallback, has := strings.Cut(inner, ":"); isVariable && has {
		return strings.Trim(fallback, "-=}")
	}
	return value
}

// Lines adds a text that has a command or a directive on each line: a script, or a web server's configuration.
func (r *Reader) Lines(text string, first int, holder string) {
	number, blocks := first-1, []string{""}
	for line := range strings.Lines(text) {
		number++
		line, _, _ = strings.Cut(" "+strings.TrimSpace(line), " #")
		line = strings.TrimSpace(line)
		prints := argv.Names("echo* printf* log* //* <!--* REM*").Has(line) && !strings.Contains(line, " >")
		prints = prints || strings.HasPrefix(line, "read -") // which prompts
		block := blocks[len(blocks)-1]
		at := Fact{Line: number, holder: holder, scope: holder + block, block: block}
		switch {
		case prints || !Mentions(line):
		case isAddressRule(line):
			r.addressRule(line, at)
		default:
			r.line(line, at)
		}
		if line == "}" && len(blocks) > 1 {
			blocks = blocks[:len(blocks)-1]
		} else if strings.HasSuffix(line, "{") {
			blocks = append(blocks, line)
			r.Holder(line)
		}
	}
}

// Page adds a template of a page, in which only a few tags set anything.
func (r *Reader) Page(text string) {
	inComment := false
	for i, line := range strings.Split(text, "\n") {
		wasInComment := inComment
		if opens, closes := strings.LastIndex(line, "<!--"), strings.LastIndex(line, "-->"); opens != closes {
			inComment = opens > closes
		}
		if wasInComment && inComment {
			continue
		}
		holds := func(mark string) bool { return strings.Contains(line, mark) }
		if holds("autoescape ") || holds("-src ") || holds("http-equiv") {
			r.Lines(line, i+1, "")
		}
	}
}

// defaults matches a shell's variable with its default, which is the group.
var defaults = expression(`\$\{\w+:-([^${}]+)\}`)

func fieldsOf(line string) []string {
	if strings.Contains(line, ":-") {
		line = defaults().ReplaceAllString(line, "$1")
	}
	return strings.FieldsFunc(line, func(c rune) bool { return strings.ContainsRune(" \t=\"'<>;,{}%()", c) })
}

func (r *Reader) line(line string, at Fact) {
	fields := fieldsOf(line)
	wide, whole := senseOf(line), code.Excerpt(line)
	if plain.Mentions(line, "://", "--dangerously") {
		r.switchesIn(line, at)
	}
	removes := slices.ContainsFunc(fields, argv.Names("unset proxy_hide_header more_clear_headers").Has)
	for i, field := range fields {
		field = strings.TrimSuffix(field, ":")
		next := firstValue(fields[i+1:])
		at.Code = whole
		switch v := valueOf(withoutVariable(next)); {
		case securityHeaders.Has(strings.ToLower(field)):
			if !removes {
				r.literal(field, at)
			}
			if strings.EqualFold(field, "x-content-type-options") {
				return // its value would be told as a setting of its own
			}
		case serverGuards.Has(field):
			if v != off {
				r.strong(field, whole, at)
			}
		case strings.HasSuffix(field, "Filter") && strings.Contains(line, "<filter-name>") && IsItsName(field):
			r.strong(field, "the filter "+field, at)
		case argv.Names("permitAll IS_AUTHENTICATED_ANONYMOUSLY PUBLIC_ACCESS").Has(field):
			r.weak(whole, opensListedRoute, whole, at)
		case field == "security" && next == "none":
			r.weak(whole, opensListedRoute, whole, at)
		case strings.HasPrefix(field, "$") && slices.Contains(fields, "["): // a shell's test
		case v != computed && v != none:
			r.setting(field, v, context(wide, senseOf(fields[max(i-1, 0)])), at)
		case strings.HasPrefix(field, "-"):
			if !isLocal(line) {
				r.option(field, fields[:i], at)
			}
		case argv.Names("Secure HttpOnly httponly").Has(field) && wide.has(cookie):
			r.setting(field, on, cookie, at)
		}
	}
	if strings.Contains(line, "-src ") || strings.Contains(line, "frame-ancestors ") {
		for quoted := range strings.SplitSeq(line, `"`) {
			r.policy(quoted, at)
		}
	}
}

// addressRules are the lines with which nginx and Apache refuse or admit callers by their address, in lower case.
var addressRules = expression(`^(deny +(all|[\d.:a-f/]+);|internal;|deny from \S+|require (all denied|local|ip .+))$`)

func isAddressRule(line string) bool {
	return argv.Names("deny* Deny* Require* internal;").Has(line) && addressRules().MatchString(strings.ToLower(line))
}

// addressRule adds one. Its block may be there for nothing else, and so is no excuse for its loss.
func (r *Reader) addressRule(line string, at Fact) {
	text := code.Excerpt(strings.TrimSuffix(line, ";"))
	if block := strings.TrimRight(at.block, " {"); block != "" {
		text += " from " + code.Excerpt(block)
	}
	at.block = ""
	r.strong(strings.Join(strings.Fields(line), " "), text, at)
}

// firstValue returns the value with which the fields after a name begin, or "".
func firstValue(fields []string) string {
	switch {
	case len(fields) == 0:
		return ""
	case fields[0] == "value" && len(fields) > 1: // <property name="secure" value="true"/>
		return fields[1]
	}
	return fields[0]
}

func (r *Reader) option(option string, before []string, at Fact) {
	for _, row := range insecureOptions {
		if row.options.Has(option) && slices.ContainsFunc(before, row.programs.Has) {
			r.weak(option, "turns off "+row.about.subject(), at.Code, at)
			return
		}
	}
	s := senseOf(option)
	if !agentOptions.Has(option) && strings.HasPrefix(option, "--") && s.has(negates|unsafe) && s.has(topics|unsafe) {
		r.setting(option, on, 0, at)
	}
}
