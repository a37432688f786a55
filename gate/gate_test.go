package gate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gitvow/gate"
	"gitvow/gate/call"
	"gitvow/gate/engines"
	"gitvow/gate/policy"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
	"gitvow/gitx"
	"gitvow/gitx/gittest"
)

// world is a scratch user and repository, with a full gate and a small one.
type world struct {
	*gittest.Repo
	t           testing.TB
	full, small *gate.Gate
}

func newWorld(t testing.TB) *world {
	repo := gittest.New(t)
	organisation := filepath.Join(repo.Home, "etc")
	return &world{
		Repo: repo, t: t,
		full:  &gate.Gate{Home: repo.Home, Organisation: organisation, Engines: engines.All()},
		small: &gate.Gate{Home: repo.Home, Organisation: organisation},
	}
}

func (w *world) policy(layer verdict.Layer, text string) {
	gittest.WriteFile(w.t, filepath.Join(w.full.Loader().Dir(layer, w.Repo.Repo), "policy.yaml"), text+"\n")
}

func (w *world) trust() {
	w.t.Helper()
	loader := w.full.Loader()
	layer, _, err := loader.Layer(verdict.Repository, w.Repo.Repo)
	must(w.t, err)
	terms, err := loader.Trust(w.Repo.Repo).Terms(layer.File)
	must(w.t, err)
	must(w.t, loader.Trust(w.Repo.Repo).Grant(terms, time.Now()))
}

// sibling makes another repository beside the first.
func (w *world) sibling(name string) *gitx.Repo {
	w.Git("init", "-q", filepath.Join(w.Home, name))
	repo, err := gitx.Find(filepath.Join(w.Home, name))
	must(w.t, err)
	return repo
}

// scene sets a call written as "edit PATH", "read PATH", "mcp__server__tool JSON" or a shell line.
func (w *world) scene(written string) *scene.Scene {
	w.t.Helper()
	sample := policy.Sample{Command: written}
	switch first, rest, _ := strings.Cut(written, " "); {
	case first == "edit":
		sample = policy.Sample{Path: rest}
	case first == "read":
		sample = policy.Sample{Read: rest}
	case strings.HasPrefix(first, "mcp__") || first == "AskUserQuestion" || first == "WebSearch":
		sample = policy.Sample{Tool: first, Input: call.JSON(rest)}
	}
	c, err := sample.Call()
	must(w.t, err)
	c.Dir, c.Session, c.Time = w.Root, "session-1", time.Date(2030, time.January, 2, 12, 0, 0, 0, time.Local)
	return scene.Of(c, w.Home)
}

func (w *world) judge(written string) verdict.Verdict {
	w.t.Helper()
	v, err := w.full.Judge(w.t.Context(), w.scene(written))
	must(w.t, err)
	return v
}

// expect takes lines of an outcome and a call.
func (w *world) expect(table string) {
	w.t.Helper()
	for line := range strings.Lines(strings.TrimSpace(table)) {
		want, written, _ := strings.Cut(strings.TrimSpace(line), " ")
		if v := w.judge(strings.TrimSpace(written)); v.Outcome().String() != want {
			w.t.Errorf("%s: got %s, want %s; matches: %+v", written, v.Outcome(), want, v.Matches)
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestGlobRules(t *testing.T) {
	w := newWorld(t)
	w.Write(".gitignore", "build/\n")
	w.Write("secrets/a.pem", "")
	w.policy(verdict.User, `
rules:
  - {match: {command: "make nuke*"}, action: deny}
  - {match: {command: "git tag -d*"}, action: ask}
  - {match: {path: "billing/**"}, action: ask}
  - {match: {path: "**/*.gen"}, action: ask}
  - {match: {path: "notes/"}, action: ask, at: observe}
  - {match: {path: "**/*.pem"}, action: deny}
  - {match: {path: "~/diary/**"}, action: deny}
  - {match: {kind: read, path: "**/*.key"}, action: deny}
  - {match: {command: "alembic*"}, action: ask, at: commit}
  - {match: {tool: "drop_*"}, action: deny}`)
	w.expect(`
		deny       ls && sudo make nuke a/b
		deny       sh -c 'make "nuke"'
		no-opinion echo make nuke
		confirm    git -C . --no-pager tag -d v1
		at-commit  edit billing/a.go
		at-commit  edit src/../billing/a.go
		at-commit  echo x > billing/a.go
		no-opinion edit src/billing/a.go
		no-opinion read billing/a.go
		no-opinion cat billing/a.go
		at-commit  edit src/a.gen
		confirm    edit build/a.gen
		confirm    edit ../elsewhere/a.gen
		observe    edit notes/a.md
		deny       rm secrets/*
		deny       cd secrets && touch b.pem
		no-opinion read secrets/a.pem
		deny       edit ../diary/today
		deny       read a.key
		deny       cat a.key
		no-opinion edit a.key
		at-commit  alembic upgrade head
		deny       mcp__db__drop_index {}`)
}

func TestConditions(t *testing.T) {
	w := newWorld(t)
	w.policy(verdict.User, `
rules:
  - {match: {command: "rsync*"}, when: 'command.contains("--delete")', action: deny}
  - {match: {kind: shell}, when: 'has_word(command, "ship") && branch == "main" && hour == 12 && weekday == 3', action: ask}
  - {match: {command: "touch*"}, when: '"x" in argv && risk == "write" && agent == "claude" && cwd == repo', action: deny}
  - {when: 'kind == "edit" && path.endsWith(".lock")', action: deny}
  - {match: {tool: pay}, when: 'input.amount > 100', action: deny}
  - {match: {tool: spin}, when: 'input.n.all(a, input.n.all(b, input.n.all(c, input.n.all(d, true))))', action: allow}`)
	w.expect(`
		deny       rsync --del""ete a b
		no-opinion rsync a b; echo --delete
		confirm    make ship
		no-opinion make shipment
		deny       touch x
		deny       echo > a.lock
		deny       mcp__bank__pay {"amount": 100.5}
		no-opinion mcp__bank__pay {"amount": 3}
		confirm    mcp__bank__pay {}
		confirm    mcp__x__spin {"n": [` + strings.Repeat("1,", 200) + `1]}`)
}

func TestAllowCoversEverything(t *testing.T) {
	w := newWorld(t)
	w.Write("check.sh", "#!/bin/sh\nmake $TARGET > log\n")
	w.Write("other.sh", "#!/bin/sh\ngit status\n")
	w.policy(verdict.User, `
rules:
  - {match: {command: "git status*"}, action: allow}
  - {match: {command: "git push*"}, action: allow}
  - {match: {command: "wc*"}, action: allow}
  - {match: {command: "./check.sh"}, action: allow}
  - {match: {path: "out/**"}, action: allow}
  - {match: {path: "**/*.md"}, action: allow}`)
	w.expect(`
		allow      git status --short | wc -l
		allow      git -C . status 2>&1 >/dev/null
		allow      timeout 5 git status
		allow      git status > out/status
		allow      edit README.md
		no-opinion edit ../README.md
		no-opinion git status > status
		no-opinion wc < status
		no-opinion git status $UNSET
		no-opinion git status $(whoami)
		no-opinion git -c core.fsmonitor=x status
		no-opinion LD_PRELOAD=x git status
		no-opinion PATH=.; git status
		no-opinion ./git status
		no-opinion env -i git status
		no-opinion ls > out/list
		no-opinion git status && f() { rm x; }
		no-opinion for PATH in .; do git status; done
		allow      ./check.sh
		no-opinion git status; ./other.sh
		confirm    git push`)
}

func TestTools(t *testing.T) {
	w := newWorld(t)
	w.policy(verdict.User, `
tools:
  "*": ask
  "list_*": allow
  "list_secret*": deny
  list_secrets_count: allow
  mcp__prod__list_secrets_count: deny
  execute: {analyzer: sql, risks: {read: allow, dangerous: deny}, fallback: deny}
  lenient: {analyzer: sql, argument: params.q, risks: {read: allow}, fallback: allow}
  run: {analyzer: shell, risks: {safe: allow, read: allow, dangerous: deny}}`)
	w.expect(`
		confirm    WebSearch {}
		no-opinion AskUserQuestion {}
		allow      mcp__db__list_tables {}
		deny       mcp__db__list_secrets {}
		allow      mcp__db__list_secrets_count {}
		deny       mcp__prod__list_secrets_count {}
		allow      mcp__db__execute {"sql": "SELECT 1 FROM t", "limit": 1}
		confirm    mcp__db__execute {"query": "INSERT INTO t VALUES (1)"}
		confirm    mcp__db__execute {"sql": "SELECT 1 FROM t", "sql": "INSERT INTO t VALUES (1)"}
		deny       mcp__db__execute {"a": 1, "b": 2}
		deny       mcp__db__execute {"sql": 7}
		allow      mcp__db__lenient {"params": {"q": "SELECT 1 FROM t"}}
		confirm    mcp__db__lenient {"params": {"q": "DELETE FROM t; ((("}}
		allow      mcp__box__run {"command": "ls"}
		deny       mcp__box__run {"command": "rm -rf /"}`)
}

func TestPythonNotation(t *testing.T) {
	w := newWorld(t)
	w.Git("remote", "add", "origin", "https://example.test/shop.git")
	gittest.WriteFile(t, filepath.Join(w.Home, ".kube", "config"), "kind: Config\ncurrent-context: staging\n")
	w.policy(verdict.User, `
inherit: false
bash_deny:
  - {pattern: '\bmake\s+nuke\b(?!.*--dry-run)', when: observe}
  - {pattern: '(x+x+)+y(?=z)'}
bash_confirm:
  - {program: [gh, hub], verbs: ['pr\s+merge']}
  - {program: git, verbs: [push], target: 'shop.* branch=main$'}
  - {program: kubectl, verbs: [apply], target: prod}
  - {program: terraform, verbs: [plan], target: 'workspace=default dir=live', when: commit}
  - {pattern: 'psql\b', when: observe}
path_confirm:
  - {pattern: '/billing/'}
  - {pattern: '^ledger/', when: immediate}
mcp_deny: ['mcp__.*__drop_.*', 'db']
mcp_allow: ['mcp__db__.*']
decisions: {indirect_commands: commit}`)
	w.expect(`
		deny       echo make  nuke
		no-opinion make nuke --dry-run
		confirm    y ` + strings.Repeat("x", 60) + `
		confirm    sudo /usr/bin/gh -R a/b --x=y pr merge 1
		no-opinion gh pr merged
		no-opinion echo gh pr merge
		confirm    if gh pr merge (
		confirm    git push
		confirm    git push origin topic:refs/heads/main
		no-opinion git push -u origin topic
		confirm    git push origin $UNSET
		no-opinion kubectl apply -f a.yaml
		confirm    kubectl --context prod apply -f a.yaml
		confirm    kubectl apply -n prod -f a.yaml
		confirm    kubectl --kubeconfig missing apply
		at-commit  terraform -chdir=live plan
		no-opinion terraform plan
		observe    psql -l
		at-commit  edit billing/a.go
		confirm    edit ledger/a.go
		deny       mcp__db__drop_table {}
		no-opinion mcp__db__query {}
		confirm    mcp__mail__send {}
		at-commit  bash missing.sh
		at-commit  eval ls
		at-commit  $TOOL build
		no-opinion bash -c ls`)
	for line, want := range map[string]string{
		"terraform -chdir=live plan": "run terraform (needs confirmation) @ workspace=default dir=live",
		"/usr/bin/psql -l":           "run psql (needs confirmation)",
		"source env.sh":              "run source env.sh (runs a command the gate cannot read)",
	} {
		if found := w.judge(line).Findings; len(found) != 1 || found[0].Finding.Text != want {
			t.Errorf("%s: got %+v, want %q", line, found, want)
		}
	}
}

func TestFindingsAreStampedAndRedacted(t *testing.T) {
	w := newWorld(t)
	w.policy(verdict.User, `
rules:
  - {match: {command: "migrate*"}, action: ask, at: commit, message: migrates}
  - {match: {command: "nuke"}, action: deny}`)
	v := w.judge("sudo migrate postgres://ana:hunter2@db/shop")
	if len(v.Findings) != 1 {
		t.Fatalf("findings: %+v", v.Findings)
	}
	f := v.Findings[0].Finding
	if f.Text != "run migrate (migrates)" || f.Session != "session-1" || f.Raised.IsZero() || strings.Contains(strings.Join(f.Evidence, ""), "hunter2") {
		t.Errorf("finding: %+v", f)
	}
	if v := w.judge("migrate; nuke"); v.Action != verdict.Deny || v.Findings != nil {
		t.Errorf("a denied call: %+v", v)
	}
}

func TestEachRepositoryJudgesItsOwn(t *testing.T) {
	w := newWorld(t)
	other := w.sibling("other")
	gittest.WriteFile(t, other.Abs(".gitvow/policy.yaml"), `
rules:
  - {match: {command: "git gc*"}, action: deny}
  - {match: {path: "theirs/**"}, action: ask}`)
	w.policy(verdict.Repository, `
rules:
  - {match: {command: "git fsck*"}, action: deny}
  - {match: {path: "ours/**"}, action: deny}`)
	must(t, os.Symlink(other.Abs("theirs"), w.Abs("link")))
	w.expect(`
		no-opinion git gc
		deny       git -C ../other gc
		deny       cd ../other && git gc
		deny       git -C ../other fsck
		no-opinion edit ../other/ours/a
		no-opinion edit theirs/a
		at-commit  edit link/a`)
	if raised := w.judge("edit link/a").Findings[0]; raised.Repo.Root != other.Root || raised.Finding.Text != "edit theirs/a" {
		t.Errorf("raised %q in %s", raised.Finding.Text, raised.Repo.Root)
	}
}

func TestFindByPath(t *testing.T) {
	w := newWorld(t)
	w.policy(verdict.Repository, `
path_confirm: [{pattern: '(^|/)billing/', reason: billing}, {pattern: '\.go$', when: observe, reason: go}]
rules:
  - {match: {path: "*.pem"}, action: deny, message: key}
  - {match: {path: "*.sql"}, when: 'branch == "main"', action: ask, message: sql}
  - {match: {path: "*.txt"}, when: 'input.content == ""', action: ask}
  - {match: {kind: read, path: "*.md"}, action: ask}`)
	commit := w.Commit("policy")
	var changes []gitx.Change
	for _, path := range []string{"billing/a.go", "b.go", "c.pem", "d.sql", "e.txt", "f.md"} {
		changes = append(changes, gitx.Change{Path: path})
	}
	describe := func(p *policy.Policy, err error) string {
		must(t, err)
		var all []string
		found, err := gate.Find(t.Context(), p, gate.Changes{Files: changes})
		must(t, err)
		for _, f := range found {
			all = append(all, fmt.Sprint(f.Text, " ", f.Reason, " ", f.Observe))
		}
		return strings.Join(all, "; ")
	}
	const byPath = "edit billing/a.go billing false; edit b.go go true; edit c.pem key false"
	if got := describe(w.full.Policy(w.Repo.Repo)); got != byPath+"; edit d.sql sql false" {
		t.Errorf("in the worktree: %s", got)
	}
	w.policy(verdict.User, `rules: [{match: {path: "**"}, action: ask}]`)
	w.policy(verdict.Repository, "{}")
	if got := describe(w.full.PolicyAt(w.Repo.Repo, commit)); got != byPath {
		t.Errorf("at the commit: %s", got)
	}
}
