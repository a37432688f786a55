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

// why explains an exception, with the particulars that its status's meaning lacks.
func (r Report) why(item *audit.Item) string {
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
	if r.ForAgent && !wantsOnlyApproval {
		return "Only a person can settle it: ask them to run the same command in a terminal of their own.", ""
	}
	command = "gitvow revisit " + item.Commit.ID.Short() + " accept --finding " + quote(item.Finding.Text)
	switch item.Status {
	case audit.NotIndependent:
		return "Have someone else approve the head, and pass the reviews with --approvals.", ""
	case audit.NoAuthority:
		return "One of them runs:", command
	case audit.OutOfScope:
		return "To accept it for production:", command
	case audit.Unsealed:
		return "Pass --allow-unsealed, or accept it again:", command
	case audit.Declined:
		return "Undo the change, or accept it after all:", command
	}
	return "To accept it:", command
}

// approvalNotes say what part the forge's reviews have played.
func (r Report) approvalNotes() []string {
	var notes []string
	if len(r.Approvers) > 0 {
		notes = append(notes, "The head was approved by "+plain.Line(strings.Join(r.Approvers, ", "))+".")
	}
	if r.WithReviews && slices.ContainsFunc(r.Items, (*audit.Item).Approvable) {
		who := "someone other than its author"
		if len(r.Authorities) > 0 {
			who += " who is among " + plain.Line(r.Authorities.String())
		}
		notes = append(notes, "What is unanswered or open is also settled by an approval of the head from "+who+".")
	}
	return notes
}
