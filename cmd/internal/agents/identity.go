package agents

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"gitvow/gitx"
)

// CommittingAs returns the agent that commits under a git identity, or nil.
func CommittingAs(who gitx.Identity) *Spec {
	name, account := strings.ToLower(who.Name), Account(who)
	matches := func(pattern string) bool {
		if suffix, found := strings.CutPrefix(pattern, "*"); found {
			return strings.HasSuffix(name, suffix)
		}
		prefix := strings.TrimSuffix(pattern, "*")
		rest, found := strings.CutPrefix(name, prefix)
		endsInWord := unicode.IsLetter(rune(prefix[len(prefix)-1]))
		goesOn := endsInWord && strings.IndexFunc(rest, unicode.IsLetter) == 0 // as Devin Aiken does after "devin ai"
		return found && !goesOn
	}
	for _, spec := range specs {
		if slices.Contains(spec.Accounts, account) || slices.ContainsFunc(spec.Names, matches) {
			return spec
		}
	}
	return nil
}

// IsBot reports whether a git identity is an agent's, or that of any other app on a forge.
func IsBot(who gitx.Identity) bool {
	const app = "[bot]"
	return strings.HasSuffix(who.Name, app) || strings.HasSuffix(Account(who), app) || CommittingAs(who) != nil
}

// IsBotLogin reports whether a login on a forge is an app's. Some of GitHub's listings leave out the "[bot]".
func IsBotLogin(login string) bool {
	login = strings.ToLower(strings.TrimPrefix(login, "@"))
	apps := []string{"github-actions", "dependabot", "copilot-pull-request-reviewer", "copilot-swe-agent"}
	return slices.Contains(apps, login) || IsBot(gitx.Identity{Email: login})
}

// BotOf returns the name of the bot under whose identity a commit was made, or "". Any app counts as the author,
// but only an agent as the committer: a merge queue or a backport bot commits what a person wrote and answered.
func BotOf(c *gitx.Commit) string {
	switch {
	case IsBot(c.Author):
		return cmp.Or(c.Author.Name, c.Author.Email)
	case CommittingAs(c.Committer) != nil:
		return cmp.Or(c.Committer.Name, c.Committer.Email)
	}
	return ""
}

// Account returns an identity's email in lower case or, for a private
// GitHub address such as 583231+octocat@users.noreply.github.com, its login.
func Account(who gitx.Identity) string {
	email := strings.ToLower(who.Email)
	if local, private := strings.CutSuffix(email, "@users.noreply.github.com"); private {
		return local[strings.LastIndexByte(local, '+')+1:]
	}
	return email
}

// Maker is what reports call the agent that made a commit.
func (s *Spec) Maker() string { return cmp.Or(s.Brand, s.Title) }

// AsBot is InShell for an agent that sets no marker, and shows only in the git identity that it works under.
func AsBot(who gitx.Identity) (Shell, bool) {
	if spec := CommittingAs(who); spec != nil {
		return Shell{Agent: spec.Agent}, true
	}
	if IsBot(who) {
		return Shell{Agent: UnknownAgent}, true
	}
	return Shell{}, false
}
