package seal

import (
	"slices"

	"gitvow/findings"
	"gitvow/gitx"
)

// BlobDigits is how much of a blob id a seal holds.
const BlobDigits = 8

// Short returns as much of a version's blob id as a seal holds, or "" for an absent file.
func Short(entry gitx.Entry) string {
	return string(entry.Blob[:min(len(entry.Blob), BlobDigits)])
}

// Cover reports whether some of the seals, given oldest first, cover a change,
// and their indexes in rising order. Their digests must add up to its own, and
// they must lead from its old blob to its new one. Where no seal starts from its
// old blob the base has moved, and a digest other than zero is enough.
//
// A digest of zero proves nothing alone: swapping two blocks that sit between
// identical lines has one. A change that is or holds such a swap is covered only
// through its blobs, and no change is covered by no seals. Blob ids may be abbreviated.
func Cover(change Subject, seals []findings.Change) (used []int, ok bool) {
	g := newGraph(seals)
	if start, known := g.blobs[Short(change.Old)]; known && len(g.from[start]) > 0 {
		if end, known := g.blobs[Short(change.New)]; known {
			used = g.chain(start, end, change.Digest)
		}
	} else if change.Digest != 0 {
		used = g.addingUpTo(change.Digest)
		if len(used) > 0 && change.swaps != nil && change.swaps() {
			return nil, false
		}
	}
	slices.Sort(used)
	return used, len(used) > 0
}

// addingUpTo searches the selections that rebases and squashes really make.
// Trying every subset would be no better: among hundreds of 64-bit digests, one
// subset or another adds up to anything.
func (g *graph) addingUpTo(digest findings.Digest) []int {
	for i, seal := range slices.Backward(g.seals) {
		if seal.Digest == digest {
			return []int{i}
		}
	}
	if used := consecutive(g.seals, digest); used != nil {
		return used
	}
	for start := range g.from {
		if used := g.chain(start, anywhere, digest); used != nil {
			return used
		}
	}
	return amongLatest(g.seals, digest)
}

// consecutive finds neighbours in the list that add up to digest.
func consecutive(seals []findings.Change, digest findings.Digest) []int {
	starts := make(map[findings.Digest]int, len(seals))
	var sum findings.Digest
	for end, seal := range seals {
		starts[sum] = end
		sum += seal.Digest
		if start, found := starts[sum-digest]; found {
			used := make([]int, 0, end-start+1)
			for i := start; i <= end; i++ {
				used = append(used, i)
			}
			return used
		}
	}
	return nil
}

// latest is how many of the newest seals are tried in every combination.
const latest = 24

// amongLatest finds any subset of the latest seals that adds up to digest, by meeting in the middle.
func amongLatest(seals []findings.Change, digest findings.Digest) []int {
	first := max(0, len(seals)-latest)
	middle := (first + len(seals)) / 2
	older := map[findings.Digest]int{}
	for subset, sum := range slices.Backward(subsetSums(seals[first:middle])) {
		older[sum] = subset
	}
	for subset, sum := range subsetSums(seals[middle:]) {
		rest, found := older[digest-sum]
		if !found {
			continue
		}
		var used []int
		for i, bits := first, rest|subset<<(middle-first); bits != 0; i, bits = i+1, bits>>1 {
			if bits&1 == 1 {
				used = append(used, i)
			}
		}
		return used
	}
	return nil
}

// subsetSums returns the sum of every subset, indexed by its members' bits.
func subsetSums(seals []findings.Change) []findings.Digest {
	sums := make([]findings.Digest, 1, 1<<len(seals))
	for _, seal := range seals {
		for _, sum := range sums {
			sums = append(sums, sum+seal.Digest)
		}
	}
	return sums
}
