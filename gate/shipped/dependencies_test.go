package shipped

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gitvow/gitx/gittest"
	"gitvow/providers"
)

var manifests = []struct {
	path, before, after string
	want                []string // line and name
}{
	{"go.mod", "module m\nrequire a.test/kept v1.0.0\n", `module m
require (
	a.test/kept v1.1.0
	a.test/new v0.2.0 // for dates
	a.test/deep v0.1.0 // indirect
)
require "a.test/lone" v1.0.0
replace a.test/kept => fork.test/kept v1.1.1
replace a.test/ours => ../ours
exclude a.test/bad v1.0.0
`, []string{"4 a.test/new", "7 a.test/lone", "8 a.test/kept"}},

	{"web/package.json", `{"dependencies":{"react":"^18","lodash":"4"},"devDependencies":{"zod":"3"}}`, `{
  "scripts": {"test": "vitest"},
  "dependencies": {
    "react": "^19", "zod": "3",
    "lodash": "github:fork/lodash#main",
    "@scope/left.pad": "1.0.0",
    "ours": "workspace:*"
  },
  "devDependencies": {
    "vitest": "2"
  }
}`, []string{"5 lodash", "6 @scope/left.pad", "10 vitest"}},

	{"requirements/dev.txt", "Flask_Login==1\n", `flask-login>=2  # upgraded
# retired==1
requests[socks] >= 2, < 3 ; python_version > "3.8"
pinned==1.0 \
    --hash=sha256:00
-r base.txt
-e .
-e git+https://code.test/team/tool.git@v1#egg=tool
--extra-index-url https://index.test/simple
`, []string{"3 requests", "4 pinned", "8 tool", "9 index"}},

	{"pyproject.toml", "[project]\ndependencies = ['httpx']\n", `[project]
name = "rich-app"
dependencies = [
  "httpx>=0.27",
  "Rich",
]
[project.optional-dependencies]
test = ["pytest"]
[tool.poetry.dependencies]
python = "^3.12"
attrs = {version = "23"}
`, []string{"5 rich", "8 pytest", "11 attrs"}},

	{"Cargo.toml", "[dependencies]\nserde = '1'\n", `[package]
name = "app"
[dependencies]
serde = { version = "1", features = ["derive"] }
core = { path = "../core" }
shared.workspace = true
rng = { package = "rand", version = "0.8" }
[target.'cfg(unix)'.dev-dependencies.nix]
version = "0.29"
`, []string{"7 rand", "8 nix"}},

	{"Gemfile", "gem 'rails', '~> 7'\ngem 'puma'\n", `gem "rails", "~> 8"
gem "puma",
  github: "fork/puma"
# gem "old"
group :test do
  gem 'rspec'
  gem 'ours', path: 'gems/ours'
end
`, []string{"2 puma", "6 rspec"}},

	{"package.json", "{}", `{"dependencies": {"a": "1"}`, []string{"0 unreadable manifest"}},
	{"node_modules/x/package.json", "{}", `{"dependencies": {"a": "1"}}`, nil},
}

func changed(t *testing.T, path, before, after string) providers.ChangedFile {
	t.Helper()
	dir := t.TempDir()
	copies := providers.Copies{OldFile: filepath.Join(dir, "old"), File: filepath.Join(dir, "new")}
	gittest.WriteFile(t, copies.OldFile, before)
	gittest.WriteFile(t, copies.File, after)
	return providers.ChangedFile{Path: path, Status: providers.Modified, Copies: copies}
}

func newDependencies(t *testing.T, changes ...providers.ChangedFile) []string {
	t.Helper()
	response, err := Dependencies(providers.Request{Question: providers.ReviewChange, Changes: changes})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, remark := range response.Remarks {
		got = append(got, fmt.Sprint(remark.Line, " ", strings.TrimPrefix(remark.Title, "new dependency ")))
	}
	return got
}

func TestDependencies(t *testing.T) {
	for _, c := range manifests {
		for form, after := range map[string]string{
			"clean":        c.after,
			"BOM and CRLF": "\ufeff" + strings.ReplaceAll(c.after, "\n", "\r\n"),
			"UTF-16":       "\xff\xfe" + strings.Join(strings.Split(c.after, ""), "\x00") + "\x00",
		} {
			if got := newDependencies(t, changed(t, c.path, c.before, after)); !slices.Equal(got, c.want) {
				t.Errorf("%s, %s: got %q; want %q", c.path, form, got, c.want)
			}
		}
	}
}

func TestMovingDependenciesBetweenManifestsRaisesNothing(t *testing.T) {
	got := newDependencies(t,
		changed(t, "pyproject.toml", "", "[project]\ndependencies = ['httpx', 'rich']"),
		changed(t, "requirements.txt", "httpx==1", ""),
		changed(t, "package.json", `{"dependencies":{"rich":"1"}}`, "{}"))
	if want := []string{"2 rich"}; !slices.Equal(got, want) {
		t.Errorf("got %q; want %q", got, want)
	}
}
