package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"gitvow/cmd/internal/session"
	"gitvow/findings/disk"
	"gitvow/gitx/gittest"
)

// olderGit puts a git first on PATH that, like one before 2.54, cannot list hooks.
func olderGit(t *testing.T) {
	t.Helper()
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	script := shebang + `case "$*" in *"hook list"*) exit 129 ;; esac; exec ` + quote(git) + ` "$@"` + "\n"
	if err := write(filepath.Join(dir, "git"), []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
}

func TestEnsureHealsOnceHoweverManyTry(t *testing.T) {
	repo := gittest.New(t)
	olderGit(t)
	if err := Ensure(repo.Repo, repo.Home); err != nil {
		t.Fatal(err)
	}
	hook := filepath.Join(repo.GitDir, "hooks", "commit-msg")
	gittest.WriteFile(t, hook, shebang+"theirs\n")
	repo.Git("config", programKey, "/moved/gitvow")

	var sessions errgroup.Group
	for range 8 {
		sessions.Go(func() error { return Ensure(repo.Repo, repo.Home) })
	}
	if err := sessions.Wait(); err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(hook); string(got) != shebang+fileLine(session.CommitMsg)+"\ntheirs\n" {
		t.Errorf("the hook is now:\n%s", got)
	}
	if config, _ := readGitConfig(repo.Repo); !config.working() {
		t.Errorf("the configuration is now %v", config)
	}
}

func TestEnsureGivesTheFixWhereItMayNotHeal(t *testing.T) {
	for want, arrange := range map[string]func(*gittest.Repo){
		"which other repositories share": func(r *gittest.Repo) { r.Git("config", "--global", "core.hooksPath", "~/hooks") },
		"names no folder of hooks":       func(r *gittest.Repo) { r.Git("config", "core.hooksPath", os.DevNull) },
		"--unset hook.gitvow-commit-msg": func(r *gittest.Repo) { r.Git("config", "hook.gitvow-commit-msg.enabled", "no") },
		"hooks/commit-msg is tracked": func(r *gittest.Repo) {
			r.Write("hooks/commit-msg", shebang)
			r.Commit("start")
			r.Git("config", "core.hooksPath", "hooks")
		},
	} {
		t.Run(want, func(t *testing.T) {
			repo := gittest.New(t)
			olderGit(t)
			arrange(repo)
			if err := Ensure(repo.Repo, repo.Home); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("error: %v", err)
			}
			if changes := repo.Git("status", "--porcelain"); changes != "" || disk.Exists(filepath.Join(repo.Home, "hooks")) {
				t.Errorf("something changed unasked: %s", changes)
			}
		})
	}
}

func TestOnlyAShellScriptTakesTheLine(t *testing.T) {
	for content, want := range map[string]bool{
		"#!/bin/sh\n": true, "#!/usr/bin/env bash\nx": true, "#!/bin/bash -e": true, "npm test\n": true,
		"#!/usr/bin/env python3\n": false, "#!/usr/bin/fish\n": false, "#!/bin/sh\r\n": false, "\x7fELF\x00": false,
		"#!/bin/sh\n'''exec' python \"$0\"\n'''\n": false,
	} {
		if _, got := shellOf([]byte(content)); got != want {
			t.Errorf("%q: %v", content, got)
		}
	}
}

func BenchmarkEnsureWhenAllIsWell(b *testing.B) {
	repo := gittest.New(b)
	for b.Loop() {
		if err := Ensure(repo.Repo, repo.Home); err != nil {
			b.Fatal(err)
		}
	}
}
