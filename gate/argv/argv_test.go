package argv

import (
	"strings"
	"testing"
)

func wordsOf(line string) []Word { return Words(strings.Fields(line)) }

func TestGitCommands(t *testing.T) {
	for line, want := range map[string]struct{ commits, skipsHooks bool }{
		"commit -m --abort":     {commits: true},
		"commit -m --no-verify": {commits: true},
		"commit -anm text":      {commits: true, skipsHooks: true},
		"commit -n --verify":    {commits: true},
		"commit --dry-run":      {},
		"rebase --cont":         {commits: true},
		"rebase -m --no-verify": {skipsHooks: true},
		"am -s --no-verify":     {skipsHooks: true},
		"merge -n topic":        {},
		"revert --abort":        {},
		"log --grep --continue": {},
	} {
		words := wordsOf(line)
		git := ParseGit(words[0].Text, words[1:])
		if git.CommitsNewContent() != want.commits || git.SkipsHooks() != want.skipsHooks {
			t.Errorf("git %s: commits %v, skips hooks %v", line, git.CommitsNewContent(), git.SkipsHooks())
		}
	}
}

func TestShellScript(t *testing.T) {
	for line, want := range map[string]string{
		"a.sh -c": "a.sh", "-eo pipefail a.sh": "a.sh", "+x a.sh": "a.sh", "--rcfile rc a.sh": "a.sh",
		"-lc ls": "", "-s a": "", "-": "", "": "",
	} {
		if got := ShellScript(wordsOf(line)); got != want {
			t.Errorf("sh %s runs %q, want %q", line, got, want)
		}
	}
}

func TestEnvironmentChanges(t *testing.T) {
	for line, want := range map[string]string{
		"env -uA --unset=B --unset C D=1 git commit -i E=1": "A B C D",
		"env -vu A make":  "A",
		"env -vi make":    "*",
		"env - make":      "*",
		"env -S-uA make":  "A",
		"exec -lc make":   "*",
		"exec bash -c ls": "",
		"unset -v A B":    "A B",
		"export -n A B=1": "A B",
		"echo A=1":        "",
	} {
		words := wordsOf(line)
		names, clears := EnvironmentChanges(words[0].Text, words[1:])
		if clears {
			names = append(names, "*")
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s changes %q, want %q", line, got, want)
		}
	}
}
