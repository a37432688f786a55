package session

import (
	"errors"

	"gitvow/findings/disk"
	"gitvow/gitx"
)

// Commit is a worktree in which a call should commit, and how its HEAD had last moved before.
type Commit struct {
	Root       string    `json:"root"`
	Before     gitx.Move `json:"before"`
	BySubagent bool      `json:"by_subagent,omitempty"`
}

// Committing holds, by their Root, the commits that have passed the gate and have not been looked at since.
func (s Session) Committing() disk.Table[Commit] {
	return disk.Table[Commit]{Dir: s.Path("committing")}
}

// ExpectCommit notes that a call is about to commit.
func (s Session) ExpectCommit(c Commit) error { return s.Committing().At(c.Root).Save(c) }

// ForgetCommits gives up on the expected commits that match.
func (s Session) ForgetCommits(match func(Commit) bool) error {
	var problems []error
	expected, _ := s.Committing().All() // one that cannot be read is not expected either
	for _, c := range expected {
		if match(c) {
			problems = append(problems, s.Committing().At(c.Root).Delete())
		}
	}
	return errors.Join(problems...)
}
