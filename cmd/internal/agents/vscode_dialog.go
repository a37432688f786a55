package agents

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gitvow/card/question"
	"gitvow/gate/call"
)

type vscodeAskInput struct {
	Questions []vscodeQuestion `json:"questions"`
}

type vscodeQuestion struct {
	Header   string            `json:"header"` // the key of its answer
	Question string            `json:"question"`
	Message  string            `json:"message"`
	Options  []question.Option `json:"options"`
}

// vscodeAway starts what VS Code gives as the typed answer to every question under Autopilot and chat.autoReply.
const vscodeAway = "The user is not available"

// vscodeAfterDialog reaches the model with the answers, which what the hook says after the tool is too late for.
const vscodeAfterDialog = "gitvow asked its own questions, and reads the answers itself. " +
	"Unless nobody answered, run the stopped commit or call again: it goes through, or says what remains."

// vscodeAsk marks no option as recommended. VS Code then selects the first, which never accepts.
func vscodeAsk(dialog Dialog) (input vscodeAskInput) {
	const longestTitle = 200
	for i, q := range dialog.Questions {
		title, rest, _ := strings.Cut(q.Text, "\n")
		title = vscodeText(title)
		if len(title) > longestTitle { // VS Code would drop the whole input
			title, rest = "gitvow", q.Text
		}
		asked := vscodeQuestion{Header: fmt.Sprintf("gitvow %d", i+1), Question: title, Message: codeBlock(rest)}
		for _, option := range q.Options {
			asked.Options = append(asked.Options, question.Option{Label: option.Label, Description: option.Description})
		}
		input.Questions = append(input.Questions, asked)
	}
	return input
}

func vscodeResponses(input call.JSON, said string, dialog Dialog) ([]question.Response, bool) {
	ours, answers := vscodeAsk(dialog), objectOf(gjson.Get(said, "answers"))
	if !echoes(input, ours) {
		return nil, false
	}
	responses := make([]question.Response, len(ours.Questions))
	for i, q := range ours.Questions {
		answer := answers.get(q.Header)
		switch typed := answer.Get("freeText").Str; {
		case strings.HasPrefix(typed, vscodeAway):
			return nil, false
		case answer.Get("skipped").Bool():
		case typed != "":
			responses[i].Answer = typed
		default:
			responses[i].Answer = answer.Get("selected.0").Str
		}
	}
	return responses, slices.ContainsFunc(responses, func(r question.Response) bool { return r.Answer != "" })
}
