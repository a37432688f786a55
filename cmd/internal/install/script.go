package install

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"gitvow/cmd/internal/agents"
)

// Some clients load a JavaScript file, which is gitvow's from top to bottom. Here it is read as
// if it were settings with a handler for each event, so that the rest of the package treats it alike.

const (
	scriptHeader = "// Written by 'gitvow install', and removed by 'gitvow uninstall'. Changes to it are lost.\n"
	// scriptCommand starts the line with the hook's program and arguments, and pythonCommand the Python gitvow's.
	scriptCommand = "const command = "
	pythonCommand = "const GITVOW_HOOK = "
)

func (c *client) scriptArgs(p Program) []string { return p.hookArgs("--agent=" + string(c.Agent)) }

func (c *client) script(p Program) []byte {
	command := append([]string{string(p)}, c.scriptArgs(p)...)
	return fmt.Appendf(nil, "%s%s%s;\nconst notRun = %s;\n%s%s",
		scriptHeader, scriptCommand, encode(command), encode(agents.NotRun), agents.SharedScript, *c.Script)
}

// isScript reports whether content is the script for p. Git may have changed its line endings.
func (c *client) isScript(content []byte, p Program) bool {
	unix := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
	return bytes.Equal(unix(content), unix(c.script(p)))
}

func (c *client) scriptEdit(path string, p Program) edit {
	strip := func(content []byte) ([]byte, error) { return c.without(path, content, handler.ours) }
	return edit{
		path: path, perm: 0o644, strip: strip,
		add: func(content []byte) ([]byte, error) {
			if c.isScript(content, p) {
				return content, nil
			}
			if others, _ := strip(content); len(others) > 0 {
				return nil, problem{path + " is not gitvow's plugin", "Move that file away, and try again."}
			}
			return c.script(p), nil
		},
	}
}

func (c *client) scriptHandlers(path string, match func(handler) bool) ([]registered, error) {
	content, _, err := read(path)
	return slices.DeleteFunc(c.handlersOfScript(content), func(at registered) bool { return !match(at.handler) }), err
}

func (c *client) handlersOfScript(content []byte) []registered {
	var command []string
	var pythons string
	for line := range strings.Lines(string(content)) {
		line = strings.TrimSuffix(strings.TrimSpace(line), ";")
		// A value of another shape is someone else's, and stays empty.
		if value, found := strings.CutPrefix(line, scriptCommand); found {
			_ = json.Unmarshal([]byte(value), &command)
		} else if value, found := strings.CutPrefix(line, pythonCommand); found {
			_ = json.Unmarshal([]byte(value), &pythons)
		}
	}
	var found []registered
	for _, e := range c.Events {
		h := handler{Command: pythons + " " + e.Name}
		if len(command) > 0 {
			h = handler{Command: command[0], Args: append(slices.Clone(command[1:]), e.Name)}
		}
		found = append(found, registered{handler: h, event: e.Name})
	}
	return found
}
