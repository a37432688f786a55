package signals

import (
	"cmp"
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// containerDefinition is what one version of a file says of its containers.
type containerDefinition struct {
	grants     []signal
	restraints []containerRestraint
	owners     map[string]bool
	parts      map[string]bool // the keys at the top
}

// containerRestraint is a setting that holds a container back.
type containerRestraint struct {
	owner, setting string
	node           *docNode
}

func containerDocumentSignals(f *file) []signal {
	if !containerWorthParsing(f) {
		return nil
	}
	after, parsed := containerDefinitionOf(f.new)
	before, parsedBefore := containerDefinitionOf(f.old)
	if !parsed || !parsedBefore {
		return nil
	}
	found := containerGained(after.grants, before.grants)
	owned := func(r containerRestraint) string { return r.owner + "\x00" + r.node.keys() + "\x00" + r.setting }
	setting := func(r containerRestraint) string { return r.setting }
	lost := code.Without(before.restraints, after.restraints, owned)
	for _, r := range code.Without(lost, code.Without(after.restraints, before.restraints, owned), setting) {
		key := r.node.keyed().key
		isTurnedOff := slices.ContainsFunc(found, func(s signal) bool { return strings.Contains(s.title, key) })
		// In a chart's values a part has no name but its key.
		part, _, _ := strings.Cut(r.node.keys(), ".")
		isInPart := r.node.keys() != part && !strings.HasSuffix(docWord(part), "securitycontext")
		goesWithPart := isInPart && !after.parts[part]
		if after.owners[r.owner] && !goesWithPart && !isTurnedOff && !containerMovesOut(f, key) {
			owner := r.owner
			if owner == unnamedContainer {
				owner = cmp.Or(containerHolder(r.node).keys(), "the file")
			}
			title := "removes " + quote(r.setting) + " from " + quote(owner)
			found = append(found, signal{title: title, line: f.whereItStood(r.node.line)})
		}
	}
	return found
}

// containerWorthParsing reports whether a changed line could be a setting that counts, or an entry in one.
func containerWorthParsing(f *file) bool {
	if named(f.path, "*-lock.yaml openapi* swagger* *.swagger.yaml") || inFolder(f.path, "locales") {
		return false
	}
	text := f.new.text()
	isOfContainers := plain.Mentions(text, "image", "services:", "ontainer", "securityContext", "security_context",
		"hostNetwork", "hostPath", "privileged", "docker", "podman")
	if !isOfContainers || f.isSchema() || strings.Contains(text, "kind: CustomResourceDefinition") {
		return false
	}
	return slices.ContainsFunc(slices.Concat(f.added(), f.removed()), func(l line) bool {
		mayCount := plain.Mentions(strings.ToLower(l.text), "privileg", "host", "root", "user", "cap", "unconfined",
			"unmasked", "docker", "podman", "label:d", "label=d", "drop", "/", "~", "$", "-")
		return mayCount || strings.ToUpper(l.text) == l.text
	})
}

// containerMovesOut reports whether another file gains a setting, as a chart's values do from its template.
func containerMovesOut(f *file, key string) bool {
	return slices.ContainsFunc(f.commit.files, func(other *file) bool {
		if other == f || !named(other.path, containerDocuments+" *.tpl") {
			return false
		}
		return strings.Count(other.new.text(), key) > strings.Count(other.old.text(), key)
	})
}

func containerDefinitionOf(v *version) (c containerDefinition, parsed bool) {
	d := infraDocument(v)
	return remember(v, "containers", func() containerDefinition { return readContainerDefinition(v.path, d) }), d.parsed
}

func readContainerDefinition(file string, d *document) (c containerDefinition) {
	c.owners, c.parts = map[string]bool{}, map[string]bool{}
	for _, root := range d.roots {
		if strings.HasSuffix(root.text("kind"), "Policy") { // it says what to refuse
			continue
		}
		for _, part := range root.children {
			c.parts[part.key] = true
		}
		for n := range root.walk() {
			if n.kind == docMap {
				c.owners[containerOwner(n)] = true
			}
			c.read(file, n)
		}
	}
	return c
}

func (c *containerDefinition) read(file string, n *docNode) {
	if n.key == "runArgs" {
		var words []line
		for _, entry := range n.entries() {
			words = append(words, line{entry.value, entry.line})
		}
		c.grants = append(c.grants, containerOptions(file, containerOwner(n), words)...)
	}
	if n.kind != docScalar || n.value == "" || n.parent == nil {
		return
	}
	key := n.keyed().key
	setting := key + ": " + n.value
	switch {
	case key == "options" && strings.HasPrefix(n.value, "-"): // of a workflow's container
		words := slices.Concat(containerLines(n.value, n.textLine)...)
		c.grants = append(c.grants, containerOptions(file, containerOwner(n), words)...)
	case containerGrants(file, n):
		if argv.Names("add type path source").Has(key) {
			setting = containerOuterKey(n) + "." + setting
		}
		c.grants = append(c.grants, containerGrant(containerOwner(n), setting, n.line))
	case containerRestrains(n):
		c.restraints = append(c.restraints, containerRestraint{containerOwner(n), setting, n})
	default:
		c.grants = append(c.grants, containerCommands(file, n.value, n.textLine)...)
	}
}

// containerHolder returns the map whose key a value has, itself or by its list.
func containerHolder(n *docNode) *docNode { return cmp.Or(n.keyed().parent, n.keyed()) }

func containerOuterKey(n *docNode) string { return containerHolder(n).keyed().key }

func containerGrants(file string, n *docNode) bool {
	key, holder := docWord(n.keyed().key), containerHolder(n)
	switch outer := docWord(holder.keyed().key); {
	case outer == "capabilities" && key == "add":
		return containerCapability(strings.ToLower(n.value))
	case outer == "hostpath" && key == "path", key == "hostpath":
		return containerOutside(file, n.value)
	case key == "type" && argv.Names("seccompprofile apparmorprofile").Has(outer):
		return n.value == "Unconfined"
	case key == "source" && argv.Names("volumes mounts").Has(outer):
		return containerOutside(file, n.value)
	case argv.Names("user u v net network pid ipc uts cgroup device devices volume mount").Has(key):
		// These words mean other things outside a container's own definition.
		isContainer := holder.get("image") != nil || holder.get("build") != nil ||
			containerOuterKey(holder) == "services"
		return isContainer && containerSetting(file, key, n.value)
	}
	return containerSetting(file, key, n.value)
}

func containerRestrains(n *docNode) bool {
	switch key, value := docWord(n.keyed().key), strings.ToLower(n.value); key {
	case "runasnonroot", "readonlyrootfilesystem":
		return value == "true"
	case "type":
		return value == "runtimedefault"
	case "allowprivilegeescalation":
		return value == "false"
	case "capdrop", "drop":
		return value == "all"
	case "securityopt":
		return strings.HasPrefix(value, "no-new-privileges")
	}
	return false
}

// containerOwner names the container, service or workload that a node belongs to.
func containerOwner(n *docNode) string {
	for ; n.parent != nil; n = n.parent {
		switch list := docWord(n.parent.key); {
		case strings.HasSuffix(list, "containers") && n.name() != "":
			return n.name()
		case argv.Names("services jobs").Has(list) && n.key != "":
			return n.key
		case strings.HasPrefix(n.key, "resource "):
			return strings.Join(strings.Fields(n.key)[1:], ".")
		}
	}
	if name := n.text("metadata", "name"); name != "" && !strings.Contains(name, "{{") {
		return n.text("kind") + " " + name
	}
	return unnamedContainer
}
