package gitx

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"
	"time"
)

// Commit is one commit of a history.
type Commit struct {
	ID                ObjectID
	Parents           []ObjectID
	Author, Committer Identity
	At                time.Time // when it was authored
	Committed         time.Time
	Message           string
	// Changes are filled on request. A merge has no one diff, so it has them only in a FirstParent log.
	Changes []Change
}

// Subject returns the message's first line.
func (c *Commit) Subject() string {
	subject, _, _ := strings.Cut(c.Message, "\n")
	return strings.TrimSpace(subject)
}

// Parent returns the first parent, or "" for a root.
func (c *Commit) Parent() ObjectID {
	if len(c.Parents) == 0 {
		return ""
	}
	return c.Parents[0]
}

// Short returns an id abbreviated for people to read.
func (id ObjectID) Short() string { return string(id[:min(len(id), 10)]) }

// Order is the order of a log, which always starts with the newest.
type Order int

// The orders.
const (
	ByDate        Order = iota // starts at once
	ChildrenFirst              // no parent before its children; git first walks the whole range
	AsGiven                    // only the revisions named, and none of their ancestors
)

// LogRequest selects commits.
type LogRequest struct {
	Revisions    []string  // as git log takes them: "HEAD", "main..topic", "^main"
	Since, Until time.Time // of the commit's date; zero for no bound
	Containing   string    // only commits whose message holds this text
	Most         int       // if not zero, only so many of the newest
	Order        Order
	Everywhere   bool // also starts from every ref
	OffBranches  bool // leaves out whatever a local branch or HEAD holds
	FirstParent  bool // follows only first parents, and compares a merge with its first
	Changes      bool
}

func (q LogRequest) args() []string {
	args := []string{"log", "-z", "--no-show-signature", "--no-notes", "--no-color", "--no-use-mailmap", "--encoding=UTF-8",
		"--format=%H %at %ct %P%n%an%n%ae%n%cn%n%ce%n%B"}
	for _, option := range []struct {
		wanted bool
		args   []string
	}{
		{!q.Since.IsZero(), []string{"--max-age=" + strconv.FormatInt(max(q.Since.Unix(), 0), 10)}},
		{!q.Until.IsZero(), []string{"--min-age=" + strconv.FormatInt(max(q.Until.Unix(), 0), 10)}},
		{q.Containing != "", []string{"--fixed-strings", "--grep=" + q.Containing}},
		{q.Most != 0, []string{"--max-count=" + strconv.Itoa(q.Most)}},
		{q.Everywhere, []string{"--all"}},
		{q.OffBranches, []string{"--not", "--branches", "HEAD", "--not"}},
		{q.FirstParent, []string{"--first-parent"}},
		{q.FirstParent && q.Changes, []string{"--diff-merges=first-parent"}},
		{q.Order == ChildrenFirst, []string{"--topo-order"}},
		{q.Order == AsGiven, []string{"--no-walk=unsorted"}},
		{q.Changes, []string{"--root", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none"}},
	} {
		if option.wanted {
			args = append(args, option.args...)
		}
	}
	return append(append(append(args, "--end-of-options"), q.Revisions...), "--")
}

// Log streams commits from one git process, which ends with ctx or with the
// loop. An error is the last thing yielded.
func (r *Repo) Log(ctx context.Context, q LogRequest) iter.Seq2[*Commit, error] {
	return func(yield func(*Commit, error) bool) {
		var stderr bytes.Buffer
		cmd := r.command(q.args()...)
		cmd.Stderr = &stderr
		if q.Containing == "" { // output is dense, so a write for each commit would only cost time
			cmd.Env = append(cmd.Env, "GIT_FLUSH=0")
		}
		out, err := cmd.StdoutPipe()
		if err == nil {
			err = cmd.Start()
		}
		if err != nil {
			yield(nil, failure(cmd, &stderr, err))
			return
		}
		kill := func() { _ = cmd.Process.Kill() } // it may have ended already
		defer context.AfterFunc(ctx, kill)()

		wanted := true
		err = readLog(bufio.NewReaderSize(out, 64<<10), q.Changes, func(c *Commit) bool {
			wanted = yield(c, nil)
			return wanted
		})
		if !wanted || err != nil {
			kill()
		}
		exit := failure(cmd, &stderr, cmd.Wait())
		if exit != nil && ctx.Err() != nil {
			exit = ctx.Err()
		}
		if err = errors.Join(exit, err); wanted && err != nil {
			yield(nil, err)
		}
	}
}

// readLog hands on commits until the input ends or emit returns false.
func readLog(in *bufio.Reader, withChanges bool, emit func(*Commit) bool) error {
	for {
		switch c, err := readCommit(in, withChanges); {
		case errors.Is(err, io.EOF) && c == nil:
			return nil
		case err != nil && !errors.Is(err, io.EOF):
			return err
		case !emit(c):
			return nil
		}
	}
}

func readCommit(in *bufio.Reader, withChanges bool) (*Commit, error) {
	record, err := readField(in)
	if err != nil {
		return nil, err
	}
	c := new(Commit)
	var header string
	for _, field := range [...]*string{&header, &c.Author.Name, &c.Author.Email, &c.Committer.Name, &c.Committer.Email} {
		var found bool
		if *field, record, found = strings.Cut(record, "\n"); !found {
			return nil, fmt.Errorf("unexpected log record %q from git", header)
		}
	}
	id, rest, _ := strings.Cut(header, " ")
	c.ID, c.Message = ObjectID(id), record
	for _, field := range [...]*time.Time{&c.At, &c.Committed} {
		var date string
		date, rest, _ = strings.Cut(rest, " ")
		seconds, _ := strconv.ParseInt(date, 10, 64) // git prints nothing for a damaged date
		*field = time.Unix(seconds, 0)
	}
	for parent := range strings.FieldsSeq(rest) {
		c.Parents = append(c.Parents, ObjectID(parent))
	}
	if !withChanges {
		return c, nil
	}
	if next, _ := in.Peek(1); string(next) == "\n" {
		_, _ = in.Discard(1) // it is in the buffer
		c.Changes, err = readChanges(in)
	}
	return c, err
}
