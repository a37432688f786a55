package session

import (
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"gitvow/findings/disk"
	"gitvow/gitx"
)

// Stopped exists while the agent's next question is meant for a card. It holds
// the top of the worktree in which the session's commit last stopped.
func (s Session) Stopped() disk.File[string] {
	return disk.File[string]{Path: s.Path("stopped.json")}
}

// stop is a worktree in which one of the session's commits has stopped for a card.
type stop struct {
	Root       string    `json:"root"`
	At         time.Time `json:"at"`
	BySubagent bool      `json:"by_subagent,omitempty"`
	Shown      bool      `json:"shown,omitempty"` // the agent has opened the dialog since
}

func (s Session) stops() disk.Table[stop] { return disk.Table[stop]{Dir: s.Path("stops")} }

// NoteStop notes that one of the session's commits has stopped in a worktree, which need not be its own.
func (s Session) NoteStop(root string) error {
	// Only the agent hook can tell a subagent's call. A commit that has stopped has not missed its card.
	expected, _, _ := s.Committing().At(root).Load()
	st := stop{Root: root, At: time.Now().UTC(), BySubagent: expected.BySubagent}
	return errors.Join(s.Stopped().Save(root), s.stops().At(root).Save(st), s.Committing().At(root).Delete())
}

// NoteStopsShown notes that the agent has opened the dialog for its cards.
func (s Session) NoteStopsShown() error {
	stops, err := s.stops().All()
	for _, st := range stops {
		if !st.Shown {
			st.Shown = true
			err = errors.Join(err, s.stops().At(st.Root).Save(st))
		}
	}
	return err
}

// StoppedIn returns the tops of the worktrees in which the session's commits have stopped, oldest first.
func (s Session) StoppedIn() ([]string, error) {
	stops, err := s.stops().All()
	slices.SortFunc(stops, func(a, b stop) int { return a.At.Compare(b.At) })
	var roots []string
	for _, st := range stops {
		roots = append(roots, st.Root)
	}
	last, found, lastErr := s.Stopped().Load()
	if found {
		roots = append(roots, last)
	}
	return roots, errors.Join(err, lastErr)
}

// LeaveStops gives the agent's questions back to it as a turn begins in dir. But a subagent in the background
// reports in a new turn, so its stop, like any in another worktree, stays due until the dialog has been opened.
func (s Session) LeaveStops(dir string) error {
	if !s.Stopped().Exists() {
		return nil
	}
	stops, err := s.stops().All()
	here, _ := gitx.Find(dir) // a session may work outside any repository
	for _, st := range stops {
		elsewhere := here == nil || here.Root != st.Root
		inBackground := st.BySubagent || elsewhere
		if inBackground && !st.Shown {
			return err
		}
	}
	return errors.Join(err, s.Stopped().Delete())
}

// Dialog is the path of the page of questions that is up in the client's dialog.
func (s Session) Dialog() string { return s.Path("dialog.json") }

// Notes holds a line for each change that the person has refused, until the agent has been told.
func (s Session) Notes() disk.Table[string] { return disk.Table[string]{Dir: s.Path("notes")} }

// TakeNotes returns what the agent has yet to be told of the Notes, which is nearly always "".
func (s Session) TakeNotes() string {
	const mostListed = 10
	notes, _ := s.Notes().All() // the next commit tells of one that cannot be read
	if len(notes) == 0 {
		return ""
	}
	_ = os.RemoveAll(s.Notes().Dir) // at worst the agent hears them twice
	slices.Sort(notes)
	if len(notes) > mostListed {
		notes = append(notes[:mostListed], "- and more, which 'gitvow decisions' lists")
	}
	const opening = "gitvow: the person has reviewed your changes. Deal with this before you commit:\n"
	return opening + strings.Join(notes, "\n")
}
