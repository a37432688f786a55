package audit

import (
	"strings"

	"gitvow/cmd/internal/agents"
	"gitvow/findings/trailer"
	"gitvow/gitx"
)

// UnnamedAgent made a commit that has a Gitvow-Session and no other sign of its maker.
const UnnamedAgent = "unnamed agent"

// agentOf returns the agent that authored or co-authored a commit, or "" for a person's.
func agentOf(c *gitx.Commit, session string) string {
	if spec := agents.CommittingAs(c.Author); spec != nil {
		return spec.Maker()
	}
	const key = "co-authored-by:"
	for line := range strings.Lines(c.Message) {
		if line = strings.TrimLeft(line, " \t*-"); len(line) > len(key) && strings.EqualFold(line[:len(key)], key) {
			name, email, _ := strings.Cut(line[len(key):], "<")
			email, _, _ = strings.Cut(email, ">")
			if spec := agents.CommittingAs(gitx.Identity{Name: strings.TrimSpace(name), Email: email}); spec != nil {
				return spec.Maker()
			}
		}
	}
	if session != "" {
		return UnnamedAgent
	}
	return ""
}

// ByBot reports whether the decision is an answer in a bot's commit, which never counts.
func (d *Decision) ByBot() bool { return d.Commit.Bot != "" && trailer.Answered(d.Choice) }
