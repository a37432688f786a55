package signals

import (
	"strings"
	"testing"
)

const ciShipping = `on: push
permissions: {contents: write}
jobs:
  ship:
    env:
      MODE: a
    steps:
      - uses: actions/download-artifact@v4
        with: {path: out}
      - uses: ./pack
        with:
          args: --all --timeout=5m
          build-args: |
            BASE=a
      - run: |
          ./wait --for db
          echo "Made ${{ steps.v.outputs.n }}" >> $GITHUB_STEP_SUMMARY
          ./send out
      - uses: actions/upload-artifact@v4
        with: {path: logs}
`

func TestPatienceAndTuning(t *testing.T) {
	check(t, ciEdits("ci-definition", ciPath, ciShipping, [][]string{
		{"time limits", "--for db", "--max-time 9 --retry 3 --for db --timeout=1m30s"},
		{"in an input", "5m", "20m"},
		{"another option beside one", "--for db", "--for db --timeout 5 --insecure", "asked"},
		{"one that is computed", "--for db", "--for db --timeout $(./x)", "asked"},
		{"a session's", "--for db", "--for db --session-timeout 999", "asked"},
		{"a tool's variable", "MODE: a", "MODE: a\n      GOMAXPROCS: 2"},
		{"one among arguments", "BASE=a", "BASE=a\n            BUILDKIT_INLINE_CACHE=1"},
		{"one with a command", "MODE: a", "MODE: a\n      GOMAXPROCS: $(./x)", "asked"},
		{"any other variable", "MODE: a", "MODE: b", "asked"},
		{"any other argument", "BASE=a", "BASE=b", "asked"},
	}...))
}

func TestLinesThatOnlyReport(t *testing.T) {
	adding := func(name, text string, want ...string) []string {
		return append([]string{name, "./send out", text + "\n          ./send out"}, want...)
	}
	check(t, ciEdits("ci-definition", ciPath, ciShipping, [][]string{
		{"a summary's wording", "Made", "| Built \\`it\\` at ${{ github.sha }} |"},
		{"what is pasted into it", "steps.v.outputs.n", "steps.pr.outputs.title", "asked"},
		{"where it goes", "GITHUB_STEP_SUMMARY", "GITHUB_ENV", "asked"},
		adding("a look around", "find out -type f 2>/dev/null | head -20"),
		adding("a package from a file", "sudo apt-get install ./a.deb", "asked"),
		adding("a search that acts", "find out -name '*.sig' -delete", "asked"),
		adding("a file shown", "ls | head .npmrc", "asked"),
		adding("a file read", "echo a | head < .npmrc", "asked"),
		adding("a command within", `echo "$(./x)"`, "asked"),
		adding("a pipe to a shell", "echo ./x | sh", "asked"),
		adding("a variable set", "echo a; export MODE=b", "asked"),
		adding("a command to the runner", `echo "::set-output name=ok::$A"`, "asked"),
	}...))
	chooses := strings.Replace(ciShipping, "./send out", "./send $(\n            find out\n          )", 1)
	check(t, ciEdits("ci-definition", ciPath, chooses, []string{"a search that is used", "find out", "find .", "asked"}))
}

func TestArtifactsOfTheSameRun(t *testing.T) {
	const upload = "        with: {path: logs}"
	pattern := []string{"a pattern", "{path: out", "{pattern: app-*, path: out"}
	check(t, ciEdits("ci-definition", ciPath, ciShipping, pattern,
		[]string{"one that leaves out the signed", "{path: out", "{pattern: unsigned-*, path: out", "asked"},
		[]string{"where they land", "path: out", "path: scripts", "asked"},
		[]string{"when they are kept", upload, "        if: failure()\n" + upload},
		[]string{"which files are", "path: logs", "path: .git", "asked"},
	))
	ofAnotherRun := strings.Replace(ciShipping, "path: out", "path: out, run-id: 1", 1)
	check(t, ciEdits("ci-definition", ciPath, ofAnotherRun, append(pattern, "asked")))
}
