package audit

import (
	"slices"
	"strings"

	"gitvow/findings"
	"gitvow/findings/seal"
	"gitvow/gitx"
)

// laterAnswers are the revisits that a log has passed.
type laterAnswers struct {
	comparer *gitx.Comparer
	objects  *gitx.Objects
	moves    moves
	byText   map[string][]*Decision
}

// replace reports whether a revisit answers d's finding again: by naming its
// commit or, once a rebase has renamed that, by a seal that covers its change.
func (l *laterAnswers) replace(d *Decision, c *gitx.Commit) (bool, error) {
	revisits := l.byText[findings.Unescape(d.Finding)]
	if slices.ContainsFunc(revisits, func(r *Decision) bool { return r.names(d.Commit) || r.repeats(d) }) {
		return true, nil
	}
	var seals []findings.Change
	for _, revisit := range revisits {
		if revisit.Seal == nil {
			continue
		}
		orphaned, err := l.moves.orphaned(revisit.Commit)
		isUnsealedOrphan := orphaned && revisit.Seal.Change == (findings.Change{})
		if err != nil || isUnsealedOrphan {
			return true, err
		}
		if orphaned {
			seals = append(seals, revisit.Seal.Change)
		}
	}
	if len(seals) == 0 || len(c.Parents) == 0 {
		return false, nil
	}
	changes, err := l.comparer.Changes(c.Parents[0], c.ID)
	at := slices.IndexFunc(changes, func(change gitx.Change) bool { return slices.Contains(findings.Parse(d.Finding).Paths, change.Path) })
	if err != nil || at < 0 {
		return false, err
	}
	measured, err := seal.Measure(l.objects, changes[at])
	_, covered := seal.Cover(seal.SubjectOf(l.objects, measured), seals)
	return covered, err
}

// repeats reports whether two revisits answer for the same commit or, by their seals, the same change.
func (d *Decision) repeats(earlier *Decision) bool {
	if len(earlier.Commit.Revisits) == 0 {
		return false
	}
	if d.Seal != nil && earlier.Seal != nil && earlier.Seal.Change.Digest != 0 {
		return d.Seal.Change.Digest == earlier.Seal.Change.Digest
	}
	return slices.ContainsFunc(earlier.Commit.Revisits, func(id string) bool {
		return slices.ContainsFunc(d.Commit.Revisits, func(other string) bool { return strings.HasPrefix(id, other) || strings.HasPrefix(other, id) })
	})
}

// moves knows the revisits whose commits a rebase has given other ids.
type moves struct {
	repo  *gitx.Repo
	known map[*Commit]bool
}

func newMoves(repo *gitx.Repo) moves { return moves{repo, map[*Commit]bool{}} }

// orphaned reports whether a commit revisits one that is no longer among its ancestors.
func (m moves) orphaned(revisit *Commit) (bool, error) {
	if orphaned, known := m.known[revisit]; known {
		return orphaned, nil
	}
	for _, id := range revisit.Revisits {
		if reached, err := m.repo.Reaches(revisit.ID, id); err != nil || !reached {
			m.known[revisit] = true
			return true, err
		}
	}
	m.known[revisit] = false
	return false, nil
}
