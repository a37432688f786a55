package protection

import (
	"slices"
	"strconv"
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/rules"
)

// bounds are the numbers that protect. A line is one if it has a word of each list.
var bounds = []struct {
	subject, measure argv.Names
	isFloor          bool // a lower number protects less
}{
	{"password passwords", "min minimum required", true},
	{"bcrypt pbkdf2* argon2* scrypt salt hash password", "rounds cost iterations factor", true},
	{"bcrypt* pbkdf2* gensalt", "bcrypt* pbkdf2* gensalt", true},
	{"gen", "salt", true},
	{"hsts", "seconds age", true},
	{"config", "stretches", true},
	{"lockout cooloff unlock", "time duration minutes seconds span in", true},
	{"axes lockout login signin", "failure failures threshold limit", false},
	{"login signin password otp totp mfa pin lockout failed auth verification maximum", "attempts tries", false},
	{"session jwt token otp invite invitation reset", "ttl lifetime age expiry expire expires expiration", false},
	{"ratelimit limiter throttle rate", "max limit", false},
}

// otherNumbers are in the name of a number that only stands beside one of those.
const otherNumbers argv.Names = "cache cached window period buffer interval delay retry retries timeout count usage " +
	"context model output sample frame status"

// quantities matches a number, a product such as 60 * 60 * 24, or a time such as 15m.
var quantities = expression(`\b\d[\d_]*( *\* *\d[\d_]*)*` +
	`([rsmhdwy]|\.(second|minute|hour|day|week|month|year)s?| *\* *time\.(Second|Minute|Hour))?\b`)

// otherFields matches a rule of Laravel's that names fields beside the one that it is about.
var otherFields = expression(`\b(required_\w+|same|different):[\w,]+`)

var versions = expression(`\d\.\d`)

// rates matches so many requests in a time, as Django REST framework has it.
var rates = expression(`['"]\d+/(sec|second|min|minute|hour|day)['"]`)

// units are in seconds, by how their names begin.
var units = []struct {
	start   string
	seconds float64
}{{"mo", 30 * 86400}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}, {"w", 7 * 86400}, {"y", 365 * 86400}}

// Bound is a line that sets a number which protects.
type Bound struct {
	line    string
	around  []string // what stands before, between and after its numbers
	numbers []string
	isFloor bool
}

// BoundOf returns a line as a bound, if it is one.
func BoundOf(line string) (Bound, bool) {
	const longest = 160
	line, _, _ = strings.Cut(line, " //")
	line, _, _ = strings.Cut(line, " #")
	if len(line) > longest || !strings.ContainsAny(line, "123456789") || !mayBound(strings.ToLower(line)) {
		return Bound{}, false
	}
	if versions().MatchString(line) {
		return Bound{}, false
	}
	if line[0] != '@' && rates().MatchString(line) { // a decorator's is told as a guard's
		return parseBound(line, false), true
	}
	words := rules.Words(otherFields().ReplaceAllString(line, ""))
	has := func(some argv.Names) bool { return slices.ContainsFunc(words, some.Has) }
	isLimiter := strings.Contains(line, "(") && has("limit limiter throttle") && has("max limit")
	if has(otherNumbers) && !isLimiter {
		return Bound{}, false
	}
	for _, row := range bounds {
		if has(row.subject) && has(row.measure) {
			return parseBound(line, row.isFloor), true
		}
	}
	return Bound{}, false
}

func parseBound(line string, isFloor bool) Bound {
	line = strings.TrimSpace(line)
	return Bound{line, quantities().Split(line, -1), quantities().FindAllString(line, -1), isFloor}
}

func product(quantity string) float64 {
	all := 1.0
	end := strings.LastIndexAny(quantity, "0123456789") + 1
	unit := strings.ToLower(strings.TrimPrefix(strings.TrimLeft(quantity[end:], " *."), "time."))
	for _, known := range units {
		if strings.HasPrefix(unit, known.start) {
			all = known.seconds
			break
		}
	}
	for factor := range strings.SplitSeq(strings.ReplaceAll(quantity[:end], "_", ""), "*") {
		n, _ := strconv.ParseFloat(strings.TrimSpace(factor), 64) // it holds only digits
		all *= n
	}
	return all
}

// Loosening words the change from an old bound, if it is one number that now protects less. Otherwise it returns "".
func (b Bound) Loosening(old Bound) (title string) {
	if !slices.Equal(b.around, old.around) {
		return ""
	}
	for i, now := range b.numbers {
		was := old.numbers[i]
		lead := strings.Fields(strings.TrimRight(b.around[i], ` =:(,>"'`))
		const longestLead = 3 // in words, without a sign
		isProse := len(lead) > longestLead && !strings.ContainsAny(b.around[i], "=(<>")
		if product(now) == product(was) || len(lead) == 0 || isProse {
			continue
		}
		name := strings.Trim(lead[len(lead)-1], `{("'`)
		isLower := product(now) < product(was)
		if isLower != b.isFloor || slices.ContainsFunc(rules.Words(name), otherNumbers.Has) || isPace(name) {
			continue
		}
		verb := "raises "
		if isLower {
			verb = "lowers "
		}
		if strings.HasSuffix(strings.TrimSpace(b.around[i]), ",") || bare(name) == "" { // an argument or an operand
			return verb + was + " to " + now + " in " + b.line
		}
		return verb + name + " from " + was + " to " + now
	}
	return ""
}

// isPace reports whether a name is that of the time between two requests, of which more is stricter.
func isPace(name string) bool { return MentionsRateLimit(name) && strings.HasSuffix(bare(name), "ms") }

func mayBound(lower string) bool {
	return plain.Mentions(lower,
		"min", "round", "cost", "iterat", "attempt", "tries", "ttl", "lifetime", "age", "expir", "max", "limit",
		"bcrypt", "pbkdf2", "salt", "factor", "stretches", "lock", "cooloff", "failure", "threshold",
		"hsts", "required", "/sec", "/hour", "/day")
}
