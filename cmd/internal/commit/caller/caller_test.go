package caller

import (
	"strings"
	"testing"
)

func TestCommandLines(t *testing.T) {
	for _, c := range []struct {
		line, subcommand  string
		amends, automatic bool
	}{
		{line: "git commit --amend", subcommand: "commit", amends: true},
		{line: "/usr/bin/git -C commit -c a=b --no-pager commit -a --amen", subcommand: "commit", amends: true},
		{line: "/usr/lib/git-core/git-commit --am", subcommand: "commit", amends: true},
		{line: `C:\Git\mingw64\bin\git.exe commit --amend`, subcommand: "commit", amends: true},
		{line: "git commit -mtext --amend", subcommand: "commit", amends: true},
		{line: "git commit -am text --amend", subcommand: "commit", amends: true},
		{line: "git commit --message=text --amend", subcommand: "commit", amends: true},
		{line: "git commit -Sm --amend", subcommand: "commit", amends: true},
		{line: "git commit --no-template --amend", subcommand: "commit", amends: true},
		{line: "git commit -m --amend", subcommand: "commit"},
		{line: "git commit -am --amend", subcommand: "commit"},
		{line: "git commit --mess --amend", subcommand: "commit"},
		{line: "git commit --amend --no-amend", subcommand: "commit"},
		{line: "git commit --all -- --amend", subcommand: "commit"},
		{line: "git merge topic", subcommand: "merge", automatic: true},
		{line: "git merge -m --continue topic", subcommand: "merge", automatic: true},
		{line: "git merge --cont", subcommand: "merge"},
		{line: "git rebase --continue", subcommand: "rebase", automatic: true},
		{line: "git revert HEAD", subcommand: "revert"},
		{line: "git-hooks-runner commit --amend"},
		{line: "sh -c git commit --amend"},
		{line: "git -C"},
	} {
		git := parse(strings.Fields(c.line))
		if git.Subcommand != c.subcommand || git.Amends() != c.amends || git.Automatic() != c.automatic {
			t.Errorf("%s: %q, amends %v, automatic %v", c.line, git.Subcommand, git.Amends(), git.Automatic())
		}
	}
}

func FuzzCommandLine(f *testing.F) {
	f.Add("-am\x00text\x00--amend")
	f.Add("\x00-\x00--")
	f.Fuzz(func(t *testing.T, args string) {
		git := parse(append([]string{"git", "commit"}, strings.Split(args, "\x00")...))
		if git.Amends() && !strings.Contains(args, "--am") {
			t.Errorf("%q read as an amend", args)
		}
	})
}
