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
	{"password passwords", "min minimum", true},
	{"bcrypt pbkdf2 argon2 salt hash", "rounds cost iterations", true},
	{"login signin password otp totp mfa pin lockout failed auth", "attempts tries", false},
	{"session jwt token otp invite invitation reset", "ttl lifetime age expiry expire expires expiration", false},
	{"ratelimit limiter throttle rate", "max limit", false},
}

// otherNumbers are in the name of a number that only stands beside one of those.
const otherNumbers argv.Names = "cache cached window period buffer interval delay retry retries timeout count usage " +
	"context model output sample frame status"

// quantities matches a number, or a product such as 60 * 60 * 24.
var quantities = expression(`\b\d[\d_]*( *\* *\d[\d_]*)*\b`)

// Bound is a line that sets a number which protects.
type Bound struct {
	around  []string // what stands before, between and after its numbers
	numbers []string
	isFloor bool
}

// BoundOf returns a line as a bound, if it is one.
func BoundOf(line string) (Bound, bool) {
	const longest = 160
	if len(line) > longest || !strings.ContainsAny(line, "123456789") || !mayBound(strings.ToLower(line)) {
		return Bound{}, false
	}
	words := rules.Words(line)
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
	line, _, _ = strings.Cut(line, " //")
	line, _, _ = strings.Cut(line, " #")
	line = strings.TrimSpace(line)
	return Bound{quantities().Split(line, -1), quantities().FindAllString(line, -1), isFloor}
}

func product(quantity string) float64 {
	all := 1.0
	for factor := range strings.SplitSeq(strings.ReplaceAll(quantity, "_", ""), "*") {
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
		if product(now) == product(was) || len(lead) == 0 {
			continue
		}
		name := strings.Trim(lead[len(lead)-1], `{("'`)
		isLower := product(now) < product(was)
		if isLower != b.isFloor || slices.ContainsFunc(rules.Words(name), otherNumbers.Has) {
			continue
		}
		if isLower {
			return "lowers " + name + " from " + was + " to " + now
		}
		return "raises " + name + " from " + was + " to " + now
	}
	return ""
}

func mayBound(lower string) bool {
	return plain.Mentions(lower,
		"min", "round", "cost", "iterat", "attempt", "tries", "ttl", "lifetime", "age", "expir", "max", "limit")
}
