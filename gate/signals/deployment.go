package signals

import (
	"path"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
)

// deployments are the definitions that no path shows to be in a sensitive place: Kubernetes' and CloudFormation's in
// a folder of any name, and Compose files, most of which serve a developer's own machine.
var deployments = kind{rule: &rules.Infrastructure, wants: mayDeploy, read: readDeployment}

const composeFiles argv.Names = "compose* docker-compose*"

// localWords, in a path, show that what a file defines is never deployed.
const localWords argv.Names = "dev develop development devcontainer local test tests testing e2e ci override debug " +
	"demo example sample build github"

func mayDeploy(file string) bool {
	if !named(file, "*.yml *.yaml") || isTest(file) || infraIsTest(file) {
		return false
	}
	isRead := inPlace(file, rules.Infrastructure.Name) || inPlace(file, rules.Production.Name)
	return !isRead && !slices.ContainsFunc(rules.Words(file), localWords.Has)
}

func readDeployment(f *file) []signal {
	if named(f.path, composeFiles) {
		return readCompose(f)
	}
	declares := func(v *version) bool {
		return remember(v, "deployment", func() bool {
			isManifest := strings.Contains(v.text(), "apiVersion:") && strings.Contains(v.text(), "\nmetadata:")
			return isManifest || strings.Contains(v.text(), " Type: AWS::")
		})
	}
	if !declares(f.old) && !declares(f.new) {
		return nil
	}
	if strings.Contains(f.new.text(), "\nkind: CustomResourceDefinition") {
		return nil
	}
	if f.changesTooMuch() {
		return f.unnamedChange()
	}
	return readInfrastructure(f).signals
}

// readCompose names what a change does to the reach of services that are kept running.
func readCompose(f *file) (found []signal) {
	before, after := f.old.document().root().get("services"), f.new.document().root().get("services")
	isKeptRunning := func(service *docNode) bool {
		return argv.Names("always unless-stopped").Has(service.text("restart")) || service.get("deploy") != nil
	}
	if after == nil || !slices.ContainsFunc(before.entries(), isKeptRunning) {
		return nil
	}
	arrivals := f.commit.newServices()
	lost, gained := code.Differences(before.children, after.children, func(n *docNode) string { return n.key })
	for _, old := range lost {
		image, _ := ciCutVersion(old.text("image"))
		if isKeptRunning(old) && !arrivals[old.key] && !arrivals["image "+image] {
			title := "removes the service " + old.key
			s := signal{title, f.whereItStood(old.line), title}
			if len(lost) == 1 && len(gained) == 1 {
				s.title = title + " and adds " + gained[0].key
			}
			found = append(found, s)
		}
	}
	for _, old := range before.children {
		if now := after.get(old.key); now != nil && isKeptRunning(now) {
			found = append(found, f.composeDataRisks(old, now)...)
		}
	}
	// What only passes to another service is no news.
	key := func(s signal) string { return s.key }
	return append(found, code.Without(composeReach(after), composeReach(before), key)...)
}

// composeDataRisks names what may leave a database without its data: a lost volume, or a major version that cannot
// read it.
func (f *file) composeDataRisks(old, now *docNode) (found []signal) {
	const databases argv.Names = "postgres postgis pgvector mysql mariadb mongo elasticsearch opensearch"
	image, was := ciCutVersion(old.text("image"))
	sameImage, version := ciCutVersion(now.text("image"))
	if image != sameImage || !databases.Has(path.Base(image)) {
		return nil
	}
	major := func(tag string) string { return tag[:strings.IndexAny(tag+".", ".-@")] }
	if major(was) != major(version) && ciIsVersion(was) && ciIsVersion(version) {
		title := "moves " + now.key + " from " + quote(old.text("image")) + " to " + quote(now.text("image"))
		found = append(found, signal{title: title, line: now.get("image").line})
	}
	if volumes := old.get("volumes"); len(volumes.entries()) > 0 && now.get("volumes") == nil {
		found = append(found, signal{title: "removes the volumes of " + now.key, line: f.whereItStood(volumes.line)})
	}
	return found
}

// newServices returns the names and images of the services that are new to any Compose file, and so may only have
// moved.
func (c *commit) newServices() map[string]bool {
	arrivals := map[string]bool{}
	for _, f := range c.files {
		if !named(f.path, composeFiles) {
			continue
		}
		had, has := f.old.document().root().get("services"), f.new.document().root().get("services")
		for _, service := range code.Without(has.entries(), had.entries(), func(n *docNode) string { return n.key }) {
			arrivals[service.key] = true
			if image, _ := ciCutVersion(service.text("image")); image != "" {
				arrivals["image "+image] = true
			}
		}
	}
	return arrivals
}

// composeReach returns, once each, the ports that are open beyond the host, the fixed passwords and the variables
// that say whom to trust.
func composeReach(services *docNode) (all []signal) {
	seen := map[string]bool{}
	add := func(s signal) {
		if !seen[s.key] {
			all, seen[s.key] = append(all, s), true
		}
	}
	for _, service := range services.entries() {
		for _, port := range service.get("ports").entries() {
			mapping := port.value
			if port.kind == docMap {
				mapping = strings.TrimLeft(port.text("host_ip")+":"+port.text("published")+":"+port.text("target"), ":")
			}
			if !strings.Contains(mapping, "127.0.0.1") && !strings.Contains(mapping, "::1") {
				inside := mapping[strings.LastIndexByte(mapping, ':')+1:]
				add(signal{"publishes the port " + quote(mapping) + " of " + service.key, port.line, "port " + inside})
			}
		}
		for _, variable := range service.get("environment").entries() {
			if s, matters := composeVariable(service.key, variable); matters {
				add(s)
			}
		}
	}
	return all
}

// composeVariable names one that holds a fixed password, or says whom to trust.
func composeVariable(service string, variable *docNode) (s signal, matters bool) {
	const trusting argv.Names = "trust trusted proxies admins superuser bypass impersonation anonymous origins " +
		"allowlist whitelist"
	name, value := variable.key, variable.value
	if name == "" {
		name, value, _ = strings.Cut(value, "=")
	}
	needsNoPassword := value == "trust" || strings.Contains(name, "ALLOW_EMPTY")
	if needsNoPassword || slices.ContainsFunc(rules.Words(name), trusting.Has) {
		title := "sets " + name + settingValue(" to ", docSetting{path: name, value: value}) + " for " + service
		return signal{title, variable.line, name + "=" + composeOwnValue(value)}, true
	}
	isFixed := value != "" && !strings.Contains(value, "$")
	s = signal{"gives " + service + " a fixed " + name, variable.line, name}
	return s, isFixed && strings.HasSuffix(name, "PASSWORD")
}

// composeOwnValue returns what a file itself says of a variable: of one that the host passes on, only the default.
func composeOwnValue(value string) string {
	if !strings.HasPrefix(value, "${") {
		return value
	}
	_, fallback, _ := strings.Cut(strings.Replace(value, "}", "", 1), "-")
	return fallback
}
