package render

import (
	"io"
	"slices"
	"strings"

	"gitvow/card"
	"gitvow/cmd/internal/audit"
	"gitvow/findings/plain"
)

// Verification prints each exception with the way to settle it, and then the verdict.
func Verification(out io.Writer, r Report) error {
	s := screenOf(out)
	exceptions := r.Exceptions()
	s.items(r, exceptions, true)
	s.line()
	s.verdict(r, len(exceptions))
	answerable := slices.ContainsFunc(exceptions, func(item *audit.Item) bool {
		return item.Status != audit.NotIndependent && !card.AddsSecret(*item.Finding)
	})
	if len(exceptions) > 1 && answerable && !r.ForAgent {
		s.line("To answer them on one card: ", s.accent.on("gitvow review --base "+quote(r.BaseName)))
	}
	return s.Flush()
}

// why explains an exception, and why each approval that it has does not settle it.
func (r Report) why(item *audit.Item) string {
	sentences := []string{r.whyUnanswered(item)}
	if item.Status == audit.Declined && len(item.Approvals) > 0 {
		sentences = append(sentences, "An approval does not overrule that.")
	}
	for _, passed := range item.PassedOver {
		sentences = append(sentences,
			"The approval by "+plain.Line(passed.Login)+" does not count, because "+string(passed.Why)+".")
	}
	return strings.Join(sentences, " ")
}

// whyUnanswered gives the particulars that an exception's status lacks.
func (r Report) whyUnanswered(item *audit.Item) string {
	switch {
	case item.Status == audit.NoAuthority:
		return "Only these may accept: " + plain.Line(r.Authorities.String()) + "."
	case item.Status == audit.OutOfScope:
		return "That scope does not cover " + plain.Line(r.Target) + ", a production branch."
	case item.BotAnswer != nil && item.Answer() == nil:
		commit := item.BotAnswer.Commit
		return "The answer in " + commit.ID.Short() + " does not count, because a bot made that commit (" +
			plain.Line(commit.Bot) + ")."
	case item.Seal() == audit.SealBroken:
		return "The decision line or its seal was edited, and they no longer match."
	}
	return item.Status.Meaning()
}

// remedy says who can settle an exception, and with which command if one does.
func (r Report) remedy(item *audit.Item) (advice, command string) {
	wantsOnlyApproval := item.Status == audit.NotIndependent
	if card.AddsSecret(*item.Finding) && !wantsOnlyApproval {
		return "Rotate the key, and rewrite the branch without it. " +
			"Only if it is no real key, a person can answer with 'gitvow revisit'.", ""
	}
	if wantsOnlyApproval {
		advice = "Have it approved by a person who did not write it, answer for it or ask an agent for it"
		if !r.WithReviews {
			advice += ", and pass what 'gitvow approvals' prints to --approvals"
		}
		return advice + ".", ""
	}
	if r.ForAgent {
		return "Only a person can settle it. To put it to them, run the same command with --ask.", ""
	}
	command = "gitvow revisit " + item.Commit.ID.Short() + " accept --finding " + quote(item.Finding.Text)
	switch item.Status {
	case audit.NoAuthority:
		advice = "One of them runs:"
	case audit.OutOfScope:
		advice = "To accept it for production:"
	case audit.Unsealed:
		advice = "Pass --allow-unsealed, or accept it again:"
	case audit.Declined:
		advice = "Undo the change, or accept it after all:"
	default:
		advice = "To accept it:"
	}
	if r.WithReviews && r.History == nil && item.Approvable() {
		reviewer := "a reviewer"
		if len(r.Authorities) > 0 {
			reviewer = "one of " + plain.Line(r.Authorities.String())
		}
		advice = "It is settled once " + reviewer + " approves the pull request as it now is. " + advice
	}
	return advice, command
}

// approvalNotes say what part the forge's reviews have played on a branch.
func (r Report) approvalNotes() []string {
	switch {
	case r.History == nil && len(r.Approvers) > 0:
		return []string{"Changes here were approved by " + plain.Line(strings.Join(r.Approvers, ", ")) + "."}
	case r.History == nil, len(r.Exceptions()) == 0:
		return nil
	case !r.WithReviews:
		return []string{"The forge's approvals were not read, so a reviewed change may be listed as an exception; " +
			"give --approvals what 'gitvow approvals' prints."}
	case !r.History.FromForge && len(r.Approvers) == 0:
		return []string{"The approvals that were given name no pull request of this branch."}
	}
	return nil
}
