package install

import (
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"gitvow/cmd/internal/ledger"
	"gitvow/findings"
	"gitvow/findings/disk"
	"gitvow/findings/plain"
	"gitvow/gate"
	"gitvow/gate/inspect"
	"gitvow/gate/policy"
)

// checkPolicy fails on a policy that refuses every call, and warns of parts that are ignored.
func (s *inspection) checkPolicy(g *gate.Gate) error {
	p, err := g.Policy(s.repo)
	if broken, ok := errors.AsType[*policy.Error](err); ok {
		return problem{
			"every call is refused: " + s.shown(broken.Where()) + ": " + broken.Cause, "Repair the file: " + broken.Fix,
		}
	} else if err != nil {
		return err
	}
	var names []string
	if p.BuiltIn.DroppedBy == "" {
		names = append(names, "the built-in rules")
	}
	for _, layer := range p.Layers {
		if layer.DroppedBy == "" {
			names = append(names, s.shown(layer.Path))
		}
	}
	s.report.Add(OK, "", "Policy: %s", strings.Join(names, ", "))
	for _, mistake := range inspect.Mistakes(g, s.repo) {
		s.report.Add(Warn, "Put it right: "+mistake.Fix, "Policy: %s %s", s.shown(mistake.File), mistake.Cause)
	}
	if p.Decisions.Mode == policy.Observe {
		s.report.Add(Warn, "To be asked, remove decisions.mode: observe.", "Policy: on trial, so no commit is stopped")
	}
	for _, layer := range p.Layers {
		if !layer.Trusted {
			s.report.Add(Warn, "Review them with 'gitvow policy trust'.",
				"Policy: untrusted parts of %s are ignored: %s",
				s.shown(layer.Path), plain.Clip(strings.Join(layer.Waiting(), ", "), 200))
		}
	}
	return nil
}

// checkStore reads every record, whichever part of gitvow keeps it.
func (s *inspection) checkStore() {
	store := findings.StoreOf(s.repo)
	var damaged []string
	for _, dir := range slices.Compact([]string{store.Dir, store.SharedDir}) {
		_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
			if filepath.Ext(path) == ".json" {
				_, _, err := disk.File[json.RawMessage]{Path: path}.Load()
				if _, is := errors.AsType[*disk.DamagedError](err); is {
					damaged = append(damaged, s.shown(path))
				}
			}
			return nil
		})
	}
	if len(damaged) > 0 {
		more := ""
		if len(damaged) > 1 {
			more = ", like " + plain.Count(len(damaged)-1, "other record")
		}
		s.report.Add(Fail, "Repair or delete it. A changed file is found again at commit; "+
			"a lost answer is asked again.", "Store: %s is damaged%s", damaged[0], more)
		return
	}
	open, openErr := ledger.Of(s.repo).Open()
	_, answersErr := store.Answers()
	if !s.report.failed("Store", errors.Join(openErr, answersErr)) {
		s.report.Add(OK, "", "Store: %s", plain.Count(len(open), "open finding"))
	}
	worktrees, _ := s.repo.Worktrees() // the first is this one, even if git fails
	for _, other := range worktrees[1:] {
		open, err := ledger.Of(other).Open()
		if !s.report.failed("Store", err) && len(open) > 0 {
			s.report.Add(OK, "", "Store: %s in the worktree %s", plain.Count(len(open), "open finding"), other.Root)
		}
	}
}
