package signals

import (
	"cmp"
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
)

// ciActions gives the role of an action by its name, in lower case. The first row that fits counts.
var ciActions = []struct {
	role  ciRole
	names argv.Names
}{
	{ciReleases, "*publish *publish-action *deploy *deploy-action *deploy-pages *gh-pages " +
		"*gh-release *release-action " +
		"*create-release *releaser-action *please-action *upload-release-asset changesets/action " +
		"cloudflare/wrangler-action " +
		"google-github-actions/deploy-* aws-actions/amazon-ecs-deploy-* rubygems/release-gem"},
	{ciPrepares, "actions/checkout actions/setup-* actions/cache* actions/upload-artifact actions/download-artifact " +
		"docker/setup-* docker/metadata-action ruby/setup-ruby pnpm/action-setup astral-sh/setup-uv " +
		"oven-sh/setup-bun " +
		"gradle/actions/setup-gradle shivammathur/setup-php dtolnay/rust-toolchain *cache* *-installer */setup-* " +
		"*-setup */setup codecov/* coverallsapp/* *slack* *discord* *-comment *-reporter *test-result* " +
		"*junit-report actions/labeler *create-an-issue actions/stale actions/first-interaction *lock-threads"},
	{ciChecks, "github/codeql-action/analyze actions/dependency-review-action *lint *lint-action *linter *-check " +
		"*trivy-action *scan-action *govulncheck-action *gitleaks-action *zizmor-action " +
		"pre-commit/action snyk/* sonarsource/*"},
}

func (w *ciWorkflow) step(job *ciJob, node *docNode) *ciStep {
	step := &ciStep{}
	if script := node.get("run"); script != nil {
		step = ciScriptStep(script)
		step.findEventText(script)
		// A job with no credentials and no runner of the team's can reach only a cluster that it starts itself.
		usesCluster := plain.Mentions(step.command, "kubectl ", "helm upgrade", "helm install")
		isCutOff := len(job.grants)+len(job.risks) == 0 && job.id != ""
		if step.role == ciReleases && usesCluster && isCutOff {
			step.role = ciWorks
		}
	} else if uses := node.get("uses"); uses != nil {
		step = w.actionStep(job, uses, node.get("with"))
	}
	step.name, step.line, step.when = node.text("name"), node.line, ciCondition(node.text("if"))
	if argv.Names("always() !cancelled() success()").Has(step.when) { // it runs no less often
		step.when = ""
	}
	step.isRoutine = step.isRoutine && node.get("env") == nil && !strings.Contains(node.text("shell"), " ")
	isIdle := len(step.facts) == 0 // it only prints, caches or installs a tool
	var settings []fact
	for _, child := range node.children {
		switch child.key {
		case "name", "timeout-minutes", "run", "uses", "with":
		case "if", "id":
			if !isIdle {
				settings = append(settings, fact{child.key + ": " + ciCondition(child.value), child.line})
			}
		case "continue-on-error":
			if child.value != "false" && !isIdle {
				step.excuse = "continue-on-error: " + quote(child.value)
				settings = append(settings, fact{child.key + ": " + child.value, child.line})
			}
		default:
			settings = append(settings, ciFacts(child, child.key)...)
		}
	}
	if step.action != "" {
		step.gist = ciByLine(step.facts)
	}
	step.facts = append(step.facts, ciSorted(settings)...)
	for _, setting := range settings {
		if name, _, _ := strings.Cut(setting.text, " "); name != "continue-on-error:" && ciTunesCheck(name) {
			step.gist = append(step.gist, setting)
		}
	}
	return step
}

// ciByLine makes a fact of each line of an input, less its comments, so that a list can grow.
func ciByLine(facts []fact) (lines []fact) {
	for _, f := range facts {
		name, value := ciKeyOf(f), ciValueOf(f)
		if !strings.Contains(value, "\n") {
			lines = append(lines, f)
			continue
		}
		for _, l := range linesOf(value, f.line+1) {
			if text, _, _ := strings.Cut(" "+l.text, " #"); text != "" {
				lines = append(lines, fact{name + " =" + text, l.number})
			}
		}
	}
	return lines
}

func ciSorted(facts []fact) []fact {
	slices.SortFunc(facts, func(a, b fact) int { return strings.Compare(a.text, b.text) })
	return facts
}

func (w *ciWorkflow) actionStep(job *ciJob, uses, with *docNode) *ciStep {
	use := ciUseOf(uses)
	if !strings.HasPrefix(use.name, ".") {
		w.outside = append(w.outside, use)
	}
	step := &ciStep{action: strings.ToLower(use.name), role: ciWorks, command: use.name}
	for _, row := range ciActions {
		if row.names.Has(step.action) {
			step.role = row.role
			break
		}
	}
	if step.action == "docker/build-push-action" && cmp.Or(with.text("push"), "false") != "false" {
		step.role = ciReleases
	}
	if argv.Names("actions/cache actions/cache/*").Has(step.action) {
		return step
	}
	var inputs []fact
	for _, input := range with.entries() {
		switch {
		case input.key == "script" && step.action == "actions/github-script":
			step.readJavaScript(input)
			step.findEventText(input)
		case input.key == "persist-credentials" && input.value == "false":
			title := "removes persist-credentials: false from " + job.String()
			job.limits = append(job.limits, signal{title: title, line: input.line, key: input.key})
		case ciIsWording(step.action, input.key):
			inputs = append(inputs, ciFillings(input)...)
		default:
			inputs = append(inputs, ciFacts(input, input.key)...)
		}
	}
	if len(inputs) > 0 || !strings.HasPrefix(step.action, "actions/setup-") {
		step.facts = slices.Concat([]fact{{"uses " + step.action, uses.line}}, ciSorted(inputs), step.facts)
	}
	ref := with.get("ref")
	isForeign := plain.Mentions(ref.text(), "pull_request.head", "head_ref", "refs/pull/", "workflow_run.head")
	if step.action == "actions/checkout" && w.openEvent != "" && isForeign {
		title := "checks out " + quote(ref.value) + " in a workflow that runs on " + w.openEvent
		step.risks = append(step.risks, signal{title: title, line: ref.line})
	}
	return step
}

// ciIsWording reports whether an action's input is a text for a person or a model, of which only what it is filled with
// counts.
func ciIsWording(action, input string) bool {
	const texts argv.Names = "body title release_name commit-message commit_message prompt direct_prompt " +
		"custom_instructions"
	describesImage := strings.HasPrefix(action, "docker/") && argv.Names("labels annotations").Has(input)
	namesRelease := strings.Contains(action, "release") && input == "name"
	return describesImage || namesRelease || texts.Has(input)
}

// ciFillings returns the secrets and the event's texts that a text holds, and where a prompt reaches out.
func ciFillings(input *docNode) (facts []fact) {
	add := func(text string, line int) {
		text = input.key + " = " + text
		if !slices.ContainsFunc(facts, func(f fact) bool { return f.text == text }) {
			facts = append(facts, fact{text, line})
		}
	}
	for _, e := range ciExpressions(input) {
		if plain.Mentions(e.text, "secrets", "token", "event", "env.") {
			add("${{ "+e.text+" }}", e.number)
		}
	}
	for _, l := range linesOf(input.value, input.textLine) {
		if strings.Contains(input.key, "prompt") && new(ciJob).reachesOut(l.text) {
			add(l.text, l.number)
		}
	}
	return facts
}

func ciUseOf(uses *docNode) ciUse {
	use := ciUse{noun: "action", line: uses.line}
	use.name, use.ref, _ = strings.Cut(uses.value, "@")
	if strings.HasPrefix(uses.value, "docker://") {
		use.name, use.ref = ciCutVersion(uses.value)
	}
	if strings.Contains(use.name, "/.github/workflows/") {
		use.noun = "workflow"
	}
	use.thirdParty = !argv.Names("actions/* github/*").Has(strings.ToLower(use.name))
	return use
}

// findEventText looks for text that an outsider chooses, and that is pasted into a script before it is run.
func (s *ciStep) findEventText(script *docNode) {
	const chosen argv.Names = "*.title *.body *.message *.head.ref *.head.label *.head_branch " +
		"*.display_title *.page_name " +
		"*.author.name *.author.email *.committer.name *.committer.email *.head.repo.default_branch *.description"
	isChosen := func(name string) bool {
		isInEvent := strings.HasPrefix(name, "github.event.") && chosen.Has(name)
		return isInEvent || name == "github.head_ref"
	}
	for _, e := range ciExpressions(script) {
		if plain.Mentions(e.text, "contains(", "startsWith(", "endsWith(") {
			continue // it comes to true or false
		}
		names := strings.FieldsFunc(e.text, func(r rune) bool { return strings.ContainsRune(" (),|&", r) })
		for i, name := range names {
			isCompared := i+1 < len(names) && strings.HasSuffix(names[i+1], "=")
			if isChosen(name) && !isCompared {
				s.risks = append(s.risks, signal{title: "puts ${{ " + name + " }} into a script", line: e.number})
			}
		}
	}
}
