package card

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"time"

	"gitvow/findings"
	"gitvow/findings/trailer"
	"gitvow/gitx"
)

// index is the answers in the history of tip, newest first. They stay as lines
// of text, because a card needs a few of them and decoding all would take longer than it has.
type index struct {
	tip    gitx.ObjectID
	unread []gitx.ObjectID // where the history that has not been read begins
	lines  []byte
}

// The tab-separated fields of a line. A parsed trailer holds no tab or newline.
const (
	fieldFinding = iota
	fieldCommit
	fieldTime
	fieldChoice
	fieldBy
	fieldScope
	fieldTo
	fieldDigest
	fieldReason
	// Who made the commit is kept, and not whether that is a bot, because a later release may know more bots.
	fieldAuthor
	fieldAuthorEmail
	fieldCommitter
	fieldCommitterEmail
	fieldCount
)

func appendDecisions(lines []byte, c *gitx.Commit) []byte {
	for _, e := range trailer.Parse(c.Message).NewestFirst() {
		if trailer.Answered(e.Choice) {
			lines = fmt.Appendf(lines, "%s\t%s\t%d\t%s\t%s\t%s\t%s\t%x\t%s",
				e.Finding, c.ID, c.At.Unix(), e.Choice, e.By, e.Scope, e.To, uint64(e.Answer().Change.Digest), e.Reason)
			for _, field := range []string{c.Author.Name, c.Author.Email, c.Committer.Name, c.Committer.Email} {
				lines = append(lines, "\t"+strings.ReplaceAll(field, "\t", " ")...)
			}
			lines = append(lines, '\n')
		}
	}
	return lines
}

func (x *index) drop(commits map[gitx.ObjectID]bool) {
	if len(commits) == 0 {
		return
	}
	kept := make([]byte, 0, len(x.lines))
	for line := range bytes.Lines(x.lines) {
		_, rest, _ := bytes.Cut(line, []byte{'\t'})
		if commit, _, _ := bytes.Cut(rest, []byte{'\t'}); !commits[gitx.ObjectID(commit)] {
			kept = append(kept, line...)
		}
	}
	x.lines = kept
}

func (x *index) tally(texts []string, botOf BotOf) map[string]Precedent {
	wanted := make(map[string]bool, len(texts))
	for _, text := range texts {
		wanted[text] = true
	}
	precedents := map[string]Precedent{}
	counted := map[[4]string]bool{}
	for line := range bytes.Lines(x.lines) {
		if finding, _, _ := bytes.Cut(line, []byte{'\t'}); !wanted[string(finding)] {
			continue
		}
		fields := strings.Split(strings.TrimSuffix(string(line), "\n"), "\t")
		if len(fields) != fieldCount {
			continue
		}
		commit := gitx.Commit{
			Author:    gitx.Identity{Name: fields[fieldAuthor], Email: fields[fieldAuthorEmail]},
			Committer: gitx.Identity{Name: fields[fieldCommitter], Email: fields[fieldCommitterEmail]},
		}
		if botOf(&commit) != "" {
			continue
		}
		// A cherry-pick, or a merge that quotes its branch's trailers, is not a second answer.
		identity := [4]string{fields[fieldFinding], fields[fieldChoice], fields[fieldBy], fields[fieldDigest]}
		if fields[fieldDigest] == "0" {
			identity[3] = fields[fieldCommit]
		}
		if !counted[identity] {
			counted[identity] = true
			precedents[fields[fieldFinding]] = count(precedents[fields[fieldFinding]], fields)
		}
	}
	return precedents
}

func count(p Precedent, fields []string) Precedent {
	choice := findings.Choice(fields[fieldChoice])
	switch choice {
	case findings.Accept:
		p.Accepted++
	case findings.Decline:
		p.Declined++
	case findings.Refer:
		p.Referred++
	}
	seconds, _ := strconv.ParseInt(fields[fieldTime], 10, 64)
	if at := time.Unix(seconds, 0); at.After(p.LastAt) {
		p.LastAt, p.Last = at, findings.Decision{
			Finding: fields[fieldFinding],
			By:      fields[fieldBy],
			Reply:   findings.Reply{Choice: choice, Scope: fields[fieldScope], To: fields[fieldTo], Reason: fields[fieldReason]},
		}
	}
	return p
}
