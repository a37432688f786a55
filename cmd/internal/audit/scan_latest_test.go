package audit

import (
	"strconv"
	"testing"

	"gitvow/gate/policy"
	"gitvow/gitx/gittest"
)

func TestScanReadsOnlyTheLatestCommits(t *testing.T) {
	repo := gittest.New(t)
	for i := range 4 {
		repo.Write("notes.txt", strconv.Itoa(i))
		repo.Commit("note")
	}
	head, err := repo.CommitID("HEAD")
	if err != nil {
		t.Fatal(err)
	}
	req := Request{Head: head, Policy: policy.Stack(nil, policy.Engines{})}
	survey, err := Scan(t.Context(), repo.Repo, req, 2)
	if err != nil || survey.Commits != 2 || !survey.Limited {
		t.Errorf("the latest 2: %+v, %v", survey, err)
	}
	survey, err = Scan(t.Context(), repo.Repo, req, 10)
	if err != nil || survey.Commits < 4 || survey.Limited {
		t.Errorf("the latest 10: %+v, %v", survey, err)
	}
}
