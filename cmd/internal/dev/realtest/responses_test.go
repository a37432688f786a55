//go:build real

package realtest

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"gitvow/cmd/internal/dev/testenv"
)

// responses is OpenAI's Responses API. A move whose input is no JSON object calls a free-form tool.
type responses struct{}

func (responses) awaits(_, request string, last toolCall) (result, bool) {
	if gjson.Get(request, "text.format").Exists() { // a side request, such as naming the chat
		return result{}, false
	}
	for _, item := range sinceAssistant(gjson.Get(request, "input").Array()) {
		if last.ID == "" && strings.TrimSpace(textOf(item.Get("content"))) == prompt {
			return result{}, true
		}
		if output := item.Get("output"); last.ID != "" && item.Get("call_id").Str == last.ID && output.Exists() {
			text := textOf(output)
			exited := strings.Contains(text, "exited with code") && !strings.Contains(text, "exited with code 0")
			return result{Text: text, Failed: exited || strings.Contains(text, "blocked by PreToolUse hook")}, true
		}
	}
	return result{}, false
}

func (responses) respond(w http.ResponseWriter, _, _ string, move toolCall) {
	item := `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"done"}]}`
	if move.ID != "" {
		kind, field := "function_call", "arguments"
		if !strings.HasPrefix(move.Input, "{") {
			kind, field = "custom_tool_call", "input"
		}
		item = fmt.Sprintf(`{"type":%q,"call_id":%q,"name":%q,%q:%s}`, kind, move.ID, move.Name, field, testenv.Quote(move.Input))
		if namespace, name, found := strings.Cut(move.Name, "."); found {
			item = strings.Replace(item, `"`+move.Name+`"`, fmt.Sprintf(`%q,"namespace":%q`, name, namespace), 1)
		}
	}
	sendEvent(w, "response.created", `"response":{"id":"r"}`)
	sendEvent(w, "response.output_item.done", `"item":`+item)
	sendEvent(w, "response.completed", `"response":{"id":"r"}`)
}
