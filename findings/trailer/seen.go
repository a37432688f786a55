package trailer

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gitvow/findings"
	"gitvow/findings/seal"
)

const (
	seenVersion = "1"
	seenFields  = 3 // before the marks
)

// foundSeen is a Gitvow-Seen trailer that has not been given to its seal yet.
type foundSeen struct {
	findings.Seen
	names string // the hash of the seal; empty if the trailer is malformed
	lines Span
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
		unnamed = fmt.Sprintf("%016x", uint64(seen.Unnamed))
	}
	return fold([]string{keySeen, seenVersion, sealHash(sealLine), unnamed}, strings.Fields(seen.Marks))
}

func allMarks(words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !isHex(word, seal.MarkDigits) })
}

func (p *parser) readSeen(at int) {
	fields, lines := p.fields(at, seenFields)
	if len(fields) < seenFields {
		p.seen = append(p.seen, foundSeen{lines: Span{at, at + 1}})
		return
	}
	for reach := p.reach(at); lines.End < reach && allMarks(p.lines[lines.End].words()); lines.End++ {
		fields = append(fields, p.lines[lines.End].words()...)
	}
	unnamed, marks := fields[2], fields[seenFields:]
	wellFormed := unnamed == noField || isHex(unnamed, 16)
	if fields[0] != seenVersion || !wellFormed || !allMarks(marks) {
		p.seen = append(p.seen, foundSeen{lines: Span{at, at + 1}})
		return
	}
	digest, _ := strconv.ParseUint(unnamed, 16, 64) // zero for noField
	seen := findings.Seen{Unnamed: findings.Digest(digest), Marks: strings.Join(marks, " ")}
	p.seen = append(p.seen, foundSeen{Seen: seen, names: fields[1], lines: lines})
}

// pairSeen gives each Gitvow-Seen to the first entry whose seal it names and that has none yet.
func (p *parser) pairSeen() {
	if len(p.seen) == 0 {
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
	for _, found := range p.seen {
		entries := waiting[found.names]
		if len(entries) == 0 {
			p.record.Strays = append(p.record.Strays, found.lines)
			continue
		}
		entries[0].Seen, entries[0].SeenLines = found.Seen, found.lines
		waiting[found.names] = entries[1:]
	}
}
