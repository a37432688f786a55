package signals

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gitvow/findings/redact"
	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
)

// readSettings names the keys that a change sets, alters or removes.
func readSettings(f *file) reading {
	if named(f.path, "logconf* logging* log4j* logback* .terraform.lock.hcl") && !inFolder(f.path, ".gitvow") {
		return reading{}
	}
	if named(f.path, "terragrunt.hcl") { // it is read as infrastructure
		return reading{}
	}
	setsHooks := inPlace(f.path, rules.HookSettings.Name)
	if setsHooks && f.onlyTestsHooks() {
		return reading{}
	}
	if !setsHooks && isOfTestApplication(f.path) && isOfTestApplication(f.old.path) {
		return reading{}
	}
	if f.changesTooMuch() {
		return f.opaque(tooMuch)
	}
	if inFolder(f.path, ".husky .githooks") && code.LanguageOf(f.path) == nil {
		return f.quoted(readGitHook(f))
	}
	old, now := f.old.document(), f.new.document()
	if !old.parsed || !now.parsed {
		read := readText(f)
		if setsHooks { // a hook is a program, whose variables are no settings
			return f.quoted(read)
		}
		read.signals = settingsAssigned(f, read)
		return read
	}
	before, after := settingsOf(old), settingsOf(now)
	if setsHooks {
		before, after = slices.DeleteFunc(before, isIdleInHooks), slices.DeleteFunc(after, isIdleInHooks)
	}
	read := between(docFacts(before), docFacts(after))
	was, is := withoutKeptEntries(before, after)
	removed, added := code.Differences(was, is, docSetting.String)
	if setsHooks && onlyRestrainsAgent(removed, added) {
		return reading{}
	}
	if wantsAgentConfiguration(f.path) && len(f.signals(&agentConfiguration)) > 0 { // those are named once
		removed, added = slices.DeleteFunc(removed, agentRowCovers), slices.DeleteFunc(added, agentRowCovers)
	}
	var own []signal
	if setsHooks {
		added, own = withoutOwnHooks(before, added)
		added, read.signals = withoutNewHooks(was, removed, added)
	}
	if !f.new.exists && !read.harmless() {
		read.signals = []signal{{title: "deletes the file"}}
		return read
	}
	read.signals = slices.Concat(read.signals, settingsNamed(f, removed, added, after), own)
	return read
}

// withoutKeptEntries leaves out the entries of lists that are known only by their number and stand unchanged in both
// versions. One that arrives before them then does not seem to change them all.
func withoutKeptEntries(before, after []docSetting) (was, is []docSetting) {
	entryOf := func(s docSetting) (outermost *docNode) {
		for n := s.node; n.parent != nil; n = n.parent {
			if n.parent.kind == docList && n.kind == docMap && n.name() == "" {
				outermost = n
			}
		}
		return outermost
	}
	entries := func(settings []docSetting) (all []*docNode) {
		for _, s := range settings {
			all = append(all, entryOf(s))
		}
		return slices.DeleteFunc(slices.Compact(all), func(n *docNode) bool { return n == nil })
	}
	whole := func(entry *docNode) string {
		list := entry.parent
		return list.parent.name() + joinFacts(docFacts(entry.settings(list.keys())))
	}
	lost, gained := code.Differences(entries(before), entries(after), whole)
	differs := map[*docNode]bool{nil: true}
	for _, entry := range slices.Concat(lost, gained) {
		differs[entry] = true
	}
	isKept := func(s docSetting) bool { return !differs[entryOf(s)] }
	return slices.DeleteFunc(slices.Clone(before), isKept), slices.DeleteFunc(slices.Clone(after), isKept)
}

// isOfTestApplication reports whether a file sets up an application that exists only for a library's tests.
func isOfTestApplication(file string) bool {
	const folders argv.Names = "test spec"
	parts := strings.Split(path.Dir(file), "/")
	at := slices.IndexFunc(parts, argv.Names("dummy *-dummy dummy_app fixtures").Has)
	return at > 0 && folders.Has(parts[at-1]) && !inFolder(file, ".gitvow")
}

// settingsNamed words each setting that arrives, changes or goes, given all that the file now has.
func settingsNamed(f *file, removed, added, after []docSetting) (found []signal) {
	was := map[string]docSetting{}
	for _, s := range removed {
		was[s.path] = s
	}
	for _, s := range added {
		heldIt := func(old docSetting) bool { return old.path != s.path && strings.HasPrefix(old.path, s.path) }
		isEmptied := s.node.kind != docScalar && slices.ContainsFunc(removed, heldIt) // what goes is named
		if isOwnName(s.node) || isEmptied {
			continue
		}
		title := "sets " + settingName(s) + settingValue(" to ", s)
		earlier, existed := was[s.path]
		switch {
		case strings.HasSuffix(s.path, "[]"):
			title = "adds " + cmp.Or(settingValue("", s), "an entry") + " to " + settingName(s)
		case existed:
			title = "changes " + settingName(s) + settingChange(earlier, s)
			delete(was, s.path)
		}
		found = append(found, signal{title, s.node.line, s.path})
	}
	for _, s := range removed {
		title, key := "removes "+settingName(s), s.path
		if strings.HasSuffix(s.path, "[]") {
			title = "removes " + cmp.Or(settingValue("", s), "an entry") + " from " + settingName(s)
		}
		if whole := settingLostWhole(s.path, after); whole != "" {
			title, key = "removes "+settingName(docSetting{path: whole}), whole
		}
		_, isGone := was[s.path]
		wasEmpty := s.node.kind != docScalar || s.value == ""
		isFilled := wasEmpty && slices.ContainsFunc(added, func(a docSetting) bool {
			return strings.HasPrefix(a.path, s.path)
		})
		isTold := len(found) > 0 && found[len(found)-1].title == title
		if isGone && !isFilled && !isTold {
			found = append(found, signal{title, f.whereItStood(s.node.line), key})
		}
	}
	return found
}

// settingChange words how a value changes, or returns "" if it may be secret. Of a long one it gives only the part
// that differs.
func settingChange(old, now docSetting) string {
	const fits = 70
	from, to := settingValue(" from ", old), settingValue(" to ", now)
	if from == "" || to == "" {
		return ""
	}
	if len(old.value)+len(now.value) <= fits {
		return from + to
	}
	parts := func(s docSetting) []string {
		return strings.Fields(strings.ReplaceAll(redact.Text(s.value), ",", ", "))
	}
	if part := wordChange(parts(old), parts(now)); part != "" {
		return ": " + part
	}
	return from + to
}

// isOwnName reports whether a value is the name of a list's entry, which the paths of the entry's other values hold.
func isOwnName(n *docNode) bool {
	entry := n.parent
	isInList := entry != nil && entry.key == "" && entry.parent != nil
	return isInList && len(entry.children) > 1 && n.value != "" && n.value == entry.name()
}

// settingLostWhole returns the outermost entry of a list, such as a hook, or the service of Compose's or command of
// Lefthook's, that held a setting and is gone, or "".
func settingLostWhole(path string, left []docSetting) string {
	for end := range path {
		entry := path[:end]
		remains := func(s docSetting) bool { return strings.HasPrefix(s.path, entry+".") }
		group := entry[:max(strings.LastIndexByte(entry, '.'), 0)]
		isMember := argv.Names("services *.commands").Has(group) && path[end] == '.'
		isEntry := isMember || strings.HasPrefix(path[max(end-1, 0):], "].")
		if isEntry && !slices.ContainsFunc(left, remains) {
			return entry
		}
	}
	return ""
}

var hookLibraryVersion = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(` *(@|[=<>~]=?)[\^~v]?\d[\d.,<>=* ]*$`)
})

// settingsOf leaves out what only an editor reads, and the versions and descriptions of pre-commit's hooks,
// Compose's health checks, the labels of telemetry and what SOPS keeps for itself.
// An entry like NAME=value in a list is a setting of its own.
func settingsOf(d *document) []docSetting {
	all := slices.DeleteFunc(d.settings(), func(s docSetting) bool {
		isOfHook := strings.HasPrefix(s.path, "repos[") && argv.Names("rev description").Has(s.node.key)
		isOfHook = isOfHook || strings.HasPrefix(s.path, "default_language_version.")
		isProbe := strings.HasPrefix(s.path, "services.") && infraUnder(s.node, "healthcheck")
		isOfSOPS := argv.Names("sops.lastmodified sops.mac sops.version").Has(s.path)
		namesNoKey := strings.HasPrefix(s.path, "sops.") && s.value == "[]"
		isIdle := isOfHook || isProbe || isOfSOPS || namesNoKey || telemetryLabels.Has(s.node.key)
		return isIdle || s.path == "$schema" || s.String() == " = {}"
	})
	for i, s := range all {
		if strings.HasPrefix(s.path, "repos[") && strings.Contains(s.path, "additional_dependencies") {
			all[i].value, all[i].after = hookLibraryVersion().ReplaceAllString(s.value, ""), ""
			continue
		}
		name, value, assigns := strings.Cut(s.value, "=")
		if list, inList := strings.CutSuffix(s.path, "environment[]"); inList && assigns {
			all[i].path, all[i].value, all[i].after = list+"environment."+name, value, ""
		}
	}
	return all
}

func settingName(s docSetting) string {
	if at := strings.Index(s.path, "].hooks["); at >= 0 && strings.HasPrefix(s.path, "repos[") {
		s.path = s.path[at+len("]."):] // one of pre-commit's is known without its repository
	}
	return cmp.Or(strings.TrimSuffix(s.path, "[]"), "the file's value")
}

// settingValue returns a value for a title, after some words. It returns "" for one that may be secret.
func settingValue(words string, s docSetting) string {
	const holdSecrets argv.Names = "*key *keys *token *tokens *salt *dsn *seed *pepper *webhook " +
		"*webhook_url data stringdata headers"
	isSwitch := argv.Names("true false").Has(strings.ToLower(s.value))
	for key := range strings.FieldsFuncSeq(s.path, func(r rune) bool { return strings.ContainsRune(".[]", r) }) {
		isSecret := redact.SecretName(key) || holdSecrets.Has(strings.ToLower(key)) || strings.Contains(strings.ToLower(key), "secret")
		if isSecret && !isSwitch {
			return ""
		}
	}
	if strings.HasPrefix(s.value, "ENC[") { // encrypted by SOPS, so it says nothing
		return ""
	}
	// What comes after an option such as --password is known for a secret only in its company.
	if pair := s.after + " " + s.value; redact.Text(pair) != pair {
		return ""
	}
	return words + cmp.Or(quote(s.value), `""`)
}

// settingsAssigned names the assignments that change in settings that are code, such as Rails's and Django's.
func settingsAssigned(f *file, read reading) (found []signal) {
	if read.harmless() || !named(f.path, "*.rb *.py *.tfvars *.conf *.hcl") {
		return nil
	}
	target := func(l line) string {
		name, _, assigns := strings.Cut(l.text, "=")
		name = strings.TrimSpace(name)
		if !assigns || strings.ContainsAny(name, " #(/!<>") {
			return ""
		}
		return name
	}
	isFact := func(l line, facts []fact) bool {
		return target(l) != "" && slices.ContainsFunc(facts, func(one fact) bool { return one.line == l.number })
	}
	for _, l := range f.added() {
		if isFact(l, read.added) {
			_, value, _ := strings.Cut(l.text, "=")
			s := docSetting{path: target(l), value: strings.TrimSpace(value)}
			if strings.ContainsAny(s.value[max(len(s.value)-1, 0):], "[{(") {
				s.value += "…"
			}
			found = append(found, signal{"sets " + s.path + settingValue(" to ", s), l.number, s.path})
		}
	}
	for _, l := range code.Without(f.removed(), f.added(), target) {
		if isFact(l, read.removed) {
			found = append(found, signal{"removes " + target(l), f.whereItStood(l.number), target(l)})
		}
	}
	return found
}
