// Package replay answers two questions about the call log: which outcomes a
// policy would change, and what no rule has ever considered.
//
// It runs no provider or classifier and writes nothing. A difference is reported
// as a change only if the policy causes it, never because the log lacks a detail.
package replay

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"gitvow/gate"
	"gitvow/gate/journal"
	"gitvow/gate/verdict"
)

// Report is what a replay found.
type Report struct {
	Calls   int `json:"calls"`
	Changed int `json:"changed"`
	// Uncertain counts the calls whose outcome may change, but turns on something that the log left out.
	Uncertain int `json:"uncertain"`
	// Skipped counts the calls that were too big to log, or whose worktree is gone.
	Skipped int     `json:"skipped"`
	Groups  []Group `json:"changes"`
}

// Change is an outcome that would differ, and the rule that makes it.
type Change struct {
	Rule string         `json:"rule"`
	From verdict.Action `json:"from"`
	To   verdict.Action `json:"to"`
}

// Group is the calls that share a change.
type Group struct {
	Change
	Count int `json:"count"`
	// Examples are the latest calls that differ from each other, newest first.
	Examples []journal.Entry `json:"examples"`
}

const examplesMax = 10

// Run judges entries again, counting them in done as it goes. A policy that cannot be used is an error.
func Run(ctx context.Context, g *gate.Gate, entries []journal.Entry, done *atomic.Int64) (Report, error) {
	results := make([]result, len(entries))
	r := replayer{gate: g}
	err := inParallel(ctx, len(entries), func(start, end int) (err error) {
		for i := start; i < end && err == nil; i++ {
			results[i], err = r.replay(ctx, &entries[i])
		}
		done.Add(int64(end - start))
		return err
	})
	return summarise(entries, results), err
}

// inParallel shares the indexes below count among the processors, a stretch at a time.
func inParallel(ctx context.Context, count int, do func(start, end int) error) error {
	const stretch = 2048
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for start := 0; start < count && ctx.Err() == nil; start += stretch {
		group.Go(func() error { return do(start, min(count, start+stretch)) })
	}
	return group.Wait()
}

func summarise(entries []journal.Entry, results []result) Report {
	report := Report{Calls: len(entries), Groups: []Group{}}
	groupOf := map[Change]int{}
	for i, found := range slices.Backward(results) {
		switch {
		case found.skipped:
			report.Skipped++
		case found.From != found.To:
			if _, known := groupOf[found.Change]; !known {
				groupOf[found.Change] = len(report.Groups)
				report.Groups = append(report.Groups, Group{Change: found.Change})
			}
			report.Groups[groupOf[found.Change]].add(entries[i])
			report.Changed++
		case found.uncertain:
			report.Uncertain++
		}
	}
	slices.SortStableFunc(report.Groups, func(a, b Group) int { return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Rule, b.Rule)) })
	return report
}

func (g *Group) add(e journal.Entry) {
	g.Count++
	if len(g.Examples) < examplesMax && !slices.ContainsFunc(g.Examples, func(other journal.Entry) bool { return other.Subject() == e.Subject() }) {
		g.Examples = append(g.Examples, e)
	}
}
