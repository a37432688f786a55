package hook

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"time"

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
	var payload strings.Builder
	if _, err := io.CopyBuffer(&payload, io.LimitReader(stdin, MaxPayload+1), make([]byte, 4<<10)); err != nil {
		return "", err
	}
	if payload.Len() > MaxPayload {
		return "", fmt.Errorf("%w: it is larger than the limit of %d MiB", errPastLimit, MaxPayload>>20)
	}
	return call.JSON(payload.String()), checkShape(payload.String())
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
			if values++; values >= MaxValues {
				return fmt.Errorf("%w: it holds more than %d values", errPastLimit, MaxValues)
			}
		case c == '[' || c == '{':
			if depth++; depth > MaxNesting {
				return fmt.Errorf("%w: it nests more than %d levels deep", errPastLimit, MaxNesting)
			}
		case c == ']' || c == '}':
			depth--
		}
	}
	return nil
}

// watchMemory fails the run if it grows past limit. The common call is over before the first look.
func (r *run) watchMemory(limit uint64) (stop func() bool) {
	const interval = 50 * time.Millisecond
	return time.AfterFunc(interval, func() {
		for stats := new(runtime.MemStats); !r.over(); time.Sleep(interval) {
			if runtime.ReadMemStats(stats); stats.HeapInuse+stats.StackInuse > limit {
				r.fail(fmt.Sprintf("gitvow needed more than %d MiB of memory", limit>>20), smaller+" If it persists, "+status)
			}
		}
	}).Stop
}

const smaller = "Split the work into smaller calls."

func (r *run) over() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.finished
}
