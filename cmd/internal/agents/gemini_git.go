package agents

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
	"mvdan.cc/sh/v3/syntax"

	"gitvow/gate/argv"
	"gitvow/gate/call"
	"gitvow/gate/powershell"
)

// Gemini's shell does not name its session, and empties core.hooksPath through GIT_CONFIG_COUNT. So a line
// that commits is rewritten to set both in GIT_CONFIG_PARAMETERS, which outranks that and leaves the rest alone.

const (
	hooksKey   = "core.hooksPath"
	sessionKey = "gitvow.session"

	exportStart = "export GIT_CONFIG_PARAMETERS="
	exportEnd   = `" $GIT_CONFIG_PARAMETERS"` + "\n"

	powerShellStart = "$env:GIT_CONFIG_PARAMETERS = "
	powerShellEnd   = ` + " $env:GIT_CONFIG_PARAMETERS"` + "\n"
)

// withGitHooks returns a line that runs with hooks. It adds only options to git
// where it can, since an export is one more command for Gemini's own rules to allow.
func withGitHooks(c call.Call, hooks GitHooks) string {
	line, session := c.Command, c.Session
	options := " -c " + hooksKey + "=" + hooks.Dir + " -c " + sessionKey + "=" + session
	inPlace := len(hooks.Commands) > 0 && bashWord(hooks.Dir+session) == hooks.Dir+session
	rewritten := line
	for _, command := range hooks.Commands {
		inPlace = inPlace && strings.HasPrefix(command, "git ") && strings.Count(line, command) == 1
		rewritten = strings.Replace(rewritten, command, "git"+options+strings.TrimPrefix(command, "git"), 1)
	}
	if inPlace {
		return rewritten
	}
	parameters := gitParameter(hooksKey, hooks.Dir) + " " + gitParameter(sessionKey, session)
	if c.Dialect == call.PowerShell {
		return powerShellStart + powershell.Quote(parameters) + powerShellEnd + line
	}
	return exportStart + bashWord(parameters) + exportEnd + line
}

// gitParameter spells a setting for GIT_CONFIG_PARAMETERS, in which git reads only single quotes.
func gitParameter(key, value string) string {
	return argv.SingleQuoted(key + "=" + value)
}

func bashWord(text string) string {
	word, _ := syntax.Quote(text, syntax.LangBash) // it fails only for a NUL, which no path or session holds
	return word
}

// withoutGitHooks undoes withGitHooks.
func withoutGitHooks(line, session string) string {
	for _, around := range [...][2]string{{exportStart, exportEnd}, {powerShellStart, powerShellEnd}} {
		export, rest, found := strings.Cut(line, around[1])
		if found && strings.HasPrefix(export, around[0]) && strings.Contains(export, sessionKey) {
			return rest
		}
	}
	pieces := strings.Split(line, " -c "+sessionKey+"="+session)
	for i, piece := range pieces[:len(pieces)-1] {
		if start := strings.LastIndex(piece, " -c "+hooksKey+"="); start >= 0 {
			pieces[i] = piece[:start]
		}
	}
	return strings.Join(pieces, "")
}

// geminiSession returns the session that withGitHooks has passed on. Git writes 'key=value' or 'key'='value'.
func geminiSession(getenv func(string) string) string {
	_, rest, _ := strings.Cut(getenv("GIT_CONFIG_PARAMETERS"), "'"+sessionKey)
	session, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(rest, "'='"), "="), "'")
	return session
}

// withCommand returns a whole input with another command, since Gemini replaces where its manual says that it merges.
func withCommand(input call.JSON, command string) json.RawMessage {
	out := gjson.AppendJSONString([]byte(`{"command":`), command)
	for name, value := range gjson.Parse(string(input)).ForEach {
		if name.Str != "command" {
			out = append(out, ","+name.Raw+":"+value.Raw...)
		}
	}
	return append(out, '}')
}
