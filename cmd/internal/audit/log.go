package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"gitvow/findings"
	"gitvow/findings/trailer"
	"gitvow/gitx"
)

// LogRequest selects decisions. A zero field selects them all.
type LogRequest struct {
	Revisions    []string // as git log takes them
	Since, Until time.Time
	Paths        []string // repository-relative files, folders or globs that the finding names
	By           string
	Choices      []findings.Choice
	// Unrevisited leaves out the decisions that a later answer has replaced.
	Unrevisited bool
}

func (q LogRequest) selects(e trailer.Entry) bool {
	if len(q.Choices) > 0 && !slices.Contains(q.Choices, e.Choice) {
		return false
	}
	if q.By != "" && !strings.EqualFold(e.By, q.By) && !strings.EqualFold(e.By, findings.Who(gitx.Identity{Email: q.By})) {
		return false
	}
	return len(q.Paths) == 0 || slices.ContainsFunc(findings.Parse(e.Finding).Paths, func(path string) bool {
		return slices.ContainsFunc(q.Paths, func(pattern string) bool { return within(path, pattern) })
	})
}

// within matches as git's pathspecs do, where "*.go" is found in every folder.
func within(path, pattern string) bool {
	if pattern == "." || path == pattern || strings.HasPrefix(path, pattern+"/") {
		return true
	}
	flat := func(text string) string { return strings.ReplaceAll(text, "/", "\x00") }
	return doublestar.MatchUnvalidated(pattern, path) || doublestar.MatchUnvalidated(flat(pattern), flat(path))
}

// Log streams decisions as they were written, from the newest commit back. It reads messages, not diffs.
func Log(ctx context.Context, repo *gitx.Repo, q LogRequest) iter.Seq2[*Decision, error] {
	return func(yield func(*Decision, error) bool) {
		later := laterAnswers{comparer: repo.Comparer(), objects: repo.Objects(), moves: newMoves(repo), byText: map[string][]*Decision{}}
		defer later.objects.Close()
		defer later.comparer.Close()
		query := gitx.LogRequest{Revisions: q.Revisions, Since: q.Since, Until: q.Until, Containing: trailer.Prefix}
		for c, err := range repo.Log(ctx, query) {
			var selected []*Decision
			if err == nil {
				selected, err = q.selectFrom(c, &later)
			}
			if err != nil {
				if err = q.explain(repo, err); err != nil {
					yield(nil, err)
				}
				return
			}
			for _, d := range selected {
				if !yield(d, nil) {
					return
				}
			}
		}
	}
}

// explain finds the revision that git could not read. A branch without commits is no error, only an empty log.
func (q LogRequest) explain(repo *gitx.Repo, err error) error {
	if _, headErr := repo.CommitID("HEAD"); len(q.Revisions) == 0 && errors.Is(headErr, gitx.ErrNoCommit) {
		return nil
	}
	for _, revisions := range q.Revisions {
		if _, statErr := os.Stat(revisions); statErr == nil {
			return fmt.Errorf("%w; a path goes after --, as in 'gitvow log -- %s'", err, revisions)
		}
		for revision := range strings.SplitSeq(revisions, "..") {
			if _, unknown := Resolve(repo, cmp.Or(strings.TrimLeft(revision, ".^"), "HEAD")); errors.Is(unknown, gitx.ErrNoCommit) {
				return unknown
			}
		}
	}
	return err
}

// selectFrom returns the wanted decisions of one commit, oldest first.
func (q LogRequest) selectFrom(c *gitx.Commit, later *laterAnswers) ([]*Decision, error) {
	record := trailer.Parse(c.Message)
	commit := commitOf(c, record)
	var selected []*Decision
	for _, entry := range record.NewestFirst() {
		d := &Decision{Entry: entry, Commit: commit}
		wanted := q.selects(entry)
		if wanted && q.Unrevisited {
			replaced, err := later.replace(d, c)
			if err != nil {
				return nil, err
			}
			wanted = !replaced
		}
		if wanted {
			selected = append(selected, d)
		}
		if q.Unrevisited && len(commit.Revisits) > 0 && trailer.Answered(d.Choice) && !d.ByBot() {
			later.byText[findings.Unescape(d.Finding)] = append(later.byText[findings.Unescape(d.Finding)], d)
		}
	}
	slices.Reverse(selected)
	return selected, nil
}
