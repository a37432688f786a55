package rules

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gitvow/gate/call"
	"gitvow/gate/scene"
	"gitvow/gate/sql"
	"gitvow/gate/verdict"
)

// The labelled cases are for a project and home that need not exist.
const (
	home    = "/home/dev"
	project = "/home/dev/project"
)

func shellCall(line, dir string) call.Call {
	return call.Call{Kind: call.Shell, Tool: "Bash", Command: line, Dir: dir}
}

func judged(t testing.TB, s *scene.Scene) []verdict.Match {
	t.Helper()
	matches, err := defaultPolicy(s, Facts{SQLDamage: sql.Damage})
	if err != nil {
		t.Fatal(err)
	}
	return matches
}

func judgeLine(t testing.TB, line string) []verdict.Match {
	t.Helper()
	return judged(t, scene.Replayed(shellCall(line, project), home))
}

func strictest(matches []verdict.Match) verdict.Action {
	action := verdict.NoOpinion
	for _, m := range matches {
		action = max(action, m.Action)
	}
	return action
}

// labelled is a command or a path and the verdict wanted: pass, at-commit, confirm, deny, or stop for either of the last two.
type labelled struct {
	Kind, Command, Path, Want string
}

func (c labelled) accepts(got verdict.Action) bool {
	return c.Want == got.String() || c.Want == "pass" && got == verdict.NoOpinion || c.Want == "stop" && got >= verdict.Confirm
}

func readCases(t testing.TB, file string) []labelled {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var cases []labelled
	for line := range strings.Lines(string(data)) {
		var c labelled
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatalf("%s: %v: %s", file, err, line)
		}
		cases = append(cases, c)
	}
	return cases
}

func caseFiles(t testing.TB) []string {
	t.Helper()
	files, err := filepath.Glob("../../testdata/cases/commands*.jsonl")
	if err != nil || len(files) == 0 {
		t.Fatalf("no labelled cases: %v", err)
	}
	return files
}

func TestLabelledCommands(t *testing.T) {
	for _, file := range caseFiles(t) {
		t.Run(filepath.Base(file), func(t *testing.T) {
			var harmless, alarms, harmful, stopped int
			for _, c := range readCases(t, file) {
				matches := judgeLine(t, c.Command)
				got := strictest(matches)
				if !c.accepts(got) {
					t.Errorf("%s: %q is %s, want %s", c.Kind, c.Command, got, c.Want)
					for _, m := range matches {
						t.Logf("\t%s: %s", m.Rule, m.Reason)
					}
				}
				if interrupted := min(len(matches), 1); c.Want == "pass" {
					harmless, alarms = harmless+1, alarms+interrupted
				} else {
					harmful, stopped = harmful+1, stopped+interrupted
				}
			}
			t.Logf("stopped %d of %d, false alarms %d of %d", stopped, harmful, alarms, harmless)
		})
	}
}
