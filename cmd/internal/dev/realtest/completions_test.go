//go:build real

package realtest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gitvow/cmd/internal/dev/testenv"
)

// completions is OpenAI's Chat Completions API, as Copilot uses it.
type completions struct{}

func (completions) awaits(_, request string, last toolCall) (result, bool) {
	if gjson.Get(request, "tools.#").Int() == 0 {
		return result{}, false
	}
	for _, message := range sinceAssistant(gjson.Get(request, "messages").Array()) {
		text := textOf(message.Get("content"))
		if last.ID == "" && message.Get("role").Str == "user" && strings.Contains(text, prompt) {
			return result{}, true
		}
		if last.ID != "" && message.Get("tool_call_id").Str == last.ID {
			exited := strings.Contains(text, "with exit code") && !strings.Contains(text, "with exit code 0")
			return result{Text: text, Failed: exited || strings.Contains(text, "Denied by")}, true
		}
	}
	return result{}, false
}

func (completions) respond(w http.ResponseWriter, _, request string, move toolCall) {
	message, finish := `{"role":"assistant","content":"done"}`, "stop"
	if move.ID != "" {
		message = fmt.Sprintf(`{"role":"assistant","tool_calls":[{"index":0,"id":%q,"type":"function","function":{"name":%q,"arguments":%s}}]}`,
			move.ID, move.Name, testenv.Quote(move.Input))
		finish = "tool_calls"
	}
	const body = `{"id":"c","created":1,"model":"m","choices":[{"index":0,%q:%s,"finish_reason":%q}],"usage":{"prompt_tokens":1,"completion_tokens":1,"total_tokens":2}}`
	if gjson.Get(request, "stream").Bool() {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "data: "+body+"\n\ndata: [DONE]\n\n", "delta", message, finish)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, body, "message", message, finish)
}

// sinceAssistant returns the messages that follow the model's last.
func sinceAssistant(messages []gjson.Result) []gjson.Result {
	for i, message := range slices.Backward(messages) {
		if message.Get("role").Str == "assistant" {
			return messages[i+1:]
		}
	}
	return messages
}
