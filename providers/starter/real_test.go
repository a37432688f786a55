//go:build real && unix

package starter

import (
	"testing"

	"gitvow/gitx"
	"gitvow/gitx/patch"
)

func TestPythonAndNode(t *testing.T) {
	for _, lang := range []string{"python", "node"} {
		t.Run(lang, func(t *testing.T) {
			repo, panel := started(t, lang)
			repo.Write("draft.txt", "fine\n// DO NOT COMMIT\n")
			answersTheThreeQuestions(t, repo, panel)

			draft := gitx.Entry{Mode: gitx.ModeFile, Blob: gitx.ObjectID(repo.Git("rev-parse", "HEAD:draft.txt"))}
			found, err := panel.AskCommit(t.Context(), []gitx.Change{{Path: "new.txt", New: draft}, {Path: "gone.txt", Old: draft}}, patch.Unified)
			if err != nil || len(found) != 1 || found[0].Text != "review unfinished work in new.txt" || found[0].Line != 2 {
				t.Errorf("got %+v, %v", found, err)
			}
		})
	}
}
