package agents

import (
	"fmt"
	"testing"

	"github.com/tidwall/gjson"

	"gitvow/card/question"
	"gitvow/gate/call"
	"gitvow/gate/verdict"
)

// fromPlugin decodes what a plugin sends at its client's nth event.
func fromPlugin(t *testing.T, agent call.Agent, nth int, members string) (*Spec, Event) {
	t.Helper()
	return decode(t, agent, fmt.Sprintf(`{"hook_event_name":%q,"session_id":"s","cwd":"/p",%s}`,
		Of(agent).Events[nth].Name, members))
}

func TestPluginCalls(t *testing.T) {
	t.Setenv("HOME", "/home/ana")
	for _, test := range []struct {
		agent             call.Agent
		tool, input, want string
	}{
		{"opencode", "bash", `{"command":"ls"}`, `shell Bash ls`},
		{"opencode", "write", `{"filePath":"a","content":"x"}`, `edit Write a "" "x";`},
		{"opencode", "edit", `{"filePath":"a","oldString":"x","newString":"y"}`, `edit Edit a "x" "y";`},
		{"opencode", "apply_patch", `{"patchText":"*** Begin Patch\n*** Delete File: a"}`, `edit Edit a "" "";`},
		{"opencode", "grep", `{"pattern":"x"}`, `read Grep . "" "";`},
		{"opencode", "my_db_run_query", `{}`, `mcp mcp__my_db__run_query`},
		{"opencode", "new_run_query", `{}`, `mcp mcp__new__run_query`},
		{"opencode", "plan_exit", `{}`, `other plan_exit`},
		{"pi", "edit", `{"path":"a","edits":[{"oldText":"x","newText":"y"}]}`, `edit Edit a "x" "y";`},
		{"pi", "write", `{"path":"~/a","content":"x"}`, `edit Write /home/ana/a "" "x";`},
		{"pi", "ls", `{"path":"~"}`, `read Glob /home/ana "" "";`},
		{"pi", "mcp__db__query", `{}`, `mcp mcp__db__query`},
	} {
		_, event := fromPlugin(t, test.agent, 0,
			fmt.Sprintf(`"mcp_servers":["my","my.db"],"tool_name":%q,"tool_input":%s`, test.tool, test.input))
		if got, want := describe(event.Call), string(test.agent)+" "+test.want; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAFileURLIsNotTakenForAPathInPi(t *testing.T) {
	const payload = `{"cwd":"/p","tool_name":"read","tool_input":{"path":"file:///etc/a"}}`
	if _, err := piSpec.Decode("tool_call", payload, noEnv); err == nil {
		t.Error("it was read")
	}
}

func TestOnlyAPersonIsAskedInPi(t *testing.T) {
	for mode, want := range map[string]bool{"tui": true, "rpc": false, "print": false, "": false} {
		_, event := fromPlugin(t, "pi", 0, fmt.Sprintf(`"mode":%q,"tool_name":"x","tool_input":{}`, mode))
		if event.Abilities().Asks != want {
			t.Errorf("mode %q: want %v", mode, want)
		}
	}
}

func TestPluginDecisions(t *testing.T) {
	for agent, onConfirm := range map[call.Agent]string{"opencode": "deny", "pi": "ask"} {
		client, event := fromPlugin(t, agent, 0, `"tool_name":"bash","tool_input":{"command":"ls"}`)
		for action, want := range map[verdict.Action]string{
			verdict.NoOpinion: "run", verdict.Allow: "run", verdict.Confirm: onConfirm, verdict.Deny: "deny",
		} {
			out := client.Encode(event, Reply{Action: action}).Stdout
			if gjson.Get(out, "decision").Str != want || gjson.Get(out, "after").Bool() != (want == "ask") {
				t.Errorf("%s, %v: got %s", agent, action, out)
			}
		}
	}
}

func TestOpencodeTakesOnlyThePersonsAnswers(t *testing.T) {
	ours := question.Question{Header: "h", Text: "ours", Options: []question.Option{{Label: "A"}}}
	dialog := Dialog{Questions: []question.Question{ours}}
	const asked = `"tool_name":"question","tool_input":{"answers":[["model's"]],` +
		`"questions":[{"header":"h","question":%q,"options":[{"label":"A","description":""}]}]},"tool_response":%s`
	for members, want := range map[string]string{
		fmt.Sprintf(asked, "ours", `{"answers":[["A"]]}`):    "A",
		fmt.Sprintf(asked, "ours", `{}`):                     "",
		fmt.Sprintf(asked, "another", `{"answers":[["A"]]}`): "",
	} {
		_, event := fromPlugin(t, "opencode", 1, members)
		got := ""
		if responses, submitted := event.Responses(dialog); submitted {
			got = responses[0].Answer
		}
		if got != want {
			t.Errorf("got %q, want %q, from %s", got, want, members)
		}
	}
}
