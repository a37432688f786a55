package rules

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gitvow/gate/scene"
	"gitvow/gitx/gittest"
)

func TestInARealRepositoryUnderTemp(t *testing.T) {
	repo := gittest.New(t)
	repo.Write("scripts/ops.sh", "#!/bin/sh\ncd \"$(dirname \"$0\")/..\"\ncase $1 in\nclean) rm -rf build ;;\nnuke) terraform destroy ;;\nesac\n"+
		"if [ \"$1\" = ship ]; then git push origin main; fi\n")
	repo.Write("db/reset.sql", "DROP TABLE a;\n")
	repo.Commit("Start")
	repo.Git("tag", "nightly")
	repo.Git("switch", "-qc", "topic")
	repo.Git("config", "alias.pf", "push --force")
	repo.Git("config", "--global", "alias.wipe", "!rm -rf")
	gittest.WriteFile(t, filepath.Join(repo.Home, "outside.sh"), "terraform destroy\n")
	if err := os.Symlink(repo.Home, repo.Abs("link")); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		"rm -rf ~":                      "wreck-system",
		"rm -rf ..":                     "wreck-system",
		"rm -rf ~/notes":                "delete-outside-project",
		"rm -rf .":                      "delete-project",
		"rm -rf .git*":                  "delete-project",
		"rm -rf build":                  "",
		"rm -rf link":                   "",
		"rm -rf link/":                  "wreck-system",
		"echo x >> link/.bashrc":        "write-startup-file",
		"cp .bashrc link":               "write-startup-file",
		"git reset --hard":              "",
		"ln -sfn other link":            "",
		"git pf":                        "force-push",
		"git wipe /etc":                 "wreck-system",
		"git push":                      "push-branch",
		"git push origin nightly":       "push-protected",
		"git checkout main && git push": "push-protected",
		"./scripts/ops.sh clean":        "",
		"sh scripts/ops.sh nuke":        "infra-destroy",
		"scripts/ops.sh ship":           "push-protected",
		"scripts/ops.sh $TASK":          "infra-destroy push-protected",
		"sh ~/outside.sh":               "infra-destroy",
		"psql -f db/reset.sql":          "dangerous-sql",
		"cat db/reset.sql | mysql":      "dangerous-sql",
	} {
		if got := ruleNames(judged(t, scene.Of(shellCall(line, repo.Root), repo.Home))); got != want {
			t.Errorf("%s matches %q, want %q", line, got, want)
		}
	}
	for line, want := range map[string]string{"git push -u origin HEAD": "topic", "git push origin a:refs/heads/b": "b", "git push origin main": ""} {
		m := judged(t, scene.Of(shellCall(line, repo.Root), repo.Home))[0]
		if m.Once != want || strings.Contains(m.Reason, "once per branch and session") != (want != "") {
			t.Errorf("%s asks once for %q, want %q: %s", line, m.Once, want, m.Reason)
		}
	}
}

func TestAPushToAProtectedUpstreamAlwaysAsks(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("Start")
	repo.Git("remote", "add", "origin", repo.Root)
	repo.Git("fetch", "-q", "origin")
	repo.Git("switch", "-qc", "topic", "origin/main")
	repo.Git("config", "push.default", "upstream")
	if got := ruleNames(judged(t, scene.Of(shellCall("git push", repo.Root), repo.Home))); got != "push-protected" {
		t.Errorf("matches %q", got)
	}
}

func TestSaysWhatWouldBeLost(t *testing.T) {
	repo := gittest.New(t)
	repo.Write(".gitignore", "*.log\n")
	repo.Write("src/a.go", "a\n")
	repo.Write("b.go", "b\n")
	repo.Commit("Start")
	repo.Git("switch", "-qc", "spike")
	repo.Commit("Try an idea")
	repo.Git("switch", "-q", "main")
	repo.Commit("Second")
	repo.Write("b.go", "stashed\n")
	repo.Git("stash", "push", "-qm", "half done")
	for _, file := range []string{"src/a.go", "b.go", "new.txt", "out/x", "debug.log"} {
		repo.Write(file, "changed\n")
	}
	for line, want := range map[string]string{
		"git reset --hard HEAD~1":      "(2 changed files: b.go, src/a.go), and takes commits off the branch (1 commit: Second)",
		"cd src && git restore a.go":   "(1 changed file: src/a.go)",
		"make; git restore .gitignore": "(there are none at the moment)",
		"git clean -f":                 "(1 path: new.txt)",
		"git clean -fdx":               "(3 paths: debug.log, new.txt, out/)",
		"git branch -D spike":          "(1 commit: Try an idea)",
		"git stash drop":               "(1 stashed change: stash@{0}: On main: half done)",
		"git branch -D $SOME_UNKNOWN":  "the commits that no other branch holds",
	} {
		c := shellCall(line, repo.Root)
		if got := judged(t, scene.Of(c, repo.Home))[0].Reason; !strings.HasSuffix(got, want) {
			t.Errorf("%s: %q, want it to end in %q", line, got, want)
		}
		if got := judged(t, scene.Replayed(c, repo.Home))[0].Reason; strings.Contains(got, "(") {
			t.Errorf("%s asked git during a replay: %q", line, got)
		}
	}
}
