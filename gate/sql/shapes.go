package sql

import (
	"math"
	"strconv"
	"strings"
	"time"

	"gitvow/gate/risk"
)

// seriesMax is the number of rows from which a generate_series is huge.
const seriesMax = 1_000_000

// shape finds the statements that harm no data, yet exhaust a server or mark an injection.
func shape(ts tokens) risk.Assessment {
	// unlimited holds, for each open bracket, whether a CROSS JOIN in it still lacks a limit.
	unlimited, top := []bool{false}, false
	for i, t := range ts {
		next, depth := ts.at(i+1), len(unlimited)-1
		switch {
		case t.is("with") && next.is("recursive"):
			return dangerous("WITH RECURSIVE may never end")
		case t.is("union") && selects(ts[i+1:]):
			return dangerous("UNION SELECT is how injected SQL reads other tables")
		case t.is("waitfor"), t.isName() && next.is("(") && sleepers.has(t.text):
			return dangerous(strings.ToUpper(t.text) + " ties up a connection")
		case t.isName() && t.text == "generate_series" && seriesLength(ts.inside(i+1)) >= seriesMax:
			return dangerous("generate_series makes a million rows or more")
		case t.is("("):
			unlimited = append(unlimited, false)
		case t.is(")") && depth > 0:
			unlimited = append(unlimited[:depth-1], unlimited[depth-1] || unlimited[depth])
		case t.is("top") && ts.at(i-1).in(" select distinct "):
			top = true
		case t.is("cross") && next.is("join"):
			unlimited[depth] = !top
		case t.is("limit") && !next.in(" all null - "), t.is("fetch") && next.in(" first next "):
			unlimited[depth] = false
		}
	}
	if unlimited[0] {
		return dangerous("CROSS JOIN without LIMIT multiplies its tables")
	}
	return risk.Assessment{}
}

const sleepers list = " pg_sleep pg_sleep_for pg_sleep_until sleep benchmark "

func selects(ts tokens) bool {
	for ts.at(0).in(" all distinct ( ") {
		ts = ts[1:]
	}
	return ts.at(0).is("select")
}

// seriesLength returns how many rows generate_series makes of its arguments, or NaN if that depends on data.
func seriesLength(inside tokens) float64 {
	arguments := inside[:min(len(inside), expressionMax)].split(",")
	if len(arguments) < 2 {
		return math.NaN()
	}
	start, step := value(arguments[0]), 1.0
	if len(arguments) > 2 {
		step = value(arguments[2])
	}
	if math.IsNaN(start) && arguments[1].at(0).kind == number {
		start = 0
	}
	return math.Abs((value(arguments[1]) - start) / step)
}

// value works out a number, a product or a power, and gives dates and intervals in seconds. Anything else is NaN.
func value(ts tokens) float64 {
	if factors := ts.split("*"); len(factors) > 1 {
		return value(factors[0]) * value(ts[len(factors[0])+1:])
	}
	if terms := ts.split("^"); len(terms) > 1 {
		return math.Pow(value(terms[0]), value(terms[1]))
	}
	switch first := ts.at(0); {
	case first.is("-"):
		return -value(ts[1:])
	case first.is("("):
		return value(ts.inside(0))
	case first.in(" cast date timestamp timestamptz interval "):
		return value(ts[1:])
	case first.in(" power pow "):
		if arguments := ts.inside(1).split(","); len(arguments) == 2 {
			return math.Pow(value(arguments[0]), value(arguments[1]))
		}
	case first.kind == number || first.kind == literal:
		return literalValue(first.text)
	}
	return math.NaN()
}

func literalValue(text string) float64 {
	if date, err := time.Parse(time.DateOnly, text[:min(len(text), len(time.DateOnly))]); err == nil {
		return float64(date.Unix())
	}
	digits, unit, _ := strings.Cut(strings.ReplaceAll(text, "_", ""), " ")
	count, err := strconv.ParseFloat(digits, 64)
	seconds, known := secondsIn[strings.TrimSuffix(strings.ToLower(unit), "s")]
	if err != nil || !known {
		return math.NaN()
	}
	return count * seconds
}

var secondsIn = map[string]float64{"": 1, "microsecond": 1e-6, "millisecond": 1e-3, "second": 1, "minute": 60, "hour": 3600, "day": 86400}
