package forge

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gitvow/findings/plain"
	"gitvow/gitx"
)

// File is what "gitvow approvals" writes.
type File struct {
	Version    int    `json:"version"`
	Repository string `json:"repository"` // its page on the forge
	// SquashDropsTrailers says that the message which the forge proposes for a squash leaves out the commits' own.
	SquashDropsTrailers bool           `json:"squash_drops_trailers,omitempty"`
	PullRequests        []*PullRequest `json:"pull_requests"`
}

const (
	fileVersion  = 1
	maxFileBytes = 16 << 20
	example      = `[{"login": "bo", "commit": "<id>", "time": "2026-01-02T15:04:05Z"}]`
)

// Read reads any number of Files, and of bare reviews: an array, several as a paged API gives them, one object
// to a line, or an object that lists them under "reviews" or "approvals". The bare reviews make one PullRequest.
func Read(in io.Reader) ([]*PullRequest, error) {
	limited := &io.LimitedReader{R: in, N: maxFileBytes + 1}
	decoder := json.NewDecoder(transform.NewReader(limited, unicode.BOMOverride(transform.Nop)))
	var pulls []*PullRequest
	var bare []Review
	for {
		var value json.RawMessage
		err := decoder.Decode(&value)
		switch {
		case limited.N == 0:
			return nil, fmt.Errorf("it is larger than %d MiB; ask for a shorter range", maxFileBytes>>20)
		case errors.Is(err, io.EOF) && len(bare) > 0:
			return append(pulls, &PullRequest{Reviews: bare}), nil
		case errors.Is(err, io.EOF):
			return pulls, nil
		case err == nil && gjson.GetBytes(value, "pull_requests").Exists():
			pulls, err = appendFile(pulls, value)
		case err == nil:
			bare, err = appendReviews(bare, gjson.ParseBytes(value))
		}
		if err != nil {
			return nil, fmt.Errorf("%w; it should hold what 'gitvow approvals' prints, or JSON such as %s", err,
				example)
		}
	}
}

func appendFile(pulls []*PullRequest, text []byte) ([]*PullRequest, error) {
	var file File
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, err
	}
	if file.Version != fileVersion {
		return nil, fmt.Errorf("its version is %d, and this gitvow reads %d", file.Version, fileVersion)
	}
	for _, pull := range file.PullRequests {
		if err := pull.check(); err != nil {
			return nil, err
		}
	}
	return append(pulls, file.PullRequests...), nil
}

var wholeID = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

// check makes sure that what will be handed to git as a commit is nothing else.
func (p *PullRequest) check() error {
	if p == nil || p.Number <= 0 {
		return errors.New("a pull request lacks its number")
	}
	ids := append([]gitx.ObjectID{p.Base, p.Head}, p.Commits...)
	if p.MergeCommit != "" {
		ids = append(ids, p.MergeCommit)
	}
	for _, review := range p.Reviews {
		if review.Login == "" {
			return fmt.Errorf("a review of pull request %d lacks its login", p.Number)
		}
		if review.Commit != "" {
			ids = append(ids, gitx.ObjectID(review.Commit))
		}
	}
	for _, id := range ids {
		if !wholeID.MatchString(string(id)) {
			return fmt.Errorf("pull request %d has %q for a commit's id", p.Number, plain.Clip(string(id), 70))
		}
	}
	return nil
}

// appendReviews knows gitvow's own field names, those of GitHub's API, and those of "gh pr view --json reviews".
func appendReviews(reviews []Review, value gjson.Result) ([]Review, error) {
	for _, list := range []gjson.Result{value, value.Get("reviews"), value.Get("approvals")} {
		if list.IsArray() {
			var err error
			list.ForEach(func(_, element gjson.Result) bool {
				reviews, err = appendReviews(reviews, element)
				return err == nil
			})
			return reviews, err
		}
	}
	field := func(names ...string) string {
		for _, name := range names {
			if found := value.Get(name); found.Type == gjson.String || found.Type == gjson.Number {
				return found.String()
			}
		}
		return ""
	}
	review := Review{
		Login:  field("login", "user.login", "author.login"),
		Bot:    value.Get("bot").Bool() || field("user.type", "author.__typename") == "Bot",
		Commit: strings.ToLower(field("commit", "commit_id", "commit.oid")),
		State:  State(strings.ToLower(field("state"))),
	}
	incomplete := review.Login == "" || review.Commit == ""
	switch {
	case review.State == "" && incomplete:
		return nil, errors.New("a review lacks its login or its commit")
	case review.State == "":
		review.State = Approved
	case slices.Contains([]State{"commented", "pending"}, review.State): // neither changes a reviewer's verdict
		return reviews, nil
	case review.Login == "": // the forge's record of a deleted account
		return reviews, nil
	}
	var err error
	review.At, err = reviewTime(field("time", "submitted_at", "submittedAt"))
	return append(reviews, review), err
}

// reviewTime reads a review's time, which only puts one person's reviews in order and so may be left out.
func reviewTime(text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if seconds, err := strconv.ParseInt(text, 10, 64); err == nil {
		return time.Unix(seconds, 0), nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, time.DateOnly} {
		if at, err := time.Parse(layout, text); err == nil {
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a time", plain.Clip(text, 40))
}
