package hook

import (
	"errors"
	"fmt"
	"strings"

	"gitvow/cmd/internal/agents"
	"gitvow/gate/call"
)

// Usage is the command line of both executables.
const Usage = "Usage: gitvow-hook [--agent NAME] [--by-status] [EVENT] < payload.json"

type options struct {
	client *agents.Spec
	name   string // the event, or "" for the payload's
	// byStatus is agents.ByStatusFlag.
	byStatus bool
}

// parseArgs reads the arguments by hand: a flag package would cost more than the rest of the call.
func parseArgs(args []string) (o options, err error) {
	agent := agents.Default.Agent
	for i := 0; i < len(args); i++ {
		switch value, joined := strings.CutPrefix(args[i], "--agent="); {
		case joined:
			agent = call.Agent(value)
		case args[i] == "--agent":
			i++
			if i == len(args) {
				return o, errors.New("--agent needs a name")
			}
			agent = call.Agent(args[i])
		case args[i] == agents.ByStatusFlag:
			o.byStatus = true
		case strings.HasPrefix(args[i], "-") || o.name != "":
			return o, fmt.Errorf("unexpected argument %q", args[i])
		default:
			o.name = args[i]
		}
	}
	if o.client, err = agents.Named(agent); err != nil {
		return o, err
	}
	if _, known := o.client.Moment(o.name); !known && o.name != "" {
		return o, fmt.Errorf("%s has no event named %q", agent, o.name)
	}
	return o, nil
}

// event is as much of the event as is known before the payload is read.
func (o options) event() agents.Event {
	moment, _ := o.client.Moment(o.name)
	return agents.Event{Moment: moment, ByStatus: o.byStatus}
}
