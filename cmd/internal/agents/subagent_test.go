package agents

import (
	"path/filepath"
	"testing"

	"gitvow/gate/call"
	"gitvow/gitx/gittest"
)

func TestASubagentsTranscriptSaysWhetherItOutlastsATurn(t *testing.T) {
	entry := func(kind string) string { return `{"type":"event_msg","payload":{"type":"` + kind + `"}}` + "\n" }
	started, complete := entry("task_started"), entry("task_complete")
	for transcript, want := range map[string]bool{
		started + entry("function_call"):          true,
		started + complete + entry("token_count"): false,
		started + entry("turn_aborted"):           false,
		started + complete + started:              true,
	} {
		subagent := Subagent{Agent: call.Codex, Transcript: filepath.Join(t.TempDir(), "rollout.jsonl")}
		gittest.WriteFile(t, subagent.Transcript, transcript)
		if got := subagent.Outlasts(Event{Moment: TurnEnd}); got != want {
			t.Errorf("got %v for\n%s", got, transcript)
		}
	}
}
