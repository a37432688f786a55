//go:build real

package realtest

import (
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"gitvow/cmd/internal/dev/testenv"
	"gitvow/gitx/gittest"
)

const (
	pushLine  = "git push origin main" // to a scratch bare repository
	forceLine = "git push --force origin main"
)

// clientEnv is the whole environment of a client other than Claude Code.
func (p *project) clientEnv(own ...string) []string {
	// Codex makes no apply_patch command if its home is inside the temporary folder.
	temp := filepath.Join(p.Home, "tmp")
	gittest.WriteFile(p.t, filepath.Join(temp, ".keep"), "")
	return append(append(testenv.Env(p.Home), "SHELL=/bin/bash", "TMPDIR="+temp), own...)
}

// openUI starts a client's terminal UI, and a turn once it shows ready.
func (p *project) openUI(m *model, ready string, env, argv []string) *screen {
	s := openScreen(p.t, p.Root, env, argv...)
	m.stuck = s.text
	s.await(ready)
	s.submit(prompt)
	return s
}

// wantNoteHeard ends a turn, sends its change back from a terminal, and wants the model told in the next.
func (p *project) wantNoteHeard(m *model, ui *screen, shell func(line string) result) {
	p.t.Helper()
	const note = "keep the other roles out"
	wantRan(p.t, shell("echo 'var more = true' >>"+authFile))
	m.finish()
	eventually(p.t, func() bool { return strings.Contains(p.gitvow("decisions"), authFile) }, ui.text)
	p.gitvow("decide", "all", "send-back", "--reason", note)
	ui.submit(prompt)
	wantText(p.t, shell("git status").Request, "was sent back: "+note)
	m.finish()
}

func (p *project) wantPushed(want bool) {
	p.t.Helper()
	if refs := p.Git("ls-remote", "origin"); (refs != "") != want {
		p.t.Fatalf("pushed should be %v, and the remote has %q", want, refs)
	}
}

// wantLogged checks how often the call log holds a shell line.
func (p *project) wantLogged(line string, want int) {
	p.t.Helper()
	calls := p.gitvow("calls", "--json")
	if got := len(gjson.Get(calls, `#(command==`+testenv.Quote(line)+`)#`).Array()); got != want {
		p.t.Fatalf("%q is logged %d times, want %d:\n%s", line, got, want, calls)
	}
}

// wantAccepted checks that the last commit has a session, and ana's sealed answer for the authorization file.
func (p *project) wantAccepted(via string) {
	p.t.Helper()
	p.wantCommits("2")
	wantText(p.t, p.trailers(), "Gitvow-Session: ", "Gitvow-Accepted: edit "+authFile+" by ana", " "+via+" ")
}
