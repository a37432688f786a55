package audit

import (
	"cmp"
	"strings"

	"gitvow/cmd/internal/agents"
	"gitvow/findings/trailer"
	"gitvow/gate/call"
	"gitvow/gitx"
)

// UnnamedAgent made a commit that has a session's mark, gitvow's or another tool's, and no sign of its maker.
const UnnamedAgent = "unnamed agent"

// agentOf returns the agent that authored or co-authored a commit, or "" for a person's.
func agentOf(c *gitx.Commit, record trailer.Record) string {
	if spec := agents.CommittingAs(c.Author); spec != nil {
		return spec.Maker()
	}
	for _, who := range coAuthors(c) {
		if spec := agents.CommittingAs(who); spec != nil {
			return spec.Maker()
		}
	}
	// Where a client tells no session's id, its own name stands in for one.
	if name := agents.Of(call.Agent(cmp.Or(record.Agent, record.Session))).Maker(); name != "" {
		return name
	}
	if record.Session != "" || len(trailerValues(c.Message, "Entire-Checkpoint:")) > 0 {
		return UnnamedAgent
	}
	return ""
}

func coAuthors(c *gitx.Commit) []gitx.Identity {
	var people []gitx.Identity
	for _, value := range trailerValues(c.Message, "Co-authored-by:") {
		name, email, _ := strings.Cut(value, "<")
		email, _, _ = strings.Cut(email, ">")
		people = append(people, gitx.Identity{Name: strings.TrimSpace(name), Email: email})
	}
	return people
}

// trailerValues returns what follows another tool's trailer key, wherever a squash has put it.
func trailerValues(message, key string) []string {
	var values []string
	for line := range strings.Lines(message) {
		line = strings.TrimLeft(line, " \t*-")
		if len(line) > len(key) && strings.EqualFold(line[:len(key)], key) {
			values = append(values, line[len(key):])
		}
	}
	return values
}

// exempts reports whether a commit is left unchecked as a person's. One that records a decline is
// not: declining an agent's edit and committing it by hand must not be the way to pass.
func (r Request) exempts(c *Commit) bool { return r.AgentsOnly && c.Agent == "" && !c.declines }

// ByBot reports whether the decision is an answer in a bot's commit, which never counts.
func (d *Decision) ByBot() bool { return d.Commit.Bot != "" && trailer.Answered(d.Choice) }
