package card_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gitvow/card"
	"gitvow/findings"
	"gitvow/gitx"
	"gitvow/gitx/gittest"
)

var items = []card.Item{{Finding: findings.Edit("auth/authz.go")}, {Finding: findings.Command("make", "deploys", "")}}

func noBots(*gitx.Commit) string { return "" }

func TestBuildInformsAndAnswersNothing(t *testing.T) {
	repo := gittest.New(t)
	repo.Write("CODEOWNERS", "* @all\n/auth/ @security @second\n")
	repo.Commit("Check roles\n\nGitvow-Accepted: edit auth/authz.go by bo scope=staging")
	c := card.New(repo.Repo, items, noBots)
	if c.Repo != "project" || c.Branch != "main" || len(c.Unanswered()) != 2 {
		t.Fatalf("got %+v", c)
	}
	if edit := c.Items[0]; edit.Owner != "@security" || edit.Precedent.Accepted != 1 || edit.Precedent.Last.By != "bo" {
		t.Errorf("the edit: %+v", edit)
	}
	if command := c.Items[1]; command.Owner != "" || command.Precedent.String() != "" {
		t.Errorf("the command: %+v", command)
	}
}

func TestBuildBeforeTheFirstCommit(t *testing.T) {
	if c := card.New(gittest.New(t).Repo, items, noBots); c.Items[0].Note != "" {
		t.Errorf("got %+v", c)
	}
}

func TestDamagedHistoryStillGivesACard(t *testing.T) {
	repo := gittest.New(t)
	lost := string(repo.Commit("first"))
	repo.Commit("second")
	if err := os.Remove(filepath.Join(repo.GitDir, "objects", lost[:2], lost[2:])); err != nil {
		t.Fatal(err)
	}
	if c := card.New(repo.Repo, items, noBots); !strings.Contains(c.Items[0].Note, "may be missing") {
		t.Errorf("got %+v", c)
	}
}
