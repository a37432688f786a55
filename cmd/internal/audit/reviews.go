package audit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gitvow/findings"
	"gitvow/gitx"
)

// Review is one review of a pull request on the forge.
type Review struct {
	Login    string
	Commit   string
	At       time.Time
	Approves bool // otherwise it requests changes, or was dismissed
}

// reviewJSON has gitvow's own field names, and those of GitHub's API.
type reviewJSON struct {
	Login  string    `json:"login"`
	Commit string    `json:"commit"`
	Time   time.Time `json:"time"`
	State  string    `json:"state"`

	User struct {
		Login string `json:"login"`
	} `json:"user"`
	CommitID    string    `json:"commit_id"`
	SubmittedAt time.Time `json:"submitted_at"`
}

const maxReviewBytes = 16 << 20

// ReadReviews reads JSON reviews: an array, several as a paged API gives them, or one object to a line.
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
			reviews, err = appendReviews(reviews, value)
		}
		if err != nil {
			return nil, fmt.Errorf(`%w; it should hold JSON such as [{"login": "bo", "commit": "<id>", "time": "2026-01-02T15:04:05Z"}]`, err)
		}
	}
}

func appendReviews(reviews []Review, value json.RawMessage) ([]Review, error) {
	if !bytes.HasPrefix(value, []byte("[")) {
		value = slices.Concat([]byte("["), value, []byte("]"))
	}
	page := json.NewDecoder(bytes.NewReader(value))
	_, _ = page.Token() // the bracket; the value is known to be valid
	for page.More() {
		var r reviewJSON
		if err := page.Decode(&r); err != nil {
			return nil, err
		}
		state := strings.ToLower(r.State)
		review := Review{
			Login: cmp.Or(r.Login, r.User.Login), Commit: strings.ToLower(cmp.Or(r.Commit, r.CommitID)),
			At: cmp.Or(r.Time, r.SubmittedAt), Approves: state == "" || state == "approved",
		}
		switch {
		case state == "commented" || state == "pending": // neither changes a reviewer's verdict
		case review.Login != "" && (review.Commit != "" || state != ""):
			reviews = append(reviews, review)
		case state == "": // with a state, it is the forge's record of a deleted account
			return nil, errors.New("a review lacks its login or its commit")
		}
	}
	return reviews, nil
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
	private, _ := githubLogin(strings.ToLower(who.Email))
	return slices.ContainsFunc([]string{findings.Who(who), who.Email, who.Name, findings.Word(who.Name), private}, func(name string) bool {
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
