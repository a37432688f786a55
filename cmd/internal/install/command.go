package install

import (
	"cmp"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/shell"

	"gitvow/cmd/internal/agents"
	"gitvow/gate/powershell"
)

// marker ends every shell line that gitvow writes into someone else's file.
const marker = "# gitvow"

// The hook gives up by itself after 50 seconds, and must do so before its client
// does: most clients run the call when a hook times out.
const (
	callTimeout = time.Minute
	holdTimeout = 10 * time.Minute // a request may wait for the phone
)

// handler is one hook in a client's settings.
type handler agents.Handler

// matcher returns what selects the calls that matter at an event.
func (c *client) matcher(e agents.EventName) string {
	if e.Moment == agents.AfterTool && c.QuestionTool != "" {
		return c.QuestionTool
	}
	if e.Moment.HasCall() {
		return c.AnyTool
	}
	return ""
}

// handler returns what makes the client run p at an event.
func (c *client) handler(p Program, e agents.EventName) handler {
	if c.Script != nil {
		return handler{Command: string(p), Args: append(c.scriptArgs(p), e.Name)}
	}
	return handler(c.Handler(c.command(p, e)))
}

func (c *client) command(p Program, e agents.EventName) agents.HookCommand {
	args := p.hookArgs("--agent", string(c.Agent), e.Name)
	if c.Spec == agents.Default {
		args = p.hookArgs(e.Name)
	}
	line := p.word() + " " + strings.Join(args, " ")

	// A failure blocks only a tool call: blocking a prompt or the end of a turn would trap the person.
	const complain = "echo " + agents.NotRun + " >&2"
	onFailure := complain + "; exit 1"
	if e.Moment == agents.BeforeTool {
		onFailure = cmp.Or(c.RefuseUnrun, complain) + "; exit 2"
	}
	// With no comment to mark it, the "=" tells a plain line from the Python gitvow's.
	plainArgs := strings.Join(p.hookArgs("--agent="+string(c.Agent), e.Name), " ")
	command := agents.HookCommand{
		Moment: e.Moment, Timeout: callTimeout, Matcher: c.matcher(e), Args: args,
		Line:    line + " " + marker,
		Guarded: line + " || sh -c " + quote(onFailure) + " " + marker, // the inner sh suits login shells such as fish
		Plain:   p.word() + " " + plainArgs,
	}
	command.ByStatus = command.Guarded
	switch e.Moment {
	case agents.BeforeTool:
		// An ordinary refusal comes this way too. The last words are for a hook that was killed: Codex needs some.
		refuse := `command -v "$0" >/dev/null || ` + complain + "; echo The call did not run. >&2; exit 2"
		command.ByStatus = strings.Join([]string{
			line, agents.ByStatusFlag, "|| sh -c", quote(refuse), p.word(), marker,
		}, " ")
	case agents.Permission:
		command.Timeout = holdTimeout
	case agents.SessionEnd:
		command.Timeout = 0 // a longer one would let the hook hold up the client's exit
	}
	hasOwnName := p.name() == fullName || p.name() == smallName
	isBare := p.word() == filepath.ToSlash(string(p))
	if c.windows {
		command.PowerShell = guardedPowerShell(p, args, e.Moment)
		if !isBare {
			command.Plain = p.powerShellCall() + " " + plainArgs
		}
	}
	needsNoShell := isBare || c.windows // there may be no sh there
	if hasOwnName && needsNoShell {
		command.Program = filepath.ToSlash(string(p))
	}
	return command
}

// guardedPowerShell is HookCommand.Guarded for Windows PowerShell 5.1, which has no "||", and later ones.
func guardedPowerShell(p Program, args []string, moment agents.Moment) string {
	fail := func(why string) string {
		status := "1"
		if moment == agents.BeforeTool {
			status = "2"
		}
		return "{ [Console]::Error.WriteLine('" + why + "'); exit " + status + " }"
	}
	return "try { " + p.powerShellCall() + " " + strings.Join(args, " ") + " } catch " + fail(agents.NotRun) +
		"; if ($LASTEXITCODE) " + fail("gitvow stopped.") + " " + marker
}

func (p Program) powerShellCall() string { return "& " + powershell.Quote(filepath.ToSlash(string(p))) }

// powerShellWords reads a line that starts with a powerShellCall, and returns nil for any other.
func powerShellWords(line string) []string {
	code, _, _ := strings.Cut(strings.TrimPrefix(line, "try { "), " } catch ")
	if !strings.HasPrefix(code, "& '") {
		return nil
	}
	script, err := powershell.Parse(code)
	if err != nil || len(script.Quoted) == 0 {
		return nil
	}
	program := script.Quoted[0]
	_, args, _ := strings.Cut(code[program.End:], " ")
	return append([]string{program.Value}, strings.Fields(args)...)
}

// line returns the handler's shell command, or its program in the exec form.
func (h handler) line() string { return cmp.Or(h.Command, h.Bash, h.PowerShell) }

// words returns the program that a handler starts with, and its arguments.
func (h handler) words() []string {
	if h.Args != nil {
		return append([]string{h.Command}, h.Args...)
	}
	if words := powerShellWords(h.line()); words != nil {
		return words
	}
	line, _, _ := strings.Cut(strings.TrimSuffix(h.line(), marker), " || ")
	words, _ := shell.Fields(line, func(string) string { return "" }) // what is not plain words is not ours
	return words
}

func (h handler) program() Program {
	if words := h.words(); len(words) > 0 {
		return Program(filepath.FromSlash(words[0]))
	}
	return ""
}

// ours reports whether a handler runs this gitvow's hook, as install or a person wrote it.
func (h handler) ours() bool {
	name := h.program().name()
	runsFullHook := name == fullName && slices.Index(h.words(), "hook") == 1 && !h.python()
	isPlain := slices.ContainsFunc(h.words(), namesAgent) && slices.Index(h.words(), "hook") == 1
	return runsFullHook || isPlain || name == smallName || strings.HasSuffix(h.line(), " "+marker)
}

// namesAgent reports whether a word is the option by which a plain line of gitvow's names its client.
func namesAgent(word string) bool {
	return slices.ContainsFunc(agents.ClientNames(), func(name string) bool { return word == "--agent="+name })
}

// current reports whether a handler is just what install would write for p.
func (c *client) current(at registered, p Program) bool {
	return slices.ContainsFunc(c.Events, func(e agents.EventName) bool {
		return e.Name == at.event && c.matcher(e) == at.matcher && c.same(at.handler, c.handler(p, e))
	})
}

// works reports whether a handler is current, or is what an earlier release wrote for p. That
// ran the hook after every tool, and did nothing about a shell that prints as it starts.
func (c *client) works(at registered, p Program) bool {
	if c.current(at, p) {
		return true
	}
	return c.Script == nil && slices.ContainsFunc(c.Events, func(e agents.EventName) bool {
		command, matcher := c.command(p, e), ""
		if e.Moment.HasCall() {
			matcher = c.AnyTool
		}
		command.ByStatus, command.Matcher = command.Guarded, matcher
		earlier := handler(c.Handler(command))
		earlier.Env = nil
		return e.Name == at.event && matcher == at.matcher && c.same(at.handler, earlier)
	})
}

func (c *client) same(found, wanted handler) bool {
	if !c.windows {
		found.PowerShell = "" // a teammate's install may have added it to a tracked file
	}
	return reflect.DeepEqual(found, wanted)
}
