//go:build real

package realtest

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"gitvow/cmd/internal/dev/testenv"
)

// host is an IDE of the worst kind: it allows every call without showing it. It
// shows questions only, and its person gives each the answer that the test has set.
type host struct {
	claude
	answer atomic.Value // string
}

func (p *project) claudeInHost() *host {
	h := &host{claude: claude{model: newModel(p.t, anthropic{})}}
	env, argv := p.claudeSetup(h.model, "-p", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json", "--permission-prompt-tool", "stdio")
	stdin, toClient := p.pipe()
	fromClient, stdout := p.pipe()
	p.launch(h.model, env, argv, stdin, stdout)
	fmt.Fprintf(toClient, `{"type":"user","message":{"role":"user","content":%q}}`+"\n", prompt)
	go h.serve(fromClient, toClient)
	return h
}

func (p *project) pipe() (r, w *os.File) {
	r, w, err := os.Pipe()
	if err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() { r.Close(); w.Close() })
	return r, w
}

func (h *host) serve(from io.Reader, to io.Writer) {
	lines := bufio.NewScanner(from)
	for lines.Buffer(nil, 1<<24); lines.Scan(); {
		message := gjson.Parse(lines.Text())
		if message.Get("request.subtype").Str != "can_use_tool" {
			continue
		}
		input := message.Get("request.input").Raw
		if answer, _ := h.answer.Load().(string); answer != "" && gjson.Get(input, "questions").Exists() {
			var answers []string
			for _, q := range gjson.Get(input, "questions.#.question").Array() {
				answers = append(answers, q.Raw+":"+testenv.Quote(answer))
			}
			input, _ = sjson.SetRaw(input, "answers", "{"+strings.Join(answers, ",")+"}")
		}
		fmt.Fprintf(to, `{"type":"control_response","response":{"subtype":"success","request_id":%s,"response":{"behavior":"allow","updatedInput":%s}}}`+"\n",
			message.Get("request_id").Raw, input)
	}
}

func (h *host) ask(answer string) result {
	h.t.Helper()
	h.answer.Store(answer)
	return h.call("AskUserQuestion", `{`+anyQuestion+`}`)
}

func TestClaudeInHost(t *testing.T) {
	p := newProject(t)
	p.gitvow("install", "--agent", "claude")
	h := p.claudeInHost()

	wantFailed(t, h.bash(pushLine), "gitvow asks first", "AskUserQuestion")
	h.ask("")
	wantFailed(t, h.bash(pushLine), "gitvow asks first")
	p.wantPushed(false)
	wantText(t, h.ask("Allow once").Text, pushLine)
	wantRan(t, h.bash(pushLine))
	p.wantPushed(true)

	h.editBoth(p)
	wantFailed(t, h.bash(commitLine), authFile, "AskUserQuestion")
	wantFailed(t, h.bash(commitLine), "AskUserQuestion")
	h.ask("Accept")
	wantRan(t, h.bash(commitLine))
	h.finish()
	p.wantAccepted("dialog")
}
