package agents

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"gitvow/gate/call"
)

// Gemini's shell does not name its session, and empties core.hooksPath through GIT_CONFIG_COUNT. So a line
// that commits is rewritten to set both in GIT_CONFIG_PARAMETERS, which outranks that and leaves the rest alone.

const (
	hooksKey   = "core.hooksPath"
	sessionKey = "gitvow.session"

	exportStart = `export GIT_CONFIG_PARAMETERS="'` + hooksKey + "="
	exportEnd   = ` $GIT_CONFIG_PARAMETERS"` + "\n"
)

// withGitHooks returns a line that runs with hooks. It adds only options to git
// where it can, since an export is one more command for Gemini's own rules to allow.
func withGitHooks(line, session string, hooks GitHooks) string {
	options := " -c " + hooksKey + "=" + hooks.Dir + " -c " + sessionKey + "=" + session
	inPlace := len(hooks.Commands) > 0 && !strings.ContainsFunc(hooks.Dir+session, needsQuotes)
	rewritten := line
	for _, command := range hooks.Commands {
		inPlace = inPlace && strings.HasPrefix(command, "git ") && strings.Count(line, command) == 1
		rewritten = strings.Replace(rewritten, command, "git"+options+strings.TrimPrefix(command, "git"), 1)
	}
	if inPlace {
		return rewritten
	}
	quote := strings.NewReplacer("'", `'\\''`, `\`, `\\`, `"`, `\"`, `$`, `\$`, "`", "\\`").Replace // for git, then for the shell
	return exportStart + quote(hooks.Dir) + "' '" + sessionKey + "=" + quote(session) + "'" + exportEnd + line
}

func needsQuotes(r rune) bool {
	return !strings.ContainsRune("/._-", r) && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
}

// withoutGitHooks undoes withGitHooks.
func withoutGitHooks(line, session string) string {
	if _, rest, ok := strings.Cut(line, exportEnd); ok && strings.HasPrefix(line, exportStart) {
		return rest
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
