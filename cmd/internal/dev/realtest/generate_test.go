//go:build real

package realtest

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// generate is the Gemini API.
type generate struct{}

func (generate) awaits(path, request string, last toolCall) (result, bool) {
	if !strings.HasSuffix(path, ":streamGenerateContent") {
		return result{}, false
	}
	for _, part := range gjson.Get(request, "contents|@reverse|0.parts").Array() {
		if last.ID == "" && strings.TrimSpace(part.Get("text").Str) == prompt {
			return result{}, true
		}
		if response := part.Get("functionResponse.response"); last.ID != "" && response.Exists() {
			text := response.Get("output").Str + response.Get("error").Str
			return result{Text: text, Failed: response.Get("error").Exists() || strings.Contains(text, "Exit Code: ")}, true
		}
	}
	return result{}, false
}

func (generate) respond(w http.ResponseWriter, path, _ string, move toolCall) {
	part := `{"text":"done"}`
	if move.ID != "" {
		part = fmt.Sprintf(`{"functionCall":{"id":%q,"name":%q,"args":%s}}`, move.ID, move.Name, gjson.Get(move.Input, "@ugly").Raw)
	}
	body := `{"candidates":[{"content":{"role":"model","parts":[` + part + `]},"finishReason":"STOP"}],"totalTokens":1}`
	if strings.HasSuffix(path, ":streamGenerateContent") {
		w.Header().Set("Content-Type", "text/event-stream")
		body = "data: " + body + "\n\n"
	}
	fmt.Fprint(w, body)
}
