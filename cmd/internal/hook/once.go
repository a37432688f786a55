package hook

import (
	"errors"
	"slices"

	"gitvow/cmd/internal/agents"
	"gitvow/findings/disk"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
)

// asked is the latest prompt about something that is asked once in a session.
type asked struct {
	Key    string        `json:"key"`
	Prompt agents.Prompt `json:"prompt"`
}

func (r responder) asked() disk.Table[asked] { return disk.Table[asked]{Dir: r.session.Path("asked")} }

// askOnce lifts the ask-once confirms that the person has already approved in
// this session, and returns the keys of those that they are about to be asked.
func (r responder) askOnce(s *scene.Scene, v verdict.Verdict) (verdict.Verdict, []string) {
	if v.Action != verdict.Confirm || r.event.Call.Session == "" {
		return v, nil
	}
	place := s.Call.Dir
	if s.Repo != nil {
		place = s.Repo.CommonDir
	}
	var keys []string
	v.Matches = slices.DeleteFunc(slices.Clone(v.Matches), func(m verdict.Match) bool {
		if m.Once == "" {
			return false
		}
		key := place + "\n" + m.Rule + "\n" + m.Once
		if r.isApproved(key) {
			return true
		}
		keys = append(keys, key)
		return false
	})
	if len(v.Deciding()) == 0 {
		v.Action = verdict.NoOpinion
	}
	return v, keys
}

func (r responder) isApproved(key string) bool {
	if r.session.Approved().At(key).Exists() {
		return true
	}
	earlier, found, _ := r.asked().At(key).Load() // one that cannot be read is asked again
	if !found || !earlier.Prompt.Agreed() {
		return false
	}
	_ = r.approve(key) // the transcript can be read again
	return true
}

func (r responder) approve(key string) error {
	return errors.Join(r.session.Approved().At(key).Save(key), r.asked().At(key).Delete())
}

// noteAsked remembers the ask-once questions of a call. Unless the client's prompt is yet to come, the answer was yes.
func (r responder) noteAsked(keys []string, prompts bool) {
	for _, key := range keys { // if a record is lost, the person is asked again
		if prompts {
			_ = r.asked().At(key).Save(asked{key, agents.PromptAt(r.event)})
		} else {
			_ = r.approve(key)
		}
	}
}

// noteRan takes the end of a call for a yes to what was asked about it.
func (r responder) noteRan() error {
	all, err := r.asked().All()
	for _, earlier := range all {
		if earlier.Prompt.IsAbout(r.event) && !r.event.Skipped {
			err = errors.Join(err, r.approve(earlier.Key))
		}
	}
	return err
}
