package providers

import (
	"cmp"
	"context"
	"strings"

	"gitvow/findings"
	"gitvow/findings/disk"
)

// AskEdit asks about an edit that is not on disk yet: tool is about to replace
// oldText with newText in the file at relPath. Each Failure calls for a confirm.
func (p Panel) AskEdit(ctx context.Context, tool, relPath, oldText, newText string) ([]findings.Finding, []Failure) {
	if len(p.Providers) == 0 {
		return nil, nil
	}
	added, removed := RouteChanges(oldText, newText)
	asksAdded := len(added) > 0 && p.takes(RouteGate)
	asksRemoved := len(removed) > 0 && p.takes(RouteCallers)
	asked := p.takes(GateBearing) || asksAdded || asksRemoved
	if !asked {
		return nil, nil
	}
	deadline := cmp.Or(p.Deadline, DefaultDeadline)
	ctx, release := withDeadline(ctx, deadline)
	defer release()
	var folder scratch
	defer folder.remove()

	file := p.Repo.Abs(relPath)
	before := fileSide(file)
	after := func() ([]byte, error) {
		current, _ := before() // a new file starts empty
		return []byte(edited(tool, string(current), oldText, newText)), nil
	}
	jobs := p.askAll(ctx, fileQueries(query{
		path:     relPath,
		tool:     tool,
		content:  disk.TargetFingerprint(file) + disk.Name(oldText) + disk.Name(newText),
		complete: withCopies(folder.copies(relPath, before, after)),
	}, added, removed))

	failed := failures(jobs)
	if reason, _ := outOfTime(jobs, deadline); reason != "" {
		failed = append(failed, Failure{Reason: reason})
	}
	return raised(jobs, nil), failed
}

// edited foresees a file after an edit. Where the edit's place is unknown, as
// with several edits joined, the new text follows the file's present content.
func edited(tool, current, oldText, newText string) string {
	switch {
	case tool == "Write" || current == "":
		return newText
	case oldText != "" && strings.Contains(current, oldText):
		return strings.ReplaceAll(current, oldText, newText)
	case newText == "":
		return current
	}
	return current + "\n" + newText
}
