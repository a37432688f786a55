package providers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"gitvow/findings"
	"gitvow/findings/disk"
	"gitvow/findings/plain"
	"gitvow/gitx"
)

// CommitTool stands for the tool's name in questions about a commit.
const CommitTool = "Commit"

// Differ returns a change as a unified diff.
type Differ = func(*gitx.Objects, gitx.Change) (string, error)

// AskCommit asks about the content that a commit holds, however it got there.
// Each provider that fails is one finding, and so is all that was left unasked.
// An error is gitvow's own.
func (p Panel) AskCommit(ctx context.Context, changes []gitx.Change, diff Differ) ([]findings.Finding, error) {
	if len(p.Providers) == 0 || len(changes) == 0 {
		return nil, nil
	}
	deadline := p.commitDeadline()
	ctx, release := withDeadline(ctx, deadline)
	defer release()
	c := newCommit(p.Repo, changes)
	defer c.close()

	// The review goes first: it is one question, and may take the longest.
	queries := []query{c.reviewQuery(ctx, diff)}
	var unread []string
	for i, change := range changes {
		var added, removed []string
		if p.takes(RouteGate, RouteCallers, ReviewChange) { // a review, too, would be blind to a huge file
			var err error
			added, removed, err = c.routeChanges(ctx, change)
			if errors.Is(err, gitx.ErrTooLarge) || errors.Is(err, errOutOfTime) {
				unread = append(unread, plain.Line(change.Path))
			} else if err != nil {
				return nil, fmt.Errorf("reading %s for providers: %w", change.Path, err)
			}
		}
		queries = append(queries, c.fileQueries(i, added, removed)...)
	}
	jobs := p.askAll(ctx, queries)
	if err := context.Cause(ctx); errors.Is(err, context.Canceled) {
		return nil, fmt.Errorf("asking providers: %w", err)
	}

	found := raised(jobs, func(path string) bool { return c.paths[path] })
	for _, failure := range failures(jobs) {
		found = append(found, failure.finding())
	}
	return append(found, unasked(jobs, deadline, unread)...), nil
}

// commitDeadline leaves room for the slowest provider that a policy allows for.
func (p Panel) commitDeadline() time.Duration {
	deadline := DefaultDeadline
	for _, provider := range p.Providers {
		deadline = max(deadline, provider.timeout()+2*pipeGrace)
	}
	return cmp.Or(p.Deadline, deadline)
}

// commit is a set of changes while providers are asked about it.
type commit struct {
	repo    *gitx.Repo
	objects *gitx.Objects
	folder  scratch

	changes []gitx.Change
	copies  []func() (Copies, error) // by change
	working []string                 // by change: the working copy's fingerprint, since a provider may read that too
	paths   map[string]bool
	created map[gitx.ObjectID]bool // the content of added files
	content string                 // identifies all of the changes
}

func newCommit(repo *gitx.Repo, changes []gitx.Change) *commit {
	c := &commit{
		repo: repo, objects: repo.Objects(), changes: changes, paths: map[string]bool{},
		created: map[gitx.ObjectID]bool{},
	}
	for _, change := range changes {
		c.copies = append(c.copies,
			c.folder.copies(change.Path, entrySide(c.objects, change.Old), entrySide(c.objects, change.New)))
		c.working = append(c.working, disk.TargetFingerprint(repo.Abs(change.Path)))
		c.paths[change.Path] = true
		if statusOf(change) == Added {
			c.created[change.New.Blob] = true
		}
	}
	c.content = disk.Name(fmt.Sprint(changes, c.working))
	return c
}

func (c *commit) close() {
	c.objects.Close()
	c.folder.remove()
}

func (c *commit) fileQueries(i int, added, removed []string) []query {
	queries := fileQueries(query{
		path:     c.changes[i].Path,
		tool:     CommitTool,
		content:  fmt.Sprint(c.changes[i], c.working[i]),
		complete: withCopies(c.copies[i]),
	}, added, removed)
	for i := range queries {
		if queries[i].question == RouteCallers { // callers come and go in the other files
			queries[i].content = c.content
		}
	}
	return queries
}

func (c *commit) reviewQuery(ctx context.Context, diff Differ) query {
	files := sync.OnceValues(func() ([]ChangedFile, error) {
		files := make([]ChangedFile, len(c.changes))
		for i, change := range c.changes {
			text, diffErr := diff(c.objects, change)
			copies, copyErr := c.copies[i]()
			if err := cmp.Or(diffErr, copyErr, context.Cause(ctx)); err != nil {
				return nil, fmt.Errorf("%s: %w", change.Path, err)
			}
			files[i] = ChangedFile{Path: change.Path, Status: statusOf(change), Copies: copies, Diff: text}
		}
		return files, nil
	})
	complete := func(request *Request) (err error) {
		request.Changes, err = files()
		return err
	}
	return query{question: ReviewChange, tool: CommitTool, content: c.content, complete: complete}
}

func statusOf(change gitx.Change) Status {
	switch {
	case !change.Old.Exists():
		return Added
	case !change.New.Exists():
		return Deleted
	}
	return Modified
}

func (c *commit) routeChanges(ctx context.Context, change gitx.Change) (added, removed []string, err error) {
	if err := context.Cause(ctx); err != nil {
		return nil, nil, err
	}
	renamed := statusOf(change) == Deleted && c.created[change.Old.Blob]
	if renamed || change.Old.Blob == change.New.Blob {
		return nil, nil, nil
	}
	before, oldErr := c.text(change.Old)
	after, newErr := c.text(change.New)
	if err := cmp.Or(oldErr, newErr); err != nil {
		return nil, nil, err
	}
	added, removed = RouteChanges(before, after)
	return added, removed, nil
}

// text returns a version of a file, or nothing if git would call it binary.
func (c *commit) text(entry gitx.Entry) (string, error) {
	const sniffed = 8000
	var text strings.Builder
	err := c.objects.StreamEntry(entry, func(size int64, content io.Reader) error {
		head := make([]byte, min(size, sniffed))
		if _, err := io.ReadFull(content, head); err != nil || slices.Contains(head, 0) {
			return err
		}
		if size > MaxFileSize {
			return gitx.ErrTooLarge
		}
		text.Grow(int(size))
		text.Write(head)
		_, err := io.Copy(&text, content)
		return err
	})
	return text.String(), err
}
