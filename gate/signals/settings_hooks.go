package signals

import (
	"cmp"
	"slices"
	"strings"

	"gitvow/gate/argv"
)

// huskyOpenings began every hook until version 9, which does as much without them.
var huskyOpenings = []string{
	"#!/bin/sh", "#!/usr/bin/env sh", `. "$(dirname "$0")/_/husky.sh"`, `. "$(dirname -- "$0")/_/husky.sh"`,
}

// readGitHook lets a script gain lines that only run a check, and names those that it loses.
func readGitHook(f *file) reading {
	split := func(v *version) (checks, rest []fact) {
		for _, l := range lineFacts(v) {
			l.text = strings.TrimSpace(l.text)
			if inFolder(v.path, ".husky") && slices.Contains(huskyOpenings, l.text) {
				continue
			}
			step := ciScriptStep(&docNode{value: l.text})
			if step.isRoutine && step.role == ciChecks && step.excuse == "" {
				checks = append(checks, fact{ciSameRunner(strings.Fields(l.text)), l.line})
			} else if !ciOnlyTalks(l.text) {
				rest = append(rest, l)
			}
		}
		return checks, chained(rest)
	}
	hadChecks, had := split(f.old)
	checks, has := split(f.new)
	read := between(had, has)
	written := strings.Split(f.old.text(), "\n")
	for _, lost := range between(hadChecks, checks).removed {
		title := "changes or removes the check " + quote(written[lost.line-1])
		read.signals = append(read.signals, signal{title: title, line: f.whereItStood(lost.line)})
	}
	return read
}

// isIdleInHooks reports whether a setting says only what hooks print, whether they run side by side, or which files a
// check of pre-commit's leaves out. The last is named as a loosened check.
func isIdleInHooks(s docSetting) bool {
	const idle argv.Names = "parallel require_serial verbose colors no_tty output skip_output follow fail_text " +
		"statusMessage min_version minimum_pre_commit_version"
	isOfCheck := strings.HasPrefix(s.path, "repos[") && !strings.Contains(s.path, "gitvow")
	if isOfCheck && s.node.key == "exclude" {
		return true
	}
	return idle.Has(s.node.keyed().key) && !infraUnder(s.node, "env")
}

// onlyRestrainsAgent reports whether all that a change does is take from what an agent may do unasked, or add to what
// it may not.
func onlyRestrainsAgent(removed, added []docSetting) bool {
	const restraints argv.Names = "permissions.deny permissions.ask"
	frees := func(s docSetting) bool {
		wasEmpty := restraints.Has(s.path) && s.value == "[]"
		return s.path != "permissions.allow[]" && !wasEmpty
	}
	isMore := func(s docSetting) bool {
		list, isEntry := strings.CutSuffix(s.path, "[]")
		restrains := isEntry && restraints.Has(list)
		return s.String() != "permissions.allow = []" && !restrains
	}
	return len(removed)+len(added) > 0 && !slices.ContainsFunc(removed, frees) && !slices.ContainsFunc(added, isMore)
}

// withoutNewHooks tells each hook that arrives as one thing, and returns the other settings that are added.
func withoutNewHooks(before, removed, added []docSetting) (rest []docSetting, found []signal) {
	// These say what a hook is called and when it runs. What else it has, such as a variable, is named by itself.
	const describing argv.Names = "type name id language files types types_or glob tags stages pass_filenames " +
		"always_run stage_fixed root timeout timeoutSec matcher"
	had := map[string]bool{}
	for _, s := range before {
		had[s.path] = true
	}
	wasThere := map[string]bool{} // under another name or number
	for _, s := range removed {
		wasThere[hookTitle(s)] = true
	}
	told, isNew := map[*docNode]bool{}, map[*docNode]bool{}
	for _, s := range added {
		hook := s.node.parent
		isHook := hook != nil && !infraUnder(hook, "mcpservers env statusline")
		if !isHook || had[s.path] {
			continue
		}
		title := hookTitle(s)
		if title == "" || wasThere[title] {
			continue
		}
		found = append(found, signal{title, s.node.line, s.path})
		told[s.node], isNew[hook] = true, true
		if hook.parent != nil && len(hook.parent.children) == 1 { // the group that holds its matcher
			isNew[hook.parent.parent] = true
		}
	}
	return slices.DeleteFunc(added, func(s docSetting) bool {
		own := s.node.keyed()
		describesNew := isNew[own.parent] && describing.Has(own.key) && !had[s.path]
		return told[s.node] || describesNew
	}), found
}

// hookTitle words the arrival of a setting that says what a hook runs. It returns "" for any other.
func hookTitle(s docSetting) string {
	hook := s.node.parent
	if repository := hook.keyed().parent.text("repo"); s.node.key == "id" && strings.Contains(repository, "/") {
		return "adds the hook " + quote(s.value) + " from " + depSource(repository)
	}
	if !argv.Names("command bash run entry").Has(s.node.key) {
		return ""
	}
	title := "adds a hook"
	if event := hookEvent(hook); event != "" {
		title += " for " + quote(event)
	}
	return title + settingValue(" that runs ", docSetting{value: s.value})
}

// hookEvent returns the outermost key above a hook that is more than the name of a list, or "".
func hookEvent(hook *docNode) (event string) {
	for n := hook; n != nil; n = n.parent {
		if !argv.Names("hooks repos").Has(n.key) {
			event = cmp.Or(n.key, event)
		}
	}
	return event
}
