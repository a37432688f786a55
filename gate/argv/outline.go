package argv

import (
	"strings"
	"sync/atomic"
)

// Reading a history asks the same few sets about millions of words, nearly all of which they lack.
// An outline turns those away without a scan. It is made when its set is first asked, in the time of a few scans.

var outlining atomic.Bool

// ExpectManyWords has sets outlined from now on. The hook asks most of its sets once, and would only lose by it.
func ExpectManyWords() { outlining.Store(true) }

// outline is a Bloom filter of a set's plain names, and of how its other names start or end.
type outline struct {
	set       Names
	bits      [16]uint64
	admitsAll bool // some name fixes less than two bytes
}

// outlines is a cache. Two sets that share a place in it only replace each other.
var outlines [4093]atomic.Pointer[outline]

func (n Names) outline() *outline {
	hash := uint(len(n))<<21 ^ uint(n[0])<<14 ^ uint(n[len(n)/2])<<7 ^ uint(n[len(n)-1])
	place := &outlines[hash%uint(len(outlines))]
	if known := place.Load(); known != nil && known.set == n {
		return known
	}
	o := &outline{set: n}
	for name := range strings.SplitSeq(string(n), " ") {
		if name == "" {
			continue
		}
		switch first, last := name[0], name[len(name)-1]; {
		case first != '*' && last != '*' && !strings.Contains(name[1:], "]"):
			o.add(wholeBit(name))
		case len(name) > 2 && first == '*' && last != '*':
			o.add(endBit(name))
		case len(name) > 2 && !strings.ContainsAny(name[:2], "*["):
			o.add(startBit(name))
		default:
			o.admitsAll = true
		}
	}
	place.Store(o)
	return o
}

// admits is false only for a word that is not in the set.
func (o *outline) admits(word string) bool {
	if o.admitsAll || o.has(wholeBit(word)) {
		return true
	}
	if len(word) < 2 {
		return false
	}
	return o.has(startBit(word)) || o.has(endBit(word))
}

func (o *outline) add(bit uint)      { o.bits[bit/64%16] |= 1 << (bit % 64) }
func (o *outline) has(bit uint) bool { return o.bits[bit/64%16]&(1<<(bit%64)) != 0 }

func wholeBit(s string) uint { return uint(s[0])*37 + uint(s[len(s)-1])*101 + uint(len(s))*211 }
func startBit(s string) uint { return uint(s[0])*43 + uint(s[1]) }
func endBit(s string) uint   { return uint(s[len(s)-2])*59 + uint(s[len(s)-1]) }
