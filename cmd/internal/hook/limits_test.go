package hook

import (
	"encoding/json"
	"runtime"
	"strings"
	"testing"

	"gitvow/cmd/internal/agents"
)

func TestRunawayMemoryRefusesTheCall(t *testing.T) {
	options, _ := parseArgs(nil)
	outputs := make(chan agents.Output)
	r := &run{Hook: Hook{Deadline: Deadline}, options: options, event: options.event(), finish: func(out agents.Output) { outputs <- out }}
	held := make([]byte, 2<<20)
	go r.watch(func(error) {}, 1<<20)
	if out := <-outputs; out.Status != 2 || !strings.Contains(out.Stderr, "more than 1 MiB of memory") {
		t.Errorf("got %+v", out)
	}
	runtime.KeepAlive(held)
}

func FuzzShape(f *testing.F) {
	f.Add(`\"[{,`)
	f.Fuzz(func(t *testing.T, text string) {
		quoted, _ := json.Marshal(text)
		nested := func(depth int) string {
			return strings.Repeat("[", depth) + string(quoted) + ",[]" + strings.Repeat("]", depth)
		}
		if checkShape(nested(MaxNesting-1)) != nil || checkShape(nested(MaxNesting)) == nil {
			t.Errorf("the string %s changes the count", quoted)
		}
	})
}
