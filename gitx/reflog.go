package gitx

import (
	"bytes"
	"os"
	"path/filepath"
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

// ResetFrom returns where a branch, or HEAD for "", stood before each of the resets that are the latest moves in its reflog.
func (r *Repo) ResetFrom(branch string) ([]ObjectID, error) {
	const mostResets = 20
	ref, dir := "HEAD", r.GitDir
	if branch != "" {
		ref, dir = "refs/heads/"+branch, r.CommonDir
	}
	// Every commit asks, so a reflog that is a plain file is screened without a process.
	if log, err := os.ReadFile(filepath.Join(dir, "logs", ref)); err == nil {
		log = bytes.TrimSpace(log)
		if !bytes.Contains(log[bytes.LastIndexByte(log, '\n')+1:], []byte("\treset")) {
			return nil, nil
		}
	}
	moves, err := r.Moves(ref, mostResets)
	var tips []ObjectID
	for i := 1; i < len(moves) && moves[i-1].Action == "reset"; i++ {
		tips = append(tips, moves[i].To)
	}
	return tips, err
}

// Moves returns the latest entries in a ref's reflog, newest first.
func (r *Repo) Moves(ref string, limit int) ([]Move, error) {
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
