package rules

import (
	"path"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/verdict"
)

// The sensitive places, in which a change is asked about unless it is shown to be harmless.
var (
	Authorization  = Rule{Name: "authorization-code", Action: verdict.AtCommit, Reason: "changes authorization code", Example: "internal/auth/roles.go"}
	Pipeline       = Rule{Name: "ci-definition", Action: verdict.AtCommit, Reason: "changes what CI runs", Example: ".github/workflows/test.yml"}
	Production     = Rule{Name: "production-values", Action: verdict.AtCommit, Reason: "changes production's settings", Example: "chart/values-prod.yaml"}
	CodeOwners     = Rule{Name: "codeowners", Action: verdict.AtCommit, Reason: "changes who must review", Example: ".github/CODEOWNERS"}
	Infrastructure = Rule{Name: "infrastructure-definition", Action: verdict.AtCommit, Reason: "changes how infrastructure is defined", Example: "infra/network.tf"}
	Migration      = Rule{Name: "database-migration", Action: verdict.AtCommit, Reason: "changes a database migration", Example: "db/migrate/0042_add_index.sql"}
	OwnPolicy      = Rule{Name: "gitvow-policy", Action: verdict.AtCommit, Reason: "changes gitvow's policy or providers", Example: ".gitvow/policy.yaml"}
	HookSettings   = Rule{Name: "hook-settings", Action: verdict.AtCommit, Reason: "changes which hooks run", Example: ".claude/settings.json"}
)

var commitFamily = family{
	name:  "At commit",
	rules: []*Rule{&Authorization, &Pipeline, &Production, &CodeOwners, &Infrastructure, &Migration, &OwnPolicy, &HookSettings},
}

// pathRow is a kind of file. Every condition that it sets must hold. All are in lower case.
type pathRow struct {
	rule       *Rule
	within     string     // folders that stand together in the path
	folder     argv.Names // any one folder
	name       argv.Names
	word       argv.Names // any word of any folder or of the name
	extensions argv.Names
	except     argv.Names // neither a folder nor the name may be one of these
}

const (
	settingsFiles argv.Names = ".yaml .yml .json .toml .env .tfvars .properties .conf .ini .hcl .jsonnet"
	sourceFiles   argv.Names = ".go .py .rb .js .jsx .mjs .cjs .ts .tsx .java .kt .kts .scala .cs .fs .php .rs .c .cc .cpp .h .hpp .swift .m " +
		".ex .exs .erl .clj .dart .lua .pl .sh .sql .vue .svelte .groovy .proto .graphql .xml"
	serverFiles argv.Names = ".go .py .rb .js .ts .java .kt .cs .php .rs"
	signInNames argv.Names = "user_session* usersession* customer_session* member_session* login_code* " +
		"magic_link* magic-link* magiclink*"
	yamlFiles argv.Names = ".yaml .yml"
)

// ProductionWords are those in a path that show a file to be production's own.
const ProductionWords argv.Names = "prod production prd"

var pathRows = []pathRow{
	{rule: &Authorization, extensions: sourceFiles + " " + settingsFiles,
		word: "auth authz authn oauth oauth2 authoriz* authoris* authenticat* rbac abac acl acls permission permissions " +
			"authserver oidc sso saml jwt csrf mfa 2fa totp webauthn allowlist whitelist accesscontrol " +
			"passkey passkeys impersonation ldap ssrf",
		except: "locale locales i18n l10n lang translations .idea .github .claude .agents .cursor " +
			"migrations migration migrate alembic " +
			"vulture* *sample.yml *sample.yaml *example.yml *example.yaml"},
	{rule: &Authorization, name: "*.guard.ts *securityconfig.java *securityconfig.kt *securityconfiguration.java " +
		"*securityconfiguration.kt *accesspolicy.java *accesspolicy.kt"},
	{rule: &Authorization, extensions: serverFiles, except: "components pages views cmd cli tools",
		name: "login.* logincontroller.* login_controller.* sessions_controller.* passwords_controller.* " +
			"password_reset* passwordreset* reset_password* resetpassword* two_factor* twofactor* two-factor* cors.*"},
	{rule: &Authorization, name: "security.go security.py security.js security.ts security.yaml", except: "models workflows"},
	// Elsewhere a security is as likely to be a share or a bond.
	{rule: &Authorization, folder: "security", extensions: ".java .kt .scala .cs .php .go", except: "*.blade.php"},
	// Nearly all of Laravel's middleware decides who gets in. Elsewhere most of it logs, measures or converts.
	{rule: &Authorization, within: "/http/middleware/", extensions: ".php",
		except: "*inertia* *appearance* *theme* *locale* *locali* *language* *timezone* trim* convert* " +
			"logrequest* logging* *logger* *cach* *json*"},
	{rule: &Authorization, folder: "middleware middlewares", extensions: serverFiles,
		word: "trust trusted verify ensure require guard admin role roles tenant access ratelimit throttle csp security"},
	// A session with no more to its name is as likely to be a chat's.
	{rule: &Authorization, folder: signInNames, extensions: serverFiles,
		except: "components pages views schemas.* tasks.*"},
	{rule: &Authorization, name: signInNames, extensions: serverFiles, except: "components pages views schemas"},
	{rule: &Authorization, folder: "scim", extensions: serverFiles},
	{rule: &Authorization, folder: "account accounts user users", name: "backends.py"}, // Django signs people in there
	{rule: &Authorization, folder: "casbin", extensions: ".csv .conf"},
	{rule: &Authorization, extensions: ".rego .cedar .polar"},
	{rule: &Authorization, folder: "policies guards", extensions: sourceFiles, except: "components views pages"},
	{rule: &Authorization, within: "/config/initializers/", name: "rack_attack.rb devise.rb doorkeeper.rb"},
	{rule: &Authorization, name: "access_control.* access-control.* accesscontrol.* securityconfig.* ability.rb *voter.php firestore.rules storage.rules"},

	{rule: &Pipeline, within: "/.github/workflows/"},
	{rule: &Pipeline, within: "/.github/actions/"},
	{rule: &Pipeline, within: "/.github/rulesets/"},
	{rule: &Pipeline, within: "/.github/", name: "settings.yml *.sts.yaml"}, // branch protection, and who gets a token
	{rule: &Pipeline, within: "/.gitlab/ci/"},
	{rule: &Pipeline, folder: ".gitea .forgejo .depot .gitlab-ci ci", extensions: yamlFiles,
		except: "charts helm issue_template"},
	{rule: &Pipeline, folder: ".circleci .buildkite .woodpecker .tekton .teamcity .semaphore .azure-pipelines .ci"},
	{rule: &Pipeline, name: "jenkinsfile jenkinsfile.* *.jenkinsfile *.gitlab-ci.yml .gitlab-ci.yaml .travis.yml .drone.yml .woodpecker.yml .cirrus.yml " +
		"bitbucket-pipelines.yml appveyor.yml .appveyor.yml"},
	{rule: &Pipeline, name: "azure-pipelines* cloudbuild* buildspec* codemagic.* bitrise.* .goreleaser.* .mergify.*",
		extensions: yamlFiles},

	{rule: &Production, word: ProductionWords, extensions: settingsFiles + " .ejson",
		except: "workflows .idea tsconfig* e2e* tests __tests__ fixtures testdata"},
	{rule: &Production, name: ".env.prod .env.prod.* .env.production .env.production.local"},
	{rule: &Production, folder: "config environments settings", name: "production.* prod.*"},

	{rule: &CodeOwners, name: "codeowners"},

	{rule: &Infrastructure, extensions: ".tf .tfvars .tofu .bicep"},
	{rule: &Infrastructure, name: "*.tf.json terragrunt.hcl pulumi.yaml pulumi.yml cdk.json serverless.yml serverless.yaml kustomization.yaml kustomization.yml " +
		"helmfile.yaml chart.yaml fly.toml *.cfn.yaml *.cfn.yml *.cfn.json", except: ".github"},
	{rule: &Infrastructure, name: "wrangler.toml wrangler.json wrangler.jsonc render.yaml railway.json railway.toml " +
		"heroku.yml samconfig.toml *.nomad *.nomad.hcl *.pkr.hcl sst.config.ts"},
	{rule: &Infrastructure, name: "*task-def* *taskdef* *task_def*", extensions: ".json " + yamlFiles},
	{rule: &Infrastructure, folder: ".ebextensions", extensions: ".config"},
	{rule: &Infrastructure, folder: "terraform infra infrastructure iam .aws", word: "policy policies role roles",
		extensions: ".json"},
	{rule: &Infrastructure, within: "/config/", name: "deploy.yml"}, // Kamal's
	{rule: &Infrastructure, name: "pulumi.*", extensions: yamlFiles},
	{rule: &Infrastructure, folder: "k8s kubernetes helm charts kustomize cloudformation ansible terraform infra infrastructure", extensions: yamlFiles},
	{rule: &Infrastructure, folder: "infra infrastructure cdk", word: "stack stacks", extensions: sourceFiles},
	{rule: &Infrastructure, folder: "cloudformation", extensions: ".json .template"},
	{rule: &Infrastructure, folder: "manifests overlays", extensions: yamlFiles},
	{rule: &Infrastructure, within: "/chart/templates/", extensions: yamlFiles},
	{rule: &Infrastructure, folder: "chart", name: "values.yaml"},
	{rule: &Infrastructure, folder: "helm charts chart", extensions: ".tpl"},
	{rule: &Infrastructure, extensions: yamlFiles,
		word: "clusterrole clusterrolebinding rolebinding networkpolicy ingress httproute daemonset statefulset"},
	{rule: &Infrastructure, folder: "deploy deployment deployments", extensions: yamlFiles,
		word: "role binding service svc values"},

	{rule: &Migration, folder: "*migrations",
		extensions: sourceFiles + " " + yamlFiles, except: "*.tsx *.jsx *.vue *.svelte"},
	{rule: &Migration, folder: "migration migrate drizzle flyway liquibase", extensions: ".sql"},
	{rule: &Migration, folder: "migration migrate data-migrations data_migrations", name: "0* 1* 2* m2* v0* v1* v2* version2*",
		extensions: sourceFiles},
	{rule: &Migration, folder: "db database sql", name: "*__*", extensions: ".sql"}, // Flyway's
	{rule: &Migration, folder: "sql schema", name: "0* 1* 2*", extensions: ".sql"},
	{rule: &Migration, folder: "upgrade upgrades updates dbscripts", name: "0* 1* 2* v0* v1* v2*", extensions: ".sql"},
	{rule: &Migration, within: "/db/data/", name: "2*", extensions: ".rb"},
	{rule: &Migration, folder: "liquibase", extensions: ".xml " + yamlFiles, except: "pom.xml"},
	{rule: &Migration, folder: "db database migration resources", word: "changelog changelogs", extensions: ".xml .sql " + yamlFiles},
	{rule: &Migration, folder: "post_migrate data_migrate", extensions: ".rb"},
	{rule: &Migration, within: "/db/migrate/"},
	{rule: &Migration, within: "/db/migration/"},
	{rule: &Migration, within: "/db/changelog/"},
	{rule: &Migration, within: "/alembic/versions/"},

	{rule: &OwnPolicy, folder: ".gitvow"},

	{rule: &HookSettings, folder: ".claude .gemini .pi", name: "settings.json settings.local.json"},
	{rule: &HookSettings, folder: ".codex .cursor", name: "hooks.json config.toml"},
	{rule: &HookSettings, within: "/.claude/hooks/"},
	{rule: &HookSettings, within: "/.cursor/hooks/"},
	{rule: &HookSettings, within: "/.opencode/plugin"},
	{rule: &HookSettings, within: "/.pi/extensions/"},
	{rule: &HookSettings, within: "/.github/hooks/"},
	{rule: &HookSettings, within: "/.github/copilot/", name: "settings.json settings.local.json"},
	{rule: &HookSettings, folder: ".husky .githooks"},
	{rule: &HookSettings, name: ".pre-commit-config.yaml lefthook.yml lefthook.yaml .lefthook.yml lefthook.toml"},
}

// Path returns the at-commit rules for a slash-separated path within a repository.
func Path(rel string) []verdict.Match {
	lower := "/" + strings.ToLower(rel)
	dir, name := path.Split(lower)
	folders, extension := strings.Split(dir, "/"), path.Ext(name)
	// A folder such as "(authenticated)" holds the pages behind the sign-in, whatever they are about.
	pathWords := slices.DeleteFunc(Words(path.Dir(rel)), argv.Names("authenticated authorized").Has)
	nameWords := Words(path.Base(rel))
	if extension == ".json" && nameWords[0] == "prd" { // agents keep a product's requirements under such a name
		nameWords = nameWords[1:]
	}
	pathWords = append(pathWords, nameWords...)
	if slices.Contains(folders, "node_modules") {
		return nil
	}
	var matches []verdict.Match
	for i := range pathRows {
		row := &pathRows[i]
		if len(matches) > 0 && matches[len(matches)-1].Rule == row.rule.Name {
			continue
		}
		fits := strings.Contains(dir, row.within) && hasAny(row.extensions, extension) && hasAny(row.name, name) &&
			hasAny(row.folder, folders...) && hasAny(row.word, pathWords...)
		if fits && !slices.ContainsFunc(folders, row.except.Has) && !row.except.Has(name) {
			matches = append(matches, row.rule.match(rel))
		}
	}
	return matches
}

// hasAny reports whether a row's condition is unset, or holds for one of some parts of a path.
func hasAny(condition argv.Names, parts ...string) bool {
	return condition == "" || slices.ContainsFunc(parts, condition.Has)
}
