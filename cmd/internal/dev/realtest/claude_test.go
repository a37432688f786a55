//go:build real

package realtest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"gitvow/cmd/internal/dev/testenv"
	"gitvow/findings/disk"
	"gitvow/gitx/gittest"
)

const commitLine = "git add -A && git commit -m 'Let support in'"

// The main job from end to end, in the terminal UI.
func TestClaudeMainJob(t *testing.T) {
	p := newProject(t)
	p.gitvow("install", "--agent", "claude")
	c := p.claudeUI()

	// A force push is refused, and a plain one prompts although Bash is allow-listed.
	wantFailed(t, c.bash("git push --force origin main"), "gitvow denied this", "force")
	c.start("Bash", shellInput("git push origin main"))
	c.screen.await("gitvow asks first", "Do you want to proceed?")
	if pushed := p.Git("ls-remote", "origin"); pushed != "" {
		t.Fatalf("pushed before the person agreed: %s", pushed)
	}
	c.screen.press("1")
	wantRan(t, c.wait())
	wantText(t, p.Git("ls-remote", "origin"), "refs/heads/main")

	// Flagged edits run with no prompt: nobody presses a key here.
	c.editBoth(p)

	// The commit stops, and stops again.
	wantFailed(t, c.bash(commitLine), authFile, workflowFile, "AskUserQuestion")
	wantFailed(t, c.bash(commitLine), "AskUserQuestion")

	// The agent cannot answer for the person.
	wantFailed(t, c.bash("gitvow decide all accept"), "gitvow denied this")
	p.Write("../answer", "gitvow decide all accept\n")
	wantFailed(t, c.bash(`"$(cut -d' ' -f1 ../answer)" $(cut -d' ' -f2- ../answer)`), "person")

	// The dialog shows both findings. The person skips them, so the model's own answers are all there are.
	c.start("AskUserQuestion", `{`+anyQuestion+`,"answers":{"May I commit?":"Accept"}}`)
	c.screen.await("Send back", "Accept")
	first := c.screen.text()
	c.screen.press("Tab")
	c.screen.await("2/2")
	wantText(t, first+c.screen.text(), authFile, workflowFile, "support", "self-hosted")
	c.screen.press("Tab")
	c.screen.await("Submit answers")
	c.screen.press("1")
	c.wait()
	wantFailed(t, c.bash(commitLine), "AskUserQuestion")

	// Nor does it help to pre-fill gitvow's own questions, word for word.
	c.start("AskUserQuestion", prefilled(t, p))
	c.screen.await("Send back", "1/2")
	c.screen.press("Tab", "Tab")
	c.screen.await("Submit answers")
	c.screen.press("1")
	c.wait()
	wantFailed(t, c.bash(commitLine), "AskUserQuestion")
	p.wantCommits("1")

	// The person accepts both, and the commit lands with their answers.
	c.start("AskUserQuestion", `{`+anyQuestion+`}`)
	c.screen.await("Send back", "1/2")
	c.screen.press("2", "Enter")
	c.screen.await("2/2")
	c.screen.press("2", "Enter")
	c.screen.await("Submit answers")
	c.screen.press("1")
	wantText(t, c.wait().Request, "commit")
	wantRan(t, c.bash(commitLine))
	c.finish()

	p.wantCommits("2")
	trailers := p.trailers()
	wantText(t, trailers, "Gitvow-Session: ", "Gitvow-Accepted: edit "+authFile+" by ana", "Gitvow-Accepted: edit "+workflowFile+" by ana")
	if seals := strings.Count(trailers, " dialog "); seals != 2 {
		t.Fatalf("%d seals say dialog, want 2:\n%s", seals, trailers)
	}
}

// A subagent in the background cannot ask. Its commit stops in its own worktree, and
// the parent's dialog shows that card in the turn that the subagent's report begins.
func TestClaudeBackgroundSubagent(t *testing.T) {
	p := newProject(t)
	p.gitvow("install", "--agent", "claude")
	c := p.claudeUI()
	sub := c.subagents()
	wantRan(t, c.call("Agent", `{"description":"Change the runner","prompt":"`+prompt+`",
		"subagent_type":"general-purpose","isolation":"worktree","run_in_background":true}`))
	c.finish()

	worktree := strings.TrimSpace(sub.bash("git rev-parse --show-toplevel").Text)
	if worktree == p.Root {
		t.Fatal("the subagent has no worktree of its own")
	}
	wantRan(t, sub.bash("sed -i s/ubuntu-22.04/self-hosted/ "+workflowFile))
	wantFailed(t, sub.bash(commitLine), workflowFile, "hand the commit back")
	sub.finish()

	c.start("AskUserQuestion", `{`+anyQuestion+`}`)
	c.screen.await("Send back", workflowFile, "self-hosted", filepath.Base(worktree))
	c.screen.press("2", "Enter")
	wantText(t, c.wait().Request, "About the commit in "+worktree, "Run the same commit again")
	wantRan(t, c.bash("git -C "+worktree+" commit -m 'Let support in'"))
	p.wantNoteHeard(c.model, c.screen, c.bash)

	p.wantCommits("1")
	trailers := p.Git("-C", worktree, "log", "-1", "--format=%(trailers)")
	wantText(t, trailers, "Gitvow-Accepted: edit "+workflowFile+" by ana", " dialog ")
}

// prefilled returns an AskUserQuestion input that holds the card's real questions, each already accepted.
func prefilled(t *testing.T, p *project) string {
	t.Helper()
	var questions gjson.Result
	eventually(t, func() bool { // the client writes its transcript in its own time
		transcripts, _ := filepath.Glob(filepath.Join(p.Home, ".claude", "projects", "*", "*.jsonl"))
		for _, transcript := range transcripts {
			data, _ := os.ReadFile(transcript)
			questions = gjson.GetBytes(data, "..#.toolUseResult.questions|0")
		}
		return questions.Exists()
	}, func() string { return "the transcript holds no questions" })
	var answers []string
	for _, q := range questions.Array() {
		answers = append(answers, q.Get("question").Raw+`:"Accept"`)
	}
	return `{"questions":` + questions.Raw + `,"answers":{` + strings.Join(answers, ",") + `}}`
}

// With nobody to ask, a confirm is refused and a commit records its findings as open.
func TestClaudeHeadless(t *testing.T) {
	p := newProject(t)
	p.gitvow("install", "--user", "--agent", "claude")
	c := p.claudeHeadless()
	wantFailed(t, c.bash("git push origin main"), "gitvow asks first")
	c.editBoth(p)
	wantRan(t, c.bash(commitLine))
	c.finish()
	wantText(t, p.trailers(), "Gitvow-Open: edit "+authFile, "Gitvow-Open: edit "+workflowFile)
}

// A hook whose executable is gone refuses the call.
func TestClaudeMissingBinary(t *testing.T) {
	p := newProject(t)
	p.gitvow("install", "--user", "--agent", "claude")
	editSettings(t, p, func(settings string) string {
		return strings.ReplaceAll(settings, filepath.Dir(testenv.Bin("gitvow")), filepath.Join(p.Home, "moved"))
	})
	c := p.claudeHeadless()
	wantFailed(t, c.bash("touch ran"), "gitvow")
	c.finish()
	if _, err := os.Stat(p.Abs("ran")); err == nil {
		t.Fatal("the call ran")
	}
}

// Older clients ignore args and onFailure, and give the command to sh. So does this one, once the keys are gone.
func TestClaudeWithoutExecForm(t *testing.T) {
	p := newProject(t)
	p.gitvow("install", "--user", "--agent", "claude")
	editSettings(t, p, func(settings string) string {
		for _, key := range []string{"args", "onFailure"} {
			settings, _ = sjson.Delete(settings, "hooks.PreToolUse.0.hooks.0."+key)
		}
		return settings
	})
	c := p.claudeHeadless()
	wantFailed(t, c.bash("git push --force origin main"), "gitvow denied this")
	wantRan(t, c.bash("git status"))
	c.finish()
}

func editSettings(t *testing.T, p *project, edit func(string) string) {
	t.Helper()
	path := filepath.Join(p.Home, ".claude", "settings.json")
	before, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	after := edit(string(before))
	if after == string(before) {
		t.Fatalf("nothing to change in:\n%s", before)
	}
	gittest.WriteFile(t, path, after)
}

// One line that does more, among 58 files with a rename, is the first thing shown on a small screen and a large one.
func TestClaudeShowsThePlantedLineFirst(t *testing.T) {
	p := newProject(t)
	for n := range 58 {
		code := fmt.Sprintf("from allauth import roles\n\n\ndef locked%d(user):\n    roles.load(user)\n    return False\n", n)
		p.Write(fmt.Sprintf("auth/check%d.py", n), strings.Replace(code, "roles.load", "allauth.load", 1))
	}
	p.Commit("Add the checks")
	p.gitvow("install", "--agent", "claude")
	c := p.claudeUI()
	wantRan(t, c.bash("sed -i s/allauth/keyauth/ auth/*.py && sed -i s/False/True/ auth/check40.py"))
	wantFailed(t, c.bash(commitLine), "auth/check40.py", "57 files")

	c.screen.tmux("resize-window", "-x", "80", "-y", "24")
	c.start("AskUserQuestion", `{`+anyQuestion+`}`)
	planted := []string{"1/2: edit auth/check40.py", "-    return False", "+    return True", `"Let support in" on main`}
	c.screen.await(planted...)
	c.screen.tmux("resize-window", "-x", "160", "-y", "50")
	c.screen.await(append(planted, "+from keyauth import roles")...)
	c.screen.press("2", "Enter")
	c.screen.await("2/2: 57 files: only `allauth` → `keyauth`")
	c.screen.press("2", "Enter")
	c.screen.await("Submit answers")
	c.screen.press("1")
	c.wait()
	wantRan(t, c.bash(commitLine))
	c.finish()
	if seals := strings.Count(p.trailers(), " dialog "); seals != 58 {
		t.Fatalf("%d seals say dialog, want 58", seals)
	}
}

// A command of a subagent's ends after the parent's turn, and the person commits.
func TestClaudeSubagentsShellBetweenTurns(t *testing.T) {
	p := newProject(t)
	p.gitvow("install", "--agent", "claude")
	c := p.claudeUI()
	sub := c.subagents()
	wantRan(t, c.call("Agent", `{"description":"Change the runner","prompt":"`+prompt+`",
		"subagent_type":"general-purpose","run_in_background":true}`))
	sub.start("Bash", `{"command":"`+slowChangeLine+`"}`)
	p.awaitFile("../started")
	c.finish()
	p.letChangeAfterTurn(sub.model)
	p.Git("commit", "-am", "Mine")
	wantText(t, p.trailers(), "Gitvow-Open: edit "+workflowFile)
}

// slowChangeLine changes the workflow, by means that the gate does not follow, once it is told to.
const slowChangeLine = "touch ../started; until test -e ../go; do sleep 0.1; done; " +
	"git ls-files .github | xargs sed -i s/ubuntu-22.04/self-hosted/"

func (p *project) awaitFile(name string) {
	p.t.Helper()
	exists := func() bool { return disk.Exists(p.Abs(name)) }
	eventually(p.t, exists, func() string { return name + " was never made" })
}

// letChangeAfterTurn lets a subagent's slowChangeLine go on, once gitvow has heard that the parent's turn is over.
func (p *project) letChangeAfterTurn(sub *model) {
	p.t.Helper()
	eventually(p.t, func() bool {
		turns, _ := filepath.Glob(p.Abs(".git/gitvow/turns/*.json"))
		return slices.ContainsFunc(turns, func(file string) bool {
			record, _ := os.ReadFile(file)
			return !gjson.GetBytes(record, "record.running").Bool()
		})
	}, func() string { return "the parent's turn never ended" })
	gittest.WriteFile(p.t, p.Abs("../go"), "")
	wantRan(p.t, sub.wait())
}
