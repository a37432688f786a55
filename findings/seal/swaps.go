package seal

import (
	"errors"
	"io"
	"slices"
	"sync"

	"gitvow/findings"
	"gitvow/gitx"
)

// Subject is a change that seals are held against.
type Subject struct {
	findings.Change
	// swaps reports whether a part of the change may be missing from its digest. It is nil if none can be.
	swaps func() bool
}

// SubjectOf returns the subject for a measured change. It reads the two versions
// again only if some seals fit by their sum alone, and then needs objects to be open.
func SubjectOf(objects *gitx.Objects, change findings.Change) Subject {
	return Subject{change, sync.OnceValue(func() bool {
		before, beforeErr := runsOf(objects, change.Path, change.Old)
		after, afterErr := runsOf(objects, change.Path, change.New)
		return errors.Join(beforeErr, afterErr) != nil || SwapsBlocks(before, after)
	})}
}

// runsOf returns the hashes that make up a version's sum, in their order.
func runsOf(objects *gitx.Objects, path string, entry gitx.Entry) (runs []findings.Digest, err error) {
	err = objects.StreamEntry(entry, func(_ int64, content io.Reader) error {
		return hashRuns(path, content, func(run findings.Digest) { runs = append(runs, run) })
	})
	return runs, err
}

// tally is how often a run stands in the old and the new version, and where it last does.
type tally struct{ count, at [2]int }

// SwapsBlocks reports whether some runs have changed places without any run being gained or lost by it.
//
// From each run that stands once in both versions, it follows both until they part. Where a change
// shows in the digest, they part at a run that one version has more of. Where they part at two runs of
// which both versions have as many, the same lines lead into another block, and no sum tells of that.
func SwapsBlocks[Run comparable](before, after []Run) bool {
	versions := [2][]Run{before, after}
	tallies := make(map[Run]tally, len(before))
	for side, runs := range versions {
		for at, run := range runs {
			t := tallies[run]
			t.count[side], t.at[side] = t.count[side]+1, at
			tallies[run] = t
		}
	}
	isSingle := func(run Run) bool { return tallies[run].count == [2]int{1, 1} }
	isKept := func(run Run) bool { return tallies[run].count[0] == tallies[run].count[1] }
	partsUnseen := func(from [2]int, step int) bool {
		inBoth := func(i, j int) bool { return min(i, j) >= 0 && i < len(before) && j < len(after) }
		for i, j := from[0]+step, from[1]+step; inBoth(i, j); i, j = i+step, j+step {
			if before[i] != after[j] {
				return isKept(before[i]) && isKept(after[j])
			}
			if isSingle(before[i]) {
				break
			}
		}
		return false
	}
	partsGoing := func(step int) bool {
		return slices.ContainsFunc(before, func(run Run) bool {
			return isSingle(run) && partsUnseen(tallies[run].at, step)
		})
	}
	return partsGoing(+1) && partsGoing(-1) // a swap has a start and an end, where a coincidence has one
}
