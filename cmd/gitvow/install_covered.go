package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"gitvow/card/style"
	"gitvow/findings/plain"
	"gitvow/gate/policy"
	"gitvow/gate/signals"
	"gitvow/gitx"
)

// printCovered says what gitvow will stop and ask about in a repository, which is nil outside one.
func printCovered(out io.Writer, repo *gitx.Repo) {
	const column = 14
	if repo == nil {
		return
	}
	p, err := newGate().Policy(repo)
	if err != nil {
		return // 'gitvow status' gives the fault and its fix
	}
	palette := style.For(out)
	row := func(label, text string) {
		if text != "" {
			fmt.Fprintln(out, " ", palette.Faint.Render(fmt.Sprintf("%-*s", column-3, label)),
				hanging(plain.Line(text), column))
		}
	}
	fmt.Fprintln(out, "\n"+palette.Strong.Render("Covered in this repository"))
	if p.BuiltIn.DroppedBy == "" {
		overview := overviewOf(p, repo)
		row("Commands", "force pushes, dropped data and whatever else cannot be undone")
		row("Any file", "a lost guard, a secret, a new dependency, a skipped test and more")
		row("Sensitive", describePlaces(overview))
		row("Your guards", describeGuards(slices.Concat(p.Signals.Guards, overview.Guards)))
	}
	written := 0
	for _, layer := range p.Layers {
		if layer.DroppedBy == "" {
			written += len(layer.Rules) + len(layer.Tools)
		}
	}
	if written > 0 {
		row("Your policy", plain.Count(written, "rule")+", which 'gitvow policy status --rules' lists")
	}
	row("Disabled", strings.Join(p.BuiltIn.Disabled, ", "))
	if p.Decisions.Mode == policy.Observe {
		row("On trial", "no commit is stopped, and each says what it would have asked")
	}
}

// overviewOf is empty if there is no commit, or it cannot be read without the network.
func overviewOf(p *policy.Policy, repo *gitx.Repo) signals.Overview {
	head, err := repo.CommitID("HEAD")
	if err != nil {
		return signals.Overview{}
	}
	objects := repo.Offline().Objects()
	defer objects.Close()
	overview, _ := signals.NewReader(objects).Overview(p, head) // what it has found by then still holds
	return overview
}

func describePlaces(overview signals.Overview) string {
	names := slices.SortedFunc(maps.Keys(overview.Places), func(a, b string) int {
		return cmp.Or(overview.Places[b]-overview.Places[a], strings.Compare(a, b))
	})
	for i, name := range names {
		names[i] = fmt.Sprintf("%s (%s)", name, plain.Count(overview.Places[name], "file"))
	}
	if overview.Partial && len(names) > 0 {
		names = append(names, "and any in deeper folders")
	}
	return strings.Join(names, ", ")
}

func describeGuards(names []string) string {
	const mostShown = 6
	if len(names) == 0 {
		return ""
	}
	text := strings.Join(names[:min(len(names), mostShown)], ", ")
	if len(names) > mostShown {
		text += fmt.Sprintf(" and %d more", len(names)-mostShown)
	}
	return text + ": you are asked if a function loses one"
}
