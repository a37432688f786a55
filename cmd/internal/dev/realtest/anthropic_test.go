//go:build real

package realtest

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"gitvow/cmd/internal/dev/testenv"
)

// anthropic is the Messages API.
type anthropic struct{}

func (anthropic) awaits(path, request string, last toolCall) (result, bool) {
	// Side requests, such as the one for a session's title, offer no tools.
	if path != "/v1/messages" || gjson.Get(request, "tools.#").Int() == 0 {
		return result{}, false
	}
	var latest []gjson.Result
	for _, message := range sinceAssistant(gjson.Get(request, "messages").Array()) {
		latest = append(latest, message.Get("content").Array()...)
	}
	for _, block := range latest {
		text := strings.TrimSpace(textOf(block))
		beginsTurn := text == prompt || strings.Contains(text, "<task-notification>\n")
		if last.ID == "" && beginsTurn {
			return result{}, true
		}
		if last.ID != "" && block.Get("tool_use_id").Str == last.ID {
			return result{Text: textOf(block.Get("content")), Failed: block.Get("is_error").Bool()}, true
		}
	}
	return result{}, false
}

// textOf flattens content, which is a string, a block or a list of blocks.
func textOf(content gjson.Result) string {
	var texts []string
	for _, block := range content.Array() {
		texts = append(texts, block.Str+block.Get("text").Str)
	}
	return strings.Join(texts, "\n")
}

func (anthropic) respond(w http.ResponseWriter, path, request string, move toolCall) {
	const usage = `"usage":{"input_tokens":1,"output_tokens":1}`
	message := fmt.Sprintf(`"id":"msg_%s","type":"message","role":"assistant","model":%s,%s`, rand.Text(), gjson.Get(request, "model").Raw, usage)
	if !gjson.Get(request, "stream").Bool() {
		w.Header().Set("Content-Type", "application/json")
		if strings.HasSuffix(path, "/count_tokens") {
			fmt.Fprint(w, `{"input_tokens":1}`)
		} else {
			fmt.Fprintf(w, `{%s,"content":[{"type":"text","text":"done"}],"stop_reason":"end_turn"}`, message)
		}
		return
	}
	block, delta, stop := `{"type":"text","text":""}`, `{"type":"text_delta","text":"done"}`, "end_turn"
	if move.ID != "" {
		block = fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":{}}`, move.ID, move.Name)
		delta, stop = `{"type":"input_json_delta","partial_json":`+testenv.Quote(move.Input)+`}`, "tool_use"
	}
	sendEvent(w, "message_start", `"message":{`+message+`,"content":[],"stop_reason":null}`)
	sendEvent(w, "content_block_start", `"index":0,"content_block":`+block)
	sendEvent(w, "content_block_delta", `"index":0,"delta":`+delta)
	sendEvent(w, "content_block_stop", `"index":0`)
	sendEvent(w, "message_delta", `"delta":{"stop_reason":"`+stop+`"},`+usage)
	sendEvent(w, "message_stop", "")
}
