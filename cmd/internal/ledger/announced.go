package ledger

import (
	"path/filepath"
	"time"

	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/gitx"
)

// A finding is recorded before its edit runs, and the edit may yet fail or be refused.

// Announced returns the open findings about edits that have not been made.
func (l Ledger) Announced() ([]findings.Finding, error) {
	open, err := l.store.Open()
	untouched := lists.Where(open, l.untouchedSince)
	if err != nil || len(untouched) == 0 {
		return nil, err
	}
	dirty, err := l.repo.Dirty(findings.Paths(untouched)...)
	if err != nil {
		return nil, err
	}
	changed := lists.SetOf(dirty)
	return lists.Where(untouched, func(finding findings.Finding) bool { return !changed[finding.Path] }), nil
}

// untouchedSince reports whether an open finding's file is as it was when the finding was recorded.
func (l Ledger) untouchedSince(finding findings.Finding) bool {
	recorded, err := l.store.RecordedAt(finding.Text)
	return err == nil && finding.Path != "" && lastTouched(l.repo.Abs(finding.Path)).Before(recorded)
}

// lastTouched returns when a file last changed or, for one that is not there, the nearest folder above it.
func lastTouched(path string) time.Time {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := gitx.Lstat(path); err == nil {
			return info.ModTime()
		}
	}
	return time.Now()
}

// dropAnnounced closes what a session's turn announced and never did,
// so that the person's own edit is not taken for it.
func (l Ledger) dropAnnounced(session string) error {
	announced, err := l.Announced()
	if err != nil {
		return err
	}
	return l.store.Close(findings.Texts(lists.Where(announced, func(finding findings.Finding) bool {
		return finding.Session == session && !finding.Subagent && !l.hasTrace(finding.Path)
	}))...)
}
