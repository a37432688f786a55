package audit

import (
	"context"
	"fmt"
	"iter"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"

	"gitvow/findings"
	"gitvow/findings/trailer"
	"gitvow/gate"
	"gitvow/gate/argv"
	"gitvow/gate/policy"
	"gitvow/gate/signals"
	"gitvow/gitx"
)

// Reading what commits do is nearly all of an audit's work, and needs no other
// commit. So several readers do it ahead of the auditor, which keeps to the log's order.

const (
	// A batch of neighbours goes to one reader, which then has the versions that they share. The first is small,
	// so that a short range still keeps every reader busy, and each is a little larger. The last is not large
	// either, since the other readers wait for it. Their size counts commits and changed files.
	firstBatch, largestBatch = 32, 192
	// batchesAhead lets the other readers go on while one has a huge commit.
	batchesAhead = 256
	// fetchSize is how many commits' files a partial clone fetches in one request.
	fetchSize = 512
)

// readers returns how many read at once. One more than there are cores fills the time that each waits for git.
func readers() int {
	const most = 8
	return min(runtime.GOMAXPROCS(0)+1, most)
}

// guard, deferred, turns a panic into an error: the commands' own guard does not reach a reader's goroutine.
func guard(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal error (%v); please report it", cause)
	}
}

// collectLess has garbage collected less often until restore is called: parsed files are many, and short-lived.
func collectLess() (restore func()) {
	usual := debug.SetGCPercent(300)
	return func() { debug.SetGCPercent(usual) }
}

// reading is what a commit's content says.
type reading struct {
	*gitx.Commit
	commit *Commit
	record trailer.Record
	// exempt says that its findings will not be reported, so its content is not read.
	exempt  bool
	changes []gitx.Change          // for a merge, its own
	merges  map[string]*mergeSides // by path
	signals map[*policy.Policy][]findings.Finding
	err     error
}

// reader reads one commit at a time.
type reader struct {
	*auditor
	comparer *gitx.Comparer
	signals  *signals.Reader
}

func (a *auditor) newReader() *reader {
	return &reader{auditor: a, comparer: a.repo.Comparer(), signals: a.library.NewReader()}
}

func (r *reader) close() { r.comparer.Close() }

// batch is some neighbouring commits on their way through a reader.
type batch struct {
	readings []*reading
	done     chan struct{}
}

// readAhead yields the readings of some commits, in their order. One with an error is the last.
func (a *auditor) readAhead(ctx context.Context, commits iter.Seq2[*gitx.Commit, error]) iter.Seq[*reading] {
	return func(yield func(*reading) bool) {
		argv.ExpectManyWords()
		defer collectLess()()
		ctx, cancel := context.WithCancel(ctx)
		work, inOrder := make(chan batch, batchesAhead), make(chan batch, batchesAhead)
		var running sync.WaitGroup
		defer running.Wait()
		for range readers() {
			running.Go(func() { a.readBatches(ctx, work) })
		}
		running.Go(func() {
			defer close(work)
			defer close(inOrder)
			for readings := range a.batches(commits) {
				b := batch{readings, make(chan struct{})}
				select {
				case inOrder <- b:
					work <- b
				case <-ctx.Done():
					return
				}
			}
		})
		defer cancel()
		for b := range inOrder {
			<-b.done
			for _, one := range b.readings {
				if !yield(one) || one.err != nil {
					return
				}
			}
		}
		if err := ctx.Err(); err != nil {
			yield(&reading{err: err})
		}
	}
}

func (a *auditor) readBatches(ctx context.Context, work <-chan batch) {
	r := a.newReader()
	defer r.close()
	for b := range work {
		var commits []*gitx.Commit
		for _, one := range b.readings {
			if one.Commit != nil && !one.exempt {
				commits = append(commits, one.Commit)
			}
		}
		r.signals.Expect(commits)
		for _, one := range b.readings {
			r.fill(ctx, one)
		}
		close(b.done)
	}
}

// batches returns commits that are ready to be read, some at a time.
func (a *auditor) batches(commits iter.Seq2[*gitx.Commit, error]) iter.Seq[[]*reading] {
	return func(yield func([]*reading) bool) {
		notes := newAgentNotes(a.repo)
		defer notes.objects.Close()
		gathered := [][]*reading{nil} // the last is being filled
		var wanted []gitx.Change
		size, limit, unfetched := 0, firstBatch, 0
		flush := func() bool {
			a.fetch(wanted)
			for _, readings := range gathered {
				if len(readings) > 0 && !yield(readings) {
					return false
				}
			}
			gathered, wanted, unfetched = [][]*reading{nil}, nil, 0
			return true
		}
		for c, err := range commits {
			one := a.beginReading(c, err, notes)
			last := len(gathered) - 1
			gathered[last], size, unfetched = append(gathered[last], one), size+1+len(one.changes), unfetched+1
			if a.partial && !one.exempt {
				wanted = append(wanted, one.changes...)
			}
			isFull := size >= limit
			if isFull {
				gathered, size, limit = append(gathered, nil), 0, min(limit+limit/4, largestBatch)
			}
			due := isFull
			if a.partial {
				due = unfetched == fetchSize
			}
			if due && !flush() {
				return
			}
		}
		flush()
	}
}

// beginReading reads what a commit's message and notes say, unless the log has failed in its place.
func (a *auditor) beginReading(c *gitx.Commit, logErr error, notes agentNotes) *reading {
	if logErr != nil {
		return &reading{err: logErr}
	}
	one := &reading{Commit: c, record: trailer.Parse(c.Message), changes: c.Changes}
	one.commit = commitOf(c, one.record)
	one.err = notes.credit(one.commit)
	one.exempt = a.exempts(one.commit)
	return one
}

// fetch gets what a partial clone lacks of some changes. After one failure it no longer tries.
func (a *auditor) fetch(changes []gitx.Change) {
	if !a.partial || a.unreachable.Load() {
		return
	}
	if err := a.repo.FetchBlobs(changes); err != nil {
		a.unreachable.Store(true)
	}
}

func (r *reader) fill(ctx context.Context, one *reading) {
	if one.err == nil {
		one.err = ctx.Err()
	}
	if one.err != nil || one.exempt {
		return
	}
	defer guard(&one.err)
	read := gate.Signals(r.signals.Read)
	var own mergeWork
	if len(one.Parents) > 1 {
		own, one.err = r.ownWork(ctx, one.Commit)
		one.changes, one.merges = own.changes, own.sides
		sides := own.byParent()
		r.fetch(slices.Concat(append(sides, one.changes)...))
		read = r.signals.Merging(signals.Merge{Repo: r.repo, Parents: one.Parents, Sides: sides})
	}
	one.signals = map[*policy.Policy][]findings.Finding{}
	for _, p := range r.policies {
		if one.err == nil && len(one.changes) > 0 {
			changes := gate.Changes{Parent: one.Parent(), Files: one.changes, Beside: own.origins, Content: r.objects}
			one.signals[p], one.err = read(ctx, p, changes)
		}
	}
}

// signalsFound is a gate.Signals that gives what was read ahead.
func (one *reading) signalsFound(_ context.Context, p *policy.Policy, _ gate.Changes) ([]findings.Finding, error) {
	return one.signals[p], nil
}
