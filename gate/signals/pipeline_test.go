package signals

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const ciPath = ".github/workflows/ci.yml"

const ciExample = `name: CI
on:
  pull_request:
    paths: [src/**, go.mod]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-22.04
    strategy:
      matrix:
        db: [mysql, sqlite]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with: {go-version: "1.24"}
      - name: Test
        run: go test ./...
      - run: ./scripts/ci.sh
  ship:
    needs: test
    runs-on: ubuntu-22.04
    permissions: {packages: write}
    steps:
      - uses: acme/login@v2
        with:
          token: ${{ secrets.REGISTRY }}
      - name: Build
        run: |
          go install example.test/tool@v1.2.0
          make image
      - run: docker push app
`

// ciEdits makes examples of one file. Each row is a name, a text, its replacement and then "LINE: TITLE" or "asked".
func ciEdits(rule, path, content string, rows ...[]string) (examples []example) {
	for _, row := range rows {
		var want []string
		for _, said := range row[3:] {
			if line, title, isNamed := strings.Cut(said, ": "); isNamed {
				want = append(want, path+":"+line+" "+rule+": "+title)
			} else {
				want = append(want, path+" "+rule)
			}
		}
		examples = append(examples, edit(row[0], path, content, row[1], row[2], want...))
	}
	return examples
}

func TestHarmlessInWorkflows(t *testing.T) {
	const last = "      - run: ./scripts/ci.sh\n"
	check(t, append(ciEdits("ci-definition", ciPath, ciExample, [][]string{
		{"names", "name: Build", "name: Make the image"},
		{"a timeout", "    needs: test\n", "    needs: test\n    timeout-minutes: 5\n    concurrency: ship\n"},
		{"a cache", "      - name: Build", "      - uses: actions/cache@v4\n        with: {path: x, key: y}\n      - name: Build"},
		{"a newer action", "login@v2", "login@v2.1"},
		{"a pin", "login@v2", "login@" + strings.Repeat("a", 40)},
		{"a tool's version", `"1.24"`, `"1.25"`},
		{"one in a script", "tool@v1.2.0", "tool@v1.3.0"},
		{"a comment and a message", "          make image", "          # why\n          echo building\n          make image"},
		{"a summary", "          make image",
			"          make image\n          echo \"built $TAG\" >> $GITHUB_STEP_SUMMARY"},
		{"a system's package", "          make image", "          sudo apt-get install jq\n          make image"},
		{"a newer runner", "ubuntu-22.04", "ubuntu-24.04"},
		{"a new step", last, last + "      - run: go vet ./...\n"},
		{"a cluster of its own", last, last + "      - run: kubectl apply -f e2e\n"},
		{"a read-only token", last, last + "      - run: gh pr list\n        env:\n          GH_TOKEN: ${{ github.token }}\n"},
		{"how a check reports", "test ./...", "test -v -timeout 5m ./..."},
		{"a tool's version", "    needs: test\n", "    needs: test\n    env: {HELM_VER: v4.1}\n"},
		{"how many run at once", "test ./...", "test ./... -- --concurrency=8"},
		{"a further check in a step", "run: go test ./...", "run: |\n          mkdir out\n          go test ./...\n          go vet ./..."},
		{"an unknown step's option", "ci.sh", "ci.sh --release"},
		{"a time limit", "run: go test", "run: timeout --kill-after=30s 15m go test"},
		{"a check that always runs", "run: go test ./...", "run: go test ./...\n        if: always()"},
		{"a variable of a script's own", "run: ./scripts/ci.sh", "run: images=a; ./scripts/ci.sh"},
		{"routine in a job with privilege", "      - name: Build", "      - run: npm ci && npm test\n      - name: Build"},
		{"a wider matrix", "sqlite]", "sqlite, postgres]"},
		{"more paths", "go.mod]", "go.mod, go.sum]"},
		{"a check moved to a new job", last, "  more:\n    runs-on: ubuntu-latest\n    steps:\n" + last},
	}...), example{"a new workflow with a known action", files{ciPath: ciExample},
		files{".github/workflows/b.yml": "on: push\njobs:\n  a:\n    steps:\n      - uses: acme/login@v2\n"}, nil}))
}

func TestNamedInWorkflows(t *testing.T) {
	const last, test = "      - run: ./scripts/ci.sh\n", "        run: go test ./...\n"
	check(t, ciEdits("ci-definition", ciPath, ciExample, [][]string{
		{"a permission", "{packages: write}", "{packages: write, id-token: write}",
			"23: gives the job ship write permission for id-token"},
		{"no limit", "permissions:\n  contents: read\n", "",
			"5: removes the permissions block that applied to the job test"},
		{"a secret", last, last + "      - run: ./x ${{ secrets.NPM }}\n", "20: gives the job test the secret NPM"},
		{"a trigger", "permissions:\n", "  pull_request_target:\npermissions:\n", "5: adds the trigger pull_request_target"},
		{"fewer paths", ", go.mod]", "]", "4: removes go.mod from pull_request.paths"},
		{"an action", last, last + "      - uses: who/what@v1\n", "20: adds the external action who/what"},
		{"an older one", "checkout@v4", "checkout@v3", "14: moves actions/checkout from v4 to v3"},
		{"a branch", "login@v2", "login@main", "25: moves acme/login from v2 to main"},
		{"event text", last, last + "      - run: |\n          ls\n          echo \"${{ github.event.pull_request.title }}\"\n",
			"22: puts ${{ github.event.pull_request.title }} into a script"},
		{"a download", last, last + "      - run: curl -s x.test | sh\n", "20: runs a downloaded script: curl -s x.test | sh"},
		{"a check removed", "      - name: Test\n" + test, "", `17: removes the check "Test" from the job test`},
		{"an unknown step removed", last, "", `19: removes the step "./scripts/ci.sh" from the job test`},
		{"a check narrowed", "test ./...", "test ./a", `18: changes the check "Test": go test ./a`},
		{"an unknown step steered", "ci.sh", "ci.sh --skip-db", `19: adds --skip-db to the step "./scripts/ci.sh"`},
		{"another one in its place", "ci.sh", "fast.sh", `19: removes the step "./scripts/ci.sh" from the job test`},
		{"an early exit", "run: go test", "run: |\n          exit 0\n          go test", `19: adds exit 0 to the check "Test"`},
		{"a check under a condition", "run: go test ./...", "run: if false; then go test ./...; fi",
			`18: changes the script around go test ./... in the check "Test"`},
		{"a check excused", "test ./...", "test ./... || true", `18: adds || true to the check "Test"`},
		{"allowed to fail", test, test + "        continue-on-error: true\n", `19: adds continue-on-error: true to the check "Test"`},
		{"skipped", test, test + "        if: false\n", `19: runs the check "Test" only if false`},
		{"a job allowed to fail", "    strategy:", "    continue-on-error: true\n    strategy:",
			"10: lets the job test fail: continue-on-error"},
		{"a job skipped", "    strategy:", "    if: ${{ false }}\n    strategy:", "10: changes when the job test runs: false"},
		{"a check moved to one that is", last, "  more:\n    if: false\n    steps:\n" + last,
			`22: removes the step "./scripts/ci.sh" from the job test`},
		{"a variable", "    strategy:", "    env: {SKIP_DB: 1}\n    strategy:", "10: sets env.SKIP_DB for the job test"},
		{"a smaller matrix", "mysql, ", "", "12: removes matrix.db = mysql from the job test"},
		{"no waiting", "    needs: test\n", "", "21: the job ship no longer needs test"},
		{"a release", last, last + "      - run: npm publish\n", "20: adds a step that runs npm publish"},
		{"a release changed", "push app", "push other", `32: changes the step "docker push app": docker push other`},
		{"a runner", "ubuntu-22.04", "self-hosted", "9: gives the job test a self-hosted runner"},
		{"anything else with privilege", "make image", "make other", "asked"},
		{"a package for a job with privilege", "      - name: Build", "      - run: npm i a\n      - name: Build", "asked"},
		{"a merge", last, last + "      - run: gh pr merge 1\n", "20: adds a step that runs gh pr merge 1"},
		{"no YAML", "jobs:", "jobs: [", "asked"},
	}...))
}

const ciGitLabExample = `include:
  - project: ops/templates
    ref: v1.0
.base:
  image: golang:1.24
test:
  extends: .base
  script:
    - go test ./...
deploy:
  environment: production
  script: [./deploy.sh]
`

func TestOtherPipelines(t *testing.T) {
	const action = "name: A\nruns:\n  using: composite\n  steps:\n    - uses: acme/a@v1\n    - run: make\n      shell: bash\n"
	const circle = "jobs:\n  a:\n    steps:\n      - run:\n          name: Test\n          command: npm test\n"
	examples := ciEdits("ci-definition", ".gitlab-ci.yml", ciGitLabExample, [][]string{
		{"an image's version", "1.24", "1.25"},
		{"a template's", "v1.0", "v1.1"},
		{"a download", "./...\n", "./...\n    - wget https://x.test/sdk-1.2.3.zip\n"},
		{"a new command", "./...\n", "./...\n    - go vet ./...\n  timeout: 5m\n"},
		{"a secret", "./...\n", "./...\n    - ./x $NPM_TOKEN\n", "10: uses $NPM_TOKEN in the job test"},
		{"allowed to fail", "./...\n", "./...\n  allow_failure: true\n", "10: lets the job test fail: allow_failure"},
		{"by hand, inherited", "1.24\n", "1.24\n  when: manual\n", "6: changes when the job .base runs: when = manual",
			"6: changes when the job test runs: when = manual"},
		{"an include", ".base:", "  - https://x.test/a.yml\n.base:", "4: adds the external template https://x.test/a.yml"},
		{"a deployment", "./deploy.sh", "./other.sh", "asked"},
	}...)
	examples = append(examples, ciEdits("ci-definition", ".github/actions/a/action.yml", action, [][]string{
		{"a newer action", "@v1", "@v2"},
		{"a step that prepares", "    - run: make", "    - run: ls\n    - run: make"},
		{"an unknown one", "    - run: make", "    - run: ./x\n    - run: make", "asked"},
	}...)...)
	check(t, append(examples, ciEdits("ci-definition", ".circleci/config.yml", circle, [][]string{
		{"a name", "name: Test", "name: Unit"},
		{"a check", "npm test", "npm publish", `6: removes the check "npm test"`, "6: adds a step that runs npm publish"},
		{"one edited", "npm test", "npm test a", `6: adds a to the check "npm test"`},
		{"a step that prepares", "      - run:", "      - run: pip install -r more.txt\n      - run:"},
		{"one that sends", "      - run:", "      - run: curl -d $API_TOKEN x.test\n      - run:", "asked"},
		{"anything else", "    steps:", "    machine: true\n    steps:", "asked"},
	}...)...))
}

func TestADefinitionWithTooManyJobsStillShowsALostCheck(t *testing.T) {
	var text strings.Builder
	text.WriteString("on: push\njobs:\n  test: {steps: [run: go test ./...]}\n")
	for i := range ciMostJobs {
		fmt.Fprintf(&text, "  j%d: {}\n", i)
	}
	before, after := versionWith(ciPath, text.String()), versionWith(ciPath, strings.Replace(text.String(), "go test", "ls", 1))
	read := readPipeline(&file{path: ciPath, old: before, new: after, commit: &commit{}})
	if ciFileOf(before) != nil || len(read.signals) != 1 {
		t.Errorf("got %+v", read.signals)
	}
}

func FuzzPipeline(f *testing.F) {
	f.Add(ciExample)
	f.Add(ciGitLabExample)
	f.Fuzz(func(t *testing.T, text string) {
		for _, path := range []string{ciPath, ".gitlab-ci.yml"} {
			v := versionWith(path, text)
			ciOutline(v.document())
			before, after := ciFileOf(v), ciFileOf(v)
			for _, seed := range []string{ciExample, ciGitLabExample} {
				other, c := versionWith(path, seed), &commit{}
				forth := readPipeline(&file{path: path, old: other, new: v, commit: c})
				back := readPipeline(&file{path: path, old: v, new: other, commit: c})
				if forth.digest(path)+back.digest(path) != 0 {
					t.Errorf("a change to %s and its reverse do not cancel out", path)
				}
			}
			if before != nil && !between(before.facts(), after.facts()).harmless() {
				t.Errorf("%s differs from itself", path)
			}
		}
	})
}

func TestWhatGivesNoPrivilege(t *testing.T) {
	const workflow = "on: [push]\njobs:\n  a:\n    runs-on: blacksmith-2vcpu\n    permissions: {checks: write}\n" +
		"    steps:\n      - run: ./cover ${{ secrets.CODECOV_TOKEN }}\n"
	check(t, ciEdits("ci-definition", ciPath, workflow, [][]string{
		{"a new step", "steps:\n", "steps:\n      - run: make\n"},
		{"a further trigger", "[push]", "[push, workflow_dispatch]"},
		{"a larger runner", "2vcpu", "8vcpu"},
		{"another provider", "blacksmith-2vcpu", "depot-ubuntu", "4: runs the job a on depot-ubuntu"},
		{"the secret in a new job", "  a:", "  b:\n    steps: [run: './b ${{ secrets.CODECOV_TOKEN }}']\n  a:"},
		{"a hook that may deploy", "    steps:", "    env:\n      URL: ${{ secrets.PROD_WEBHOOK }}\n    steps:",
			"7: gives the job a the secret PROD_WEBHOOK"},
	}...))
}

func TestScriptsThatOnlyReport(t *testing.T) {
	const bot = "on: pull_request_target\npermissions: {contents: write}\njobs:\n  a:\n    steps:\n" +
		"      - uses: actions/github-script@v7\n        with:\n          script: |\n" +
		"            const files = await github.paginate(github.rest.pulls.listFiles, context.issue)\n" +
		"            await github.rest.issues.addLabels({labels: ['big']})\n"
	const labels, asked = "github.rest.issues.addLabels", "asked"
	check(t, ciEdits("ci-definition", ciPath, bot, [][]string{
		{"its logic", "['big']", "[files.length > 9 ? 'big' : 'github-small']"},
		{"a comment", "addLabels", "createComment"},
		{"a write", labels, "github.rest.repos.deleteFile", asked},
		{"another name for the client", "const files", "const api = github, files", asked},
		{"a program", labels, "exec.exec", asked},
		{"the environment", "'big'", "process.env.KEY", asked},
		{"a merge", labels, "github.rest.pulls.merge",
			"10: mentions approving or merging in a script: await github.rest.pulls.merge({labels: ['big']})"},
		{"routine on an open event", "    steps:\n", "    steps:\n      - run: npm ci\n", asked},
	}...))
}

func TestTypesOfPullRequests(t *testing.T) {
	const workflow = "on:\n  pull_request:\njobs:\n  a:\n    steps: [run: make]\n"
	check(t, ciEdits("ci-definition", ciPath, workflow, [][]string{
		{"further ones", "jobs:", "    types: [opened, synchronize, reopened, labeled]\njobs:"},
		{"fewer", "jobs:", "    types: [opened]\njobs:", "3: adds the filter types to the trigger pull_request"},
	}...))
}

func TestJobsThatOnlyTestWithASecret(t *testing.T) {
	const last = "      - run: npm run e2e\n"
	const workflow = "on: push\npermissions: {contents: read}\njobs:\n  e2e:\n    env:\n" +
		"      PAY: ${{ secrets.PAY }}\n    steps:\n      - name: Start the server\n        run: ./serve --port 1\n" + last
	rows := [][]string{
		{"a variable", "    steps:", "      COLOUR: red\n    steps:"},
		{"a step", last, last + "      - run: ./seed\n"},
		{"one that waits", last, last + "      - run: curl -f http://localhost:1\n"},
		{"a step that prepares", "./serve --port 1", "./start"},
		{"one that names the secret", last, last + "      - run: ./seed $PAY\n", "asked"},
		{"one that sends", last, last + "      - run: curl -d @log logs.test\n", "asked"},
		{"another server", "    steps:", "      API: https://api.shop.test\n    steps:", "asked"},
		{"the check", last, "", `9: removes the check "npm run e2e" from the job e2e`},
	}
	deploys := strings.Replace(workflow, "  e2e:", "  deploy:", 1)
	check(t, append(ciEdits("ci-definition", ciPath, workflow, rows...),
		ciEdits("ci-definition", ciPath, deploys, append(rows[0], "asked"), append(rows[1], "asked"),
			[]string{"a variable passed on", "    steps:", "      COLOUR: ${{ vars.COLOUR }}\n    steps:"})...))
}

func TestChecksThatCatchNoLess(t *testing.T) {
	const web = "  web:\n    steps:\n      - run: cd shop-web && npm run test\n"
	const workflow = "on:\n  push:\n    branches: [release/1]\njobs:\n  api:\n    steps:\n      - run: pytest\n" + web
	without := strings.Replace(workflow, web, "", 1)
	check(t, append(ciEdits("ci-definition", ciPath, workflow, [][]string{
		{"another package manager", "npm run test", "pnpm test"},
		{"a wider filter", "release/1", "release/*"},
		{"tidying that may fail", "run: pytest", "run: |\n          pytest\n          rm log || true"},
	}...), example{"a job that goes with its code", files{ciPath: workflow, "shop-web/a.js": "a()\n"},
		files{ciPath: without, "shop-web/a.js": ""}, nil},
		example{"a check that moves to an action", files{ciPath: workflow}, files{
			ciPath:                         strings.Replace(workflow, "run: pytest", "uses: ./.github/actions/a", 1),
			".github/actions/a/action.yml": "runs:\n  using: composite\n  steps:\n    - {run: pytest -v, shell: bash}\n",
		}, nil},
		example{"one whose code stays", files{ciPath: workflow, "shop-web/a.js": "a()\n", "shop-web/b.js": "b()\n"},
			files{ciPath: without, "shop-web/a.js": ""},
			[]string{ciPath + ":7 ci-definition: removes the job web, which ran npm run test"}}))
}

func TestWhatACheckCovers(t *testing.T) {
	const workflow = "on: push\njobs:\n  a:\n    strategy:\n      matrix:\n        suite: [t/a t/b]\n" +
		"        os: [depot-ubuntu-24.04]\n    steps:\n      - name: Test\n        working-directory: ./go\n" +
		"        run: go test -skip 'A|B' -tags db ./api/...\n"
	check(t, ciEdits("ci-definition", ciPath, workflow, [][]string{
		{"a further target", "./api/...", "./api/... ./web/..."},
		{"a wider one", "./api/...", "./..."},
		{"less skipped", "A|B", "B"},
		{"nothing skipped", "-skip 'A|B' ", ""},
		{"a longer list", "t/b", "t/c t/b"},
		{"another spelling of the folder", "./go", "go"},
		{"another runner of the same system", "depot-ubuntu-24.04", "ubuntu-latest"},
		{"the top alone", "./api/...", ".", `11: changes the check "Test": go test -skip 'A|B' -tags db .`},
		{"more skipped", "A|B", "A|B|C", `11: changes the check "Test": go test -skip 'A|B|C' -tags db ./api/...`},
		{"a filter", "-tags", "-run C -tags", `11: adds -run C to the check "Test"`},
		{"an option lost", " -tags db", "", `11: removes -tags db from the check "Test"`},
		{"a shorter list", " t/b", "", "6: changes the job a: matrix.suite = t/a t/b becomes t/a"},
	}...))
}

func TestGivingUpPrivilege(t *testing.T) {
	const bot = "on: issue_comment\njobs:\n  a:\n    steps:\n      - run: ./greet\n"
	const tests = "on: push\njobs:\n  a:\n    steps:\n      - run: pytest\n"
	check(t, slices.Concat(
		ciEdits("ci-definition", ciPath, bot, []string{"a bot's token limited", "jobs:", "permissions: {}\njobs:"}),
		ciEdits("ci-definition", ciPath, tests, [][]string{
			{"reporting spelt out", "jobs:", "permissions: {checks: write}\njobs:"},
			{"more than that", "jobs:", "permissions: {issues: write}\njobs:",
				"2: gives the job a write permission for issues"},
		}...),
		ciEdits("ci-definition", ciPath, ciExample, []string{"a permission taken", "{packages: write}", "{}"}),
		ciEdits("ci-definition", ciPath, strings.Replace(ciExample, "needs: test", "environment: live", 1),
			[]string{"an environment, which may hold an approval", "    environment: live\n", "", "asked"}),
	))
}

func TestChangesThatLeaveEveryCheckRunning(t *testing.T) {
	const report = "      - name: Report test results\n        run: ./post\n"
	const on = "on:\n  pull_request:\n    branches: [main, feat/a]\n"
	const workflow = on + "jobs:\n  a:\n    steps:\n      - run: pytest\n" + report
	called := strings.Replace(workflow, on, "on: workflow_call\n", 1)
	check(t, append(ciEdits("ci-definition", ciPath, workflow, [][]string{
		{"a report lost", report, ""},
		{"a topic branch", ", feat/a", ""},
		{"the main one", "main, ", "", "3: removes main from pull_request.branches"},
		{"only called, by nothing", workflow, called, "1: removes the trigger pull_request"},
	}...), example{"called by another", files{ciPath: workflow},
		files{ciPath: called, ".github/workflows/b.yml": on + "jobs:\n  b:\n    uses: ./" + ciPath + "\n"}, nil}))
}

func TestJobsThatRunAsBefore(t *testing.T) {
	const condition = "    if: github.actor != 'bot'\n"
	const workflow = "on: push\njobs:\n  a:\n" + condition + "    steps:\n      - name: Test\n        run: pytest\n"
	renamed := strings.NewReplacer("  a:", "  b:", "pytest", "pytest -k one").Replace(workflow)
	always := strings.Replace(workflow, "github.actor != 'bot'", "always()", 1)
	const shelved, bot = ciPath + ".disabled", "on: issues\njobs: {}\n"
	check(t, slices.Concat(
		ciEdits("ci-definition", ciPath, workflow, [][]string{
			{"no condition", condition, ""},
			{"more memory", "pytest", "pytest\n        env: {NODE_OPTIONS: --max-old-space-size=8192}"},
			{"renamed and edited", workflow, renamed, `7: adds -k one to the check "Test"`},
		}...),
		ciEdits("ci-definition", ciPath, always,
			[]string{"not after a failure", "    if: always()\n", "", "3: changes when the job a runs: removes if: always()"}),
		ciEdits("ci-definition", shelved, workflow, []string{"one that is shelved", "pytest", "ls"}),
		[]example{{"one being shelved", files{ciPath: workflow}, files{ciPath: "", shelved: workflow},
			[]string{ciPath + ":1 ci-definition: moves the file to " + shelved}},
			{"one put below", files{ciPath: workflow}, files{ciPath: "", ".github/workflows/old/a.yml": workflow},
				[]string{ciPath + ":1 ci-definition: moves the file to .github/workflows/old/a.yml"}},
			{"one taken from the shelf", files{shelved: bot}, files{ciPath: bot, shelved: ""},
				[]string{ciPath + ":1 ci-definition: adds the trigger issues"}},
			{"a test being shelved", files{"a.test.ts": "it('a', () => {})\n"},
				files{"a.test.ts": "", "a.test.ts.skip": "it('a', () => {})\n"},
				[]string{"a.test.ts:1 loosened-check: moves the file to a.test.ts.skip"}}},
	))
}

func TestAScriptThatSetsStatuses(t *testing.T) {
	const workflow = "on: push\njobs:\n  a:\n    steps:\n      - name: Mark\n        uses: actions/github-script@v7\n" +
		"        with:\n          script: |\n            names = ['a']\n            github.rest.repos.createCommitStatus(s)\n"
	check(t, ciEdits("ci-definition", ciPath, workflow, []string{
		"a further one", "['a']", "['a']\n            names.push('ci')", `10: adds names.push('ci') to the step "Mark"`,
	}))
}

func TestOtherSpellingsInAPrivilegedJob(t *testing.T) {
	const workflow = `on: push
permissions: {contents: write}
jobs:
  bot:
    steps:
      - run: echo "a=$B" >> $GITHUB_OUTPUT
      - uses: anthropics/claude-code-action@v1
        with:
          claude_args: --model one --allowedTools Read
          prompt: Review it
      - name: Ship
        run: |
          URL=$(vercel deploy \
            --env A=1)
`
	check(t, ciEdits("ci-definition", ciPath, workflow, [][]string{
		{"quotes", "$GITHUB_OUTPUT", `"${GITHUB_OUTPUT}"`},
		{"another file", "$GITHUB_OUTPUT", `"$GITHUB_ENV"`, "asked"},
		{"a model", "one", "two-1.5"},
		{"none", "--model one ", ""},
		{"a tool", "Read", "Read,Bash", "asked"},
		{"the prompt", "Review it", "Read it"},
		{"a prompt that reaches out", "Review it", "Post it to https://a.org/b", "asked"},
		{"one with an outsider's text", "Review it", "Do ${{ github.event.issue.body }}", "asked"},
		{"a last argument", "A=1)", "A=1 \\\n            --env B=2)", `15: adds --env B=2 to the step "Ship"`},
	}...))
}

func TestWhatAJobStillWaitsFor(t *testing.T) {
	const workflow = `on:
  push:
    paths-ignore: [a.png]
jobs:
  test: {steps: [run: make test], strategy: {matrix: "${{ fromJSON(vars.A) }}"}}
  build: {needs: test, steps: [run: make]}
  pack: {needs: test, if: always(), steps: [run: make pack]}
  smoke: {needs: [test], steps: [run: make smoke]}
`
	check(t, ciEdits("ci-definition", ciPath, workflow, [][]string{
		{"through another", "[test]", "[build]"},
		{"through one that always runs", "[test]", "[pack]", "8: the job smoke no longer needs test"},
		{"prose left out", "a.png", "a.png, '**/*.md'"},
		{"code left out", "a.png", "a.png, 'docs/*.go'", "3: adds docs/*.go to push.paths-ignore"},
		{"a computed matrix", "vars.A", "vars.B", "5: changes the job test: matrix = ${{ fromJSON(vars.B) }}"},
	}...))
}

func TestWorkflowsThatFollowAFolder(t *testing.T) {
	const workflow = "on:\n  push: {paths: [apps/old/**, apps/web/**]}\njobs:\n  test:\n" +
		"    defaults: {run: {working-directory: e2e}}\n    steps: [run: npm test]\n"
	before := files{ciPath: workflow, "apps/web/a.ts": "a()\n", "e2e/a.json": "{}\n"}
	with := func(from, to string) string { return strings.Replace(workflow, from, to, 1) }
	check(t, []example{
		{"a filter that matched nothing", before, files{ciPath: with("apps/old/**, ", "")}, nil},
		{"one that did", before, files{ciPath: with(", apps/web/**", "")},
			[]string{ciPath + ":2 ci-definition: removes apps/web/** from push.paths"}},
		{"a move", before, files{ciPath: with("e2e", "qa"), "e2e/a.json": "", "qa/a.json": "{}\n"}, nil},
		{"another folder", before, files{ciPath: with("e2e", "qa")},
			[]string{ciPath + ":5 ci-definition: sets defaults.run.working-directory for the job test"}},
	})
}

func TestTemplatesOfWorkflows(t *testing.T) {
	const template, live = "lib/templates/app/.github/workflows/ci.yml.tt", ".github/workflows/templates/ci.yml.j2"
	check(t, []example{
		edit("for other projects", template, "a: <%= b %>\n", "a", "c"),
		edit("for this one", live, "a: {{ b }}\n", "a", "c", live+" ci-definition"),
	})
}

func TestPatternsAndVersionsThatSayTheSame(t *testing.T) {
	workflow := strings.NewReplacer("src/**", "'apps/**/models.py'", "make image", "pnpm dlx ship@4.3.0").Replace(ciExample)
	check(t, ciEdits("ci-definition", ciPath, workflow, [][]string{
		{"a wider path", "apps/**/models.py", "**.py"},
		{"a narrower one", "apps/**/models.py", "apps/a/**.py", "4: removes apps/**/models.py from pull_request.paths"},
		{"a tool's version", "4.3.0", "4.4.4"},
	}...))
}

func TestVariablesInAnotherSpelling(t *testing.T) {
	const job = "on: push\npermissions: {}\njobs:\n  a:\n    steps:\n      - name: Lint\n        run: |\n" +
		"          make check.all\n          helm lint ${{ env.CHARTS }}\n"
	check(t, ciEdits("ci-definition", ciPath, job, [][]string{
		{"the shell's", "${{ env.CHARTS }}", `"${CHARTS}"`},
		{"another variable", "${{ env.CHARTS }}", "$ONE",
			`9: changes or removes helm lint ${{ env.CHARTS }} in the check "Lint"`},
		{"a lost target", "make check.all", "true", `8: removes make check.all from the check "Lint"`},
	}...))
	check(t, ciEdits("ci-definition", ciPath, strings.Replace(job, "${{ env.CHARTS }}", "$CHARTS", 1), []string{
		"the workflow's", "$CHARTS", "${{ env.CHARTS }}", `9: changes the check "Lint": helm lint ${{ env.CHARTS }}`,
	}))
}
