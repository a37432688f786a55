package audit

import (
	"strings"
	"sync"

	"gitvow/gitx"
)

// agentNotes reads the notes in which git-ai says who wrote each line of a commit.
type agentNotes struct {
	objects *gitx.Objects
	blobs   func() (map[gitx.ObjectID]gitx.ObjectID, error)
}

func newAgentNotes(repo *gitx.Repo) agentNotes {
	list := func() (map[gitx.ObjectID]gitx.ObjectID, error) { return repo.Notes("refs/notes/ai") }
	return agentNotes{repo.Objects(), sync.OnceValues(list)}
}

// credit makes a commit an agent's if its note gives any line to one. Up to "---" a note lists
// files and, indented under each, its authors with their lines. A person's key starts with "h_".
func (n agentNotes) credit(commit *Commit) error {
	const mostBytes = 64 << 20
	blobs, err := n.blobs()
	if blobs[commit.ID] == "" || commit.Agent != "" {
		return err
	}
	note, err := n.objects.Read(string(blobs[commit.ID]), mostBytes)
	for line := range strings.Lines(string(note)) {
		if strings.TrimSpace(line) == "---" {
			break
		}
		if key, indented := strings.CutPrefix(line, "  "); indented && !strings.HasPrefix(key, "h_") {
			commit.Agent = UnnamedAgent
		}
	}
	return err
}
