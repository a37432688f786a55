package agents

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"gitvow/gate/call"
	"gitvow/gate/verdict"
)

// Whatever a client sends, a refusal of it must come out as one.
func FuzzDecode(f *testing.F) {
	captured, _ := filepath.Glob("../../../testdata/payloads/*/*.json")
	for _, path := range captured {
		payload, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(payload))
	}
	f.Fuzz(func(t *testing.T, payload string) {
		for _, agent := range []call.Agent{call.Claude, call.Codex, call.Gemini, call.Copilot} {
			client, _ := Named(agent)
			event, err := client.Decode("", call.JSON(payload), func(string) string { return "" })
			if err == nil && !json.Valid([]byte(payload)) {
				t.Errorf("%s accepts what is not JSON", agent)
			}
			if event.Moment != BeforeTool {
				continue
			}
			if out := client.Encode(event, Reply{Action: verdict.Deny, Reason: "no"}); out.Status != 2 && !json.Valid([]byte(out.Stdout)) {
				t.Errorf("%s refuses with %+v", agent, out)
			}
		}
	})
}
