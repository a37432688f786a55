package signals

import (
	"slices"
	"strings"
	"testing"
)

func TestNotesQuoteLinesThatChange(t *testing.T) {
	const ship = "changes the job ship, which has write permission for packages"
	const agent = "on: push\njobs:\n  ship:\n    permissions: {packages: write}\n    steps:\n    - uses: ./a\n" +
		"      env:\n        A: 1\n      with:\n        targets: |\n          one\n          two\n"
	const volume = "kind: Pod\napiVersion: v1\nmetadata: {name: a}\nspec:\n  volumes:\n  - name: b\n"
	const hook = "#!/bin/sh\nif ready; then\n  deploy\nfi\n"
	// The notes stand in place of what is wanted.
	examples := []example{
		edit("a variable after another", ciPath, agent, "A: 1\n", "A: 1\n        B: 2\n", ship+": adds B: 2"),
		edit("a line of an input", ciPath, agent, "one\n", "one\n          more\n", ship+": adds more"),
		edit("a variable of the workflow's", ciPath, "env: {A: 1}\n"+ciExample, "A: 1", "A: 2",
			strings.Replace(ship, "the job", "what the workflow hands to the job", 1)+": adds env: {A: 2}"),
		edit("a lost line", ciPath, ciExample, "          make image\n", "", ship+": removes make image"),
		edit("a template's condition", "chart/templates/a.yaml", volume, "  - name: b\n",
			"  {{- if .Values.b }}\n  - name: b\n  {{- end }}\n", "adds: {{- if .Values.b }}"),
		edit("a setting that goes", "fly.toml", "app = 'a'\nregion = 'b'\n", "region = 'b'\n", "", "removes region = b"),
		edit("a hook", ".claude/hooks/a.sh", hook, "  deploy\n", "  # why\n  upload\n", "removes: deploy", "adds: upload"),
		edit("a chart's name", "chart/Chart.yaml", "apiVersion: v2\nname: shop\n", "shop", "store", "sets name = store"),
		edit("a module's condition", "a.bicep", "module b 'b.bicep' = {\n  name: 'b'\n}\n", "= {", "= if (live) {",
			"changes when or how often module.b is made"),
		edit("a declaration", "a.bicep", "param a string\n", "param", "extension graph\nparam", "sets extension graph"),
		edit("an entry of a list", "fly.toml", "regions = ['a']\n", "'a'", "'a', 'b'", "sets regions = […, b]"),
		edit("a longer line", ".claude/hooks/a.sh", hook, "deploy", "deploy now", "adds now to: deploy"),
		{"a new hook", files{"x": "x"}, files{".claude/hooks/a.sh": hook + "\n"}, []string{"adds the file, with 5 lines"}},
	}
	for i, found := range findAll(t, examples) {
		if e := examples[i]; len(found) != 1 || !slices.Equal(found[0].Evidence, e.want) {
			t.Errorf("%s:\n got %+v\nwant %q", e.name, found, e.want)
		}
	}
}

func TestALongConditionShowsThePartThatChanges(t *testing.T) {
	condition := "github.event_name == 'push' && github.repository == 'acme/shop' && github.ref == 'refs/heads/main'"
	workflow := strings.Replace(ciExample, "    needs: test\n", "    if: "+condition+"\n", 1)
	check(t, ciEdits("ci-definition", ciPath, workflow, [][]string{
		{"at its end", "main'", "main' || always()", "21: changes when the job ship runs: adds || always()"},
		{"around it", condition, "(" + condition + ") || inputs.a", "21: changes when the job ship runs: adds (…) || inputs.a"},
		{"within", "'acme/shop'", "'acme/fork'", "21: changes when the job ship runs: 'acme/shop' becomes 'acme/fork'"},
	}...))
}

func TestTitlesSayNoMoreThanHappens(t *testing.T) {
	const workflow = "on: push\njobs:\n  test:\n    strategy:\n      matrix:\n        os: [ubuntu-latest, macos-latest]\n" +
		"    env:\n      CI_DATABASE: one\n    steps:\n    - run: make lint\n    - run: make test\n"
	const steps = "make lint\n    - run: make test"
	const table = "CREATE TABLE notes (\n  id int,\n  title text,\n  body text\n);\n"
	check(t, slices.Concat(
		ciEdits("ci-definition", ciPath, workflow, [][]string{
			{"a computed matrix", "[ubuntu-latest, macos-latest]", "${{ fromJSON(vars.OS) }}",
				"6: changes the job test: matrix.os = ${{ fromJSON(vars.OS) }}"},
			{"a variable that begins with CI", "one", "two"},
			{"steps that are joined", steps, "|\n        make lint\n        make test", "10: joins steps of the job test"},
		}...),
		ciEdits("ci-definition", ciPath, workflow, []string{"a check that moves, and another of the same program's",
			"make lint\n    - run: make test\n", "make test\n    - {name: Docs, run: make check-docs}\n  lint:\n    steps:\n    - run: make lint\n"}),
		ciEdits("infrastructure-definition", "chart/Chart.yaml", "apiVersion: v2\nname: shop\nappVersion: 4.6.2-1\n",
			[]string{"a release after a rebuild", "4.6.2-1", "4.6.3"}),
		ciEdits("database-migration", "migrations/0001_notes.sql", table,
			[]string{"deep in a statement", "  title text,\n", "", "3: edits an existing migration"}),
	))
}
