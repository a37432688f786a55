// Package sql says how much harm a piece of SQL can do.
//
// Nothing says which database will run it, so the text is read as PostgreSQL,
// MySQL, SQLite and T-SQL would each read it, and the worst reading decides. A
// policy may allow whatever is classed as read, so that class is given only to
// statements and functions that are known not to write.
package sql

import (
	"fmt"
	"slices"
	"strings"

	"gitvow/findings/redact"
	"gitvow/gate/risk"
)

// Limits past which text is reported as unparsed.
const (
	sizeMax    = 16 << 20
	nestingMax = 3 // SQL in a string in SQL
)

// Analyze returns the worst that the text can do, counting the shapes that exhaust a server or mark an injection.
func Analyze(text string) risk.Assessment { return analysis{shapes: true}.text(text) }

// Damage is Analyze without those shapes: what the text can do to data that is meant to last.
func Damage(text string) risk.Assessment { return analysis{}.text(text) }

type analysis struct {
	shapes  bool
	nesting int
}

// reading is what one dialect makes of a text.
type reading struct {
	whole risk.Assessment
	// start covers the statements before the first that the dialect would reject.
	start  risk.Assessment
	faulty bool // the dialect cannot even split the text into tokens
}

// text combines the dialects' readings. Where some dialect can read the whole
// text, another's reading counts only as far as its server would get.
func (a analysis) text(text string) risk.Assessment {
	if len(text) > sizeMax {
		return unparsed(fmt.Sprintf("is longer than %d MiB", sizeMax>>20))
	}
	if a.nesting > nestingMax {
		return unparsed("nests SQL in strings too deeply")
	}
	text = strings.TrimPrefix(text, "\ufeff")
	var readings []reading
	for _, d := range []dialect{postgres, mysql, sqlite, tsql} {
		readings = append(readings, a.read(text, d))
	}
	someClean := slices.ContainsFunc(readings, func(r reading) bool { return !r.faulty })
	var worst risk.Assessment
	for _, r := range readings {
		if r.faulty && someClean {
			r.whole = r.start
		}
		worst = worse(worst, r.whole)
	}
	worst.Part = redact.Clip(worst.Part, partMax)
	return risk.Worse(worst, risk.Assessment{Reason: "holds no statement"})
}

const partMax = 200

func (a analysis) read(text string, d dialect) reading {
	var r reading
	b := batch{analysis: a}
	stopped := false
	for s := range statements(text, d) {
		found := b.statement(s)
		found.Part = s.source
		r.faulty = r.faulty || s.fault != ""
		isUnknown := found.Unparsed && found.Reason == unknownStatement
		stopped = stopped || s.fault != "" || isUnknown
		r.whole = worse(r.whole, found)
		if !stopped {
			r.start = r.whole
		}
	}
	return r
}

// worse is risk.Worse, except that the reason why something is unparsed outranks that of a read.
func worse(a, b risk.Assessment) risk.Assessment {
	found := risk.Worse(a, b)
	for _, side := range []risk.Assessment{b, a} {
		if side.Unparsed && found.Level <= risk.Read {
			found.Reason, found.Part = side.Reason, side.Part
		}
	}
	return found
}

const unknownStatement = "is not a statement that gitvow knows"

func unparsed(reason string) risk.Assessment { return risk.Assessment{Reason: reason, Unparsed: true} }

func reads() risk.Assessment { return risk.Assessment{Level: risk.Read, Reason: "only reads"} }

func writes(reason string) risk.Assessment { return risk.Assessment{Level: risk.Write, Reason: reason} }

func destructive(reason string) risk.Assessment {
	return risk.Assessment{Level: risk.Destructive, Reason: reason}
}

func dangerous(reason string) risk.Assessment {
	return risk.Assessment{Level: risk.Dangerous, Reason: reason}
}
