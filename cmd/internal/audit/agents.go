package audit

import (
	"slices"
	"strings"

	"gitvow/gitx"
)

// UnnamedAgent made a commit that has a Gitvow-Session and no other sign of its maker.
const UnnamedAgent = "unnamed agent"

// knownAgents are the identities under which agents author or co-author commits, in
// lower case. An account is a whole email or a GitHub login. Names that people bear are left out.
var knownAgents = []struct {
	agent    string
	accounts []string
	names    []string // prefixes
}{
	{"Claude Code", []string{"noreply@anthropic.com", "claude@anthropic.com", "claude[bot]"}, []string{"claude code", "claude opus", "claude sonnet", "claude haiku"}},
	{"Codex", []string{"noreply@openai.com", "codex@openai.com", "chatgpt-codex-connector[bot]"}, []string{"codex", "openai codex"}},
	{"Copilot", []string{"copilot", "copilot@github.com", "copilot-swe-agent[bot]"}, []string{"copilot", "github copilot"}},
	{"Cursor", []string{"cursoragent@cursor.com", "cursor[bot]"}, []string{"cursor agent"}},
	{"Gemini", []string{"gemini-cli", "gemini-cli[bot]", "gemini-code-assist[bot]"}, []string{"gemini cli", "gemini-cli"}},
	{"Jules", []string{"google-labs-jules[bot]"}, nil},
	{"Devin", []string{"devin-ai-integration[bot]"}, []string{"devin ai"}},
	{"Aider", []string{"aider@aider.chat", "noreply@aider.chat"}, []string{"aider ("}},
	{"OpenHands", []string{"openhands@all-hands.dev"}, []string{"openhands"}},
	{"Amp", []string{"amp@ampcode.com"}, nil},
	{"Factory", []string{"factory-droid[bot]"}, nil},
	{"OpenCode", []string{"noreply@opencode.ai", "opencode-agent[bot]"}, nil},
}

// agentOf returns the agent that authored or co-authored a commit, or "" for a person's.
func agentOf(c *gitx.Commit, session string) string {
	if agent := agentNamed(c.Author); agent != "" {
		return agent
	}
	const key = "co-authored-by:"
	for line := range strings.Lines(c.Message) {
		if line = strings.TrimLeft(line, " \t*-"); len(line) > len(key) && strings.EqualFold(line[:len(key)], key) {
			name, email, _ := strings.Cut(line[len(key):], "<")
			email, _, _ = strings.Cut(email, ">")
			if agent := agentNamed(gitx.Identity{Name: strings.TrimSpace(name), Email: email}); agent != "" {
				return agent
			}
		}
	}
	if session != "" {
		return UnnamedAgent
	}
	return ""
}

func agentNamed(who gitx.Identity) string {
	name, account := strings.ToLower(who.Name), strings.ToLower(who.Email)
	if login, found := githubLogin(account); found {
		account = login
	}
	if strings.HasSuffix(name, " (aider)") {
		return "Aider"
	}
	for _, known := range knownAgents {
		if slices.Contains(known.accounts, account) || slices.ContainsFunc(known.names, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			return known.agent
		}
	}
	return ""
}

// githubLogin returns the login in a private GitHub address, such as 583231+octocat@users.noreply.github.com.
func githubLogin(email string) (string, bool) {
	local, found := strings.CutSuffix(email, "@users.noreply.github.com")
	return local[strings.LastIndexByte(local, '+')+1:], found
}
