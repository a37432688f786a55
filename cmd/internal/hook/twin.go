package hook

import (
	"context"
	"path/filepath"
	"time"

	"gitvow/cmd/internal/agents"
	"gitvow/findings/disk"
	"gitvow/gate/verdict"
)

// twinWindow is how long after a call's first hook its second may come: a prompt can stand between them.
const twinWindow = 10 * time.Minute

const judgedFolder = "judged"

// judged is the reply to a call that the client may send again in another format.
type judged struct {
	Format string       `json:"format"`
	At     time.Time    `json:"at"`
	Reply  agents.Reply `json:"reply"`
}

// beforeTool gives each call one verdict and one log line, even if it comes in two formats.
// Whichever comes first is judged, so nothing depends on which hooks are installed.
func (r responder) beforeTool(ctx context.Context) (agents.Reply, error) {
	switch {
	case r.event.StrangerTo != nil && !r.probe:
		return r.beforeStrangersTool(ctx)
	case r.event.Format == "" || r.probe:
		return r.answerCall(ctx)
	case r.event.ID == "":
		return r.judgeOnce(ctx, r.event.Call.Dir)
	}
	// A client may run its hook files side by side, and an approval can be spent only once.
	var reply agents.Reply
	var err error
	locked := false
	_ = disk.Locked(filepath.Join(r.session.Path(judgedFolder), disk.Name(r.event.ID)), func() error {
		locked = true
		reply, err = r.judgeOnce(ctx, r.event.ID)
		return nil
	})
	if !locked {
		return r.answerCall(ctx) // as when the reply cannot be kept
	}
	return reply, err
}

// judgeOnce takes two calls for twins if they do the same and have the same key.
func (r responder) judgeOnce(ctx context.Context, key string) (agents.Reply, error) {
	replies := disk.Table[judged]{Dir: r.session.Path(judgedFolder)}
	file, now := replies.At(key+"\n"+r.event.Call.Essence()), r.event.Call.Time
	first, found, _ := file.Load() // one that cannot be read is judged again
	if found && first.Format != r.event.Format && now.Sub(first.At).Abs() < twinWindow && file.Delete() == nil {
		if first.Reply.Action == verdict.Confirm && first.Reply.Dialog == nil {
			return agents.Reply{}, nil // the person has had the first one's prompt
		}
		first.Reply.Notice, first.Reply.Context = "", "" // both have been told
		return first.Reply, nil
	}
	reply, err := r.answerCall(ctx)
	if err == nil {
		_ = file.Save(judged{r.event.Format, now, reply}) // at worst the twin is judged too
	}
	return reply, err
}
