package gate_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gitvow/gate/call"
	"gitvow/gate/policy"
	"gitvow/gate/verdict"
	"gitvow/gitx/gittest"
)

func TestLayersAddUp(t *testing.T) {
	w := newWorld(t)
	w.policy(verdict.Organisation, `rules: [{name: org, match: {command: org}, action: deny}]`)
	w.policy(verdict.User, `
rules: [{name: a, match: {command: a}, action: deny}, {name: b, match: {command: b}, action: deny}]
decisions: {mode: strict, authorities: [ana, bo]}
approvals: {hold: 1m}`)
	const rest = `
rules: [{match: {command: "*"}, action: allow}]
decisions: {mode: open, review: all, authorities: [Bo@example.test, cy]}
approvals: {hold: 1h, away_after: 1s}`
	w.policy(verdict.Repository, "disable: [a, org]"+rest)
	w.expect("deny a\n deny org\n no-opinion ls")
	w.trust()
	w.expect("allow a\n deny b\n deny org\n allow ls\n deny git push --force")

	p, err := w.full.Policy(w.Repo.Repo)
	must(t, err)
	d := p.Decisions
	if d.Mode != policy.Strict || d.Review != policy.ReviewAll || !d.Authorities.Admit("bo") || d.Authorities.Admit("ana") || d.Authorities.Admit("cy") {
		t.Errorf("decisions: %+v", d)
	}
	if p.Approvals != (policy.Approvals{AwayAfter: policy.DefaultAwayAfter, Hold: time.Minute}) {
		t.Errorf("approvals: %+v", p.Approvals)
	}

	w.policy(verdict.Repository, "inherit: false"+rest)
	w.expect("deny b")
	w.trust()
	w.expect("allow b\n deny org\n allow git push --force\n deny gitvow policy trust --yes")
}

// script writes an executable that notes each run in the file "ran" beside the repository.
func (w *world) script(rel, output string) {
	w.Write(rel, "#!/bin/sh\necho ran >>../ran\necho '"+output+"'\n")
	must(w.t, os.Chmod(w.Abs(rel), 0o755))
}

func (w *world) ran() bool { return os.Remove(filepath.Join(w.Home, "ran")) == nil }

func TestTrustPinsPartsAndFiles(t *testing.T) {
	w := newWorld(t)
	const trusted = "providers: [{name: p, command: sh tools/p, questions: [gate_bearing]}]\nrules:\n  - {match: {command: ls}, action: allow}\n"
	w.script("tools/p", `{"answer":"yes"}`)
	w.policy(verdict.Repository, trusted)
	if found := w.judge("edit a.go").Findings; w.ran() || len(found) != 1 || found[0].Finding.Text != "skip provider p" {
		t.Errorf("untrusted: %+v", found)
	}
	w.trust()
	if found := w.judge("edit a.go").Findings; !w.ran() || len(found) != 1 || found[0].Finding.Text != "edit a.go" {
		t.Errorf("trusted: %+v", found)
	}
	w.expect("confirm edit tools/p")

	w.policy(verdict.Repository, "bash_deny: [{pattern: nuke}]\n"+trusted)
	w.expect("allow ls\n deny nuke")
	w.policy(verdict.Repository, trusted+"  - {match: {command: pwd}, action: allow}")
	w.expect("allow ls\n no-opinion pwd")
	w.trust()
	w.policy(verdict.Repository, trusted)
	w.expect("allow ls")
	w.script("tools/p", `{"answer":"no"}`)
	w.expectRunning("after a change", "")
	w.script("tools/p", `{"answer":"yes"}`)

	w.Commit("policy")
	w.Git("worktree", "add", "-q", "../second")
	w.Root = filepath.Join(w.Home, "second")
	w.expect("allow ls")
}

func TestTrustPinsNamedFoldersAndNewFiles(t *testing.T) {
	w := newWorld(t)
	w.Write("tools/check/main.go", "")
	w.Write("routes/users.js", "")
	w.policy(verdict.Repository, `
providers: [{name: a, command: "sh -c 'go run ./tools/check --rules=rules.txt'"}, {name: b, command: gitvow provider run routes}]
rules: [{match: {command: ls}, action: allow}]`)
	for _, change := range [][2]string{{"routes/users.js", "a b"}, {"tools/check/init.go", "b"}, {"rules.txt", "b"}} {
		w.trust()
		w.expect("allow ls")
		w.Write(change[0], "new")
		w.expectRunning(change[0], change[1])
	}
}

func TestEndlessFilesAreNotRead(t *testing.T) {
	w := newWorld(t)
	must(t, os.Symlink("/dev/zero", w.Abs(".gitignore")))
	w.expect("at-commit edit auth/authz.go")
	must(t, os.Mkdir(w.Abs(".gitvow"), 0o755))
	must(t, os.Symlink("/dev/zero", w.Abs(".gitvow/policy.json")))
	w.expect("deny ls")
}

func TestClassifierHearsOnlyUndecidedCalls(t *testing.T) {
	w := newWorld(t)
	w.script("classify", "DENY looks odd")
	w.policy(verdict.User, `
llm_classifier: {enabled: true, command: [./classify]}
rules: [{match: {command: ls}, action: allow}, {match: {command: pwd}, action: ask, at: observe}]`)
	if w.expect("allow ls\n observe pwd\n confirm git push\n no-opinion AskUserQuestion {}"); w.ran() {
		t.Error("the classifier ran")
	}
	s := w.scene("date")
	s.Hypothetical = true
	if v, err := w.full.Judge(t.Context(), s); err != nil || v.Action != verdict.NoOpinion || w.ran() {
		t.Errorf("hypothetical: %+v, %v", v, err)
	}
	w.expect("deny date\n deny ls; date")
	w.policy(verdict.Repository, `rules: [{match: {command: "*"}, action: ask, at: observe}]`)
	w.expect("deny date")
	must(t, os.Remove(w.Abs("classify")))
	w.expect("confirm date")
}

func TestBrokenPolicyHasAWayOut(t *testing.T) {
	w := newWorld(t)
	w.policy(verdict.Repository, "version: 1\nrulez: []")
	w.expect(`
		deny    ls
		deny    read README.md
		deny    mcp__db__query {}
		confirm read .gitvow/policy.yaml
		confirm edit .gitvow/policy.yaml
		confirm cat .gitvow/policy.yaml | head
		confirm git checkout HEAD -- .gitvow/policy.yaml
		confirm git rebase --abort
		deny    git rebase --abort && make
		deny    cp .gitvow/policy.yaml elsewhere
		deny    git rebase --continue`)
	if m := w.judge("ls").Matches[0]; !strings.Contains(m.Reason, "policy.yaml:2") || !strings.Contains(m.Instead, `"rules"`) {
		t.Errorf("refusal: %+v", m)
	}
	w.policy(verdict.Repository, "{}")
	w.Write(".gitvow/policy.json", "{}")
	w.expect("deny ls\n confirm rm .gitvow/policy.yaml\n confirm rm .gitvow/policy.json")
}

func TestPolicyThatOnlyGitHolds(t *testing.T) {
	w := newWorld(t)
	w.policy(verdict.Repository, "bash_deny: [{pattern: nuke}]")
	w.Write("src/a.go", "")
	w.Commit("policy")

	w.Git("sparse-checkout", "set", "--sparse-index", "src")
	w.expect("deny nuke\n no-opinion ls")
	w.Git("sparse-checkout", "disable")

	must(t, os.RemoveAll(filepath.Join(w.Home, ".gitvow")))
	must(t, os.RemoveAll(w.Abs(".gitvow")))
	w.expect("deny ls\n confirm git restore .gitvow/policy.yaml")
	w.Git("add", "-A")
	w.expect("deny ls")
	w.Commit("no policy")
	w.expect("no-opinion nuke")
}

func TestSparsePolicyIsReadOnceForEachIndex(t *testing.T) {
	w := newWorld(t)
	w.Write("src/a.go", "")
	for _, word := range []string{"nuke", "puke"} {
		w.policy(verdict.Repository, "bash_deny: [{pattern: "+word+"}]")
		w.Commit(word)
	}
	w.Git("sparse-checkout", "set", "src")
	w.expect("deny puke\n no-opinion nuke")
	w.Git("reset", "--hard", "HEAD~")
	w.expect("deny nuke\n no-opinion puke")

	w.script("bin/git", "")
	t.Setenv("PATH", w.Abs("bin"))
	if w.expect("deny nuke"); w.ran() {
		t.Error("git ran")
	}
}

func TestStagedRemovalIsNoticedInALargeIndex(t *testing.T) {
	w := newWorld(t)
	w.policy(verdict.Repository, "bash_deny: [{pattern: nuke}]")
	for i := range 200 {
		w.Write("src/"+strings.Repeat("a", 1+i), "")
	}
	w.Commit("policy")
	w.Git("rm", "-r", ".gitvow")
	must(t, w.full.Loader().Expect(w.Repo.Repo))
	w.expect("deny ls")
	w.Commit("no policy")
	w.expect("no-opinion nuke")
}

func TestCommonCallsStartNoProcess(t *testing.T) {
	w := newWorld(t)
	w.Write(".gitignore", "*.log\nbuild/\n")
	w.Write(".github/workflows/ci.yml", "")
	w.Commit("no policy")
	w.script("bin/git", "")
	t.Setenv("PATH", w.Abs("bin"))
	if w.expect("no-opinion ls\n at-commit edit .github/workflows/ci.yml"); w.ran() {
		t.Error("git ran")
	}
}

func TestSmallGateReadsSnapshots(t *testing.T) {
	w := newWorld(t)
	small := func(when, written, want string) {
		t.Helper()
		v, err := w.small.Judge(t.Context(), w.scene(written))
		got := v.Outcome().String()
		if errors.Is(err, call.ErrNeedsEngine) {
			got = "handed over"
		}
		if got != want {
			t.Errorf("%s, %s: %s (%v), want %s", when, written, got, err, want)
		}
		w.judge(written)
	}
	small("with no policy", "ls", "no-opinion")
	w.script("p", "{}")
	const text = `
providers: [{name: p, command: ./p}]
bash_deny: [{pattern: 'nuke\b'}, {pattern: 'wipe(?! -n)'}]
rules: [{match: {command: ls}, action: allow}, {match: {command: "cel*"}, when: 'true', action: deny},
  {when: 'hour >= 0 && (has_word(command, "Ship") || command.startsWith("roll"))', action: deny}]`
	w.policy(verdict.Repository, text)
	small("at first", "nuke", "handed over")
	small("again", "nuke", "deny")
	small("for a lookahead", "wipe", "handed over")
	small("for a condition", "cel", "handed over")
	small("with a condition's word", "make SHIP", "handed over")
	w.expect("deny make SHIP\n deny rollout")
	small("untrusted", "ls", "no-opinion")
	w.trust()
	small("after trust", "ls", "handed over")
	small("trusted", "ls", "allow")
	w.script("p", "[]")
	small("after the provider changed", "ls", "handed over")
	small("with a changed provider", "ls", "allow")
	w.policy(verdict.Repository, strings.Replace(text, "nuke", "puke", 1))
	small("after an edit of the same size", "nuke", "handed over")

	snapshots, err := filepath.Glob(filepath.Join(w.Home, ".gitvow", "snapshots", "*"))
	must(t, err)
	data, err := os.ReadFile(snapshots[0])
	must(t, err)
	data[len(data)-20]++
	must(t, os.WriteFile(snapshots[0], data, 0o600))
	small("after damage", "puke", "handed over")

	must(t, os.RemoveAll(filepath.Dir(snapshots[0])))
	gittest.WriteFile(t, filepath.Dir(snapshots[0]), "in the way")
	w.expect("deny puke")
	small("when none can be written", "puke", "handed over")
}
