package signals

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"gitvow/gate/argv"
)

// ownHookLine matches a shell line that runs one program with plain words and, if that fails, only prints a message.
// Its group is the program.
var ownHookLine = sync.OnceValue(func() *regexp.Regexp {
	const (
		program   = `[\w/.+@:,-]+|'[^']+'`
		message   = `echo (?:[\w .,]+ >&2|"\{(?:[\w .,:]|\\")+\}"); `
		onFailure = ` \|\| sh -c '(?:command -v "\$0" >/dev/null \|\| )?(?:` + message + `)+exit [12]'`
	)
	const rest = `(?:` + onFailure + `(?: (?:` + program + `))?)?(?: # gitvow)?$`
	return regexp.MustCompile(`^(` + program + `)(?: [\w=-]+)*` + rest)
})

// ownHookProgram returns the path of gitvow's executable if a hook does nothing but run it, or else "".
func ownHookProgram(hook *docNode) string {
	line := hook.text("command") + hook.text("bash")
	hasTwo := hook.get("command") != nil && hook.get("bash") != nil
	if hasTwo || !strings.Contains(line, "gitvow") {
		return ""
	}
	words := []string{line}
	for _, argument := range hook.get("args").entries() {
		words = append(words, argument.value)
	}
	parts := ownHookLine().FindStringSubmatch(strings.Join(words, " "))
	if parts == nil {
		return ""
	}
	program := strings.Trim(parts[1], "'")
	executable, _, isOwn := argv.Gitvow("", []argv.Word{{Text: program}})
	isHook := executable == "gitvow-hook" || strings.HasPrefix(parts[0], parts[1]+" hook ")
	if !isOwn || !isHook {
		return ""
	}
	return program
}

// ownHookOf returns the path of gitvow's executable if a setting is one that install writes for a hook, or else "".
func ownHookOf(s docSetting) string {
	const usual argv.Names = "name type command bash args timeout timeoutSec onFailure matcher failClosed"
	n := s.node.keyed()
	switch {
	case !strings.HasPrefix(s.path, "hooks."), n.parent == nil:
		return ""
	case n.parent.key == "env" && argv.Names("BASH_ENV= SHLVL=1").Has(n.key+"="+s.value):
		return ownHookProgram(n.parent.parent)
	case n.key == "matcher" && len(n.parent.get("hooks").entries()) == 1:
		return ownHookProgram(n.parent.get("hooks").entries()[0])
	case usual.Has(n.key):
		return ownHookProgram(n.parent)
	}
	return ""
}

// withoutOwnHooks tells gitvow's hooks as one thing when they first arrive in a file, and returns the other settings
// that are added. A later change to them is named like any other.
func withoutOwnHooks(before, added []docSetting) (rest []docSetting, found []signal) {
	if slices.ContainsFunc(before, func(s docSetting) bool { return ownHookOf(s) != "" }) {
		return added, nil
	}
	for _, s := range added {
		program := ownHookOf(s)
		title := "adds gitvow's hooks, which run " + quote(program)
		if program == "" {
			rest = append(rest, s)
		} else if !slices.ContainsFunc(found, func(told signal) bool { return told.key == program }) {
			found = append(found, signal{title, s.node.line, program})
		}
	}
	if len(found) > 0 { // some clients want the number of their format beside the hooks
		rest = slices.DeleteFunc(rest, func(s docSetting) bool { return s.String() == "version = 1" })
	}
	return rest, found
}
