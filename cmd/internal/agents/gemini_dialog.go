package agents

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"gitvow/card/question"
	"gitvow/gate/call"
)

type geminiAskInput struct {
	Questions []geminiQuestion `json:"questions"`
}

type geminiQuestion struct {
	Question string            `json:"question"`
	Header   string            `json:"header"`
	Type     string            `json:"type"`
	Options  []question.Option `json:"options"`
}

func geminiAsk(dialog Dialog) (input geminiAskInput) {
	// Gemini would turn a backslash and an n in a diff into a line break.
	literal := strings.NewReplacer(`\n`, `⧵n`).Replace
	for _, q := range dialog.Questions {
		asked := geminiQuestion{Question: codeBlock(literal(q.Text)), Header: literal(q.Header), Type: "choice"}
		for _, option := range q.Options {
			asked.Options = append(asked.Options,
				question.Option{Label: option.Label, Description: literal(option.Description)})
		}
		input.Questions = append(input.Questions, asked)
	}
	return input
}

func geminiResponses(fields object, dialog Dialog) ([]question.Response, bool) {
	answers := gjson.Get(fields.get("tool_response").Get("llmContent").Str, "answers")
	if !answers.IsObject() || !echoes(call.JSON(fields.get("tool_input").Raw), geminiAsk(dialog)) {
		return nil, false
	}
	responses := make([]question.Response, len(dialog.Questions))
	for i := range responses {
		responses[i].Answer = answers.Get(strconv.Itoa(i)).Str
	}
	return responses, true
}
