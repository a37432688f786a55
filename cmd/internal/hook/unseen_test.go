package hook

import (
	"testing"

	"gitvow/cmd/internal/agents"
	"gitvow/gate/call"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
)

func TestGuardTyping(t *testing.T) {
	asks := func(line string) bool {
		s := scene.Replayed(call.Call{Kind: call.Shell, Dir: t.TempDir(), Command: line}, "/home/dev")
		return responder{event: agents.Event{Types: true}}.guardTyping(s, verdict.Verdict{}).Action == verdict.Confirm
	}
	for _, line := range []string{
		"bash", "bash --norc -i", "cd sub && exec zsh -l", "env FOO=1 /bin/sh", "bash -s a", "cat | sh", "false || bash", "bash -c bash",
		"python3", "python3 -", "python -i a.py", "node", "psql -h db shop", "sqlite3 a.db", "ssh -p 22 host", "sudo -i", "docker exec -it web sh",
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
