package agents

import (
	"io"
	"os"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"gitvow/gate/call"
)

// Subagent is an agent that a session has started. It may work on when its parent's turn has ended.
type Subagent struct {
	Agent call.Agent `json:"agent"`
	ID    string     `json:"id"`
	// Transcript is its own, if that shows when it works.
	Transcript string `json:"transcript,omitempty"`
}

// Activity is what is known of a subagent's work.
type Activity int

// The activities.
const (
	Untold Activity = iota
	Working
	Resting
)

// Activity goes by the latest entry in the subagent's transcript that tells of it.
// For one that rests, since is when it last wrote there.
func (s Subagent) Activity() (activity Activity, since time.Time) {
	file, err := os.Open(s.Transcript)
	if err != nil {
		return Untold, since
	}
	defer file.Close()
	info, err := file.Stat()
	activityIn := Of(s.Agent).activityIn
	if err != nil || activityIn == nil {
		return Untold, since
	}
	const tailSize = 256 << 10 // the entry that ends a turn repeats its last message
	tail, _ := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-tailSize), tailSize))
	activity = Working // if its turn began further back
	for line := range strings.Lines(string(tail)) {
		if told := activityIn(gjson.Parse(line)); told != Untold {
			activity = told
		}
	}
	return activity, info.ModTime()
}

// Outlasts reports whether the subagent may work on after the start or end of a session or a turn.
func (s Subagent) Outlasts(event Event) bool {
	if event.Moment == SessionEnd {
		return false
	}
	if activity, _ := s.Activity(); activity != Untold {
		return activity == Working
	}
	return event.Moment != TurnEnd || event.InBackground
}
