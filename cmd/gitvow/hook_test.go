package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/dev/testenv"
	"gitvow/gitx/gittest"
)

func init() {
	// event NAME [MEMBERS] sends any of Claude Code's events.
	scriptCommands["event"] = func(ts *testscript.TestScript, neg bool, args []string) {
		testenv.SendHook(ts, neg, args[0], strings.ReplaceAll(strings.Join(args[1:], ""), "$PWD", ts.MkAbs(".")))
	}
	scriptCommands["dialog"] = scriptDialog
}

// scriptDialog is "dialog [-set PATH=JSON] ANSWER[/NOTE]...". It plays AskUserQuestion
// as the client does, with "-" for a skipped question. -set tampers with what comes back.
func scriptDialog(ts *testscript.TestScript, neg bool, args []string) {
	const tool = `"tool_name":"AskUserQuestion","tool_use_id":"toolu_2",`
	testenv.SendHook(ts, false, "PreToolUse", tool+`"tool_input":{"questions":[{"question":"May I?"}],"answers":{"May I?":"Accept"}}`)
	input := gjson.Get(ts.ReadFile("stdout"), "hookSpecificOutput.updatedInput")
	if !input.Exists() {
		ts.Fatalf("the hook did not put in its questions")
	}
	var tamper string
	if args[0] == "-set" {
		tamper, args = args[1], args[2:]
	}
	questions := input.Get("questions").Array()
	if len(questions) != len(args) {
		ts.Fatalf("%d questions for %d answers", len(questions), len(args))
	}
	var answers, notes []string
	for i, arg := range args {
		if answer, note, _ := strings.Cut(arg, "/"); answer != "-" {
			key := questions[i].Get("question").Raw + ":"
			answers, notes = append(answers, key+testenv.Quote(answer)), append(notes, key+`{"notes":`+testenv.Quote(note)+`}`)
		}
	}
	fields := `{` + tool + `"tool_input":` + input.Raw + `,"tool_response":{"questions":` + input.Get("questions").Raw +
		`,"answers":{` + strings.Join(answers, ",") + `},"annotations":{` + strings.Join(notes, ",") + `}}}`
	if path, value, ok := strings.Cut(tamper, "="); ok {
		var err error
		fields, err = sjson.SetRaw(fields, path, value)
		ts.Check(err)
	}
	testenv.SendHook(ts, neg, "PostToolUse", fields[1:len(fields)-1])
}

// runHook gives a payload to one of the two executables.
func runHook(t *testing.T, repo *gittest.Repo, payload string, argv ...string) agents.Output {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(testenv.Bin(argv[0]), argv[1:]...)
	cmd.Dir, cmd.Env = repo.Root, testenv.Env(repo.Home)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(payload), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return agents.Output{Stdout: stdout.String(), Stderr: stderr.String(), Status: cmd.ProcessState.ExitCode()}
}

func readTestdata(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestExecutablesAnswerAlike(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("Start")
	moved := strings.NewReplacer("/home/dev", repo.Home)
	alike := func(payload string, args ...string) {
		payload = moved.Replace(payload)
		small := runHook(t, repo, payload, append([]string{"gitvow-hook"}, args...)...)
		full := runHook(t, repo, payload, append([]string{"gitvow", "hook"}, args...)...)
		if small != full || strings.Contains(full.Stdout+full.Stderr, "unchecked") {
			t.Errorf("%s\ngitvow-hook: %+v\ngitvow hook: %+v", payload, small, full)
		}
	}
	captured, _ := filepath.Glob("../../testdata/payloads/claude/[A-Z]*.json")
	cases := gjson.Get(readTestdata(t, "../../testdata/cases/commands.jsonl"), "..#.command").Array()
	if len(captured) == 0 || len(cases) == 0 {
		t.Fatal("no payloads")
	}
	for _, path := range captured {
		alike(readTestdata(t, path))
	}
	for _, agent := range []string{"codex", "gemini", "copilot"} {
		others, _ := filepath.Glob("../../testdata/payloads/" + agent + "/*.json")
		if len(others) == 0 {
			t.Fatal("no payloads of " + agent)
		}
		for _, path := range others {
			if strings.Contains(path, "claude_format") {
				alike(readTestdata(t, path))
			}
			alike(readTestdata(t, path), "--agent", agent)
		}
	}
	for _, line := range cases {
		alike(agents.Pretend{Session: "s", Dir: repo.Root}.Bash(line.Str))
	}
}

// A table that needs code to build it is built for every tool call.
func TestSmallHookDoesNoWorkAtStartUp(t *testing.T) {
	cmd := exec.Command(testenv.Bin("gitvow-hook"))
	cmd.Dir = t.TempDir()
	cmd.Env = append(testenv.Env(cmd.Dir), "GODEBUG=inittrace=1")
	trace, _ := cmd.CombinedOutput() // it refuses the empty payload
	if !strings.Contains(string(trace), "init os @") {
		t.Fatalf("no trace in %s", trace)
	}
	for line := range strings.Lines(string(trace)) {
		if strings.HasPrefix(line, "init gitvow/") && !strings.HasPrefix(line, "init gitvow/cmd/internal/earlystack ") {
			t.Error(line)
		}
	}
}

// Each of these runs code when a program starts, or makes it link dynamically.
func TestSmallHookLinksNothingHeavy(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "gitvow/cmd/gitvow-hook").Output()
	if err != nil {
		t.Fatal(err)
	}
	allowed := []string{"gitvow/", "mvdan.cc/sh/", "github.com/tidwall/", "github.com/gofrs/flock", "github.com/bmatcuk/doublestar/", "golang.org/x/sys/", "golang.org/x/sync/"}
	heavy := []string{"net", "crypto", "os/user", "runtime/cgo", "text/template", "html", "compress", "math/big", "database"}
	for path := range strings.FieldsSeq(string(out)) {
		first, _, _ := strings.Cut(path, "/")
		foreign := strings.Contains(first, ".") && !slices.ContainsFunc(allowed, func(prefix string) bool { return strings.HasPrefix(path, prefix) })
		if foreign || slices.Contains(heavy, first) || slices.Contains(heavy, path) {
			t.Errorf("gitvow-hook links %s", path)
		}
	}
}
