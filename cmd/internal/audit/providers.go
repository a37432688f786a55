package audit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"gitvow/findings"
	"gitvow/gate/policy"
	"gitvow/gitx"
	"gitvow/gitx/patch"
	"gitvow/providers"
)

// workshop runs the base's providers on the commits under audit. The programs
// come from a scratch checkout of the base, so a branch cannot replace them, and
// they run in a scratch checkout of each commit, whose .gitvow is the base's too.
type workshop struct {
	repo *gitx.Repo
	base gitx.ObjectID

	dir             string
	programs, bench *gitx.Repo
}

func (w *workshop) ask(ctx context.Context, p *policy.Policy, commit gitx.ObjectID, changes []gitx.Change) ([]findings.Finding, error) {
	panel := providers.Panel{Providers: slices.Concat(p.Providers(), p.UntrustedProviders())}
	if len(panel.Providers) == 0 || len(changes) == 0 {
		return nil, nil
	}
	if err := w.prepare(commit); err != nil {
		return nil, fmt.Errorf("checking out for the base's providers: %w", err)
	}
	panel.Repo = w.bench
	for i := range panel.Providers {
		panel.Providers[i].Command = w.fromBase(panel.Providers[i].Command)
	}
	return panel.AskCommit(ctx, changes, patch.Unified)
}

func (w *workshop) prepare(commit gitx.ObjectID) error {
	if w.dir == "" {
		if err := w.open(); err != nil {
			return err
		}
	}
	if err := w.bench.ResetTo(commit); err != nil {
		return err
	}
	// Responses are cached by content, which says nothing of the rest of the commit.
	folder := w.bench.Abs(policy.Folder)
	if err := errors.Join(os.RemoveAll(folder), os.RemoveAll(findings.StoreOf(w.bench).Dir)); err != nil {
		return err
	}
	if err := os.CopyFS(folder, os.DirFS(w.programs.Abs(policy.Folder))); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (w *workshop) open() (err error) {
	if w.dir, err = os.MkdirTemp("", "gitvow-verify-"); err != nil {
		return err
	}
	if w.programs, err = w.repo.Scratch(filepath.Join(w.dir, "base")); err != nil {
		return err
	}
	if w.bench, err = w.repo.Scratch(filepath.Join(w.dir, filepath.Base(w.repo.Root)+".commit")); err != nil {
		return err
	}
	return w.programs.ResetTo(w.base)
}

// fromBase points the words of a command that name the base's files at them.
func (w *workshop) fromBase(command []string) []string {
	command = slices.Clone(command)
	for i, word := range command {
		isPath := filepath.Base(word) != word
		if !filepath.IsLocal(word) || i == 0 && !isPath {
			continue
		}
		// A program that the base lacks must fail, not be found in the branch.
		if info, err := os.Stat(w.programs.Abs(word)); i == 0 || err == nil && !info.IsDir() {
			command[i] = w.programs.Abs(word)
		}
	}
	return command
}

func (w *workshop) close() {
	if w.dir != "" {
		_ = os.RemoveAll(w.dir) // the system clears its temporary folder in the end
	}
}
