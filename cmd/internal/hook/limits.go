package hook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"time"

	"gitvow/cmd/internal/agents"
	"gitvow/gate/call"
)

const (
	// MaxPayload is far above the largest file that a model can write in one call.
	MaxPayload = 64 << 20
	// MaxValues bounds a payload's members and items, each of which costs far more memory than its text.
	MaxValues = 1_000_000
	// MaxNesting bounds a payload's objects and arrays inside one another.
	MaxNesting = 1000
	// MaxMemory is the backstop for whatever no other limit catches. A process
	// that the system kills for its size gives no answer, and some clients then run the call.
	MaxMemory = 1 << 30
)

var errPastLimit = errors.New("the payload is too large")

func readPayload(stdin io.Reader) (call.JSON, error) {
	data, err := io.ReadAll(io.LimitReader(stdin, MaxPayload+1))
	if err != nil {
		return "", err
	}
	if len(data) > MaxPayload {
		return "", fmt.Errorf("%w: it is larger than the limit of %d MiB", errPastLimit, MaxPayload>>20)
	}
	payload := string(data)
	return call.JSON(payload), checkShape(payload)
}

// checkShape counts the values and the nesting of JSON without building either.
func checkShape(payload string) error {
	values, depth, quoted := 0, 0, false
	for i := 0; i < len(payload); i++ {
		switch c := payload[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == ',':
			values++
			if values >= MaxValues {
				return fmt.Errorf("%w: it holds more than %d values", errPastLimit, MaxValues)
			}
		case c == '[' || c == '{':
			depth++
			if depth > MaxNesting {
				return fmt.Errorf("%w: it nests more than %d levels deep", errPastLimit, MaxNesting)
			}
		case c == ']' || c == '}':
			depth--
		}
	}
	return nil
}

// watch fails the run if it outlasts its deadline or outgrows maxMemory. It has
// a goroutine of its own, so that the common call does not even wait to set a timer.
func (r *run) watch(cancel context.CancelCauseFunc, maxMemory uint64) {
	const interval = 50 * time.Millisecond
	start := time.Now()
	for time.Sleep(interval); !r.over(); time.Sleep(interval) {
		deadline := r.Deadline
		// Work that heeds the context gets a tenth of the time to give a better answer than this one.
		if time.Since(start) > deadline-deadline/10 {
			cancel(context.DeadlineExceeded)
		}
		if r.moment() == agents.Permission {
			deadline += holdAllowance
		}
		if time.Since(start) > deadline {
			r.fail(fmt.Sprintf("gitvow missed its deadline of %v", deadline), "Try again. If it persists, "+status)
		} else if memoryInUse() > maxMemory {
			r.fail(fmt.Sprintf("gitvow needed more than %d MiB of memory", maxMemory>>20), smaller+" If it persists, "+status)
		}
	}
}

// memoryInUse keeps its large frame off the stack of a goroutine that mostly sleeps.
//
//go:noinline
func memoryInUse() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.HeapInuse + stats.StackInuse
}

const smaller = "Split the work into smaller calls."

func (r *run) over() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.finished
}
