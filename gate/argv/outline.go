package argv

import (
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"unsafe"
)

// Reading a history asks the same few sets about millions of words, nearly all of which they lack.
// An outline turns those away without a scan. It is made when its set is first asked, in the time of a few scans.

var outlining atomic.Bool

// ExpectManyWords has sets outlined from now on. The hook asks most of its sets once, and would only lose by it.
func ExpectManyWords() { outlining.Store(true) }

// outline is a Bloom filter of a set's plain names, and of how its other names start or end.
type outline struct {
	set      Names
	initials Initials
	bits     [16]uint64
	loose    []string // the names that fix less than two bytes at an end, and so are not in the filter
	plain    []string
	patterns []string
}

// outlines is a hash table by the address of a set's text, which is nearly always a constant.
var outlines [1 << 12]atomic.Pointer[outline]

// shortestOutlined is the length of a set's text below which a scan is quicker.
const shortestOutlined = 7

func (n Names) firstPlace() uint64 {
	return uint64(uintptr(unsafe.Pointer(unsafe.StringData(string(n))))) * 0x9e3779b97f4a7c15 >> 52
}

// isOf reports whether an outline, which may be nil, was made from this very text.
func (o *outline) isOf(n Names) bool {
	return o != nil && len(o.set) == len(n) && unsafe.StringData(string(o.set)) == unsafe.StringData(string(n))
}

// Initials are the bytes with which a set's words may begin. They let a loop pass over most words without a call.
type Initials [4]uint64

var anyInitial = Initials{math.MaxUint64, math.MaxUint64, math.MaxUint64, math.MaxUint64}

// Initials returns those of the set, or more.
func (n Names) Initials() *Initials {
	if outlining.Load() {
		if o := n.outline(); o != nil {
			return &o.initials
		}
	}
	return &anyInitial
}

// Admit reports whether a word begins with one of them.
func (i *Initials) Admit(word string) bool { return word != "" && i[word[0]/64]&(1<<(word[0]%64)) != 0 }

// outline returns nil for a set that has no place in the table.
func (n Names) outline() *outline {
	const mostProbes = 8
	first := n.firstPlace()
	for probe := range uint64(mostProbes) {
		place := &outlines[(first+probe)%uint64(len(outlines))]
		known := place.Load()
		if known == nil {
			if !strings.Contains(string(n), " ") { // one name is as quickly scanned, and may be a piece of a file
				return nil
			}
			known = newOutline(n)
			place.Store(known)
		}
		if known.isOf(n) {
			return known
		}
	}
	return nil
}

func newOutline(n Names) *outline {
	o := &outline{set: n}
	for name := range strings.SplitSeq(string(n), " ") {
		if name == "" {
			continue
		}
		first, last := name[0], name[len(name)-1]
		o.initials[first/64] |= 1 << (first % 64)
		if first == '*' {
			o.initials = anyInitial
		}
		switch {
		case !strings.Contains(name, "*") && !strings.Contains(name[1:], "]"):
			o.add(wholeBit(name))
			o.plain = append(o.plain, name)
		case len(name) > 2 && first == '*' && last != '*':
			o.add(endBit(name))
			o.patterns = append(o.patterns, name)
		case len(name) > 2 && !strings.ContainsAny(name[:2], "*["):
			o.add(startBit(name))
			o.patterns = append(o.patterns, name)
		default:
			o.loose = append(o.loose, name)
		}
	}
	return o
}

// holds reports whether a word, which is not empty, is in the set.
func (o *outline) holds(word string) bool {
	if o.has(wholeBit(word)) && slices.Contains(o.plain, word) {
		return true
	}
	if len(o.loose) > 0 && anySpells(o.loose, word) {
		return true
	}
	if len(o.patterns) == 0 || len(word) < 2 {
		return false
	}
	mayMatch := o.has(startBit(word)) || o.has(endBit(word))
	return mayMatch && anySpells(o.patterns, word)
}

func anySpells(names []string, word string) bool {
	for _, name := range names {
		mayMatch := name[0] == word[0] || name[0] == '*'
		if mayMatch && spells(name, word) {
			return true
		}
	}
	return false
}

func (o *outline) add(bit uint)      { o.bits[bit/64%16] |= 1 << (bit % 64) }
func (o *outline) has(bit uint) bool { return o.bits[bit/64%16]&(1<<(bit%64)) != 0 }

func wholeBit(s string) uint { return uint(s[0])*37 + uint(s[len(s)-1])*101 + uint(len(s))*211 }
func startBit(s string) uint { return uint(s[0])*43 + uint(s[1]) }
func endBit(s string) uint   { return uint(s[len(s)-2])*59 + uint(s[len(s)-1]) }
