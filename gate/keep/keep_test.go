//go:build unix

package keep

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gitvow/findings/disk"
	"gitvow/findings/disk/disktest"
	"gitvow/gate/paths"
	"gitvow/gitx"
	"gitvow/gitx/gittest"
)

type lab struct {
	*gittest.Repo
	t     *testing.T
	store Store
	now   time.Time
}

func newLab(t *testing.T) *lab {
	repo := gittest.New(t)
	return &lab{repo, t, Of(repo.Home), time.Now().UTC()}
}

func (l *lab) must(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

// keep keeps a path as a turn of its own.
func (l *lab) keep(rel string) error {
	l.now = l.now.Add(time.Second)
	stakes := Stakes{Layout: paths.Of(l.Home, l.Root), Targets: []Target{{Path: l.Abs(rel), Tree: true}}}
	return l.store.Keep(stakes, func() Origin {
		return Origin{Agent: "claude", Project: l.Root, Call: "rm", Turn: l.now, At: l.now}
	})
}

func (l *lab) copies() (copies []Copy) {
	turns, err := l.store.Turns()
	l.must(err)
	for _, item := range Best(turns) {
		copies = append(copies, item.Copy)
	}
	return copies
}

func (l *lab) wantKept(want string) {
	l.t.Helper()
	var names []string
	for _, c := range l.copies() {
		names = append(names, c.Name(l.Root))
	}
	if got := strings.Join(names, " "); got != want {
		l.t.Errorf("kept %q, want %q", got, want)
	}
}

func (l *lab) restore() (err error) {
	results, err := l.store.Restore(l.Root, l.copies(), l.now.Add(time.Second))
	for _, r := range results {
		err = errors.Join(err, r.Err)
	}
	return err
}

// picture describes everything below a folder.
func (l *lab) picture(rel string) map[string]string {
	all := map[string]string{}
	l.must(filepath.WalkDir(l.Abs(rel), func(path string, entry fs.DirEntry, err error) error {
		l.must(err)
		info, err := entry.Info()
		l.must(err)
		content, linkErr := os.Readlink(path)
		if linkErr != nil {
			data, _ := os.ReadFile(path) // a folder has none
			content = fmt.Sprint(info.ModTime().UnixNano(), " ", string(data))
		}
		all[path] = info.Mode().String() + content
		return nil
	}))
	return all
}

func TestAnyTreeComesBackExactly(t *testing.T) {
	l, random := newLab(t), rand.New(rand.NewPCG(1, 2))
	folders := []string{l.Abs("work")}
	l.must(os.Mkdir(folders[0], 0o750))
	for i := range 200 {
		name := fmt.Sprint([]string{"a", "é ", "-\n", "*["}[i%4], i)
		path := filepath.Join(folders[random.IntN(len(folders))], name)
		switch random.IntN(4) {
		case 0:
			folders = append(folders, path)
			l.must(os.Mkdir(path, 0o700|fs.FileMode(random.IntN(0o100))))
		case 1:
			l.must(os.Symlink([]string{"..", "nowhere", l.Home}[i%3], path))
		default:
			l.must(os.WriteFile(path, []byte(strings.Repeat("\x00z", random.IntN(3)*20_000)), 0o600))
			l.must(os.Chmod(path, 0o400|fs.FileMode(random.IntN(0o400))))
		}
	}
	before := l.picture("work")
	l.must(l.keep("work"))
	l.must(os.RemoveAll(l.Abs("work")))
	l.must(l.restore())
	if after := l.picture("work"); !maps.Equal(before, after) {
		t.Errorf("%d entries became %d, or one differs", len(before), len(after))
	}
	if objects, _ := os.ReadDir(l.store.object("")); len(objects) != 6 {
		t.Errorf("six contents take %d objects", len(objects))
	}
	for path, entry := range l.picture("../.gitvow") {
		if entry[4:10] != "------" {
			t.Errorf("%s is not private: %.10s", path, entry)
		}
	}
}

func TestOnlyWhatGitLacksIsKept(t *testing.T) {
	for _, setUp := range [][]string{{"status"}, {"update-index", "--index-version=4"}} {
		l := newLab(t)
		for _, name := range []string{"same", "edited", "assumed", "touched"} {
			l.Write("src/"+name, "old")
		}
		l.Write(".gitignore", "out\n")
		l.Commit("Start")
		l.Git("update-index", "--assume-unchanged", "src/assumed")
		l.Git(setUp...)
		for name := range strings.FieldsSeq("edited assumed build/notes out/a.js out/a.db a.pyc node_modules/a") {
			l.Write("src/"+name, "new")
		}
		l.Write("src/touched", "old")
		l.must(l.keep("src"))
		l.wantKept("src/ src/assumed src/build/ src/build/notes src/edited src/out/a.db")
	}
}

func TestACloneIsKeptWithItsHistory(t *testing.T) {
	l := newLab(t)
	l.Write("a", "a")
	l.Commit("Start")
	l.Git("clone", "-q", ".", "inner")
	l.must(l.keep("inner"))
	l.must(os.RemoveAll(l.Abs("inner")))
	l.must(l.restore())
	if got := l.Git("-C", "inner", "status", "--short", "--branch"); strings.TrimSpace(got) != "## main...origin/main" {
		t.Errorf("the clone's status is %q", got)
	}
}

func TestPastALimitNothingIsKept(t *testing.T) {
	for want, lower := range map[string]func(*Limits){
		"2 files, 6 B: the limit for one call is 5 B":     func(l *Limits) { l.Call = 5 },
		"2 files, 6 B: the limit for one call is 1 files": func(l *Limits) { l.CallFiles = 1 },
		"the store is at its limit":                       func(l *Limits) { l.Store = 4096 },
		"at least":                                        func(l *Limits) { l.Time = -1 },
	} {
		l := newLab(t)
		lower(&l.store.Limits)
		l.Write("work/a", "one")
		l.Write("work/b", "two")
		if err := l.keep("work"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if l.wantKept(""); l.store.measure() > 0 {
			t.Errorf("%s: objects are left", want)
		}
	}
}

func TestOnlyAnAgentsCopiesMakeRoom(t *testing.T) {
	l := newLab(t)
	l.store.Limits.Store, l.store.Limits.Typed = 2*4096, 0
	l.must(l.store.BeginTurn(Origin{Project: l.Root, At: l.now.Add(-time.Hour)}, l.Repo.Repo, gitx.Status{}))
	for _, name := range []string{"persons1", "agents", "persons2", "persons3"} {
		l.Write(name, name)
		if name != "agents" {
			l.must(os.Chtimes(l.Abs(name), time.Time{}, l.now.Add(-2*time.Hour)))
		}
		if err := l.keep(name); (err != nil) != (name == "persons3") {
			t.Errorf("keeping %s: %v", name, err)
		}
	}
	l.wantKept("persons2 persons1")

	l.must(l.store.Prune(l.now.Add(Retention - time.Hour)))
	l.wantKept("persons2 persons1")
	l.must(l.store.Prune(l.now.Add(Retention + 24*time.Hour)))
	if l.wantKept(""); l.store.measure() > 0 {
		t.Error("objects outlive their copies")
	}
}

func TestWhatMayHaveBeenTypedNeverMakesRoom(t *testing.T) {
	l := newLab(t)
	l.store.Limits.Store = 4096
	l.must(l.store.BeginTurn(Origin{Project: l.Root, At: l.now.Add(-time.Hour)}, l.Repo.Repo, gitx.Status{}))
	l.Write("typed", "saved while the agent worked")
	l.Write("next", "more")
	l.must(l.keep("typed"))
	if err := l.keep("next"); err == nil {
		t.Error("the store went past its limit, or made room")
	}
	l.wantKept("typed")
}

func TestACrowdOfFilesWaitsAndADraftDoesNot(t *testing.T) {
	l := newLab(t)
	l.store.Limits.TurnFirst, l.store.Limits.TurnTime = 2, -1
	for i := range 9 {
		l.Write(fmt.Sprintf("src/generated/%d/%d", i/3, i), fmt.Sprint(i))
	}
	l.Write("src/plan.md", "larger than the others")
	l.Write("src/generated/0/site.db", "precious")
	status, err := l.Status()
	l.must(err)
	turn := Origin{Agent: "claude", Project: l.Root, At: l.now}
	if err := l.store.BeginTurn(turn, l.Repo.Repo, status); !strings.Contains(fmt.Sprint(err), "yet of 9 uncommitted") {
		t.Errorf("got %v", err)
	}
	l.must(os.RemoveAll(l.Abs("src")))
	l.must(l.store.EndTurn(turn, l.Repo.Repo, gitx.Status{}))
	l.wantKept("src/generated/0/site.db src/plan.md")
}

func TestNoSearchFindsTextInTheStore(t *testing.T) {
	l := newLab(t)
	l.Write("work/small", "password")
	l.Write("work/large", strings.Repeat("password", 20_000))
	l.must(l.keep("work"))
	for path, entry := range l.picture("../.gitvow") {
		if strings.Contains(entry, "password") {
			t.Errorf("%s can be searched", path)
		}
	}
}

func TestDamageIsNeverRestoredOrShared(t *testing.T) {
	l := newLab(t)
	l.Write("a", "one")
	l.must(l.keep("a"))
	l.must(os.WriteFile(l.store.object(l.copies()[0].Object), []byte("two"), 0o600))
	l.Write("a", "later")
	if err := l.restore(); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("got %v", err)
	}
	if content, _ := os.ReadFile(l.Abs("a")); string(content) != "later" {
		t.Errorf("the file became %q", content)
	}
	l.now = l.now.Add(time.Minute)
	l.Write("a", "one")
	l.must(l.keep("a"))
	l.must(os.Remove(l.Abs("a")))
	l.must(l.restore())
}

func TestRestoreNeverFollowsANewSymlinkOrEmptiesAFolder(t *testing.T) {
	l := newLab(t)
	l.Write("work/a", "one")
	l.Write("b", "two")
	l.must(errors.Join(l.keep("work/a"), l.keep("b"), os.RemoveAll(l.Abs("work")), os.Remove(l.Abs("b"))))
	l.must(os.Symlink(l.Home, l.Abs("work")))
	l.Write("b/new", "three")
	err := l.restore()
	for _, want := range []string{"leads elsewhere", "a folder has taken its place"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOpensFormat1(t *testing.T) {
	store := Of("../../testdata/formats/v1/home")
	turns, err := store.Turns()
	if err != nil || len(turns) != 1 {
		t.Fatal(turns, err)
	}
	var got []string
	for _, item := range turns[0] {
		var content strings.Builder
		if item.Object != "" {
			err = errors.Join(err, store.read(item.Object, &content))
		}
		got = append(got, fmt.Sprintf("%s %s %v %d %.8q",
			item.Name("/home/dev/project"), item.Mode, item.Persons, len(item.Journals), content.String()))
	}
	want := `drafts/ drwxr-xr-x true 0 ""|drafts/latest Lrwxrwxrwx true 0 "one.md"|` +
		`drafts/one.md -rw-r--r-- true 0 "one\n"|` +
		`shop.db -rw-r--r-- true 1 "SQLite f"|branch spike ---------- true 0 "PACK\x00\x00\x00\x02"`
	if err != nil || strings.Join(got, "|") != want {
		t.Errorf("got %s, %v", strings.Join(got, "|"), err)
	}
	if w, _, err := store.watches().At("/home/dev/project").Load(); err != nil || len(w.Ended) != 1 {
		t.Errorf("got %+v, %v", w, err)
	}
}

func TestOpensAMaskedCopy(t *testing.T) {
	store := Of("../../testdata/formats/added/home")
	turns, err := store.Turns()
	if err != nil || len(turns) != 1 {
		t.Fatal(turns, err)
	}
	disktest.LosesNothing(t, disk.Table[batch]{Dir: store.batchDir()})
	var content strings.Builder
	if err := store.read(turns[0][0].Object, &content); err != nil || content.String() != "The only copy.\n" {
		t.Errorf("got %q, %v", &content, err)
	}
}
