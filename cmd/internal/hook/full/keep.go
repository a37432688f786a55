package full

import (
	"errors"
	"path/filepath"
	"strings"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/hook"
	"gitvow/cmd/internal/session"
	"gitvow/findings/plain"
	"gitvow/gate/keep"
	"gitvow/gitx"
)

// keeper is the store's part in the start or the end of a turn.
type keeper struct {
	store keep.Store
	state session.Session
	event agents.Event
	// ending is the turn that is over. At the start of one, it is whatever came since the last, or was interrupted.
	ending keep.Origin
}

func newKeeper(home string, state session.Session, event agents.Event) keeper {
	return keeper{keep.Of(home), state, event, hook.OriginOf(state, event, "")}
}

func (k keeper) worktree(repo *gitx.Repo, status gitx.Status) error {
	turn := k.ending
	turn.Project = repo.Root
	if k.event.Moment == agents.TurnEnd {
		return k.store.EndTurn(turn, repo, status)
	}
	turn.Turn = turn.At
	return k.store.BeginTurn(turn, repo, status)
}

// finish returns the line that tells the person what the ending turn has destroyed of theirs, or "".
func (k keeper) finish() (string, error) {
	unsettled := k.store.SettleGuesses(k.ending.Session, k.ending.Turn)
	destroyed, err := k.store.Destroyed(k.ending.Session, k.ending.Turn)
	err = errors.Join(unsettled, err, k.state.Turn().Save(k.ending.At), k.store.Prune(k.ending.At))
	if len(destroyed) == 0 {
		return "", err
	}
	const shown, width = 3, 40
	var names []string
	for _, c := range destroyed[:min(len(destroyed), shown)] {
		name := c.Name(gitx.Resolve(k.event.Call.Dir))
		if len(name) > width && c.Tip == nil && strings.ContainsRune(name, filepath.Separator) {
			name = filepath.Join("…", c.Name(filepath.Dir(c.Path)))
		}
		names = append(names, plain.Clip(plain.Line(name), width))
	}
	list, them := strings.Join(names, ", "), "them"
	if more := len(destroyed) - shown; more > 0 {
		list += " and " + plain.Count(more, "other")
	} else if len(destroyed) == 1 {
		them = "it"
	}
	return "gitvow: the agent deleted or overwrote your " + list + "; 'gitvow undo' brings " + them + " back.", err
}
