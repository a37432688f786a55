//go:build unix

package starter

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"gitvow/gitx"
	"gitvow/gitx/gittest"
	"gitvow/gitx/patch"
	"gitvow/providers"
)

// started writes a provider, and returns a panel that runs it as its policy entry says.
func started(t *testing.T, lang string) (*gittest.Repo, providers.Panel) {
	t.Helper()
	repo := gittest.New(t)
	language, err := ParseLanguage(lang)
	if err != nil {
		t.Fatal(err)
	}
	_, entry, err := Write(repo.Repo, "mine", language)
	if err != nil {
		t.Fatal(err)
	}
	command, err := providers.Split(entry.command)
	if err != nil {
		t.Fatal(err)
	}
	return repo, providers.Panel{Repo: repo.Repo, Providers: []providers.Provider{{Name: entry.name, Command: command, Questions: entry.questions}}}
}

func answersTheThreeQuestions(t *testing.T, repo *gittest.Repo, panel providers.Panel) {
	t.Helper()
	const path, before = `a "b"\ é.js`, `get("/used"); get("/unused")`
	repo.Write(path, before)
	repo.Write("client.js", `fetch("/used")`)
	repo.Commit("Start")
	found, failed := panel.AskEdit(t.Context(), "Edit", path, before, "get(\"/open\")\r\nget(\"/safe\", auth)\n\tif (isAdmin) say(\"\\\x1b\")")
	var got []string
	for _, finding := range found {
		got = append(got, strings.ReplaceAll(finding.Text, path, "FILE")+": "+strings.TrimSuffix(finding.Evidence[0], `\x1b")`))
	}
	want := []string{"edit FILE: line 3: if (isAdmin)", `route /open in FILE: no auth on line 1: get("/open")`, "remove route /used from FILE: still used in client.js"}
	if failed != nil || !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("got %q, %v; want %q", got, failed, want)
	}
	if found, failed := panel.AskEdit(t.Context(), "Write", "README", "", "hello"); found != nil || failed != nil {
		t.Errorf("a harmless file gives %v, %v", found, failed)
	}
}

func answersEveryQuestion(t *testing.T, lang string) {
	t.Helper()
	repo, panel := started(t, lang)
	repo.Write("draft.txt", "{\"path\":\"decoy\"}\n// DO NOT COMMIT \"this\"\n")
	answersTheThreeQuestions(t, repo, panel)

	draft := gitx.Entry{Mode: gitx.ModeFile, Blob: gitx.ObjectID(repo.Git("rev-parse", "HEAD:draft.txt"))}
	changes := []gitx.Change{{Path: `a "b".txt`, New: draft}, {Path: "gone.txt", Old: draft}, {Path: "new.txt", New: draft}}
	found, err := panel.AskCommit(t.Context(), changes, patch.Unified)
	var got []string
	for _, finding := range found {
		got = append(got, fmt.Sprint(finding.Text, ":", finding.Line, finding.Evidence))
	}
	const where = `:2 [// DO NOT COMMIT "this"]`
	if want := []string{`review unfinished work in a "b".txt` + where, "review unfinished work in new.txt" + where}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestShell(t *testing.T) { answersEveryQuestion(t, "sh") }

func TestWriteNeverReplaces(t *testing.T) {
	repo := gittest.New(t)
	repo.Write(".gitvow/mine", "precious")
	_, _, err := Write(repo.Repo, "mine", Languages()[0])
	if kept, _ := os.ReadFile(repo.Abs(".gitvow/mine")); err == nil || string(kept) != "precious" {
		t.Errorf("got %v, and the file holds %q", err, kept)
	}
}

func TestCheckName(t *testing.T) {
	for name, valid := range map[string]bool{"a": true, "No_secrets-2": true, "": false, "-a": false, "a/../b": false, "a b": false, "policy.json": false, "é": false} {
		if err := CheckName(name); (err == nil) != valid {
			t.Errorf("CheckName(%q) = %v", name, err)
		}
	}
}
