package commit

import (
	"os"
	"path/filepath"
	"time"

	"gitvow/findings"
)

// A finding is recorded before its edit runs, and the edit may yet fail or be refused.

// Announced returns the open findings about edits that have not been made.
func (f Flow) Announced() ([]findings.Finding, error) {
	open, err := f.store().Open()
	untouched := where(open, func(finding findings.Finding) bool {
		recorded, err := f.store().RecordedAt(finding.Text)
		return err == nil && finding.Path != "" && lastTouched(f.Repo.Abs(finding.Path)).Before(recorded)
	})
	if err != nil || len(untouched) == 0 {
		return nil, err
	}
	dirty, err := f.Repo.Dirty(filesOf(untouched)...)
	if err != nil {
		return nil, err
	}
	changed := setOf(dirty)
	return where(untouched, func(finding findings.Finding) bool { return !changed[finding.Path] }), nil
}

// lastTouched returns when a file last changed or, for one that is not there, the nearest folder above it.
func lastTouched(path string) time.Time {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Lstat(path); err == nil {
			return info.ModTime()
		}
	}
	return time.Now()
}

// dropAnnounced closes what a session's turn announced and never did, so that the person's own edit is not taken for it.
func (f Flow) dropAnnounced(session string) error {
	announced, err := f.Announced()
	if err != nil {
		return err
	}
	return f.store().Close(textsOf(where(announced, func(finding findings.Finding) bool {
		return finding.Session == session && !finding.Subagent && !f.store().HasTrace(finding.Path)
	}))...)
}
