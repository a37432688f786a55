//go:build unix

package main

import (
	"fmt"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"gitvow/cmd/internal/dev/testenv"
	"gitvow/cmd/internal/hook"
	"gitvow/findings/trailer"
	"gitvow/gate/policy"
	"gitvow/gate/policy/condition"
	"gitvow/gate/policy/pattern"
	"gitvow/gate/policy/python"
	"gitvow/gate/shell"
	"gitvow/gate/verdict"
	"gitvow/gitx/gittest"
	"gitvow/gitx/patch"
	"gitvow/providers"
)

// wantSmall checks a finished command's peak memory. On Linux that starts from the test's own, which is therefore allowed too.
func (w workshop) wantSmall(cmd *exec.Cmd) {
	w.t.Helper()
	var own syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &own); err != nil {
		w.t.Fatal(err)
	}
	unit := int64(1 << 10)
	if runtime.GOOS == "darwin" {
		unit = 1
	}
	if peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss * unit; peak > max(hook.MaxMemory/2, own.Maxrss*unit) {
		w.t.Errorf("it took %d MiB", peak>>20)
	}
}

func TestPastALimitIsRefusedByName(t *testing.T) {
	many := strings.Repeat
	bash := func(line string) string { return `"Bash","tool_input":{"command":` + testenv.Quote(line) + "}" }
	mcp := func(value string) string { return `"mcp__db__query","tool_input":{"sql":` + value + "}" }
	rule := func(member string) string { return "rules: [{name: r, action: deny, " + member + "}]" }
	for cause, c := range map[string]struct {
		policy, call string
		action       verdict.Action
	}{
		"more than 1000000 values":    {call: mcp("[" + many("0,", hook.MaxValues) + "0]"), action: verdict.Deny},
		"more than 1000 levels":       {call: mcp(many("[", 1<<20)), action: verdict.Deny},
		"longer than 8 M":             {call: bash("echo " + many("a", shell.MaxLine)), action: verdict.Confirm},
		"more than 100000 commands":   {call: bash(many("a;", shell.MaxCommands+1)), action: verdict.Confirm},
		"500000 lines and operators":  {call: bash(many("a;", shell.MaxLine/2)), action: verdict.Confirm},
		"more than 100 levels":        {call: bash(many("$(", 1<<19)), action: verdict.Confirm},
		"more than 10000 words":       {call: bash("echo " + many("{a,b}", 60)), action: verdict.Confirm},
		"expands to more than 64 M":   {call: bash("a=b;" + many("a=$a$a;", 60)), action: verdict.Confirm},
		"too-large-to-check":          {call: mcp(`"` + many("select 1;", 1<<20) + `drop table a"`), action: verdict.Confirm},
		"the limit is 4 M":            {policy: many("#", policy.MaxSize+1), action: verdict.Deny},
		"max depth":                   {policy: "rules: " + many("[", 1<<20), action: verdict.Deny},
		"when its aliases are filled": {policy: "_a: &a " + many("a", 10_000) + "\nmcp_deny: [" + many("*a,", 10_000) + "]", action: verdict.Deny},
		"more than 10000 spellings":   {policy: rule("match: {command: '" + many("{l,l}", 40) + "'}"), action: verdict.Deny},
		"cost limit":                  {policy: rule("when: '[command]" + many(".map(a, a+a)", 40) + " == []'"), action: verdict.Confirm},
		"ran for more than": {
			policy: "bash_deny: [{pattern: '(?=a)(a+)+$', reason: r}]", call: bash("echo " + many("a", 60) + "b"), action: verdict.Confirm,
		},
	} {
		t.Run(cause, func(t *testing.T) {
			w := newWorkshop(t)
			if c.policy != "" {
				gittest.WriteFile(t, w.root+"/.gitvow/policy.yaml", c.policy)
			}
			if c.call == "" {
				c.call = bash("ls")
			}
			cmd := w.hook(`{"hook_event_name":"PreToolUse","tool_name":` + c.call + "}")
			w.wantReply(cmd, c.action, cause)
			w.wantSmall(cmd)
		})
	}
}

func TestOversizedInputIsRefused(t *testing.T) {
	w := newWorkshop(t)
	for line, cause := range map[string]string{
		"gitvow-hook":        "limit of 64 MiB",
		"gitvow analyze sql": "larger than 64 MiB",
		"gitvow verify --base HEAD --approvals -": "larger than 16 MiB",
	} {
		cmd := w.shell("yes '                               ' | head -c 80000000 | " + line)
		out, err := cmd.CombinedOutput()
		if err == nil {
			t.Errorf("%s succeeded", line)
		}
		w.wantIn(string(out), cause)
		w.wantSmall(cmd)
	}
}

func TestLargeCallsAreJudgedToTheirEnd(t *testing.T) {
	w := newWorkshop(t)
	const megabyte = 1 << 20
	for _, start := range []string{
		"cat >notes <<'E'\n" + strings.Repeat("a line of text\n", megabyte/15) + "E",
		"echo " + strings.Repeat("an-argument ", megabyte/12),
		strings.Repeat("ls -la some/folder && ", megabyte/22) + "ls",
	} {
		cmd := w.hook(w.agent().Bash(start + "\ngit push --force"))
		w.wantReply(cmd, verdict.Deny, "git push --force")
		w.wantSmall(cmd)
	}
	write := w.hook(w.agent().Payload("PreToolUse", "Write", map[string]string{
		"file_path": w.root + "/auth/authz.go", "content": strings.Repeat("a line\n", 10*megabyte/7),
	}))
	w.wantReply(write, verdict.NoOpinion)
	w.wantSmall(write)
	w.wantIn(w.must("echo one >>auth/authz.go; gitvow decisions"), "edit auth/authz.go")
}

func TestLimitsPageHasTheRealFigures(t *testing.T) {
	page := strings.ReplaceAll(readTestdata(t, "../../docs/security.md"), ",000", "000")
	size := func(bytes int) string { return fmt.Sprint(bytes>>20, " MiB") }
	seconds := func(d time.Duration) string { return fmt.Sprint(d.Seconds(), " s") }
	for row, figure := range map[string]string{
		"Time for one hook call":           seconds(hook.Deadline),
		"Memory for one hook call":         size(hook.MaxMemory),
		"A hook's payload":                 size(hook.MaxPayload),
		"Values in a payload":              strconv.Itoa(hook.MaxValues),
		"Nesting of a payload":             strconv.Itoa(hook.MaxNesting),
		"A shell line":                     size(shell.MaxLine),
		"A script, a task runner":          size(shell.MaxScript),
		"Nesting of a shell line":          strconv.Itoa(shell.MaxDepth),
		"Commands in a line":               strconv.Itoa(shell.MaxCommands),
		"Words from one word's braces":     strconv.Itoa(shell.MaxBraces),
		"A policy file":                    size(policy.MaxSize),
		"Spellings from one glob's braces": strconv.Itoa(pattern.MaxAlternatives),
		"One backtracking search":          seconds(python.Timeout),
		"One condition":                    strconv.Itoa(condition.CostLimit),
		"One provider question":            seconds(providers.DefaultTimeout),
		"All questions about an edit":      seconds(providers.DefaultDeadline),
		"A file that providers":            size(providers.MaxFileSize),
		"A file on the card":               size(patch.MaxBytes) + " and " + strconv.Itoa(patch.MaxLines),
		"A reason in a trailer":            strconv.Itoa(trailer.MaxReason),
	} {
		_, rest, _ := strings.Cut(page, "\n| "+row)
		if _, cell, _ := strings.Cut(rest, "| "); !strings.HasPrefix(cell, figure+" ") {
			t.Errorf("docs/security.md should give %s for %q", figure, row)
		}
	}
}
