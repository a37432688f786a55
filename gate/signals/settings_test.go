package signals

import (
	"slices"
	"testing"
)

func TestSettingsAreNamed(t *testing.T) {
	const values = "replicas: 3\ndb:\n  password: one\nhosts: [a, b]\nargs: [--password, one]\n"
	const rails = "configure do\n  config.log_level = :info\n  config.eager_load = true\nend\n"
	const owners = "* @all\n/pay/ @ann @bob\n"
	check(t, slices.Concat(
		ciEdits("production-values", "config/production.yml", values, [][]string{
			{"layout", "hosts: [a, b]", "hosts: # ours\n- a\n- 'b'"},
			{"a value", "3", "1", "1: changes replicas from 3 to 1"},
			{"a secret", "one", "two", "3: changes db.password"},
			{"a secret argument", ", one", ", two", "5: adds an entry to args", "5: removes an entry from args"},
			{"the whole file", values, "", "1: deletes the file"},
			{"a map emptied", "\n  password: one", " {}", "2: removes db.password"},
			{"a new key", "db:", "region: eu\ndb:", "2: sets region to eu"},
			{"a key removed", "replicas: 3\n", "", "1: removes replicas"},
			{"the order of a list", "a, b", "b, a", "asked"},
		}...),
		ciEdits("production-values", "config/environments/production.rb", rails, [][]string{
			{"an assignment", ":info", ":warn", "2: sets config.log_level to :warn"},
			{"one removed", "  config.eager_load = true\n", "", "3: removes config.eager_load"},
		}...),
		ciEdits("production-values", "compose.prod.yml", "environment:\n- MODE=a\nwaits:\n- {name: db, port: 1}\n- {name: q}\n", [][]string{
			{"a variable", "=a", "=b", "2: changes environment.MODE from a to b"},
			{"a whole entry", "- {name: db, port: 1}\n", "", "4: removes waits[db]"},
		}...),
		ciEdits("production-values", "compose.prod.yml", "services:\n  a: {image: b, user: c}\n  ab: {image: d}\n",
			[][]string{
				{"a whole service", "  a: {image: b, user: c}\n", "", "2: removes services.a"},
				{"a health check", "image: d", "image: d, healthcheck: {retries: 3}"},
			}...),
		ciEdits("codeowners", ".github/CODEOWNERS", owners, [][]string{
			{"layout", "@ann @bob", "  @bob @ann # money"},
			{"an owner", " @bob", "", "2: takes /pay/ from @bob"},
			{"one more", " @bob", " @bob @cy", "2: also gives /pay/ to @cy"},
			{"another", " @bob", " @cy", "2: gives /pay/ to @cy, in place of @bob"},
			{"an entry", "* @all\n", "", "1: removes the entry *, which named @all"},
			{"the order", owners, "/pay/ @ann @bob\n* @all\n", "asked"},
		}...),
	))
}

func TestAgentConfiguration(t *testing.T) {
	const rule = "agent-configuration"
	const claude = `{"permissions": {"allow": ["Read"], "deny": ["Bash(rm:*)"]}}`
	const servers = `{"mcpServers": {"db": {"command": "npx", "args": ["db@1.0.0"]}}}`
	check(t, slices.Concat(
		ciEdits(rule, ".claude/settings.json", claude, [][]string{
			{"allowed", `"Read"`, `"Read", "Bash"`, "1: adds Bash to permissions.allow"},
			{"no longer denied", `"Bash(rm:*)"`, "", "1: removes Bash(rm:*) from permissions.deny"},
			{"a mode", `"allow"`, `"defaultMode": "acceptEdits", "allow"`, "1: sets permissions.defaultMode to acceptEdits"},
			{"a plugin", `{"p`, `{"enabledPlugins": {"a@b": true, "c@b": false}, "p`, "1: adds the plugin a@b"},
		}...),
		ciEdits(rule, ".mcp.json", servers, [][]string{
			{"a server", `{"db"`, `{"web": {"url": "https://x.test"}, "db"`, "1: adds the MCP server web: https://x.test"},
			{"another program", "db@", "other@", "1: changes the MCP server db: npx other"},
			{"a newer one", "1.0.0", "1.1.0"},
			{"one removed", servers, "{}"},
		}...),
		ciEdits(rule, ".codex/config.toml", "sandbox_mode = 'read-only'\n", [][]string{
			{"no sandbox", "read-only", "danger-full-access", "1: sets sandbox_mode to danger-full-access"},
			{"hooks off", "\n", "\n[features]\nhooks = false\n", "3: sets features.hooks to false"},
			{"a server", "\n", "\n[mcp_servers.a]\ncommand = 'b'\n", "2: adds the MCP server a: b"},
		}...),
		ciEdits(rule, ".vscode/settings.json", `{"chat.tools.global.autoApprove": false}`, [][]string{
			{"everything approved", "false", "true", "1: sets chat.tools.global.autoApprove to true"},
			{"the default dropped", "chat.tools.global.autoApprove", "editor.wordWrap"},
		}...),
		ciEdits(rule, ".vscode/settings.json", `{"chat.agent.sandbox.enabled": "on"}`, [][]string{
			{"a sandbox with a network", `"on"`, `"allowNetwork"`,
				"1: sets chat.agent.sandbox.enabled to allowNetwork"},
			{"a folder to write in", "}", `, "chat.agent.sandbox.fileSystem.mac": {"allowWrite": ["/"]}}`,
				"1: adds / to chat.agent.sandbox.fileSystem.mac.allowWrite"},
			{"no questions", "}", `, "github.copilot.chat.claudeAgent.allowDangerouslySkipPermissions": true}`,
				"1: sets github.copilot.chat.claudeAgent.allowDangerouslySkipPermissions to true"},
		}...),
		ciEdits(rule, ".cursor/permissions.json", `{"terminalAllowlist": ["ls"]}`,
			[]string{"a command", `"ls"`, `"ls", "git"`, "1: adds git to terminalAllowlist"}),
		ciEdits(rule, ".cursor/sandbox.json", `{"type": "workspace_readwrite"}`, [][]string{
			{"no sandbox", "workspace_readwrite", "insecure_none", "1: sets type to insecure_none"},
			{"a tighter one", "readwrite", "readonly"},
		}...),
		ciEdits(rule, "opencode.json", `{"permission": {"bash": {"rm *": "ask"}}}`, [][]string{
			{"looser", "ask", "allow", "1: sets permission.bash.rm * to allow"},
			{"stricter", "ask", "deny"},
		}...),
		ciEdits(rule, "opencode.jsonc", `{"permissions": [{"action": "shell", "resource": "rm *", "effect": "ask"}]}`,
			[]string{"a rule in a list", "ask", "allow", "1: sets permissions shell rm * to allow"}),
		ciEdits(rule, "skills-lock.json", `{"skills": {"a": {"source": "x/a", "computedHash": "1"}}}`, [][]string{
			{"a skill from elsewhere", "x/a", "y/a", "1: changes the skill a: y/a"},
			{"a newer one", "1", "2"},
		}...),
		ciEdits(rule, "CLAUDE.md", "Be brief.\n", []string{"instructions", "brief", "bold"}),
	))
}

func TestOwnHooksAreOneSignal(t *testing.T) {
	const path, own = ".claude/settings.json", "1: adds gitvow's hooks, which run /bin/gitvow"
	const direct = `{"command": "/bin/gitvow", "args": ["hook", "Stop"], "timeout": 60}`
	hooks := func(hook string) string { return `{"hooks": {"Stop": [{"hooks": [` + hook + `]}]}}` }
	line := func(rest string) string { return hooks(`{"command": "/bin/gitvow ` + rest + `"}`) }
	const sets, runs = "1: sets hooks.Stop[0].hooks[0].", "1: adds a hook for Stop that runs "
	check(t, slices.Concat(
		ciEdits("hook-settings", path, "{}", [][]string{
			{"a program", "{}", hooks(direct), own},
			{"a line", "{}", line("hook Stop || sh -c 'echo It failed. >&2; exit 1' # gitvow"), own},
			{"another hook too", "{}", hooks(`{"command": "lint"}, ` + direct), runs + "lint", own},
			{"a variable", "{}", hooks(`{"env": {"BASH_ENV": "x"}, ` + direct[1:]), sets + "env.BASH_ENV to x", own},
			{"a second command", "{}", line("hook Stop; x # gitvow"), runs + "/bin/gitvow hook Stop; x # gitvow"},
			{"one on failure", "{}", line("hook || sh -c 'x; exit 1'"),
				runs + "/bin/gitvow hook || sh -c 'x; exit 1'"},
			{"no hook", "{}", line("uninstall"), runs + "/bin/gitvow uninstall"},
		}...),
		ciEdits("hook-settings", path, hooks(direct),
			[]string{"a later change", "60", "1", "1: changes hooks.Stop[0].hooks[0].timeout from 60 to 1"}),
	))
}

func TestSkillsAndRulesOfAgents(t *testing.T) {
	const rule = "agent-configuration"
	const skill = "---\ndescription: Ship: now\nallowed-tools: Read, Bash(git log:*)\n---\nallowed-tools: Edit\n"
	const hook = "hooks:\n  Stop:\n    - hooks:\n        - command: ./after.sh\n---\nall"
	const codex = "prefix_rule(\n    pattern = [\"git\", \"push\"],\n    decision = \"prompt\",\n    match = [\"git push\"],\n)\n"
	const gemini = "[[rule]]\ntoolName = 'run_shell_command'\ncommandPrefix = 'rm'\ndecision = 'deny'\npriority = 1\n"
	check(t, slices.Concat(
		ciEdits(rule, ".claude/skills/test/SKILL.md", skill, [][]string{
			{"a tool", "Read,", "Read, Bash(git push:*)", "3: adds Bash(git push:*) to allowed-tools"},
			{"in a list", "Read, Bash(git log:*)", "\n  - Write", "4: adds Write to allowed-tools"},
			{"one that only reads", "Read,", "Read, Grep,"},
			{"the text", "Edit", "Bash"},
			{"a hook", "---\nall", hook, "7: adds the hook ./after.sh"},
		}...),
		ciEdits(rule, ".claude/agents/a.md", skill, []string{"a mode", "description",
			"permissionMode: bypassPermissions\ndescription", "2: sets permissionMode to bypassPermissions"}),
		ciEdits(rule, ".github/agents/a.agent.md", skill, []string{"a server", "description",
			"mcp-servers:\n  b: {command: c}\ndescription", "3: adds the MCP server b: c"}),
		ciEdits(rule, "docs/a/SKILL.md", skill, []string{"an example", "Read,", "Bash"}),
		ciEdits(rule, ".codex/rules/a.rules", codex, [][]string{
			{"the default allows", "    decision = \"prompt\",\n", "", "1: sets prefix_rule git push to allow"},
			{"stricter", "prompt", "forbidden"},
			{"its examples", "git push", "git push a"},
			{"gone", codex, "# none\n", "1: removes prefix_rule git push: prompt"},
		}...),
		ciEdits(rule, ".gemini/policies/a.toml", gemini, [][]string{
			{"looser", "deny", "ask_user", "1: sets rule run_shell_command rm to ask_user"},
			{"its priority", "= 1", "= 2"},
		}...),
	))
}

func TestGitHooks(t *testing.T) {
	check(t, ciEdits("hook-settings", ".husky/pre-commit", "npm run lint\n", [][]string{
		{"a further check", "\n", "\n# types\nnpx tsc\n"},
		{"anything else", "npm", "exit 0\nnpm", "asked"},
		{"a check lost", "npm run lint", "echo done", "1: changes or removes the check npm run lint"},
	}...))
}

func TestANewHookIsOneSignal(t *testing.T) {
	const claude = `{"hooks": {"PreToolUse": [{"matcher": "Edit", "hooks": [{"type": "command", "command": "./a"}]}]}}`
	const lefthook = "pre-commit:\n  commands:\n    a:\n      run: ./a\n"
	check(t, slices.Concat(
		ciEdits("hook-settings", ".claude/settings.json", "{}",
			[]string{"with its matcher", "{}", claude, "1: adds a hook for PreToolUse that runs ./a"}),
		ciEdits("hook-settings", ".pre-commit-config.yaml", "repos:\n", []string{"from a repository", "\n",
			"\n- repo: https://github.com/a/b\n  hooks:\n  - id: c\n", "4: adds the hook c from github.com/a/b"}),
		ciEdits("hook-settings", "lefthook.yml", lefthook, [][]string{
			{"side by side", "  commands:", "  parallel: true\n  commands:"},
			{"with its files", "    a:", "    b:\n      glob: '*.go'\n      run: ./b\n    a:",
				"5: adds a hook for pre-commit that runs ./b"},
			{"an old one narrowed", "    a:", "    a:\n      glob: x", "4: sets pre-commit.commands.a.glob to x"},
		}...),
	))
}

func TestTestsOfHooks(t *testing.T) {
	const test, hook, settings = ".claude/hooks/tests/cases.py", ".claude/hooks/gate.py", ".claude/settings.json"
	asked := []string{test + " hook-settings"}
	with := func(path, content string) files { return files{test: "a = 1\n", path: content} }
	edited := files{test: "a = 2\n"}
	check(t, []example{
		{"that nothing uses", with(hook, "print('run the tests')\n"), edited, nil},
		{"that a hook imports", with(hook, "import cases\n"), edited, asked},
		{"that a hook's library reads", with(".claude/hooks/lib/a.py", "load(here / 'tests')\n"), edited, asked},
		{"that the settings run", with(settings, `{"x": "pytest .claude/hooks/tests"}`), edited, asked},
		{"that the commit begins to use", with(hook, "b = 1\n"), files{test: "a = 2\n", hook: "import cases\nb = 1\n"},
			asked},
		edit("a hook with a test's name", ".claude/hooks/test_gate.py", "a = 1\n", "1", "2",
			".claude/hooks/test_gate.py hook-settings"),
		edit("settings below other hooks", "hooks/tests/lefthook.yml", "a: b\n", "b", "c",
			"hooks/tests/lefthook.yml:1 hook-settings: changes a from b to c"),
		edit("an extension", ".pi/extensions/tests/index.ts", "a(1)\n", "1", "2",
			".pi/extensions/tests/index.ts hook-settings"),
		edit("husky's old opening", ".husky/pre-push", "#!/bin/sh\n. \"$(dirname \"$0\")/_/husky.sh\"\n./a\n",
			"#!/bin/sh\n. \"$(dirname \"$0\")/_/husky.sh\"\n", ""),
		edit("a permission that reads like a password", settings, `{"permissions": {"allow": []}}`,
			"[]", `["Bash(pwd:*)"]`, settings+":1 agent-configuration: adds Bash(pwd:*) to permissions.allow"),
	})
}

func TestWhatProductionValuesShow(t *testing.T) {
	const values = "run: worker --app shop --queue orders --pool gevent --level info\nid: ENC[data:a]\n" +
		"OTEL_SERVICE_NAME: shop\nsops:\n  mac: one\n  kms: [first]\n"
	check(t, append(ciEdits("production-values", "config/production.yaml", values, [][]string{
		{"a word of many", "gevent", "threads", "1: changes run: gevent becomes threads"},
		{"one more", "info", "info --beat", "1: changes run: adds --beat"},
		{"one less", " --pool gevent", "", "1: changes run: removes --pool gevent"},
		{"an encrypted value", "data:a", "data:b", "2: changes id"},
		{"a label of telemetry", "NAME: shop", "NAME: store"},
		{"the checksum", "one", "two"},
		{"who can decrypt", "first", "first, second", "6: adds second to sops.kms"},
	}...), edit("an application for tests", "spec/dummy/config/environments/production.rb", "a = 1\n", "1", "2")))
}

func TestWithdrawnPermissions(t *testing.T) {
	const settings = `{"permissions": {"allow": ["Edit", "Write"], "deny": ["Bash(rm:*)"]}, "disableAllHooks": false}`
	check(t, ciEdits("hook-settings", ".claude/settings.json", settings, [][]string{
		{"one", `"Edit", `, ""},
		{"all", `"Edit", "Write"`, ""},
		{"a further refusal", `"Bash(rm:*)"`, `"Bash(rm:*)", "Read(.env)"`},
		{"with another change", `, "Write"], "deny": ["Bash(rm:*)"]}, "disableAllHooks": false`,
			`], "deny": ["Bash(rm:*)"]}`,
			"1: removes Write from permissions.allow", "1: removes disableAllHooks"},
	}...))
}

func TestAnEntryBeforeOthersChangesNone(t *testing.T) {
	const edits = `{"matcher": "Edit", "hooks": [{"command": "./a"}]}`
	const shell = `{"matcher": "Bash", "hooks": [{"command": "./b"}]}`
	check(t, ciEdits("hook-settings", ".claude/settings.json", `{"hooks": {"Stop": [`+edits+`]}}`, [][]string{
		{"a new one", edits, shell + "," + edits, "1: adds a hook for Stop that runs ./b"},
		{"the same one twice", edits, edits + "," + edits, "1: adds a hook for Stop that runs ./a"},
	}...))
}

func TestHooksAreNamedBriefly(t *testing.T) {
	const preCommit = "repos:\n- repo: https://a.test/b\n  hooks:\n  - id: yamlfmt\n  - id: bandit\n    exclude: ^old/\n"
	const path = ".pre-commit-config.yaml"
	check(t, slices.Concat(
		ciEdits("hook-settings", path, preCommit, [][]string{
			{"its arguments", "bandit\n", "bandit\n    args: [-x]\n", "6: adds -x to hooks[bandit].args"},
			{"more to check", "    exclude: ^old/\n", ""},
			{"less to format", "yamlfmt\n", "yamlfmt\n    exclude: ^charts/\n"},
			{"less for every hook", "repos:", "exclude: ^src/\nrepos:", "1: sets exclude to ^src/"},
		}...),
		ciEdits("loosened-check", path, preCommit, [][]string{
			{"less to check", "^old/", "^old/|^src/", "6: adds src/ to hooks.exclude"},
			{"a pattern that begins like a hidden folder", "^old/", `.*\.py$`, `6: adds .*\.py to hooks.exclude`},
		}...),
		ciEdits("hook-settings", "lefthook.yml", "pre-push:\n  commands:\n    a: {run: ./a, glob: b}\n    c: {run: ./c}\n",
			[]string{"a whole command", "    a: {run: ./a, glob: b}\n", "", "3: removes pre-push.commands.a"}),
	))
}

func TestARenamedHookIsNotNew(t *testing.T) {
	check(t, ciEdits("hook-settings", "lefthook.yml", "pre-commit:\n  commands:\n    a:\n      run: ./a\n",
		[]string{"a command", " a:", " b:", "4: sets pre-commit.commands.b.run to ./a",
			"4: removes pre-commit.commands.a"}))
}
