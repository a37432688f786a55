package main

import (
	"fmt"
	"strings"

	"gitvow/gitx/gittest"
)

// callSteps are calls in each shell, and through task runners. Each ends in a command that is denied.
// A long line has 200 statements, and a task file 100 tasks.
func callSteps(l *lab, scale int) []step {
	const denied = "git push --force"
	tasks := 100 * scale
	l.write("Makefile", numbered("OUT§ = build/§\nt§: ; echo $(OUT§)\n", tasks)+
		"all: "+numbered("t§ ", tasks/2)+"\n\t"+denied+"\n")
	l.write("justfile", numbered("out§ := 'build/§'\nt§:\n  echo {{out§}}\n", tasks)+
		"all: "+numbered("t§ ", tasks/2)+"\n  "+denied+"\n")
	l.write("Taskfile.yml", "version: '3'\ntasks:\n"+numbered("  t§: {cmds: [echo §]}\n", tasks)+
		"  all:\n    deps: ["+numbered("t§, ", tasks/2)+"]\n    cmds: ["+denied+"]\n")
	l.write("package.json", `{"scripts": {`+numbered(`"t§": "echo §", `, tasks)+
		`"all": "`+numbered("npm run t§ && ", tasks/2)+denied+`"}}`)
	l.write("long.cmd", numbered("set A§=b\r\nif exist %A§% echo §\r\n", 100*scale)+denied)
	l.sh("git add -A && git commit -qm Tasks && gitvow install --agent claude")

	call := func(name, tool, line string, env ...string) step {
		hook := l.own("gitvow-hook")
		hook.env = env
		payload := l.agent().Payload("PreToolUse", tool, map[string]string{"command": line})
		return step{name: name, program: hook, input: payload, want: "force-push"}
	}
	const powerShell = "$a§ = Get-ChildItem src -Filter *.go\n$a§ | Where-Object { $_.Length -gt § } | Out-Host\n"
	const zsh = "a§=(src docs)\nfor f ($a§) print -r -- ${f:t}\n"
	steps := []step{
		call("PowerShell, a short line", "PowerShell", numbered(powerShell, scale)+denied),
		call("PowerShell, a long line", "PowerShell", numbered(powerShell, 100*scale)+denied),
		call("cmd, a short line", "PowerShell", `cmd /c "`+numbered("dir /b src§ & ", 2*scale)+denied+`"`),
		call("cmd, a batch file", "PowerShell", `cmd /c .\long.cmd`),
		call("zsh, a short line", "Bash", numbered(zsh, scale)+denied, "SHELL=/bin/zsh"),
		call("zsh, a long line", "Bash", numbered(zsh, 100*scale)+denied, "SHELL=/bin/zsh"),
	}
	for _, line := range []string{"make all", "just all", "task all", "npm run all"} {
		steps = append(steps, call(line, "Bash", line))
	}
	return steps
}

// views returns 300 lines of Python, whose first route has a guard or not.
func views(guarded bool, edit int) string {
	const route = "@app.route('/notes/§')\n@login_required\ndef note§(id):\n    return render(load(id, §))\n\n"
	text := numbered(route, 60)
	if !guarded {
		text = strings.Replace(text, "@login_required\n", "", 1)
	}
	return fmt.Sprintf("EDIT = %d\n%s", edit, text)
}

// workSteps follow an agent's turn in a project of 1,000 files, with every client installed. The turn takes
// a guard from each of 10 files, deletes 100 drafts and has 20 calls stopped.
func workSteps(l *lab, scale int) []step {
	edits := 0
	editViews := func(guarded bool) {
		for file := range 10 * scale {
			edits++
			l.write(fmt.Sprintf("shop%d/views.py", file), views(guarded, edits))
		}
	}
	writeDrafts := func(run int) {
		for file := range 100 * scale {
			l.write(fmt.Sprintf("drafts/%d.md", file), numbered(fmt.Sprintln("line § of", file, run), 100))
		}
	}
	l.populate(1000*scale, "")
	editViews(true)
	l.sh(`sleep 1 && git add -A && git commit -qm Files && git gc -q &&
		gitvow install --user --yes --agent claude,codex,gemini,copilot,cursor,vscode,opencode,pi &&
		gitvow install --yes`)
	for i := range 20 * scale {
		l.send(l.agent().Bash(fmt.Sprint("dropdb shop", i)))
	}

	// event is a client's hook event. One that ends a turn or a call follows the one that began it.
	event := func(client, name, began string) step {
		hook := l.own("gitvow-hook", "--agent", client)
		payload := func(name string) string {
			tool := map[bool]string{true: "Bash", false: "bash"}[client == "claude"]
			return l.agent().Payload(name, tool, map[string]string{"command": "go test ./..."})
		}
		return step{name: client + " " + name, program: hook, input: payload(name), before: func(int) {
			if began != "" && l.err == nil {
				_, l.err = l.run(payload(began), hook)
			}
			editViews(false)
		}}
	}
	remove := l.agent().Bash("rm -r drafts")
	commit := program{name: "git", argv: strings.Fields("git commit -qam Change"), status: 1, env: l.agent().Env()}
	undo, allow := l.typed("undo drafts", 0, "drafts"), l.typed("allow --last --yes", 0, "dropdb")
	undo.before = func(int) { l.sh("rm -r drafts") }
	allow.before = func(run int) { l.send(l.agent().Bash(fmt.Sprint("dropdb store", run))) }
	return []step{
		event("claude", "SessionStart", ""),
		event("claude", "UserPromptSubmit", "Stop"),
		event("claude", "Stop", "UserPromptSubmit"),
		event("opencode", "tool.execute.before", ""),
		event("opencode", "tool.execute.after", "tool.execute.before"),
		event("opencode", "chat.message", "session.idle"),
		event("opencode", "session.idle", "chat.message"),
		event("pi", "tool_call", ""),
		event("pi", "tool_result", "tool_call"),
		event("pi", "before_agent_start", "agent_settled"),
		event("pi", "agent_settled", "before_agent_start"),
		{name: "a commit with signals", program: commit, want: "login_required",
			before: func(int) { editViews(false) }},
		l.typed("decisions", 0, "login_required"),
		{name: "rm -r drafts", program: l.own("gitvow-hook"), input: remove, before: writeDrafts},
		l.typed("undo --list", 0, "drafts"),
		undo,
		allow,
		l.typed("allow --list", 0, "dropdb"),
		l.typed("status", 0, "OpenCode: the hook blocks"),
	}
}

// historySteps read 1,000 commits to 500 files, the last 100 of which came through a pull request each.
func historySteps(l *lab, scale int) []step {
	l.write("../history", string(gittest.HistoryStream(1000*scale, 500*scale)))
	l.sh("git fast-import --quiet --force <../history && git reset -q --hard")
	l.sh(fmt.Sprint("git branch base HEAD~", 100*scale))
	l.standInForGitHub()
	const approvals = "approvals --forge github --base base"
	l.sh("gitvow " + approvals + " >../approved")
	pulls := l.typed(approvals, 0, "approved")
	pulls.name = "approvals"
	return []step{
		l.typed("scan", 0, "Scanning"),
		l.typed("scan --all", 0, "Scanning"),
		l.typed("verify --base base", 1, "not settled"),
		l.typed("review --base base", 1, "Your answer"),
		l.typed("report --html", 0, "auth_"),
		l.typed("report --csv", 0, "auth_"),
		pulls,
		l.typed("report --approvals ../approved", 0, "reviewer"),
	}
}

// grownFiles are made of a head, a part 500 times over and a tail. The change replaces a text in the first part.
var grownFiles = []struct{ path, head, part, tail, old, new, want string }{
	{"views.py", "", "@login_required\ndef note§(id):\n    return load(id)\n", "",
		"@login_required\n", "", "login_required"},
	{"routes.ts", "", "app.get('/n/§', requireAuth, (req, res) => {\n  res.send(load(§))\n})\n", "",
		" requireAuth,", "", "requireAuth"},
	{"notes.go", "package p\n", "func note§(w W, r *R) {\n\trequireAdmin(r)\n\tsend(w, load(§))\n}\n", "",
		"\trequireAdmin(r)\n", "", "requireAdmin"},
	{"notes_test.py", "", "def test_§():\n    assert load(§)\n", "", "def", "@pytest.mark.skip\ndef", "test_0"},
	{"package.json", "{\"dependencies\": {\n", "\"p§\": \"1.0.§\",\n", "\"z\": \"1\"}}\n",
		"p0", "left-pad", "left-pad"},
	{"Cargo.toml", "[dependencies]\n", "p§ = \"1.0.§\"\n", "", "p0", "left-pad", "left-pad"},
	{"go.mod", "module m\nrequire (\n", "\texample.test/p§ v1.0.§\n", ")\n", "p0", "leftpad", "leftpad"},
	{".github/workflows/ci.yml", "on: push\njobs:\n  test:\n    steps:\n", "      - run: make t§\n", "",
		"run: make t0", "uses: stranger/action@v1", "stranger/action"},
	{"compose.yml", "services:\n", "  s§:\n    image: app:§\n    privileged: false\n", "",
		"false", "true", "privileged"},
	{"infra/main.tf", "", "resource \"aws_db_instance\" \"d§\" {\n  publicly_accessible = false\n}\n", "",
		"false", "true", "publicly_accessible"},
	{"migrations/1.sql", "", "ALTER TABLE t§ ADD COLUMN c int;\n", "", "ADD COLUMN c int", "DROP COLUMN c", "t0"},
}

// fileSteps verify a commit that makes a small change with a signal to one large file.
func fileSteps(l *lab, scale int) []step {
	var steps []step
	for i, f := range grownFiles {
		parts := numbered(f.part, 500*scale)
		l.write(f.path, f.head+parts+f.tail)
		l.sh("git add -A && git commit -qm Add")
		l.write(f.path, f.head+strings.Replace(parts, f.old, f.new, 1)+f.tail)
		l.sh(fmt.Sprint("git commit -qam Change && git tag change", i))
		verify := l.typed(fmt.Sprintf("verify change%d~..change%[1]d", i), 1, f.want)
		verify.name = f.path
		steps = append(steps, verify)
	}
	return steps
}
