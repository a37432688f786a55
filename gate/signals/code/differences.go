package code

import (
	"hash/maphash"
	"math/bits"
	"slices"
	"sync"
)

// Without returns all but those that have a twin among others. Each of the others is the twin of one only.
func Without[T any](all, others []T, key func(T) string) []T {
	left, _ := Differences(all, others, key)
	return left
}

// Differences returns each of two lists Without the other.
func Differences[T any](a, b []T, key func(T) string) (onlyA, onlyB []T) {
	for len(a) > 0 && len(b) > 0 && key(a[0]) == key(b[0]) {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && key(a[len(a)-1]) == key(b[len(b)-1]) {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	if len(a) == 0 || len(b) == 0 {
		return append(onlyA, a...), append(onlyB, b...)
	}
	table := tallies.Get().(*tally)
	defer tallies.Put(table)
	table.reset(len(b))
	for _, one := range b {
		table.add(key(one))
	}
	for _, one := range a {
		if !table.take(key(one)) {
			onlyA = append(onlyA, one)
		}
	}
	for i, one := range b {
		if first := &table.keys[table.keys[i].first]; first.taken > 0 {
			first.taken--
		} else {
			onlyB = append(onlyB, one)
		}
	}
	return onlyA, onlyB
}

// tally counts the keys of a list. It is a hash table that takes a third of a map's time, mostly because
// the keys taken from it tend to come in the list's order.
type tally struct {
	seed  maphash.Seed
	slots []int32 // each is 0, or one more than the place of a key's first copy
	keys  []tallied
	next  int // the place after that of the key taken last
}

type tallied struct {
	key         string
	first       int32 // the place of the first copy, which keeps the counts
	free, taken int32
}

var tallies = sync.Pool{New: func() any { return &tally{seed: maphash.MakeSeed()} }}

func (t *tally) reset(size int) {
	slots := 2 << bits.Len(uint(size))
	t.slots, t.keys, t.next = slices.Grow(t.slots[:0], slots)[:slots], t.keys[:0], 0
	clear(t.slots)
}

// slot returns where a key is, or where it belongs.
func (t *tally) slot(key string) *int32 {
	for at := maphash.String(t.seed, key); ; at++ {
		slot := &t.slots[at&uint64(len(t.slots)-1)]
		if *slot == 0 || t.keys[*slot-1].key == key {
			return slot
		}
	}
}

func (t *tally) add(key string) {
	slot := t.slot(key)
	if *slot == 0 {
		*slot = int32(len(t.keys)) + 1
	}
	t.keys = append(t.keys, tallied{key: key, first: *slot - 1})
	t.keys[*slot-1].free++
}

// take reports whether a copy of a key was still free.
func (t *tally) take(key string) bool {
	at := t.next
	if at == len(t.keys) || t.keys[at].key != key {
		at = int(*t.slot(key)) - 1
	}
	if at < 0 {
		return false
	}
	t.next = at + 1
	first := &t.keys[t.keys[at].first]
	if first.free == 0 {
		return false
	}
	first.free--
	first.taken++
	return true
}

// block is how many bytes are compared at once.
const block = 128

// CommonPrefix returns how many bytes two texts begin with alike.
func CommonPrefix(a, b string) (size int) {
	most := min(len(a), len(b))
	for size+block <= most && a[size:size+block] == b[size:size+block] {
		size += block
	}
	for size < most && a[size] == b[size] {
		size++
	}
	return size
}

// CommonSuffix returns how many bytes two texts end with alike.
func CommonSuffix(a, b string) int {
	size := len(a)
	for min(len(a), len(b)) >= block && a[len(a)-block:] == b[len(b)-block:] {
		a, b = a[:len(a)-block], b[:len(b)-block]
	}
	for min(len(a), len(b)) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return size - len(a)
}
