package patch_test

import (
	"errors"
	"flag"
	"io/fs"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gitvow/gitx"
	"gitvow/gitx/gittest"
	"gitvow/gitx/patch"
)

func numbered(count int) string {
	var out strings.Builder
	for n := range count {
		out.WriteString(strconv.Itoa(n) + "\n")
	}
	return out.String()
}

func TestUnifiedIsWhatGitPrints(t *testing.T) {
	repo := gittest.New(t)
	long := numbered(40)
	files := map[string][2]string{
		"hunks":           {long, strings.NewReplacer("\n3\n", "\nx\n", "\n10\n", "\n", "\n30\n", "\n30\ny\n").Replace(long)},
		"crlf":            {"a\r\nb\r\n", "a\r\nc\r\n"},
		"loses-newline":   {"a\nb\n", "a\nb"},
		"emptied":         {"a\n", ""},
		"binary":          {"a\x00", "b\x00"},
		"with space":      {"a\n", "b\n"},
		"new\nline\"\x1b": {"a\n", "b\n"},
		"naïve":           {"caf\xe9\n", "b\n"},
	}
	for path, versions := range files {
		repo.Write(path, versions[0])
	}
	repo.Write("deleted", "a\nb\n")
	repo.Write("script", "a\n")
	before := repo.Commit("before")
	for path, versions := range files {
		repo.Write(path, versions[1])
	}
	repo.Write("added", "a\n")
	repo.Write("added-empty", "")
	if err := errors.Join(os.Remove(repo.Abs("deleted")), os.Chmod(repo.Abs("script"), 0o755), os.Symlink("crlf", repo.Abs("link"))); err != nil {
		t.Fatal(err)
	}
	repo.Git("add", "-A")
	repo.Git("update-index", "--add", "--cacheinfo", "160000,"+string(before)+",module")
	repo.Git("commit", "-qm", "after")

	comparer := repo.Comparer()
	defer comparer.Close()
	changes, err := comparer.Changes(before, gitx.ObjectID(repo.Git("rev-parse", "HEAD")))
	if err != nil {
		t.Fatal(err)
	}
	objects := repo.Objects()
	defer objects.Close()
	var got strings.Builder
	for _, change := range changes {
		text, err := patch.Unified(objects, change)
		if err != nil {
			t.Fatal(err)
		}
		got.WriteString(text)
	}
	want := repo.Git("-c", "core.quotePath=off", "diff", "--no-renames", "HEAD^", "HEAD") + "\n"
	want = regexp.MustCompile(`(?m)^index .*\n`).ReplaceAllString(want, "")
	if got.String() != want {
		t.Errorf("got:\n%s\ngit prints:\n%s", got.String(), want)
	}
}

func TestContentThatCannotBeCompared(t *testing.T) {
	repo := gittest.New(t)
	repo.Write("huge", strings.Repeat("x", patch.MaxBytes+1))
	objects := repo.Objects()
	defer objects.Close()
	change := gitx.Change{Path: "huge", New: gitx.Entry{Mode: gitx.ModeFile, Blob: gitx.ObjectID(repo.Git("hash-object", "-w", "huge"))}}
	if d, err := patch.Of(objects, change); err != nil || d.Content != patch.TooLarge || d.NewSize != patch.MaxBytes+1 {
		t.Errorf("a huge file: %+v, %v", d, err)
	}
	if d := patch.Between("", strings.Repeat("\n", patch.MaxLines+1)); d.Content != patch.TooLarge {
		t.Errorf("too many lines: content is %v", d.Content)
	}
	change.New.Blob = gitx.ObjectID(strings.Repeat("1", 40))
	if _, err := patch.Of(objects, change); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing blob: %v", err)
	}
}

// apply follows a diff's hunks and line numbers from the old text to the new.
func apply(before string, d patch.Diff) string {
	old := strings.SplitAfter(before, "\n")
	var out strings.Builder
	next := 0
	for _, hunk := range d.Hunks {
		for _, line := range hunk {
			if line.Op == patch.Add {
				out.WriteString(strings.Join(old[next:line.Old], "") + line.Text)
			} else {
				out.WriteString(strings.Join(old[next:line.Old-1], ""))
			}
			if line.Op == patch.Keep {
				out.WriteString(line.Text)
			}
			next = line.Old
		}
	}
	return out.String() + strings.Join(old[next:], "")
}

func TestHunksLeadFromOldToNew(t *testing.T) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		t.Fatal(err)
	}
	text := rapid.StringOfN(rapid.SampledFrom([]rune("ab\r\n\n\n")), 0, 80, -1)
	rapid.Check(t, func(t *rapid.T) {
		before, after := text.Draw(t, "before"), text.Draw(t, "after")
		if got := apply(before, patch.Between(before, after)); got != after {
			t.Fatalf("got %q", got)
		}
	})
}

// The differ numbers lines with code points, which have a gap at 0xD800.
func TestMoreLinesThanTheBasicPlane(t *testing.T) {
	before := numbered(70_000)
	after := strings.Replace(before, "\n55300\n", "\nx\n", 1)
	if d := patch.Between(before, after); d.Added != 1 || d.Removed != 1 || apply(before, d) != after {
		t.Errorf("+%d -%d", d.Added, d.Removed)
	}
}

func BenchmarkBetween(b *testing.B) {
	for _, lines := range []int{1_000, 100_000} {
		before := numbered(lines)
		after := strings.ReplaceAll(before, "00\n", "0x\n")
		b.Run(strconv.Itoa(lines), func(b *testing.B) {
			for b.Loop() {
				patch.Between(before, after)
			}
		})
	}
}
