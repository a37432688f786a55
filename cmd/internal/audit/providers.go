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

// baseProviders runs the base's providers on the commits under audit. The programs
// come from a scratch checkout of the base, so a branch cannot replace them, and
// they run in a scratch checkout of each commit, whose .gitvow is the base's too.
type baseProviders struct {
	repo *gitx.Repo
	base gitx.ObjectID

	dir                string
	programs, worktree *gitx.Repo
}

func (b *baseProviders) ask(ctx context.Context, p *policy.Policy, commit gitx.ObjectID, changes []gitx.Change) ([]findings.Finding, error) {
	panel := providers.Panel{Providers: slices.Concat(p.Providers(), p.UntrustedProviders())}
	if len(panel.Providers) == 0 || len(changes) == 0 {
		return nil, nil
	}
	if err := b.prepare(commit); err != nil {
		return nil, fmt.Errorf("checking out for the base's providers: %w", err)
	}
	panel.Repo = b.worktree
	for i := range panel.Providers {
		panel.Providers[i].Command = b.fromBase(panel.Providers[i].Command)
	}
	return panel.AskCommit(ctx, changes, patch.Unified)
}

func (b *baseProviders) prepare(commit gitx.ObjectID) error {
	if b.dir == "" {
		if err := b.open(); err != nil {
			return err
		}
	}
	if err := b.worktree.ResetTo(commit); err != nil {
		return err
	}
	// Responses are cached by content, which says nothing of the rest of the commit.
	folder := b.worktree.Abs(policy.Folder)
	if err := errors.Join(os.RemoveAll(folder), os.RemoveAll(findings.StoreOf(b.worktree).Dir)); err != nil {
		return err
	}
	if err := os.CopyFS(folder, os.DirFS(b.programs.Abs(policy.Folder))); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (b *baseProviders) open() (err error) {
	if b.dir, err = os.MkdirTemp("", "gitvow-verify-"); err != nil {
		return err
	}
	if b.programs, err = b.repo.Scratch(filepath.Join(b.dir, "base")); err != nil {
		return err
	}
	if b.worktree, err = b.repo.Scratch(filepath.Join(b.dir, filepath.Base(b.repo.Root)+".commit")); err != nil {
		return err
	}
	return b.programs.ResetTo(b.base)
}

// fromBase points the words of a command that name the base's files at them.
func (b *baseProviders) fromBase(command []string) []string {
	command = slices.Clone(command)
	for i, word := range command {
		isPath := filepath.Base(word) != word
		isOnPath := i == 0 && !isPath
		if !filepath.IsLocal(word) || isOnPath {
			continue
		}
		info, err := os.Stat(b.programs.Abs(word))
		isFile := err == nil && !info.IsDir()
		// A program that the base lacks must fail, not be found in the branch.
		if i == 0 || isFile {
			command[i] = b.programs.Abs(word)
		}
	}
	return command
}

func (b *baseProviders) close() {
	if b.dir != "" {
		_ = os.RemoveAll(b.dir) // the system clears its temporary folder in the end
	}
}
