package keep

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"gitvow/findings/disk"
)

// Prune deletes the copies that are past their time. It does the work at most once a day.
func (s Store) Prune(now time.Time) error {
	last := disk.File[time.Time]{Path: filepath.Join(s.Dir, "pruned.json")}
	at, _, _ := last.Load() // without it, the work is done again
	if now.Sub(at).Abs() < 24*time.Hour || !disk.Exists(s.Dir) {
		return nil
	}
	return s.write(func(w *writer) error { return errors.Join(last.Save(now), w.expire(now), w.collect(nil)) })
}

// expire deletes the batches that are past their time, and the lists of worktrees that have been idle as long.
func (w *writer) expire(now time.Time) error {
	oldest := now.Add(-Retention)
	var problems []error
	for _, file := range disk.FilesIn(w.batchDir()) {
		if filepath.Base(file) < batchPrefix(oldest) {
			problems = append(problems, disk.Remove(file))
		}
	}
	all, err := w.watches().All()
	for _, watch := range all {
		if watch.Last.At.Before(oldest) {
			project := watch.Last.Project
			problems = append(problems, disk.Remove(w.standingOf(project).Path),
				disk.Remove(w.unwatchedOf(project).Path), w.watches().At(project).Delete())
		}
	}
	return errors.Join(append(problems, err)...)
}

// makeRoom brings the store within its limit, at the cost of the oldest copies of agents' own work if it must.
func (w *writer) makeRoom(now time.Time, unrecorded []Copy) error {
	if err := errors.Join(w.expire(now), w.collect(unrecorded)); err != nil || w.used <= w.Limits.Store {
		return err
	}
	all, err := w.batches(time.Time{})
	if err != nil {
		return err
	}
	users, err := w.users(unrecorded)
	if err != nil {
		return err
	}
	isAgents := func(c Copy) bool { return !c.Persons && c.Size > w.Limits.Typed }
	excess, evicted := w.used-w.Limits.Store, 0
	for ; excess > 0 && evicted < len(all); evicted++ {
		for _, c := range all[evicted].Copies {
			if !isAgents(c) {
				continue
			}
			for _, object := range c.objects() {
				users[object]--
				if users[object] == 0 {
					excess -= onDisk(sizeIn(object))
				}
			}
		}
	}
	if excess > 0 {
		return fmt.Errorf("the store is at its limit of %s; the person can free it with 'gitvow undo --forget'",
			Size(w.Limits.Store))
	}
	for i := range evicted {
		if _, err := all[i].rewrite(isAgents); err != nil {
			return err
		}
	}
	return w.collect(unrecorded)
}

func (c Copy) objects() []string {
	objects := []string{c.Object}
	for _, journal := range c.Journals {
		objects = append(objects, journal.Object)
	}
	return objects
}

// users counts the copies that need each object.
func (w *writer) users(unrecorded []Copy) (map[string]int, error) {
	all, batchErr := w.batches(time.Time{})
	watches, watchErr := w.watches().All()
	users := map[string]int{}
	count := func(c Copy) {
		for _, object := range c.objects() {
			users[object]++
		}
	}
	for _, b := range append(all, batch{Copies: unrecorded}) {
		for _, c := range b.Copies {
			count(c)
		}
	}
	for _, watch := range watches {
		list, _ := w.standingOf(watch.Last.Project).Load()
		for _, file := range list.files {
			count(file.Copy)
		}
	}
	return users, errors.Join(batchErr, watchErr)
}

// collect deletes the objects that no copy needs. While a record cannot be read, it deletes none.
func (w *writer) collect(unrecorded []Copy) error {
	users, err := w.users(unrecorded)
	if err != nil {
		return err
	}
	entries, _ := os.ReadDir(w.object("")) // there may be none yet
	for _, entry := range entries {
		if users[entry.Name()] == 0 {
			err = errors.Join(err, disk.Remove(w.object(entry.Name())))
		}
	}
	w.used = w.measure()
	return err
}

// Forget deletes the copies that pick chooses, with their content, and returns how many were listed.
func (s Store) Forget(pick func(Origin, Copy) bool) (forgotten int, err error) {
	if !disk.Exists(s.Dir) {
		return 0, nil
	}
	err = s.write(func(w *writer) error {
		all, batchErr := w.batches(time.Time{})
		watches, watchErr := w.watches().All()
		problems := []error{batchErr, watchErr}
		for _, b := range all {
			count, err := b.rewrite(func(c Copy) bool { return pick(b.Origin, c) && !c.Mode.IsDir() })
			forgotten, problems = forgotten+count, append(problems, err)
			_, err = b.rewrite(func(c Copy) bool { return pick(b.Origin, c) })
			problems = append(problems, err)
		}
		for _, watch := range watches {
			cache := w.standingOf(watch.Last.Project)
			list, _ := cache.Load()
			for i, file := range list.files {
				if pick(watch.Last, file.Copy) {
					list.files[i].Object, list.files[i].Journals, list.files[i].Database = "", nil, false
				}
			}
			cache.Save(list)
		}
		return errors.Join(append(problems, w.collect(nil))...)
	})
	return forgotten, err
}
