package trailer

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"gitvow/findings"
	"gitvow/findings/seal"
)

// Gitvow-Seen and Gitvow-Reworks add to a seal. Each has a version, the seal's hash, and one value or more.
const (
	additionVersion = "1"
	additionFields  = 3
	digestDigits    = 16
)

// addition is such a trailer that has not been given to its seal yet.
type addition struct {
	names  string // the hash of the seal; empty if the trailer is malformed
	lines  Span
	giveTo func(*Entry)
}

// sealHash names a seal, and through that its decision.
func sealHash(sealLine string) string {
	sum := sha256.Sum256([]byte(sealLine))
	return hex.EncodeToString(sum[:len(lineHash{})])
}

func seenLines(sealLine string, seen findings.Seen) []string {
	if seen == (findings.Seen{}) {
		return nil
	}
	unnamed := noField
	if seen.Unnamed != 0 {
		unnamed = seen.Unnamed.Hex()
	}
	return fold([]string{keySeen, additionVersion, sealHash(sealLine), unnamed}, strings.Fields(seen.Marks))
}

func reworksLines(sealLine, reworks string) []string {
	if reworks == "" {
		return nil
	}
	return fold([]string{keyReworks, additionVersion, sealHash(sealLine)}, strings.Fields(reworks))
}

// readAddition returns a trailer's values, or none if it is malformed. All but the first have so many hex digits.
func (p *parser) readAddition(at, digits int) (found addition, values []string) {
	allHex := func(words []string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return !isHex(word, digits) })
	}
	fields, lines := p.fields(at, additionFields)
	for reach := p.reach(at); lines.End < reach && allHex(p.lines[lines.End].words()); lines.End++ {
		fields = append(fields, p.lines[lines.End].words()...)
	}
	if len(fields) < additionFields || fields[0] != additionVersion || !allHex(fields[additionFields:]) {
		return malformed(at), nil
	}
	return addition{names: fields[1], lines: lines}, fields[2:]
}

func malformed(at int) addition { return addition{lines: Span{at, at + 1}} }

func (p *parser) readSeen(at int) addition {
	found, values := p.readAddition(at, seal.MarkDigits)
	if values == nil {
		return found
	}
	if values[0] != noField && !isHex(values[0], digestDigits) {
		return malformed(at)
	}
	digest, _ := strconv.ParseUint(values[0], 16, 64) // zero for noField
	seen := findings.Seen{Unnamed: findings.Digest(digest), Marks: strings.Join(values[1:], " ")}
	found.giveTo = func(e *Entry) { e.Seen, e.SeenLines = seen, found.lines }
	return found
}

func (p *parser) readReworks(at int) addition {
	found, values := p.readAddition(at, digestDigits)
	if values == nil || !isHex(values[0], digestDigits) {
		return malformed(at)
	}
	found.giveTo = func(e *Entry) { e.Reworks, e.ReworksLines = strings.Join(values, " "), found.lines }
	return found
}

// pairAdditions gives each trailer of one kind to the first entry whose seal it names and that has none yet.
func (p *parser) pairAdditions(additions []addition) {
	if len(additions) == 0 {
		return
	}
	waiting := map[string][]*Entry{}
	for i := range p.record.Entries {
		if entry := &p.record.Entries[i]; entry.Seal != nil {
			var words []string
			for _, l := range p.lines[entry.SealLines.Start:entry.SealLines.End] {
				words = append(words, l.words()...)
			}
			name := sealHash(strings.Join(words, " "))
			waiting[name] = append(waiting[name], entry)
		}
	}
	for _, found := range additions {
		entries := waiting[found.names]
		if len(entries) == 0 {
			p.record.Strays = append(p.record.Strays, found.lines)
			continue
		}
		found.giveTo(entries[0])
		waiting[found.names] = entries[1:]
	}
}
