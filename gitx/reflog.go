package gitx

import (
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Move is one entry of a reflog.
type Move struct {
	To ObjectID `json:"to,omitempty"`
	At int64    `json:"at,omitempty"` // Unix time
	// Action is the command, as git words it: "commit", "commit (amend)", "reset", "rebase (pick)".
	Action string `json:"action,omitempty"`
}

// ResetFrom returns where a branch, or HEAD for "", stood before each of the resets that are the latest moves in its reflog.
func (r *Repo) ResetFrom(branch string) ([]ObjectID, error) {
	const mostResets = 20
	ref, dir := "HEAD", r.GitDir
	if branch != "" {
		ref, dir = "refs/heads/"+branch, r.CommonDir
	}
	if latest, ok := lastEntry(filepath.Join(dir, "logs", ref)); ok && latest.Action != "reset" {
		return nil, nil
	}
	moves, err := r.Moves(ref, mostResets)
	var tips []ObjectID
	for i := 1; i < len(moves) && moves[i-1].Action == "reset"; i++ {
		tips = append(tips, moves[i].To)
	}
	return tips, err
}

// LatestMove returns the newest entry in HEAD's reflog, or the zero Move.
func (r *Repo) LatestMove() (Move, error) {
	if latest, ok := lastEntry(filepath.Join(r.GitDir, "logs", "HEAD")); ok {
		return latest, nil
	}
	moves, err := r.Moves("HEAD", 1)
	if len(moves) == 0 {
		return Move{}, err
	}
	return moves[0], err
}

// lastEntry spares every commit a process, where a reflog is a plain file that
// ends in a line of usual length: "OLD NEW NAME <EMAIL> TIME ZONE\tMESSAGE".
func lastEntry(path string) (Move, bool) {
	file, err := os.Open(path)
	if err != nil {
		return Move{}, false
	}
	defer file.Close()
	var tail [1024]byte
	size, _ := file.Seek(0, io.SeekEnd)
	n, _ := file.ReadAt(tail[:], max(0, size-int64(len(tail))))
	text := strings.TrimSuffix(string(tail[:n]), "\n")
	start := strings.LastIndexByte(text, '\n') + 1
	header, message, _ := strings.Cut(text[start:], "\t")
	fields := strings.Fields(header)
	isCut := start == 0 && int64(n) < size
	if len(fields) < 5 || isCut {
		return Move{}, false
	}
	return moveOf(fields[1], fields[len(fields)-2], message), true
}

func moveOf(id, unixTime, message string) Move {
	seconds, _ := strconv.ParseInt(unixTime, 10, 64)
	action, _, _ := strings.Cut(message, ":")
	return Move{To: ObjectID(id), At: seconds, Action: action}
}

// Moves returns the latest entries in a ref's reflog, newest first.
func (r *Repo) Moves(ref string, limit int) ([]Move, error) {
	out, err := r.run("log", "--walk-reflogs", "--ignore-missing", "--no-show-signature", "-z", "--date=unix",
		"--format=%H %gd %gs", "--max-count="+strconv.Itoa(limit), ref, "--")
	var moves []Move
	for _, record := range splitNUL(out) {
		id, rest, _ := strings.Cut(record, " ")
		_, rest, _ = strings.Cut(rest, "@{")
		stamp, subject, _ := strings.Cut(rest, "} ")
		moves = append(moves, moveOf(id, stamp, subject))
	}
	return moves, err
}
