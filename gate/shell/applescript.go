package shell

import (
	"strconv"
	"strings"

	"gitvow/gate/argv"
)

// appleScript follows the shell lines that osascript runs by "do shell script", or has a terminal run by "do script".
func (r *reader) appleScript(in *invocation) {
	o := argv.Leading(in.args(), "-e -l -s")
	code := Join(o.Values("-e"), "\n")
	if !o.Has("-e") {
		code = in.frame.stdin.Word
	}
	for line := range strings.Lines(code.Text) {
		_, rest, _ := strings.Cut(strings.Replace(line, "do shell script ", "do script ", 1), "do script ")
		rest = strings.TrimLeft(rest, "( ")
		written, err := strconv.QuotedPrefix(rest)
		if err != nil {
			continue
		}
		text, _ := strconv.Unquote(written) // QuotedPrefix has checked it
		if strings.HasPrefix(strings.TrimSpace(rest[len(written):]), "&") {
			text += "$REST"
		}
		if strings.Contains(rest[len(written):], "with administrator privileges") {
			r.start(in, []argv.Word{{Text: "sudo"}, {Text: "sh"}, {Text: "-c"}, code.With(text)})
		} else {
			r.shellCode(in, code.With(text))
		}
	}
	r.emitted(in).Wrapper = false
}
