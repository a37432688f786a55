package signals

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/rules"
)

// ciRole is what a step is for. A step has the highest of its commands'.
type ciRole uint8

const (
	ciPrepares ciRole = iota // installs, fetches or reports
	ciWorks                  // anything unknown, which may well be a check
	ciChecks
	ciReleases
)

type ciStep struct {
	name    string // may be empty
	action  string // without its version
	line    int
	role    ciRole
	command string // what gives it its role
	facts   []fact
	joined  string            // the facts as one text, once needed
	gist    []fact            // what it checks and under which conditions, without how it reports or what it prepares
	written map[string]string // the command that each fact of a script's gist stands for
	risks   []signal
	excuse  string // what lets it fail, such as "|| true"
	when    string
	// isRoutine means that it only installs what the manifests list and runs checks, and is handed no secret.
	isRoutine bool
}

// signature is the same for steps that do the same.
func (s *ciStep) signature() string {
	if s.joined == "" {
		s.joined = joinFacts(s.facts)
	}
	return s.joined
}

// isLike reports whether another step does the same, or for one that does not release, catches as much.
func (s *ciStep) isLike(other *ciStep) bool {
	if s.role == ciReleases || len(s.gist) == 0 {
		return s.signature() == other.signature()
	}
	commands := func(step *ciStep) string {
		isUsualShell := func(f fact) bool { return f.text == "shell = bash" }
		return joinFacts(slices.DeleteFunc(slices.Clone(step.gist), isUsualShell))
	}
	return commands(s) == commands(other) && s.when == other.when && s.excuse == other.excuse
}

func (s *ciStep) String() string {
	noun := [...]string{ciPrepares: "step", ciWorks: "step", ciChecks: "check", ciReleases: "step"}[s.role]
	return "the " + noun + ` "` + quote(cmp.Or(s.name, s.command)) + `"`
}

// ciChecking are the words, in the name of a step, that tell of a check.
const ciChecking argv.Names = "test* *lint* check checks typecheck validat* verif* audit* scan* enforce* ensure " +
	"assert* require* gate* analy* codeql filter vulnerab* e2e smoke"

func (j *ciJob) demoteAssistants() {
	for _, step := range j.steps {
		if step.onlyAssists() {
			step.role = ciPrepares
		}
	}
}

// onlyAssists reports whether the author of an unknown step says that it prepares, reports or tidies up.
func (s *ciStep) onlyAssists() bool {
	const verbs argv.Names = "install* setup set configure prepare pre pull download fetch checkout cache restore " +
		"save load start stop wait free clean* show print dump display debug log list collect upload notify comment " +
		"post get determine compute extract resolve"
	words := rules.Words(s.name)
	saysSo := slices.ContainsFunc(words[:min(len(words), 1)], verbs.Has) || slices.ContainsFunc(words, argv.Names("summar*").Has)
	seemsToCheck := slices.ContainsFunc(rules.Words(s.name+" "+s.action), ciChecking.Has)
	// What these pass on may well be the results of tests.
	passesOn := len(words) > 0 && argv.Names("report send upload notify comment").Has(words[0])
	if s.when == "failure()" || passesOn {
		return s.role == ciWorks
	}
	return s.role == ciWorks && saysSo && !seemsToCheck
}

// isChore reports whether a step is a long script that neither runs a known check nor says that it is one.
func (s *ciStep) isChore() bool {
	const fewestLines = 10
	seemsToCheck := slices.ContainsFunc(rules.Words(s.name), ciChecking.Has)
	return s.role == ciWorks && s.action == "" && s.name != "" && len(s.facts) >= fewestLines && !seemsToCheck
}

func (s *ciStep) does(role ciRole, command string) {
	if role > s.role || s.command == "" {
		s.role, s.command = role, quote(command)
	}
}

// ciCommands gives the role of a command by its program and its first operands. The first row that fits counts.
var ciCommands = []struct {
	role               ciRole
	programs, operands argv.Names // any operands, if there are none
}{
	{ciPrepares, "echo printf cat ls pwd cd mkdir cp mv ln rm chmod chown touch tar unzip sleep " +
		"export source . set df du " +
		"free which tee true : date sed tr cut head tail wc sort basename dirname apt apt-get apk dnf yum brew choco " +
		"rustup corepack nvm sysctl systemctl service pg_isready createdb curl wget apt-key add-apt-repository " +
		"sdkmanager useradd adduser update-alternatives pacman zypper mktemp ssh-add ssh-keyscan virtualenv", ""},
	{ciReleases, "npm pnpm yarn bun cargo poetry uv hatch flit lerna changeset vsce ovsx jsr deno mix", "publish"},
	{ciReleases, "docker podman buildah helm gem nuget git oras crane", "push --push"},
	{ciReleases, "dotnet", "push"},
	{ciReleases, "twine", "upload"},
	{ciReleases, "gh glab", "release merge approve --approve"},
	{ciReleases, "kubectl terraform tofu terragrunt", "apply destroy rollout"},
	{ciReleases, "helm", "upgrade install"},
	{ciReleases, "pulumi", "up"},
	{ciReleases, "aws gsutil", "sync deploy update-service update-function-code"},
	{ciReleases, "cosign notarytool xcrun", "sign sign-blob attest submit notarytool"},
	{ciReleases, "semantic-release ansible-playbook codesign signtool", ""},
	{ciReleases, "goreleaser", "release"},
	{ciReleases, "mvn mvnw gradle gradlew make task just npm pnpm yarn fly flyctl vercel netlify " +
		"wrangler firebase gcloud " +
		"az cdk sam serverless sls kamal cap", "deploy deploy:* publish publishAll* publishToSonatype --prod"},
	{ciPrepares, "npm pnpm yarn bun pip pip3 pipx uv poetry bundle gem composer go cargo dotnet playwright",
		"install install-deps ci i add sync download restore fetch config env store workload"},
	{ciPrepares, "docker podman docker-compose kind", "pull load logs ps images prune down info version"},
	{ciWorks, "docker podman", "tag"}, // whatever the image is called
	{ciPrepares, "git", "config fetch log"},
	{ciChecks, "pytest tox nox jest vitest mocha rspec phpunit pest phpstan psalm phpcs rubocop " +
		"brakeman bundler-audit " +
		"*lint golangci-lint staticcheck govulncheck gosec gotestsum ruff flake8 mypy pyright bandit pip-audit tsc " +
		"shellcheck semgrep trivy grype snyk gitleaks zizmor checkov tfsec pre-commit codespell ctest", ""},
	{ciChecks, "make task just", "check.* lint.* test.*"},
	{ciChecks, "*", "test tests test:* test-* *:test *-test *-tests *Test unittest nextest lint lint:* lint-* *:lint " +
		"check check:* check-* *:check *-check *Check --check typecheck vet clippy audit verify e2e rspec"},
}

// ciRoleOf looks through the programs that only start another.
func ciRoleOf(words []string) ciRole {
	const starters argv.Names = "sudo time timeout env xvfb-run npx bunx uvx python python3 php"
	const runners argv.Names = "bundle poetry uv pipenv pnpm yarn npm coverage"
	program, operands := strings.TrimPrefix(path.Base(words[0]), "$"), words[1:]
	first := slices.IndexFunc(operands, func(word string) bool { return !ciIsOption(word) })
	if starters.Has(program) && first >= 0 {
		return ciRoleOf(operands[first:])
	}
	role := ciWorks
	if runners.Has(program) && len(operands) > 1 && argv.Names("exec run dlx").Has(operands[0]) {
		role = ciRoleOf(operands[1:])
	}
	if role != ciWorks || slices.Contains(operands, "--dry-run") {
		return role
	}
	const onlyReads argv.Names = "view list download --verify verify -dv* --display status"
	for _, row := range ciCommands {
		fits := row.operands == "" || slices.ContainsFunc(operands[:min(len(operands), 4)], row.operands.Has)
		if fits && row.programs.Has(program) {
			if row.role == ciReleases && slices.ContainsFunc(operands, onlyReads.Has) {
				break
			}
			return row.role
		}
	}
	return ciWorks
}

var (
	ciExpression = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)\$\{\{(.*?)\}\}`) })
	ciPinned     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(@v?|==|--version[ =]v?)\d+(\.\d+){0,2}(["' ]|$)`) })
	ciRelease    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+\.\d+\.\d+`) })
	ciModel      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|\s)--model[ =]\w[\w.:-]*`) })
	ciRunnerFile = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`>> *"?\$(?:(GITHUB_\w+)|\{(GITHUB_\w+)\})"?$`)
	})
	ciDownload = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(curl|wget) [^|]*\| *(sudo (-\w+ )*)?(ba|z)?sh\b|sh (-c "\$|<)\((curl|wget) `)
	})
)

// ciScriptStep reads a shell script. Its comments, plain messages and the versions that it installs are no facts.
func ciScriptStep(script *docNode) *ciStep {
	step, calls := &ciStep{line: script.line}, knownCalls.get(script.value, ciCalls)
	continued := false
	for _, l := range linesOf(script.value, script.textLine) {
		standsAlone := !continued
		continued = strings.HasSuffix(l.text, `\`) || strings.HasSuffix(l.text, "|") || strings.HasSuffix(l.text, "&&")
		if standsAlone && ciOnlyTalks(l.text) {
			continue
		}
		if plain.Mentions(l.text, "install ", "npx ", "bunx ", "dlx ", "uvx ", "go run ") {
			l.text = ciPinned().ReplaceAllString(l.text, "@$3")
		}
		if strings.Contains(l.text, ">>") { // the runner's own files are the same with quotes or without
			l.text = ciRunnerFile().ReplaceAllString(l.text, ">> $$$1$2")
		}
		step.facts = append(step.facts, fact{l.text, l.number})
		if ciRunsDownload(l.text) {
			step.risks = append(step.risks, ciWordDownload(l, l.number-script.textLine+1, calls))
		}
		for _, excuse := range [...]string{"|| true", "|| exit 0", "set +e"} {
			if strings.Contains(l.text, excuse) {
				step.excuse = excuse
			}
		}
	}
	step.readCalls(calls, script.textLine)
	step.isRoutine = step.isRoutine && !plain.Mentions(script.value, "://", ">", "secrets", "token", "TOKEN")
	return step
}

// ciRunsDownload reports whether a line hands a download to a shell, and does not only print how to.
func ciRunsDownload(text string) bool {
	if !plain.Mentions(text, "curl ", "wget ") || !ciDownload().MatchString(text) {
		return false
	}
	printed, prints := strings.CutPrefix(text, "echo '")
	_, rest, _ := strings.Cut(printed, "'")
	return !prints || strings.ContainsAny(rest, "|;&(")
}

// ciWordDownload names a line that hands a download to a shell. Within a text, it may or may not be run.
func ciWordDownload(l line, lineInScript int, calls []ciCall) signal {
	title := "runs a downloaded script: " + quote(l.text)
	downloads := func(call ciCall) bool {
		return call.line == lineInScript && slices.ContainsFunc(call.words, argv.Names("curl wget").Has)
	}
	if slices.ContainsFunc(calls, downloads) {
		return signal{title: title, line: l.number}
	}
	return signal{"quotes or " + title, l.number, title}
}

// readCalls gives a step its role and its gist. Variables and tests count only where they can steer a check.
func (s *ciStep) readCalls(calls []ciCall, firstLine int) {
	roles, checked, decides := make([]ciRole, len(calls)), "", false
	s.isRoutine, s.written = len(calls) > 0, map[string]string{}
	for i, call := range calls {
		if !call.isOther {
			roles[i] = ciRoleOf(call.words)
			s.does(roles[i], strings.Join(call.words, " "))
		}
		if roles[i] >= ciChecks {
			checked += strings.Join(call.words, " ")
			decides = decides || call.within != ""
		}
		decides = decides || slices.Contains(call.words, "exit")
		s.isRoutine = s.isRoutine && call.isRoutine(roles[i])
	}
	// A test on its own fails the step.
	decides = decides || slices.ContainsFunc(calls, func(c ciCall) bool { return c.isTest() && c.within != "if " })
	for i, call := range calls {
		gist := call.gist(roles[i])
		name, _, _ := strings.Cut(strings.TrimPrefix(gist, "export "), "=")
		switch {
		case gist == "", call.isTest() && !decides:
		case call.isOther && !call.isTest() && !ciTunesCheck(name) && !strings.Contains(checked, name):
		default:
			s.gist = append(s.gist, fact{gist + ciWithin + call.within, firstLine + call.line - 1})
			s.written[gist] = strings.Join(slices.Concat(call.assigns, call.words), " ")
		}
	}
}

// ciOnlyTalks reports whether a line of a script is a comment, or prints a fixed text to the log.
func ciOnlyTalks(text string) bool {
	if strings.HasPrefix(text, "#") {
		return !plain.Mentions(text, "${{", "#!")
	}
	isWhole := strings.Count(text, `"`)%2 == 0 && strings.Count(text, "'")%2 == 0
	return strings.HasPrefix(text, "echo ") && isWhole && !strings.ContainsAny(text, "$`|&;<>\\")
}

// ciIsIdle reports whether a line of a script only reports, looks around, or installs a distribution's own packages.
func ciIsIdle(text string) bool {
	const programs argv.Names = "echo printf ls pwd df du mkdir sleep apt apt-get set"
	for _, harmless := range []string{">> $GITHUB_STEP_SUMMARY", ">&2"} {
		text = strings.TrimSuffix(text, harmless)
	}
	text = strings.ReplaceAll(strings.ReplaceAll(text, " 2>/dev/null", ""), "||", "&&")
	if strings.ContainsAny(text, "|;<>`\\") || plain.Mentions(text, "$(", "${{", "set +", ".deb") {
		return false
	}
	return !slices.ContainsFunc(strings.Split(text, "&"), func(command string) bool {
		words := strings.Fields(strings.TrimPrefix(strings.TrimSpace(command), "sudo "))
		return len(words) > 0 && !programs.Has(words[0])
	})
}

// knownCalls spares parsing again the scripts that a new version of a pipeline leaves as they were.
var knownCalls memo[[]ciCall]
