package journal

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"gitvow/findings/plain"
	"gitvow/findings/redact"
	"gitvow/gate/call"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
)

// version is the format of the lines that this release writes.
const version = 1

// opening starts every line, and can stand nowhere else in one.
const opening = `{"v":`

// Limits that bound a line.
const (
	commandMax = 16 << 10
	nameMax    = 1 << 10
	listMax    = 64
)

// Entry is one logged call. Its JSON names are those of the stored line.
type Entry struct {
	Time    time.Time  `json:"time"`
	Agent   call.Agent `json:"agent,omitempty"`
	Session string     `json:"session,omitempty"`
	Dir     string     `json:"cwd"`
	Repo    string     `json:"repo,omitempty"` // the top of the worktree
	Branch  string     `json:"branch,omitempty"`

	Kind     call.Kind    `json:"kind"`
	Tool     string       `json:"tool"`
	BareTool string       `json:"bare_tool,omitempty"`
	Command  string       `json:"command,omitempty"`
	Dialect  call.Dialect `json:"shell,omitempty"`
	Paths    []string     `json:"paths,omitempty"`
	URL      string       `json:"url,omitempty"`
	// Input is the tool's arguments, less a shell tool's command.
	Input call.JSON `json:"input,omitempty"`

	Verdict verdict.Action `json:"verdict"` // as verdict.Verdict.Outcome gives it
	Rules   []Rule         `json:"rules,omitempty"`

	// Redacted and Omitted say that the command or URL, and the Input, are not whole.
	Redacted bool `json:"redacted,omitempty"`
	Omitted  bool `json:"omitted,omitempty"`
	// Clipped says that the call was too big to keep, and cannot be judged again.
	Clipped bool `json:"clipped,omitempty"`
}

// Rule is a rule that matched a logged call.
type Rule struct {
	Name   string         `json:"rule"`
	Action verdict.Action `json:"action"`
	Layer  verdict.Layer  `json:"layer"`
}

// RuleName returns a rule's name as the log keeps it. An unnamed rule goes by its pattern, which may hold a secret.
func RuleName(name string) string { return plain.Clip(redact.Text(name), nameMax) }

// Rules returns the distinct rules among matches, as the log keeps them.
func Rules(matches []verdict.Match) []Rule {
	var rules []Rule
	for _, match := range matches {
		rule := Rule{RuleName(match.Rule), match.Action, match.Layer}
		if len(rules) < listMax && !slices.Contains(rules, rule) {
			rules = append(rules, rule)
		}
	}
	return rules
}

// CommandOf returns a call's command as it may be stored: without secrets and the contents of files.
func CommandOf(s *scene.Scene) string {
	return withoutBareSecrets(withoutKnownSecrets(withoutStrings(s.Call.Command, s.Script)), s)
}

// ShownCommandOf is CommandOf for a person who is to judge the call, and so needs what it writes or runs.
func ShownCommandOf(s *scene.Scene) string { return withoutBareSecrets(redact.Text(s.Call.Command), s) }

func entryOf(s *scene.Scene, v verdict.Verdict) Entry {
	c := s.Call
	e := Entry{Time: c.Time, Agent: c.Agent, Kind: c.Kind, Branch: s.Branch(), Verdict: v.Outcome(), Rules: Rules(v.Matches)}
	clip := func(text string, limit int) string {
		e.Clipped = e.Clipped || len(text) > limit
		return plain.Clip(text, limit)
	}
	if s.Repo != nil {
		e.Repo = s.Repo.Root
	}
	e.Session, e.Dir = clip(c.Session, nameMax), clip(c.Dir, commandMax)
	e.Dialect = c.Dialect
	e.Tool, e.BareTool = clip(c.Tool, nameMax), clip(c.BareTool, nameMax)
	e.Command = clip(CommandOf(s), commandMax)
	e.URL = clip(redact.Text(c.URL), commandMax)
	e.Redacted = e.Command != c.Command || e.URL != c.URL
	for _, file := range c.Files[:min(len(c.Files), listMax)] {
		e.Paths = append(e.Paths, clip(file.Path, nameMax))
	}
	e.Clipped = e.Clipped || len(c.Files) > listMax
	e.Input, e.Omitted = InputOf(s)
	return e
}

// Call returns the call again, as far as the log has it.
func (e Entry) Call() call.Call {
	c := call.Call{
		Agent: e.Agent, Session: e.Session, Time: e.Time.Local(), Dir: e.Dir,
		Kind: e.Kind, Tool: e.Tool, BareTool: e.BareTool, Input: cmp.Or(e.Input, "{}"),
		Command: e.Command, Dialect: e.Dialect, URL: e.URL,
	}
	if e.Kind == call.Shell {
		members := strings.TrimSuffix(string(c.Input), "}")
		if members != "{" {
			members += ","
		}
		c.Input = call.JSON(append(gjson.AppendJSONString([]byte(members+`"`+commandKey+`":`), e.Command), '}'))
	}
	for _, path := range e.Paths {
		c.Files = append(c.Files, call.File{Path: path})
	}
	return c
}

// line encodes an entry by hand, since reflection would cost every hook call more than judging it does.
func (e Entry) line() []byte {
	out := strconv.AppendInt(append(make([]byte, 0, 512+len(e.Command)), opening...), version, 10)
	member := func(name, text string) {
		if text != "" {
			out = gjson.AppendJSONString(append(out, `,"`+name+`":`...), text)
		}
	}
	flag := func(name string, set bool) {
		if set {
			out = append(out, `,"`+name+`":true`...)
		}
	}
	member("time", e.Time.UTC().Format("2006-01-02T15:04:05.000Z"))
	member("agent", string(e.Agent))
	member("session", e.Session)
	member("cwd", e.Dir)
	member("repo", e.Repo)
	member("branch", e.Branch)
	member("kind", string(e.Kind))
	member("tool", e.Tool)
	member("bare_tool", e.BareTool)
	member("command", e.Command)
	if e.Dialect != call.Bash {
		member("shell", e.Dialect.String())
	}
	out = appendList(out, "paths", e.Paths, gjson.AppendJSONString)
	member("url", e.URL)
	member("input", string(e.Input))
	member("verdict", e.Verdict.String())
	out = appendList(out, "rules", e.Rules, appendRule)
	flag("redacted", e.Redacted)
	flag("omitted", e.Omitted)
	flag("clipped", e.Clipped)
	return append(out, "}\n"...)
}

func appendList[T any](out []byte, name string, items []T, appendItem func([]byte, T) []byte) []byte {
	if len(items) == 0 {
		return out
	}
	out = append(out, `,"`+name+`":[`...)
	for _, item := range items {
		out = append(appendItem(out, item), ',')
	}
	return append(out[:len(out)-1], ']')
}

func appendRule(out []byte, rule Rule) []byte {
	out = gjson.AppendJSONString(append(out, `{"rule":`...), rule.Name)
	return append(out, `,"action":"`+rule.Action.String()+`","layer":"`+string(rule.Layer)+`"}`...)
}

// parse reads one line, and returns its format version, or 0 if it is damaged.
func parse(line string) (e Entry, format int64) {
	if !strings.HasPrefix(line, opening) || !gjson.Valid(line) {
		return e, 0
	}
	for name, value := range gjson.Parse(line).ForEach {
		if name.Str == "v" {
			format = value.Int()
		} else if e.set(name.Str, value) != nil && format == version {
			return e, 0
		}
	}
	return e, format
}

func (e *Entry) set(name string, value gjson.Result) (err error) {
	switch name {
	case "time":
		e.Time, err = time.Parse(time.RFC3339, value.Str)
	case "agent":
		e.Agent = call.Agent(value.Str)
	case "session":
		e.Session = value.Str
	case "cwd":
		e.Dir = value.Str
	case "repo":
		e.Repo = value.Str
	case "branch":
		e.Branch = value.Str
	case "kind":
		e.Kind = call.Kind(value.Str)
	case "tool":
		e.Tool = value.Str
	case "bare_tool":
		e.BareTool = value.Str
	case "command":
		e.Command = value.Str
	case "shell":
		err = e.Dialect.UnmarshalText([]byte(value.Str))
	case "paths":
		for _, path := range value.ForEach {
			e.Paths = append(e.Paths, path.Str)
		}
	case "url":
		e.URL = value.Str
	case "input":
		e.Input = call.JSON(value.Str)
	case "verdict":
		err = e.Verdict.UnmarshalText([]byte(value.Str))
	case "rules":
		for _, stored := range value.ForEach {
			rule := Rule{Name: stored.Get("rule").Str, Layer: verdict.Layer(stored.Get("layer").Str)}
			err = cmp.Or(err, rule.Action.UnmarshalText([]byte(stored.Get("action").Str)))
			e.Rules = append(e.Rules, rule)
		}
	case "redacted":
		e.Redacted = value.Bool()
	case "omitted":
		e.Omitted = value.Bool()
	case "clipped":
		e.Clipped = value.Bool()
	}
	return err
}
