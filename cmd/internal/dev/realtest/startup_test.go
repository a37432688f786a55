//go:build real

package realtest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/dev/testenv"
	"gitvow/findings/disk"
	"gitvow/gitx/gittest"
)

// deniedLine is refused, and would do no harm.
const deniedLine = "touch ~/.gitvow/probe"

// talkativeShells makes every start-up file print a line, and returns the variables that have Bash read one.
func (p *project) talkativeShells() []string {
	for _, name := range []string{".zshenv", ".bashrc"} {
		gittest.WriteFile(p.t, filepath.Join(p.Home, name), "echo Welcome back\n")
	}
	return []string{"BASH_ENV=" + filepath.Join(p.Home, ".bashrc")}
}

// withEtc returns a command line under which /etc holds only the account, whose shell is zsh, and some files.
func (p *project) withEtc(files map[string]string, argv ...string) []string {
	p.t.Helper()
	etc := filepath.Join(p.Home, "etc")
	account := fmt.Sprintf("ana:x:%d:%d::%s:%s\n", os.Getuid(), os.Getgid(), p.Home, program(p.t, "zsh"))
	gittest.WriteFile(p.t, filepath.Join(etc, "passwd"), account)
	for name, content := range files {
		gittest.WriteFile(p.t, filepath.Join(etc, name), content)
	}
	const certificates = "/etc/ssl/certs" // Copilot does not start without any
	return append([]string{
		bubblewrap(p.t), "--dev-bind", "/", "/", "--bind", etc, "/etc", "--ro-bind", certificates, certificates,
	}, argv...)
}

func bubblewrap(t testing.TB) string {
	t.Helper()
	path := program(t, "bwrap")
	if out, err := exec.Command(path, "--dev-bind", "/", "/", "true").CombinedOutput(); err != nil {
		t.Skipf("this machine allows no namespaces: %s", out)
	}
	return path
}

// run returns a program's output, and whether it succeeded.
func (p *project) run(env []string, argv ...string) (string, bool) {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = p.Root, env
	out, err := cmd.CombinedOutput()
	return string(out), err == nil
}

func (p *project) wantDenied(got result) {
	p.t.Helper()
	wantFailed(p.t, got, "gitvow denied this")
	if strings.Contains(got.Text, agents.NotRun) || p.deniedLineRan() {
		p.t.Fatalf("not a clean refusal:\n%s", got.Text)
	}
}

func (p *project) deniedLineRan() bool { return disk.Exists(filepath.Join(p.Home, ".gitvow", "probe")) }

// Codex takes the shell from the account, not from SHELL.
func TestCodexUnderATalkativeZsh(t *testing.T) {
	p := newProject(t)
	p.talkativeShells()
	c, env, argv := p.codexSetup("gpt-5.5", "exec", "-s", "danger-full-access", prompt)
	p.background(c.model, env, p.withEtc(nil, argv...), "")
	p.wantDenied(c.shell(deniedLine))
	wantFailed(t, c.shell(pushLine), "gitvow asks first")
	p.wantPushed(false)
	wantText(t, c.shell("git status").Text, "Welcome back", "On branch")
	c.finish()

	said, _ := p.run(env, p.withEtc(nil, testenv.Bin("gitvow"), "status")...)
	wantText(t, said, "✓ Codex: the hook blocks", "last call", `! Codex: your shell prints "Welcome back"`)
}

func TestGeminiUnderATalkativeBash(t *testing.T) {
	p := newProject(t)
	g, env, argv := p.geminiSetup("--yolo", "-p", prompt)
	p.background(g.model, append(env, p.talkativeShells()...), argv, "")
	p.wantDenied(g.shell(deniedLine))
	wantFailed(t, g.shell(pushLine), "gitvow asks first")
	g.finish()
	p.wantPushed(false)
}

func TestCopilotUnderATalkativeBash(t *testing.T) {
	p := newProject(t)
	c, env, argv := p.copilotSetup([]string{"copilot"}, "-p", prompt)
	p.background(c.model, append(env, p.talkativeShells()...), argv, "")
	p.wantDenied(c.shell(deniedLine))
	wantFailed(t, c.shell(pushLine), "gitvow asks first")
	c.finish()
	p.wantPushed(false)
}
