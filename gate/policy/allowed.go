package policy

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"gitvow/findings/disk"
	"gitvow/gitx"
)

// Allowance is an exception that a person made with "gitvow allow".
type Allowance struct {
	Exception
	At time.Time `json:"at"`
}

// ID is a short name for the allowance, which stays the same whatever else is added or removed.
func (a Allowance) ID() string { return disk.Name(a.part())[26:] }

// Allowances are one user's allowances in one place: a repository, with all its worktrees, or a folder outside any.
type Allowances struct {
	Place string      `json:"place"`
	All   []Allowance `json:"exceptions"`
}

func (l Loader) allowanceTable() disk.Table[Allowances] {
	return disk.Table[Allowances]{Dir: filepath.Join(disk.UserDir(l.Home), "exceptions"), Durability: disk.Durable}
}

func (l Loader) allowanceFile(place string) disk.File[Allowances] {
	return recordOf(l.allowanceTable(), place, func(a Allowances) string { return a.Place })
}

// PlaceOf returns the place of a folder, which is in a repository unless that is nil.
func PlaceOf(repo *gitx.Repo, dir string) string {
	if repo == nil {
		return gitx.Resolve(dir)
	}
	return repo.CommonDir
}

// Allowed returns the allowances in a place, oldest first.
func (l Loader) Allowed(place string) ([]Allowance, error) {
	if l.Home == "" { // a relative ~/.gitvow would be the repository's own folder
		return nil, nil
	}
	record, _, err := l.allowanceFile(place).Load()
	return record.All, err
}

// WithAllowed returns a policy with the user's allowances in a repository among its exceptions.
// It is for their own card: verify goes by what everyone can read.
func (l Loader) WithAllowed(p *Policy, repo *gitx.Repo) *Policy {
	allowed, _ := l.Allowed(PlaceOf(repo, "")) // damage lifts nothing, and 'policy status' names it
	own := *p
	own.Exceptions = slices.Clip(p.Exceptions)
	for _, allowance := range allowed {
		own.Exceptions = append(own.Exceptions, allowance.Exception)
	}
	return &own
}

// Allow adds exceptions to a place. One that is there already is replaced.
func (l Loader) Allow(place string, added []Allowance) error {
	return l.changeAllowed(place, func(all []Allowance) []Allowance {
		for _, allowance := range added {
			all = slices.DeleteFunc(all, func(old Allowance) bool { return old.Same(allowance.Exception) })
			all = append(all, allowance)
		}
		return all
	})
}

// Disallow removes the allowances with some IDs from a place.
func (l Loader) Disallow(place string, ids []string) error {
	return l.changeAllowed(place, func(all []Allowance) []Allowance {
		return slices.DeleteFunc(all, func(a Allowance) bool { return slices.Contains(ids, a.ID()) })
	})
}

func (l Loader) changeAllowed(place string, change func([]Allowance) []Allowance) error {
	return disk.Locked(l.allowanceTable().Dir, func() error {
		file := l.allowanceFile(place)
		record, _, err := file.Load()
		if err != nil {
			return err
		}
		all := change(record.All)
		if len(all) == 0 {
			return file.Delete()
		}
		return file.Save(Allowances{cmp.Or(record.Place, place), all})
	})
}
