package audit

import (
	"slices"
	"strings"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/forge"
	"gitvow/findings"
	"gitvow/gitx"
)

// objectionTo returns why a reviewer cannot approve an item, whatever they saw, or "".
func (p *proposal) objectionTo(review forge.Review, item *Item) Objection {
	isLogin := func(login string) bool { return strings.EqualFold(login, review.Login) }
	isReviewer := func(who gitx.Identity) bool { return p.isLoginOf(review.Login, who) }
	gave := func(d *Decision) bool {
		people := append(p.writers(d.Commit), d.Commit.Committer)
		named := slices.ContainsFunc(people, func(who gitx.Identity) bool {
			return strings.EqualFold(findings.Who(who), d.By) && isReviewer(who)
		})
		relayed := d.Answer().Via == findings.ViaRelayed && isReviewer(d.Commit.Author)
		theirs := named || relayed || isLogin(d.By)
		return theirs && d.Choice == findings.Accept
	}
	wrote := slices.ContainsFunc(p.writers(item.Commit), isReviewer)
	byAgent := agents.CommittingAs(item.Commit.Author) != nil
	switch {
	case review.Bot || agents.IsBotLogin(review.Login):
		return ByBot
	case p.openedBy(review.Login):
		return ByOpener
	case byAgent && wrote, slices.ContainsFunc(p.pull.Requesters, isLogin): // an agent names who asked as its co-author
		return ByRequester
	case p.Independent && wrote:
		return ByWriter
	case p.Independent && slices.ContainsFunc(item.Answers, gave):
		return ByAnswerer
	}
	return ""
}

// openedBy reports whether the pull request is a login's own. Bare reviews do not say, so there it is
// whoever wrote the last commit, other than a merge: a reviewer may have brought the branch up to date.
func (p *proposal) openedBy(login string) bool {
	if p.pull.Number != 0 {
		return strings.EqualFold(login, p.pull.Author)
	}
	at := slices.IndexFunc(p.commits, func(c *gitx.Commit) bool { return len(c.Parents) < 2 })
	return len(p.commits) > 0 && p.isLoginOf(login, p.commits[max(at, 0)].Author)
}

// writers returns a commit's author and co-authors.
func (p *proposal) writers(commit *Commit) []gitx.Identity {
	people := []gitx.Identity{commit.Author}
	if c := p.byID[commit.ID]; c != nil {
		people = append(people, coAuthors(c)...)
	}
	return people
}

func (p *proposal) isLoginOf(login string, who gitx.Identity) bool {
	names := []string{
		p.pull.Logins[strings.ToLower(who.Email)],
		findings.Who(who), who.Email, who.Name, findings.Word(who.Name), agents.Account(who),
	}
	return slices.ContainsFunc(names, func(name string) bool {
		return strings.EqualFold(strings.TrimPrefix(login, "@"), name)
	})
}

func (p *proposal) isAuthority(login string) bool { return p.Policy.Decisions.Authorities.Admit(login) }
