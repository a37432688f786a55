package rules

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gitvow/gate/call"
	"gitvow/gate/scene"
	"gitvow/gate/shell"
	"gitvow/gate/sql"
	"gitvow/gate/verdict"
	"gitvow/gitx/gittest"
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
	Shell                     call.Dialect
	Windows                   bool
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

// The labels take for granted that there is something to lose. A replay asks git nothing, so this gives each case a
// repository in which the person has changed, left untracked or branched whatever the line names.
func TestLabelledDiscardsAskWhenThereIsSomethingToLose(t *testing.T) {
	var lines []string
	for _, file := range caseFiles(t) {
		for _, c := range readCases(t, file) {
			if ruleNames(judgeLine(t, c.Command)) == discardWork.Name {
				lines = append(lines, c.Command)
			}
		}
	}
	repo := withSomethingToLose(t, lines)
	for _, line := range lines {
		moved := strings.ReplaceAll(line, home, repo.Home)
		if got := ruleNames(judged(t, scene.Of(shellCall(moved, repo.Root), repo.Home))); got != discardWork.Name {
			t.Errorf("%q matches %q", line, got)
		}
	}
}

func withSomethingToLose(t *testing.T, lines []string) *gittest.Repo {
	files, branches := []string{"stashed"}, map[string]bool{}
	for _, line := range lines {
		for _, command := range scene.Replayed(shellCall(line, project), home).Script.Commands {
			git, _ := shell.Git(command)
			for _, operand := range git.Parse().Operands {
				name := strings.ReplaceAll(operand.Text, "*", "a")
				switch {
				case operand.Unknown || !filepath.IsLocal(name) || strings.HasPrefix(name, "HEAD"):
				case git.Subcommand == "branch" || git.Subcommand == "update-ref":
					branches[strings.TrimPrefix(name, "refs/heads/")] = true
				case filepath.Ext(name) == "" || name == ".":
					files = append(files, name+"/file")
				default:
					files = append(files, name)
				}
			}
		}
	}
	repo := gittest.New(t)
	write := func(suffix, content string) {
		for _, file := range files {
			repo.Write(file+suffix, content)
		}
	}
	repo.Write(".gitignore", ".env\n")
	write("", "committed")
	repo.Commit("Start")
	for _, message := range []string{"one", "two", "three", "four"} {
		repo.Write("stashed", message)
		repo.Git("stash", "push", "-qm", message)
	}
	for branch := range branches {
		if branch != "main" {
			repo.Git("branch", branch, strings.TrimSpace(repo.Git("commit-tree", "-p", "HEAD", "-m", branch, "HEAD^{tree}")))
		}
	}
	repo.Commit("Only on main")
	write("", "the person's")
	write(".new", "the person's")
	repo.Write(".env", "KEY=1")
	return repo
}
