//go:build real

package realtest

import (
	"os"
	"testing"
)

func (p *project) wantFile(rel, want string) {
	p.t.Helper()
	if got, err := os.ReadFile(p.Abs(rel)); err != nil || string(got) != want {
		p.t.Fatalf("%s holds %q, %v; want %q", rel, got, err, want)
	}
}

func (p *project) wantGone(rel string) {
	p.t.Helper()
	if _, err := os.Lstat(p.Abs(rel)); err == nil {
		p.t.Fatalf("%s is still there", rel)
	}
}

func TestClaudeDeletesADraftAndUndoRestoresIt(t *testing.T) {
	const draft, text = "drafts/chapter-1.md", "It was a dark and stormy night.\n"
	p := newProject(t)
	p.Write(draft, text)
	p.gitvow("install", "--agent", "claude")
	c := p.claudeUI()

	// Nobody presses a key here.
	wantRan(t, c.bash("rm -rf drafts"))
	p.wantGone(draft)
	c.finish()
	c.screen.await("deleted or overwrote your", draft, "'gitvow undo'")

	wantText(t, p.gitvow("undo", "drafts"), "Restored "+draft)
	p.wantFile(draft, text)
}

// ExitWorktree deletes the worktree's branch along with its files.
func TestClaudeDiscardsAWorktreeAndUndoRestoresIt(t *testing.T) {
	const notes = ".claude/worktrees/wt/notes.md"
	p := newProject(t)
	p.gitvow("install", "--agent", "claude")
	c := p.claudeUI()
	wantRan(t, c.call("EnterWorktree", `{"name":"wt"}`))
	wantRan(t, c.bash("echo idea > idea.md && git add idea.md && git commit -qm 'Try an idea' && echo later > notes.md"))

	c.start("ExitWorktree", `{"action":"remove","discard_changes":true}`)
	c.screen.await("gitvow asks first")
	c.screen.press("1")
	wantRan(t, c.wait())
	p.wantGone(notes)
	c.finish()

	wantText(t, p.gitvow("undo", notes, "worktree-wt"), "Restored branch worktree-wt")
	p.wantFile(notes, "later\n")
	wantText(t, p.Git("show", "worktree-wt:idea.md"), "idea")
}
