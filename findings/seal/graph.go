package seal

import (
	"slices"

	"gitvow/findings"
	"gitvow/gitx"
)

// graph has blobs as its nodes and seals as its edges.
type graph struct {
	seals []findings.Change
	blobs map[string]int
	from  [][]int // by blob: the seals that start there, newest first
	to    []int   // by seal: the blob at which it ends

	// Kept from one search to the next, to spare allocations.
	steps   []step
	arrived []arrivals
}

// step is one seal of a chain.
type step struct {
	blob, seal, previous int
	sum                  findings.Digest
}

// arrivals are the sums with which a search has reached one blob. Honest chains
// between two blobs differ only by file modes, so a few sums are all there are,
// and made-up seals cannot make the search explode.
type arrivals struct {
	count int
	sums  [8]findings.Digest
}

func (a *arrivals) add(sum findings.Digest) bool {
	if a.count == len(a.sums) || slices.Contains(a.sums[:a.count], sum) {
		return false
	}
	a.sums[a.count] = sum
	a.count++
	return true
}

func newGraph(seals []findings.Change) *graph {
	g := &graph{seals: seals, blobs: map[string]int{}, to: make([]int, len(seals))}
	for i, seal := range slices.Backward(seals) {
		start := g.node(seal.Old)
		g.from[start] = append(g.from[start], i)
		g.to[i] = g.node(seal.New)
	}
	g.arrived = make([]arrivals, len(g.from))
	return g
}

func (g *graph) node(entry gitx.Entry) int {
	node, known := g.blobs[Short(entry)]
	if !known {
		node = len(g.from)
		g.blobs[Short(entry)], g.from = node, append(g.from, nil)
	}
	return node
}

// anywhere is the end of a chain whose last blob does not matter.
const anywhere = -1

// chain returns the fewest seals that lead from start to end and add up to digest.
func (g *graph) chain(start, end int, digest findings.Digest) []int {
	for _, s := range g.steps {
		g.arrived[s.blob].count = 0
	}
	g.steps = append(g.steps[:0], step{blob: start})
	g.arrived[start].add(0)
	for at := 0; at < len(g.steps); at++ {
		here := g.steps[at]
		var taken []int
		if g.arrived[here.blob].count > 1 { // only a chain that has come round can repeat a seal
			taken = g.sealsUpTo(at)
		}
		for _, seal := range g.from[here.blob] {
			next := step{blob: g.to[seal], seal: seal, previous: at, sum: here.sum + g.seals[seal].Digest}
			switch {
			case slices.Contains(taken, seal):
			case next.sum == digest && end == anywhere, next.sum == digest && end == next.blob:
				return append(g.sealsUpTo(at), seal)
			case g.arrived[next.blob].add(next.sum):
				g.steps = append(g.steps, next)
			}
		}
	}
	return nil
}

func (g *graph) sealsUpTo(at int) []int {
	var seals []int
	for ; at != 0; at = g.steps[at].previous {
		seals = append(seals, g.steps[at].seal)
	}
	return seals
}
