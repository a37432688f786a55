package ask

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"gitvow/card"
	"gitvow/card/terminal"
	"gitvow/findings"
	"gitvow/findings/disk"
	"gitvow/findings/plain"
	"gitvow/gitx"
)

// watchLock is held by the repository's watcher. The system releases it if the watcher dies.
func watchLock(repo *gitx.Repo) *flock.Flock {
	return flock.New(disk.PerUser(filepath.Join(findings.StoreOf(repo).SharedDir, "watch.lock")))
}

func watched(repo *gitx.Repo) bool {
	lock := watchLock(repo)
	free, err := lock.TryRLock()
	_ = lock.Close() // it held nothing that could be lost
	return err == nil && !free
}

// Watch shows every call that waits and every commit that stops in any of the repository's
// worktrees, until ctx ends or the person leaves a card. Meanwhile those commits wait.
func (w Worktree) Watch(ctx context.Context, out io.Writer) error {
	lock := watchLock(w.Repo)
	defer lock.Close()
	// A commit holds the lock for an instant to see whether anyone else does.
	brief, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	err := disk.InDir(w.store().SharedDir, func() error {
		_, err := lock.TryLockContext(brief, pollEvery/10)
		return err
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("another 'gitvow review --watch' is already watching this repository; answer there")
	}
	if err != nil {
		return err
	}
	name := plain.Line(filepath.Base(w.Repo.Root))
	idle := "Watching " + name + ". Commits wait here for your answers. Ctrl-C to stop.\n"
	fmt.Fprint(out, idle)
	for seen := map[string]bool{}; ctx.Err() == nil; pause(ctx) {
		shown, err := w.attendNext(ctx, terminal.Options{Out: out}, seen)
		if err != nil && ctx.Err() == nil {
			return err
		}
		if shown && err == nil {
			fmt.Fprint(out, "\n"+idle)
		}
	}
	return nil
}

// attendNext shows the first question that has not been seen, and reports whether there was one.
func (w Worktree) attendNext(ctx context.Context, opts terminal.Options, seen map[string]bool) (bool, error) {
	calls, _ := Calls(w.Gate.Home, w.Repo) // one that cannot be read is raised again by its call
	for _, q := range calls {
		if key := q.Card.Items[0].Key(); !seen[key] {
			seen[key] = true
			return true, q.Attend(ctx, opts)
		}
	}
	for _, gitDir := range w.Repo.GitDirs() {
		stops, err := stopsIn(&gitx.Repo{GitDir: gitDir}).All()
		if err != nil {
			return false, err
		}
		for _, s := range stops {
			if key := fmt.Sprint(s.Root, s.Card.Session, s.At.UnixNano()); !seen[key] {
				seen[key] = true
				if shown, err := w.attendStop(ctx, s, opts); shown || err != nil {
					return shown, err
				}
			}
		}
	}
	return false, nil
}

// attendStop asks what is open on a stop's card, if anything still is.
func (w Worktree) attendStop(ctx context.Context, s Stop, opts terminal.Options) (shown bool, err error) {
	w.Repo, err = gitx.Find(s.Root)
	if errors.Is(err, gitx.ErrNoRepo) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	q, stands, err := w.reopen(s)
	if !stands || q.Card.Finished() {
		return false, err
	}
	// A bare retry replaces the stop, and leaves the card on screen standing.
	return true, q.attend(ctx, opts, func() error {
		latest, found, err := stopsIn(w.Repo).At(s.key()).Load()
		if err != nil {
			return err
		}
		sameItem := func(a, b card.Item) bool { return a.Key() == b.Key() }
		if !found || !slices.EqualFunc(latest.Card.Items, s.Card.Items, sameItem) {
			return ErrGone
		}
		return w.question(latest.Card, latest.At).overtaken()
	})
}
