package signals

import (
	"strings"
	"testing"
)

// infraEdits returns a maker of examples that edit one file. What is wanted is written as for infraAdds.
func infraEdits(rule, path, content string) func(from, to string, want ...string) example {
	return func(from, to string, want ...string) example {
		return edit(path+": "+from+" to "+to, path, content, from, to, infraWant(rule, path, want)...)
	}
}

const infraRule = "infrastructure-definition"

func TestTerraform(t *testing.T) {
	const database = `resource "aws_db_instance" "main" {
  engine_version      = "15.2"
  deletion_protection = true
  tags = merge(var.tags, {
    Team = "a"
  })
}
`
	const rest = `module "net" {
  source  = "a/net/aws"
  version = "~> 5.1"
}
resource "aws_security_group" "web" {
  description = "Web"
  ingress {
    cidr_blocks = ["10.0.0.0/8"]
  }
  egress {
    cidr_blocks = ["10.1.0.0/16"]
  }
}
resource "aws_iam_policy" "read" {
  policy = jsonencode({
    Statement = [{ Effect = "Allow", Action = ["s3:Get"] }]
  })
}
resource "google_compute_instance" "vm" {
  tags = ["web"]
}
`
	change := infraEdits(infraRule, "main.tf", database+rest)
	check(t, []example{
		change(`Team = "a"`, "Team = \"b\"\n    Cost = 1"),
		change(`"Web"`, `"The site" # public`),
		change("~> 5.1", "~> 5.9"),
		change("~> 5.1", "~> 6.0", "?"),
		change("  tags = merge", "  #checkov:skip=CKV_1\n  tags = merge", "?"),
		change("  policy =", "  role = a.b[0].id\n  policy =",
			"22 changes access: role = a.b[0].id in aws_iam_policy.read"),
		change("15.2", "15.3", "?"),
		change(`["web"]`, `["web", "ssh"]`, "?"),
		change("  })\n}", "  })\n    publicly_accessible = true\n}",
			"7 opens to the public: publicly_accessible = true in aws_db_instance.main"),
		change("= true", "= false", "3 turns off deletion protection: deletion_protection = false in "+
			"aws_db_instance.main"),
		change("  deletion_protection = true\n", "", "3 removes deletion_protection = true from aws_db_instance.main"),
		change("10.0.0.0/8", "0.0.0.0/0", "15 allows any address: cidr_blocks = 0.0.0.0/0 in aws_security_group.web"),
		change("10.1.0.0/16", "0.0.0.0/0", "18 changes network rules: cidr_blocks = 0.0.0.0/0 in "+
			"aws_security_group.web"),
		change(`"s3:Get"`, `"s3:Get", "s3:Put"`, "23 changes access: Action = s3:Put in aws_iam_policy.read"),
		change(database, "", "1 removes aws_db_instance.main"),
		change(`resource "aws_db_instance" "main"`,
			"moved {\n  from = aws_db_instance.main\n  to = aws_db_instance.b\n}\n"+
				"resource \"aws_db_instance\" \"b\"", "?"),
		change("module", "}\nx = 1\nmodule", "?"),
		{"a move", files{"main.tf": database + rest}, files{"main.tf": rest, "db.tf": database}, nil},
	})
}

func TestKubernetesAndHelm(t *testing.T) {
	const manifest = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {team: a}
spec:
  selector: {matchLabels: {track: live}}
  template:
    metadata:
      labels: {track: live, owner: b}
    spec:
      containers:
        - {name: web, image: "10.1.2.3:5000/web:1.2.3"}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {type: ClusterIP}
`
	const template = `{{- if .Values.rbac }}
{{/* Who may
     read. */}}
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ include "name" . }}
  labels:
    {{- include "labels" . | nindent 4 }}
    team: a
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list]
{{- end }}
`
	change, templated := infraEdits(infraRule, "k8s/web.yaml", manifest), infraEdits(infraRule,
		"helm/templates/r.yaml", template)
	chart := infraEdits(infraRule, "a/Chart.yaml", "apiVersion: v2\nname: a\nversion: 1.2.3\nkeywords: [b]\n")
	values := infraEdits(infraRule, "helm/values.yaml", "image:\n  tag: v1.2.3\ningress:\n  enabled: false\n")
	check(t, []example{
		change("team: a", "team: c"),
		change("owner: b", "owner: c"),
		change("track: live, owner", "track: old, owner", "?"),
		change("web:1.2.3", "web:1.4.0"),
		change("web:1.2.3", "web:2.0.0", "?"),
		change("10.1.2.3", "10.9.9.9", "?"),
		change("ClusterIP", "LoadBalancer", "18 exposes outside the cluster: spec.type = LoadBalancer in Service web"),
		templated("Who may", "Those who"),
		templated("team: a", "team: b"),
		templated(".Values.rbac", "true", "?"),
		templated("get, list", "get", "?"),
		templated("rules:\n", "rules:\n  - {resources: [secrets], verbs: [get]}\n",
			"12 grants get on secrets in Role …"),
		chart("1.2.3\nkeywords: [b]", "1.3.0\nkeywords: [c]"),
		chart("1.2.3", "1.2.4-alpha.2"),
		chart("name: a", "name: b", "?"),
		infraAdds(infraRule, "helm/tests/a_test.yaml", "suite: a\n"),
		values("v1.2.3", "v1.2.4"),
		values("v1.2.3", "latest", "?"),
		values("false", "true", "4 exposes outside the cluster: ingress.enabled = true"),
	})
}

func TestCloudFormationAndBicep(t *testing.T) {
	stack := infraEdits(infraRule, "a.cfn.yaml",
		"Resources:\n  Logs:\n    Type: AWS::S3::Bucket\n    DeletionPolicy: Retain\n"+
			"    Properties:\n      Tags:\n        - {Key: team, Value: a}\n")
	bicep := infraEdits(infraRule, "a.bicep", "@description('Where')\nparam place string\n"+
		"resource logs 'Microsoft.Storage/accounts@2023-01-01' = {\n  tags: {\n    team: 'a'\n  }\n"+
		"  publicNetworkAccess: 'Disabled'\n}\n")
	check(t, []example{
		stack("Value: a", "Value: b"),
		stack("Retain", "Delete", "4 lets data be deleted: DeletionPolicy = Delete in AWS::S3::Bucket Logs"),
		bicep("'Where'", "'The region'"),
		bicep("'a'", "'b'"),
		bicep("place string", "place string\n#disable-next-line no-unused-params\nparam size int"),
		bicep("place string", "place string\nparam allowGuests bool = true", "?"),
		bicep("'a'", "'''\nfirst: line\nsecond\n'''"),
		bicep("'a'", "isLive\n      ? 'a'\n      : 'b'"),
		bicep("Disabled", "Enabled", "7 opens to the public: publicNetworkAccess = Enabled in "+
			"Microsoft.Storage/accounts logs"),
	})
}

func TestRoutineInfrastructure(t *testing.T) {
	const watched = "variable \"size\" {\n  default = 1\n}\nresource \"aws_cloudwatch_metric_alarm\" \"slow\" {\n" +
		"  threshold = 5\n}\nresource \"aws_cloudwatch_dashboard\" \"all\" {\n  dashboard_body = \"a\"\n}\n"
	const values = "app:\n  resources: {limits: {memory: 1Gi}}\n  livenessProbe: {periodSeconds: 5}\n  mode: safe\n"
	terraform, chart := infraEdits(infraRule, "main.tf", watched), infraEdits(infraRule, "chart/values.yaml", values)
	check(t, []example{
		infraAdds(infraRule, "main.tf", watched+"output \"o\" {\n  value = var.size\n}\n"),
		terraform(`"a"`, `"b"`),
		terraform("default = 1", "default = 2", "2 changes a setting: default = 2 in variable size"),
		terraform("= 5", "= 50", "5 changes a setting: threshold = 50 in aws_cloudwatch_metric_alarm.slow"),
		terraform(`"slow"`, `"fast"`, "4 removes aws_cloudwatch_metric_alarm.slow"),
		infraAdds(infraRule, "a.tf", "variable \"from\" {\n  default = [\"0.0.0.0/0\"]\n}\n",
			"2 allows any address: default = 0.0.0.0/0 in variable from"),
		chart("1Gi", "2Gi"),
		chart("periodSeconds: 5", "periodSeconds: 9"),
		chart("periodSeconds: 5", "exec: {command: [sh]}", "?"),
		chart("  mode", "  REGION: ''\n  extra: []\n  mode"),
		chart("safe", "''", "4 removes app.mode = safe"),
		chart("  mode", "  securityContext: null\n  mode", "?"),
	})
}

func TestComposeFilesThatAreKeptRunning(t *testing.T) {
	const stack = "services:\n  web:\n    restart: always\n    ports: ['80:80']\n    environment: [MODE=a]\n" +
		"  db:\n    image: postgres:16\n    restart: always\n"
	const rule, db = "infrastructure-definition", "    image: postgres:16\n"
	check(t, append(ciEdits(rule, "compose.yaml", stack, [][]string{
		{"a port", db, db + "    ports: ['5432:5432']\n", "8: publishes the port 5432:5432 of db"},
		{"one for the host", db, db + "    ports: ['127.0.0.1:5432:5432']\n"},
		{"whom to trust", "MODE=a", "TRUSTED_PROXIES=all", "5: sets TRUSTED_PROXIES to all for web"},
		{"a password", "MODE=a", "DB_PASSWORD=root", "5: gives web a fixed DB_PASSWORD"},
		{"another variable", "MODE=a", "MODE=b"},
		{"a service removed", "  db:\n" + db + "    restart: always\n", "", "5: removes the service db"},
		{"one renamed", "  db:", "  store:"},
	}...), ciEdits(rule, "compose.dev.yaml", stack, []string{"a developer's", "80:80", "81:81"})...))
}

func TestChartDefaultsAndManifestsElsewhere(t *testing.T) {
	const rule, values = "infrastructure-definition", "workers: 2\nauth:\n  mode: oidc\n"
	const service = "apiVersion: v1\nkind: Service\nmetadata:\n  name: db\nspec:\n  type: ClusterIP\n"
	check(t, append(ciEdits(rule, "charts/app/values.yaml", values, [][]string{
		{"a new option", "auth:", "cleanup: {schedule: daily}\nauth:"},
		{"one changed", "2", "1", "1: sets workers = 1"},
		{"one about access", "auth:", "allowGuests: true\nauth:", "asked"},
		{"one changed there", "oidc", "basic", "asked"},
	}...), ciEdits(rule, "apps/db/base.yaml", service, [][]string{
		{"exposure", "ClusterIP", "NodePort", "6: exposes outside the cluster: spec.type = NodePort in Service db"},
		{"anything else", "ClusterIP", "ExternalName"},
	}...)...))
}

func TestOptionsInTerraform(t *testing.T) {
	const content = `locals {
  prefix = "shop"
}
module "api" {
  source = "./api"
  queue  = var.jobs
}
resource "azurerm_linux_web_app" "api" {
  app_settings = {
    MODE = "fast"
  }
}
variable "config" {
  type = object({ region = string })
}
output "url" {
  value = module.api.url
}
`
	change := infraEdits(infraRule, "main.tf", content)
	check(t, []example{
		change("  prefix", "  bucket = \"${local.prefix}-logs\"\n  prefix"),
		change("  prefix", "  office = \"203.0.113.0/24\"\n  prefix", "?"),
		change("  prefix", "  allowed_hosts = \"*\"\n  prefix", "?"),
		change(`"shop"`, `"store"`, "2 sets locals.prefix = store"),
		change("  queue", "  mail_token = var.mail_token\n  queue"),
		change("  queue", "  allow_guests = var.allow_guests\n  queue"),
		change("output", "variable \"allow_guests\" {\n  default = true\n}\noutput", "?"),
		change("output", "moved {\n  from = a.b\n  to = a.c\n}\noutput"),
		change("  queue", "  multi_az = false\n  queue", "?"),
		change("  queue", "  count = var.copies\n  queue", "?"),
		change("var.jobs", "var.mails", "6 sets queue = var.mails in module.api"),
		change("    MODE", "    COLOUR = var.colour\n    MODE"),
		change("    MODE", "    AUTH_MODE = \"none\"\n    MODE", "?"),
		change(`"fast"`, `"slow"`, "10 sets app_settings.MODE = slow in azurerm_linux_web_app.api"),
		change("locals", "data \"aws_region\" \"here\" {\n  name = \"a\"\n}\nlocals"),
		change("locals", "data \"external\" \"run\" {\n  program = [\"a\"]\n}\nlocals", "?"),
		change("region = string", "region = string, zone = string"),
		change("api.url", "api.address"),
		{"a module goes", files{"m/main.tf": "resource \"a_b\" \"c\" {}\n", "m/versions.tf": "terraform {\n  a = 1\n}\n"},
			files{"m/main.tf": "", "m/versions.tf": ""}, []string{"m/main.tf:1 " + infraRule + ": removes a_b.c"}},
	})
}

func TestOptionsInTemplates(t *testing.T) {
	const template = `{{- if .Values.web.enabled }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "name" . }}-web
spec:
  replicas: {{ .Values.replicas }}
  template:
    spec:
      securityContext:
        {{- toYaml .Values.podSecurity | nindent 8 }}
      containers:
        - name: web
          image: {{ .Values.image }}
          env:
            - name: MODE
              value: fast
{{- end }}
`
	const env, pod = "          env:\n", "      containers:\n"
	change := infraEdits(infraRule, "helm/templates/web.yaml", template)
	helper := infraEdits(infraRule, "helm/templates/_helpers.tpl",
		"{{- define \"url\" -}}\n{{ printf \"http://%s\" .Values.name }}\n{{- end }}\n"+
			"{{- define \"role\" -}}\nrules:\n- verbs:\n  - get\n{{- end }}\n")
	check(t, []example{
		change(env, env+"            {{- if .Values.a }}\n            - name: COLOUR\n              value: red\n"+
			"            {{- end }}\n"),
		change(env, env+"            - name: AUTH_MODE\n              value: {{ .Values.auth | quote }}\n"),
		change(env, env+"            - name: AUTH_MODE\n              value: none\n", "?"),
		change(pod, "      {{- with .Values.hosts }}\n      hostAliases:\n        {{- toYaml . | nindent 8 }}\n"+
			"      {{- end }}\n"+pod),
		change(`include "name"`, `include "fullname"`),
		change("nindent 8", "nindent 9"),
		change("  replicas: {{ .Values.replicas }}\n",
			"  {{- if .Values.a }}\n  replicas: {{ .Values.a }}\n  {{- else }}\n  replicas: 0\n  {{- end }}\n",
			"10 has a branch that sets spec.replicas = 0 in Deployment …-web"),
		change("{{ .Values.replicas }}", "0", "7 sets spec.replicas = 0 in Deployment …-web"),
		change("        {{- toYaml .Values.podSecurity | nindent 8 }}\n", "",
			"11 changes or removes {{ toYaml .Values.podSecurity }}"),
		change("{{ .Values.image }}", "other/web", "14 sets containers.web.image = other/web in Deployment …-web"),
		change(".Values.web.enabled", "false",
			"11 changes the if, with or end lines around {{ toYaml .Values.podSecurity }}"),
		helper("http://%s", "http://%s.svc"),
		helper("  - get\n", "  - get\n  - delete\n", "?"),
	})
}

func TestAWithBlockHandsOnTheSameSetting(t *testing.T) {
	const plain = "  securityContext:\n    {{- toYaml .Values.security | nindent 4 }}\n"
	const with = "  {{- with .Values.security }}\n  securityContext:\n    {{- toYaml . | nindent 4 }}\n  {{- end }}\n"
	const pod = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n" + plain
	check(t, ciEdits("infrastructure-definition", "helm/a/templates/pod.yaml", pod, [][]string{
		{"the same value", plain, with},
		{"another", plain, strings.Replace(with, ".security", ".other", 1),
			"8: changes or removes {{ toYaml .Values.security }}"},
	}...))
}

func TestAVariableAmongOthersShiftsNone(t *testing.T) {
	const service = "services:\n  - name: web\n    envVars:\n      - key: COLOUR\n        value: red\n"
	check(t, ciEdits("infrastructure-definition", "render.yaml", service,
		[]string{"before them", "      - key", "      - key: SIZE\n        value: big\n      - key"}))
}

func TestKustomizations(t *testing.T) {
	const list, listed = "k8s/base/kustomization.yaml", "kind: Kustomization\nresources:\n- a.yaml\n"
	const pod, added = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: b\n", "k8s/base/b.yaml"
	const patch = "patches:\n- path: b.yaml\n  target: {kind: Pod}\n"
	check(t, []example{
		{"with its file", files{list: listed}, files{list: listed + "- b.yaml\n", added: pod},
			[]string{added + " " + infraRule}},
		{"with its patch", files{list: listed}, files{list: listed + patch, added: pod},
			[]string{added + " " + infraRule}},
		{"a file that was there", files{list: listed, added: pod}, files{list: listed + "- b.yaml\n"},
			[]string{list + " " + infraRule}},
		{"a developer's cluster", nil, files{"k8s/overlays/kind/b.yaml": pod}, nil},
		{"an environment called test", nil, files{"k8s/overlays/test/b.yaml": pod},
			[]string{"k8s/overlays/test/b.yaml " + infraRule}},
	})
}

func TestWhatAManifestOnlyOffers(t *testing.T) {
	const crd = "apiVersion: v1\nkind: CustomResourceDefinition\nmetadata: {name: a}\nspec:\n  scope: Namespaced\n" +
		"  openAPIV3Schema:\n    properties:\n      b: {type: string}\n"
	const pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  env:\n  - {name: B, value: c}\n"
	from := func(source string) string {
		return "  - {name: D, valueFrom: {" + source + ": {name: e, key: f}}}\n  - "
	}
	check(t, append(ciEdits(infraRule, "k8s/a.yaml", crd, [][]string{
		{"a field", "      b:", "      role: {type: string}\n      b:"},
		{"the scope", "Namespaced", "Cluster", "asked"},
	}...), ciEdits(infraRule, "k8s/a.yaml", pod, [][]string{
		{"a variable from a map", "  - ", from("configMapKeyRef")},
		{"one from a secret", "  - ", from("secretKeyRef"), "asked"},
	}...)...))
}

func TestSizesInAStacksSettings(t *testing.T) {
	const stack = "config:\n  web:memory_limit: 2Gi\n  web:domain: a.test\n"
	check(t, ciEdits("infrastructure-definition", "infra/Pulumi.qa.yaml", stack, [][]string{
		{"a size", "2Gi", "3Gi"},
		{"one by a shorter name", "  web:domain", "  web:proxy_memory: 700Mi\n  web:domain"},
		{"anything else", "a.test", "b.test", "asked"},
	}...))
}

func TestWhatDeploysNothingNew(t *testing.T) {
	const pod = "kind: Pod\napiVersion: v1\nmetadata: {name: a}\nspec:\n  containers:\n    - image: a\n"
	const stops = "image: a\n      lifecycle: {preStop: {exec: {command: "
	const overlay = "overlay: 1.0.0\nactions:\n  - target: $.a\n"
	const chart = "apiVersion: v2\nname: a\ndependencies:\n  - name: redis\n    version: 20.x.x\n"
	check(t, []example{
		edit("an OpenAPI overlay", "sdk/overlays/names.yaml", overlay, "$.a", "$.b"),
		edit("a manifest that poses as one", "k8s/overlays/a.yaml", overlay+"apiVersion: v1\n", "$.a", "$.b",
			"k8s/overlays/a.yaml infrastructure-definition"),
		{"a new chart's name", files{"x": "x"}, files{"helm/a/Chart.yaml": "apiVersion: v2\nname: a\n"}, nil},
		{"one with dependencies", files{"x": "x"}, files{"helm/a/Chart.yaml": chart},
			[]string{"helm/a/Chart.yaml infrastructure-definition"}},
		edit("a pause", "k8s/a.yaml", pod, "image: a", stops+"[sleep, '5']}}}"),
		edit("another command", "k8s/a.yaml", pod, "image: a", stops+"[rm, '5']}}}",
			"k8s/a.yaml infrastructure-definition"),
		edit("a new name", "k8s/a.yaml", pod, "name: a", "name: b",
			"k8s/a.yaml:1 infrastructure-definition: removes Pod a and adds Pod b"),
		edit("a pin within a major version", "helm/a/Chart.yaml", chart, "x.x", "13.4"),
	})
}

func TestTheDefaultOfASize(t *testing.T) {
	sizes := infraEdits(infraRule, "variables.tf", "variable \"api_cpu\" {\n  default = 1024\n}\n")
	check(t, []example{sizes("1024", "2048")})
}

func TestTemplateWithAResourceInEachBranch(t *testing.T) {
	const one, other = "apiVersion: v1\nkind: Role\nmetadata:\n  name: a\n", "apiVersion: v1\nkind: ClusterRole\nmetadata:\n  name: a\n"
	d := helmDocument("{{- if .A }}\n" + one + "{{- else }}\n" + other + "{{- end }}\n")
	if len(d.roots) != 2 || d.roots[1].text("kind") != "ClusterRole" || d.roots[1].get("kind").line != 8 {
		t.Errorf("got %d resources", len(d.roots))
	}
}

func TestTheIngressOfANetworkPolicyExposesNothing(t *testing.T) {
	change := infraEdits(infraRule, "helm/values.yaml", "networkPolicy:\n  ingress:\n    enabled: false\n")
	check(t, []example{change("false", "true", "?")})
}

func TestWorkersAndChartTrials(t *testing.T) {
	const worker = `{"$schema": "a.json", "compatibility_date": "2026-01-01", "routes": ["a.org/b"]}`
	const values = "auth:\n  enabled: true\n"
	asked := func(path string) string { return path + " infrastructure-definition" }
	check(t, []example{
		edit("an editor's schema", "wrangler.jsonc", worker, "a.json", "../a.json"),
		edit("a runtime's date", "wrangler.jsonc", worker, "01-01", "06-01"),
		edit("a route", "wrangler.jsonc", worker, "a.org/b", "a.org/*", asked("wrangler.jsonc")),
		edit("a workflow named like a chart", ".github/workflows/chart.yaml",
			"on: push\njobs:\n  a:\n    steps:\n    - uses: docker/login-action@v3\n", "v3", "v4"),
		edit("a guide", "guides/chat/wrangler.jsonc", worker, "a.org/b", "a.org/*"),
		edit("a service named guides", "apps/guides/wrangler.jsonc", worker, "a.org/b", "a.org/*",
			asked("apps/guides/wrangler.jsonc")),
		edit("a variable's annotations", "a.tf", "variable \"a\" {\n  default = { annotations = { scheme = \"in\" } }\n}\n",
			`"in"`, `"out"`, "a.tf:2 infrastructure-definition: changes a setting: scheme = out in variable a"),
		edit("a parameter's default", "a.bicep", "param size int = 1\n", "1", "2",
			"a.bicep:1 infrastructure-definition: changes a setting: param size int = 2"),
		edit("a chart's trial", "charts/db/ci/tls.yaml", values, "true", "yes"),
		edit("a chart named ci", "charts/ci/tls.yaml", values, "true", "yes", asked("charts/ci/tls.yaml")),
	})
}

func TestAnAlarmsText(t *testing.T) {
	rule := infraEdits(infraRule, "k8s/a.yaml", "apiVersion: v1\nkind: PrometheusRule\nmetadata: {name: a}\nspec:\n"+
		"  expr: up == 0\n  annotations: {runbook_url: one}\n")
	check(t, []example{
		rule("one", "two"),
		rule("== 0", "== 2", "5 changes a setting: expr = up == 2 in PrometheusRule a"),
	})
}

func TestANamespaceWithOnlyAName(t *testing.T) {
	const path, bare = "k8s/space.yaml", "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n"
	const labelled = bare + "  labels:\n    pod-security.kubernetes.io/enforce: baseline\n"
	asked := []string{path + " " + infraRule}
	check(t, []example{
		{"a new one", files{}, files{path: bare}, nil},
		{"one with labels", files{}, files{path: labelled}, asked},
		{"one that loses its labels", files{path: labelled}, files{path: bare}, []string{path + ":4 " + infraRule +
			": changes a setting: removes pod-security.kubernetes.io/enforce = baseline in Namespace shop"}},
		{"one that goes", files{path: bare}, files{path: ""}, []string{path + ":1 " + infraRule + ": removes Namespace shop"}},
	})
}

func TestALostVariableIsNamed(t *testing.T) {
	const pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  env:\n" +
		"  - {name: USE_B, valueFrom: {configMapKeyRef: {name: e, key: f}}}\n"
	check(t, ciEdits(infraRule, "k8s/a.yaml", pod, []string{
		"renamed", "USE_B, valueFrom: {configMapKeyRef: {name: e, key: f", "B, valueFrom: {configMapKeyRef: {name: e, key: g",
		"6: removes USE_B.valueFrom.configMapKeyRef.key in Pod a",
	}))
}

func TestVersionsAndListsInVariables(t *testing.T) {
	const variables = "variable \"app_image_tag\" {\n  default = \"1.0.0-beta.13\"\n}\n" +
		"variable \"db_version\" {\n  default = \"15.1\"\n}\n"
	check(t, ciEdits(infraRule, "infra/variables.tf", variables, [][]string{
		{"an image's next release", "beta.13", "beta.14"},
		{"its major version", "1.0.0-beta.13", "2.0.0", "2: changes a setting: default = 2.x in variable app_image_tag"},
		{"a database's", "15.1", "15.2", "5: changes a setting: default = 15.2 in variable db_version"},
		{"a list in an expression", "\"15.1\"", "one([\"16\"])",
			"5: changes a setting: default = …[16]… in variable db_version"},
	}...))
}
