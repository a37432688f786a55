package ask

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gitvow/card"
	"gitvow/findings/plain"
	"gitvow/findings/redact"
	"gitvow/gate"
	"gitvow/gate/call"
	"gitvow/gate/scene"
)

// maxText is more than anyone reads before answering.
const maxText = 64 << 10

// textOf shows a call's command and every other argument, and returns the secrets that it took out
// for their names. It leaves out only the agent's own account of a command.
func textOf(c call.Call) (text string, secrets []string) {
	lines := []string{indented(c.Command)}
	gjson.Parse(string(c.Input)).ForEach(func(name, value gjson.Result) bool {
		text := value.Raw
		if value.Type == gjson.String {
			text = value.Str
		}
		describesCommand := text == c.Command || name.Str == "description"
		switch {
		case c.Command != "" && describesCommand:
			return true
		case value.Type == gjson.String && redact.SecretName(name.Str):
			text, secrets = redact.Mark, append(secrets, text)
		case strings.Contains(text, "\n"):
			text = indented("\n" + text)
		}
		lines = append(lines, plain.Line(name.Str)+": "+text)
		return true
	})
	return plain.Join("\n", lines...), secrets
}

// indented keeps a text's later lines from posing as an argument or a fact.
func indented(text string) string {
	return strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n  ")
}

// conceals reports whether redaction hides more of a call than a value: code, a program
// that it runs, or part of a path that it touches.
func conceals(s *scene.Scene) bool {
	text, secrets := textOf(s.Call)
	secrets = append(secrets, redact.Secrets(plain.Clip(text, maxText))...)
	return slices.ContainsFunc(secrets, func(secret string) bool {
		return card.CouldBeCode(secret) || actsOn(s, secret)
	})
}

func actsOn(s *scene.Scene, secret string) bool {
	for _, command := range s.Script.Commands {
		if len(command.Args) > 0 && command.Args[0].Text == secret {
			return true
		}
	}
	folder := "/" + strings.Trim(strings.TrimLeft(secret, "~."), "/") + "/"
	return slices.ContainsFunc(s.Files(), func(file scene.File) bool {
		return strings.Contains(file.Path.Text+"/", folder) || secret == "/" || secret == "~"
	})
}

// item returns the request as every card shows it.
func (r request) item() card.Item {
	shown := card.Call{ID: r.ID, Text: r.Text, Cut: r.Cut, Where: plain.Join(" on ", r.Dir, r.Branch)}
	for _, m := range r.Matches {
		why := fmt.Sprintf("%s (%s)", m.Reason, m.Rule)
		if !strings.Contains(r.Text, m.Part) && m.Part != r.Tool { // as when a script holds it
			why += ": " + m.Part
		}
		if !slices.Contains(shown.Why, why) {
			shown.Why = append(shown.Why, why)
		}
	}
	action := "use " + r.Tool
	switch {
	case r.Lines > 1: // a folded notification shows only the first
		action = "run " + plain.Count(r.Lines, "line")
	case r.Kind == call.Shell:
		action = "run a command"
	case r.Kind == call.Edit:
		action = "edit files"
	}
	item := shown.Item(string(r.Agent), action, r.Raised)
	if len(r.Matches) > 0 {
		item.Finding.Rule, item.Finding.Reason = r.Matches[0].Rule, r.Matches[0].Reason
	}
	return item
}

func (r request) question(k keeper) Question {
	return Question{Card: card.Card{Items: []card.Item{r.item()}}, id: "request " + r.ID, keeper: k}
}

// withScene adds to a call's question what is known only while its hook runs, and only the phone needs.
func (q Question) withScene(s *scene.Scene, offer []gate.Grant) Question {
	q.Card.Repo = filepath.Base(s.Call.Dir)
	if s.Repo != nil {
		q.Card.Repo = filepath.Base(s.Repo.Root)
	}
	shown := q.Card.Items[0].Call
	shown.Concealed, shown.Covers = conceals(s), gate.Describe(offer)
	return q
}
