package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"gitvow/card/terminal"
	"gitvow/cmd/internal/requests"
	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/gitx"
)

// This file is the part of decisions, decide and review that concerns pending requests.

func requestStore() requests.Store { return requests.Of(newGate().Home) }

// waitingRequests returns those that concern a repository: its own, and those raised outside any. For nil, it returns all.
func waitingRequests(warn io.Writer, repo *gitx.Repo) []requests.Request {
	waiting, err := requestStore().Waiting(time.Now())
	if err != nil {
		fmt.Fprintln(warn, "gitvow:", plain.Text(err.Error()))
	}
	return slices.DeleteFunc(waiting, func(r requests.Request) bool {
		theirs, err := gitx.Find(r.Dir)
		return repo != nil && err == nil && theirs.CommonDir != repo.CommonDir
	})
}

// printRequests lists requests under the numbers that follow a card's findings.
func printRequests(out io.Writer, waiting []requests.Request, after int) {
	fmt.Fprintf(out, "%s waiting for an answer\n", plain.Count(len(waiting), "call"))
	for i, r := range waiting {
		fmt.Fprintf(out, "\n%d. %s\n%s", after+i+1, r.Title(), r.Body())
	}
}

// listedRequest gives a request the keys of a finding.
func listedRequest(n int, r requests.Request) listedFinding {
	listed := listedFinding{N: n, Finding: r.Title(), Kind: "request", Subject: r.Text, Evidence: r.Facts(), Raised: r.Raised}
	if len(r.Matches) > 0 {
		listed.Rule, listed.Reason = r.Matches[0].Rule, r.Matches[0].Reason
	}
	return listed
}

// answerRequest keeps an answer given now, and says what follows from it.
func answerRequest(out io.Writer, r requests.Request, answer requests.Answer) error {
	answer.At = time.Now().UTC()
	if err := requestStore().Answer(r, answer); err != nil {
		return err
	}
	outcome := "Refused: %s\n"
	if answer.Allow {
		outcome = "Allowed once: %s\nTell the agent to make the same call again.\n"
	}
	_, err := fmt.Fprintf(out, outcome, r.Summary())
	return err
}

// reviewRequest puts a request to the person at the terminal, until it is answered there or elsewhere.
func reviewRequest(ctx context.Context, out io.Writer, r requests.Request) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		for store := requestStore(); ctx.Err() == nil; time.Sleep(200 * time.Millisecond) {
			if !store.Waits(r, time.Now()) {
				cancel(requests.ErrGone)
			}
		}
	}()
	permit := terminal.Permit{Title: r.Title(), Body: r.Body(), Refuse: requests.RefuseLabel, Allow: requests.AllowLabel}
	ruling, err := terminal.AskPermit(ctx, permit, terminal.Options{Out: out})
	if ruling.Given {
		err = answerRequest(out, r, requests.Answer{Allow: ruling.Allow, Note: ruling.Note, Via: findings.ViaTerminal})
	}
	if errors.Is(err, requests.ErrGone) {
		_, err = fmt.Fprintln(out, "That request was answered elsewhere, or has expired.")
	}
	return err
}

// requestWatcher returns a function that reviews the requests it has not yet shown, and reports whether there were any.
func requestWatcher(out io.Writer, repo *gitx.Repo) func(context.Context) (bool, error) {
	seen := map[string]time.Time{}
	return func(ctx context.Context) (shown bool, err error) {
		for _, r := range waitingRequests(io.Discard, repo) {
			if err == nil && !seen[r.ID].Equal(r.Raised) {
				seen[r.ID], shown = r.Raised, true
				fmt.Fprintln(out)
				err = reviewRequest(ctx, out, r)
			}
		}
		return shown, err
	}
}
