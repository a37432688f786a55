package main

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"go.yaml.in/yaml/v3"

	"gitvow/cmd/internal/dev/testenv"
	"gitvow/gitx/gittest"
)

func init() {
	scriptCommands["gitlab-script"] = gitlabScript
	scriptCommands["topic-branch"] = topicBranch
	scriptCommands["set-line"] = setLine
	scriptCommands["commit-answered"] = commitAnswered
	scriptCommands["commit-unhooked"] = commitUnhooked
}

// gitlabScript writes the script of the documented GitLab job to job.sh.
func gitlabScript(ts *testscript.TestScript, _ bool, _ []string) {
	job, err := gitlabJob()
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs("job.sh"), []byte(job), 0o644))
}

// gitlabJob returns the documented job's script. Its before_script installs what the tests already have.
func gitlabJob() (string, error) {
	page, err := os.ReadFile("../../docs/teams.md")
	if err != nil {
		return "", err
	}
	_, section, _ := strings.Cut(string(page), "## GitLab\n\n```yaml\n")
	snippet, _, _ := strings.Cut(section, "```")
	var jobs map[string]struct{ Script []string }
	err = yaml.Unmarshal([]byte(snippet), &jobs)
	return strings.Join(jobs["gitvow"].Script, "\n"), err
}

// topicBranch commits the current folder and an auth/authz.go of 40 lines to
// main in a new repository, installs gitvow there, and starts the branch "topic".
func topicBranch(ts *testscript.TestScript, _ bool, _ []string) {
	var lines strings.Builder
	for i := range 40 {
		fmt.Fprintln(&lines, "// line", i+1)
	}
	ts.Check(os.MkdirAll(ts.MkAbs("auth"), 0o755))
	ts.Check(os.WriteFile(ts.MkAbs("auth/authz.go"), []byte(lines.String()), 0o644))
	ts.Check(ts.Exec("git", "init", "-q"))
	commitUnhooked(ts, false, []string{"-m", "Start"})
	ts.Check(ts.Exec("gitvow", "install", "--agent", "claude"))
	ts.Check(ts.Exec("git", "switch", "-qc", "topic"))
}

// setLine is "set-line N TEXT", which replaces a line of auth/authz.go.
func setLine(ts *testscript.TestScript, _ bool, args []string) {
	n, err := strconv.Atoi(args[0])
	ts.Check(err)
	lines := strings.Split(ts.ReadFile("auth/authz.go"), "\n")
	lines[n-1] = fmt.Sprintf("var line%d = %q", n, args[1])
	ts.Check(os.WriteFile(ts.MkAbs("auth/authz.go"), []byte(strings.Join(lines, "\n")), 0o644))
}

// commitAnswered is "commit-answered SUBJECT ANSWER [FLAG...]": an agent's commit stops, a person decides, and it lands.
func commitAnswered(ts *testscript.TestScript, _ bool, args []string) {
	commit := append(testenv.ClaudeEnv("1", "cli"), "git", "commit", "-m", args[0])
	ts.Check(ts.Exec("git", "add", "-A"))
	testenv.Expect(ts, true, ts.Exec("env", commit...))
	ts.Check(ts.Exec("gitvow", append([]string{"decide", "all"}, args[1:]...)...))
	ts.Check(ts.Exec("env", commit...))
}

// commitUnhooked is "commit-unhooked ARG...", which commits everything with gitvow's hooks of both kinds turned off.
func commitUnhooked(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "config", "--local", "--list", "--name-only"))
	command := []string{"-c", "core.hooksPath=" + os.DevNull}
	for key := range strings.FieldsSeq(ts.ReadFile("stdout")) {
		if hook, found := strings.CutSuffix(key, ".event"); found {
			command = append(command, "-c", hook+".enabled=false")
		}
	}
	ts.Check(ts.Exec("git", append(append(command, "commit", "--allow-empty"), args...)...))
}

// BenchmarkRecord sets each command beside the least that git must do for it, on 100,000 commits.
func BenchmarkRecord(b *testing.B) {
	repo := gittest.New(b)
	repo.History(100_000, 5000)
	first := repo.Git("rev-list", "--max-parents=0", "HEAD")
	for _, c := range []struct {
		name    string
		command []string
		status  int
	}{
		{"git-log", []string{"git", "log", "--format=%B"}, 0},
		{"log", []string{testenv.Bin("gitvow"), "log"}, 0},
		{"git-log-raw", []string{"git", "log", "--raw", "--format=%B"}, 0},
		{"verify", []string{testenv.Bin("gitvow"), "verify", "--base", first}, 1},
		{"scan", []string{testenv.Bin("gitvow"), "scan"}, 0},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				cmd := exec.Command(c.command[0], c.command[1:]...)
				cmd.Dir = repo.Root
				if err := cmd.Run(); cmd.ProcessState.ExitCode() != c.status {
					b.Fatal(err)
				}
			}
		})
	}
}
