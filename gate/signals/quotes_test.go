package signals

import (
	"slices"
	"strings"
	"testing"
)

func TestNotesQuoteLinesThatChange(t *testing.T) {
	const ship = "changes the job ship, which has write permission for packages"
	const agent = "on: push\njobs:\n  ship:\n    permissions: {packages: write}\n    steps:\n    - uses: ./a\n" +
		"      env:\n        A: 1\n      with:\n        prompt: |\n          one\n          two\n"
	const volume = "kind: Pod\napiVersion: v1\nmetadata: {name: a}\nspec:\n  volumes:\n  - name: b\n"
	const hook = "#!/bin/sh\nif ready; then\n  deploy\nfi\n"
	// The notes stand in place of what is wanted.
	examples := []example{
		edit("a variable after another", ciPath, agent, "A: 1\n", "A: 1\n        B: 2\n", ship+": adds B: 2"),
		edit("a line of an input", ciPath, agent, "one\n", "one\n          more\n", ship+": adds more"),
		edit("a lost line", ciPath, ciExample, "          make image\n", "", ship+": removes make image"),
		edit("a template's condition", "chart/templates/a.yaml", volume, "  - name: b\n",
			"  {{- if .Values.b }}\n  - name: b\n  {{- end }}\n", "adds: {{- if .Values.b }}"),
		edit("a setting that goes", "fly.toml", "app = 'a'\nregion = 'b'\n", "region = 'b'\n", "", "removes region = b"),
		edit("a hook", ".claude/hooks/a.sh", hook, "  deploy\n", "  # why\n  upload\n", "removes: deploy", "adds: upload"),
		{"a new hook", files{"x": "x"}, files{".claude/hooks/a.sh": hook}, []string{"adds the file, with 4 lines"}},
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
