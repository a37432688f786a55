package signals

import (
	"regexp"
	"strings"
	"sync"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
)

// infraSelecting are the keys under which a tag or a label picks other things.
const infraSelecting argv.Names = "*selector matchlabels matchexpressions filter* condition*"

// infraSelectedLabels returns the names of the labels that anything in a document selects by.
func infraSelectedLabels(d *document) map[string]bool {
	selected := map[string]bool{}
	for _, root := range d.roots {
		for n := range root.walk() {
			if n.kind == docScalar || !infraSelecting.Has(docWord(n.key)) {
				continue
			}
			for inner := range n.walk() {
				selected[inner.key], selected[inner.value] = true, true
			}
		}
	}
	return selected
}

// onlyShows reports whether a resource is a dashboard or a saved query.
func (r infraResource) onlyShows() bool {
	return argv.Names("*dashboard *querydefinition *namedquery *savedsearch").Has(r.kind)
}

const infraAlarms argv.Names = "*alarm *alert *alertpolicy prometheusrule *prometheusrulegroups *metricalerts " +
	"*queryrules"

// isPassive reports whether a resource does nothing by arriving: an alarm, an output, a namespace with only a name,
// or a variable whose default says nothing of access. It has no facts, and a later change to it is named.
func (r infraResource) isPassive() bool {
	const passive = infraAlarms + " *variable output *metricfilter servicemonitor podmonitor poddisruptionbudget timesleep"
	hasDefault := r.kind == "variable" && r.node.text("default")+r.node.value != "" // of which Bicep's is the value
	decidesAccess := hasDefault && infraTellsOf(r.id, infraAccessWords)
	isBareNamespace := r.kind == "namespace" && r.node.get("spec") == nil && len(r.node.get("metadata").entries()) == 1
	return isBareNamespace || (passive.Has(r.kind) && !decidesAccess)
}

func (r infraResource) isActive() bool { return !r.isPassive() }

// infraTuning are the keys that only say where and how a workload is rolled out, or in what order Terraform works.
const infraTuning argv.Names = "*historylimit terminationgraceperiodseconds *pullpolicy imagepullsecrets checksum/* " +
	"topologyspreadconstraints nodeselector affinity priorityclassname dependson mockoutputs* timeouts *timeout " +
	"*timeoutseconds *loglevel concurrencypolicy"

// infraTunes reports whether a value only tunes how a workload is watched, sized and rolled out.
func infraTunes(n *docNode) bool {
	isProbe := infraUnder(n, "livenessprobe readinessprobe startupprobe") && !infraUnder(n, "exec")
	isSize := argv.Names("cpu memory").Has(n.key) && infraUnder(n, "resources")
	isTuned := infraUnder(n, infraTuning) && !infraUnder(n, "*session* *auth* *token*")
	return isProbe || isSize || infraOnlyPauses(n) || isTuned || infraSizes(n) || telemetryLabels.Has(n.key)
}

// infraOnlyPauses reports whether a value is a word of a command such as "sleep 5" that runs before a container stops.
func infraOnlyPauses(n *docNode) bool {
	command := n.keyed()
	if command.key != "command" || len(command.children) != 2 || !infraUnder(n, "prestop") {
		return false
	}
	return command.children[0].value == "sleep" && strings.Trim(command.children[1].value, "0123456789") == ""
}

// telemetryLabels are the variables that say only what a service is called in its traces.
const telemetryLabels argv.Names = "OTEL_RESOURCE_ATTRIBUTES OTEL_SERVICE_NAME"

// infraSizes reports whether a value is an amount of processor or memory, under a name such as "web:memory_limit".
func infraSizes(n *docNode) bool {
	const amounts argv.Names = "*cpurequest *cpulimit *memory *memoryrequest *memorylimit *heapmb *heapsize"
	isDefault := n.key == "default" && argv.Names("*_cpu *_memory").Has(n.parent.key) // of one of Terraform's variables
	isAmount := isDefault || amounts.Has(docWord(n.key))
	return isAmount && strings.IndexAny(n.value, "123456789") == 0
}

// infraIsUnset reports whether a chart's own values leave a setting empty, for whoever installs it to fill in.
// Where an empty value lifts a protection, it counts.
func infraIsUnset(file string, n *docNode) bool {
	const protective argv.Names = "*networkpolicy *selector egress ingress"
	liftsDefault := n.kind == docScalar && infraUnder(n, "*securitycontext") // as null does
	return n.value == "" && named(file, infraChartValues) && !liftsDefault && !infraUnder(n, protective)
}

// isHarmless reports whether a value is only wording, tuning, a tag, or a label that selects nothing.
func (r *infraResource) isHarmless(file string, n *docNode, selected map[string]bool) bool {
	const wording argv.Names = "description *@description alarmdescription errormessage " +
		"constraintdescription comment kubernetes.io/description kubernetes.io/changecause $schema"
	const ofChart argv.Names = "keywords home sources maintainers icon annotations kubeversion"
	switch {
	case wording.Has(strings.ReplaceAll(docWord(n.key), " ", "")), infraTunes(n), infraIsUnset(file, n):
		return true
	case infraAlarms.Has(r.kind) && infraUnder(n, "annotations") && !infraUnder(n, "metadata"): // its text
		return true
	case containerRestrains(n): // its loss is a signal of another kind
		return true
	case n.keyed().key == "ignore_changes" && strings.HasSuffix(n.value, "tags"):
		return true
	case r.node.key == "moved": // it only tells Terraform a new name
		return true
	case r.kind == "output" && infraUnder(n, "value"), // it acts only where it is used
		r.kind == "variable" && infraUnder(n, "type") && !plain.Mentions(n.value, "true", "false"):
		return true
	case named(file, "wrangler.*") && n.key == "compatibility_date":
		return true
	case named(file, "chart.yaml"):
		return infraUnder(n, ofChart) || n.keys() == "version"
	}
	for group := n; group != nil; group = group.parent {
		switch docWord(group.key) {
		case "tags", "defaulttags", "commontags", "tag":
			// A plain word, and not a name with a value, picks a firewall's machines or a playbook's tasks.
			isWord := n.key == "" && n.kind == docScalar
			isImageTag := docWord(group.key) == "tag" && group == n
			isObeyed := argv.Names("kubernetes.io/* k8s.io/* karpenter.sh/*").Has(n.key)
			return !isWord && !isImageTag && !isObeyed && !infraPicks(group)
		case "labels":
			return !infraPicks(group) && r.labelIsIdle(group, n, selected)
		}
	}
	return false
}

func infraPicks(group *docNode) bool {
	top := group
	for top.parent != nil && top.parent.parent != nil {
		top = top.parent
	}
	return infraUnder(group, infraSelecting+" image *image") || strings.HasPrefix(top.key, "data ")
}

func (r *infraResource) labelIsIdle(labels, n *docNode, selected map[string]bool) bool {
	// Other files select pods and services by these, and controllers obey the rest.
	const usual argv.Names = "app name component role tier release version k8s-app app.kubernetes.io/name " +
		"app.kubernetes.io/instance app.kubernetes.io/component"
	const obeyed argv.Names = "pod-security.* rbac.* istio* sidecar.* azure.workload.* traefik.* argocd.* networking.*"
	isCloud := r.kind != "" && r.node.parent != nil && !strings.HasPrefix(r.kind, "kubernetes")
	if isCloud {
		return true
	}
	if labels.parent == nil || labels.parent.key != "metadata" || strings.HasSuffix(r.kind, "namespace") {
		return false
	}
	isSelectable := labels.parent.parent != r.node || r.kind == "pod" || r.kind == "service"
	selects := usual.Has(n.key) || selected[n.key]
	if isSelectable && selects {
		return false
	}
	return !obeyed.Has(n.key)
}

var infraVersion = sync.OnceValue(func() *regexp.Regexp {
	const preview, digest = `(?i:-?(?:alpha|beta|rc|dev|pre|hotfix)[.-]?\d*)?`, `(?:@sha256:[0-9a-f]+)?`
	return regexp.MustCompile(`(?:\bv)?(\d+)(?:\.(?:\d+|x\b))+` + preview + `([^@]*)` + digest)
})

// withoutMinorVersion leaves only the major version of a chart, an image, a provider or a module.
// That of a cluster or a database stays whole.
func (r *infraResource) withoutMinorVersion(s docSetting) string {
	const packages argv.Names = "module helm* application"
	key, start := docWord(s.node.key), 0
	if r.kind == "variable" && key == "default" { // of which the name says what it is the version
		key = docWord(r.id)
	}
	switch {
	case argv.Names("image *image").Has(key):
		start = strings.LastIndexByte(s.value, '/') + 1
		start += strings.IndexByte(s.value[start:], ':') + 1
	case key == "source" && strings.Contains(s.value, "ref="):
		start = strings.Index(s.value, "ref=")
	case key == "appversion": // a number after a dash counts its builds
		if release, build, has := strings.Cut(s.value, "-"); has && strings.Trim(build, "0123456789") == "" {
			s.value = release
		}
	case argv.Names("tag newtag *imagetag *chartversion targetrevision requiredversion").Has(key):
	case key == "version" && r.kind == "", key == "version" && packages.Has(r.kind):
	default:
		return s.value
	}
	return s.value[:start] + infraVersion().ReplaceAllString(s.value[start:], "$1.x$2")
}
