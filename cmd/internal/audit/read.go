package audit

import (
	"context"
	"fmt"
	"slices"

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
	objects  *gitx.Objects
	signals  *signals.Reader
	comparer *gitx.Comparer
	ancestry ancestry
	result   Result

	policies      []*policy.Policy // whose rules apply; the last has the last word
	flagged       map[string]bool  // by path
	digests       map[gitx.Change]findings.Digest
	threads       map[string]*thread // by finding text
	moves         moves
	baseProviders baseProviders
	headOwner     gitx.Identity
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
	objects := repo.Objects()
	return &auditor{
		signals: signals.NewReader(objects),
		Request: req, repo: repo, objects: objects, comparer: repo.Comparer(), result: Result{ByAgent: map[string]int{}},
		policies: []*policy.Policy{req.Policy}, flagged: map[string]bool{}, digests: map[gitx.Change]findings.Digest{}, threads: map[string]*thread{},
		moves: newMoves(repo), baseProviders: baseProviders{repo: repo, base: req.Base}, boundary: map[gitx.ObjectID]bool{},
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
	a.ancestry = ancestry{repo: a.repo, query: query}
	query.Changes = true
	for c, err := range a.repo.Log(ctx, query) {
		if err != nil {
			return err
		}
		if len(c.Parents) == 0 && len(edge) > 0 {
			// At the edge git shows every file as added. Past a true root, the base may be what is cut off.
			if a.Whole {
				return ErrShallow
			}
			if slices.Contains(edge, c.ID) {
				a.result.CutOff, c.Changes = true, nil
			}
		}
		if err := a.add(ctx, c); err != nil {
			return fmt.Errorf("commit %s: %w", c.ID.Short(), err)
		}
	}
	return nil
}

func (a *auditor) add(ctx context.Context, c *gitx.Commit) error {
	record := trailer.Parse(c.Message)
	commit := commitOf(c, record)
	a.count(c, commit.Agent)

	found, err := a.derive(ctx, c, commit, record)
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
		if trailer.Answered(d.Choice) && (item == nil || len(commit.Revisits) > 0) {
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
	if a.result.Commits++; a.Progress != nil {
		a.Progress.Add(1)
	}
	if agent != "" {
		a.result.ByAgent[agent]++
	}
	if c.ID == a.Head {
		a.headOwner = c.Author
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
func (a *auditor) derive(ctx context.Context, c *gitx.Commit, commit *Commit, record trailer.Record) (*commitItems, error) {
	found := &commitItems{commit: commit, changes: c.Changes, isRevisit: len(c.Parents) < 2 && len(c.Changes) == 0 && len(commit.Revisits) > 0}
	exempt := a.AgentsOnly && commit.Agent == ""
	if len(c.Parents) > 1 && !exempt {
		var err error
		found.changes, found.merges, err = a.ownChanges(ctx, c, func(path string) bool {
			return a.Providers || a.flags(path) || mentions(record, path)
		})
		if err != nil {
			return nil, err
		}
	}
	changes := gate.Changes{Parent: c.Parent(), Files: found.changes, Content: a.objects, Signals: a.signals.Read}
	if exempt && len(record.Entries) == 0 {
		changes.Files = nil
	}
	for _, p := range slices.Backward(a.policies) {
		changes.Providers = nil
		if a.Providers && !exempt && p == a.Policy {
			changes.Providers = func(ctx context.Context, files []gitx.Change) ([]findings.Finding, error) {
				return a.baseProviders.ask(ctx, p, c.ID, files)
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

// flags reports whether the rules of any of the policies object to changes at a path.
func (a *auditor) flags(path string) bool {
	flagged, known := a.flagged[path]
	if !known {
		flagged = slices.ContainsFunc(a.policies, func(p *policy.Policy) bool { return gate.Flags(p, path) })
		a.flagged[path] = flagged
	}
	return flagged
}

func (a *auditor) measure(change gitx.Change) (findings.Change, error) {
	if digest, known := a.digests[change]; known {
		return findings.Change{Change: change, Digest: digest}, nil
	}
	measured, err := seal.Measure(a.objects, change)
	if err == nil {
		a.digests[change] = measured.Digest
	}
	return measured, err
}
