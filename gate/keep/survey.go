package keep

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"gitvow/findings/disk"
	"gitvow/gate/argv"
	"gitvow/gate/paths"
	"gitvow/gitx"
)

var errUncounted = errors.New("they are too many to look through")

// survey finds the files that some targets stand for.
type survey struct {
	Store
	layout   paths.Layout
	deadline time.Time
	history  func() history

	found   []found
	seen    map[string]bool
	repos   map[string]*gitx.Repo // folder → the worktree that holds it
	gitDirs []string              // those that go too
	err     error
}

type found struct {
	path   string
	info   fs.FileInfo
	target Target
	empty  bool // it is a folder that holds nothing
}

// Survey returns what targets hold that is neither in git nor a tool's output, without their objects.
// With an error, it returns what it had found by then.
func (s Store) Survey(layout paths.Layout, targets []Target) ([]Copy, error) {
	v := survey{
		Store: s, layout: layout, deadline: time.Now().Add(s.Limits.Time),
		history: sync.OnceValue(func() history { return s.historyOf(layout.Project) }),
		seen:    map[string]bool{}, repos: map[string]*gitx.Repo{},
	}
	// The first target to name a file decides what its copy is.
	for _, target := range slices.SortedStableFunc(slices.Values(targets), byHarm) {
		if gitx.Foreign(target.From) {
			target.From = "" // so it may replace anything
		}
		switch {
		case foreign(target):
			v.err = gitx.ErrForeign
		case target.Perhaps:
			v.guess(target)
		case target.Glob:
			v.expand(target)
		default:
			v.enter(target.Path, target)
		}
	}
	copies := v.onlyCopies()
	if files, _ := Amount(copies); v.err == nil && files > s.Limits.CallFiles {
		v.err = fmt.Errorf("the limit for one call is %d files", s.Limits.CallFiles)
	}
	return copies, v.err
}

// byHarm puts what is destroyed before what is edited, and that before what may be left alone.
func byHarm(a, b Target) int {
	rank := func(target Target) int {
		switch {
		case target.Perhaps:
			return 2
		case target.Edited:
			return 1
		}
		return 0
	}
	return rank(a) - rank(b)
}

// foreign reports whether a target lies where it must not be looked up, if only through a link.
func foreign(target Target) bool {
	return runtime.GOOS == "windows" && gitx.Foreign(gitx.Resolve(target.Path))
}

// stopped reports whether the survey has failed or has run out of time.
func (v *survey) stopped() bool {
	const trackedPerKept = 10
	tooMany := len(v.found) > trackedPerKept*v.Limits.CallFiles
	pastLimit := tooMany || time.Now().After(v.deadline)
	if v.err == nil && pastLimit {
		v.err = errUncounted
	}
	return v.err != nil
}

func (v *survey) expand(target Target) {
	root, pattern, searches := strings.Cut(target.Path, "/**/")
	for _, match := range glob(root) {
		switch {
		case searches:
			v.search(gitx.Resolve(match), "", "**/"+strings.ToLower(pattern), target)
		case filepath.Base(match) != ".git" || strings.HasPrefix(filepath.Base(root), "."):
			v.enter(match, target)
		}
	}
}

// glob returns what a shell pattern may match, hidden files too. Its brackets may have been quoted, as in app/[id]/*.
func glob(pattern string) []string {
	matches, _ := filepath.Glob(strings.ReplaceAll(pattern, "[!", "[^")) // a malformed pattern matches nothing
	if strings.Contains(pattern, "[") {
		literal, _ := filepath.Glob(strings.ReplaceAll(pattern, "[", "[[]"))
		matches = append(matches, literal...)
	}
	return matches
}

// search enters what a pattern matches below a folder, in any case, since it may come from find -iname.
func (v *survey) search(dir, below, pattern string, target Target) {
	if v.stopped() || v.elsewhereWorthless(dir) {
		return
	}
	entries, _ := os.ReadDir(dir) // what cannot be listed cannot be found by the command either
	for _, entry := range entries {
		path, rel := filepath.Join(dir, entry.Name()), below+strings.ToLower(entry.Name())
		covered := target.Tree || !entry.IsDir()
		switch {
		case entry.Name() == ".git":
		case covered && doublestar.MatchUnvalidated(pattern, rel):
			v.enter(path, target)
		case entry.IsDir() && !v.remadeFolder(path):
			v.search(path, rel+"/", pattern, target)
		}
	}
}

// enter takes in a path that a call names.
func (v *survey) enter(path string, target Target) {
	info, err := os.Lstat(path)
	if err != nil {
		return
	}
	if dir, name := filepath.Split(path); info.IsDir() {
		path = gitx.Resolve(path)
	} else {
		path = filepath.Join(gitx.Resolve(dir), name)
	}
	precious := !info.IsDir() && paths.Precious(info.Name())
	switch {
	case target.Surely:
	case v.elsewhereWorthless(path):
		return
	case !precious && v.inRemadeFolder(path):
		return
	}
	v.visit(path, info, target)
}

// elsewhereWorthless reports whether a path outside the project lies where nothing is meant to last.
func (v *survey) elsewhereWorthless(path string) bool {
	switch v.layout.Place(path) {
	case paths.Project, paths.InProject:
		return false
	case paths.InTemp, paths.TempFolder, paths.Stream:
		return true
	}
	return v.layout.Cache(path) || argv.Names("/proc/* /sys/*").Has(path) || paths.Within(path, v.Dir)
}

// inRemadeFolder reports whether a folder above a path, and below the project if it lies there, is a tool's.
func (v *survey) inRemadeFolder(path string) bool {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if paths.Within(v.layout.Project, dir) {
			return false
		}
		if v.remadeFolder(dir) {
			return true
		}
	}
	return false
}

func (v *survey) remadeFolder(dir string) bool {
	name := filepath.Base(dir)
	if paths.RemadeFolder(name) {
		return true
	}
	if !paths.OutputFolder(name) {
		return false
	}
	if disk.Exists(filepath.Join(dir, "CACHEDIR.TAG")) || disk.Exists(filepath.Join(dir, "pyvenv.cfg")) {
		return true
	}
	repo := v.repoOf(filepath.Dir(dir))
	if repo == nil {
		return false
	}
	rel, _ := repo.Rel(dir)
	knownIgnored := repo.Root == v.layout.Project && slices.Contains(v.history().ignored, rel+"/")
	return knownIgnored || repo.Ignores(rel)
}

func (v *survey) visit(path string, info fs.FileInfo, target Target) {
	if v.stopped() {
		return
	}
	if target.From != "" && !disk.Exists(target.From) && info.IsDir() {
		return
	}
	if info.IsDir() {
		v.visitFolder(path, info, target)
		return
	}
	if database, ok := databaseOf(path); ok {
		if !target.Perhaps { // which comes to the database too
			v.enter(database, Target{Surely: true})
		}
		return
	}
	worthless := info.Name() == ".git" || paths.RemadeFile(info.Name()) || v.compiled(path, info)
	wanted := target.Surely || !worthless
	if keepable(info.Mode()) && wanted {
		v.add(found{path: path, info: info, target: target})
	}
}

func (v *survey) add(f found) {
	if f.target.Surely || !v.seen[f.path] {
		v.seen[f.path] = true
		v.found = append(v.found, f)
	}
}

func (v *survey) visitFolder(dir string, info fs.FileInfo, target Target) {
	if dir != v.layout.Project && v.remadeFolder(dir) {
		if target.Tree && target.From == "" {
			for _, file := range preciousIn(dir) {
				v.enter(file, Target{})
			}
		}
		return
	}
	entries, err := os.ReadDir(dir)
	if err != nil && target.Tree && !errors.Is(err, fs.ErrNotExist) {
		v.err = err
	}
	if target.From == "" {
		v.add(found{path: dir, info: info, empty: len(entries) == 0})
	}
	if !target.Tree {
		return
	}
	if info.Name() == ".git" {
		v.gitDirs = append(v.gitDirs, dir)
	}
	for _, entry := range entries {
		inner := target
		if target.From != "" {
			inner.From = filepath.Join(target.From, entry.Name())
			if !disk.Exists(inner.From) {
				continue
			}
		}
		if info, err := entry.Info(); err == nil {
			v.visit(filepath.Join(dir, entry.Name()), info, inner)
		}
	}
}

// compiled reports whether a file in the project is a program that a compiler made.
func (v *survey) compiled(path string, info fs.FileInfo) bool {
	if !info.Mode().IsRegular() || info.Mode()&0o100 == 0 || !paths.Within(path, v.layout.Project) {
		return false
	}
	const elf, machO = "\x7fELF", "\xcf\xfa\xed\xfe"
	start, _ := head(path, int64(len(elf))) // copying it gives the error
	return string(start) == elf || string(start) == machO
}

func (v *survey) repoOf(dir string) *gitx.Repo {
	repo, known := v.repos[dir]
	if known {
		return repo
	}
	if disk.Exists(filepath.Join(dir, ".git")) {
		repo, _ = gitx.Find(dir) // its only error is that there is none
	} else if parent := filepath.Dir(dir); parent != dir {
		repo = v.repoOf(parent)
	}
	v.repos[dir] = repo
	return repo
}

// inGit returns the files that were found and that a repository which survives the call also has.
func (v *survey) inGit() map[string]bool {
	byRepo := map[*gitx.Repo]map[string]fs.FileInfo{}
	for _, f := range v.found {
		if f.info.IsDir() {
			continue
		}
		repo := v.repoOf(filepath.Dir(f.path))
		if repo == nil || slices.Contains(v.gitDirs, repo.CommonDir) {
			continue
		}
		if byRepo[repo] == nil {
			byRepo[repo] = map[string]fs.FileInfo{}
		}
		rel, _ := repo.Rel(f.path)
		byRepo[repo][rel] = f.info
	}
	held := map[string]bool{}
	for repo, files := range byRepo {
		for rel, clean := range repo.Clean(files) {
			held[repo.Abs(rel)] = clean
		}
	}
	return held
}

// onlyCopies returns, sorted, the files that git lacks, the empty folders, and the folders that hold any of those.
func (v *survey) onlyCopies() []Copy {
	var copies []Copy
	held, taken, needed := v.inGit(), map[string]bool{}, map[string]bool{}
	for _, f := range v.found {
		wanted := f.target.Surely || !held[f.path]
		if f.info.IsDir() {
			wanted = f.empty
		}
		if !wanted || taken[f.path] {
			continue
		}
		c := copyOf(f.path, f.info)
		c.Persons, c.Edited, c.Guessed = v.history().persons(c), f.target.Edited, f.target.Perhaps
		copies, taken[f.path] = append(copies, c), true
		for dir := filepath.Dir(f.path); v.seen[dir] && !needed[dir]; dir = filepath.Dir(dir) {
			needed[dir] = true
		}
	}
	for _, f := range v.found {
		if needed[f.path] {
			c := copyOf(f.path, f.info)
			c.Persons = true // it takes no room, and may hold a person's file
			copies = append(copies, c)
		}
	}
	copies = fewerGuesses(copies)
	slices.SortFunc(copies, func(a, b Copy) int { return strings.Compare(a.Path, b.Path) })
	return copies
}
