package gate_test

import (
	"strings"
	"testing"

	"gitvow/gate"
	"gitvow/gate/policy"
	"gitvow/gate/verdict"
	"gitvow/gitx/gittest"
)

const drop = " -c 'DROP TABLE orders'"

func (w *world) ways(written string) gate.Ways {
	w.t.Helper()
	ruling, err := w.full.Rule(w.t.Context(), w.scene(written))
	must(w.t, err)
	if !ruling.Liftable() {
		w.t.Fatalf("%s cannot be lifted: %+v", written, ruling.Matches)
	}
	return ruling.Ways()
}

func (w *world) allow(exceptions []policy.Exception) {
	w.t.Helper()
	if exceptions == nil {
		w.t.Fatal("no exception is offered")
	}
	for _, e := range exceptions {
		must(w.t, w.full.Loader().Allow(w.CommonDir, []policy.Allowance{{Exception: e}}))
	}
}

func TestAnExceptionIsAsNarrowAsWhatWasChosen(t *testing.T) {
	const scratch = "psql -h localhost mine"
	// Whichever way a scratch database is freed, these reach another one.
	const elsewhere = `
		deny psql -h prod mine` + drop + `
		deny psql -h localhost shop` + drop + `
		deny psql -h localhost -p 6543 mine` + drop + `
		deny ` + scratch + drop + ` -h prod
		deny ` + scratch + drop + `; psql -h prod mine` + drop + `
		deny export PGHOSTADDR=10.0.0.1; ` + scratch + drop + `
		deny psql -h $HOST mine` + drop + `
		deny psql -h localhost 'host=prod dbname=mine'` + drop + `
		deny ssh prod "` + scratch + drop + `"
		deny ` + scratch + ` -c '\c shop'` + drop + `
		deny ` + scratch + ` -c 'DROP DATABASE shop'
		deny ` + scratch + drop + " && git push --force\n"
	for _, c := range []struct {
		call   string
		target bool
		table  string
	}{
		{scratch + drop, false, elsewhere + "no-opinion make && " + scratch + drop + "\n deny " + scratch + " -c 'DROP TABLE users'"},
		{scratch + drop, true, elsewhere + "no-opinion psql postgres://localhost/mine -c 'TRUNCATE users'"},
		{"echo 'DROP TABLE a' | " + scratch, false, "deny echo 'DROP TABLE b' | " + scratch},
		{"H=localhost; psql -h $H" + drop, false, "deny H=prod; psql -h $H" + drop},
		{"psql $TEST_URL" + drop, false, "deny source prod.env; psql $TEST_URL" + drop},
		{"docker exec mine psql" + drop, false, "deny docker exec shop psql" + drop + "\n deny psql" + drop},
		{"docker exec mine psql" + drop, true, "deny docker exec shop psql" + drop +
			"\n no-opinion docker exec mine psql -c 'TRUNCATE a'"},
		{"terraform destroy", false, "deny cd live && terraform destroy\n deny terraform workspace select live && terraform destroy"},
		{"git push --force origin topic", true, "no-opinion git push -f origin topic\n deny git push -f origin main\n" +
			"deny git push -f origin topic main\n deny git push -f origin topic --tags"},
		{"kubectl --context dev delete namespace a", true, "no-opinion kubectl --context dev delete namespace b\n" +
			"deny kubectl --context live delete namespace a\n deny kubectl --context dev --server https://x delete namespace a"},
		{"read ~/.aws/credentials", true, "no-opinion cat ~/.aws/credentials\n confirm cat ~/.aws/credentials ~/.ssh/id_rsa"},
		{"mcp__notes__delete_note {}", true, "confirm mcp__crm__delete_note {}"},
	} {
		t.Run(c.call, func(t *testing.T) {
			w := newWorld(t)
			w.Git("remote", "add", "origin", "https://example.test/shop.git")
			gittest.WriteFile(t, w.Abs("live/main.tf"), "")
			ways := w.ways(c.call)
			if c.target {
				w.allow(ways.Target)
			} else {
				w.allow(ways.Command)
			}
			w.expect("no-opinion " + c.call + "\n" + strings.TrimSpace(c.table))
			w.Root = w.sibling("other").Root
			w.ways(c.call) // still stopped there
		})
	}
}

func TestAnExceptionHoldsNoSecret(t *testing.T) {
	w := newWorld(t)
	const line = "PGPASSWORD=hunter2hunter2 psql -h localhost" + drop
	ways := w.ways(line)
	if scope := strings.Join(ways.Command[0].Scope(), ", "); strings.Contains(scope, "hunter2") {
		t.Errorf("the exception is for %s", scope)
	}
	w.allow(ways.Command)
	w.expect("no-opinion " + line)
}

func TestWrittenExceptions(t *testing.T) {
	w := newWorld(t)
	w.Write(".gitignore", "tmp/\n")
	w.policy(verdict.User, "rules: [{match: {command: 'psql *vault*'}, action: deny}]")
	w.policy(verdict.Repository, `
except:
  - {rule: dangerous-sql, match: {target: "host=localhost *"}, reason: scratch}
  - {rule: authorization-code, match: {path: ["web/auth/", "!web/auth/guard.ts"]}}`)
	w.expect("deny psql -h localhost a" + drop + "\n at-commit edit web/auth/page.ts")
	w.trust()
	w.expect("no-opinion psql -h localhost a" + drop + "\n deny psql -h localhost vault" + drop + `
		no-opinion edit web/auth/page.ts
		at-commit edit web/auth/guard.ts
		at-commit edit api/auth/page.ts`)

	w.allow(w.ways("edit tmp/auth/a.go").Target) // it is ignored, so it cannot wait for a commit
	w.expect("no-opinion edit tmp/auth/a.go\n confirm edit tmp/auth/b.go")
}

func TestAnExceptionIsOnlyToABuiltInRule(t *testing.T) {
	w := newWorld(t)
	for entry, want := range map[string]string{
		"{rule: gitvow-state, match: {command: '*'}}":   "self-protection",
		"{rule: dangerous_sql, match: {command: '*'}}":  `did you mean "dangerous-sql"`,
		"{rule: no-deploy, match: {command: '*'}}":      "a rule of your own",
		"{rule: force-push}":                            `has no "match"`,
		"{rule: force-push, match: {}}":                 `has no "match"`,
		"{rule: new-dependency, match: {command: '*'}}": "holds no call",
	} {
		w.policy(verdict.User, "except: ["+entry+"]")
		if _, err := w.full.Policy(nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", entry, err, want)
		}
	}
	w.policy(verdict.User, "except: [{rule: gitvow-policy, match: {path: '**'}}]") // also the name of a locked rule
	w.expect("confirm edit .gitvow/policy.yaml")
}
