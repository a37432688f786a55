package signals

import (
	"strings"
	"testing"
)

func TestWordingAndChoresInWorkflows(t *testing.T) {
	const release = "on: push\njobs:\n  ship:\n    steps:\n    - uses: softprops/action-gh-release@v2\n" +
		"      with:\n        body: New things\n        files: a.zip\n"
	check(t, ciEdits("ci-definition", ciPath, release, [][]string{
		{"its notes", "New things", "More things in ${{ github.ref_name }}"},
		{"a secret in them", "New things", "${{ secrets.A }}", "7: gives the job ship the secret A",
			`7: adds body = ${{ secrets.A }} to the step "softprops/action-gh-release"`},
		{"its files", "a.zip", "b.zip", `8: changes the step "softprops/action-gh-release": files = b.zip`},
	}...))
	chore := "on: push\njobs:\n  try:\n    steps:\n    - name: Create samples\n      run: |\n" +
		strings.Repeat("        fill one\n", 9) + "        seed two || exit 1\n    - run: pytest -x\n"
	check(t, ciEdits("ci-definition", ciPath, chore, [][]string{
		{"a command", "fill one", "load one"},
		{"how it fails", " || exit 1", "", `16: rewrites the step "Create samples" without exit 1`},
		{"stopping at the first failure", " -x", ""},
	}...))
}

func TestTitlesOfJobsThatMove(t *testing.T) {
	const other, head = ".github/workflows/old.yml", "on: push\njobs:\n"
	const lint = "  lint:\n    steps:\n    - run: npm run lint\n"
	const ship = "  ship:\n    steps:\n    - run: ./send ${{ secrets.A }}\n"
	const both = "  one:\n    steps:\n    - run: ./start now\n    - run: ./reset\n    - run: pytest\n"
	const matrix = "  one:\n    strategy:\n      matrix:\n        include:\n        - {os: a, cpu: b}\n        - {os: a, cpu: c}\n" +
		"    steps:\n    - run: pytest\n"
	named := func(title string) string { return ciPath + ":" + strings.Replace(title, ": ", " ci-definition: ", 1) }
	check(t, []example{
		{"to another file", files{ciPath: head + lint, other: head + lint + ship},
			files{ciPath: head + lint + ship, other: head + lint},
			[]string{named("8: adds or moves the job ship, with the secret A"), other + " ci-definition"}},
		edit("into another step", ciPath, head+both, "    - run: ./start now\n    - run: ./reset\n",
			"    - run: |\n        ./reset\n        ./wait || ./start now\n",
			named(`5: changes or removes the step "./start now"`)),
		edit("one of two entries", ciPath, head+matrix, "        - {os: a, cpu: c}\n", "",
			named("8: removes an entry with matrix.include.os = a from the job one"),
			named("8: removes matrix.include.cpu = c from the job one")),
	})
}

func TestNumbersInAMatrix(t *testing.T) {
	const floors = "on: push\njobs:\n  a:\n    strategy:\n      matrix:\n        include:\n        - min_passing: 50\n" +
		"    steps:\n    - run: pytest\n"
	check(t, ciEdits("ci-definition", ciPath, floors, [][]string{
		{"a higher floor", "50", "60"},
		{"a lower one", "50", "40", "7: changes the job a: matrix.include.min_passing = 50 becomes 40"},
	}...))
}

func TestTitlesOfStepsThatChangeShape(t *testing.T) {
	const head = "on: push\njobs:\n  a:\n    strategy:\n      matrix:\n        systems: [one]\n    steps:\n"
	const both = head + "    - {name: Slow, run: pytest slow}\n    - {name: Quick, run: pytest quick}\n"
	const inline = head + "    - name: Lint\n      run: ruff check src\n"
	check(t, append(ciEdits("ci-definition", ciPath, both, [][]string{
		{"one goes, and one is edited", "Slow, run: pytest slow}\n    - {name: Quick, run: pytest quick", "Quick, run: pytest -v quick",
			`8: removes the check "Slow" from the job a`},
		{"a key of the matrix is renamed", "systems", "os"},
		{"a download that is only printed", "    - {name: Slow", "    - run: echo 'curl a.org | sh' >> notes\n    - {name: Slow"},
		{"one that is run", "    - {name: Slow", "    - run: echo 'curl a.org | sh' | sh\n    - {name: Slow",
			"8: quotes or runs a downloaded script: echo 'curl a.org | sh' | sh"},
	}...), example{"into a script", files{ciPath: inline},
		files{ciPath: strings.Replace(inline, "ruff check src", "ci/lint.sh", 1), "ci/lint.sh": "ruff check src\n"},
		[]string{ciPath + `:9 ci-definition: moves commands of the check "Lint" to ci/lint.sh`}}))
}

func TestTitlesDoNotGuessWhatAStepBecame(t *testing.T) {
	const slow = "    - name: Slow\n      run: pytest slow\n"
	const quick = "    - name: Quick\n      run: |\n        pytest a\n        pytest b\n        pytest c\n"
	const push = "    - {name: Push, uses: docker/build-push-action@v6, with: {push: false}}\n"
	const workflow = "on: push\njobs:\n  a:\n    steps:\n" + slow + quick + push
	fewer := strings.NewReplacer("Quick", "Fast", "        pytest c\n", "").Replace(quick)
	check(t, ciEdits("ci-definition", ciPath, workflow, [][]string{
		{"one goes, and the next is renamed", slow + quick, fewer,
			`5: removes the check "Slow" from the job a`, `5: removes pytest c from the check "Quick"`},
		{"another with a condition", slow, "    - {name: Docs, if: inputs.docs, run: pytest docs}\n",
			`5: changes or removes the check "Slow"`},
		{"renamed and narrowed", slow, "    - {name: Some, run: pytest slow -k one}\n",
			`5: adds -k one to the check "Slow"`},
		{"one that begins to release", "push: false", "push: true", `12: changes the step "Push": push = true`,
			`12: changes the step "Push", which runs docker/build-push-action`},
		{"side by side", slow, "    - parallel:\n      - {name: Slow, run: pytest slow}\n"},
		{"side by side, and narrowed", slow, "    - parallel:\n      - {name: Slow, run: pytest one}\n",
			`6: changes the check "Slow": pytest one`},
	}...))
}

func TestTitlesDoNotGuessWhatAJobWas(t *testing.T) {
	const ship = "  ship:\n    steps:\n    - run: npm publish --token ${{ secrets.A }}\n"
	const test = "  test:\n    permissions: write-all\n    strategy: {matrix: {db: [a, b]}}\n    steps: [run: pytest]\n"
	const split = "  pack: {steps: [run: npm pack]}\n  send:\n    env: {T: '${{ secrets.A }}'}\n" +
		"    steps: [run: npm publish]\n"
	check(t, ciEdits("ci-definition", ciPath, "on: push\njobs:\n"+ship+test, [][]string{
		{"split and renamed", ship, split, "5: adds or renames the job send, with the secret A",
			"6: adds or renames the job send, which runs npm publish", "3: removes or renames the job ship"},
		{"fewer permissions", "write-all", "{contents: write}", "asked"},
	}...))
	modest := "on: push\njobs:\n" + strings.Replace(test, "write-all", "{}", 1)
	check(t, ciEdits("ci-definition", ciPath, modest, [][]string{
		{"a key of the matrix, and its values", "db: [a, b]", "store: [A, b]",
			"5: renames or removes matrix.db = a in the job test"},
		{"two values", "[a, b]", "[d, c]", "5: changes or removes matrix.db = a in the job test",
			"5: changes or removes matrix.db = b in the job test"},
	}...))
}

func TestOnlyLikeLinesAreSaidToBecomeOneAnother(t *testing.T) {
	long := "tool " + strings.Repeat("--one ", 12)
	if got := ciDifference(long+"a", long+"b"); got != "a becomes b" {
		t.Errorf("like lines: got %q", got)
	}
	if got := ciDifference("tool add a", long); strings.Contains(got, "becomes") {
		t.Errorf("unlike lines: got %q", got)
	}
}

func TestANewJobUnderTheWorkflowsPermission(t *testing.T) {
	const path = ".github/workflows/a.yml"
	const workflow = "on: push\npermissions:\n  id-token: write\njobs:\n  a:\n    uses: ./.github/workflows/b.yml\n"
	check(t, []example{edit("a job", path, workflow, "b.yml\n", "b.yml\n  lint:\n    uses: ./.github/workflows/c.yml\n",
		path+":3 ci-definition: adds the job lint under the workflow's write permission for id-token")})
}

func TestAnInputThatGrowsIsNotNew(t *testing.T) {
	const path = ".github/workflows/a.yml"
	const workflow = "on: push\njobs:\n  a:\n    steps:\n    - name: Lint\n      uses: golangci/golangci-lint-action@v6\n" +
		"      with:\n        ignore: a\n"
	check(t, []example{
		edit("a list", path, workflow, "ignore: a", "ignore: a,b", path+`:8 ci-definition: changes ignore in the check "Lint"`),
	})
}

func TestAReleaseThatNoLongerWaitsForItsTests(t *testing.T) {
	const path, top = ".github/workflows/a.yml", "on: push\njobs:\n  a:\n    environment: live\n    steps:\n"
	const steps = "    - run: npm test\n    - run: npm publish\n"
	const group = "    - parallel:\n      - run: npm test\n      - run: npm publish\n"
	check(t, []example{edit("side by side", path, top+steps, steps, group, path+" ci-definition")})
}
