package phone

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
	"gitvow/gate/verdict"
)

// The answers to a request.
const (
	AllowOnce       Answer = "allow-once"
	AllowForSession Answer = "allow-for-session"
	Deny            Answer = "deny"
)

// Request words a call that waits for a person. grants are what Allow for
// session would record; with none, or no room to name them, it is not offered.
func Request(s *scene.Scene, v verdict.Verdict, grants []gate.Grant) Message {
	e := excerptOfCall(s)
	m := Message{Title: requestTitle(s)}
	notes := requestNotes(s, v)
	const so = "so it can be allowed only at the terminal"
	if len(grants) > 0 {
		covers := "Allow for session covers: " + gate.Describe(grants)
		if body, whole := e.compose(append(slices.Clip(notes), covers), so); whole && strings.HasSuffix(body, covers) {
			m.Body, m.Buttons = body, []Button{{"Allow once", AllowOnce}, {"Allow for session", AllowForSession}, {"Deny", Deny}}
			return m
		}
	}
	var whole bool
	if m.Body, whole = e.compose(notes, so); whole {
		m.Buttons = []Button{{"Allow once", AllowOnce}}
	}
	m.Buttons = append(m.Buttons, Button{"Deny", Deny})
	return m
}

// requestTitle counts a command's lines, since a folded notification shows only the first.
func requestTitle(s *scene.Scene) string {
	place, what := s.Call.Dir, "use "+s.Call.Tool
	if s.Repo != nil {
		place = s.Repo.Root
	}
	if lines := strings.Count(strings.TrimSpace(s.Call.Command), "\n") + 1; lines > 1 {
		what = "run " + plain.Count(lines, "line")
	} else if s.Call.Kind == call.Shell {
		what = "run a command"
	}
	return titleOf(fmt.Sprintf("%s: %s asks to %s", filepath.Base(place), s.Call.Agent, what))
}

func requestNotes(s *scene.Scene, v verdict.Verdict) []string {
	const maxReasons = 3
	var notes []string
	for _, m := range v.Matches {
		why := fmt.Sprintf("Why: %s (%s)", m.Reason, m.Rule)
		if m.Action == verdict.Confirm && len(notes) < maxReasons && !slices.Contains(notes, why) {
			notes = append(notes, why)
		}
	}
	return append(notes, "In: "+card.Join(" on ", s.Call.Dir, s.Branch()))
}

// excerptOfCall shows a call's command and every other argument. It leaves out only the agent's own account of a command.
func excerptOfCall(s *scene.Scene) excerpt {
	lines, secrets := []string{indented(s.Call.Command)}, []string(nil)
	gjson.Parse(string(s.Call.Input)).ForEach(func(name, value gjson.Result) bool {
		text := value.Raw
		if value.Type == gjson.String {
			text = value.Str
		}
		switch {
		case s.Call.Command != "" && (text == s.Call.Command || name.Str == "description"):
			return true
		case value.Type == gjson.String && redact.SecretName(name.Str):
			text, secrets = redact.Mark, append(secrets, text)
		case strings.Contains(text, "\n"):
			text = indented("\n" + text)
		}
		lines = append(lines, plain.Line(name.Str)+": "+text)
		return true
	})
	e := excerptOf(card.Join("\n", lines...))
	e.hide(secrets...)
	if e.flaw == "" && slices.ContainsFunc(e.secrets, func(secret string) bool { return actsOn(s, secret) }) {
		e.flaw = concealed
	}
	return e
}

// indented keeps a text's later lines from posing as an argument or a note.
func indented(text string) string {
	return strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n  ")
}

// actsOn reports whether a supposed secret is a program that the call runs or part of a path that it touches.
func actsOn(s *scene.Scene, secret string) bool {
	for _, command := range s.Script.Commands {
		if len(command.Args) > 0 && command.Args[0].Text == secret {
			return true
		}
	}
	return slices.ContainsFunc(s.Files(), func(file scene.File) bool {
		return strings.Contains(file.Path.Text+"/", "/"+strings.Trim(strings.TrimLeft(secret, "~."), "/")+"/") || secret == "/" || secret == "~"
	})
}
