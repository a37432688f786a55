package trailer

import (
	"crypto/sha256"
	"slices"
	"strings"

	"gitvow/findings"
)

// Record is what gitvow has written into one commit message.
type Record struct {
	Session  string   // the first Gitvow-Session
	Agent    string   // the first Gitvow-Agent
	Revisits []string // commit ids, possibly abbreviated
	Entries  []Entry  // in the message's order
	// Strays are the seals, and the additions to them, that are malformed or name no decision in the message.
	Strays []Span

	newestFirst bool
}

// NewestFirst returns the entries from the latest answer to the earliest. Most
// messages list them the other way round, but "git merge --squash" quotes its newest commit first.
func (r Record) NewestFirst() []Entry {
	if r.newestFirst || len(r.Entries) < 2 {
		return r.Entries
	}
	entries := slices.Clone(r.Entries)
	slices.Reverse(entries)
	return entries
}

// Entry is one decision. A decision line that several seals name is one entry for each.
type Entry struct {
	findings.Decision
	Seal *Seal         // nil unless a seal names exactly this decision
	Seen findings.Seen // zero unless a Gitvow-Seen names the seal
	// Reworks is as in findings.Answer, and empty unless a Gitvow-Reworks names the seal.
	Reworks string
	// Broken says that the seal after the decision does not name it: one of them was edited.
	Broken bool

	Lines        Span
	SealLines    Span // empty without a Seal
	SeenLines    Span
	ReworksLines Span
}

// Span is the lines Start up to but excluding End, counted from zero.
type Span struct{ Start, End int }

// Answer returns the entry as an answer, with whatever its seal says.
func (e Entry) Answer() findings.Answer {
	answer := findings.Answer{Decision: e.Decision}
	if e.Seal != nil {
		answer.Via, answer.Change, answer.Seen, answer.Reworks = e.Seal.Via, e.Seal.Change, e.Seen, e.Reworks
	}
	return answer
}

// Parse reads the trailers of gitvow and of the Python gitvow from any
// paragraph of a message, indented, bulleted or rewrapped. It never fails:
// what it cannot read is not a trailer.
func Parse(message string) Record {
	if !strings.Contains(message, Prefix) {
		return Record{}
	}
	p := parser{lines: splitLines(message)}
	for i := range p.lines {
		p.read(i)
	}
	p.pair()
	p.pairAdditions(p.seen)
	p.pairAdditions(p.reworks)
	p.record.newestFirst = strings.Contains(message, "\ncommit ") && strings.Contains(message, "\nAuthor: ")
	return p.record
}

type parser struct {
	lines     []line
	record    Record
	decisions []pending
	seals     []foundSeal
	seen      []addition
	reworks   []addition
}

// pending is a decision trailer whose end is not known yet.
type pending struct {
	choice findings.Choice
	reach  Span // its first line and all that could continue it
	sealed []Entry
	broken bool
}

type foundSeal struct {
	Seal
	names lineHash
	valid bool
	lines Span
	after int // how many decisions come before it
}

func (p *parser) read(at int) {
	switch key := p.lines[at].key; key {
	case "":
	case keySession:
		if fields, _ := p.fields(at, 1); len(fields) > 0 && p.record.Session == "" {
			p.record.Session = fields[0]
		}
	case keyAgent:
		if words := p.lines[at].words(); len(words) > 1 && p.record.Agent == "" {
			p.record.Agent = words[1]
		}
	case keyRevisits:
		const shortest, longest = 7, 64
		if fields, _ := p.fields(at, 1); len(fields) > 0 {
			if id := strings.ToLower(fields[0]); len(id) >= shortest && len(id) <= longest && isHex(id, len(id)) {
				p.record.Revisits = append(p.record.Revisits, id)
			}
		}
	case keySeal:
		p.readSeal(at)
	case keySeen:
		p.seen = append(p.seen, p.readSeen(at))
	case keyReworks:
		p.reworks = append(p.reworks, p.readReworks(at))
	default:
		for _, known := range decisionKeys {
			if known.key == key {
				p.decisions = append(p.decisions, pending{choice: known.choice, reach: Span{at, p.reach(at)}})
			}
		}
	}
}

func (p *parser) readSeal(at int) {
	fields, lines := p.fields(at, sealFields)
	found := foundSeal{lines: lines, after: len(p.decisions)}
	if found.names, found.Seal, found.valid = parseSeal(fields); !found.valid {
		found.lines.End = at + 1
	}
	p.seals = append(p.seals, found)
}

// reach returns the end of the lines that could continue the trailer that starts at a line.
func (p *parser) reach(at int) int {
	const mostLines = 100 // far more than the longest reason folds into
	end := at + 1
	for end < min(len(p.lines), at+mostLines) && p.lines[end].key == "" && p.lines[end].text != "" {
		end++
	}
	return end
}

// fields returns a trailer's words, from further lines too while it has fewer than want.
func (p *parser) fields(at, want int) ([]string, Span) {
	fields, end := p.lines[at].words()[1:], at+1
	for reach := p.reach(at); len(fields) < want && end < reach; end++ {
		fields = append(fields, p.lines[end].words()...)
	}
	return fields, Span{at, end}
}

// ending is one place at which a decision may end.
type ending struct{ decision, end int }

// endings maps the hash of every way to end every answer to those endings, in the message's order.
func (p *parser) endings() map[lineHash][]ending {
	if len(p.seals) == 0 {
		return nil
	}
	endings := map[lineHash][]ending{}
	hash := sha256.New()
	var sum [sha256.Size]byte
	for i, d := range p.decisions {
		if !Answered(d.choice) {
			continue
		}
		hash.Reset()
		for at := d.reach.Start; at < d.reach.End; at++ {
			_, _ = hash.Write([]byte(strings.Join(p.lines[at].words(), " "))) // hashes never fail
			name := lineHash(hash.Sum(sum[:0]))
			endings[name] = append(endings[name], ending{i, at + 1})
			_, _ = hash.Write([]byte{' '})
		}
	}
	return endings
}

// pair gives each seal to the nearest decision that it names, and lists the entries.
func (p *parser) pair() {
	endings, read := p.endings(), map[ending]Entry{}
	for _, found := range p.seals {
		named := endings[found.names]
		if !found.valid || len(named) == 0 {
			p.record.Strays = append(p.record.Strays, found.lines)
			if found.after > 0 {
				p.decisions[found.after-1].broken = true
			}
			continue
		}
		next, _ := slices.BinarySearchFunc(named, found.after, func(e ending, after int) int {
			return e.decision - after
		})
		nearest := named[max(next-1, 0)]
		d := &p.decisions[nearest.decision]
		entry, known := read[nearest]
		if !known {
			entry = p.entry(d.choice, Span{d.reach.Start, nearest.end})
			read[nearest] = entry
		}
		entry.Seal, entry.SealLines = &found.Seal, found.lines
		d.sealed = append(d.sealed, entry)
	}
	for _, d := range p.decisions {
		if len(d.sealed) > 0 {
			p.record.Entries = append(p.record.Entries, d.sealed...)
		} else if entry := p.unsealed(d); entry.Finding != "" {
			entry.Broken = d.broken && Answered(d.choice)
			p.record.Entries = append(p.record.Entries, entry)
		}
	}
}

func (p *parser) entry(choice findings.Choice, lines Span) Entry {
	words := p.lines[lines.Start].words()[1:]
	for _, l := range p.lines[lines.Start+1 : lines.End] {
		words = append(words, l.words()...)
	}
	decision := decisionOf(words)
	decision.Choice = choice
	return Entry{Decision: decision, Lines: lines}
}

// decisionOf applies the Python gitvow's grammar: the finding is the shortest
// prefix after which the rest is "by X", "scope=X", "to=X" and ": reason", each optional.
func decisionOf(words []string) findings.Decision {
	for end := 1; end < len(words); end++ {
		if strings.HasSuffix(words[end-1], ":") {
			return findings.Decision{
				Finding: strings.TrimSuffix(strings.Join(words[:end], " "), ":"),
				Reply:   findings.Reply{Reason: strings.Join(words[end:], " ")},
			}
		}
		if decision, ok := fieldsOf(words[end:]); ok {
			decision.Finding = strings.Join(words[:end], " ")
			return decision
		}
	}
	return findings.Decision{Finding: strings.Join(words, " ")}
}

// fieldsOf reads the words after a finding, and reports whether they are nothing but fields.
func fieldsOf(words []string) (d findings.Decision, ok bool) {
	for _, field := range [...]struct {
		prefix string
		value  *string
	}{{"", &d.By}, {"scope=", &d.Scope}, {"to=", &d.To}} {
		if field.prefix == "" {
			if len(words) < 2 || words[0] != "by" {
				continue
			}
			words = words[1:]
		}
		value, found := strings.CutPrefix(words[0], field.prefix)
		if !found || value == "" {
			continue
		}
		value, hasReason := strings.CutSuffix(value, ":")
		*field.value, words = value, words[1:]
		if hasReason || len(words) == 0 {
			d.Reason = strings.Join(words, " ")
			return d, true
		}
	}
	return findings.Decision{}, false
}
