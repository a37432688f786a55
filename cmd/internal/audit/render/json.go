package render

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"time"

	"gitvow/cmd/internal/audit"
	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/gitx"
)

// jsonList writes an array one element to a line, so that its length costs no memory.
type jsonList struct {
	out     *bufio.Writer
	element bytes.Buffer
	started bool
}

// newJSONList opens an array after some text.
func newJSONList(out io.Writer, before string) *jsonList {
	list := &jsonList{out: bufio.NewWriterSize(out, 32<<10)}
	_, _ = list.out.WriteString(before + "[") // the buffer keeps an error until it is flushed
	return list
}

func appendJSON[T any](list *jsonList, value T) error {
	list.element.Reset()
	if list.started {
		list.element.WriteByte(',')
	}
	list.started = true
	list.element.WriteString("\n  ")
	encoder := json.NewEncoder(&list.element)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := list.out.Write(bytes.TrimSuffix(plain.JSON(list.element.Bytes()), []byte("\n")))
	return err
}

func (l *jsonList) end(after string) error {
	if l.started {
		_ = l.out.WriteByte('\n')
	}
	_, _ = l.out.WriteString("]" + after)
	return l.out.Flush()
}

// openObject returns an object's JSON up to the value of one more member.
func openObject[T any](object T, member string) (string, error) {
	text, err := json.MarshalIndent(object, "", " ")
	return string(bytes.TrimSuffix(plain.JSON(text), []byte("\n}"))) + ",\n \"" + member + "\": ", err
}

type commitJSON struct {
	Commit   gitx.ObjectID `json:"commit"`
	Date     time.Time     `json:"date"`
	Author   string        `json:"author"`
	Subject  string        `json:"subject"`
	Agent    string        `json:"agent,omitempty"`
	Session  string        `json:"session,omitempty"`
	Revisits []string      `json:"revisits,omitempty"`
}

func commitJSONOf(c *audit.Commit) commitJSON {
	at := c.At
	if at.Year() > 9999 { // git takes dates that RFC 3339 cannot spell
		at = time.Time{}
	}
	return commitJSON{c.ID, at, c.Author.Email, c.Subject, c.Agent, c.Session, c.Revisits}
}

// decisionJSON has every key that the Python gitvow's report has, empty or not, since scripts index them.
type decisionJSON struct {
	Finding string          `json:"finding"`
	Answer  findings.Choice `json:"answer"`
	By      string          `json:"by"`
	Scope   string          `json:"scope"`
	To      string          `json:"to"`
	Reason  string          `json:"reason"`
	Path    string          `json:"path,omitempty"`
	Via     findings.Via    `json:"via,omitempty"`
	Sealed  bool            `json:"sealed"`
}

func decisionJSONOf(d *audit.Decision) decisionJSON {
	return decisionJSON{d.Finding, d.Choice, d.By, d.Scope, d.To, d.Reason, findings.Parse(d.Finding).Path(), d.Answer().Via, d.Seal != nil}
}

// judgedJSON is a decision that an audit has weighed.
type judgedJSON struct {
	decisionJSON
	Note   string          `json:"note"`           // the Python gitvow's name for the reason
	Reopen bool            `json:"reopen"`         // its scope does not cover the target
	Seal   audit.SealState `json:"seal,omitempty"` // only where it was checked
	In     gitx.ObjectID   `json:"in,omitempty"`   // the commit that carries it, where that is another
}

type loggedJSON struct {
	commitJSON
	decisionJSON
}

type findingJSON struct {
	Finding  string            `json:"finding"`
	Path     string            `json:"path,omitempty"`
	Rule     string            `json:"rule,omitempty"`
	Reason   string            `json:"reason,omitempty"`
	Signals  []findings.Signal `json:"signals"`
	Excerpts []string          `json:"excerpts,omitempty"`
	Status   audit.Status      `json:"status"`
	Settled  bool              `json:"settled"`
	Seal     audit.SealState   `json:"seal,omitempty"`
	Answers  []judgedJSON      `json:"answers,omitempty"`
	Settle   string            `json:"settle,omitempty"`

	ApprovedBy   []string     `json:"approved_by,omitempty"`
	PullRequest  int          `json:"pull_request,omitempty"`
	Landed       *landingJSON `json:"landed,omitempty"`
	Undone       *landingJSON `json:"undone,omitempty"`
	AnsweredLate *landingJSON `json:"answered_late,omitempty"`
}

type landingJSON struct {
	Commit gitx.ObjectID `json:"commit"`
	Date   time.Time     `json:"date"`
	By     string        `json:"by,omitempty"`
}

func landingJSONOf(landing *audit.Landing, by string) *landingJSON {
	if landing == nil {
		return nil
	}
	return &landingJSON{landing.Commit, landing.At, by}
}

func (r Report) findingsJSONOf(items []*audit.Item) []findingJSON {
	list := make([]findingJSON, len(items))
	for i, item := range items {
		f := item.Finding
		list[i] = findingJSON{
			Finding: f.Text, Path: f.Path, Rule: f.Rule, Reason: f.Reason,
			Signals: append([]findings.Signal{}, f.Signals...), Excerpts: excerpts(f),
			Status: item.Status, Settled: item.Status.Settled(), Seal: item.Seal(),
			PullRequest: r.pullRequest(item), ApprovedBy: item.Approvers(),
		}
		if life := r.life(item); life != nil {
			list[i].Landed, list[i].Undone = landingJSONOf(life.Landed, ""), landingJSONOf(life.Ended, "")
			list[i].AnsweredLate = landingJSONOf(life.Agreed, people(life.Late))
		}
		for _, d := range item.Answers {
			list[i].Answers = append(list[i].Answers, judgedJSONOf(d, item.Commit))
		}
		if r.groupOf(item) == outstanding {
			advice, command := r.remedy(item)
			list[i].Settle = cmp.Or(command, advice)
		}
	}
	return list
}

func judgedJSONOf(d *audit.Decision, about *audit.Commit) judgedJSON {
	decision := judgedJSON{decisionJSON: decisionJSONOf(d), Note: d.Reason, Reopen: d.OutOfScope}
	if d.Commit.ID != about.ID {
		decision.In = d.Commit.ID
	}
	return decision
}

// CommitRecord is one commit in JSON.
type CommitRecord struct {
	commitJSON
	Findings  []findingJSON `json:"findings"`
	Decisions []judgedJSON  `json:"decisions"`
}

// RecordOf returns one commit as JSON prints each of a report's, with the state of every seal.
func RecordOf(shown *audit.Showing) CommitRecord {
	record := CommitRecord{commitJSONOf(shown.Commit), reportOf(shown).findingsJSONOf(shown.Items), []judgedJSON{}}
	for _, t := range shown.Trailers {
		decision := judgedJSONOf(t.Decision, shown.Commit)
		decision.Seal = t.State
		record.Decisions = append(record.Decisions, decision)
	}
	return record
}

type reportJSON struct {
	Version   int                     `json:"version"`
	Gitvow    string                  `json:"gitvow,omitempty"`
	Repo      string                  `json:"repository"`
	Remotes   []gitx.Remote           `json:"remotes,omitempty"`
	Base      gitx.ObjectID           `json:"base,omitempty"`
	Head      gitx.ObjectID           `json:"head"`
	Since     time.Time               `json:"since,omitzero"`
	Until     time.Time               `json:"until,omitzero"`
	Policy    string                  `json:"policy"`
	Passed    bool                    `json:"passed"`
	Checked   int                     `json:"commits_checked"`
	Shallow   bool                    `json:"shallow,omitempty"`
	Unfetched bool                    `json:"unfetched,omitempty"`
	Lacking   []gitx.ObjectID         `json:"unfetched_commits,omitempty"`
	Approvers []string                `json:"approvers,omitempty"`
	Statuses  map[audit.Status]int    `json:"statuses"`
	Decisions map[findings.Choice]int `json:"decisions"`
	Rules     []ruleSet               `json:"rules,omitempty"`
}

// JSON prints a report, with each commit that has findings or decisions.
func JSON(out io.Writer, r Report) error {
	summary := reportJSON{
		Version: 1, Base: r.Base, Head: r.Head, Since: r.Since, Until: r.Until, Policy: r.Policy, Passed: len(r.Exceptions()) == 0,
		Checked: r.Commits, Shallow: r.CutOff, Approvers: r.Approvers, Statuses: map[audit.Status]int{},
		Unfetched: r.Unfetched, Gitvow: r.Version, Repo: r.Repo, Remotes: r.Remotes, Rules: r.ruleSets(),
		Lacking:   r.UnfetchedCommits,
		Decisions: map[findings.Choice]int{findings.Accept: 0, findings.Decline: 0, findings.Refer: 0, findings.Open: 0, findings.Observed: 0},
	}
	for _, count := range r.Counts() {
		summary.Statuses[count.Status] = count.N
	}
	for _, d := range r.countedDecisions() {
		summary.Decisions[d.as]++
	}
	opening, err := openObject(summary, "commits")
	if err != nil {
		return err
	}
	list := newJSONList(out, opening)
	items, decisions := r.Items, r.Decisions
	for _, c := range r.Recorded {
		record := CommitRecord{commitJSONOf(c), r.findingsJSONOf(takeWhile(&items, func(item *audit.Item) bool { return item.Commit == c })), []judgedJSON{}}
		for _, d := range slices.Backward(takeWhile(&decisions, func(d *audit.Decision) bool { return d.Commit == c })) {
			record.Decisions = append(record.Decisions, judgedJSONOf(d, c))
		}
		if err := appendJSON(list, record); err != nil {
			return err
		}
	}
	return list.end("\n}\n")
}

// JSONOfAll is JSON for one report, and an array of the same for several.
func JSONOfAll(out io.Writer, reports []Report) error {
	if len(reports) == 1 {
		return JSON(out, reports[0])
	}
	before := "["
	for _, r := range reports {
		if _, err := io.WriteString(out, before); err != nil {
			return err
		}
		if err := JSON(out, r); err != nil {
			return err
		}
		before = ","
	}
	_, err := io.WriteString(out, "]\n")
	return err
}

// takeWhile removes a list's first elements for as long as they match.
func takeWhile[T any](list *[]T, matches func(T) bool) []T {
	n := 0
	for n < len(*list) && matches((*list)[n]) {
		n++
	}
	taken := (*list)[:n]
	*list = (*list)[n:]
	return taken
}
