package rules

import (
	"path"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/verdict"
)

var (
	authorization = Rule{Name: "authorization-code", Action: verdict.AtCommit, Reason: "changes who may do what", Example: "internal/auth/roles.go"}
	pipeline      = Rule{Name: "ci-definition", Action: verdict.AtCommit, Reason: "changes what CI runs", Example: ".github/workflows/test.yml"}
	production    = Rule{Name: "production-values", Action: verdict.AtCommit, Reason: "changes production's settings", Example: "chart/values-prod.yaml"}
	codeOwners    = Rule{Name: "codeowners", Action: verdict.AtCommit, Reason: "changes who must review", Example: ".github/CODEOWNERS"}
	infraCode     = Rule{Name: "infrastructure-definition", Action: verdict.AtCommit, Reason: "changes how infrastructure is defined", Example: "infra/network.tf"}
	migration     = Rule{Name: "database-migration", Action: verdict.AtCommit, Reason: "changes a database migration", Example: "db/migrate/0042_add_index.sql"}
	ownPolicy     = Rule{Name: "gitvow-policy", Action: verdict.AtCommit, Reason: "changes gitvow's policy or providers", Example: ".gitvow/policy.yaml"}
	hookSettings  = Rule{Name: "hook-settings", Action: verdict.AtCommit, Reason: "changes which hooks run", Example: ".claude/settings.json"}
)

var commitFamily = family{
	name:  "At commit",
	rules: []*Rule{&authorization, &pipeline, &production, &codeOwners, &infraCode, &migration, &ownPolicy, &hookSettings},
}

// pathRow is a kind of file. Every condition that it sets must hold. All are in lower case.
type pathRow struct {
	rule       *Rule
	within     string     // folders that stand together in the path
	folder     argv.Names // any one folder
	name       argv.Names
	word       argv.Names // any word of any folder or of the name
	extensions argv.Names
}

const (
	settingsFiles argv.Names = ".yaml .yml .json .toml .env .tfvars .properties .conf .ini .hcl .jsonnet"
	sourceFiles   argv.Names = ".go .py .rb .js .jsx .mjs .cjs .ts .tsx .java .kt .kts .scala .cs .fs .php .rs .c .cc .cpp .h .hpp .swift .m " +
		".ex .exs .erl .clj .dart .lua .pl .sh .sql .vue .svelte .groovy .proto .graphql .xml"
	yamlFiles       argv.Names = ".yaml .yml"
	productionWords argv.Names = "prod production prd"
)

var pathRows = []pathRow{
	{rule: &authorization, extensions: sourceFiles + " " + settingsFiles,
		word: "auth authz authn oauth oauth2 authoriz* authoris* authenticat* rbac abac acl acls permission permissions allowlist whitelist accesscontrol"},
	{rule: &authorization, name: "*.guard.ts"},
	{rule: &authorization, folder: "casbin", extensions: ".csv .conf"},
	{rule: &authorization, extensions: ".rego .cedar .polar"},
	{rule: &authorization, within: "/app/policies/", extensions: sourceFiles},
	{rule: &authorization, name: "access_control.* access-control.* accesscontrol.* securityconfig.* ability.rb *voter.php firestore.rules storage.rules"},

	{rule: &pipeline, within: "/.github/workflows/"},
	{rule: &pipeline, within: "/.github/actions/"},
	{rule: &pipeline, within: "/.gitlab/ci/"},
	{rule: &pipeline, folder: ".gitea .forgejo .gitlab-ci ci", extensions: yamlFiles},
	{rule: &pipeline, folder: ".circleci .buildkite .woodpecker .tekton .teamcity .semaphore .azure-pipelines .ci"},
	{rule: &pipeline, name: "jenkinsfile jenkinsfile.* *.jenkinsfile *.gitlab-ci.yml .gitlab-ci.yaml .travis.yml .drone.yml .woodpecker.yml .cirrus.yml " +
		"bitbucket-pipelines.yml appveyor.yml .appveyor.yml"},
	{rule: &pipeline, name: "azure-pipelines* cloudbuild* buildspec* codemagic.* bitrise.*", extensions: yamlFiles},

	{rule: &production, word: productionWords, extensions: settingsFiles},
	{rule: &production, name: ".env.prod .env.prod.* .env.production .env.production.local"},
	{rule: &production, folder: "config environments settings", name: "production.* prod.*"},

	{rule: &codeOwners, name: "codeowners"},

	{rule: &infraCode, extensions: ".tf .tfvars .tofu .bicep"},
	{rule: &infraCode, name: "*.tf.json terragrunt.hcl pulumi.yaml pulumi.yml cdk.json serverless.yml serverless.yaml kustomization.yaml kustomization.yml " +
		"helmfile.yaml chart.yaml fly.toml *.cfn.yaml *.cfn.yml *.cfn.json"},
	{rule: &infraCode, name: "pulumi.*", extensions: yamlFiles},
	{rule: &infraCode, folder: "k8s kubernetes helm charts kustomize cloudformation ansible terraform infra infrastructure", extensions: yamlFiles},
	{rule: &infraCode, folder: "infra infrastructure cdk", word: "stack stacks", extensions: sourceFiles},
	{rule: &infraCode, folder: "cloudformation", extensions: ".json .template"},

	{rule: &migration, folder: "migrations", extensions: sourceFiles + " " + yamlFiles},
	{rule: &migration, folder: "migration migrate drizzle flyway liquibase", extensions: ".sql"},
	{rule: &migration, within: "/db/migrate/"},
	{rule: &migration, within: "/db/migration/"},
	{rule: &migration, within: "/db/changelog/"},
	{rule: &migration, within: "/alembic/versions/"},

	{rule: &ownPolicy, folder: ".gitvow"},

	{rule: &hookSettings, folder: ".claude .gemini", name: "settings.json settings.local.json"},
	{rule: &hookSettings, folder: ".codex .cursor", name: "hooks.json config.toml"},
	{rule: &hookSettings, within: "/.claude/hooks/"},
	{rule: &hookSettings, within: "/.github/hooks/"},
	{rule: &hookSettings, folder: ".husky .githooks"},
	{rule: &hookSettings, name: ".pre-commit-config.yaml lefthook.yml lefthook.yaml .lefthook.yml lefthook.toml"},
}

// Path returns the at-commit rules for a slash-separated path within a repository.
func Path(rel string) []verdict.Match {
	lower := "/" + strings.ToLower(rel)
	dir, name := path.Split(lower)
	folders, extension, pathWords := strings.Split(dir, "/"), path.Ext(name), words(rel)
	if slices.Contains(folders, "node_modules") {
		return nil
	}
	var matches []verdict.Match
	for i := range pathRows {
		row := &pathRows[i]
		if len(matches) > 0 && matches[len(matches)-1].Rule == row.rule.Name {
			continue
		}
		if strings.Contains(dir, row.within) && (row.name == "" || row.name.Has(name)) &&
			(row.folder == "" || slices.ContainsFunc(folders, row.folder.Has)) &&
			(row.word == "" || slices.ContainsFunc(pathWords, row.word.Has)) &&
			(row.extensions == "" || row.extensions.Has(extension)) {
			matches = append(matches, row.rule.match(rel))
		}
	}
	return matches
}
