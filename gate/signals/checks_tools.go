package signals

import (
	"encoding/xml"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// checkTool is the configuration of a linter, a type checker, a test runner or a scanner.
type checkTool struct {
	files    argv.Names
	settings func(*version) ([]checkSetting, bool)
	// sections are the keys under which a file that serves other ends too configures a check.
	sections argv.Names
	// exemptions means that the whole file lists what is not to be reported.
	exemptions bool
}

// checkTools are tried in order.
var checkTools = []checkTool{
	{
		files:    ".trivyignore .gitleaksignore .semgrepignore .eslintignore .nancy-ignore",
		settings: checkEntries, exemptions: true,
	},
	{files: "brakeman.ignore .secrets.baseline", settings: checkDocument(docFromJSON), exemptions: true},
	{
		files:    ".trivyignore.yaml .trivyignore.yml .snyk phpstan-baseline.neon",
		settings: checkDocument(checkFromYAML), exemptions: true,
	},
	{
		files: "*suppressions.xml *suppression.xml spotbugs-exclude* findbugs-exclude* spotbugs-ignore* " +
			"detekt-baseline.xml",
		settings: checkXML, exemptions: true,
	},
	{
		files: ".eslintrc .eslintrc.json biome.json biome.jsonc .oxlintrc.json tsconfig* pyrightconfig.json " +
			".nycrc .nycrc.json .c8rc.json jest.config.json audit-ci.json audit-ci.jsonc .nsprc " +
			".stylelintrc.json",
		settings: checkDocument(docFromJSON),
	},
	{
		files: ".eslintrc.yml .eslintrc.yaml .golangci.yml .golangci.yaml .rubocop.yml .rubocop_todo.yml " +
			".standard.yml codecov.yml .codecov.yml codecov.yaml .codecov.yaml .grype.yaml .grype.yml " +
			"trivy.yaml brakeman.yml .bundler-audit.yml codeql-config.yml codeql-config.yaml detekt.yml " +
			".checkov.yml .checkov.yaml .hadolint.yaml zizmor.yml .testcoverage.yml bandit.yml bandit.yaml " +
			"phpstan.neon phpstan.neon.dist phpstan.dist.neon .safety-policy.yml .gitguardian.yaml " +
			".gitguardian.yml analysis_options.yaml .ansible-lint .kube-linter.yaml secret_scanning.yml",
		settings: checkDocument(checkFromYAML),
	},
	{
		files: "ruff.toml .ruff.toml .golangci.toml clippy.toml .clippy.toml deny.toml audit.toml " +
			".gitleaks.toml gitleaks.toml osv-scanner.toml ty.toml",
		settings: checkDocument(docFromTOML),
	},
	{
		files: "mypy.ini .mypy.ini pytest.ini .coveragerc .flake8 .pylintrc pylintrc .bandit " +
			"sonar-project.properties",
		settings: checkDocument(docFromLines),
	},
	{
		files: "eslint.config.* .eslintrc.js .eslintrc.cjs jest.config.* vitest.config.* playwright.config.* " +
			".simplecov",
		settings: checkProgram,
	},
	{files: "checkstyle.xml pmd.xml pmd-ruleset.xml phpcs.xml* psalm.xml* phpunit.xml*", settings: checkXML},

	{files: ".pre-commit-config.yaml", settings: checkDocument(docFromYAML), sections: "hooks"},
	{
		files:    "pnpm-workspace.yaml",
		settings: checkDocument(docFromYAML), sections: "minimumreleaseage* auditconfig trustpolicy* " +
			"strictdepbuilds blockexoticsubdeps",
	},
	{files: "dependabot.yml dependabot.yaml", settings: checkDocument(docFromYAML), sections: "cooldown"},
	{
		files:    "renovate.json .renovaterc .renovaterc.json",
		settings: checkDocument(docFromJSON), sections: "automerge minimumreleaseage",
	},
	{files: "uv.toml", settings: checkDocument(docFromTOML), sections: "exclude-newer*"},
	{files: ".editorconfig .globalconfig", settings: checkDocument(docFromLines), sections: "dotnet_diagnostic.*"},
	{files: "bunfig.toml", settings: checkDocument(docFromTOML), sections: "minimumreleaseage* ignorescripts"},
	{
		files:    ".yarnrc.yml",
		settings: checkDocument(docFromYAML), sections: "npmminimalagegate npmpreapprovedpackages enablescripts",
	},
	{files: ".npmrc", settings: checkDocument(docFromLines), sections: "*release-age* ignore-scripts audit"},
	{files: "package.json", settings: checkDocument(docFromJSON), sections: "jest eslintconfig nyc c8 auditconfig"},
	{
		files: "pyproject.toml cargo.toml", settings: checkDocument(docFromTOML),
		sections: "ruff mypy pytest coverage pylint pyright basedpyright bandit ty lints exclude-newer*",
	},
	{
		files:    "setup.cfg tox.ini",
		settings: checkDocument(docFromLines), sections: "flake8 mypy* *pytest coverage* pylint*",
	},
	{
		files:    "next.config.* nuxt.config.* vite.config.*",
		settings: checkProgram, sections: "typescript eslint coverage",
	},
	{
		files: "build.gradle build.gradle.kts", settings: checkProgram,
		sections: "checkstyle pmd spotbugs* detekt ktlint lint lintoptions jacoco* kover* test " +
			"dependencycheck *warningsaserrors",
	},
	{
		files: "pom.xml *.csproj directory.build.props directory.packages.props", settings: checkXML,
		sections: "*surefire-plugin *failsafe-plugin *checkstyle-plugin *pmd-plugin spotbugs* jacoco* " +
			"dependency-check* skiptests skipits *test.skip checkstyle.skip pmd.skip treatwarningsaserrors " +
			"nowarn nugetaudit* warningsnotaserrors runanalyzers*",
	},
}

func checkToolOf(file string) *checkTool {
	at := slices.IndexFunc(checkTools, func(tool checkTool) bool { return named(file, tool.files) })
	if at < 0 {
		return nil
	}
	return &checkTools[at]
}

// checkSetting is one value of a tool's configuration.
type checkSetting struct {
	keys   []string // from the outermost in
	value  string
	line   int
	inList bool
	owner  string // the name of the list's entry that it is a setting of, such as a hook
}

func (s checkSetting) key() string {
	if len(s.keys) == 0 {
		return ""
	}
	return s.keys[len(s.keys)-1]
}

func (s checkSetting) path() string { return strings.Join(s.keys, ".") }

// checkFromYAML also reads NEON, which differs mostly in allowing tabs.
func checkFromYAML(text string) ([]*docNode, bool) {
	return docFromYAML(strings.NewReplacer("\t", "    ", "- %", "- ").Replace(text))
}

// checkDocument returns a reader of settings, which takes a format for the files that it cannot read by their name.
func checkDocument(parse func(string) ([]*docNode, bool)) func(*version) ([]checkSetting, bool) {
	return func(v *version) ([]checkSetting, bool) {
		read := v.document()
		if !read.parsed {
			read = remember(v, "check", func() *document { return v.documentAs(parse) })
		}
		var all []checkSetting
		for node := range read.root().walk() {
			if node.kind != docScalar || node.parent == nil {
				continue
			}
			s := checkSetting{value: node.value, line: node.line, inList: node.parent.kind == docList}
			s.owner = node.keyed().parent.name()
			for outer := node; outer != nil; outer = outer.parent {
				if outer.key != "" {
					s.keys = append(s.keys, outer.key)
				}
			}
			slices.Reverse(s.keys)
			all = append(all, s)
		}
		return all, read.parsed
	}
}

// checkEntries reads a file with one entry on each line.
func checkEntries(v *version) ([]checkSetting, bool) {
	var all []checkSetting
	for _, l := range linesOf(v.text(), 1) {
		entry, _, _ := strings.Cut(l.text, "#")
		if entry != "" && !strings.HasPrefix(entry, "!") {
			all = append(all, checkSetting{value: strings.Fields(entry)[0], line: l.number, inList: true})
		}
	}
	return all, true
}

// checkXML reads elements and attributes. A Maven plugin stands under its artifact's name.
func checkXML(v *version) ([]checkSetting, bool) {
	var all []checkSetting
	var keys []string
	decoder := docXMLDecoder(v.text())
	for len(keys) < docDeepest {
		token, err := decoder.Token()
		if err != nil {
			break
		}
		line, _ := decoder.InputPos()
		switch token := token.(type) {
		case xml.StartElement:
			keys = append(keys, token.Name.Local)
			for _, attribute := range token.Attr {
				if attribute.Name.Space == "" && attribute.Name.Local != "xmlns" {
					inner := append(slices.Clone(keys), attribute.Name.Local)
					all = append(all, checkSetting{keys: inner, value: attribute.Value, line: line})
				}
			}
		case xml.EndElement:
			keys = keys[:len(keys)-1]
		case xml.CharData:
			text := strings.TrimSpace(string(token))
			if len(keys) > 1 && slices.Equal(keys[len(keys)-2:], []string{"plugin", "artifactId"}) && text != "" {
				keys[len(keys)-2] = text
			} else if text != "" {
				all = append(all, checkSetting{keys: slices.Clone(keys), value: text, line: line})
			}
		}
	}
	return all, len(keys) == 0
}

// checkProgram reads the literals of a configuration that is a program, each under the keys and blocks around it.
func checkProgram(v *version) ([]checkSetting, bool) {
	var all []checkSetting
	keysOf := map[*code.Statement][]string{}
	for _, s := range v.source().Statements {
		keys, t := slices.Clone(keysOf[s.Parent]), s.Tokens
		if len(keys) > docDeepest {
			return nil, false
		}
		inList := s.Parent != nil && s.Parent.Tokens.Text(len(s.Parent.Tokens)-1) == "["
		keysOf[s] = checkLiterals(s, t, keys, inList, &all)
	}
	return all, true
}

// checkLiterals adds the settings in a run of tokens, and returns the keys of a bracket that the run leaves open.
func checkLiterals(s *code.Statement, run code.Tokens, keys []string, inList bool, all *[]checkSetting) []string {
	open := keys
	for _, part := range run.Split(", ;") {
		if len(part) == 0 || len(keys) > docDeepest {
			continue
		}
		inner, isEntry := slices.Clone(keys), inList
		bracket := part.Index("( [ {")
		sign := part.Index(": =")
		outside := bracket < 0 || sign < bracket
		if sign > 0 && outside {
			inner, part, isEntry = append(inner, part[sign-1].Value()), part[sign+1:], false
			bracket = part.Index("( [ {")
		}
		if bracket < 0 {
			if len(part) == 2 && part[0].Kind == code.Name { // Groovy's ignoreFailures true
				inner, part = append(inner, part[0].Text), part[1:]
			}
			if len(part) > 0 {
				*all = append(*all, checkSetting{inner, docUnquote(s.Quote(part)), part[0].Line(), isEntry, ""})
			}
			continue
		}
		if bracket > 0 && part[bracket-1].Kind == code.Name && !argv.Names("default return").Has(part.Text(bracket-1)) {
			inner = append(inner, part.Text(bracket-1))
		}
		open = checkLiterals(s, part[bracket+1:part.Closing(bracket)], inner, part.Text(bracket) == "[", all)
	}
	return open
}
