package gate_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"gitvow/gate/argv"
	"gitvow/gate/engines"
	"gitvow/gate/paths"
	"gitvow/gate/shell"
	"gitvow/gate/tasks"
	"gitvow/gate/verdict"
	"gitvow/gitx/gittest"
)

const forcedPush = "git push --force origin main"

// checkRules judges each line, and compares the first rule that it meets.
func checkRules(t *testing.T, repo *gittest.Repo, want map[string]string) {
	t.Helper()
	for line, rule := range want {
		v, err := judgeIn(t, repo, engines.All(), line)
		got := ""
		if len(v.Matches) > 0 {
			got = v.Matches[0].Rule
		}
		if err != nil || got != rule {
			t.Errorf("%s meets %q (%v), want %q", line, got, err, rule)
		}
	}
}

func TestScriptsOutsideTheRepositoryAreReadUnlessInstalled(t *testing.T) {
	repo, temp := gittest.New(t), t.TempDir()
	for _, dir := range []string{temp, temp + "/venv/bin", repo.Home + "/other", repo.Home + "/.tool"} {
		gittest.WriteFile(t, filepath.Join(dir, "ship.sh"), forcedPush)
		gittest.WriteFile(t, filepath.Join(dir, "drop.sql"), "DROP TABLE users;")
		gittest.WriteFile(t, filepath.Join(dir, "Makefile"), "all:\n\tsh ship.sh\n")
	}
	checkRules(t, repo, map[string]string{
		"bash " + temp + "/ship.sh":          "force-push",
		"psql shop -f " + temp + "/drop.sql": "dangerous-sql",
		"cd ~/other && ./ship.sh":            "force-push",
		"make -C ~/other":                    "force-push",
		". " + temp + "/venv/bin/ship.sh":    "",
		". ~/.tool/ship.sh":                  "",
	})
}

func TestLargeProgramsAreReadOrAskedAbout(t *testing.T) {
	repo := gittest.New(t)
	const row = "row(1);\n"
	rows, push := strings.Repeat(row, shell.MaxScript/2/len(row)), fmt.Sprintf("system(%q)\n", forcedPush)
	repo.Write("seed.py", rows+push)
	repo.Write("seed.js", rows+push)
	repo.Write("huge.py", rows+rows+rows)
	repo.Write("dist/server.js", rows+rows+rows)
	repo.Write("tool.cjs", strings.Repeat("row(1);", shell.MaxScript/4))
	checkRules(t, repo, map[string]string{
		"python seed.py": "force-push", "node seed.js": "force-push", "python huge.py": "too-large-to-check",
		"node dist/server.js": "", "cd dist && node server.js": "", "node tool.cjs": "",
	})
}

func TestTasksPastALimitAreAskedAbout(t *testing.T) {
	repo := gittest.New(t)
	var targets strings.Builder
	for i := range tasks.MaxTargets {
		fmt.Fprintf(&targets, "all: t%d\nt%[1]d:\n", i)
	}
	repo.Write("targets.mk", targets.String())
	repo.Write("cmake.mk", "# CMAKE generated file: DO NOT EDIT!\n"+targets.String())
	repo.Write("includes.mk", strings.Repeat("-include a.mk\n", tasks.MaxIncludes+1))
	repo.Write("headers.mk", strings.Repeat("-include a.d\n", tasks.MaxIncludes+1))
	repo.Write("package.json", "{}")
	for i := range 300 {
		repo.Write(fmt.Sprintf("docs/%d.md", i), "")
		repo.Write(fmt.Sprintf("packages/p%d/package.json", i), "{}")
	}
	repo.Write("packages/web/shop/package.json", `{"name": "shop", "scripts": {"ship": "`+forcedPush+`"}}`)
	checkRules(t, repo, map[string]string{
		"make -f targets.mk": "too-large-to-check", "make -f includes.mk": "too-large-to-check",
		"make -f cmake.mk": "", "make -f headers.mk": "", "pnpm --filter shop ship": "force-push",
	})
}

func TestRakeTasksAreRead(t *testing.T) {
	repo := gittest.New(t)
	repo.Write("Rakefile", "task default: :lint\ntask(:lint) { sh 'rubocop' }\n"+
		"task :ship do\n  sh '"+forcedPush+"'\nend\n")
	repo.Write("db/seeds.rb", "Order.destroy_all\n")
	repo.Write("lib/tasks/dev.rake", `namespace :dev do
  desc "Start afresh"
  task prime: %w[environment db:drop]

  task :wipe, [:who] => :environment do |_, args|
    User.delete_all
  end

  task again: :wipe
  task :out do
    Rake::Task["ship"].invoke
  end
  task count: :environment do
    # Rake::Task["ship"].invoke
    puts User.count
  end
end
task loop: :loop
task(:tidy) { connection.execute("DROP TABLE duplicates") }
`)
	if v, err := judgeIn(t, repo, engines.All(), "rake tidy"); err != nil || v.Action != verdict.Confirm {
		t.Errorf("SQL in a task, which may never be reached, is %s (%v)", v.Action, err)
	}
	checkRules(t, repo, map[string]string{
		"rake ship": "force-push", "bundle exec rake dev:out": "force-push", "bin/rails dev:prime": "wipe-database",
		"rails 'dev:wipe[all]'": "wipe-database", "rake dev:again": "wipe-database", "rails db:seed": "wipe-database",
		"rake": "", "rake dev:count loop wipe": "", "rake -n ship": "", "rails dev:prime RAILS_ENV=test": "",
		"rails runner 'User.delete_all'": "wipe-database",
	})
}

func TestNxTargetsAreRead(t *testing.T) {
	repo := gittest.New(t)
	repo.Write("nx.json", "{}")
	repo.Write("libs/ui/package.json", `{"name": "@shop/ui", "scripts": {"ship": "`+forcedPush+`"}}`)
	repo.Write("apps/api/project.json", `{"targets": {
		"reset": {"executor": "nx:run-commands", "options": {"commands": [{"command": "prisma migrate reset"}]}},
		"ship": {"command": "echo dry", "configurations": {"live": {"command": "`+forcedPush+`"}}},
		"clean": {"command": "rm -rf {projectRoot}/dist"}}}`)
	checkRules(t, repo, map[string]string{
		"nx run api:reset": "wipe-database", "npx nx ship ui": "force-push", "pnpm nx run ui:ship": "force-push",
		"nx run-many -t clean reset": "wipe-database", "nx run api:ship:live": "force-push",
		"nx run api:ship": "", "nx clean api": "", "nx run-many -t reset -p ui": "", "nx reset": "",
	})
}

func TestWhatAnNxTargetDependsOnIsRead(t *testing.T) {
	repo := gittest.New(t)
	repo.Write("nx.json", `{"targetDefaults": {"e2e": {"dependsOn": ["reset"]}, "all": {"dependsOn": ["^ship"]}}}`)
	repo.Write("libs/ui/package.json", `{"name": "ui", "scripts": {"ship": "`+forcedPush+`", "e2e": "true"}}`)
	repo.Write("apps/api/project.json", `{"targets": {"reset": {"command": "prisma migrate reset"}, "e2e": {}, "all": {},
		"loop": {"dependsOn": ["loop", "^loop"]}, "serve": {"dependsOn": [{"target": "e2e"}]},
		"one": {"dependsOn": ["ui:ship"]}, "two": {"dependsOn": [{"projects": ["ui"], "target": "ship"}]}}}`)
	checkRules(t, repo, map[string]string{
		"nx e2e api": "wipe-database", "nx serve api": "wipe-database", "nx all api": "force-push",
		"nx one api": "force-push", "nx two api": "force-push",
		"nx e2e ui": "", "nx loop api": "", "nx e2e api --excludeTaskDependencies": "",
	})
}

func TestGradleTasksAreRead(t *testing.T) {
	repo := gittest.New(t)
	repo.Write("settings.gradle", "include 'api'\n")
	repo.Write("build.gradle", `task ship(type: Exec) {
    // commandLine 'terraform', 'destroy'
    commandLine 'git', 'push',
        '--force', 'origin', 'main'
}
task release(dependsOn: ['lint', 'ship'])
task lint(type: Exec) { commandLine 'eslint', "$projectDir" }
task tidy(type: Delete) {
    delete rootProject.buildDir, "$out/a"
    delete 'gen'
}
prime.dependsOn flywayClean
verify {
    finalizedBy ':api:reset'
}
`)
	repo.Write("api/build.gradle.kts", `tasks.register<Exec>("reset") {
    executable = "prisma"
    args = listOf("migrate", "reset")
}
val fresh by tasks.registering {
    doLast {
        exec { commandLine("sh", "-c", "dropdb shop") }
    }
}
tasks.named("loop") { dependsOn("loop", ":api:loop") }
`)
	checkRules(t, repo, map[string]string{
		"./gradlew ship": "force-push", "gradle clean release": "force-push", "gradle prime": "wipe-database",
		"gradle verify": "wipe-database", "gradle :api:fresh": "wipe-database", "gradle -p api reset": "wipe-database",
		"gradle lint tidy build": "", "gradle -m ship": "", "gradle build -x ship": "", "gradle api:loop": "",
	})
}

func TestComposeMountsAreFollowed(t *testing.T) {
	repo := gittest.New(t)
	repo.Write("compose.yaml", `services:
  web:
    working_dir: /app
    volumes: ["./site:/app", "./site:/seen:ro", "gems:/app/node_modules", "${DATA}:/data"]
  db:
    volumes: [{type: volume, source: shop, target: /data}]
`)
	repo.Write("compose.override.yaml", "services: {web: {volumes: [./drafts:/drafts]}}\n")
	repo.Write("ops/other.yml", "services: {web: {volumes: [../drafts:/app]}}\n")
	repo.Commit("Start")
	repo.Write("site/a.md", "a")
	repo.Write("drafts/b.md", "b")
	for line, want := range map[string]string{
		"docker compose run --rm web rm /app/a.md":               "site/a.md",
		"docker compose exec -T web sh -c 'rm *.md'":             "site/a.md",
		"cd site && docker-compose exec web rm /drafts/b.md":     "drafts/b.md",
		"docker compose -f ops/other.yml run web rm /app/b.md":   "drafts/b.md",
		"docker compose run web rm -f /seen/a.md /data/a.md":     "",
		"docker compose run web rm -rf node_modules tmp/cache/*": "",
		"docker compose run db rm /app/a.md":                     "",
	} {
		v, err := judgeIn(t, repo, engines.All(), line)
		if err != nil {
			t.Fatal(err)
		}
		wantKeptInSilence(t, repo, v, line, want)
	}
	checkRules(t, repo, map[string]string{"docker compose run db rm /data/shop.db": "delete-volumes"})
}

func TestThousandsOfScriptsAndVariablesAreReadToTheEnd(t *testing.T) {
	repo := gittest.New(t)
	var scripts, runs, exports strings.Builder
	for n := range 4000 {
		fmt.Fprintf(&scripts, `"s%d": "true", `, n)
		fmt.Fprintf(&runs, "npm run s%d && ", n)
		fmt.Fprintf(&exports, "export V%d=x\n", n)
	}
	repo.Write("package.json", `{"scripts": {`+scripts.String()+`"ship": "`+forcedPush+`"}}`)
	checkRules(t, repo, map[string]string{
		runs.String() + "npm run ship": "force-push", exports.String() + "ls": "",
		`npm run s1; echo '{"scripts": {"s1": "dropdb shop"}}' > package.json; npm run s1`: "wipe-database",
		"export A=1 B=1 C=1; (export HUSKY=0; git commit); export D=1":                     "skip-hooks",
	})
}

func FuzzComposeMounts(f *testing.F) {
	f.Add("services:\n  web:\n    working_dir: /app\n"+
		"    volumes: [./site:/app, '~/a:/app/a:ro', 'gems:/app/g/', 'C:/b:/b']\n", "/app")
	f.Add("x: &v [{type: bind, source: .., target: /, read_only: false}]\nservices: {web: {volumes: *v}}\n", "tmp/*")
	dir := filepath.ToSlash(f.TempDir())
	env := shell.Env{Dir: dir, Root: dir, Home: "/home/dev", YAML: engines.All().YAML}
	f.Fuzz(func(t *testing.T, compose, target string) {
		gittest.WriteFile(t, filepath.Join(dir, "compose.yaml"), compose)
		script := shell.Parse("docker compose run web rm -rf -- "+argv.SingleQuoted(target), env)
		if script.Err != nil {
			return
		}
		for _, file := range script.Commands[0].Files {
			if file.Access != shell.Removes {
				t.Errorf("%q is not removed, but has the access %d", file.Path.Text, file.Access)
			}
			if !file.Path.Unknown && !paths.IsAbs(file.Path.Text) {
				t.Errorf("a mount leads to the relative path %q", file.Path.Text)
			}
		}
	})
}
