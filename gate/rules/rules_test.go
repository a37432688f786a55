package rules

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"gitvow/gate/call"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
)

var update = flag.Bool("update", false, "rewrite docs/rules.md")

func ruleNames(matches []verdict.Match) string {
	var names []string
	for _, m := range matches {
		names = append(names, m.Rule)
	}
	return strings.Join(slices.Compact(names), " ")
}

func mcpScene(tool, input string) *scene.Scene {
	return scene.Replayed(call.Call{Kind: call.MCP, Tool: tool, Input: call.JSON(input), Dir: project}, home)
}

func TestEveryRuleMatchesItsExampleAndPassesItsAlternative(t *testing.T) {
	seen := map[string]bool{}
	for _, rule := range Rules() {
		if rule.Lock != Unlocked || rule.Family == signalFamily.name {
			continue
		}
		if seen[rule.Name] {
			t.Errorf("two rules are named %s", rule.Name)
		}
		seen[rule.Name] = true
		matches := judgeLine(t, rule.Example)
		if rule.Action == verdict.AtCommit {
			matches = Path(rule.Example)
		} else if rule.Family == mcpFamily.name {
			matches = judged(t, mcpScene(rule.Example, "{}"))
		}
		if got := ruleNames(matches); got != rule.Name {
			t.Errorf("%q matches %q, want %s", rule.Example, got, rule.Name)
		}
		pieces := strings.Split(rule.Instead, "`")
		if rule.Action >= verdict.Confirm && rule.Instead == "" || rule.Action == verdict.Deny && len(pieces) < 3 {
			t.Errorf("%s offers no alternative", rule.Name)
		}
		for i := 1; i < len(pieces); i += 2 {
			if s := scene.Replayed(shellCall(pieces[i], project), home); s.Script.Err != nil || len(judged(t, s)) > 0 {
				t.Errorf("%s suggests %q, which does not pass", rule.Name, pieces[i])
			}
		}
	}
}

func TestEverySpellingHasAListedRule(t *testing.T) {
	for _, f := range families {
		for _, row := range f.spellings {
			if row.rule != nil && !slices.ContainsFunc(Rules(), func(r Rule) bool { return r.Name == row.rule.Name }) {
				t.Errorf("%s is used but not listed", row.rule.Name)
			}
		}
	}
}

func TestMCPTools(t *testing.T) {
	for _, c := range []struct{ tool, input, want string }{
		{"mcp__github__delete_file", `{}`, "mcp-delete"},
		{"mcp__jira__deleteIssue", `{}`, "mcp-delete"},
		{"mcp__db__drop-table", `{}`, "mcp-delete"},
		{"mcp__k8s__pods_delete", `{}`, "mcp-delete"},
		{"mcp__mail__list_deleted_items", `{}`, ""},
		{"mcp__aws__get_delete_protection", `{}`, ""},
		{"mcp__browser__drag_and_drop", `{}`, ""},
		{"mcp__dropbox__upload", `{}`, ""},
		{"mcp__db__query", `{"sql":"DROP TABLE users"}`, "dangerous-sql"},
		{"mcp__db__execute", `{"query":"delete from users"}`, "dangerous-sql"},
		{"mcp__db__batch", `{"params":{"sqlStatements":["select 1","TRUNCATE a"]}}`, "dangerous-sql"},
		{"mcp__db__query", `{"sql":"select 1","sql":"DROP TABLE a"}`, "dangerous-sql"},
		{"mcp__db__query", `{"sql":"DELETE FROM users WHERE id = 1"}`, ""},
		{"mcp__db__query", `{"sql":"SELECT updated_at, pg_sleep(9) FROM a CROSS JOIN b"}`, ""},
		{"mcp__db__query", `{"sql":"` + strings.Repeat("select 1;", 1<<20) + `"}`, "too-large-to-check"},
		{"mcp__notes__query", `{"query":"delete old emails"}`, ""},
		{"mcp__docs__query", `{"query":"Grant access to a user"}`, ""},
		{"mcp__shop__query", `{"query":"delete from users"}`, "dangerous-sql"},
		{"mcp__shop__query", `{"query":"truncate users"}`, "dangerous-sql"},
		{"mcp__shop__query", `{"query":"update users set admin = true"}`, "dangerous-sql"},
		{"mcp__postgres__query", `{"query":"grant admin to ana"}`, "dangerous-sql"},
		{"mcp__docs__search", `{"query":"drop table syntax"}`, ""},
		{"mcp__github__create_issue", `{"body":"DROP TABLE users"}`, ""},
	} {
		if got := ruleNames(judged(t, mcpScene(c.tool, c.input))); got != c.want {
			t.Errorf("%s %.80s matches %q, want %q", c.tool, c.input, got, c.want)
		}
	}
}

func TestOnlySuspectSQLNeedsTheEngine(t *testing.T) {
	for line, want := range map[string]error{"psql -c 'DROP TABLE a'": call.ErrNeedsEngine, "psql -c 'SELECT 1'": nil, "echo DROP TABLE a": nil} {
		if _, err := Judge(scene.Replayed(shellCall(line, project), home), Facts{}); !errors.Is(err, want) {
			t.Errorf("%s: %v, want %v", line, err, want)
		}
	}
}

func TestFileTools(t *testing.T) {
	for _, c := range []struct {
		kind       call.Kind
		path, want string
	}{
		{call.Read, "/home/dev/.ssh/id_rsa", "read-credentials"},
		{call.Read, "../.aws/credentials", "read-credentials"},
		{call.Read, "certs/server.key", "read-credentials"},
		{call.Read, "testdata/server.key", ""},
		{call.Read, "/home/dev/.ssh/id_rsa.pub", ""},
		{call.Read, "/etc/hosts", ""},
		{call.Edit, "/etc/hosts", "write-system-file"},
		{call.Edit, "/home/dev/.zshrc", "write-startup-file"},
		{call.Edit, "/home/dev/.aws/credentials", "change-credentials"},
		{call.Edit, "etc/hosts", ""},
		{call.Edit, "/tmp/notes", ""},
	} {
		s := scene.Replayed(call.Call{Kind: c.kind, Dir: project, Files: []call.File{{Path: c.path}}}, home)
		if got := ruleNames(judged(t, s)); got != c.want {
			t.Errorf("%s %s matches %q, want %q", c.kind, c.path, got, c.want)
		}
	}
}

func TestLabelledPaths(t *testing.T) {
	for _, c := range readCases(t, "../../testdata/cases/paths.jsonl") {
		if got := strictest(Path(c.Path)); !c.accepts(got) {
			t.Errorf("%s is %s, want %s", c.Path, got, c.Want)
		}
	}
}

func TestPaths(t *testing.T) {
	for want, files := range map[string]string{
		"authorization-code":        "auth.go auth/session.go src/AuthGuard.tsx pkg/authz_test.go lib/OAuth2Client.java app/policies/post_policy.rb rbac.yaml src/useAuth.ts p.rego shop/accounts/backends.py",
		"ci-definition":             ".github/workflows/ci.yml .gitlab-ci.yml ci/Jenkinsfile .circleci/config.yml azure-pipelines.yml",
		"production-values":         "values/production-eu/app.yaml values.prod.yaml .env.production config/environments/production.rb deploy/prod/patch.yaml",
		"codeowners":                "CODEOWNERS docs/CODEOWNERS",
		"infrastructure-definition": "main.tf k8s/web.yaml Pulumi.yaml charts/shop/templates/svc.yaml",
		"database-migration":        "shop/migrations/0002_x.py db/migrate/1_a.rb alembic/versions/a.py src/main/resources/db/migration/V1__a.sql",
		"gitvow-policy":             ".gitvow/policy.json .gitvow/routes",
		"hook-settings":             ".claude/settings.local.json .husky/pre-commit .pre-commit-config.yaml .codex/hooks.json .github/copilot/settings.json",
		"": "author.go authors/list.py AUTHORS docs/auth.md oracle.go product.yaml products/values.yaml values.yaml README.md " +
			"docs/migrations/guide.md cmd/migrate/main.go .github/ISSUE_TEMPLATE/bug.yml node_modules/auth/index.js authority.go " +
			"tasks/prd.json tasks/prd-search.json vulture_whitelist.py config/ldap-sample.yml",
	} {
		for file := range strings.FieldsSeq(files) {
			if got := ruleNames(Path(file)); got != want {
				t.Errorf("%s matches %q, want %q", file, got, want)
			}
		}
	}
}

const rulesPage = "../../docs/rules.md"

const rulesIntroduction = `# Built-in rules

<!-- Generated from the tables in gate/rules: go test ./gate/rules -run RulesPage -update -->

These rules apply with no policy file, and under any that you add. *deny* refuses the call, *ask now* waits for
you, and *ask at commit* lets the edit through and puts it on the card. To drop one, name it in a trusted policy:

    disable: [push-branch]   # unattended agents may push their own branches

` + "`gitvow check -- COMMAND`" + ` shows which rules a command meets. Rules see the commands that a line will run, so
a commit message, an echo or a search that mentions one matches nothing; [shell.md](shell.md) says how lines are read.
Help and dry runs pass.

- Protected branches are %s, and those in the policy's
  ` + "`decisions.production_branches`" + `. A branch that cannot be determined counts as protected.
- ` + "`--force-with-lease`" + ` to a protected branch is a force push.
- ` + "`discard-work`" + ` lists the files, commits or stashes that would be lost. It is quiet if there are none, or they are the
  agent's own, which are [kept](undo.md). It and ` + "`erase-history`" + ` do not apply in a repository under a temp folder, outside your home.
  ` + "`checkout -B`, `switch -C`, `branch -M` and `rm -f`" + ` ask only if git shows that something would be lost.
- ` + "`dangerous-sql`" + ` does not apply to a file that ` + "`sqlite3`" + ` opens, since that is kept first.
- Throwaway databases, caches and local clusters are [treated more lightly](shell.md#what-is-not-meant-to-last).
- An MCP tool's ` + "`query`" + ` is not taken for SQL if the tool searches, or if it reads as prose and the tool's name shows no database.
- Outside a repository, the project is the working directory. A home or project under a temp folder is still protected.
`

const protectionIntroduction = `
## %s

[security.md](security.md#self-protection) says when each applies. Dropping all the built-in rules leaves these in force.

- Changing a file is writing, removing, moving or linking to it, or changing its permissions. Removing or moving the
  folder around it counts too, and so does a glob that can name it.
- A path counts as written and with its symlinks resolved, in any letter case.
- A client's hook settings are the files that [install](install.md#the-hooks) writes, and those that can turn them off:
  its other settings, in the repository and your home, and its managed ones.
- A gitvow command counts behind any wrapper. An unknown program is taken to write gitvow's state if an argument names it.

| Rule | Verdict | Why | Example | Can be disabled |
|---|---|---|---|---|
`

func (v verbs) String() string {
	var choices []string
	for _, verb := range v {
		choices = append(choices, strings.ReplaceAll(string(verb), " ", "/"))
	}
	return strings.Join(choices, " ")
}

func (s spelling) String() string {
	text := append(verbs{s.tools}, s.verbs...)
	if s.with != "" {
		text = append(text, s.with)
	}
	return text.String()
}

func cell(text string) string { return strings.ReplaceAll(text, "|", `\|`) }

func describeFamily(page *strings.Builder, f *family) {
	if f == &signalFamily {
		fmt.Fprintf(page, "\n## %s\n\n[signals.md](signals.md) has the detail and the limits.\n", f.name)
		page.WriteString("\n| Rule | Looks for | Example |\n|---|---|---|\n")
		for _, r := range f.rules {
			fmt.Fprintf(page, "| `%s` | %s | `%s` |\n", r.Name, r.Finds, r.Example)
		}
		return
	}
	if f == &commitFamily {
		fmt.Fprintf(page, "\n## %s\n\n| Rule | The change… | Example |\n|---|---|---|\n", f.name)
		for _, r := range f.rules {
			fmt.Fprintf(page, "| `%s` | %s | `%s` |\n", r.Name, r.Reason, r.Example)
		}
		return
	}
	if f == &protectionFamily {
		fmt.Fprintf(page, protectionIntroduction, f.name)
		for _, r := range f.rules {
			off := map[Lock]string{ByName: "By name", Locked: "Never"}[r.Lock]
			fmt.Fprintf(page, "| `%s` | %s | %s | `%s` | %s |\n", r.Name, r.Action.Spoken(), r.Reason, cell(r.Example), off)
		}
		return
	}
	fmt.Fprintf(page, "\n## %s\n\n| Rule | Verdict | The call… | Example | Instead |\n|---|---|---|---|---|\n", f.name)
	for _, r := range f.rules {
		fmt.Fprintf(page, "| `%s` | %s | %s | `%s` | %s |\n", r.Name, r.Action.Spoken(), r.Reason, cell(r.Example), cell(r.Instead))
	}
	if len(f.spellings) == 0 {
		return
	}
	page.WriteString("\n<details><summary>Commands that these rules know by their words</summary>\n\n")
	for _, row := range f.spellings {
		if row.rule != nil {
			fmt.Fprintf(page, "- %s: `%s`\n", row.rule.Name, row)
		}
	}
	page.WriteString("\n</details>\n")
}

func TestRulesPageIsCurrent(t *testing.T) {
	var page strings.Builder
	fmt.Fprintf(&page, rulesIntroduction, "`"+strings.ReplaceAll(string(protectedBranches), " ", "`, `")+"`")
	for _, f := range families {
		describeFamily(&page, f)
	}
	if *update {
		if err := os.WriteFile(rulesPage, []byte(page.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if written, err := os.ReadFile(rulesPage); err != nil || string(written) != page.String() {
		t.Errorf("docs/rules.md is out of date (%v); run: go test ./gate/rules -run RulesPage -update", err)
	}
}
