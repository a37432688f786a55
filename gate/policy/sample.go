package policy

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gitvow/gate/call"
)

// Sample is a call as a person describes it, in a policy's tests or to "gitvow check".
// One of Command, Path, Read, URL and MCP is set. Tool names the tool, where it is not the usual one or none of those is set.
type Sample struct {
	Command, Path, Read, URL, MCP, Tool string
	// Input is an object with the tool's arguments. If empty, it holds what the other field implies.
	Input call.JSON
}

// ErrNotOneCall reports a Sample that describes no call, or several.
var ErrNotOneCall = errors.New("describe exactly one call")

// Call returns the call as Claude Code would make it, without a directory or time.
func (s Sample) Call() (call.Call, error) {
	given := slices.DeleteFunc([]string{s.Command, s.Path, s.Read, s.URL, s.MCP}, func(field string) bool { return field == "" })
	none := len(given) == 0 && s.Tool == ""
	if none || len(given) > 1 {
		return call.Call{}, ErrNotOneCall
	}
	var c call.Call
	switch {
	case s.Command != "":
		c = call.Call{Kind: call.Shell, Tool: "Bash", Command: s.Command, Input: object("command", s.Command)}
		c.Dialect = call.DialectOf(s.Tool)
	case s.Path != "":
		input := gjson.Parse(string(s.Input))
		file := call.File{Path: s.Path, Old: input.Get("old_string").Str, New: cmp.Or(input.Get("new_string").Str, input.Get("content").Str)}
		c = call.Call{Kind: call.Edit, Tool: "Edit", Files: []call.File{file}, Input: object("file_path", s.Path)}
	case s.Read != "":
		c = call.Call{Kind: call.Read, Tool: "Read", Files: []call.File{{Path: s.Read}}, Input: object("file_path", s.Read)}
	case s.URL != "":
		c = call.Call{Kind: call.Fetch, Tool: "WebFetch", URL: s.URL, Input: object("url", s.URL)}
	case s.MCP != "" || strings.HasPrefix(s.Tool, "mcp__"):
		name := cmp.Or(s.MCP, s.Tool)
		bare, _ := call.BareTool(name)
		c = call.Call{Kind: call.MCP, Tool: name, BareTool: cmp.Or(bare, name)}
	case slices.Contains([]string{"Bash", "Monitor", "Edit", "MultiEdit", "Write", "NotebookEdit", "Read", "WebFetch"}, s.Tool):
		return c, ErrNotOneCall // these are nothing without their command, path or address
	case s.Tool == "AskUserQuestion":
		c.Kind = call.Question
	default:
		c.Kind = call.Other
	}
	c.Agent, c.Tool, c.Input = call.Claude, cmp.Or(s.Tool, c.Tool), cmp.Or(s.Input, c.Input, "{}")
	return c, nil
}

func object(key, value string) call.JSON {
	return call.JSON(`{"` + key + `":` + string(gjson.AppendJSONString(nil, value)) + "}")
}

func (s Sample) String() string {
	switch {
	case s.Path != "":
		return "edit " + s.Path
	case s.Read != "":
		return "read " + s.Read
	case s.URL != "":
		return "fetch " + s.URL
	}
	return strings.TrimSpace(cmp.Or(s.Command, s.MCP, s.Tool) + " " + string(s.Input))
}
