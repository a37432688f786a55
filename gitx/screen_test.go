package gitx_test

import (
	"os"
	"path/filepath"
	"testing"

	"gitvow/gitx"
	"gitvow/gitx/gittest"
)

func TestMayIgnoreAgreesWithGit(t *testing.T) {
	repo := gittest.New(t)
	repo.Write(".gitignore", "# note\r\n*.log\r\n/build/\r\ndocs/**/draft\r\n[!a]x\r\n")
	repo.Write("src/.gitignore", "gen\n")
	repo.Write(".git/info/exclude", "private\n")
	gittest.WriteFile(t, filepath.Join(repo.Home, "more.inc"), "[Core]\n\texcludesFile = \"~/ignore all\" ; mine\n")
	gittest.WriteFile(t, filepath.Join(repo.Home, "ignore all"), "*.swp\n")
	repo.Git("config", "--global", "include.path", "more.inc")
	for _, rel := range []string{"a.log", "build/a", "docs/a/draft/b", "bx", "ax", "src/gen/a", "gen/a", "private/a", "a/b.swp", "src/auth.go", "docs/a"} {
		if ignored, err := repo.Ignored(rel); err != nil || repo.MayIgnore(rel, repo.Home) != ignored {
			t.Errorf("%s: git says %t, %v", rel, ignored, err)
		}
	}
}

func TestMayTrackReadsEveryIndexFormat(t *testing.T) {
	for _, format := range [][2]string{{"sha1", "2"}, {"sha1", "4"}, {"sha256", "2"}, {"sha256", "4"}} {
		repo := gittest.New(t, "--object-format="+format[0])
		for _, rel := range []string{".editorconfig", ".github/ci.yml", ".gitvow/other", "src/a.go"} {
			repo.Write(rel, rel)
		}
		repo.Commit("files")
		repo.Git("update-index", "--index-version", format[1])
		repo.Git("update-index", "--skip-worktree", ".editorconfig")
		before := repo.MayTrack(".gitvow/", ".gitvow/policy.")
		repo.Write(".gitvow/policy.json", "{}")
		repo.Git("add", ".gitvow")
		after := repo.MayTrack(".gitvow/", ".gitvow/policy.")
		repo.Git("update-index", "--split-index")
		if split := repo.MayTrack(".gitvow/", ".gitvow/policy."); before || !after || !split {
			t.Errorf("%v: %t before, %t after, %t when split", format, before, after, split)
		}
	}
}

// FuzzScreens checks that no index, configuration or ignore file crashes a screen, and that a non-index is left to git.
func FuzzScreens(f *testing.F) {
	f.Add("DIRC\x00\x00\x00\x04\x00\x00\x00\x01" + string(make([]byte, 61)) + "\x01\x00a\x00")
	f.Add("[include] path = config\n[remote \"a\"]\nurl = b")
	repo := &gitx.Repo{Root: gittest.Home(f)}
	repo.GitDir, repo.CommonDir = repo.Root, repo.Root
	f.Fuzz(func(t *testing.T, content string) {
		for _, name := range []string{"index", "config", ".gitignore"} {
			if err := os.WriteFile(repo.Abs(name), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		repo.MayIgnore("a/b", repo.Root)
		if !repo.MayTrack("a/", "a/b") && content[:4] != "DIRC" {
			t.Error("a file that is no index was taken for one")
		}
	})
}

func TestMayHaveTag(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("Start")
	repo.Git("tag", "release/packed")
	for _, step := range [][]string{{"status"}, {"pack-refs", "--all"}, {"tag", "loose"}} {
		repo.Git(step...)
		for _, name := range []string{"release/packed", "loose", "packed", "main"} {
			if got, want := repo.MayHaveTag(name), repo.Git("tag", "--list", name) != ""; got != want {
				t.Errorf("after git %s, MayHaveTag(%q) = %v", step[0], name, got)
			}
		}
	}
}
