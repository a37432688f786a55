package signals

import (
	"cmp"
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/findings/redact"
	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
)

// grant records something that the job is given, such as "the secret TOKEN".
func (j *ciJob) grant(what string, line int) { j.grantAs("gives "+j.String()+" "+what, what, line) }

func (j *ciJob) grantAs(title, what string, line int) {
	if j.has(what) {
		return
	}
	j.grants = append(j.grants, signal{title: title, line: line, key: what})
	if !ciIsMinor(what) {
		j.privilege = cmp.Or(j.privilege, "has "+what)
	}
}

func (j *ciJob) has(grant string) bool {
	return slices.ContainsFunc(j.grants, func(s signal) bool { return s.key == grant })
}

// ciIsMinor reports whether a grant only lets a job report its results or fetch what it needs. It gives no privilege.
func ciIsMinor(grant string) bool {
	const reports argv.Names = "checks statuses security-events issues pull-requests discussions repository-projects " +
		"CODECOV_* COVERALLS_* CODACY_* CC_TEST_REPORTER_ID SONAR_* CODSPEED_* TURBO_* NX_CLOUD_* *_USERNAME " +
		"CHROMATIC_* PERCY_* CYPRESS_RECORD_KEY *_READ *_READONLY *_READ_ONLY *_WEBHOOK *_WEBHOOK_URL " +
		"VITE_* NEXT_PUBLIC_*" // which a build puts into the page
	subject := grant[strings.LastIndexByte(grant, ' ')+1:]
	postsToChat := plain.Mentions(subject, "SLACK", "DISCORD", "TEAMS")
	if strings.Contains(subject, "_WEBHOOK") && !postsToChat { // it may well deploy
		return false
	}
	return reports.Has(subject) && !strings.HasPrefix(grant, "the environment")
}

// ciOnlyPostsResults reports whether a grant only lets a job put its results on a commit.
func ciOnlyPostsResults(grant string) bool {
	scope, isPermission := strings.CutPrefix(grant, "write permission for ")
	return isPermission && argv.Names("checks statuses security-events").Has(scope)
}

func (j *ciJob) limitsToken() bool {
	return slices.ContainsFunc(j.limits, func(s signal) bool { return s.key == "permissions" })
}

// onlyGivesUp reports whether all that a definition does is take permissions or secrets from its jobs. Their facts
// differ then, since fewer lines matter in a job with less privilege.
func (c *ciFile) onlyGivesUp(before *ciFile) bool {
	if len(c.jobs) != len(before.jobs) || len(c.jobs) == 0 {
		return false
	}
	var asBefore ciFile // the new jobs, with the privilege that they had
	for i, job := range c.jobs {
		was, now := before.jobs[i], *job
		lost, gained := code.Differences(was.grants, now.grants, func(s signal) string { return s.key })
		isGate := func(s signal) bool { return strings.HasPrefix(s.key, "the environment") }
		isMajor := func(s signal) bool { return !ciIsMinor(s.key) }
		if slices.ContainsFunc(lost, isGate) || slices.ContainsFunc(gained, isMajor) {
			return false
		}
		now.grants = was.grants
		if !now.isGuarded() {
			now.privilege, now.isModest = cmp.Or(was.privilege, now.privilege), was.isModest
		}
		asBefore.jobs = append(asBefore.jobs, &now)
	}
	isSameOutside := between(before.shared, c.shared).harmless() || !c.isGuarded()
	return isSameOutside && between((&ciFile{jobs: before.jobs}).facts(), asBefore.facts()).harmless()
}

func (c *ciFile) grants(what string) bool {
	return slices.ContainsFunc(c.jobs, func(j *ciJob) bool { return j.has(what) })
}

// isGuarded reports whether all but the routine of a job is asked about.
func (j *ciJob) isGuarded() bool { return j.privilege != "" && !j.isModest }

func (c *ciFile) isGuarded() bool { return slices.ContainsFunc(c.jobs, (*ciJob).isGuarded) }

// ciDelivering are the words, in the name of a workflow, a job or a step, that tell of changing something outside it.
const ciDelivering argv.Names = "deploy* releas* publish* prod production staging promot* rollout rollback push " +
	"sign signing terraform provision* destroy teardown backup merge* approv* backport* bump sync"

// weighModesty decides, once a job is read, whether it is modest. Its own name says more than that of its file.
func (j *ciJob) weighModesty(fileName, ownName string) {
	const testing argv.Names = "test* e2e lint* check* typecheck smoke bench* eval* validat* coverage " +
		"scan* audit* codeql snyk"
	words := rules.Words(ownName + " " + j.id)
	tests := slices.ContainsFunc(words, testing.Has)
	if !tests {
		words = append(words, rules.Words(fileName)...)
	}
	for _, step := range j.steps {
		runsStrangers := j.isOpen && len(step.risks) > 0
		if step.role == ciReleases || runsStrangers {
			return
		}
		onlyBuilds := step.action == "docker/build-push-action" // one that pushes releases
		if step.role == ciWorks && !step.onlyAssists() && !onlyBuilds {
			words = append(words, rules.Words(step.name+" "+step.command)...)
		}
		tests = tests || step.role == ciChecks
	}
	major := slices.DeleteFunc(slices.Clone(j.grants), func(s signal) bool { return ciIsMinor(s.key) })
	isMore := func(s signal) bool {
		return !strings.HasPrefix(s.key, "the secret ") && !plain.Mentions(s.key, "for actions", "for id-token")
	}
	switch {
	case slices.ContainsFunc(words, ciDelivering.Has), slices.ContainsFunc(major, isMore):
	case j.isOpen: // a bot, if its token is limited
		j.isModest = len(major) == 0 && j.limitsToken()
	default:
		j.isModest = tests || j.id == "" || slices.ContainsFunc(words, (testing+" ci build").Has)
	}
}

// reachesOut reports whether a line of a job names a secret or another machine, or shows the whole environment.
func (j *ciJob) reachesOut(text string) bool {
	const sending argv.Names = "env *(env)* *printenv* *curl *wget nc ncat scp ssh rsync"
	for _, after := range strings.Split(text, "://")[1:] {
		host, _, _ := strings.Cut(after, "/")
		host = host[strings.LastIndexByte(host, '@')+1:]
		if strings.ContainsAny(host, ".$") && !argv.Names("localhost* 127.* 0.0.0.0* *example.*").Has(host) {
			return true
		}
	}
	for _, use := range ciVariable().FindAllStringSubmatch(text, -1) {
		isSecret := redact.SecretName(use[1]) && !argv.Names("GITHUB_TOKEN GH_TOKEN PWD").Has(use[1])
		if isSecret || j.has("the secret "+use[1]) {
			return true
		}
	}
	isSent := slices.ContainsFunc(strings.Fields(text), sending.Has) && !plain.Mentions(text, "localhost", "127.0.0.1")
	return isSent || strings.Contains(strings.ReplaceAll(text, "secrets.GITHUB_TOKEN", ""), "secrets")
}
