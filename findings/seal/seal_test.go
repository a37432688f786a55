package seal_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"gitvow/findings"
	"gitvow/findings/seal"
	"gitvow/gitx"
	"gitvow/gitx/gittest"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

const path = "auth/authz.go"

func sum(path string, mode gitx.Mode, content io.Reader) findings.Digest {
	digest, err := seal.Sum(path, mode, content)
	if err != nil {
		panic(err)
	}
	return digest
}

// change seals the step from one list of lines to another.
func change(before, after []string) findings.Change {
	version := func(lines []string) (gitx.Entry, findings.Digest) {
		text := strings.Join(lines, "\n") + "\n"
		return gitx.Entry{Mode: gitx.ModeFile, Blob: gitx.ObjectID(fmt.Sprintf("%x", sha256.Sum256([]byte(text))))},
			sum(path, gitx.ModeFile, strings.NewReader(text))
	}
	from, fromSum := version(before)
	to, toSum := version(after)
	return findings.Change{Change: gitx.Change{Path: path, Old: from, New: to}, Digest: toSum - fromSum}
}

// cover is seal.Cover for a change that is known to swap nothing.
func cover(change findings.Change, seals []findings.Change) ([]int, bool) {
	return seal.Cover(seal.Subject{Change: change}, seals)
}

func numbered(prefix string, n int) []string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = fmt.Sprint(prefix, i)
	}
	return lines
}

// The sums were computed from docs/trailers.md by a separate implementation. They must never change.
func TestGoldenSums(t *testing.T) {
	for _, c := range []struct {
		path    string
		mode    gitx.Mode
		content string
		want    findings.Digest
	}{
		{path, 0, "", 0},
		{path, gitx.ModeFile, "", 0xcba01f0ab46cf11e},
		{path, gitx.ModeFile, "a\n", 0x64d6dbff20b15c06},
		{path, gitx.ModeFile, "a", 0x99fdeb0c8270ae35},
		{path, gitx.ModeFile, "a\r\n", 0x43dd30b1ae112be2},
		{path, gitx.ModeExecutable, "a\n", 0x13d36a3e6b16b709},
		{"other.go", gitx.ModeFile, "a\n", 0xfc15385517ff1d3f},
		{path, gitx.ModeFile, "a\nb\n\nc\nd\ne\n", 0x275581caebfd2bbe},
		{"é/link", gitx.ModeSymlink, "../target", 0xb40360cfb7f2e73f},
		{"lib", gitx.ModeSubmodule, "Subproject commit 1111111111111111111111111111111111111111\n", 0x445600b37e949e98},
	} {
		for _, content := range []io.Reader{strings.NewReader(c.content), iotest.OneByteReader(strings.NewReader(c.content))} {
			if got := sum(c.path, c.mode, content); got != c.want {
				t.Errorf("Sum(%q, %o, %q) = %#016x, want %#016x", c.path, c.mode, c.content, got, c.want)
			}
		}
	}
}

func TestMeasureReadsGit(t *testing.T) {
	repo := gittest.New(t)
	content := strings.Repeat("\x00binary", 30_000)
	repo.Write(path, content)
	repo.Commit("Add")
	added := gitx.Entry{Mode: gitx.ModeFile, Blob: gitx.ObjectID(repo.Git("rev-parse", "HEAD:"+path))}
	objects := repo.Objects()
	defer objects.Close()

	got, err := seal.Measure(objects, gitx.Change{Path: path, Old: added})
	if want := -sum(path, gitx.ModeFile, strings.NewReader(content)); err != nil || got.Digest != want {
		t.Errorf("a deletion has digest %x, error %v; want %x", got.Digest, err, want)
	}
	missing := gitx.Entry{Mode: gitx.ModeFile, Blob: gitx.ObjectID(strings.Repeat("1", 40))}
	if _, err := seal.Measure(objects, gitx.Change{Path: path, New: missing}); err == nil {
		t.Error("a missing blob was measured")
	}
}

// edits returns successive versions of a block of lines.
func edits(t *rapid.T, most int) [][]string {
	versions := [][]string{numbered("line ", rapid.IntRange(0, 12).Draw(t, "lines"))}
	for i := range rapid.IntRange(1, most).Draw(t, "edits") {
		last := versions[i]
		from := rapid.IntRange(0, len(last)).Draw(t, "from")
		to := rapid.IntRange(from, len(last)).Draw(t, "to")
		versions = append(versions, slices.Concat(last[:from], []string{fmt.Sprint("edit ", i)}, last[to:]))
	}
	return versions
}

// onBase puts a block into a file whose other parts, three lines away, are the base's.
func onBase(base int, block []string) []string {
	return slices.Concat(numbered("top ", base), numbered("above ", 3), block, numbered("below ", 3), numbered("end ", base))
}

func TestASquashIsCoveredOnAnyBase(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		versions := edits(t, 8)
		var seals []findings.Change
		base := 0
		for i := range versions[1:] {
			base += rapid.IntRange(0, 1).Draw(t, "rebased")
			seals = append(seals, change(onBase(base, versions[i]), onBase(base, versions[i+1])))
		}
		if base > 0 || rapid.Bool().Draw(t, "moved") {
			base++
		}
		seals = rapid.Permutation(seals).Draw(t, "order")
		first, last := onBase(base, versions[0]), onBase(base, versions[len(versions)-1])

		squash := change(first, last)
		used, ok := cover(squash, seals)
		var total findings.Digest
		for _, i := range used {
			total += seals[i].Digest
		}
		if !ok || total != squash.Digest {
			t.Fatalf("the squash is not covered: used %v", used)
		}
		if _, ok := cover(change(first, append(last, "smuggled")), seals); ok {
			t.Fatal("a squash with one more line is covered")
		}
		if _, ok := cover(squash, slices.Delete(seals, used[0], used[0]+1)); ok {
			t.Fatal("the squash is covered without one of its seals")
		}
	})
}

func TestReorderingIsNoticed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := numbered("line ", rapid.IntRange(2, 12).Draw(t, "lines"))
		shuffled := rapid.Permutation(lines).Draw(t, "shuffled")
		if same := slices.Equal(lines, shuffled); (change(lines, shuffled).Digest == 0) != same {
			t.Fatalf("digest %x", change(lines, shuffled).Digest)
		}
		accepted := []findings.Change{change(onBase(0, nil), onBase(0, lines))}
		if _, ok := cover(change(onBase(1, nil), onBase(1, shuffled)), accepted); ok != slices.Equal(lines, shuffled) {
			t.Fatalf("covered: %v", ok)
		}
	})
}

func TestAZeroDigestNeedsItsBlobs(t *testing.T) {
	between := func(first, second string) []string {
		same := []string{"}", "", "{"}
		return slices.Concat(same, []string{first}, same, []string{second}, same)
	}
	before, after := between("deny", "allow"), between("allow", "deny")
	swap := change(before, after)
	if swap.Digest != 0 {
		t.Fatalf("the swap has digest %x; this test needs one of zero", swap.Digest)
	}
	for name, c := range map[string]struct {
		change findings.Change
		seals  []findings.Change
		want   bool
	}{
		"no seals":          {swap, nil, false},
		"its own seal":      {swap, []findings.Change{swap}, true},
		"on a moved base":   {change(onBase(1, before), onBase(1, after)), []findings.Change{swap}, false},
		"a change and back": {swap, []findings.Change{change(before, nil), change(nil, before)}, false},
		"after an accept":   {change(nil, after), []findings.Change{change(nil, before)}, false},
	} {
		if _, ok := cover(c.change, c.seals); ok != c.want {
			t.Errorf("%s: covered is %v", name, ok)
		}
	}
}

func TestAModeNeedsItsOwnSeal(t *testing.T) {
	edit := change([]string{"a"}, []string{"b"})
	chmod := findings.Change{
		Change: gitx.Change{Old: edit.New, New: edit.New},
		Digest: sum(path, gitx.ModeExecutable, strings.NewReader("b\n")) - sum(path, gitx.ModeFile, strings.NewReader("b\n")),
	}
	both, twice := edit, edit
	both.Digest += chmod.Digest
	twice.Digest += 2 * chmod.Digest
	if _, ok := cover(both, []findings.Change{edit}); ok {
		t.Error("an edit's seal covers a mode change")
	}
	if used, _ := cover(both, []findings.Change{chmod, edit}); !slices.Equal(used, []int{0, 1}) {
		t.Errorf("used %v, want both seals", used)
	}
	if _, ok := cover(twice, []findings.Change{chmod, edit}); ok {
		t.Error("one seal was counted twice")
	}
}

// history returns the shuffled seals of n commits that each add a line.
func history(n int) []findings.Change {
	seals := make([]findings.Change, n)
	for i := range seals {
		seals[i] = change(onBase(0, numbered("line ", i)), onBase(0, numbered("line ", i+1)))
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(n, func(i, j int) { seals[i], seals[j] = seals[j], seals[i] })
	return seals
}

func TestAChainIsFoundAmongHundreds(t *testing.T) {
	seals := history(400)
	for base := range 2 {
		used, _ := cover(change(onBase(base, numbered("line ", 50)), onBase(base, numbered("line ", 350))), seals)
		if len(used) != 300 {
			t.Errorf("on base %d, %d seals were used, want 300", base, len(used))
		}
	}
}

func BenchmarkCoverStale(b *testing.B) {
	seals, stale := history(500), change([]string{"a"}, []string{"b"})
	for b.Loop() {
		cover(stale, seals)
	}
}

func BenchmarkSum(b *testing.B) {
	text := strings.Join(numbered("\treturn check(user, role) // line ", 100_000), "\n")
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		sum(path, gitx.ModeFile, strings.NewReader(text))
	}
}

func TestASwapIsNoticedBesideAnAcceptedChange(t *testing.T) {
	const same = "x\ny\nz\n"
	file := func(base, first, second, edited string) string {
		return base + "\n1\n2\n3\n4\n" + same + first + "\n" + same + second + "\n" + same + "5\n6\n" + edited + "\n"
	}
	repo := gittest.New(t)
	objects := repo.Objects()
	defer objects.Close()
	measure := func(before, after string) findings.Change {
		change := gitx.Change{Path: "a"}
		for entry, content := range map[*gitx.Entry]string{&change.Old: before, &change.New: after} {
			repo.Write("a", content)
			*entry = gitx.Entry{Mode: gitx.ModeFile, Blob: gitx.ObjectID(repo.Git("hash-object", "-w", "a"))}
		}
		measured, err := seal.Measure(objects, change)
		if err != nil {
			t.Fatal(err)
		}
		return measured
	}
	accepted := measure(file("old", "allow", "deny", "a"), file("old", "allow", "deny", "b"))
	rebased := measure(file("new", "allow", "deny", "a"), file("new", "allow", "deny", "b"))
	swapped := measure(file("new", "allow", "deny", "a"), file("new", "deny", "allow", "b"))
	if swapped.Digest != accepted.Digest {
		t.Fatal("the swap shows in the digest")
	}
	for name, c := range map[string]struct {
		change, seal findings.Change
		want         bool
	}{
		"a rebase":                    {rebased, accepted, true},
		"a swap beside it":            {swapped, accepted, false},
		"a swap that was itself seen": {swapped, swapped, true},
	} {
		if _, got := seal.Cover(seal.SubjectOf(objects, c.change), []findings.Change{c.seal}); got != c.want {
			t.Errorf("%s: covered is %v", name, got)
		}
	}
}

func TestSwapsBlocks(t *testing.T) {
	pairs := func(text string) (runs []string) {
		for i := range len(text) - 1 {
			runs = append(runs, text[i:i+2])
		}
		return runs
	}
	for change, want := range map[[2]string]bool{
		{"^.a.b.$", "^.b.a.$"}:               true,
		{"^(a)1(b)$", "^(b)1(a)$"}:           true,
		{"^.abcd.efgh.$", "^.efXgh.abYcd.$"}: true,
		{"^.a.b.$", "^.a.c.b.$"}:             false,
		{"^.a.b.$", "^.b.$"}:                 false,
		{"^1abc2def3$", "^1def2abc3$"}:       false, // a move that shows
	} {
		if got := seal.SwapsBlocks(pairs(change[0]), pairs(change[1])); got != want {
			t.Errorf("%q: got %v", change, got)
		}
	}
}
