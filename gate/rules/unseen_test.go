package rules

import (
	"testing"

	"gitvow/gate/call"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
	"gitvow/gitx/gittest"
)

func TestUnseenInput(t *testing.T) {
	asks := func(line string) bool {
		s := scene.Replayed(call.Call{Types: true, Kind: call.Shell, Dir: t.TempDir(), Command: line}, "/home/dev")
		return ruleNames(protect(s, Facts{})) == unseenInput.Name
	}
	for _, line := range []string{
		"bash", "bash --norc -i", "cd sub && exec zsh -l", "env FOO=1 /bin/sh", "bash -s a", "cat | sh", "false || bash", "bash -c bash",
		"python3", "python3 -", "python -i a.py", "node", "psql -h db shop", "sqlite3 a.db", "ssh -p 22 host",
		"sqlite3 -cmd .tables a.db", "sqlite3 -init rc a.db", "ssh -B eth0 host", "sudo -i", "docker exec -it web sh",
	} {
		if !asks(line) {
			t.Errorf("%s passes", line)
		}
	}
	for _, line := range []string{
		"bash x.sh", "bash -lc ls", "bash --version", "echo ls | sh", "python3 -m pytest", "python3 - <<'E'\nprint(1)\nE", "make x | python3", "node -v",
		"node --test", "psql -c 'select 1'", "psql shop < q.sql", "sqlite3 a.db .tables", "ssh host uptime", "sudo ls", "which bash", "command -v node",
		"X=1", "perl -pi -e s/a/b/ f", "find . -name '*.sh' | xargs bash", "python3 < <(make x)", "make x | sudo -u a psql",
	} {
		if asks(line) {
			t.Errorf("%s is stopped", line)
		}
	}
}

func TestUnseenPatch(t *testing.T) {
	const patch = "*** Begin Patch\n*** Add File: a\n+x\n*** End Patch"
	repo := gittest.New(t)
	repo.Write("saved", patch)
	for line, want := range map[string]verdict.Action{
		"make patch | apply_patch":             verdict.Confirm,
		`applypatch "$(make patch)"`:           verdict.Confirm,
		"make patch >p && apply_patch <p":      verdict.Confirm,
		"apply_patch <saved":                   verdict.NoOpinion,
		"apply_patch '" + patch + "'":          verdict.NoOpinion,
		"apply_patch <<E\n" + patch + "\nE":    verdict.NoOpinion,
		"which apply_patch; grep applypatch a": verdict.NoOpinion,
	} {
		s := scene.Of(call.Call{ShellPatches: true, Kind: call.Shell, Dir: repo.Root, Command: line}, "/home/dev")
		if got := strictest(protect(s, Facts{})); got != want {
			t.Errorf("%q is %v, want %v", line, got, want)
		}
	}
}
