package agents

import (
	"strings"

	"gitvow/card/question"
	"gitvow/gate/call"
)

type copilotAskInput struct {
	Message string `json:"message"`
	Schema  struct {
		Properties struct {
			Answer struct {
				Type    string   `json:"type"`
				Title   string   `json:"title"`
				Choices []string `json:"enum"`
			} `json:"answer"`
		} `json:"properties"`
	} `json:"requestedSchema"`
}

func copilotAsk(dialog Dialog) (input copilotAskInput) {
	q, field := dialog.Questions[0], &input.Schema.Properties.Answer
	input.Message, field.Type, field.Title = q.Text, "string", q.Header
	for _, option := range q.Options {
		field.Choices = append(field.Choices, option.Label)
	}
	return input
}

func copilotResponses(input call.JSON, said string, dialog Dialog) ([]question.Response, bool) {
	answer, responded := strings.CutPrefix(said, "User responded: ")
	if !responded || len(dialog.Questions) != 1 || !echoes(input, copilotAsk(dialog)) {
		return nil, false
	}
	return []question.Response{{Answer: answer}}, true
}
