package signals

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/findings/redact"
	"gitvow/gate/signals/code"
)

// signal is a findings.Signal before it is given its rule and made safe to show.
type signal struct {
	title string
	line  int
	key   string // the title, if empty
}

func (s signal) of(rule string, in *file) findings.Signal {
	const longestTitle = 160
	title := plain.Clip(plain.Line(in.redact(s.title)), longestTitle)
	return findings.Signal{Rule: rule, Title: title, Line: max(s.line, 1), Key: cmp.Or(s.key, s.title)}
}

// quote makes code fit into a title.
func quote(code string) string { return quoteWith(redact.Text, code) }

// quote is the function quote for a piece of the file, which loses less if that is a program.
func (f *file) quote(code string) string { return quoteWith(f.redact, code) }

func quoteWith(withoutSecrets func(string) string, code string) string {
	const longest = 80
	return plain.Clip(withoutSecrets(strings.Join(strings.Fields(code), " ")), longest)
}

// redact takes the secrets out of a text that quotes the file.
func (f *file) redact(text string) string {
	if slices.Contains(code.Applications, code.LanguageOf(f.path)) {
		return redact.Code(text)
	}
	return redact.Text(text)
}

// fact is one piece of a file that matters, such as a statement or a key with its value.
// Its text leaves out whatever is harmless: comments, layout, its position.
type fact struct {
	text string
	line int
}

// reading is what a change in a sensitive place comes to.
type reading struct {
	signals []signal
	// removed and added are all the facts that are not shown to be harmless, those behind the signals too.
	// Those of consecutive changes add up to those of their squash.
	removed, added []fact
	notes          []string // say why nothing could be named
}

// between returns the reading of a change from one list of facts to another, in any order.
func between(before, after []fact) reading {
	text := func(f fact) string { return f.text }
	return reading{removed: code.Without(before, after, text), added: code.Without(after, before, text)}
}

func (r *reading) add(other reading) {
	r.signals = append(r.signals, other.signals...)
	r.removed = append(r.removed, other.removed...)
	r.added = append(r.added, other.added...)
	r.notes = append(r.notes, other.notes...)
}

func (r reading) harmless() bool { return len(r.signals)+len(r.removed)+len(r.added) == 0 }

// firstLine returns where a reading's change begins, or 0.
func (f *file) firstLine(r reading) int {
	if r.firstAdded() == 0 && len(r.removed) > 0 && r.removed[0].line > 0 {
		return f.whereItStood(r.removed[0].line)
	}
	return r.firstAdded()
}

// standsAbove reports whether all of a change comes before a line of the old version, and one of the new.
func (r reading) standsAbove(oldLine, newLine int) bool {
	reaches := func(facts []fact, line int) bool {
		return slices.ContainsFunc(facts, func(f fact) bool { return f.line >= line })
	}
	return !reaches(r.removed, oldLine) && !reaches(r.added, newLine)
}

func (r reading) firstAdded() int {
	if len(r.added) == 0 {
		return 0
	}
	return r.added[0].line
}

// digest is the sum of the facts added, less that of the facts removed.
func (r reading) digest(path string) findings.Digest {
	sum := func(facts []fact) (total findings.Digest) {
		for _, f := range facts {
			hash := sha256.Sum256([]byte(path + "\x00" + f.text))
			total += findings.Digest(binary.BigEndian.Uint64(hash[:]))
		}
		return total
	}
	return sum(r.added) - sum(r.removed)
}

// opaque is the reading of a change that is known only by its two versions.
func (f *file) opaque(why string) reading {
	facts := func(v *version) []fact {
		if !v.exists {
			return nil
		}
		return []fact{{text: fmt.Sprint(v.entry)}}
	}
	return reading{removed: facts(f.old), added: facts(f.new), notes: []string{why}}
}

// movedOut is the reading of a file that leaves its sensitive place.
func (f *file) movedOut() reading {
	return reading{
		signals: []signal{{title: "moves the file to " + f.movedTo.path}},
		removed: []fact{{text: fmt.Sprint(f.old.entry)}},
	}
}

// joinFacts returns their texts, one to a line.
func joinFacts(facts []fact) string {
	var all strings.Builder
	for _, f := range facts {
		all.WriteString(f.text + "\n")
	}
	return all.String()
}
