// Package hook is the agent hook, shared by both executables.
//
// It fails closed. Before a tool runs, a payload that cannot be read, an error,
// a panic and a missed deadline each refuse the call and say why. At any other
// moment they only tell the person, since there is nothing left to stop.
package hook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"gitvow/cmd/internal/agents"
	"gitvow/findings/plain"
	"gitvow/gate"
	"gitvow/gate/call"
	"gitvow/gate/verdict"
)

const (
	// Deadline is how long the hook may take. Clients run a call whose hook
	// they have timed out, so install gives them a longer limit.
	Deadline = 50 * time.Second
	// holdAllowance is added to it while a prompt is held for the phone, which install gives ten minutes.
	holdAllowance = 9 * time.Minute
)

// Hook answers one event.
type Hook struct {
	Engines gate.Engines
	Flows   Flows
	// HandOver, in the small executable, has the full one answer instead.
	HandOver func(args []string, payload call.JSON) (agents.Output, error)
	Deadline time.Duration
	Getenv   func(string) string
}

// Main answers the event on stdin and ends the process.
func (h Hook) Main(args []string, stdin io.Reader) {
	h.Run(args, stdin, func(out agents.Output) {
		if out.Stdout != "" {
			if _, err := os.Stdout.WriteString(out.Stdout); err != nil {
				out = agents.Refusal("gitvow could not write its answer: " + err.Error())
			}
		}
		if out.Stderr != "" {
			_, _ = os.Stderr.WriteString(out.Stderr) // nowhere else to say so
		}
		os.Exit(out.Status)
	})
}

// Run calls finish exactly once. If the deadline passes, that is from another
// goroutine, while Run itself is still stuck.
func (h Hook) Run(args []string, stdin io.Reader, finish func(agents.Output)) {
	options, err := parseArgs(args)
	if err != nil {
		finish(agents.Refusal("gitvow: " + plain.Line(err.Error()) + "\n" + Usage + "\n" + reinstall))
		return
	}
	r := &run{Hook: h, options: options, event: options.event(), finish: finish}
	defer func() {
		if cause := recover(); cause != nil {
			r.fail(fmt.Sprintf("gitvow crashed: %v", cause), "Please report this, with the call that caused it.")
		}
	}()
	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	go r.watch(cancel, MaxMemory)
	r.answer(ctx, args, stdin)
}

const (
	status    = "the person can run 'gitvow status' to find the cause."
	reinstall = "The person can run 'gitvow install' to repair the hook's settings."
)

// run is one call of Run.
type run struct {
	Hook
	options options

	mu       sync.Mutex // the watchdog shares what follows
	event    agents.Event
	finish   func(agents.Output)
	finished bool
}

func (r *run) answer(ctx context.Context, args []string, stdin io.Reader) {
	payload, err := readPayload(stdin)
	if errors.Is(err, errPastLimit) {
		r.fail("gitvow cannot check this: "+err.Error(), smaller)
		return
	}
	if err == nil {
		err = r.decode(payload)
	}
	if err != nil {
		r.fail(fmt.Sprintf("gitvow could not read the hook's payload: %v", err),
			"Check that --agent names this client. "+reinstall)
		return
	}
	reply, err := r.respond(ctx)
	if errors.Is(err, call.ErrNeedsEngine) && r.HandOver != nil {
		out, err := r.HandOver(args, payload)
		if err != nil {
			r.fail(fmt.Sprintf("gitvow-hook could not run gitvow: %v", err),
				"The person must put gitvow back beside gitvow-hook, or run 'gitvow install' from its new place.")
			return
		}
		r.end(func(agents.Event) agents.Output { return out })
		return
	}
	if err != nil {
		r.fail(fmt.Sprintf("gitvow failed: %v", err), "If that does not say enough, "+status)
		return
	}
	r.end(func(event agents.Event) agents.Output { return r.options.client.Encode(event, reply) })
}

func (r *run) decode(payload call.JSON) error {
	event, err := r.options.client.Decode(r.options.name, payload, r.Getenv)
	event.Call.Time, event.ByStatus = time.Now(), r.options.byStatus
	if event.Name != "" {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.event = event
	}
	return err
}

func (r *run) moment() agents.Moment {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.event.Moment
}

// fail ends the run without an answer from the gate.
func (r *run) fail(cause, fix string) {
	cause = strings.TrimSuffix(plain.Text(cause), ".") + ".\n"
	r.end(func(event agents.Event) agents.Output {
		if event.Moment == agents.BeforeTool {
			return r.options.client.Encode(event, agents.Reply{Action: verdict.Deny, Reason: cause + "The call was refused unchecked. " + fix})
		}
		return r.options.client.Encode(event, agents.Reply{Notice: cause + fix})
	})
}

func (r *run) end(output func(agents.Event) agents.Output) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.finished {
		out := output(r.event)
		r.finished = true
		r.finish(out)
	}
}
