package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"gitvow/cmd/internal/alarms"
	"gitvow/cmd/internal/lists"
	"gitvow/findings/plain"
	"gitvow/gate/policy"
	"gitvow/gate/policy/pattern"
	"gitvow/gitx"
)

// withPending adds the alarms of the findings that wait here to those that are remembered, newest first.
// Those that a person has answered come last, since most were no false alarms.
func withPending(cmd *cobra.Command, all []alarms.Alarm) []alarms.Alarm {
	flow, err := newFlow(cmd)
	if err != nil {
		return all
	}
	q, _, _ := flow.Pending(cmd.Context()) // calls can be lifted without the card
	var raised time.Time
	for _, item := range q.Card.Items {
		if raised.IsZero() || item.Finding.Raised.Before(raised) {
			raised = item.Finding.Raised
		}
	}
	for _, waiting := range flow.Alarms(q.Card, raised) {
		waiting.Unshown = true // unless a card has left it among the remembered
		all = append(all, waiting)
	}
	all = lists.Distinct(all, func(a alarms.Alarm) string { return a.Key })
	lifted := newGate().Loader().WithAllowed(&policy.Policy{}, flow.Repo)
	all = slices.DeleteFunc(all, func(a alarms.Alarm) bool {
		return a.OnCard() && lifted.ExceptsAll([]string{a.Matches[0].Rule}, a.Files)
	})
	slices.SortStableFunc(all, func(a, b alarms.Alarm) int { return b.At.Compare(a.At) })
	var live, answered []alarms.Alarm
	for _, a := range all {
		a.Answered = flow.HasAnswered(a, q.Card)
		if a.Answered {
			answered = append(answered, a)
		} else {
			live = append(live, a)
		}
	}
	return append(live, answered...)
}

// alarmAtPath returns the alarm that lifts one rule for the file or folder of --path, and for nothing else.
func (f *allowFlags) alarmAtPath(known []alarms.Alarm) (alarms.Alarm, error) {
	repo := repoIfAny()
	if repo == nil {
		return alarms.Alarm{}, errors.New("--path is about the card, so it needs a repository")
	}
	abs, err := filepath.Abs(f.path)
	if err != nil {
		return alarms.Alarm{}, err
	}
	rel, inside := repo.Rel(filepath.Join(gitx.Resolve(filepath.Dir(abs)), filepath.Base(abs)))
	if !inside || rel == "." || rel == "" {
		return alarms.Alarm{}, errors.New("--path takes a file or folder inside the repository; " +
			"'disable' in a policy drops a rule for all of it")
	}
	_, missing := os.Lstat(abs)
	isFolder := isDirectory(abs)
	var names []string
	for _, a := range known {
		below := slices.ContainsFunc(a.Files, func(file string) bool { return strings.HasPrefix(file, rel+"/") })
		concerned := below || slices.Contains(a.Files, rel)
		if concerned && policy.SamePlace(a.Place, repo.CommonDir) {
			names, isFolder, missing = append(names, a.Matches[0].Rule), below, nil
		}
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	switch {
	case missing != nil:
		return alarms.Alarm{}, fmt.Errorf("there is no file or folder %s; --path takes no glob", plain.Line(rel))
	case f.rule != "":
		names = []string{f.rule}
	case len(names) == 0:
		return alarms.Alarm{}, fmt.Errorf("no rule that can be lifted has asked about %s lately; "+
			"to lift one ahead of time, name it with --rule", plain.Line(rel))
	case len(names) > 1:
		return alarms.Alarm{}, fmt.Errorf("several rules have asked about %s; name one with --rule: %s",
			plain.Line(rel), strings.Join(names, ", "))
	}
	rule, liftable := alarms.CardRule(names[0])
	if !liftable {
		return alarms.Alarm{}, fmt.Errorf("%q is no built-in rule that asks at the commit and can be lifted; "+
			"'gitvow policy status --rules' lists the rules", names[0])
	}
	a := alarms.OfChange(repo, rule, rel, []string{rel}, time.Now())
	a.Ways.Target = nil
	if isFolder {
		a.Ways.Command, a.Ways.Target = nil, alarms.ForPaths(rule.Name, pattern.Escape(rel)+"/**")
	}
	return a, nil
}

func isDirectory(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// printForPolicy tells how to make an exception on the card count for verify, which reads no one's own.
func printForPolicy(out io.Writer, e policy.Exception) {
	var globs []string
	for _, glob := range e.Path.Include {
		globs = append(globs, strconv.Quote(string(glob)))
	}
	fmt.Fprintf(out, "\n'gitvow verify' still wants an answer there. If you run it, put this under\n"+
		"\"except\" in the repository's policy:\n  - {rule: %s, match: {path: [%s]}}\n",
		e.Rule, strings.Join(globs, ", "))
}
