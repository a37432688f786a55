package audit

import (
	"slices"
	"strings"

	"gitvow/findings"
	"gitvow/gate/policy"
	"gitvow/gitx"
)

// standard is what an answer must meet, apart from covering its change.
type standard struct {
	authorities   policy.Authorities
	production    string // the target, if it is a production branch
	allowUnsealed bool
}

func (r Request) standard() standard {
	s := standard{authorities: r.Policy.Decisions.Authorities, allowUnsealed: r.AllowUnsealed}
	target := r.Target
	for _, prefix := range [...]string{"refs/heads/", "refs/remotes/", "origin/"} {
		target = strings.TrimPrefix(target, prefix)
	}
	if slices.Contains(r.Policy.Decisions.ProductionBranches, target) {
		s.production = target
	}
	return s
}

// statusOf returns the status that a decision gives to a change that it is about.
func (s standard) statusOf(d *Decision) Status {
	switch {
	case d.Choice == findings.Open:
		return Open
	case d.Choice == findings.Observed:
		return Observed
	case d.Choice == findings.Decline:
		return Declined
	case d.Choice == findings.Refer:
		return Referred
	case d.Broken:
		return Stale
	case d.Seal == nil && !s.allowUnsealed:
		return Unsealed
	case !s.authorised(d):
		return NoAuthority
	case !s.inScope(d.Scope):
		return OutOfScope
	}
	return Accepted
}

// statusOfCommand is statusOf for a command, which any answer settles because it has already run.
func (s standard) statusOfCommand(d *Decision) Status {
	switch {
	case d.Choice != findings.Accept:
		return Answered
	case d.Seal == nil && !s.allowUnsealed:
		return Unsealed
	}
	return Accepted
}

// authorised reports whether whoever gave an answer is an authority. That is
// the git identity behind the name where the commit still shows it, and the
// commit's author for an answer given in someone else's name.
func (s standard) authorised(d *Decision) bool {
	if len(s.authorities) == 0 {
		return true
	}
	if d.Answer().Via == findings.ViaRelayed {
		return s.authorities.Admit(d.Commit.Author.Email, d.Commit.Author.Name)
	}
	for _, person := range [...]gitx.Identity{d.Commit.Author, d.Commit.Committer} {
		if strings.EqualFold(findings.Who(person), d.By) {
			return s.authorities.Admit(person.Email, person.Name)
		}
	}
	return s.authorities.Admit(d.By)
}

func (s standard) inScope(scope string) bool {
	return s.production == "" || scope == "" || slices.ContainsFunc(strings.Split(scope, ","), func(place string) bool {
		return place == s.production || strings.EqualFold(place, "production") || strings.EqualFold(place, "prod")
	})
}
