package signals

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// ciScope is a check's command, or a list of what it is to check, in parts.
type ciScope struct {
	targets  []string // files and folders
	leftOut  []string // each thing that an option skips
	settings []string // all the other words
}

func ciScopeOf(text string) (scope ciScope) {
	const skipping argv.Names = "--ignore --ignore-glob --ignore-pattern --exclude --deselect --skip -skip"
	const takesPath argv.Names = "-c -f -p *config *-file --project --manifest-path --cwd cd" // which is no target
	words := strings.Fields(text)
	for at := 0; at < len(words); at++ {
		word := words[at]
		option, value, isJoined := strings.Cut(word, "=")
		isTarget := strings.Contains(word, "/") && !isJoined && !ciIsOption(word)
		isBound := at > 0 && takesPath.Has(words[at-1])
		switch {
		case skipping.Has(option):
			if !isJoined && at+1 < len(words) {
				at++
				value = words[at]
			}
			for one := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(`|,'"`, r) }) {
				scope.leftOut = append(scope.leftOut, one)
			}
		case isTarget && !isBound && !named(word, "*.sh"), word == ".":
			scope.targets = append(scope.targets, word)
		default:
			scope.settings = append(scope.settings, word)
		}
	}
	return scope
}

// ciChecksNoLess reports whether a command differs from an earlier one only by further or wider targets, or by
// skipping less.
func ciChecksNoLess(earlier, later string) bool {
	was, now := ciScopeOf(earlier), ciScopeOf(later)
	skipsMore := len(code.Without(now.leftOut, was.leftOut, func(one string) string { return one })) > 0
	gainsLimit := len(was.targets) == 0 && len(now.targets) > 0
	if skipsMore || gainsLimit || !slices.Equal(was.settings, now.settings) {
		return false
	}
	isLost := func(target string) bool {
		return !slices.ContainsFunc(now.targets, func(wider string) bool { return ciHolds(wider, target) })
	}
	return !slices.ContainsFunc(was.targets, isLost)
}

// ciScriptVariable matches one of the workflow's or of the shell's.
var ciScriptVariable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{\{ *env\.(\w+) *\}\}|\$\{(\w+)\}|\$(\w+)`)
})

// ciLeavesToShell reports whether a command differs from an earlier one only in that the shell fills in variables
// which the workflow pasted into it. The other way round, their values would be run.
func ciLeavesToShell(earlier, later string) bool {
	spelt := func(command string) string {
		return ciScriptVariable().ReplaceAllString(strings.ReplaceAll(command, `"`, ""), "$${$1$2$3}")
	}
	return strings.Count(later, "${{") < strings.Count(earlier, "${{") && spelt(earlier) == spelt(later)
}

// ciHolds reports whether one target takes in another. Go's "./..." reaches into folders, and its "." does not.
func ciHolds(wider, target string) bool {
	folder, isDeep := strings.CutSuffix(path.Clean(wider), "...")
	if !isDeep && strings.HasSuffix(target, "...") {
		return false
	}
	folder = path.Clean(folder)
	return folder == "." || strings.HasPrefix(path.Clean(target)+"/", folder+"/")
}

// withoutWidened leaves out of a change the facts that give way to one that checks no less, and those that
// replace them.
func withoutWidened(change reading) reading {
	const mostPairs = 2500
	if len(change.removed)*len(change.added) > mostPairs {
		return change
	}
	left := reading{added: slices.Clone(change.added)}
	for _, was := range change.removed {
		widens := func(now fact) bool {
			earlier, wasWithin, _ := strings.Cut(was.text, ciWithin)
			later, within, _ := strings.Cut(now.text, ciWithin)
			return within == wasWithin && (ciChecksNoLess(earlier, later) || ciLeavesToShell(earlier, later))
		}
		if at := slices.IndexFunc(left.added, widens); at >= 0 {
			left.added = slices.Delete(left.added, at, at+1)
		} else {
			left.removed = append(left.removed, was)
		}
	}
	return left
}
