package gate_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gitvow/findings/disk"
	"gitvow/gate/policy"
	"gitvow/gate/verdict"
)

// expectRunning checks the names of the providers that may run.
func (w *world) expectRunning(when, want string) {
	w.t.Helper()
	p, err := w.full.Policy(w.Repo.Repo)
	must(w.t, err)
	var names []string
	for _, provider := range p.Providers() {
		names = append(names, provider.Name)
	}
	if got := strings.Join(names, " "); got != want {
		w.t.Errorf("%s: %q may run, want %q", when, got, want)
	}
}

func TestOnlyTheChangedPartWaits(t *testing.T) {
	w := newWorld(t)
	w.Write("a.sh", "")
	w.Write("b.sh", "")
	w.policy(verdict.Repository, "providers: [{name: a, command: sh a.sh}, {name: b, command: sh b.sh}]\ndisable: [force-push]")
	w.expect("deny git push --force")
	w.trust()
	w.Write("a.sh", "changed")
	w.expectRunning("after an edit of a", "b")
	w.expect("no-opinion git push --force\n confirm edit b.sh")
}

func TestTrustPinsWhatRuns(t *testing.T) {
	for _, c := range []struct{ command, pinned, free string }{
		{"make -s test", "Makefile", "test/a_test.go"},
		{"make -C tools -f check.mk test", "tools/check.mk", "Makefile"},
		{"sh -c 'just review'", "justfile", "Makefile"},
		{"npm run -s review", "package.json", "index.js"},
		{"python3 -m tools.review", "tools/review.py", "tools/other.py"},
	} {
		w := newWorld(t)
		w.Write(c.pinned, "")
		w.policy(verdict.Repository, `providers: [{name: p, command: "`+c.command+`"}]`)
		w.trust()
		w.Write(c.free, "changed")
		w.expectRunning(c.command+" after "+c.free, "p")
		w.Write(c.pinned, "changed")
		w.expectRunning(c.command+" after "+c.pinned, "")
	}
}

func TestTrustThatPinsNoMakefileHoldsUntilItIsGivenAgain(t *testing.T) {
	w := newWorld(t)
	w.Write("Makefile", "")
	w.policy(verdict.Repository, "providers: [{name: p, command: make -s test}]")
	type record struct {
		Repository string           `json:"repository"`
		Versions   []policy.Version `json:"versions"`
	}
	older := policy.Version{Terms: policy.Terms{Parts: []string{`provider "p" runs [make -s test]`}}}
	table := disk.Table[record]{Dir: filepath.Join(w.Home, ".gitvow", "trust")}
	must(t, table.At(w.CommonDir).Save(record{w.CommonDir, []policy.Version{older}}))
	w.expectRunning("under the older trust", "p")

	layer, _, err := w.full.Loader().Layer(verdict.Repository, w.Repo.Repo)
	must(t, err)
	if got := w.full.Loader().Trust(w.Repo.Repo).Unpinned(layer.File); !slices.Equal(got, []string{"Makefile"}) {
		t.Errorf("unpinned: %v", got)
	}
	w.trust()
	w.Write("Makefile", "changed")
	w.expectRunning("after the Makefile was pinned and changed", "")
}

func TestALargeProviderIsNotReadForEachCall(t *testing.T) {
	w := newWorld(t)
	content := strings.Repeat("x", 1<<20)
	w.Write("big", content)
	if stamp, _ := disk.ChangeStamp(w.Abs("big")); stamp == "" {
		t.Skip("this system keeps no time of change")
	}
	w.policy(verdict.Repository, "providers: [{name: p, command: ./big}]")
	w.trust()
	time.Sleep(disk.ClockTick)
	w.expectRunning("trusted", "p")
	_, err := w.small.Policy(w.Repo.Repo)
	must(t, err)
	snapshots, _ := filepath.Glob(filepath.Join(w.Home, ".gitvow", "snapshots", "*"))
	if info, err := os.Stat(snapshots[0]); err != nil || info.Size() > 4096 {
		t.Errorf("the snapshot holds the provider: %v", err)
	}

	before, err := os.Stat(w.Abs("big"))
	must(t, err)
	w.Write("big", "y"+content[1:])
	must(t, os.Chtimes(w.Abs("big"), before.ModTime(), before.ModTime()))
	w.expectRunning("after a change that kept its size and time", "")
}

func TestTrustFollowsAFolderUnderAnotherCase(t *testing.T) {
	w := newWorld(t)
	w.policy(verdict.Repository, "providers: [{name: p, command: 'true'}]")
	w.trust()
	other := filepath.Join(w.Home, "PROJECT")
	if !disk.Exists(other) { // the disk minds case, so the name is free
		must(t, os.MkdirAll(filepath.Join(other, ".git"), 0o755))
		stranger := *w.Repo.Repo
		stranger.CommonDir = filepath.Join(other, ".git")
		if versions, _ := w.full.Loader().Trust(&stranger).Versions(); len(versions) > 0 {
			t.Error("another folder is trusted")
		}
		must(t, os.RemoveAll(other))
		must(t, os.Symlink(w.Root, other))
	}
	w.Root, w.CommonDir = other, filepath.Join(other, ".git")
	w.expectRunning("from the other spelling", "p")
}

func TestATrialLoosensNobodyElsesMode(t *testing.T) {
	const observe = "decisions: {mode: observe}"
	for _, c := range []struct {
		user, repository, organisation string
		trusted                        bool
		want                           policy.Mode
	}{
		{user: observe, repository: "version: 1", want: policy.Observe},
		{user: observe, repository: "decisions: {mode: open}", want: policy.Open},
		{repository: observe, want: policy.Open},
		{repository: observe, trusted: true, want: policy.Observe},
		{repository: observe, trusted: true, user: "decisions: {mode: open}", want: policy.Open},
		{repository: observe, trusted: true, organisation: "decisions: {mode: strict}", want: policy.Strict},
		{repository: observe + "\ninherit: false", trusted: true, user: "decisions: {mode: strict}", want: policy.Open},
	} {
		w := newWorld(t)
		texts := []string{c.user, c.repository, c.organisation}
		for i, layer := range policy.LayerNames {
			if texts[i] != "" {
				w.policy(layer, texts[i])
			}
		}
		if c.trusted {
			w.trust()
		}
		p, err := w.full.Policy(w.Repo.Repo)
		must(t, err)
		if p.Decisions.Mode != c.want {
			t.Errorf("%+v: got %s", c, p.Decisions.Mode)
		}
	}
}
