package gate

import (
	"context"
	"slices"

	"gitvow/findings"
	"gitvow/gate/policy"
	"gitvow/gate/rules"
	"gitvow/gitx"
)

// Merge is what a merge joins. It is zero for any other commit.
type Merge struct {
	Sides [][]gitx.Change // each holds the changes from one parent
	Base  gitx.ObjectID   // of two parents; empty if there are more, or it is not known
}

// FromEachSide reads a merge. Where a file's change raises nothing, it is read from the other sides too,
// since a resolution that keeps one parent's lines can drop a guard that the other has added.
func (read Signals) FromEachSide(m Merge) Signals {
	if len(m.Sides) == 0 {
		return read
	}
	return func(ctx context.Context, p *policy.Policy, changes Changes) ([]findings.Finding, error) {
		found, err := read.ownOf(ctx, p, changes, m)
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
			more, err := read.ownOf(ctx, p, other, m)
			if err != nil {
				return nil, err
			}
			found = append(found, more...)
		}
		return found, nil
	}
}

// ownOf reads a merge's changes from one parent. It leaves out a finding that says only what the other parent had
// done since their base, which is that side's commits' to answer for.
func (read Signals) ownOf(ctx context.Context, p *policy.Policy, changes Changes, m Merge) ([]findings.Finding, error) {
	found, err := read(ctx, p, changes)
	if err != nil || len(found) == 0 || m.Base == "" {
		return found, err
	}
	theirs := Changes{Parent: m.Base, Content: changes.Content}
	theirs.Files, err = m.ofOtherParent(changes, findings.Paths(found))
	if err != nil {
		return nil, err
	}
	brought, err := read(ctx, p, theirs)
	return slices.DeleteFunc(found, func(f findings.Finding) bool {
		return slices.ContainsFunc(brought, func(earlier findings.Finding) bool { return repeats(f, earlier) })
	}), err
}

// ofOtherParent returns, for some paths, the changes from the base to the parent from which these do not lead.
func (m Merge) ofOtherParent(changes Changes, paths []string) (theirs []gitx.Change, err error) {
	fromParents := map[string][]gitx.Change{}
	for _, change := range slices.Concat(m.Sides...) {
		fromParents[change.Path] = append(fromParents[change.Path], change)
	}
	trees := gitx.NewTrees(changes.Content)
	for _, change := range changes.Files {
		sides := fromParents[change.Path]
		at := slices.Index(sides, change)
		if at < 0 || !slices.Contains(paths, change.Path) {
			continue
		}
		other := gitx.Change{Path: change.Path, New: change.New} // a parent that has no change has the merge's version
		if len(sides) > 1 {
			other.New = sides[1-at].Old
		}
		other.Old, err = trees.Entry(m.Base, change.Path)
		if err != nil {
			return nil, err
		}
		if other.Old != other.New {
			theirs = append(theirs, other)
		}
	}
	return theirs, nil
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
