package gitx

import (
	"strconv"
	"strings"
	"time"
)

// Move is one entry of a reflog.
type Move struct {
	To ObjectID
	At time.Time
	// Action is the command, as git words it: "commit", "commit (amend)", "reset", "rebase (pick)".
	Action string
}

// Moves returns the latest entries in the reflog of a branch, or of HEAD for "", newest first.
func (r *Repo) Moves(branch string, limit int) ([]Move, error) {
	ref := "HEAD"
	if branch != "" {
		ref = "refs/heads/" + branch
	}
	out, err := r.run(nil, "log", "--walk-reflogs", "--ignore-missing", "--no-show-signature", "-z", "--date=unix",
		"--format=%H %gd %gs", "--max-count="+strconv.Itoa(limit), ref, "--")
	var moves []Move
	for _, record := range splitNUL(out) {
		id, rest, _ := strings.Cut(record, " ")
		_, rest, _ = strings.Cut(rest, "@{")
		stamp, subject, _ := strings.Cut(rest, "} ")
		seconds, _ := strconv.ParseInt(stamp, 10, 64)
		action, _, _ := strings.Cut(subject, ":")
		moves = append(moves, Move{To: ObjectID(id), At: time.Unix(seconds, 0), Action: action})
	}
	return moves, err
}
