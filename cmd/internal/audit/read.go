package audit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync/atomic"

	"gitvow/findings"
	"gitvow/findings/seal"
	"gitvow/findings/trailer"
	"gitvow/gate"
	"gitvow/gate/policy"
	"gitvow/gate/signals"
	"gitvow/gitx"
)

// auditor reads commits newest first, so that when it meets a change it has
// already seen every answer that could settle it.
type auditor struct {
	Request
	repo     *gitx.Repo
	objects  *gitx.Objects // never fetches
	library  *signals.Library
	comparer *gitx.Comparer
	ancestry ancestry
	result   Result

	partial     bool         // the clone fetches objects when they are needed
	unreachable *atomic.Bool // and has failed to
	fetched     bool         // the pull requests' own commits have been asked for already

	policies      []*policy.Policy // whose rules apply; the last has the last word
	sums          seal.Sums
	threads       map[string]*thread // by finding text
	moves         moves
	baseProviders baseProviders
	boundary      map[gitx.ObjectID]bool // parents that have not been read
}

// thread is what the commits read so far say about one finding text.
type thread struct {
	items []*Item
	// revisits are answers about earlier commits.
	revisits []*Decision
	// sealed are the latest answers about commits' own changes, by the blobs that they name.
	sealed map[string]*Decision
}

func newAuditor(repo *gitx.Repo, req Request) *auditor {
	objects := repo.Offline().Objects()
	return &auditor{
		Request: req, repo: repo, objects: objects, library: signals.NewLibrary(objects),
		comparer: repo.Comparer(), partial: repo.IsPartial(),
		result: Result{ByAgent: map[string]int{}}, policies: []*policy.Policy{req.Policy},
		sums: seal.Sums{}, threads: map[string]*thread{}, boundary: map[gitx.ObjectID]bool{},
		unreachable: new(atomic.Bool), moves: newMoves(repo), baseProviders: baseProviders{repo: repo, base: req.Base},
	}
}

func (a *auditor) close() {
	a.objects.Close()
	a.comparer.Close()
	a.baseProviders.close()
}

func (a *auditor) read(ctx context.Context, query gitx.LogRequest) error {
	edge, err := a.repo.ShallowEdge()
	if err != nil {
		return err
	}
	a.ancestry.repo, a.ancestry.query = a.repo, query
	query.Changes = true
	// At the edge git shows every file as added.
	cutOff := func(c *gitx.Commit) bool { return len(c.Parents) == 0 && slices.Contains(edge, c.ID) }
	commits := func(yield func(*gitx.Commit, error) bool) {
		for c, err := range a.repo.Log(ctx, query) {
			if err == nil && cutOff(c) {
				c.Changes = nil
			}
			if !yield(c, err) {
				return
			}
		}
	}
	for one := range a.readAhead(ctx, commits) {
		if one.Commit == nil {
			return one.err
		}
		// Past a true root, the base may be what is cut off.
		if a.Whole && len(one.Parents) == 0 && len(edge) > 0 {
			return ErrShallow
		}
		a.result.CutOff = a.result.CutOff || cutOff(one.Commit)
		if err := a.add(ctx, one); err != nil {
			return fmt.Errorf("commit %s: %w", one.ID.Short(), err)
		}
	}
	a.result.Unfetched = a.unreachable.Load()
	return nil
}

func (a *auditor) add(ctx context.Context, one *reading) error {
	if one.err != nil {
		return one.err
	}
	record, commit := one.record, one.commit
	a.count(one.Commit, commit.Agent)

	found, err := a.derive(ctx, one)
	if err != nil {
		return err
	}
	own := map[*Item][]*Decision{}
	var revisits []*Decision
	for _, entry := range record.NewestFirst() {
		d := &Decision{Entry: entry, Commit: commit, age: len(a.result.Decisions)}
		d.OutOfScope = d.Choice == findings.Accept && !a.standard().inScope(d.Scope)
		a.result.Decisions = append(a.result.Decisions, d)
		item := found.about(d)
		if item != nil {
			d.Finding, own[item] = item.Finding.Text, append(own[item], d)
		}
		isAboutEarlier := item == nil || len(commit.Revisits) > 0
		if trailer.Answered(d.Choice) && isAboutEarlier {
			revisits = append(revisits, d)
		}
	}
	if len(found.items)+len(record.Entries) > 0 || commit.Session != "" {
		a.result.Recorded = append(a.result.Recorded, commit)
	}
	for _, item := range found.items {
		if err := a.enter(item, own[item]); err != nil {
			return err
		}
	}
	for _, d := range revisits {
		t := a.thread(d.Finding)
		t.revisits = append(t.revisits, d)
	}
	return nil
}

func (a *auditor) count(c *gitx.Commit, agent string) {
	a.result.Commits++
	if a.Progress != nil {
		a.Progress.Add(1)
	}
	if agent != "" {
		a.result.ByAgent[agent]++
	}
	delete(a.boundary, c.ID)
	for _, parent := range c.Parents {
		a.boundary[parent] = true
	}
}

func (a *auditor) thread(text string) *thread {
	text = findings.Unescape(text)
	t := a.threads[text]
	if t == nil {
		t = &thread{sealed: map[string]*Decision{}}
		a.threads[text] = t
	}
	return t
}

// enter settles an item by its own commit's decisions and all later ones.
func (a *auditor) enter(item *Item, own []*Decision) error {
	t := a.thread(item.Finding.Text)
	a.result.Items, t.items = append(a.result.Items, item), append(t.items, item)

	answers := slices.Concat(t.revisits, own)
	if len(t.sealed) > 0 && item.Change.Path != "" {
		if same := t.sealed[trailer.Blobs(item.Change)]; same != nil {
			answers = append(answers, same)
			slices.SortFunc(answers, func(a, b *Decision) int { return a.age - b.age })
		}
	}
	for _, d := range own {
		if d.Seal != nil && !d.ByBot() && t.sealed[trailer.Blobs(d.Seal.Change.Change)] == nil {
			t.sealed[trailer.Blobs(d.Seal.Change.Change)] = d
		}
	}
	return a.assignStatus(item, answers)
}

// derive returns the findings that a commit's content raises.
func (a *auditor) derive(ctx context.Context, one *reading) (*commitItems, error) {
	found := &commitItems{commit: one.commit, changes: one.changes, merges: one.merges}
	found.isRevisit = len(one.Parents) < 2 && len(one.changes) == 0 && len(one.commit.Revisits) > 0
	changes := gate.Changes{Parent: one.Parent(), Files: one.changes, Content: a.objects}
	if !one.exempt { // by their paths alone, an exempt commit's changes can still undo an agent's
		changes.Signals = one.signalsFound
	}
	for _, p := range slices.Backward(a.policies) {
		changes.Providers = nil
		if a.Providers && !one.exempt && p == a.Policy {
			changes.Providers = func(ctx context.Context, files []gitx.Change) ([]findings.Finding, error) {
				return a.baseProviders.ask(ctx, p, one.ID, files)
			}
		}
		raised, err := gate.Find(ctx, p, changes)
		if err != nil {
			return nil, err
		}
		for _, finding := range raised {
			if found.byText[finding.Text] == nil {
				change, _ := found.change(finding.Path)
				found.add(&finding, change)
			}
		}
	}
	return found, nil
}

// measure gives a change whose content the clone lacks no digest, so that no seal covers it.
func (a *auditor) measure(change gitx.Change) (findings.Change, error) {
	measured, err := a.sums.Measure(a.objects, change)
	if errors.Is(err, fs.ErrNotExist) && a.partial {
		a.fetch([]gitx.Change{change})
		measured, err = a.sums.Measure(a.objects, change)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return findings.Change{Change: change}, nil
	}
	return measured, err
}
