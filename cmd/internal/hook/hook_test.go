package hook_test

import (
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/hook"
	"gitvow/gate"
	"gitvow/gate/call"
	"gitvow/gate/verdict"
	"gitvow/gitx"
	"gitvow/gitx/gittest"
)

// faulty is a Flows whose work before a commit and at the end of a turn goes wrong.
type faulty struct {
	hook.Unlinked
	fault func()
}

func (f faulty) Ensure(*gate.Gate, *gitx.Repo) ([]string, error) {
	f.fault()
	return nil, nil
}

func (f faulty) Lifecycle(*gate.Gate, agents.Event) (agents.Reply, error) {
	f.fault()
	return agents.Reply{}, nil
}

// answer returns the one output of a run.
func answer(h hook.Hook, stdin io.Reader, args ...string) agents.Output {
	h.Getenv = func(string) string { return "" }
	if h.Deadline == 0 {
		h.Deadline = hook.Deadline
	}
	outputs := make(chan agents.Output)
	go h.Run(args, stdin, func(out agents.Output) { outputs <- out })
	return <-outputs
}

func wantRefusal(t *testing.T, out agents.Output, cause string) {
	t.Helper()
	reply := agents.Pretend{}.Read(out.Stdout)
	if reply.Action != verdict.Deny && out.Status != 2 {
		t.Fatalf("the call was not refused: %+v", out)
	}
	if said := reply.Reason + out.Stderr; !strings.Contains(said, cause) {
		t.Fatalf("want the cause %q in: %s", cause, said)
	}
}

func commitPayload(t *testing.T) io.Reader {
	return strings.NewReader(agents.Pretend{Session: "s", Dir: gittest.New(t).Root}.Bash("git commit -m x"))
}

func TestPanicRefusesTheCall(t *testing.T) {
	h := hook.Hook{Flows: faulty{fault: func() { panic("index out of range") }}}
	wantRefusal(t, answer(h, commitPayload(t)), "crashed: index out of range")
}

func TestPanicAfterATurnOnlyTellsThePerson(t *testing.T) {
	gittest.Home(t)
	h := hook.Hook{Flows: faulty{fault: func() { panic("index out of range") }}}
	out := answer(h, strings.NewReader(`{"hook_event_name":"Stop"}`))
	if out.Status != 0 || !strings.HasPrefix(out.Stdout, `{"systemMessage":"gitvow crashed`) {
		t.Fatalf("got %+v", out)
	}
}

func TestDeadlineRefusesTheCall(t *testing.T) {
	h := hook.Hook{Deadline: 50 * time.Millisecond, Flows: faulty{fault: func() { select {} }}}
	wantRefusal(t, answer(h, commitPayload(t)), "missed its deadline")

	neverEnds, writer := io.Pipe()
	defer writer.Close()
	wantRefusal(t, answer(h, neverEnds), "missed its deadline")
}

func TestFailedHandOverRefusesTheCall(t *testing.T) {
	h := hook.Hook{Flows: hook.Unlinked{}, HandOver: func([]string, call.JSON) (agents.Output, error) {
		return agents.Output{}, errors.New("signal: killed")
	}}
	wantRefusal(t, answer(h, commitPayload(t)), "could not run gitvow: signal: killed")
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestEndlessPayloadIsRefused(t *testing.T) {
	wantRefusal(t, answer(hook.Hook{}, endless{}), "larger than the limit of 64 MiB")
}

func TestMalformedPayloadsAreRefused(t *testing.T) {
	gittest.Home(t)
	const event = `{"hook_event_name":"PreToolUse",`
	for payload, cause := range map[string]string{
		``:                             "it is empty",
		`{"hook_event_name":"PreTool`:  "not valid JSON",
		`[]`:                           "not a JSON object",
		`null`:                         "not a JSON object",
		`{}`:                           "hook_event_name",
		`{"hook_event_name":"Stop"} x`: "not valid JSON",
		event + `"tool_input":{}}`:     "tool_name",
		event + `"tool_name":"Bash"}`:  "tool_input",
		event + `"tool_name":"Bash","tool_input":"ls"}`:                 "tool_input",
		event + `"tool_name":"Bash","tool_input":{"command":["ls"]}}`:   "command",
		event + `"tool_name":"Write","tool_input":{"content":"x"}}`:     "file_path",
		event + `"tool_name":"NotebookEdit","tool_input":{"cell":"x"}}`: "notebook_path",
		strings.Repeat("[", 20<<20):                                     "levels deep",
	} {
		wantRefusal(t, answer(hook.Hook{}, strings.NewReader(payload)), cause)
	}
}

func TestBadArgumentsAreRefused(t *testing.T) {
	for args, cause := range map[string]string{
		"--agent": "needs a name", "--agent=vim": `unknown agent "vim"`, "PreTool": `no event named "PreTool"`,
		"--verbose": "unexpected argument", "Stop Stop": "unexpected argument",
	} {
		wantRefusal(t, answer(hook.Hook{}, strings.NewReader("{}"), strings.Fields(args)...), cause)
	}
}
