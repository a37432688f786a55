//go:build real

package realtest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"gitvow/cmd/internal/dev/testenv"
	"gitvow/gitx/gittest"
)

// These are read before a test clears the environment.
var codeServer, nodePath = os.Getenv("CODE_SERVER"), os.Getenv("NODE_PATH")

// The parts of VS Code's window.
const (
	chatPane    = ".part.auxiliarybar"
	chatInput   = chatPane + " .interactive-input-editor"
	modelPicker = chatPane + ` [aria-label^="Models"], ` + chatPane + ` [aria-label^="Pick Model"]`
	menuRow     = ".action-widget .monaco-list-row"
	chatPrompt  = chatPane + " .chat-confirmation-widget2"
	chatDialog  = chatPane + " .chat-question-carousel-container"
)

// vscode is VS Code's chat, with a scripted model behind it and a person in front.
type vscode struct {
	*model
	ui *browser
}

// allowAll lets every call run unasked, so that only gitvow can cause a prompt.
const allowAll = `"chat.permissions.default": "autoApprove"`

const ownQuestion = `{"questions":[{"header":"h","question":"May I?"}]}`

const vscodeSettings = `{
	"chat.disableAIFeatures": false, "chat.useClaudeHooks": true, "workbench.startupEditor": "none",
	"chat.agent.maxRequests": 100, "workbench.reduceMotion": "on",
	"extensions.autoCheckUpdates": false, "telemetry.telemetryLevel": "off", "git.enabled": false,
	"workbench.editor.useModal": "off", %s
}`

const vscodeModels = `[{"name": "Scripted", "vendor": "customendpoint", "apiType": "chat-completions", "models": [{
	"id": "m", "name": "ScriptedModel", "url": %q, "toolCalling": true, "vision": false,
	"maxInputTokens": 900000, "maxOutputTokens": 8000}]}]`

// openVSCode starts a turn in the project.
func (p *project) openVSCode(setting string) vscode {
	user := filepath.Join(p.Home, ".local/share/code-server/User")
	c := vscode{model: newModel(p.t, completions{})}
	gittest.WriteFile(p.t, filepath.Join(user, "settings.json"), fmt.Sprintf(vscodeSettings, setting))
	gittest.WriteFile(p.t, filepath.Join(user, "chatLanguageModels.json"),
		fmt.Sprintf(vscodeModels, c.URL+"/v1/chat/completions"))
	c.ui = openBrowser(p.t, p.serveVSCode(c.URL)+"?folder="+p.Root)
	c.stuck = func() string { return c.ui.do("text", "body") }
	c.pickModel()
	c.submit()
	return c
}

// serveVSCode returns the server's address. Whatever it would send to the internet goes to proxy, and fails.
func (p *project) serveVSCode(proxy string) (url string) {
	log, err := os.Create(filepath.Join(p.t.ArtifactDir(), "server.log"))
	if err != nil {
		p.t.Fatal(err)
	}
	defer log.Close()
	cmd := exec.Command(program(p.t, filepath.Join(codeServer, "node/bin/node")), filepath.Join(codeServer, "package"),
		"--auth", "none", "--bind-addr", "127.0.0.1:0",
		"--disable-telemetry", "--disable-update-check", "--disable-workspace-trust")
	cmd.Env = p.clientEnv("EXTENSIONS_GALLERY={}", "HTTPS_PROXY="+proxy, "NO_PROXY=127.0.0.1")
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = p.Root, log, log, &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // its process group; it may have ended already
		_ = cmd.Wait()
		awaitHooks(p.Root)
	})
	said := func() string {
		text, _ := os.ReadFile(log.Name())
		return string(text)
	}
	eventually(p.t, func() bool {
		url = regexp.MustCompile(`http://127.0.0.1:\d+/`).FindString(said())
		return url != ""
	}, said)
	return url
}

// pickModel goes through "Manage Models", since the default model wants an account.
func (c vscode) pickModel() {
	c.ui.await(modelPicker)
	c.ui.until(func() bool {
		switch {
		case c.ui.shows(modelPicker, "ScriptedModel"):
			c.ui.do("press", "Escape")
			return !c.ui.shows(menuRow)
		case c.ui.shows(menuRow, "ScriptedModel"):
			c.ui.do("tap", menuRow+`:has-text("ScriptedModel")`)
		case c.ui.shows(menuRow, "Manage Models"):
			c.ui.do("tap", menuRow+`:has-text("Manage Models")`)
		default:
			c.ui.do("press", "Escape")
			c.ui.do("tap", modelPicker)
		}
		return false
	}, "the scripted model")
}

// submit repeats each step until it shows, since a menu or an editor that opens late takes the focus.
func (c vscode) submit() {
	for _, step := range []struct {
		action, text string
		showsPrompt  bool
	}{{"insert", prompt, true}, {"press", "Enter", false}} {
		c.ui.until(func() bool {
			if c.ui.shows(chatInput, prompt) == step.showsPrompt {
				return true
			}
			if c.ui.shows(menuRow) {
				c.ui.do("press", "Escape")
			}
			c.ui.do("tap", chatInput)
			c.ui.do(step.action, step.text)
			return false
		}, "the prompt to be sent")
	}
}

func terminalInput(line string) string {
	return `{"command":` + testenv.Quote(line) + `,"explanation":"Run it","goal":"Run it","mode":"sync"}`
}

func (c vscode) shell(line string) string {
	c.t.Helper()
	return c.call("run_in_terminal", terminalInput(line)).Text
}

// answer presses a button of the prompt, and waits for the call to end.
func (c vscode) answer(button string) {
	c.t.Helper()
	c.ui.do("click", chatPrompt+` .monaco-button:text-is("`+button+`")`)
	c.wait()
}

// editAuth waits for the editor to save the file, too.
func (c vscode) editAuth(p *project) {
	c.t.Helper()
	c.call("replace_string_in_file", `{"filePath":`+testenv.Quote(p.Abs(authFile))+
		`,"oldString":"\"admin\"","newString":"\"support\" || *a* == __b__"}`)
	eventually(c.t, func() bool { return strings.Contains(p.Git("diff"), "support") }, c.stuck)
}

func TestVSCode(t *testing.T) {
	p := newProject(t)
	p.gitvow("install", "--agent", "vscode", "--agent", "claude")
	c := p.openVSCode(allowAll)

	wantText(t, c.shell(forceLine), "gitvow denied this")
	p.wantLogged(forceLine, 1)

	c.start("run_in_terminal", terminalInput(pushLine))
	c.ui.await(chatPrompt, "gitvow asks first", "`git switch -c my-change`")
	c.ui.picture("prompt")
	p.wantPushed(false)
	c.answer("Allow")
	p.wantPushed(true)
	p.wantLogged(pushLine, 1)

	c.shell("cd .git")
	wantText(t, c.shell("pwd"), "/.git")
	wantText(t, c.shell("touch gitvow/x"), "gitvow-state")
	c.shell("cd ..")
	task := `{"label":"x","type":"shell","command":"git","args":["push","--force"]}`
	inTask := c.call("create_and_run_task", `{"workspaceFolder":`+testenv.Quote(p.Root)+`,"task":`+task+`}`)
	wantText(t, inTask.Text, "gitvow denied this")

	c.editAuth(p)
	wantText(t, c.shell(commitLine), authFile, "vscode_askQuestions")
	wantText(t, c.shell(commitLine), "vscode_askQuestions")

	c.start("vscode_askQuestions", ownQuestion)
	c.ui.await(chatDialog, authFile)
	c.ui.do("click", chatDialog+` [aria-label^="Skip"]`) // which must not count as the selected option
	wantText(t, c.wait().Text, `"skipped":true`)
	wantText(t, c.shell(commitLine), "vscode_askQuestions")
	c.start("vscode_askQuestions", ownQuestion)
	c.ui.await(chatDialog, "Send back", "Accept", authFile, "*a* == __b__")
	c.ui.picture("card")
	c.ui.do("click", chatDialog+` [role=option]:has-text("Accept") >> nth=0`)
	wantText(t, c.wait().Text, "run the stopped commit or call again")
	c.shell(commitLine)
	p.wantAccepted("dialog")
	c.finish()
}

// Without its args, a handler that names gitvow is a bare "gitvow". Autopilot answers questions by itself.
func TestVSCodeWithClaudesFile(t *testing.T) {
	p := newProject(t)
	p.Write(".claude/settings.local.json", "{}\n")
	p.Commit("Share the settings")
	// VS Code takes its PATH from a login shell.
	gittest.WriteFile(t, filepath.Join(p.Home, ".profile"), "PATH="+filepath.Dir(testenv.Bin("gitvow"))+":$PATH\n")
	p.gitvow("install", "--agent", "claude", "--yes")
	wantText(t, p.Git("diff"), `"command": "gitvow",`)
	p.Git("update-index", "--assume-unchanged", ".claude/settings.local.json")
	c := p.openVSCode(`"chat.permissions.default": "autopilot"`)
	wantText(t, c.shell(forceLine), "gitvow denied this")

	c.start("run_in_terminal", terminalInput(pushLine))
	c.ui.await(chatPrompt, "gitvow asks first")
	c.answer("Skip")
	p.wantPushed(false)

	c.editAuth(p)
	wantText(t, c.shell(commitLine), "vscode_askQuestions")
	wantText(t, c.call("vscode_askQuestions", ownQuestion).Text, "gitvow 1", "Work autonomously")
	wantText(t, c.shell(commitLine), "vscode_askQuestions")
	c.finish()
	p.wantCommits("2")
}
