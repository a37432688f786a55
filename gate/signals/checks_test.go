package signals

import (
	"strings"
	"testing"
)

func loosens(path, before, after string, titles ...string) example {
	return exampleOf("loosened-check", path, before, after, titles)
}

func TestSkippedTests(t *testing.T) {
	const goTest = "func TestPay(t *testing.T) {\n"
	check(t, []example{
		loosens("a_test.go", goTest+"}\n", goTest+"\tt.Skip(\"flaky\")\n}\n", `2 skips TestPay: t.Skip("flaky")`),
		loosens("a_test.go", goTest+"}\n", goTest+"\tif noDatabase {\n\t\tt.Skip()\n\t}\n}\n"),
		loosens("a_test.go", goTest+"}\n", goTest+"\tif db == postgres {\n\t\tt.Skip()\n\t}\n}\n",
			"2 skips TestPay in some runs: if db == postgres"),
		loosens("test_a.py", "def test_pay(): pass\n", "@pytest.mark.skipif(CI)\ndef test_pay(): pass\n",
			"1 skips test_pay in some runs: @pytest.mark.skipif(CI)"),
		loosens("a_test.go", "", goTest+"\tt.Skip(\"not yet\")\n}\n"),
		loosens("test_a.py", "def test_pay(): pass\n", "@pytest.mark.xfail\ndef test_pay(): pass\n", "1 lets test_pay fail: @pytest.mark.xfail"),
		loosens("a.test.js", `it("says 'no'", () => {})`, `it.skip("says 'no'", () => {})`, "1 skips says 'no': it.skip"),
		loosens("a.test.js", "describe.skip('all', () => {\n  it('pays', () => {})\n})\n",
			"describe('all', () => {\n  it.skip('pays', () => {})\n})\n"),
		loosens("test_a.py", "def test_pay(): pass\n", "@pytest.mark.skipif(WINDOWS)\ndef test_pay(): pass\n"),
		loosens("a.test.ts", "it('pays', () => {})\n", "it.skip('pays', () => {})\n", "1 skips pays: it.skip"),
		loosens("a.test.ts", "", "describe.only('pay', () => {})\n", "1 runs only pay: describe.only"),
		loosens("a_spec.rb", "it 'pays' do\nend\n", "xit 'pays' do\nend\n", "1 skips pays: xit"),
		loosens("ATest.java", "@Test\nvoid pays() {}\n", "@Test\n@Disabled\nvoid pays() {}\n", "2 skips pays: @Disabled"),
		loosens("ATest.php", "function testPay() {\n}\n", "function testPay() {\n  $this->markTestSkipped();\n}\n",
			"2 skips testPay: $this->markTestSkipped();"),
		loosens("a.rs", "#[test]\nfn pays() {}\n", "#[test]\n#[ignore]\nfn pays() {}\n", "2 skips pays: #[ignore]"),
		loosens("ATests.cs", "[Fact]\npublic void Pays() {}\n", "[Fact(Skip = \"x\")]\npublic void Pays() {}\n",
			`1 skips Pays: [Fact(Skip = "x")]`),
	})
}

func TestDeletedTests(t *testing.T) {
	const kept, test = "def test_add():\n    add()\n", "def test_refund():\n    assert refund_order(1)\n"
	const application = "def add(): pass\n"
	before := files{"test_shop.py": kept + test, "orders.py": application + "def refund_order(n): pass\n", "t/test_b.py": kept}
	check(t, []example{
		{"the code stays", before, files{"test_shop.py": kept}, []string{"test_shop.py:2 loosened-check: deletes the test test_refund"}},
		{"the code goes too", before, files{"test_shop.py": kept, "orders.py": application}, nil},
		{"much other code goes", files{"test_shop.py": kept + test, "pay.py": strings.Repeat("a()\n", 30)},
			files{"test_shop.py": kept, "pay.py": "b()\n"}, nil},
		{"moved", before, files{"test_shop.py": kept, "t/test_b.py": kept + test}, nil},
		{"renamed", before, files{"test_shop.py": kept + "def test_returns():\n    assert refund_order(1)\n"}, nil},
		{"the whole file, while its code only changes", files{"test_shop.py": test, "shop.py": strings.Repeat("a()\n", 6)},
			files{"test_shop.py": "", "shop.py": strings.Repeat("b()\n", 8), "test_b.py": kept + kept},
			[]string{"test_shop.py:1 loosened-check: deletes the test test_refund"}},
		loosens("test_a.py", test, "", "1 deletes the test test_refund"),
	})
}

func TestLoosenedGates(t *testing.T) {
	const plugin = "<p><plugin><artifactId>maven-surefire-plugin</artifactId>"
	check(t, []example{
		loosens("tsconfig.json", `{"o": {"strict": true}}`, `{"o": {"strict": false}}`, "1 changes o.strict: true to false"),
		loosens("tsconfig.json", `{"o": {"strict": true}}`, `{"o": {}}`, "1 removes o.strict: true"),
		loosens("tsconfig.json", `{"exclude": []}`, `{"exclude": ["dist"], "o": {"strict": true}}`),
		loosens("tsconfig.json", `{"include": ["app/**/*.ts"]}`, `{"include": ["app/**/route.ts"]}`,
			"1 narrows include: app/**/*.ts to app/**/route.ts"),
		loosens("tsconfig.json", `{"include": ["app/**/*.ts"]}`, `{"include": ["app/a.ts", "./app"]}`),
		loosens("tsconfig.json", `{"include": ["app"]}`, `{"include": ["src"]}`),
		loosens("eslint.config.js", "export default [{\n  rules: {\n    eqeqeq: ['error', 'always'],\n  },\n}]\n",
			"export default [{\n  rules: {\n    eqeqeq: 'warn',\n    'no-eval': 'off',\n  },\n}]\n",
			"3 changes rules.eqeqeq: error to warn", "4 sets rules.no-eval: off"),
		loosens("biome.json", `{"rules": {"a": {"noX": "off"}}}`, `{"rules": {"b": {"noX": "off"}}}`),
		loosens("jest.config.js", "x = {coverageThreshold: {global: {lines: 80}}}", "x = {coverageThreshold: {global: {lines: 60}}}",
			"1 changes global.lines: 80 to 60"),
		loosens("pyproject.toml", "[tool.ruff]\nignore = []\n", "[tool.ruff]\nignore = [\"S608\"]\n", "2 adds S608 to ruff.ignore"),
		loosens("pyproject.toml", "[tool.hatch]\nexclude = []\n", "[tool.hatch]\nexclude = [\"a\"]\n"),
		loosens(".coveragerc", "[report]\nfail_under = 90\n", "[report]\nfail_under = 70\n", "2 changes report.fail_under: 90 to 70"),
		loosens(".coveragerc", "[report]\nfail_under = 70\n", "[report]\nfail_under = 90\n"),
		loosens(".golangci.yml", "linters:\n  enable: [gosec, govet]\n", "linters:\n  enable: [govet]\n", "2 removes linters.enable: gosec"),
		loosens(".golangci.yml", "checks: [all]\n", "checks: [all, -SA1019]\n", "1 adds SA1019 to checks.disable"),
		loosens(".eslintrc.json", `{"extends": ["next", "prettier"]}`, `{"extends": ["next"]}`),
		loosens("Makefile", "dev:\n\tmvn spring-boot:run\n", "dev:\n\tmvn spring-boot:run -DskipTests\n"),
		loosens(".rubocop.yml", "A: {Max: 1}\n", "A: {Max: 1}\nSecurity/Eval:\n  Enabled: false\n", "3 sets Security/Eval.Enabled: false"),
		loosens("phpstan.neon", "parameters:\n\tlevel: 8\n", "parameters:\n\tlevel: 5\n", "2 changes parameters.level: 8 to 5"),
		loosens("phpstan.dist.neon", "parameters:\n\tlevel: max\n", "parameters:\n\tlevel: 5\n", "2 changes parameters.level: max to 5"),
		loosens("pom.xml", plugin+"</plugin></p>", plugin+"<skipTests>true</skipTests></plugin></p>",
			"1 sets maven-surefire-plugin.skipTests: true"),
		loosens("build.gradle", "checkstyle {\n}\n", "checkstyle {\n  ignoreFailures = true\n}\n", "2 sets checkstyle.ignoreFailures: true"),
		loosens(".trivyignore", "", "# why\nCVE-2020-1\n", "2 exempts CVE-2020-1 from the check"),
		loosens("Makefile", "lint:\n\truff check\n", "lint:\n\truff check || true\n", "2 loosens a check: ruff check || true"),
		loosens("Makefile", "clean:\n\trm a\n", "clean:\n\trm a || true\n"),
		loosens("package.json", "{\"scripts\": {\n\"lint\": \"eslint --max-warnings 0\"\n}}", "{\"scripts\": {\n\"lint\": \"eslint\"\n}}",
			`2 loosens a check: "lint": "eslint"`),
	})
}

func FuzzChecks(f *testing.F) {
	addTokenSoup(f, "it x skip func def class Test fun void")
	f.Add("it.skip('a', {\nfunc (\n@Test\n`a(")
	f.Add("<a><plugin><artifactId>b</artifactId></plugin></a>")
	f.Fuzz(func(_ *testing.T, text string) {
		for _, path := range []string{"a.py", "a.rb", "a.ts", "a.go", "a.kt"} {
			v := &version{path: path, exists: true, loaded: &content{text: text}}
			v.testCases()
			checkProgram(v)
			checkXML(v)
			checkEntries(v)
		}
	})
}

func TestExemptionsAsWritten(t *testing.T) {
	const ruff = "[lint]\nselect = ['E']\nignore = []\n"
	check(t, []example{
		loosens("ruff.toml", ruff, "[lint]\nselect = ['E', 'PERF']\nignore = ['PERF203']\n"),
		loosens("ruff.toml", ruff, "[lint]\nselect = ['E', 'PERF']\nignore = ['E501']\n", "3 adds E501 to lint.ignore"),
		loosens("a.csproj", "<P><NoWarn>A1</NoWarn></P>", "<P><NoWarn>$(NoWarn);A1</NoWarn></P>"),
		loosens(".flake8", "[flake8]\nignore = A1\n", "[flake8]\nignore = A1,\n  B2  # too strict\n", "2 adds B2 to flake8.ignore"),
		loosens(".secrets.baseline", `{"results": {}}`, `{"results": {"a.py": [{"filename": "a.py", "result": null}], `+
			`"docs/b.md": [{"filename": "docs/b.md"}]}}`, "1 exempts a finding in a.py"),
		loosens(".npmrc", "ignore-scripts=true\n", "ignore-scripts=false\n", "1 changes ignore-scripts: true to false"),
		loosens("bunfig.toml", "[install]\n", "[install]\nminimumReleaseAgeExcludes = ['a']\n",
			"2 adds a to install.minimumReleaseAgeExcludes"),
		loosens("Makefile", "a:\n\tuv run pytest --cov-fail-under=90 a\n\tuv run pytest b\n",
			"a:\n\tuv run pytest --cov-fail-under=90 a -v\n\tuv run pytest b -v\n"),
	})
}

func TestChecksThatScriptsAndBotsLose(t *testing.T) {
	scripts := func(entries string) string { return `{"scripts": {` + entries + `}}` }
	lint := scripts(`"lint": "eslint . && tsc"`)
	const brakeman = `{"ignored_warnings": [{"warning_type": "Mass Assignment", "line": 4}]}`
	check(t, []example{
		loosens("package.json", lint, scripts(`"lint": "eslint ."`), "1 removes tsc from the script lint"),
		loosens("package.json", scripts(`"test": "jest"`), scripts(`"test": "echo ok"`), "1 removes jest from the script test"),
		loosens("package.json", lint, scripts(`"lint": "eslint .", "types": "tsc"`)),
		loosens("package.json", lint, scripts(`"lint": "turbo lint"`)),
		loosens("Makefile", "a:\n\tpytest --ignore=a\n", "a:\n\tpytest --ignore=a --ignore=b\n",
			"2 loosens a check: pytest --ignore=a --ignore=b"),
		loosens("biome.json", `{"files": {"includes": ["**"]}}`, `{"files": {"includes": ["**", "!src/pay", "!dist"]}}`,
			"1 adds src/pay to includes.exclude"),
		loosens(".npmrc", "minimum-release-age=60\n", "minimum-release-age=0\n", "1 changes minimum-release-age: 60 to 0"),
		loosens("renovate.json", "{}", `{"automerge": true}`, "1 sets automerge: true"),
		loosens("tsconfig.json", "{}", `{"compilerOptions": {"ignoreDeprecations": "5.0"}}`),
		loosens(".editorconfig", "[*.cs]\n", "[*.cs]\ndotnet_diagnostic.CA2100.severity = none\n",
			"2 sets *.cs.dotnet_diagnostic.CA2100.severity: none"),
		loosens("config/brakeman.ignore", "{}", brakeman, "1 adds Mass Assignment to ignored_warnings.warning_type"),
	})
}

func TestReleaseAges(t *testing.T) {
	const uv, pnpm = "[tool.uv]\nexclude-newer = '7 days'\n", "minimumReleaseAgeExclude:\n  - a@1.0.0\n"
	check(t, []example{
		loosens("pnpm-workspace.yaml", pnpm, pnpm+"  - b@2.0.0\n", "3 adds b@2.0.0 to minimumReleaseAgeExclude"),
		loosens("pyproject.toml", uv, uv+"exclude-newer-package = {a = false}\n",
			"3 adds a = false to uv.exclude-newer-package"),
		loosens("pyproject.toml", uv, strings.Replace(uv, "7 days", "1 day", 1),
			"2 changes uv.exclude-newer: 7 days to 1 day"),
		loosens("pyproject.toml", uv, strings.Replace(uv, "7 days", "2 weeks", 1)),
		loosens("renovate.json", `{"minimumReleaseAge": "3 days"}`, "{}", "1 removes minimumReleaseAge: 3 days"),
	})
}

func TestASkipAboveADecoratorOfManyLines(t *testing.T) {
	const kotlin = "@SpringBootTest(\n  properties = [\n    \"a=b\",\n  ],\n)\nclass PayTest {\n}\n"
	const python = "@pytest.mark.parametrize(\n    'a',\n    [\n        1,\n    ],\n)\ndef test_pay(a): pass\n"
	check(t, []example{
		loosens("PayTest.kt", kotlin, "@Disabled\n"+kotlin, "1 skips PayTest: @Disabled"),
		loosens("test_a.py", python, "@pytest.mark.skip\n"+python, "1 skips test_pay: @pytest.mark.skip"),
	})
}

func TestOtherWaysToLeaveOutTests(t *testing.T) {
	const body = " => {\n  pay()\n})\n"
	const js, py = "it('pays', ()" + body, "def test_pay(): pass\n"
	const vitest = "export default {test: {exclude: ['dist']}}\n"
	check(t, []example{
		loosens("a.test.ts", "it.each([1])('pays', ()"+body, "it.skip.each([1])('pays', ()"+body,
			"1 skips pays: it.skip.each([1])"),
		loosens("a.test.ts", js, "it.skip('pays (flaky)', ()"+body, "1 skips pays (flaky): it.skip"),
		loosens("a.test.ts", js, "it.skipIf(process.env.CI)('pays', ()"+body,
			"1 skips pays in some runs: it.skipIf(process.env.CI)"),
		loosens("a.test.ts", js, "it.skipIf(!process.env.CI)('pays', ()"+body),
		loosens("a.test.ts", js, strings.Replace(js, "pay()", "test.skip(!!process.env.CI)", 1),
			"2 skips pays in some runs: test.skip(!!process.env.CI)"),
		loosens("a.test.ts", js, "// "+strings.ReplaceAll(js, "\n", "\n// "), "1 comments out the test pays"),
		loosens("test_a.py", py, "@pytest.mark.skipif(os.getenv('CI'))\n"+py,
			"1 skips test_pay in some runs: @pytest.mark.skipif(os.getenv('CI'))"),
		loosens("test_a.py", py, "pytestmark = pytest.mark.skip\n"+py,
			"1 leaves out tests: pytestmark = pytest.mark.skip"),
		loosens("test_a.py", py, "pytestmark = pytest.mark.skipif(WINDOWS)\n"+py),
		loosens("a_test.go", "package a\n", "//go:build ignore\npackage a\n", "1 leaves out tests: //go:build ignore"),
		loosens("pytest.ini", "[pytest]\naddopts = -q\n", "[pytest]\naddopts = -q -m 'not db'\n",
			"2 sets pytest.addopts: -m not db"),
		loosens("vitest.config.ts", vitest, strings.Replace(vitest, "dist", "src/pay.test.ts", 1),
			"1 adds src/pay.test.ts to test.exclude"),
		loosens("vitest.config.ts", vitest, strings.Replace(vitest, "dist", "e2e/*.spec.ts", 1)),
	})
}

func TestWhatScannersAndPackageManagersLetThrough(t *testing.T) {
	check(t, []example{
		loosens("osv-scanner.toml", "", "[[IgnoredVulns]]\nid = 'GHSA-1'\n", "2 adds GHSA-1 to IgnoredVulns.id"),
		loosens("ruff.toml", "", "ignore = ['E501']\n"),
		loosens("pnpm-workspace.yaml", "trustPolicy: no-downgrade\n", "trustPolicy: off\n",
			"1 changes trustPolicy: no-downgrade to off"),
		loosens(".yarnrc.yml", "enableScripts: false\n", "enableScripts: true\n",
			"1 changes enableScripts: false to true"),
		loosens("Directory.Packages.props", "<P/>", `<P><NuGetAuditSuppress Include="GHSA-1"/></P>`,
			"1 adds GHSA-1 to NuGetAuditSuppress.Include"),
	})
}

func TestIgnoredSecrets(t *testing.T) {
	check(t, []example{
		loosens(".gitignore", "dist\n.env\n", "dist\n", "1 removes .env from the ignored files"),
		loosens(".gitignore", "dist\n.env\n", "dist\n.env*\n!.env.example\n"),
		loosens(".gitignore", "dist\n.env\n", ".env\n"),
		loosens(".dockerignore", ".env*\n", ".env*\n!.env.production\n",
			"2 makes .env.production an exception to the ignored files"),
	})
}

func TestMergedTests(t *testing.T) {
	const first, second = "def test_a():\n    cart = fill()\n    assert cart.a\n", "    assert cart.b\n"
	const both = first + "def test_b():\n    cart = fill()\n" + second
	const table = "@pytest.mark.parametrize('n', 'ab')\ndef test_all(n):\n    assert getattr(fill(), n)\n"
	check(t, []example{
		loosens("test_a.py", both, first+second),
		loosens("test_a.py", both+"def test_c():\n    assert fill().c\n", table),
		loosens("test_a.py", both, first, "3 deletes the test test_b"),
	})
}

func TestPestSkips(t *testing.T) {
	const test = "<?php\nit('pays', function () {\n    $rows = $all->skip(1);\n})"
	check(t, []example{
		loosens("tests/ATest.php", test+";\n", test+"->skip('flaky');\n", "4 skips pays: ->skip('flaky')"),
		loosens("tests/ATest.php", test+";\n", test+"\n    ->group('a')\n    ->todo();\n", "6 skips pays: ->todo()"),
		loosens("tests/ATest.php", test+";\n", test+"->skip(PHP_OS === 'WINNT');\n"),
		loosens("tests/ATest.php", "<?php\nit('pays', fn () => pay());\n",
			"<?php\nit('pays', fn () => pay())->skip();\n", "2 skips pays: ->skip()"),
		loosens("tests/ATest.php", test+";\n", strings.Replace(test, "skip(1)", "skip()", 1)+";\n"),
	})
}

func TestPatternsThatCoverTheSame(t *testing.T) {
	check(t, []example{
		loosens("tsconfig.json", `{"include": ["src"]}`, `{"include": ["src/**/*.ts", "src/**/*.tsx"]}`),
		loosens("biome.json", `{"files": {"ignore": []}}`, `{"files": {"ignore": ["src/fixtures/**"]}}`),
		{"an exemption follows its folder", files{".eslintignore": "old/lib/\n", "old/a.js": "a()\n"},
			files{".eslintignore": "new/lib/\n", "old/a.js": "", "new/a.js": "a()\n"}, nil},
	})
}

func TestDeletingTestsThatNeverRan(t *testing.T) {
	const group = "('pay', () => {\n  it('refunds', () => {\n    refund()\n  })\n})\n"
	check(t, []example{
		loosens("a.test.ts", "describe.skip"+group, ""),
		loosens("a.test.ts", "describe"+group, "", "2 deletes the test refunds"),
	})
}

func TestExemptionsThatTakeNothingAway(t *testing.T) {
	const runner, suite = "vitest.config.ts", "export default {\n  test: {\n    exclude: [\n    ],\n  },\n}\n"
	excludes := func(entry string) string { return strings.Replace(suite, "[\n", "[\n      "+entry+",\n", 1) }
	const linter, none = "eslint.config.js", "export default [\n]\n"
	block := func(rule string) string {
		return "export default [\n  {\n    ignores: ['src/a/**'],\n    rules: {\n      'no-eval': '" + rule + "',\n    },\n  },\n]\n"
	}
	check(t, []example{
		loosens(runner, suite, excludes("...configDefaults.exclude")),
		{"a new folder", files{runner: suite}, files{runner: excludes("'tools/**'"), "tools/a.ts": "a()\n"}, nil},
		{"an old one", files{runner: suite, "tools/b.ts": "b()\n"}, files{runner: excludes("'tools/**'"), "tools/a.ts": "a()\n"},
			[]string{runner + ":4 loosened-check: adds tools/** to test.exclude"}},
		loosens(linter, none, block("error")),
		loosens(linter, none, block("off"), "3 adds src/a/** to ignores", "5 sets rules.no-eval: off"),
	})
}

func TestFixtureIsNoTest(t *testing.T) {
	check(t, []example{loosens("test_a.py", "import a\n@pytest.fixture\ndef test_client():\n    return make()\n", "import a\n")})
}

func TestOneMorePathInAnExpression(t *testing.T) {
	const rules = "linters:\n  exclusions:\n    rules:\n    - path: a.go|b.go\n"
	check(t, []example{
		loosens(".golangci.yml", rules, strings.Replace(rules, "|", "|c.go|", 1), "4 adds c.go to exclusions.rules.path"),
	})
}

func TestAnEditedExemption(t *testing.T) {
	check(t, []example{
		loosens("ruff.toml", "exclude = ['src/legacy/a']", "exclude = ['src/legacy/*']",
			"1 adds or edits src/legacy/* in exclude"),
		loosens("ruff.toml", "exclude = ['src/legacy/a']", "exclude = ['src/pay']", "1 adds src/pay to exclude"),
	})
}

func TestAFileThatWasSkippedAlready(t *testing.T) {
	const tests, mark = "def test_a():\n    assert 1\n", "pytestmark = pytest.mark.skip(reason='soon')"
	check(t, []example{
		edit("another reason", "test_a.py", mark+"\n"+tests, "soon", "later"),
		edit("the first", "test_a.py", tests, "def", mark+"\ndef", "test_a.py:1 loosened-check: leaves out tests: "+mark),
	})
}
