package signals

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// ciFile is a CI definition, in terms that fit every service.
//
// All but the routine that a privileged job does is a fact. A job without privilege has none, since it may gain
// steps freely: what it loses, and what changes in it, is found by comparing the two versions. One that only needs its
// privilege to test or to report is read like that too, and its facts are the lines that could pass a secret on.
type ciFile struct {
	jobs     []*ciJob
	triggers []*docNode // each has its event as its key
	outside  []ciUse    // actions, workflows and templates from other repositories
	shared   []fact     // what matters outside the jobs
}

type ciJob struct {
	id         string
	line       int
	steps      []*ciStep
	conditions []fact // decide whether it runs
	mayFail    *docNode
	needs      []*docNode
	inputs     []fact // variables and the like, which steer its steps
	matrix     []fact
	rest       []fact // its other settings

	grants    []signal // secrets, permissions and runners
	limits    []signal // precautions, with titles that tell of their loss
	risks     []signal // named when they are new, in any job
	privilege string   // ends the sentence "The job …", and is empty if it has none
	isOpen    bool     // anyone may be able to start it, so even its routine may run a stranger's code
	isModest  bool     // it delivers nothing, and has no more privilege than a test or a bot needs
}

// ciUse is code that comes from another repository.
type ciUse struct {
	noun, name, ref string
	line            int
	thirdParty      bool
}

func readPipeline(f *file) reading {
	if isShelved(f.path) && isShelved(f.old.path) {
		return reading{}
	}
	if f.changesTooMuch() {
		return f.opaque(tooMuch)
	}
	before, after := ciFileOf(f.old), ciFileOf(f.new)
	if before == nil || after == nil {
		return f.quoted(readOtherPipeline(f))
	}
	read := between(before.facts(), after.facts())
	change := ciChange{file: f, before: before, after: after}
	read.signals = change.signals()
	if len(read.signals) == 0 && !read.harmless() {
		if after.onlyGivesUp(before) {
			return reading{}
		}
		read.notes = change.whyAsked()
	}
	return f.quoted(read)
}

// scaffoldsPipeline reports whether a file is a generator's template of a workflow for other projects.
func (f *file) scaffoldsPipeline() bool {
	isTemplate := func(file string) bool {
		above, _, isNested := strings.Cut(file, "/.github/")
		return isNested && inFolder(above+"/x", "templates") && named(file, "*.tt *.hbs *.ejs *.erb *.j2 *.jinja *.tmpl")
	}
	return isTemplate(f.path) && isTemplate(f.old.path)
}

// ciMostJobs bounds the comparison of each job with every other. A definition with more is read as an outline.
const ciMostJobs = 1000

// ciFileOf returns nil if the version is in no form that is known.
func ciFileOf(v *version) *ciFile {
	if !v.exists {
		return &ciFile{}
	}
	if !named(v.path, "*.yml *.yaml") {
		return nil
	}
	return remember(v, "pipeline", func() *ciFile { return ciFromYAML(v) })
}

func ciFromYAML(v *version) *ciFile {
	d := v.document()
	switch {
	case len(d.roots) == 0 || d.root().kind != docMap:
		return nil
	case len(d.roots[len(d.roots)-1].children) > ciMostJobs, len(d.root().get("jobs").entries()) > ciMostJobs:
		return nil
	case strings.Contains(v.path, ".gitlab"):
		return ciFromGitLab(d.roots)
	case len(d.roots) > 1:
		return nil
	case path.Base(path.Dir(v.path)) == "workflows" && d.root().get("jobs") != nil:
		return ciFromWorkflow(d.root())
	case d.root().text("runs", "using") == "composite":
		return ciFromAction(d.root())
	}
	return nil
}

// job returns the one with an id, or nil.
func (c *ciFile) job(id string) *ciJob {
	if i := slices.IndexFunc(c.jobs, func(j *ciJob) bool { return j.id == id }); i >= 0 {
		return c.jobs[i]
	}
	return nil
}

// waitsFor reports whether a job cannot run unless another has passed, also by way of the jobs that it needs.
func (c *ciFile) waitsFor(job *ciJob, id string) bool {
	waiting := []*ciJob{job}
	for i := 0; i < len(waiting); i++ {
		if waiting[i].runsAfterFailure() {
			continue
		}
		for _, need := range waiting[i].needs {
			if need.value == id {
				return true
			}
			next := c.job(need.value)
			if next != nil && next.mayFail == nil && !slices.Contains(waiting, next) {
				waiting = append(waiting, next)
			}
		}
	}
	return false
}

func (j *ciJob) runsAfterFailure() bool {
	return plain.Mentions(joinFacts(j.conditions), "always()", "cancelled()", "failure()", "success()", "when = ")
}

func (c *ciFile) facts() []fact {
	facts := slices.Clone(c.shared)
	for _, job := range c.jobs {
		facts = append(facts, job.facts()...)
	}
	return facts
}

func (j *ciJob) facts() []fact {
	if j.privilege == "" {
		return nil
	}
	var steps []fact
	for _, step := range j.steps {
		if !step.isRoutine || j.isOpen {
			steps = append(steps, step.facts...)
		}
	}
	facts := slices.Concat(j.inputs, j.matrix, j.rest)
	if j.isModest {
		facts = slices.DeleteFunc(append(steps, facts...), func(f fact) bool { return !j.reachesOut(f.text) })
	} else {
		steps = slices.DeleteFunc(steps, func(f fact) bool { return ciIsIdle(f.text) && !j.reachesOut(f.text) })
		facts = slices.Concat(chained(steps), facts, ciFacts(j.mayFail, "continue-on-error"))
	}
	facts = append(facts, j.conditions...)
	for _, grant := range j.grants {
		if !ciIsMinor(grant.key) {
			facts = append(facts, fact{grant.key, grant.line})
		}
	}
	for i := range facts {
		facts[i].text = j.id + "\x00" + facts[i].text
	}
	return facts
}

func (j *ciJob) addStep(step *ciStep) {
	j.steps = append(j.steps, step)
	j.risks = append(j.risks, step.risks...)
	if step.role == ciReleases {
		j.privilege = cmp.Or(j.privilege, "runs "+step.command)
	}
}

func (j *ciJob) String() string {
	if j.id == "" {
		return "the action"
	}
	return "the job " + j.id
}

// ciFacts flattens a part of a definition, less the versions of its tools and its caches.
func ciFacts(n *docNode, prefix string) []fact {
	var facts []fact
	for _, s := range n.settings(prefix) {
		if text, matters := ciSettingText(s); matters {
			facts = append(facts, fact{text, s.node.line})
		}
	}
	return facts
}

// ciMatrix returns the values of a matrix without their places in it, and of runners only their systems.
func ciMatrix(n *docNode) (facts []fact) {
	for _, s := range n.settings("") {
		s.path = strings.ReplaceAll(strings.TrimPrefix(s.node.keys(), n.keys()+"."), "..", ".")
		s.path = strings.TrimSuffix(s.path, ".")
		if ciHostedRunners.Has(s.value) || ciRentedRunners.Has(s.value) {
			s.value = ciSystemOf(s.value)
		}
		if text, matters := ciSettingText(s); matters {
			facts = append(facts, fact{text, s.node.line})
		}
	}
	return facts
}

func ciSystemOf(runner string) string {
	for _, system := range []string{"windows", "macos"} {
		if strings.Contains(runner, system) {
			return system
		}
	}
	return "ubuntu"
}

func ciSettingText(s docSetting) (text string, matters bool) {
	const versions argv.Names = "*version *versions *_ver release toolchain sdk node python ruby go java jdk php rust"
	const idle argv.Names = "description *version-file global-json-file cache cache-* *-cache *_cache fetch-depth " +
		"retention-days fail-fast max-parallel check-latest compression-level *timeout *timeout-minutes filter " +
		"fetch-tags sparse-checkout* show-progress run_install if-no-files-found resource_class parallelism " +
		"model fallback_model *max_attempts timeout_minutes timeout_seconds retry_wait_seconds"
	holder := s.node
	if holder.key == "" && holder.parent != nil {
		holder = holder.parent
	}
	key := strings.ToLower(holder.key)
	switch {
	case idle.Has(key) && !strings.Contains(s.value, "secrets"), versions.Has(key) && ciIsVersion(s.value):
		return "", false
	case strings.Contains(s.path, "matrix") && strings.Contains(s.value, ".") && ciIsVersion(s.value):
		return "", false
	case ciIsPassedOn(holder.key, s.value), ciOnlySizesMemory(s.value):
		return "", false
	case key == "claude_args":
		s.value = strings.TrimSpace(ciModel().ReplaceAllString(s.value, ""))
		return s.String(), s.value != ""
	case key == "working-directory":
		s.value = path.Clean(s.value)
	case key == "image" || key == "container":
		name, _ := ciCutVersion(s.value)
		return s.path + " = " + name, true
	}
	return s.String(), true
}

// ciIsPassedOn reports whether a setting only hands on the variable or input of its own name, which says nothing of
// access.
func ciIsPassedOn(key, value string) bool {
	source, name, _ := strings.Cut(ciCondition(value), ".")
	isSame := argv.Names("vars inputs").Has(source) && strings.HasPrefix(value, "${{") && docWord(name) == docWord(key)
	return isSame && !infraTellsOf(key, infraAccessWords+" ref repository environment")
}

// ciOnlySizesMemory reports whether some options of Node's or Java's do nothing else.
func ciOnlySizesMemory(options string) bool {
	const sizes argv.Names = "--max-old-space-size=* --max_old_space_size=* -Xmx* -Xms*"
	isOther := func(option string) bool { return !sizes.Has(option) }
	return sizes.Has(options) && !slices.ContainsFunc(strings.Fields(options), isOther)
}

// ciIsVersion reports whether a value is like 22, v1.2.3, 3.x or stable.
func ciIsVersion(value string) bool {
	number := strings.TrimLeft(value, "v^~>=")
	isNumber := number != "" && strings.ContainsAny(number[:1], "0123456789") && !strings.ContainsAny(number, " \n$;|&/`")
	return isNumber || argv.Names("stable oldstable latest lts lts/*").Has(value)
}

// ciCutVersion parts an image's name from its tag and digest.
func ciCutVersion(image string) (name, version string) {
	start := strings.LastIndexByte(image, '/') + 1
	at := strings.IndexAny(image[start:], ":@")
	if at < 0 || strings.Contains(image[start+at:], "$") {
		return image, ""
	}
	return image[:start+at], image[start+at+1:]
}

// readOtherPipeline reads the files of any other service, and the scripts that stand beside definitions.
func readOtherPipeline(f *file) reading {
	if !named(f.path, "*.yml *.yaml") {
		return readText(f)
	}
	before, after := f.old.document(), f.new.document()
	if !before.parsed || !after.parsed {
		return readText(f)
	}
	oldFacts, oldSteps := ciOutline(before)
	newFacts, newSteps := ciOutline(after)
	read := between(oldFacts, newFacts)
	pairs := ciPairSteps(code.Differences(oldSteps, newSteps, (*ciStep).signature))
	for _, pair := range pairs {
		if s, isNew := pair.newRelease(); isNew {
			read.signals = append(read.signals, s)
		}
		switch {
		case pair.was == nil, pair.was.role < ciChecks:
		case pair.now == nil:
			read.signals = append(read.signals, f.ciLostStep(pair.was, "", pairs))
		default:
			if edit, matters := pair.edit(); matters {
				read.signals = append(read.signals, edit)
			}
		}
	}
	return read
}

// ciOutline returns the facts of a definition whose form is unknown, and what seem to be its scripts.
func ciOutline(d *document) (facts []fact, steps []*ciStep) {
	const labels argv.Names = "displayName label timeout* no_output_timeout max-time"
	const scripts argv.Names = "run command commands script bash before_script after_script"
	for _, s := range d.settings() {
		n := s.node
		if n.parent == nil {
			facts = append(facts, s.fact())
			continue
		}
		holder := cmp.Or(n.key, n.parent.key)
		inSteps := n.parent.parent != nil && n.parent.parent.key == "steps"
		isStep := inSteps || n.parent.key == "run"
		namesStep := isStep && n.key == "name"
		if labels.Has(n.key) || namesStep || infraUnder(n, "*cache storetestresults storeartifacts") {
			continue
		}
		s.path = strings.TrimSuffix(strings.ReplaceAll(n.keys(), "..", "."), ".")
		if scripts.Has(holder) {
			step := ciScriptStep(n)
			steps, facts = append(steps, step), append(facts, step.outlineFacts(s.path)...)
		} else if text, matters := ciSettingText(s); matters {
			facts = append(facts, fact{text, n.line})
		}
	}
	return chained(facts), steps
}

// outlineFacts returns those of a script in a job whose privilege is unknown. One that only prepares or checks has
// none but the lines that could pass a secret on.
func (s *ciStep) outlineFacts(place string) []fact {
	if s.role == ciPrepares || s.role == ciChecks {
		return slices.DeleteFunc(slices.Clone(s.facts), func(f fact) bool { return !new(ciJob).reachesOut(f.text) })
	}
	return append([]fact{{place, s.line}}, s.facts...)
}
