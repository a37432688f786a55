package signals

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/rules"
)

// An option is a setting that only hands a value on: a chart's default, a line of its templates, a variable in an
// application's environment, a local or a data source. Unless its name tells of something that matters, it does
// nothing by arriving, so it is no fact, and a later change to it is named. Production's own files have none.

const infraChartValues argv.Names = "values.yaml values.yml values-*.yaml"

// The words of a name that tell of something that matters.
const (
	infraAccessWords argv.Names = "*auth* *secur* rbac role* *role permission* admin* superuser cors *origin* allow* " +
		"trust* disable* *safe* skip* bypass *tls* *ssl* sso oidc saml ldap signup* registration anonymous debug " +
		"plaintext verify *encrypt* privilege* public* cidr* whitelist networkpolicy backup* retention* protect* delet* " +
		"destroy* iam policy policies firewall principal* capabilities"
	infraCredentialWords argv.Names = "*secret* *password* *token *key *cert* credential*"
	// infraShapeWords tell what runs and how it is reached. In the name of a variable they say little.
	infraShapeWords argv.Names = "rules ingress serviceaccount* *route* gateway* service *network* subnet* host* *volume* " +
		"*mount* persistence *image* ami repository registry command args script* containers extra* *proxy* selector " +
		"lifecycle external http cloudinit*"
)

// infraEnvironments are the keys under which an application's variables stand.
const infraEnvironments argv.Names = "env envs envvars *environment *environmentvariables appsettings vars extraenv*"

// infraTellsOf reports whether a name, or any word in it, is one of some words.
func infraTellsOf(name string, words argv.Names) bool {
	return words.Has(docWord(name)) || slices.ContainsFunc(rules.Words(name), words.Has)
}

// infraWire matches a value that is only one of the definition's inputs, with no default of its own.
var infraWire = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:var|local|module)\.[\w.\[\]"-]+|\{\{-? *\$?\.Values\.[\w.]+(?: *\| *\w+)* *-?\}\})$`)
})

func infraIsWired(value string) bool {
	const starts argv.Names = "var.* local.* module.* {{*"
	return starts.Has(value) && infraWire().MatchString(value)
}

// isOption reports whether one of the resource's settings is an option.
func (r infraResource) isOption(file string, n *docNode) bool {
	if r.kind == "customresourcedefinition" && infraUnder(n, "openapiv3schema") { // a field that may be given
		return true
	}
	grantsAccess := r.subject() != "" || argv.Names("*role *webhookconfiguration").Has(r.kind)
	if grantsAccess || r.isOfProduction || infraIsAddress(n.value) {
		return false
	}
	isWired, telling := infraIsWired(infraValueOf(n)), infraAccessWords
	isOpen := n.value == "" && n.kind == docScalar // the lines below it give its value
	isLeftToValues := isWired || isOpen
	if r.isTemplate && isLeftToValues {
		return true
	}
	isInput := r.kind == "module" && isWired && n.key != "count" && n.key != "for_each"
	isLookedUp := r.node.key == "locals" || strings.HasPrefix(r.node.key, "data ")
	// What keeps its name on the way is decided, and asked about, where it comes from.
	keepsName := isWired && docWord(n.value[strings.LastIndexByte(n.value, '.')+1:]) == docWord(n.key)
	isOnItsWay := isInput || isLookedUp
	if keepsName && isOnItsWay {
		return true
	}
	if infraTellsOf(r.kind, infraAccessWords+" "+infraCredentialWords+" service*") {
		return false
	}
	if !isWired {
		telling = infraAccessWords + " " + infraCredentialWords
	}
	if name, isVariable := r.variableOf(n); isVariable {
		isHandedSecret := r.kind != "" && r.kind != "module" && infraTellsOf(name+" "+n.value, infraCredentialWords)
		return !isHandedSecret && !infraTellsOf(strings.Replace(name, "NEXT_PUBLIC_", "", 1), telling)
	}
	if !isOnItsWay && !r.isTemplate && !named(file, infraChartValues) {
		return false
	}
	return r.tellsOfNone(n, telling)
}

// tellsOfNone reports whether no key on the way to a setting has one of some words, or says what runs.
func (r infraResource) tellsOfNone(n *docNode, telling argv.Names) bool {
	isOff := n.key == "enabled" && n.value == "false" // a part that is off does nothing, unless it protects
	tells := func(key string) bool {
		saysWhatRuns := !isOff && infraTellsOf(key, infraShapeWords)
		return saysWhatRuns || infraTellsOf(key, telling)
	}
	for ; n != nil; n = n.parent {
		isOwnName := n == r.node && r.kind != ""
		isPodsOwn := n.key == "containers" && r.isTemplate
		if !isOwnName && !isPodsOwn && tells(n.key) {
			return false
		}
	}
	return true
}

// infraValueOf returns a setting's value, or for the name in a pair of a name and a value, that value.
func infraValueOf(n *docNode) string {
	if n.key == "name" && n.parent.get("value") != nil {
		return n.parent.text("value")
	}
	return n.value
}

func infraIsAddress(value string) bool {
	first, _, _ := strings.Cut(strings.ReplaceAll(value, "/", ","), ",")
	_, err := netip.ParseAddr(first)
	return err == nil
}

// variableOf returns the names on the way to a setting, if it is one of an application's variables.
func (r infraResource) variableOf(n *docNode) (names string, isVariable bool) {
	if strings.Contains(n.value, "\n") { // a whole file, such as a script
		return "", false
	}
	for ; n.parent != nil; n = n.parent {
		if n.key == "" {
			names += " " + n.name() + n.value
		} else if n.key != "key" && n.key != "configMapKeyRef" {
			names += " " + n.key
		}
		isOfConfigMap := r.kind == "configmap" && n.parent.key == "data"
		if isOfConfigMap || infraEnvironments.Has(docWord(n.parent.key)) {
			return names, true
		}
	}
	return "", false
}

// infraChangedOptions names the options that take another fixed value, or lose one while something still reads it.
func infraChangedOptions(f *file, before, after infraFile) (found []signal) {
	has := map[string]docSetting{}
	for _, r := range after.resources {
		for _, s := range r.settings {
			has[s.path], has[s.String()] = s, s
		}
	}
	shown := sync.OnceValue(after.shownSettings)
	remaining := after.byID()
	for _, r := range before.resources {
		isGone := r.kind != "" && remaining[r.id].node == nil
		if isGone || !f.new.exists {
			continue
		}
		for _, old := range r.settings {
			if _, isSame := has[old.String()]; isSame || !r.isOption(f.path, old.node) {
				continue
			}
			now, remains := has[old.path]
			switch {
			case !remains || old.node.key == "":
				hasMoved := shown()[infraShow(old)]
				decided := !infraIsComputed(old) || infraTellsOf(old.node.key, infraAccessWords)
				if decided && !hasMoved && !r.isTemplate && !f.stopsReading(old.node) {
					title := "removes " + r.show(old)
					found = append(found, signal{title, f.whereItStood(old.node.line), "removes " + old.path})
				}
			case r.titleOf(now) != "", now.node.key == "apiVersion":
			case r.kind == "module", !infraIsComputed(now):
				found = append(found, signal{r.setsTitle(now), now.node.line, "sets " + now.String()})
			}
		}
	}
	return found
}

// setsTitle allows for a key that stands once in each branch of a template.
func (r infraResource) setsTitle(s docSetting) string {
	isTwin := func(other *docNode) bool { return other != s.node && other.key == s.node.key }
	if r.isTemplate && slices.ContainsFunc(s.node.parent.children, isTwin) {
		return "has a branch that sets " + r.show(s)
	}
	return "sets " + r.show(s)
}

// shownSettings returns every setting as infraShow words it, which is the same wherever in the file it stands.
func (d infraFile) shownSettings() map[string]bool {
	all := map[string]bool{}
	for _, r := range d.resources {
		for _, s := range r.settings {
			all[infraShow(s)] = true
		}
	}
	return all
}

// infraIsComputed reports whether a setting takes its value from elsewhere, or only names one that does.
func infraIsComputed(s docSetting) bool {
	isName := s.node.key == "name" && s.node.parent.key == ""
	return isName || plain.Mentions(s.value, "{{", "${", "var.", "local.", "module.", "data.") || s.node.kind != docScalar
}

// stopsReading reports whether another of the commit's files loses a line that names a setting, or what holds it.
func (f *file) stopsReading(n *docNode) bool {
	const mostFiles = 200
	name := n.keyed().key
	if n.parent != nil && n.parent.name() != "" {
		name = n.parent.name()
	}
	mentions := func(l line) bool { return strings.Contains(l.text, name) }
	return slices.ContainsFunc(f.commit.files[:min(len(f.commit.files), mostFiles)], func(other *file) bool {
		return other != f && mayHoldSecrets(other.path) && slices.ContainsFunc(other.removed(), mentions)
	})
}
