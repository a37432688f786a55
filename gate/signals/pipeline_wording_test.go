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
			[]string{named("8: moves the job ship here from old.yml, with the secret A"), other + " ci-definition"}},
		edit("into another step", ciPath, head+both, "    - run: ./start now\n    - run: ./reset\n",
			"    - run: |\n        ./reset\n        ./wait || ./start now\n",
			named(`5: replaces the step "./start now" with the step "./reset"`)),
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
			"8: runs a downloaded script: echo 'curl a.org | sh' | sh"},
	}...), example{"into a script", files{ciPath: inline},
		files{ciPath: strings.Replace(inline, "ruff check src", "ci/lint.sh", 1), "ci/lint.sh": "ruff check src\n"},
		[]string{ciPath + `:9 ci-definition: moves commands of the check "Lint" to ci/lint.sh`}}))
}
