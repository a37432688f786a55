package signals

import (
	"context"
	"slices"

	"gitvow/findings"
	"gitvow/gate"
	"gitvow/gate/policy"
	"gitvow/gate/rules"
	"gitvow/gitx"
	"gitvow/gitx/patch"
)

// Merge is what a merge joins. It is zero for any other commit.
type Merge struct {
	Repo    *gitx.Repo
	Parents []gitx.ObjectID
	Sides   [][]gitx.Change // each holds the changes from one parent
}

// Merging returns a gate.Signals for a merge. Where a file's change raises nothing, it is read from the other sides
// too, since a resolution that keeps one parent's lines can drop a guard that the other has added.
func (r *Reader) Merging(m Merge) gate.Signals {
	if len(m.Sides) == 0 {
		return r.Read
	}
	return func(ctx context.Context, p *policy.Policy, changes gate.Changes) ([]findings.Finding, error) {
		found, err := r.readOwn(ctx, p, changes, m)
		if err != nil {
			return nil, err
		}
		quiet := make(map[string]gitx.Change, len(changes.Files))
		for _, change := range changes.Files {
			quiet[change.Path] = change
		}
		for _, side := range m.Sides {
			for _, finding := range found {
				delete(quiet, finding.Path)
			}
			other := changes
			other.Files = slices.DeleteFunc(slices.Clone(side), func(c gitx.Change) bool {
				first, isQuiet := quiet[c.Path]
				return !isQuiet || c == first
			})
			more, err := r.readOwn(ctx, p, other, m)
			if err != nil {
				return nil, err
			}
			found = append(found, more...)
		}
		return found, nil
	}
}

// readOwn reads a merge's changes from a parent. It leaves out a finding that says only what the other parent had
// done since their base, which is for that side's commits to answer.
func (r *Reader) readOwn(
	ctx context.Context, p *policy.Policy, changes gate.Changes, m Merge,
) ([]findings.Finding, error) {
	found, err := r.Read(ctx, p, changes)
	if err != nil || len(found) == 0 || len(m.Parents) != 2 {
		return found, err
	}
	// Of several bases, one may hold what a side has since undone.
	bases, err := m.Repo.MergeBases(m.Parents[0], m.Parents[1])
	if err != nil || len(bases) != 1 {
		return found, err
	}
	merged := newCommit(r, p, changes)
	theirs, others := gate.Changes{Parent: bases[0], Content: changes.Content}, map[string]*version{}
	for _, finding := range found {
		f := merged.byPath[finding.Path]
		if other := f.inOtherParent(m); other != nil {
			change := gitx.Change{Path: f.path, Old: merged.in(bases[0], f.path).entry, New: other.entry}
			theirs.Files, others[f.path] = append(theirs.Files, change), other
		}
	}
	brought, err := r.Read(ctx, p, theirs)
	if err != nil {
		return nil, err
	}
	for _, earlier := range brought {
		found = slices.DeleteFunc(found, func(finding findings.Finding) bool {
			return repeats(finding, earlier) && merged.byPath[finding.Path].keepsLinesOf(others[finding.Path], finding)
		})
	}
	return found, merged.err
}

// inOtherParent returns the file as the parent has it from which its change does not lead, or nil if that is unclear.
func (f *file) inOtherParent(m Merge) *version {
	first, second := f.commit.in(m.Parents[0], f.path), f.commit.in(m.Parents[1], f.path)
	switch {
	case f.old.path != f.path, first.entry == second.entry:
	case f.old.entry == first.entry:
		return second
	case f.old.entry == second.entry:
		return first
	}
	return nil
}

// repeats reports whether a finding says nothing that another does not. One with a secret is never a repeat, since
// only a seal carries its answer through a squash.
func repeats(f, earlier findings.Finding) bool {
	if f.Path != earlier.Path || f.Unnamed != earlier.Unnamed || !f.ByContent() {
		return false
	}
	left := slices.Clone(earlier.Signals)
	for _, s := range f.Signals {
		at := slices.IndexFunc(left, func(old findings.Signal) bool { return old.Title == s.Title && old.Key == s.Key })
		if at < 0 || s.Rule == rules.AddedSecret.Name {
			return false
		}
		left = slices.Delete(left, at, at+1)
	}
	return true
}

// keepsLinesOf reports whether another version is the same at each signal's line. A title need not say where it is.
func (f *file) keepsLinesOf(other *version, finding findings.Finding) bool {
	differs := map[int]bool{}
	diff := patch.Between(other.text(), f.new.text())
	for _, l := range slices.Concat(diff.Hunks...) {
		switch l.Op {
		case patch.Add:
			differs[l.New] = true
		case patch.Remove:
			differs[l.New+1] = true // where it stood
		case patch.Keep:
		}
	}
	isOwn := func(s findings.Signal) bool { return differs[s.Line] }
	return diff.Content == patch.Text && !slices.ContainsFunc(finding.Signals, isOwn)
}
