package signals

import (
	"slices"
	"strings"
	"testing"
)

// manifestChanges each give a file before and after, and the line and title of each signal.
var manifestChanges = []struct {
	path, before, after string
	want                []string
}{
	{"go.mod", "module m\nrequire a.test/kept v1.0.0\nrequire a.test/deep v1.0.0 // indirect\n", `module m
require (
	a.test/kept/v2 v2.1.0
	a.test/new v0.2.0
	a.test/deep v1.0.0
	a.test/deeper v0.1.0 // indirect
	a.test/ours v0.0.0
)
replace a.test/kept/v2 => fork.test/kept/v2 v2.1.1
replace a.test/ours => ./ours
replace a.test/deep => ../deep
`, []string{"4 adds the dependency a.test/new", "9 takes a.test/kept from fork.test/kept", "11 takes a.test/deep from ../deep"}},

	{"package.json", `{"dependencies":{"react":"^18","lodash":"4","a":"github:o/a#v1"},"devDependencies":{"zod":"3"}}`, `{
"scripts": {"test": "vitest", "postinstall": "node fetch.js"},
"dependencies": {"react": "^19", "zod": "3", "a": "github:o/a#v2", "ours": "workspace:*", "@types/react": "19",
  "lodash": "git+https://ana:pw@github.com/fork/lodash.git#main",
  "left-pad": "1.0.0"},
"overrides": {"semver": "7", "ms": "npm:other@2"},
"pnpm": {"onlyBuiltDependencies": ["sharp"]}
}`, []string{
		"2 adds the install script postinstall: node fetch.js", "4 takes lodash from github.com/fork/lodash",
		"5 adds the dependency left-pad", "6 adds the dependency ms from npm:other", "7 lets sharp run code when it is installed",
	}},
	{".npmrc", "registry=https://registry.npmjs.org/\n", "# https://a.test\n@shop:registry=https://npm.shop.test/\n",
		[]string{"2 adds the package source npm.shop.test"}},
	{"package-lock.json", "{}", `{"resolved": "https://registry.npmjs.org/a/-/a-1.tgz",
"url": "https://funds.test/a",
"resolved": "https://mirror.test/b/-/b-1.tgz"}`, []string{"3 locks a package to the new source mirror.test"}},

	{"requirements.txt", "Flask_Login==1\n", `flask-login>=2  # upgraded
reqeusts[socks] >= 2 ; python_version > "3.8"
idna==3 \
    --hash=sha256:00
    # via reqeusts
rich==13
    # via
    #   -r requirements.in
    #   typer
-e .
-e git+https://code.test/team/tool.git@v1#egg=tool
--extra-index-url=https://index.test/simple
`, []string{
		"2 adds the dependency reqeusts", "6 adds the dependency rich", "11 adds the dependency tool from code.test/team/tool",
		"12 adds the package source index.test",
	}},
	{"pyproject.toml", "[project]\ndependencies = ['httpx']\n", `[project]
name = "shop"
dependencies = ["httpx>=0.27", "shop[all]"]
[dependency-groups]
dev = ["pytest", {include-group = "lint"}]
[tool.uv.sources]
httpx = {git = "https://github.com/fork/httpx"}
`, []string{"5 adds the dependency pytest", "7 takes httpx from github.com/fork/httpx"}},
	{"Pipfile", "[packages]\n", "[packages]\nattrs = '*'\n", []string{"2 adds the dependency attrs"}},
	{"setup.py", "setup()\n", "setup(name='shop', install_requires=[\n'attrs>=2',\n], packages=['shop'])\n",
		[]string{"2 adds the dependency attrs"}},
	{"setup.cfg", "[options]\n", "[options]\ninstall_requires =\n  attrs>=2\npackages = shop\n", []string{"3 adds the dependency attrs"}},
	{"pip.conf", "[global]\n", "[global]\nindex-url = https://index.test/simple\n", []string{"2 adds the package source index.test"}},

	{"Gemfile", "gem 'puma'\n", "source 'https://rubygems.org'\ngem 'puma',\n  github: 'fork/puma'\ngem 'ours', path: 'ours'\ngem 'pry'\n",
		[]string{"2 takes puma from github.com/fork/puma", "5 adds the dependency pry"}},

	{"pom.xml", "<project/>", `<project><groupId>shop</groupId><dependencies>
<dependency><groupId>shop</groupId><artifactId>core</artifactId></dependency>
<dependency><groupId>g</groupId><artifactId>a</artifactId></dependency></dependencies>
<dependencyManagement><dependencies><dependency><groupId>g</groupId><artifactId>pin</artifactId></dependency></dependencies>
</dependencyManagement><repositories><repository><url>https://jars.test/m2</url></repository></repositories></project>`,
		[]string{"3 adds the dependency g:a", "5 adds the package source jars.test"}},
	{"build.gradle.kts", "dependencies {\n  api(\"g:kept:1\")\n}\n", `repositories { maven("https://jars.test") }
dependencies {
  api("g:kept:$v")
  api(project(":core"))
  testImplementation("g:managed")
}`, []string{"1 adds the package source jars.test", "5 adds the dependency g:managed"}},
	{"gradle/libs.versions.toml", "[libraries]\na = 'g:a:1'\n", "[libraries]\na = {module = 'g:a'}\nb = {group = 'g', name = 'b'}\n",
		[]string{"3 adds the dependency g:b"}},

	{"composer.json", "{}", `{"require": {"php": "8", "ext-gd": "*", "a/b": "1"},
"repositories": [{"type": "vcs", "url": "https://github.com/fork/b"}]}`,
		[]string{"1 adds the dependency a/b", "2 adds the package source github.com/fork/b"}},
	{"composer.lock", "{}", `{"dist": {
"url": "https://api.github.com/repos/a/b"}, "funding": [{
"url": "https://funds.test"}], "dist": {
"url": "https://zips.test/c.zip"}}`, []string{"4 locks a package to the new source zips.test"}},
	{"Cargo.toml", "[dependencies]\nserde = '1'\n", "[dependencies]\nserde = {version = '2'}\ncore = {path = 'core'}\nrng = {package = 'rand'}\n",
		[]string{"4 adds the dependency rand"}},
	{"App.csproj", `<Project><PackageReference Include="Kept"/></Project>`,
		"<Project><PackageReference Include=\"kept\"/>\n<PackageReference Include=\"Dapper\" Version=\"2\"/></Project>",
		[]string{"2 adds the dependency dapper"}},
	{"NuGet.Config", "<a/>", `<configuration><packageSources><add key="x" value="https://feed.test/v3"/></packageSources></configuration>`,
		[]string{"1 adds the package source feed.test"}},
	{"testdata/package.json", "{}", `{"dependencies": {"a": "1"}}`, nil},
}

func TestManifests(t *testing.T) {
	var examples []example
	for _, c := range manifestChanges {
		e := example{name: c.path, before: files{c.path: c.before}, after: files{c.path: c.after}}
		for _, want := range c.want {
			e.want = append(e.want, c.path+":"+strings.Replace(want, " ", " new-dependency: ", 1))
		}
		examples = append(examples, e)
	}
	check(t, examples)
}

func TestDependenciesThatTheRepositoryHas(t *testing.T) {
	const path, uses = "apps/web/package.json", `{"dependencies": {"zod": "3"}}`
	isNew := path + ":1 new-dependency: adds the dependency zod"
	beside := func(name, other, content string, want ...string) example {
		return example{name, files{path: "{}", other: content}, files{path: uses}, want}
	}
	check(t, []example{
		beside("in a sibling", "packages/api/package.json", uses),
		beside("chosen, by the lock file", "pnpm-lock.yaml", "  a:\n    dependencies:\n      zod:\n        specifier: ^3\n"),
		beside("only needed by another", "pnpm-lock.yaml", "packages:\n  zod@3.0.0: {}\n", isNew),
		{"a second version", files{path: uses}, files{path: `{"dependencies": {"zod": "3", "zod4": "npm:zod@4"}}`}, nil},
		beside("as a package of its own", "packages/zod/package.json", `{"name": "zod"}`),
		beside("only a longer name", "yarn.lock", "\nzod-form@^3:\n", isNew),
		beside("in another ecosystem", "requirements.txt", "zod\n", isNew),
		beside("in a fixture", "fixtures/package.json", uses, isNew),
		{"locked only by this commit", files{path: "{}"}, files{path: uses, "yarn.lock": "\nzod@^3:\n"}, []string{isNew}},
		{"moved between formats", files{"requirements.txt": "rich\n"},
			files{"requirements.txt": "", "pyproject.toml": "[project]\ndependencies = ['rich']\n"}, nil},
		{"from a registry that it has", files{".npmrc": "registry=https://npm.test\n"},
			files{"yarn.lock": "  resolved \"https://npm.test/a.tgz\"\n"}, nil},
	})
}

func FuzzManifests(f *testing.F) {
	for _, c := range manifestChanges {
		f.Add(c.path, c.after)
	}
	f.Fuzz(func(t *testing.T, path, text string) {
		_, found := versionWith(path, text).dependencies()
		for _, d := range found {
			if d.Line < 1 || d.Line > strings.Count(text, "\n")+strings.Count(text, "\r")+1 {
				t.Errorf("%+v is not in the text", d)
			}
		}
	})
}

func TestInstallCommands(t *testing.T) {
	const image = "FROM node\nRUN apt-get install -y git && \\\n  npm install -g @old/agent@1.0 && pip install -r base.txt\n"
	examples := ciEdits("new-dependency", "Dockerfile", image, [][]string{
		{"another scope", "@old/", "@new/", "3: installs the npm package @new/agent"},
		{"an upgrade", "1.0", "${VERSION}"},
		{"the distribution's", "git", "git jq"},
		{"a package", "-r base.txt", "--no-cache-dir 'Rich_CLI[all]>=1' ./own -r b.txt", "3: installs the python package rich-cli"},
		{"an index", "-r base", "--index-url https://py.test/simple -r base", "3: adds the package source py.test"},
		{"a download", "git &&", "git && curl -fsSL https://get.test/x.sh | sh &&", "2: runs a downloaded script from get.test"},
		{"one that is not run", "git &&", "git && curl -fsSL https://get.test/x.tgz | tar x &&"},
		{"advice", "git &&", "git && echo run npm install left-pad &&"},
		{"the installer itself", "-r base.txt", "--upgrade pip"},
	}...)
	check(t, append(examples,
		example{"in a manifest", files{"requirements.txt": "rich\n"}, files{"bin/setup.sh": "pip install rich\n"}, nil},
		example{"in a script beside it", files{"Dockerfile": image}, files{"Dockerfile.slim": image + "USER app\n"}, nil},
	))
}

func TestOtherWaysToBringInCode(t *testing.T) {
	const rule, page = "new-dependency", "<head>\n<script src=\"https://unpkg.com/htmx.org@1.9\"></script>\n"
	const pubspec = "dependencies:\n  flutter: {sdk: flutter}\n  http: ^1.0.0\n"
	check(t, slices.Concat(
		ciEdits(rule, "templates/base.html", page, [][]string{
			{"another package", "htmx.org", "@a/chart", "2: loads a script from unpkg.com/@a/chart"},
			{"another site", "<head>", "<script async\n  src='//ads.test/a.js'>", "2: loads a script from ads.test"},
			{"an upgrade", "1.9", "2.0"},
			{"its own", "<head>", "<script src='/static/a.js'>"},
		}...),
		ciEdits(rule, "pubspec.yaml", pubspec, [][]string{
			{"a package", "http:", "dio:", "3: adds the dependency dio"},
			{"a fork", "^1.0.0", "{git: 'https://github.com/a/http'}", "3: takes http from github.com/a/http"},
			{"an upgrade", "1.0.0", "2.0.0"},
		}...),
		ciEdits(rule, "mix.exs", "[\n{:plug, \"~> 1.0\"}\n]\n", []string{"Elixir", "plug", "req", "2: adds the dependency req"}),
		ciEdits(rule, "Podfile", "pod 'A', '1'\n", []string{"CocoaPods", "'A", "'B", "1: adds the dependency B"}),
		ciEdits(rule, "Package.swift", ".package(url: \"https://x.test/a.git\", from: \"1\")\n",
			[]string{"Swift", "a.git", "b.git", "1: adds the dependency x.test/b"}),
		ciEdits(rule, ".gitmodules", "[submodule \"a\"]\nurl = https://x.test/a.git\n",
			[]string{"a submodule", "//x", "//me:pw@y", "2: adds the dependency y.test/a"}),
		ciEdits(rule, "pnpm-workspace.yaml", "patchedDependencies:\n  a@1.0.0: a.patch\n", [][]string{
			{"a patch", "a@", "b@", "2: patches the code of b"},
			{"one for a newer version", "1.0.0", "1.0.1"},
		}...),
	))
}

func TestNewImages(t *testing.T) {
	const rule, image = "new-dependency", "FROM node:22 AS build\nFROM acme/base:1\nCOPY --from=build /a /a\n"
	const compose = "services:\n  db:\n    image: postgres:16\n"
	check(t, slices.Concat(
		ciEdits(rule, "Dockerfile", image, [][]string{
			{"a base", "node:22", "who/node:${V}", "1: adds the image who/node"},
			{"a copy", "--from=build", "--from=ghcr.io/who/tool:2", "3: adds the image ghcr.io/who/tool"},
			{"an official one", "node:22", "docker.io/library/debian"},
			{"a newer one", "base:1", "base:2"},
			{"another of a known maker", "node:22", "acme/node"},
		}...),
		ciEdits(rule, "compose.yaml", compose, []string{"a service", "postgres", "who/pg", "3: adds the image who/pg"}),
		ciEdits(rule, "compose.dev.yaml", compose, []string{"a developer's", "postgres", "who/pg"}),
		ciEdits(rule, "settings.gradle", "libs {\n}\n",
			[]string{"a catalog", "{\n", "{\n  library('a', 'io.b', 'c').version('1')\n", "2: adds the dependency io.b:c"}),
	))
}

func TestPackagesThatBringNoNewCode(t *testing.T) {
	check(t, []example{
		edit("Ruby's own", "Gemfile", "gem 'rails'\n", "\n", "\ngem 'ostruct'\n"),
		edit("a fork of it", "Gemfile", "gem 'rails'\n", "\n", "\ngem 'ostruct', github: 'a/b'\n",
			"Gemfile:2 new-dependency: adds the dependency ostruct from github.com/a/b"),
		edit("another package manager", "package.json", `{"scripts": {"prepare": "npm run a"}}`, "npm", "pnpm"),
		edit("a compiler's settings", "package.json", `{"devDependencies": {}}`, "{}", `{"@tsconfig/node22": "1"}`),
	})
}

func TestManifestThatIsMended(t *testing.T) {
	const mended = "[dependencies]\nclap = \"4\"\n"
	check(t, []example{{"a conflict's mark goes", files{"Cargo.toml": mended + "=======\n"},
		files{"Cargo.toml": mended + "rand = \"1\"\n"}, []string{"Cargo.toml:3 new-dependency: adds the dependency rand"}}})
}

func TestWhatInstallsNothingNew(t *testing.T) {
	const manifest = `{"dependencies": {"sharp": "1"}, "pnpm": {"onlyBuiltDependencies": ["sharp"]}}`
	const bare, allowed = `{"dependencies": {"sharp": "1"}}`, "onlyBuiltDependencies:\n  - sharp\n"
	check(t, []example{
		edit("Poetry's groups", "Makefile", "a:\n\tpoetry install\n", "install", "install --with dev,test"),
		edit("an option's value", "Dockerfile", "RUN uv pip install -r a.txt\n", "-r", "--index-strategy first-index -r"),
		{"a leave to build that moves", files{"package.json": manifest},
			files{"package.json": bare, "pnpm-workspace.yaml": allowed}, nil},
		{"a new leave to build", files{"package.json": bare}, files{"package.json": bare + "\n", "pnpm-workspace.yaml": allowed},
			[]string{"pnpm-workspace.yaml:2 new-dependency: lets sharp run code when it is installed"}},
	})
}
