package gitx_test

import (
	"strings"
	"testing"

	"gitvow/gitx"
	"gitvow/gitx/gittest"
)

func TestLatestMoveAgreesWithGit(t *testing.T) {
	repo := gittest.New(t)
	if move, err := repo.LatestMove(); move != (gitx.Move{}) || err != nil {
		t.Fatalf("before the first commit: %+v, %v", move, err)
	}
	for _, args := range [][]string{
		{"commit", "--allow-empty", "-m", "First: with a colon"},
		{"commit", "--allow-empty", "-m", strings.Repeat("a long subject ", 200)},
		{"commit", "--allow-empty", "--amend", "-m", "Amended"},
		{"update-ref", "HEAD", "HEAD~"},
		{"checkout", "--detach"},
		{"reset", "--soft", "HEAD@{2}"},
	} {
		repo.Git(args...)
		got, err := repo.LatestMove()
		want, wantErr := repo.Moves("HEAD", 1)
		if err != nil || wantErr != nil || got != want[0] {
			t.Errorf("after git %s: got %+v (%v), want %+v (%v)", args[0], got, err, want, wantErr)
		}
	}
}
