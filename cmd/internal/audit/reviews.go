package audit

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gitvow/cmd/internal/agents"
	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/gitx"
)

// Review is one review of a pull request on the forge.
type Review struct {
	Login    string
	Commit   string
	At       time.Time
	Approves bool // otherwise it requests changes, or was dismissed
}

const maxReviewBytes = 16 << 20

// ReadReviews reads JSON reviews: an array, several as a paged API gives them, one
// object to a line, or an object that lists them under "reviews" or "approvals".
func ReadReviews(in io.Reader) ([]Review, error) {
	limited := &io.LimitedReader{R: in, N: maxReviewBytes + 1}
	decoder := json.NewDecoder(transform.NewReader(limited, unicode.BOMOverride(transform.Nop)))
	var reviews []Review
	for {
		var value json.RawMessage
		err := decoder.Decode(&value)
		if limited.N == 0 {
			return nil, fmt.Errorf("it is larger than %d MiB; give only this pull request's reviews", maxReviewBytes>>20)
		}
		if errors.Is(err, io.EOF) {
			return reviews, nil
		}
		if err == nil {
			reviews, err = appendReviews(reviews, gjson.ParseBytes(value))
		}
		if err != nil {
			return nil, fmt.Errorf(`%w; it should hold JSON such as [{"login": "bo", "commit": "<id>", "time": "2026-01-02T15:04:05Z"}]`, err)
		}
	}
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
	state := strings.ToLower(field("state"))
	review := Review{
		Login: field("login", "user.login", "author.login"), Commit: strings.ToLower(field("commit", "commit_id", "commit.oid")),
		Approves: state == "" || state == "approved",
	}
	switch {
	case state == "" && (review.Login == "" || review.Commit == ""):
		return nil, errors.New("a review lacks its login or its commit")
	case state == "commented" || state == "pending": // neither changes a reviewer's verdict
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

// approvers returns those whose latest review approves head, other than its author.
func approvers(reviews []Review, head gitx.ObjectID, author gitx.Identity) []string {
	const shortestID = 7
	latest := map[string]Review{}
	for _, review := range reviews {
		if login := strings.ToLower(review.Login); !review.At.Before(latest[login].At) {
			latest[login] = review
		}
	}
	var logins []string
	for _, review := range latest {
		ofHead := len(review.Commit) >= shortestID && strings.HasPrefix(string(head), review.Commit)
		if review.Approves && ofHead && !isLoginOf(review.Login, author) {
			logins = append(logins, review.Login)
		}
	}
	slices.Sort(logins)
	return logins
}

func isLoginOf(login string, who gitx.Identity) bool {
	names := []string{findings.Who(who), who.Email, who.Name, findings.Word(who.Name), agents.Account(who)}
	return slices.ContainsFunc(names, func(name string) bool {
		return strings.EqualFold(strings.TrimPrefix(login, "@"), name)
	})
}

// Approvable reports whether an approval on the forge can settle the item: it never overrules an answer.
func (i *Item) Approvable() bool { return i.Status == Unanswered || i.Status == Open }

// applyReviews lets an approval settle what nobody answered, and holds answers to decisions.independent.
func (a *auditor) applyReviews() {
	a.result.Approvers = approvers(a.Reviews, a.Head, a.headOwner)
	decisions := a.Policy.Decisions
	byAuthority := slices.ContainsFunc(a.result.Approvers, func(login string) bool { return decisions.Authorities.Admit(login) })
	for _, item := range a.result.Items {
		switch {
		case byAuthority && item.Approvable():
			item.Status = Approved
		case a.Independent && len(a.result.Approvers) == 0 && !item.Undone && (item.Status == Accepted || item.Status == Answered):
			item.Status = NotIndependent
		}
	}
}
