package gate_test

import (
	"path/filepath"
	"strings"
	"testing"

	"gitvow/gate"
	"gitvow/gate/verdict"
)

func (w *world) offer(written string) []gate.Grant {
	w.t.Helper()
	s := w.scene(written)
	v, err := w.full.Judge(w.t.Context(), s)
	must(w.t, err)
	return w.full.Offer(s, v)
}

func (w *world) underGrants(written string, grants []gate.Grant) verdict.Action {
	w.t.Helper()
	s := w.scene(written)
	v, err := w.full.Judge(w.t.Context(), s)
	must(w.t, err)
	return w.full.Granted(s, v, grants).Action
}

func TestWhatAllowForSessionRecords(t *testing.T) {
	w := newWorld(t)
	w.Write("check.sh", "#!/bin/sh\nnpm test\n")
	w.Commit("Start")
	for written, want := range map[string]string{
		"npm test":                        "npm test",
		"npm test -- --watch":             "npm test",
		"npm run build":                   "npm run build",
		"timeout 60 go test ./...":        "go test",
		"git -C . fetch origin":           "git fetch",
		"git push origin main":            "git push (lifts push-protected)",
		"gh pr view 12":                   "gh pr view",
		"docker compose up -d":            "docker compose up",
		"touch x0":                        "touch",
		"pytest -x tests":                 "pytest",
		"make lint":                       "make lint",
		"cd . && npm test 2>&1 | tail -5": "cd; npm test; tail",
		"git fetch; git push origin main": "git fetch; git push (lifts push-protected)",
		"python manage.py check":          "python manage.py",
		"python3 -m pytest -x":            "python3 -m pytest; pytest",
		"uv run pytest":                   "uv run pytest; pytest",
		"sh check.sh":                     "sh check.sh",
		"./check.sh":                      "./check.sh",
		"mcp__db__query {}":               "mcp__db__query",
		"edit src/a.go":                   "Edit in $ROOT",

		"bash": "", "bash -c 'npm test'": "", "sh -s": "", "/bin/zsh": "", "python3": "", "python3.12 -c 'print(1)'": "", "node -e 1": "",
		"env": "", "env -i npm test": "", "sudo make install": "", "xargs ls": "", "nohup npm test": "", "ssh host ls": "", "npx": "", "npx -y jest": "",
		"eval ls": "", "awk 1 a": "", "git": "", "npm run": "", "docker run alpine ls": "", "CI=1 npm test": "", "git -c a.b=c fetch": "",
		"npm test > out.log": "", "npm test $FLAGS": "", "npm test && bash": "", "echo 'open": "", " ": "",
		"git push --force-with-lease origin topic": "", "git push -d origin topic": "",
		"a; b; c; d; e; f; g; h; i": "", "git push --force": "", "edit .gitvow/policy.yaml": "", "AskUserQuestion {}": "",
	} {
		if got := gate.Describe(w.offer(written)); got != strings.ReplaceAll(want, "$ROOT", w.Root) {
			t.Errorf("%q offers %q, want %q", written, got, want)
		}
	}
}

func TestWhatAGrantLetsThrough(t *testing.T) {
	w := newWorld(t)
	w.Commit("Start")
	outside := "/srv/data"
	const allow, confirm, deny, silent = verdict.Allow, verdict.Confirm, verdict.Deny, verdict.NoOpinion
	for _, c := range []struct {
		given []string
		line  string
		want  verdict.Action
	}{
		{[]string{"git push origin main"}, "git push origin main", allow},
		{[]string{"git push origin main"}, "git push upstream master", allow},
		{[]string{"git push origin main"}, "git push --force origin main", deny},
		{[]string{"git push origin main"}, "git push origin +main", deny},
		{[]string{"git push origin main"}, "git push --force-with-lease origin topic", confirm},
		{[]string{"git push origin main"}, "git push origin main && make deploy", confirm},
		{[]string{"git push origin main"}, "git push origin main > log", confirm},
		{[]string{"git push origin main"}, "GIT_SSH_COMMAND=x git push origin main", confirm},
		{[]string{"git push origin main"}, "git -c core.sshCommand=x push origin main", confirm},
		{[]string{"git push origin main"}, "git push --delete origin main", confirm},
		{[]string{"git push origin main"}, "git push origin :main", confirm},
		{[]string{"git push origin main"}, "git push --prune origin", confirm},
		{[]string{"git push origin main"}, "git push --receive-pack=./x . main", confirm},
		{[]string{"git push origin main"}, "git push -u origin HEAD:main", allow},
		{[]string{"git fetch"}, "git fetch --upload-pack ./x .", silent},
		{[]string{"git fetch"}, "git fetch --prune origin +main:seen", allow},
		{[]string{"git push origin main"}, "git pull", silent},
		{[]string{"git push origin topic"}, "git push origin other", allow},
		{[]string{"git push origin topic"}, "git push origin main", confirm},
		{[]string{"npm test"}, "npm test -- a.js", allow},
		{[]string{"npm test"}, "timeout 5 npm test >/dev/null", allow},
		{[]string{"npm test"}, "npm testing", silent},
		{[]string{"npm test"}, "./npm test", silent},
		{[]string{"npm test"}, "npm test; ls", silent},
		{[]string{"npm test"}, "npm test $(ls)", silent},
		{[]string{"npm test"}, "PATH=.; npm test", silent},
		{[]string{"npm test"}, "npm() { ls; }; npm test", silent},
		{[]string{"npm test"}, "sudo npm test", confirm},
		{[]string{"npm test", "ls"}, "npm test; ls", allow},
		{[]string{"find . -name a"}, "find . -exec make {} +", silent},
		{[]string{"cat a"}, "cat ~/.gitvow/phone.json", deny},
		{[]string{"cp a b"}, "cp a .gitvow/policy.yaml", confirm},
		{[]string{"rm a"}, "rm -r " + outside, confirm},
		{[]string{"rm -r " + outside}, "rm -r " + outside + "2", allow},
		// A rule lifted for one command is not lifted for its neighbour, however many come first.
		{[]string{"rm -r " + outside, "rmdir a", "find . -name a"}, "rm -r " + outside + "; find " + outside + " -delete", confirm},
		{[]string{"rm -r " + outside, "find . -name a"}, "rm -r /srv/a; rm -r /srv/b; rm -r /srv/c; rm -r /srv/d; rm -r /srv/e; find " + outside + " -delete", confirm},
		{[]string{"mcp__db__query {}"}, `mcp__db__query {"limit":1}`, allow},
		{[]string{"mcp__db__query {}"}, "mcp__db__list {}", silent},
		{[]string{"edit src/a.go"}, "edit docs/b.md", allow},
		{[]string{"edit src/a.go"}, "edit " + filepath.Join(w.Home, "notes"), silent},
		{[]string{"edit src/a.go"}, "edit .git/info/exclude", silent},
		{[]string{"edit src/a.go"}, "edit .gitvow/policy.yaml", confirm},
	} {
		var grants []gate.Grant
		for _, given := range c.given {
			offer := w.offer(given)
			if offer == nil {
				t.Errorf("%q offers no grant", given)
			}
			grants = append(grants, offer...)
		}
		if got := w.underGrants(c.line, grants); got != c.want {
			t.Errorf("under %s, %q is %v, want %v", gate.Describe(grants), c.line, got, c.want)
		}
	}
}

func TestGrantsAndWrittenRules(t *testing.T) {
	const ask = `rules: [{name: deploys, match: {command: "make deploy*"}, action: ask}]`
	w := newWorld(t)
	earlier := w.offer("make deploy")

	w.policy(verdict.User, ask)
	if w.offer("make deploy") != nil || w.underGrants("make deploy", earlier) != verdict.Confirm {
		t.Error("a grant lifts a written ask")
	}
	w.policy(verdict.Repository, "decisions: {session_scope: true}")
	if w.offer("make deploy") != nil {
		t.Error("a repository loosens the user's ask")
	}

	w.policy(verdict.User, ask+"\ndecisions: {session_scope: true}")
	scoped := w.offer("make deploy")
	if w.underGrants("make deploy prod", scoped) != verdict.Allow || w.underGrants("make deploy", earlier) != verdict.Confirm {
		t.Error("with session_scope, just the grant given for the rule should lift it")
	}

	w.policy(verdict.Repository, "decisions: {session_scope: false}")
	if w.underGrants("make deploy", scoped) != verdict.Confirm || w.offer("git push origin main") != nil {
		t.Error("session_scope: false does not win")
	}
}

func TestNoGrantCoversAForcePushWhoseRuleIsOff(t *testing.T) {
	w := newWorld(t)
	w.policy(verdict.User, "disable: [force-push]")
	for _, line := range []string{"git push -uf origin topic", "git push origin +topic", "git push --mirror"} {
		if got := w.underGrants(line, w.offer("git push origin main")); got != verdict.NoOpinion {
			t.Errorf("%q is %v", line, got)
		}
	}
}

func TestGrantsAndAllowRulesAddUp(t *testing.T) {
	w := newWorld(t)
	w.policy(verdict.User, `rules: [{match: {command: "tail *"}, action: allow}, {match: {path: "*.log"}, action: allow}]`)
	if got := w.underGrants("npm test | tail -1 > out.log", w.offer("npm test")); got != verdict.Allow {
		t.Errorf("got %v", got)
	}
}
