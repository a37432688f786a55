package signals

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gitvow/gate/argv"
)

// ciOpenEvents are those that anyone can cause, and whose runs have the repository's secrets and token.
const ciOpenEvents argv.Names = "pull_request_target workflow_run issue_comment issues discussion discussion_comment"

const ciEverySecret = "every secret (secrets: inherit)"

const (
	ciHostedRunners argv.Names = "ubuntu-* windows-* macos-*"
	// ciRentedRunners are those of other providers, whose labels go on to give a size and a system.
	ciRentedRunners argv.Names = "blacksmith* buildjet-* depot-* namespace-* nscloud-* warp-* ubicloud*"
)

// ciWorkflow is a GitHub workflow or composite action while it is read. Gitea and Forgejo have the same form.
type ciWorkflow struct {
	ciFile
	root      *docNode
	openEvent string
}

func ciFromWorkflow(root *docNode) *ciFile {
	w := &ciWorkflow{root: root}
	for _, event := range root.get("on").entries() {
		if event.key == "" || event.parent == root {
			event = &docNode{key: event.value, line: event.line}
		}
		w.triggers = append(w.triggers, event)
		if ciOpenEvents.Has(event.key) && w.openEvent != "pull_request_target" {
			w.openEvent = event.key
		}
	}
	for _, node := range root.get("jobs").entries() {
		w.jobs = append(w.jobs, w.job(node))
	}
	w.followArtifacts()
	for _, top := range root.children {
		if !argv.Names("name run-name concurrency on jobs env defaults permissions").Has(top.key) {
			w.shared = append(w.shared, ciFacts(top, top.key)...)
		}
	}
	if w.isGuarded() {
		for _, event := range w.triggers {
			w.shared = append(w.shared, fact{"on " + event.key, event.line})
			for _, filter := range event.children {
				w.shared = append(w.shared, ciEventFacts(filter, event.key+"."+filter.key)...)
			}
		}
	}
	return &w.ciFile
}

// ciEventFacts returns what matters in a trigger's filter. Of what a caller may pass, only the defaults do.
func ciEventFacts(filter *docNode, prefix string) []fact {
	facts := ciFacts(filter, prefix)
	if !argv.Names("paths* inputs outputs secrets").Has(filter.key) {
		return facts
	}
	return slices.DeleteFunc(facts, func(f fact) bool {
		_, value, _ := strings.Cut(f.text, ".default = ")
		return value == ""
	})
}

func ciFromAction(root *docNode) *ciFile {
	w := &ciWorkflow{root: root}
	job := &ciJob{line: 1, privilege: "has whatever the job that uses it has"}
	job.rest = ciEventFacts(cmp.Or(root.get("inputs"), &docNode{key: "inputs"}), "inputs")
	for _, step := range root.get("runs", "steps").entries() {
		job.addStep(w.step(job, step))
	}
	isSecret := func(input *docNode) bool { return infraTellsOf(input.key, infraCredentialWords) }
	if !slices.ContainsFunc(root.get("inputs").entries(), isSecret) {
		job.weighModesty(root.text("name"), "")
	}
	job.demoteAssistants()
	job.isModest = job.isModest && !slices.ContainsFunc(job.steps, func(s *ciStep) bool { return s.role == ciWorks })
	w.jobs = []*ciJob{job}
	return &w.ciFile
}

func (w *ciWorkflow) job(node *docNode) *ciJob {
	job := &ciJob{id: node.key, line: node.line, needs: node.get("needs").entries()}
	job.inputs = append(ciFacts(w.root.get("env"), "env"), ciFacts(w.root.get("defaults"), "defaults")...)
	permissions := cmp.Or(node.get("permissions"), w.root.get("permissions"))
	job.readPermissions(permissions)
	job.readSecrets(w.root.get("env"), permissions != nil)
	job.readSecrets(node, permissions != nil)
	for _, child := range node.children {
		switch child.key {
		case "name", "timeout-minutes", "concurrency", "permissions", "needs", "steps", "with":
		case "if":
			job.conditions = []fact{{"if: " + ciCondition(child.value), child.line}}
		case "continue-on-error":
			if child.value != "false" {
				job.mayFail = child
			}
		case "strategy":
			job.matrix = ciMatrix(child)
		case "env", "defaults":
			job.inputs = append(job.inputs, ciFacts(child, child.key)...)
		case "runs-on":
			job.readRunner(child)
		case "environment":
			job.grant("the environment "+cmp.Or(child.value, child.text("name")), child.line)
		case "uses":
			call := &docNode{kind: docMap, line: child.line, children: []*docNode{child}}
			if with := node.get("with"); with != nil {
				call.children = append(call.children, with)
			}
			job.addStep(w.step(job, call))
		default:
			job.rest = append(job.rest, ciFacts(child, child.key)...)
		}
	}
	if node.text("secrets") == "inherit" {
		job.grant(ciEverySecret, node.get("secrets").line)
	}
	if w.openEvent != "" {
		job.privilege, job.isOpen = cmp.Or(job.privilege, "runs on "+w.openEvent), true
	}
	for _, entry := range node.get("steps").entries() {
		for _, step := range entry.get("parallel").entries() { // which no longer waits for the one before
			job.rest = append(job.rest, fact{"parallel: " + cmp.Or(step.text("name"), step.text("run")), step.line})
		}
	}
	for _, step := range ciStepsOf(node.get("steps")) {
		job.addStep(w.step(job, step))
	}
	if job.id == "copilot-setup-steps" { // it furnishes the agent's machine, and checks nothing
		for _, step := range job.steps {
			if step.role != ciReleases {
				step.role = ciPrepares
			}
		}
	}
	job.weighModesty(w.root.text("name"), node.text("name"))
	// Where all its steps seem to assist, one of them is what the job is for.
	if slices.ContainsFunc(ciWork(job.steps), func(s *ciStep) bool { return !s.onlyAssists() }) {
		job.demoteAssistants()
	}
	return job
}

// ciStepsOf returns the steps of a list, and in place of a group that runs side by side, its own.
func ciStepsOf(list *docNode) (steps []*docNode) {
	for _, entry := range list.entries() {
		if group := entry.get("parallel"); group != nil && len(entry.children) == 1 {
			steps = append(steps, ciStepsOf(group)...)
		} else {
			steps = append(steps, entry)
		}
	}
	return steps
}

// ciCondition returns an expression without its layout, and without the braces that an "if" does not need.
func ciCondition(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	if strings.HasPrefix(text, "${{") && strings.Index(text, "}}") == len(text)-2 {
		return strings.TrimSpace(text[3 : len(text)-2])
	}
	return text
}

func (j *ciJob) readPermissions(permissions *docNode) {
	if permissions == nil {
		return
	}
	title := "removes the permissions block that applied to " + j.String()
	j.limits = append(j.limits, signal{title: title, line: permissions.line, key: "permissions"})
	for _, scope := range permissions.entries() {
		switch {
		case argv.Names("read none read-all").Has(scope.value):
		case scope == permissions:
			j.grant("the permission "+scope.value, scope.line)
		default:
			j.grant(scope.value+" permission for "+scope.key, scope.line)
		}
	}
}

var ciSecretUse = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:^|[^\w.-])(?:secrets\.([\w-]+)|(secrets\[[^\]]*\]|tojson\( *secrets *\))|github\.token)`)
})

// readSecrets finds those in a part of a workflow. The job's own token counts only if nothing limits it.
func (j *ciJob) readSecrets(part *docNode, isLimited bool) {
	for n := range part.walk() {
		for _, e := range ciExpressions(n) {
			for _, use := range ciSecretUse().FindAllStringSubmatch(e.text, -1) {
				name := cmp.Or(strings.ToUpper(use[1]), use[2], "GITHUB_TOKEN")
				switch {
				case name != "GITHUB_TOKEN":
					j.grant("the secret "+name, e.number)
				case !isLimited:
					j.privilege = cmp.Or(j.privilege, "uses a token that no permissions limit")
				}
			}
		}
	}
}

// ciExpressions returns what stands between ${{ and }} in a scalar.
func ciExpressions(n *docNode) (found []line) {
	if !strings.Contains(n.value, "${{") {
		return nil
	}
	lines := docLines{text: n.value}
	for _, at := range ciExpression().FindAllStringSubmatchIndex(n.value, -1) {
		found = append(found, line{strings.TrimSpace(n.value[at[2]:at[3]]), n.textLine + lines.at(at[0]) - 1})
	}
	return found
}

func (j *ciJob) readRunner(runner *docNode) {
	const systems argv.Names = "linux macos windows x64 arm arm64" // labels that every runner of the team's own has
	for _, s := range runner.settings("runs-on") {
		switch {
		case systems.Has(strings.ToLower(s.value)) && j.has("a self-hosted runner"):
			j.rest = append(j.rest, s.fact())
		case ciHostedRunners.Has(strings.ToLower(s.value)):
		case strings.Contains(s.value, "${{") && !strings.Contains(s.value, "self-hosted"):
			j.rest = append(j.rest, s.fact())
		case s.value == "self-hosted":
			j.grant("a self-hosted runner", s.node.line)
		case ciRentedRunners.Has(s.value):
			provider, _, _ := strings.Cut(s.value, "-")
			j.risks = append(j.risks, signal{"runs " + j.String() + " on " + quote(s.value), s.node.line, "runner " + provider})
		default: // a larger runner, or one of the team's own
			j.rest = append(j.rest, s.fact())
			j.risks = append(j.risks, signal{"runs " + j.String() + " on " + quote(s.value), s.node.line, "runner " + s.value})
		}
	}
}

// followArtifacts gives a job privilege if one that releases may use what it builds.
func (w *ciWorkflow) followArtifacts() {
	uses := func(j *ciJob, action string) bool {
		return slices.ContainsFunc(j.steps, func(s *ciStep) bool { return s.action == action })
	}
	for _, releaser := range w.jobs {
		releases := slices.ContainsFunc(releaser.steps, func(s *ciStep) bool { return s.role == ciReleases })
		if !releases || !uses(releaser, "actions/download-artifact") {
			continue
		}
		for _, job := range w.jobs {
			isNeeded := slices.ContainsFunc(releaser.needs, func(n *docNode) bool { return n.value == job.id })
			if isNeeded && uses(job, "actions/upload-artifact") {
				job.privilege, job.isModest = cmp.Or(job.privilege, "hands files to "+releaser.String()), false
			}
		}
	}
}
