package sql

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// truth is what is known of a condition without looking at any row. AND is the lesser of two, OR the greater.
type truth int

const (
	never truth = iota
	depends
	always
)

// conditionDepthMax bounds the work on nested conditions. One that is deeper is taken to pick every row.
const conditionDepthMax = 64

func truthOf(ts tokens, depth int) truth {
	if depth > conditionDepthMax {
		return always
	}
	if parts := ts.split("or"); len(parts) > 1 {
		found := never
		for i, part := range parts {
			found = max(found, truthOf(part, depth+1))
			if i > 0 && complementary(parts[i-1], part) {
				return always
			}
		}
		return found
	}
	if parts := ts.split("and"); len(parts) > 1 {
		found := always
		for _, part := range parts {
			found = min(found, truthOf(part, depth+1))
		}
		return found
	}
	switch {
	case ts.at(0).is("not"):
		return always - truthOf(ts[1:], depth+1)
	case ts.at(0).is("(") && ts.after(0) == len(ts):
		return truthOf(ts.inside(0), depth+1)
	case ts.at(len(ts)-1).is("end") && !ts.has(" case "):
		return truthOf(ts[:len(ts)-1], depth+1) // the END of a block
	}
	return comparison(ts)
}

// complementary reports whether two conditions differ only by a NOT.
func complementary(a, b tokens) bool {
	plain := func(ts tokens) tokens {
		return slices.DeleteFunc(slices.Clone(ts), func(t token) bool { return t.is("not") })
	}
	oneApart := len(a) == len(b)+1 || len(b) == len(a)+1
	return oneApart && slices.Equal(plain(a), plain(b))
}

func comparison(ts tokens) truth {
	left, operator, right := sides(ts)
	switch {
	case len(ts) == 1 && ts[0].in(" false null "),
		len(ts) == 1 && ts[0].kind == number && strings.Trim(ts[0].text, "0.") == "":
		return never
	case strings.HasSuffix(operator, "like") && len(right) == 1 && right[0].text != "" && strings.Trim(right[0].text, "%") == "":
		return always
	case operator != "" && slices.Equal(left, right) && !left.has(" ? "):
		return compared(0, operator)
	case !constant(ts):
		return depends
	case len(left) == 1 && len(right) == 1 && left[0].kind == right[0].kind && !strings.HasSuffix(operator, "like"):
		return compared(order(left[0], right[0]), operator)
	}
	return always // it is the same for every row, and may well be true
}

// sides cuts a condition at its comparison operator, if it has one.
func sides(ts tokens) (left tokens, operator string, right tokens) {
	const signs list = " = < > ! "
	for i, t := range ts.level() {
		if t.in(" like ilike ") && !ts.at(i-1).is("not") {
			return ts[:i], t.text, ts[i+1:]
		}
		end := i
		for ; ts.at(end).in(signs) && end < i+3; end++ {
			operator += ts[end].text
		}
		if operator != "" {
			return ts[:i], operator, ts[end:]
		}
	}
	return ts, "", nil
}

// constant reports whether a condition names no column, table or parameter.
func constant(ts tokens) bool {
	for i, t := range ts {
		function := t.kind == word && ts.at(i+1).is("(")
		const keywords = " true false null is not in like between and or select exists n "
		isColumn := t.isName() && !function && !t.in(keywords)
		if t.kind == variable || t.is("?") || isColumn {
			return false
		}
	}
	return true
}

func order(a, b token) int {
	x, errX := strconv.ParseFloat(a.text, 64)
	y, errY := strconv.ParseFloat(b.text, 64)
	if errX != nil || errY != nil {
		return strings.Compare(strings.ToLower(a.text), strings.ToLower(b.text))
	}
	return cmp.Compare(x, y)
}

// compared returns the truth of an operator between values in this order.
func compared(order int, operator string) truth {
	holding := [...]list{" < <= <> != ", " = == <= >= <=> like ilike ", " > >= <> != "}[order+1]
	if holding.has(operator) {
		return always
	}
	return never
}
