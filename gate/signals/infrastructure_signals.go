package signals

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

const (
	infraOn  argv.Names = "true enabled"
	infraOff argv.Names = "false disabled"
)

// infraSettings are the values that can be named. Keys are as infraWord spells them, and values in lower case.
var infraSettings = []struct {
	title        string
	keys, values argv.Names
	// guard holds the values whose removal is named too.
	guard argv.Names
}{
	{"opens to the public", "publiclyaccessible publicnetworkaccess* associatepublicipaddress mappubliciponlaunch " +
		"assignpublicip allowblobpublicaccess allownesteditemstobepublic endpointpublicaccess " +
		"clusterendpointpublicaccess anonymouspullenabled", infraOn, infraOff},
	{"opens to the public", "blockpublic* ignorepublicacls restrictpublicbuckets privateclusterenabled " +
		"enableprivatenodes enableprivateendpoint", infraOff, infraOn},
	{"opens to the public", "acl accesscontrol containeraccesstype publicaccess", "public* blob container", ""},
	{"opens to the public", "member members entity", "allusers allauthenticatedusers", ""},
	{"opens to the public", "sourceaddressprefix sourceaddressprefixes", "internet any", ""},
	{"opens to the public", "scheme", "internet-facing", ""},
	{"opens to the public", "defaultaction", "allow", "deny"},
	{"opens to the public", "authorization authorizationtype authtype", "none", ""},
	{"exposes outside the cluster", "type servicetype", "loadbalancer nodeport", ""},
	{"turns off encryption", "*encrypted *encryptionenabled httpsonly *httpstrafficonly " +
		"httpstrafficonlyenabled requiressl sslenforcementenabled encryptionatrest", infraOff, infraOn},
	{"turns off key rotation", "enablekeyrotation", infraOff, infraOn},
	{"allows old TLS", "mintlsversion minimumtlsversion minimaltlsversion", "1.0 1.1 tls1_0 tls1_1", ""},
	{"turns off deletion protection", "*deletionprotection deletionprotectionenabled preventdestroy " +
		"softdeleteenabled purgeprotectionenabled enablepurgeprotection enablesoftdelete " +
		"disableapitermination", infraOff, infraOn},
	{"lets data be deleted", "forcedestroy forcedelete skipfinalsnapshot", infraOn, ""},
	{"lets data be deleted", "deletionpolicy updatereplacepolicy *reclaimpolicy helm.sh/resourcepolicy",
		"delete", "retain snapshot keep"},
	{"turns off backups", "backupretention*", "0", ""},
	{"grants access", "adminenabled adminuserenabled sharedaccesskeyenabled allowsharedkeyaccess", infraOn, ""},
}

// infraKinds are the resources that are named for any change, by the parts of their type. The first row counts.
var infraKinds = []struct {
	subject string
	parts   []string
}{
	{"network rules", []string{
		"securitygroup", "securityrule", "firewall", "networkpolicy", "networkacl", "networkrule", "waf",
	}},
	{"access", []string{
		"iam", "rolebinding", "roleassignment", "roledefinition", "accesspolic", "bucketpolicy", "queuepolicy",
		"topicpolicy", "keypolicy", "lambdapermission", "lambda::permission", "federatedidentity",
		"authorizationpolicy",
	}},
	{"a credential's rotation", []string{"secretrotation"}},
	{"a credential store", []string{"actionssecret", "secretsmanagersecret", "keyvaultsecret", "externalsecret"}},
	{"exposure", []string{"ingress", "httproute", "publicip"}},
}

func infraSignals(f *file, before, after infraFile) []signal {
	var found []signal
	had, has := before.byID(), after.byID()
	for _, r := range before.resources {
		isGone := r.kind != "" && has[r.id].node == nil && !strings.HasPrefix(r.id, "data.")
		if isGone && !f.renames(r.id) && !argv.Names("variable output").Has(r.kind) {
			s := signal{title: "removes " + quote(r.id), line: f.whereItStood(r.node.line)}
			if named(f.path, "*patch*") { // of Kustomize's, whose resource is defined elsewhere
				s.key, s.title = s.title, "removes a patch of "+quote(r.id)
			} else if len(before.resources) == 1 && len(after.resources) == 1 && after.resources[0].kind != "" {
				s.key, s.title = s.title, s.title+" and adds "+quote(after.resources[0].id)
			}
			found = append(found, s)
		}
	}
	var rest, restBefore infraResource
	for _, r := range before.resources {
		restBefore.gather(r)
	}
	for _, r := range after.resources {
		if r.kind == "" {
			rest.gather(r)
		} else if has[r.id].node == r.node {
			found = append(found, has[r.id].signals(f, had[r.id])...)
		}
	}
	return append(found, rest.signals(f, restBefore)...)
}

// infraNotes says what changes, where nothing has a name.
func infraNotes(before, after infraFile) []string {
	const most = 3
	notes := after.differences(before, "adds ", "sets ", "sets ")
	if len(notes) == 0 {
		notes = before.differences(after, "removes ", "removes ", "changes ")
	}
	return notes[:min(len(notes), most)]
}

// differences words, for each resource, the first fact that another version lacks.
func (d infraFile) differences(other infraFile, ofResource, ofSetting, ofValue string) (notes []string) {
	known, paths, had := map[string]bool{}, map[string]bool{}, other.byID()
	for _, r := range other.resources {
		for _, s := range r.settings {
			known[s.String()], paths[s.path] = true, !strings.HasSuffix(s.path, "[]")
		}
	}
	for _, r := range d.resources {
		differs := func(s docSetting) bool {
			isHeading := argv.Names("apiVersion kind").Has(s.node.key) && s.node.parent == r.node && r.kind == ""
			return !known[s.String()] && !r.isOption(d.path, s.node) && !isHeading && !isOwnName(s.node)
		}
		at := slices.IndexFunc(r.settings, differs)
		switch {
		case r.isPassive():
		case r.kind != "" && had[r.id].node == nil:
			notes = append(notes, ofResource+quote(r.id))
		case r.kind != "" && had[r.id].node.tag != r.node.tag: // which is part of each setting's path
			notes = append(notes, "changes when or how often "+quote(r.id)+" is made")
		case at >= 0 && paths[r.settings[at].path]:
			notes = append(notes, ofValue+r.show(r.settings[at]))
		case at >= 0:
			notes = append(notes, ofSetting+r.show(r.settings[at]))
		}
	}
	return notes
}

// show words one of the resource's settings by its last keys, with its value unless that may be secret.
func (r infraResource) show(s docSetting) string {
	mostKeys := 3
	if infraUnder(s.node, "valuefrom") { // so that they reach the variable's name
		mostKeys++
	}
	var keys []string
	for n := s.node; n != nil && len(keys) < mostKeys; n = n.parent {
		isItself := n.key == r.node.key && n.key != "" && r.id != ""
		isFile := n.parent == nil && n.key == ""
		if key := cmp.Or(n.key, n.name()); key != "" && !isItself && !isFile {
			keys = slices.Insert(keys, 0, key)
		}
	}
	s.path, s.value = strings.Join(keys, "."), cmp.Or(s.node.value, s.value)
	shown := quote(s.path)
	value, mayBeShown := strings.CutPrefix(settingValue(" = ", s), " = ")
	isDecorator := strings.HasPrefix(s.node.key, "@") && s.value == "()"
	isOneOfMany := s.node.key == "" && s.node.parent != nil && len(s.node.parent.children) > 1
	switch {
	case r.kind == "secret", isDecorator, s.value == "": // which may be null, or not be written at all
	case !mayBeShown:
	case isOneOfMany:
		shown += " = […, " + value + "]"
	default:
		shown += " = " + infraAsPart(s.node, value)
	}
	if r.id != "" {
		shown += " in " + quote(r.id)
	}
	return shown
}

// gather takes in what belongs to no resource.
func (r *infraResource) gather(other infraResource) {
	if other.kind == "" {
		r.settings = append(r.settings, other.settings...)
	}
}

// renames reports whether a moved block of Terraform's carries a resource over to a new name.
func (f *file) renames(id string) bool {
	carries := func(r infraResource) bool {
		return r.node.key == "moved" && strings.ReplaceAll(r.node.text("from"), " ", "") == id
	}
	return slices.ContainsFunc(f.commit.files, func(other *file) bool {
		if path.Dir(other.path) != path.Dir(f.path) || !strings.Contains(other.new.text(), "moved") {
			return false
		}
		now, _ := infraFileOf(other.new)
		return slices.ContainsFunc(now.resources, carries)
	})
}

func infraShow(s docSetting) string {
	key := s.node.keyed().key
	if s.node.parent != nil && argv.Names("enabled type name").Has(key) { // alone these say little
		if outer := s.node.parent.keyed().key; outer != "" && !strings.Contains(outer, " ") {
			key = outer + "." + key
		}
	}
	return quote(key + " = " + infraAsPart(s.node, cmp.Or(s.value, `""`)))
}

// infraAsPart marks a value that is only an entry of a list within a longer expression.
func infraAsPart(n *docNode, value string) string {
	if expression := n.keyed(); expression != n && expression.tag != "" && expression.tag[0] != '#' {
		return "…[" + value + "]…"
	}
	return value
}

// signals names what a resource has gained and lost. The old one has no node if this one is new.
func (r infraResource) signals(f *file, old infraResource) []signal {
	// A place has no position in any list, so that a new entry does not change those after it.
	place := func(s docSetting) string { return s.node.keys() + "." }
	valued := func(s docSetting) string { return place(s) + s.value }
	added, removed := code.Without(r.settings, old.settings, valued), code.Without(old.settings, r.settings, valued)
	in := ""
	if r.id != "" && !strings.HasPrefix(r.id, "param ") { // which is its own one setting
		in = " in " + quote(r.id)
	}
	found := infraGrants(r.settings, old.settings, in)
	for _, s := range added {
		if title := r.titleOf(s); title != "" {
			found = append(found, signal{title: title + ": " + infraShow(s) + in, line: s.node.line})
		}
	}
	for _, s := range code.Without(removed, added, place) {
		if infraGuards(s) && r.id != "" {
			title := "removes " + infraShow(s) + " from " + quote(r.id)
			found = append(found, signal{title: title, line: f.whereItStood(s.node.line)})
		}
	}
	// Which account a resource is in says nothing of its subject.
	isProvider := func(s docSetting) bool { return s.node.key == "provider" }
	added, removed = slices.DeleteFunc(added, isProvider), slices.DeleteFunc(removed, isProvider)
	subject := r.subject()
	if r.isPassive() && old.node != nil {
		subject = "a setting"
	}
	if len(found) > 0 || subject == "" || len(added)+len(removed) == 0 {
		return found
	}
	named := signal{key: subject + in}
	switch {
	case old.node == nil:
		named.title, named.line = "adds "+subject+": "+quote(r.id), r.node.line
		if s := infraTelling(added); infraTells(s) {
			named.title += " with " + infraShow(s)
		}
	case len(added) > 0:
		s := infraTelling(added)
		shown := infraShow(s)
		if r.isTemplate && s.value == "" { // an action on the next line gives its value
			shown = quote(s.node.keyed().key)
		}
		named.title, named.line = "changes "+subject+": "+shown+in, s.node.line
	default:
		s := infraTelling(removed)
		named.title, named.line = "changes "+subject+": removes "+infraShow(s)+in, f.whereItStood(s.node.line)
	}
	return []signal{named}
}

func (r infraResource) subject() string {
	for _, row := range infraKinds {
		if slices.ContainsFunc(row.parts, func(part string) bool { return strings.Contains(r.kind, part) }) {
			return row.subject
		}
	}
	return ""
}

// infraTelling returns the setting that says most of a change to access or exposure.
func infraTelling(settings []docSetting) docSetting {
	return settings[max(slices.IndexFunc(settings, infraTells), 0)]
}

func infraTells(s docSetting) bool {
	const telling argv.Names = "role roledefinition* policyarn managedpolicyarns action actions *permissions host " +
		"hostnames"
	key := docWord(s.node.keyed().key)
	namesRole := key == "name" && infraUnder(s.node, "roleref")
	tells := telling.Has(key) || namesRole
	return tells && s.value != ""
}

func (r infraResource) titleOf(s docSetting) string {
	key, value := docWord(s.node.keyed().key), strings.ToLower(s.value)
	isAnySource := value == "*" && strings.HasPrefix(key, "sourceaddressprefix")
	if value == "0.0.0.0/0" || value == "::/0" || isAnySource {
		if r.leadsOut(s.node) {
			return ""
		}
		return "allows any address"
	}
	isOfIngress := s.node.parent != nil && docWord(s.node.parent.key) == "ingress"
	if key == "enabled" && value == "true" && isOfIngress && !infraUnder(s.node, "networkpolic*") {
		return "exposes outside the cluster"
	}
	if value == "*" && infraUnder(s.node, "principal principals action actions") && !infraDenies(s.node) {
		return "grants access"
	}
	for _, row := range infraSettings {
		if row.keys.Has(key) && row.values.Has(value) {
			return row.title
		}
	}
	return ""
}

// leadsOut reports whether an address is where traffic may go, or is one that a rule refuses.
func (r infraResource) leadsOut(n *docNode) bool {
	isRoute := strings.Contains(r.kind, "route") || strings.Contains(r.kind, "egress")
	if isRoute || infraUnder(n, "egress* *egress destination* route routes") || infraDenies(n) {
		return true
	}
	return infraBeside(n, "type direction", "egress outbound")
}

func infraDenies(n *docNode) bool { return infraBeside(n, "effect access action ruleaction", "deny") }

// infraBeside reports whether a map that a node stands in has one of some keys with one of some values.
func infraBeside(n *docNode, keys, values argv.Names) bool {
	const mostKeys = 40 // a rule is small
	for ; n != nil; n = n.parent {
		for _, child := range n.children[:min(len(n.children), mostKeys)] {
			if keys.Has(docWord(child.key)) && values.Has(strings.ToLower(child.value)) {
				return true
			}
		}
	}
	return false
}

func infraGuards(s docSetting) bool {
	key, value := docWord(s.node.keyed().key), strings.ToLower(s.value)
	for _, row := range infraSettings {
		if row.keys.Has(key) && row.guard.Has(value) {
			return true
		}
	}
	return false
}

// infraPermission is one verb on one of Kubernetes' resources.
type infraPermission struct {
	verb, resource string
	names          string // those that it is limited to
	rule           *docNode
}

func infraPermissions(settings []docSetting) []infraPermission {
	const most = 20_000
	var all []infraPermission
	for _, s := range settings {
		if s.node.keyed().key != "verbs" || s.node.key != "" || len(all) > most {
			continue
		}
		rule := s.node.parent.parent
		groups := cmp.Or(rule.get("apiGroups"), rule.get("api_groups")).entries()
		if len(groups) == 0 {
			groups = []*docNode{{}}
		}
		var names []string
		for _, name := range rule.get("resourceNames").entries() {
			names = append(names, name.value)
		}
		for _, resource := range cmp.Or(rule.get("resources"), rule.get("nonResourceURLs")).entries() {
			for _, group := range groups {
				full := strings.TrimSuffix(resource.value+"."+group.value, ".")
				all = append(all, infraPermission{s.value, full, strings.Join(names, " "), rule})
			}
		}
	}
	return all
}

// infraGrants names each rule of a role that allows something new.
func infraGrants(now, before []docSetting, in string) []signal {
	known := map[infraPermission]bool{}
	for _, p := range infraPermissions(before) {
		known[infraPermission{p.verb, p.resource, p.names, nil}] = true
	}
	gained := slices.DeleteFunc(infraPermissions(now), func(p infraPermission) bool {
		hadForAll := known[infraPermission{p.verb, p.resource, "", nil}]
		return hadForAll || known[infraPermission{p.verb, p.resource, p.names, nil}]
	})
	var found []signal
	for len(gained) > 0 {
		rule := gained[0].rule
		var verbs, resources []string
		for ; len(gained) > 0 && gained[0].rule == rule; gained = gained[1:] {
			verbs, resources = append(verbs, gained[0].verb), append(resources, gained[0].resource)
		}
		slices.Sort(resources)
		what := strings.Join(slices.Compact(verbs), ", ") + " on " + strings.Join(slices.Compact(resources), ", ")
		found = append(found, signal{"grants " + quote(what) + in, rule.line, "grants" + in})
	}
	return found
}
