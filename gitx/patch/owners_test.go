package patch_test

import (
	"strings"
	"testing"

	"gitvow/gitx/gittest"
	"gitvow/gitx/patch"
)

const gitHubOwners = "\ufeff* @all\r\n" + `
# a comment
*.js         @js # not @this
/build/logs/ @logs
docs/*       docs@example.test
apps/        @apps
**/ci/jobs   @ci
/lib         @lib @second
/lib/free
my\ file     @spaced
app/\[id\]/  @next
*.[ch]       @range
\#a          @pound
!*.md        @negated
`

const gitLabOwners = `
internal/README.md @anywhere
[Docs][2] @writers
/docs/
!/docs/generated/
^[Database] @dba
model/db/
config/[ab].yml @special
[DOCS]
/docs/api/ @api
[Odd]] @odd
/odd/**
[Odder][ x] @odder
\#a # or @commented
`

func TestOwners(t *testing.T) {
	for text, paths := range map[string]map[string]string{
		gitHubOwners: {
			"README.md": "@all", "src/a.js": "@js", "build/logs/x/y": "@logs", "x/build/logs/y": "@all",
			"docs/a.md": "docs@example.test", "docs/deep/a.md": "@all", "x/docs/a.md": "@all",
			"x/apps/y/z": "@apps", "apps": "@all", "ci/x/ci/jobs/a": "@ci",
			"lib/a.js": "@lib @second", "lib/free/a": "", "x/my file": "@spaced", "app/[id]/a": "@next", "app/i/a": "@all",
			"a.c": "@all", "a.[ch]": "@all", "#a": "@all",
		},
		"* @all\n[Go]\n*.go @go\n[Security]\n/auth/ @security\n[Rest]\n/**/* @rest\n": {
			"auth/a.go": "@security @go @all @rest", "a.go": "@go @all @rest", "a": "@all @rest",
		},
		gitLabOwners: {
			"x/internal/README.md": "@anywhere", "docs/a.md": "@writers", "docs/generated/a.md": "", "docs/api/a.md": "@api",
			"docs/model/db/a": "@dba @writers", "config/a.yml": "@special", "other": "",
			"odd/a": "@odd", "odd/a/b": "", "#a": "@commented",
		},
	} {
		owners := patch.ParseOwners("CODEOWNERS", text)
		for path, want := range paths {
			if got := strings.Join(owners.Of(path), " "); got != want {
				t.Errorf("%s: got %q, want %q", path, got, want)
			}
		}
	}
}

func TestReadOwners(t *testing.T) {
	repo := gittest.New(t)
	expect := func(want string) {
		t.Helper()
		objects := repo.Objects()
		defer objects.Close()
		owners, err := patch.ReadOwners(repo.Repo, objects)
		if got := strings.Join(owners.Of("a"), " "); err != nil || got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
	expect("")
	repo.Write(".gitlab/CODEOWNERS", "* @lab\n")
	expect("@lab")
	repo.Commit("name an owner")
	repo.Write(".github/CODEOWNERS", "* @hub\n")
	expect("@lab") // a change cannot name its own reviewer
	repo.Commit("name another")
	expect("@hub")
}

func FuzzOwners(f *testing.F) {
	f.Add(gitHubOwners, "docs/a.md")
	f.Add(gitLabOwners, "config/a.yml")
	f.Fuzz(func(t *testing.T, text, path string) {
		for _, owner := range patch.ParseOwners("CODEOWNERS", text).Of(path) {
			if !strings.Contains(owner, "@") || !strings.Contains(text, owner) {
				t.Errorf("made up the owner %q", owner)
			}
		}
	})
}
