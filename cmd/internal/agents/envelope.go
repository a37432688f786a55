package agents

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gitvow/cmd/internal/process"
	"gitvow/gate/applypatch"
	"gitvow/gate/call"
)

// envelope reads the members that Claude Code's format has at every event, and that the other clients have borrowed.
func envelope(client *Spec, name string, fields object) (event Event, err error) {
	event = Event{
		Name: cmp.Or(name, fields.text("hook_event_name")),
		ID:   fields.text("tool_use_id"),
		Call: client.own(call.Call{Session: fields.text("session_id")}),
	}
	if event.Name == "" {
		return Event{}, errors.New(`it has no "hook_event_name"`)
	}
	if id := fields.text("agent_id"); id != "" {
		event.Subagent = &Subagent{Agent: client.Agent, ID: id}
	}
	moment, known := client.Moment(event.Name)
	event.Moment = moment
	if !known {
		// Taking it for a new event would let the call run.
		if slices.ContainsFunc(Clients(), func(other *Spec) bool { return other.Events[0].Name == event.Name }) {
			return Event{}, fmt.Errorf("%s is another client's event", event.Name)
		}
		event.Moment = Irrelevant // newer clients keep adding events
	}
	event.Call.Dir, err = fields.directory("cwd")
	return event, err
}

// HasCall reports whether the moment is about one use of a tool.
func (m Moment) HasCall() bool { return m == BeforeTool || m == AfterTool || m == Permission }

// readCall reads tool_name and tool_input, and has a client's own table say what they mean.
func readCall(c *call.Call, fields object, table func(*call.Call, object) error) (err error) {
	if c.Tool, err = fields.require("tool_name"); err != nil {
		return err
	}
	input := fields.get("tool_input")
	if !input.IsObject() {
		return errors.New(`"tool_input" is missing or is not an object`)
	}
	c.Input = call.JSON(input.Raw)
	if err := table(c, objectOf(input)); err != nil {
		return fmt.Errorf("in the input of %s, %w", c.Tool, err)
	}
	return nil
}

// The functions named as… give a call its kind, and the tool's name in Claude Code, which policies go by.

func asShell(c *call.Call, input object) (err error) {
	c.Kind, c.Tool = call.Shell, "Bash"
	c.Command, err = input.require("command")
	return err
}

func asEdit(c *call.Call, tool string, input object, pathName, before, after string) error {
	path, err := input.require(pathName)
	c.Kind, c.Tool, c.Files = call.Edit, tool, call.File{Path: path, Old: before, New: after}.Spellings()
	return err
}

func asPatch(c *call.Call, patch string) error {
	c.Kind, c.Tool, c.Files = call.Edit, "Edit", applypatch.Files(patch)
	if len(c.Files) == 0 {
		return errors.New("the patch names no file; each starts with a line such as '*** Update File: PATH'")
	}
	return nil
}

// patchInput is the input of a tool that takes a patch as a bare string.
func patchInput(patch string) call.JSON {
	return call.JSON(append(gjson.AppendJSONString([]byte(`{"patch":`), patch), '}'))
}

func asUnseen(c *call.Call, what string) { c.Kind, c.Command = call.Unseen, strings.TrimSpace(what) }

func asRead(c *call.Call, tool string, paths ...string) {
	c.Kind, c.Tool = call.Read, tool
	for _, path := range paths {
		c.Files = append(c.Files, call.File{Path: cmp.Or(path, ".")})
	}
}

func asMCP(c *call.Call, server, tool string) {
	c.Kind, c.Tool, c.BareTool = call.MCP, "mcp__"+server+"__"+tool, tool
}

// asOther is for a tool that no table knows, which is an MCP tool if it is named as Claude Code names them.
func asOther(c *call.Call) {
	c.Kind = call.Other
	if bare, ok := call.BareTool(c.Tool); ok {
		c.Kind, c.BareTool = call.MCP, bare
	}
}

// asPrefixedMCP is asOther for a client that names an MCP tool mcp_SERVER_TOOL.
func asPrefixedMCP(c *call.Call) {
	c.Kind = call.Other
	if name, ok := strings.CutPrefix(c.Tool, "mcp_"); ok {
		server, tool, _ := strings.Cut(name, "_")
		asMCP(c, server, tool)
	}
}

// moveTo makes dir, which may be relative or empty, the directory in which a call runs.
func moveTo(c *call.Call, dir string) {
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(c.Dir, dir)
	}
	c.Dir = filepath.Clean(dir)
}

// clientProcess returns the nearest process above this one that runs any of some clients, by itself or under Node.
func clientProcess(among ...call.Agent) (process.Process, call.Agent) {
	for p := range process.Ancestors {
		for i, arg := range p.Args {
			name := strings.TrimSuffix(filepath.Base(arg), ".js")
			if slices.Contains(among, call.Agent(name)) {
				return p, call.Agent(name)
			}
			isNode := i == 0 && strings.HasPrefix(name, "node")
			isOption := i > 0 && strings.HasPrefix(arg, "-")
			if !isNode && !isOption {
				break
			}
		}
	}
	return process.Process{}, ""
}

// codeBlock keeps a client that renders Markdown from changing what a person reads.
func codeBlock(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + "diff\n" + text + "\n" + fence
}
