package hook

import (
	"context"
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
	if r.event.Format == "" || r.probe {
		return r.judge(ctx)
	}
	replies := disk.Table[judged]{Dir: r.session.Path(judgedFolder)}
	file, now := replies.At(r.event.Call.Dir+"\n"+r.event.Call.Essence()), r.event.Call.Time
	first, found, _ := file.Load() // one that cannot be read is judged again
	if found && first.Format != r.event.Format && now.Sub(first.At).Abs() < twinWindow && file.Delete() == nil {
		if first.Reply.Action == verdict.Confirm && first.Reply.Dialog == nil {
			return agents.Reply{}, nil // the person has had the first one's prompt
		}
		return first.Reply, nil
	}
	reply, err := r.judge(ctx)
	if err == nil {
		_ = file.Save(judged{r.event.Format, now, reply}) // at worst the twin is judged too
	}
	return reply, err
}
