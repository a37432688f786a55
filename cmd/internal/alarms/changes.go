package alarms

import (
	"path"
	"slices"
	"strings"
	"time"

	"gitvow/findings"
	"gitvow/findings/disk"
	"gitvow/findings/plain"
	"gitvow/gate/policy"
	"gitvow/gate/policy/pattern"
	"gitvow/gate/rules"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// CardRule returns the built-in rule of some name that asks at the commit, if a person may lift it.
// Those about gitvow's own policy and hooks are part of its self-protection.
func CardRule(name string) (rules.Rule, bool) {
	all := rules.Rules()
	at := slices.IndexFunc(all, func(r rules.Rule) bool { return r.Name == name && r.Action == verdict.AtCommit })
	if at < 0 || name == rules.OwnPolicy.Name || name == rules.HookSettings.Name {
		return rules.Rule{}, false
	}
	return all[at], true
}

// RulesOf names the rules behind a finding that a person may lift.
func RulesOf(f findings.Finding) []string {
	if f.Kind != findings.KindEdit {
		return nil
	}
	return slices.DeleteFunc(f.Rules(), func(name string) bool {
		_, liftable := CardRule(name)
		return !liftable
	})
}

// OfChange returns the alarm for a rule that puts some files on the card. Its narrow way covers just
// those files, and its wide one the folder that holds them, unless that is the whole repository.
func OfChange(repo *gitx.Repo, rule rules.Rule, title string, files []string, at time.Time) Alarm {
	files = slices.Compact(slices.Sorted(slices.Values(files)))
	a := Alarm{
		Key:   disk.Name(repo.Root + "\n" + rule.Name + "\n" + strings.Join(files, "\n")),
		Place: policy.PlaceOf(repo, ""), Dir: repo.Root, At: at.UTC(), Action: verdict.AtCommit,
		Text: plain.Clip(title, maxText), Files: files,
		Matches: []verdict.Match{{Rule: rule.Name, Action: rule.Action, Layer: verdict.BuiltIn, Reason: rule.Reason}},
	}
	var globs []pattern.Glob
	folder := path.Dir(files[0])
	for _, file := range files {
		globs = append(globs, pattern.Escape(file))
		for folder != "." && !strings.HasPrefix(file, folder+"/") {
			folder = path.Dir(folder)
		}
	}
	a.Ways.Command = ForPaths(rule.Name, globs...)
	if folder != "." {
		a.Ways.Target = ForPaths(rule.Name, pattern.Escape(folder)+"/**")
	}
	return a
}

// ForPaths returns the way that lifts a rule for some paths.
func ForPaths(rule string, globs ...pattern.Glob) []policy.Exception {
	return []policy.Exception{{Rule: rule, Path: policy.Paths{Include: globs}}}
}

// OnCard reports whether the alarm is about a change, and not a call.
func (a Alarm) OnCard() bool { return a.Action == verdict.AtCommit }
