package agents

import (
	"encoding/json"
	"slices"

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
		input.Questions = append(input.Questions,
			claudeQuestion{Question: q.Text, Header: q.Header, Options: q.Options})
	}
	return &input
}

// claudeResponses reads the person's answers, which only tool_response holds.
// Another hook may have rewritten the questions.
func claudeResponses(fields object, dialog Dialog) ([]question.Response, bool) {
	var response claudeAskResponse
	err := json.Unmarshal([]byte(fields.get("tool_response").Raw), &response)
	if err != nil || response.IdleTimeout != nil {
		return nil, false
	}
	unchanged := func(ours question.Question, shown claudeQuestion) bool {
		return ours.Text == shown.Question && slices.Equal(ours.Options, shown.Options)
	}
	same := slices.EqualFunc(dialog.Questions, response.Questions, unchanged)
	if !same || fields.get("tool_input").Get("metadata.source").Str != dialog.Nonce {
		return nil, false
	}
	responses := make([]question.Response, len(dialog.Questions))
	for i, q := range dialog.Questions {
		if annotation := response.Annotations[q.Text]; !annotation.Unanswered {
			responses[i] = question.Response{Answer: response.Answers[q.Text], Note: annotation.Notes}
		}
	}
	return responses, true
}
