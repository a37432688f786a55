package agents

import (
	"encoding/json"

	"gitvow/card/question"
)

// claudeAskInput is the input of AskUserQuestion. It has no room for the
// answers that a model may have filled in, so replacing the input drops them.
type claudeAskInput struct {
	Questions []claudeQuestion `json:"questions"`
	Metadata  struct {
		Source string `json:"source"`
	} `json:"metadata"`
}

type claudeQuestion struct {
	Question    string            `json:"question"`
	Header      string            `json:"header"`
	Options     []question.Option `json:"options"`
	MultiSelect bool              `json:"multiSelect"`
}

type claudeAskResponse struct {
	Questions   []claudeQuestion  `json:"questions"`
	Answers     map[string]string `json:"answers"`
	Annotations map[string]struct {
		Notes      string `json:"notes"`
		Unanswered bool   `json:"unanswered"`
	} `json:"annotations"`
	// IdleTimeout is set when the client moved on by itself. Answers then holds selections that nobody submitted.
	IdleTimeout *float64 `json:"afkTimeoutMs"`
}

func claudeAsk(dialog Dialog) *claudeAskInput {
	var input claudeAskInput
	input.Metadata.Source = dialog.Nonce
	for _, q := range dialog.Questions {
		input.Questions = append(input.Questions, claudeQuestion{Question: q.Text, Header: q.Header, Options: q.Options})
	}
	return &input
}

// claudeAnswered reads the person's answers, which only tool_response holds.
func claudeAnswered(fields object) *Answered {
	var response claudeAskResponse
	if err := json.Unmarshal([]byte(fields.get("tool_response").Raw), &response); err != nil || response.IdleTimeout != nil {
		return nil
	}
	answered := Answered{Dialog: Dialog{Nonce: fields.get("tool_input").Get("metadata.source").Str}}
	for _, q := range response.Questions {
		var given question.Response
		if annotation := response.Annotations[q.Question]; !annotation.Unanswered {
			given = question.Response{Answer: response.Answers[q.Question], Note: annotation.Notes}
		}
		answered.Questions = append(answered.Questions, question.Question{Header: q.Header, Text: q.Question, Options: q.Options})
		answered.Responses = append(answered.Responses, given)
	}
	return &answered
}
