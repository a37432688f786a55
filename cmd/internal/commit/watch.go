package commit

import (
	"context"
	"errors"
	"fmt"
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

const (
	// longestWait leaves a commit time to finish within the two minutes that a client gives a command.
	longestWait = 90 * time.Second
	pollEvery   = 100 * time.Millisecond
)

var errOvertaken = errors.New("the card was answered elsewhere or replaced")

// watchLock is held by the repository's watcher. The system releases it if the watcher dies.
func (f Flow) watchLock() *flock.Flock {
	return flock.New(filepath.Join(f.store().SharedDir, "watch.lock"))
}

func (f Flow) watched() bool {
	lock := f.watchLock()
	free, err := lock.TryRLock()
	_ = lock.Close() // it held nothing that could be lost
	return err == nil && !free
}

// atWatcher waits while "gitvow review --watch" shows the stopped card in another terminal.
func (t *try) atWatcher(ctx context.Context, c card.Card) ([]findings.Answer, error) {
	if !t.watched() {
		return nil, errNobody
	}
	t.say("waiting for the answers to %s in 'gitvow review --watch'...", plain.Count(len(c.Unanswered()), "finding"))
	ctx, cancel := context.WithDeadline(ctx, t.deadline())
	defer cancel()
	for {
		gone := !t.watched()
		now, answers, err := t.current(stop{Card: c, At: t.putUpAt})
		if err != nil || finished(now) {
			return answers, err
		}
		if gone || !pause(ctx) {
			return answers, errLeft
		}
	}
}

// deadline counts an agent's wait from git's start, since its client's clock also ran while other hooks did.
func (t *try) deadline() time.Time {
	if t.Agent == nil || t.Git.Started.IsZero() {
		return time.Now().Add(longestWait)
	}
	return t.Git.Started.Add(longestWait)
}

func finished(c card.Card) bool { return len(c.Unanswered()) == 0 || c.Stopped() }

// pause waits until it is time to look again, and reports whether ctx still stands.
func pause(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pollEvery):
		return true
	}
}

// Watch shows the card of every commit that stops in any of the repository's
// worktrees, until ctx ends or the person leaves a card. Meanwhile those commits wait.
// Between cards it calls other, which may ask about something else and reports whether it did.
func (f Flow) Watch(ctx context.Context, opts terminal.Options, other func(context.Context) (bool, error)) error {
	lock := f.watchLock()
	defer lock.Close()
	// A commit holds the lock for an instant to see whether anyone else does.
	brief, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	err := disk.InDir(f.store().SharedDir, func() error {
		_, err := lock.TryLockContext(brief, pollEvery/10)
		return err
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("another 'gitvow review --watch' is already watching this repository; answer there")
	}
	if err != nil {
		return err
	}
	idle := fmt.Sprintf("Watching %s. Commits wait here for your answers. Ctrl-C to stop.\n", plain.Line(filepath.Base(f.Repo.Root)))
	fmt.Fprint(f.Out, idle)
	for seen := map[stopID]bool{}; ctx.Err() == nil; pause(ctx) {
		shown, err := other(ctx)
		if shown && err == nil {
			fmt.Fprint(f.Out, "\n"+idle)
		}
		var stops []stop
		if err == nil {
			stops, err = f.everyStop()
		}
		for _, s := range stops {
			if id := (stopID{s.Root, s.Card.Session, s.At.UnixNano()}); err == nil && !seen[id] {
				seen[id] = true
				if shown, err = f.attend(ctx, s, opts); shown && err == nil {
					fmt.Fprint(f.Out, "\n"+idle)
				}
			}
		}
		if err != nil && ctx.Err() == nil {
			return err
		}
	}
	return nil
}

type stopID struct {
	root, session string
	at            int64
}

func (f Flow) everyStop() ([]stop, error) {
	var all []stop
	var problems []error
	for _, gitDir := range f.Repo.GitDirs() {
		stops, err := Flow{Repo: &gitx.Repo{GitDir: gitDir}}.stops().All()
		all, problems = append(all, stops...), append(problems, err)
	}
	return all, errors.Join(problems...)
}

// attend asks what is open on a stop's card, if anything still is.
func (f Flow) attend(ctx context.Context, s stop, opts terminal.Options) (shown bool, err error) {
	if f.Repo, err = gitx.Find(s.Root); errors.Is(err, gitx.ErrNoRepo) {
		return false, nil
	}
	c, _, err := f.current(s)
	if err != nil || finished(c) {
		return false, err
	}
	if stands, err := f.stands(s); !stands {
		return false, err
	}
	if c, err = f.forUser(c); err != nil {
		return false, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		for pause(ctx) {
			if f.overtaken(s) {
				cancel(errOvertaken)
			}
		}
	}()
	if _, err = f.Review(ctx, c, opts); errors.Is(err, errOvertaken) {
		fmt.Fprintln(f.Out, "That card was answered elsewhere, or its commit has changed.")
		err = nil
	}
	return true, err
}

// overtaken reports whether a card on screen no longer asks what the commit needs. A bare retry leaves it standing.
func (f Flow) overtaken(shown stop) bool {
	now, found, err := f.stops().At(shown.Card.Session).Load()
	if err != nil || !found {
		return err == nil
	}
	c, _, err := f.current(now)
	return err == nil && (finished(c) || !sameQuestions(c, shown.Card))
}

func sameQuestions(a, b card.Card) bool {
	return slices.EqualFunc(a.Items, b.Items, func(a, b card.Item) bool {
		return a.Finding.Text == b.Finding.Text && a.Change == b.Change
	})
}
