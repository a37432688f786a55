package signals

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
)

// infraResource is one thing that a file declares, or whatever in the file belongs to none.
type infraResource struct {
	id   string // such as "aws_s3_bucket.logs" or "Service web"; empty for the rest of the file
	kind string // its type, as infraWord spells it; empty for the rest of the file
	node *docNode
	// settings leave out what is harmless.
	settings       []docSetting
	isTemplate     bool // it stands in one of a chart's
	isOfProduction bool // its file is production's own
}

// infraFile is one version of a definition.
type infraFile struct {
	resources  []infraResource
	directives []fact // the comments that a tool obeys
	parsed     bool
	path       string
}

func readInfrastructure(f *file) reading {
	isDashboard := named(f.path, "*.yaml *.yml") && inFolder(f.path, "dashboards dashboards-*")
	if infraIsTest(f.path) || isDashboard {
		return reading{}
	}
	if onlyDescribesAPI(f.old) && onlyDescribesAPI(f.new) {
		return reading{}
	}
	if !f.old.exists && named(f.path, "chart.yaml") && !strings.Contains(f.new.text(), "dependencies") {
		return reading{} // it only names a chart, whose templates tell the rest
	}
	if f.changesTooMuch() {
		return f.opaque(tooMuch)
	}
	before, knewBefore := infraFileOf(f.old)
	after, knowsAfter := infraFileOf(f.new)
	parsed := knewBefore && knowsAfter
	if !f.new.exists && !before.creates() && f.goesWithFolder() {
		return reading{}
	}
	var lines reading
	isTemplate := helmHasActions(f.old) || helmHasActions(f.new)
	onlyWatches := len(after.resources) > 0 && !slices.ContainsFunc(after.resources, infraResource.isActive)
	if isTemplate && !onlyWatches {
		lines = readTemplateLines(f, parsed)
		if !parsed {
			return f.quoted(lines)
		}
	}
	if !parsed {
		return f.quoted(readText(f))
	}
	before.followMoves(f, after)
	if isKustomization(f.path) {
		before.withoutTravellingFiles(f)
		after.withoutTravellingFiles(f)
	}
	read := between(before.facts(), after.facts())
	read.signals = append(infraSignals(f, before, after), infraChangedOptions(f, before, after)...)
	if len(read.signals) == 0 && !read.harmless() {
		read.notes = infraNotes(before, after)
	}
	read.add(lines)
	return f.quoted(read)
}

// onlyDescribesAPI reports whether a version is absent or an OpenAPI overlay, whose folder is called like Kustomize's.
func onlyDescribesAPI(v *version) bool {
	if !v.exists {
		return true
	}
	if !inFolder(v.path, "overlays") || strings.Contains(v.text(), "apiVersion") {
		return false
	}
	text := "\n" + v.text()
	return strings.Contains(text, "\noverlay:") && strings.Contains(text, "\nactions:")
}

// creates reports whether a file declares any resource that acts, or that takes others with it when it goes.
func (d infraFile) creates() bool {
	return slices.ContainsFunc(d.resources, func(r infraResource) bool {
		return r.kind == "namespace" || (r.kind != "" && !r.isPassive())
	})
}

// goesWithFolder reports whether the commit takes away all that stood beside a file, some of which declared
// resources. The removal of those tells of it.
func (f *file) goesWithFolder() bool {
	dir := path.Dir(f.path)
	isTold := func(other *file) bool {
		isBelow := strings.HasPrefix(other.path, dir+"/") && inPlace(other.path, rules.Infrastructure.Name)
		if !isBelow || other.new.exists || other.movedAway() {
			return false
		}
		old, _ := infraFileOf(other.old)
		return old.creates()
	}
	return f.commit.loses(dir) && slices.ContainsFunc(f.commit.files, isTold)
}

// infraIsTest tells a test of the definitions, or a cluster on a developer's machine, from an environment
// that is called "test".
func infraIsTest(file string) bool {
	const names argv.Names = "*_test.yaml *_test.yml *.tftest.hcl *-sample.* *-example.* *_example.*"
	const teaching argv.Names = "guides tutorials starters *-starters"
	top, _, _ := strings.Cut(file, "/")
	if isChartTest(file) || teaching.Has(top) || inFolder(file, "testdata fixtures") || named(file, names) {
		return true
	}
	const throwaway argv.Names = "kind kind-* minikube k3d local local-* localdev e2e"
	isThrowaway := inFolder(file, throwaway) || named(file, "values-local.* values-kind.* values-minikube.*")
	if isThrowaway && named(file, "*.yaml *.yml") && !slices.ContainsFunc(rules.Words(file), rules.ProductionWords.Has) {
		return true
	}
	return isTest(file) && code.LanguageOf(file) != code.HCL && !inFolder(file,
		"overlays environments envs env clusters")
}

// isChartTest reports whether a file holds values with which a chart is tried out, in the chart's folder ci.
func isChartTest(file string) bool {
	dir := path.Dir(file)
	if path.Base(dir) != "ci" {
		return false
	}
	isInChart := path.Base(path.Dir(path.Dir(dir))) == "charts"
	isTrial := isInChart && !slices.ContainsFunc(rules.Words(file), rules.ProductionWords.Has)
	return isTrial || named(file, "*-values.yaml")
}

// infraDocument parses any format that infrastructure is written in.
func infraDocument(v *version) *document {
	return remember(v, "definition", func() *document { return infraParse(v) })
}

func infraParse(v *version) *document {
	switch {
	case code.LanguageOf(v.path) == code.HCL || named(v.path, "*.bicep"):
		return docFromBlocks(v.source())
	case named(v.path, "*.template"):
		return v.documentAs(docFromYAML)
	case helmHasActions(v) && !named(v.path, "*.tpl"):
		return helmDocument(v.text())
	}
	d := v.document()
	if !d.parsed && named(v.path, "*.yaml *.yml") && strings.Contains(v.text(), "{{") { // another tool's template
		return helmDocument(v.text())
	}
	return d
}

// infraFileOf returns a copy, since a file's resources may be rearranged.
func infraFileOf(v *version) (read infraFile, parsed bool) {
	read = remember(v, "infrastructure", func() infraFile { return infraRead(v) })
	read.resources = slices.Clone(read.resources)
	return read, read.parsed
}

func infraRead(v *version) (read infraFile) {
	d := infraDocument(v)
	read.path, read.parsed, read.directives = v.path, d.parsed, infraDirectives(v)
	for _, root := range d.roots {
		read.resources = append(read.resources, infraResources(v.path, root)...)
	}
	read.resources = slices.DeleteFunc(read.resources, infraResource.onlyShows)
	selected, isOfProduction := infraSelectedLabels(d), slices.ContainsFunc(rules.Words(v.path), rules.ProductionWords.Has)
	for i := range read.resources {
		r := &read.resources[i]
		r.isOfProduction = isOfProduction
		r.isTemplate = helmIsTemplate(v.path) && r.node.parent == nil
		for _, s := range r.node.settings(cmp.Or(r.id, r.node.key)) {
			if !r.isHarmless(v.path, s.node, selected) {
				s.value = r.withoutMinorVersion(s)
				r.settings = append(r.settings, s)
			}
		}
	}
	return read
}

// infraDirectives returns the comments that a scanner obeys, such as checkov:skip.
func infraDirectives(v *version) []fact {
	var facts []fact
	for _, l := range linesOf(v.text(), 1) {
		for _, mark := range []string{"#", "//"} {
			if at := strings.Index(l.text, mark); at >= 0 && isDirective(l.text[at:]) {
				facts = append(facts, fact{l.text[at:], l.number})
			}
		}
	}
	return facts
}

func infraResources(file string, root *docNode) []infraResource {
	if kind := root.text("kind"); kind != "" && root.get("apiVersion") != nil {
		r := infraResource{id: strings.TrimSpace(kind + " " + helmName(root.text("metadata", "name"))), node: root}
		if root.get("metadata") != nil {
			r.kind = docWord(kind)
		}
		return []infraResource{r}
	}
	if root.kind != docMap {
		return []infraResource{{node: root}}
	}
	var all []infraResource
	for _, n := range root.children {
		words := strings.Fields(n.key)
		switch {
		case n.key == "Resources" && n.kind == docMap: // CloudFormation
			for _, inner := range n.children {
				kind := inner.text("Type")
				all = append(all, infraResource{id: kind + " " + inner.key, kind: docWord(kind), node: inner})
			}
		case len(words) == 3 && words[0] == "resource" && named(file, "*.bicep"):
			kind, _, _ := strings.Cut(words[2], "@")
			all = append(all, infraResource{id: kind + " " + words[1], kind: docWord(kind), node: n})
		case len(words) == 3 && words[0] == "resource":
			all = append(all, infraResource{id: words[1] + "." + words[2], kind: docWord(words[1]), node: n})
		case len(words) == 2 && argv.Names("variable output").Has(words[0]) && named(file, "*.tf *.tofu"):
			all = append(all, infraResource{id: n.key, kind: words[0], node: n})
		case len(words) > 2 && words[0] == "param" && named(file, "*.bicep"):
			all = append(all, infraResource{id: "param " + words[1], kind: "variable", node: n})
		case len(words) > 1 && words[0] == "module":
			all = append(all, infraResource{id: "module." + words[1], kind: "module", node: n})
		case len(words) == 3 && words[0] == "data" && strings.HasSuffix(words[1], "_policy_document"):
			all = append(all, infraResource{id: strings.Join(words, "."), kind: docWord(words[1]), node: n})
		default:
			all = append(all, infraResource{node: n})
		}
	}
	return all
}

// infraUnder reports whether a node, or one that it stands in, has one of some keys.
func infraUnder(n *docNode, keys argv.Names) bool {
	for ; n != nil; n = n.parent {
		if n.key != "" && keys.Has(docWord(n.key)) {
			return true
		}
	}
	return false
}

func (d infraFile) facts() []fact {
	var facts []fact
	if len(d.resources) == 0 || slices.ContainsFunc(d.resources, infraResource.isActive) {
		facts = slices.Clone(d.directives)
	}
	for _, r := range d.resources {
		if r.isPassive() {
			continue
		}
		for _, s := range r.settings {
			if !r.isOption(d.path, s.node) {
				facts = append(facts, s.fact())
			}
		}
		if r.kind != "" {
			facts = append(facts, fact{r.id, r.node.line})
		}
	}
	return facts
}

// byID returns what the file creates.
func (d infraFile) byID() map[string]infraResource {
	all := map[string]infraResource{}
	for _, r := range d.resources {
		if r.kind != "" {
			r.settings = slices.Concat(all[r.id].settings, r.settings) // a template may give it twice
			all[r.id] = r
		}
	}
	return all
}

// followMoves makes a resource that moves between the files of one folder part of the past of the file that it goes to.
func (d *infraFile) followMoves(f *file, after infraFile) {
	const mostSiblings = 20
	had, has := d.byID(), after.byID()
	differs := len(had) != len(has)
	for id := range had {
		differs = differs || has[id].node == nil
	}
	siblings := slices.DeleteFunc(slices.Clone(f.commit.files), func(other *file) bool {
		isBeside := path.Dir(other.path) == path.Dir(f.path) && path.Ext(other.path) == path.Ext(f.path)
		return other == f || !isBeside || other.movedAway()
	})
	if !differs || len(siblings) > mostSiblings {
		return
	}
	for _, sibling := range siblings {
		old, _ := infraFileOf(sibling.old)
		now, parsed := infraFileOf(sibling.new)
		siblingHad, siblingHas := old.byID(), now.byID()
		d.resources = slices.DeleteFunc(d.resources, func(r infraResource) bool {
			return has[r.id].node == nil && siblingHas[r.id].node != nil && siblingHad[r.id].node == nil
		})
		for _, r := range old.resources {
			if parsed && has[r.id].node != nil && had[r.id].node == nil && siblingHas[r.id].node == nil {
				d.resources = append(d.resources, r)
			}
		}
	}
}
