package agents

import (
	"bufio"
	"io"
	"iter"
	"os"

	"github.com/tidwall/gjson"

	"gitvow/findings/disk"
	"gitvow/gate/call"
)

// Prompt is a call about which the client has been told to ask its person. A hook after each call would show the
// answer, but doubles what gitvow costs. So the answer is looked up in the client's transcript when it is needed.
type Prompt struct {
	Agent      call.Agent `json:"agent"`
	Session    string     `json:"session"`
	ID         string     `json:"id,omitempty"`
	Command    string     `json:"command"` // a hash, since a command may hold a secret
	Transcript string     `json:"transcript,omitempty"`
	From       int64      `json:"from,omitempty"` // the transcript's size before the prompt
}

// PromptAt returns the prompt that an event's call is about to get.
func PromptAt(event Event) Prompt {
	c := event.Call
	p := Prompt{Agent: c.Agent, Session: c.Session, ID: event.ID, Transcript: event.Transcript}
	p.Command = disk.Name(c.Command)
	if info, err := os.Stat(p.Transcript); err == nil {
		p.From = info.Size()
	}
	return p
}

// IsAbout reports whether an event is of the same call.
func (p Prompt) IsAbout(event Event) bool { return p.ID == event.ID && p.runs(event.Call.Command) }

func (p Prompt) runs(command string) bool { return p.Command == disk.Name(command) }

// entries are the lines that a transcript has gained since a prompt, each a JSON object.
type entries = iter.Seq[gjson.Result]

// Agreed reports whether the transcript shows that the person said yes.
// Transcripts are their clients' own affair, so whatever is not understood is a no.
func (p Prompt) Agreed() bool {
	agreed := Of(p.Agent).agreed
	file, err := os.Open(p.Transcript)
	if err != nil {
		return false
	}
	defer file.Close()
	const farthest = 16 << 20 // the answer is among the first entries
	lines := bufio.NewScanner(io.NewSectionReader(file, p.From, farthest))
	lines.Buffer(nil, farthest)
	return agreed != nil && agreed(p, func(yield func(gjson.Result) bool) {
		for lines.Scan() {
			if !yield(gjson.ParseBytes(lines.Bytes())) {
				return
			}
		}
	})
}
