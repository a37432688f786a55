package gate

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gitvow/gate/shell"
	"gitvow/gitx"
)

// maxSettings bounds a tool's file of settings, in bytes.
const maxSettings = 16 << 20

// targetOf says what a command acts on, in the words that a rule's "target"
// searches. It returns "" if that cannot be read.
func (j *judgement) targetOf(sub *subject) string {
	if sub.target == nil {
		sub.target = new(j.readTarget(sub))
	}
	return *sub.target
}

func (j *judgement) readTarget(sub *subject) string {
	command := sub.command
	if command.Remote || !spelledOut(command) {
		return ""
	}
	switch command.Program() {
	case "git":
		return j.pushTarget(sub)
	case "kubectl":
		return j.clusterTarget(command, "--context")
	case "helm":
		return j.clusterTarget(command, "--kube-context")
	case "terraform", "tofu":
		dir := cmp.Or(option(command, "-chdir"), ".")
		selected, _ := gitx.ReadRegular(below(command.Dir.Text, filepath.Join(dir, ".terraform", "environment")), maxSettings) // absent for the default workspace
		return "workspace=" + cmp.Or(variable(command, "TF_WORKSPACE"), strings.TrimSpace(selected), "default") + " dir=" + dir
	}
	return ""
}

func (j *judgement) pushTarget(sub *subject) string {
	git, ok := shell.Git(*sub.command)
	if !ok || git.Subcommand != "push" || sub.repo == nil {
		return ""
	}
	var operands []string
	for i := 0; i < len(git.Args); i++ {
		switch arg := git.Args[i].Text; {
		case arg == "--all" || arg == "--mirror" || arg == "--branches":
			return "" // no one branch
		case slices.Contains([]string{"-o", "--push-option", "--receive-pack", "--exec", "--repo"}, arg):
			i++
		case !strings.HasPrefix(arg, "-"):
			operands = append(operands, arg)
		}
	}
	operands = append(operands, "", "")
	remote, refspec := cmp.Or(operands[0], "origin"), strings.TrimPrefix(operands[1], "+")
	branch := strings.TrimPrefix(refspec[strings.LastIndex(refspec, ":")+1:], "refs/heads/")
	if branch == "" || branch == "HEAD" || branch == "@" {
		if branch = j.scene.Branch(); sub.policy != j.own() {
			branch = sub.repo.Branch()
		}
	}
	if branch == "" {
		return ""
	}
	return "remote=" + cmp.Or(sub.repo.RemoteURL(remote), remote) + " branch=" + branch
}

func (j *judgement) clusterTarget(command *shell.Command, contextOption string) string {
	context := option(command, contextOption)
	files := cmp.Or(option(command, "--kubeconfig"), variable(command, "KUBECONFIG"), filepath.Join(j.scene.Home, ".kube", "config"))
	for _, file := range filepath.SplitList(files) {
		if context == "" {
			context = currentContext(below(command.Dir.Text, file))
		}
	}
	if context == "" {
		return ""
	}
	if namespace := cmp.Or(option(command, "--namespace"), option(command, "-n")); namespace != "" {
		return "context=" + context + " namespace=" + namespace
	}
	return "context=" + context
}

// currentContext reads one top-level key of a kubeconfig, which is not worth a YAML parser in every hook call.
func currentContext(file string) string {
	content, _ := gitx.ReadRegular(file, maxSettings) // an unreadable one names no context
	for line := range strings.Lines(content) {
		if value, ok := strings.CutPrefix(line, "current-context:"); ok {
			value, _, _ = strings.Cut(value, " #")
			return strings.Trim(value, " \t\r\n\"'")
		}
	}
	return gjson.Get(content, "current-context").Str
}

// option returns the last value that a command gives an option, as "name value" or "name=value".
func option(command *shell.Command, name string) string {
	value := ""
	for i, arg := range command.Args {
		if arg.Text == "--" {
			break
		}
		if attached, ok := strings.CutPrefix(arg.Text, name+"="); ok {
			value = attached
		} else if arg.Text == name && i+1 < len(command.Args) {
			value = command.Args[i+1].Text
		}
	}
	return value
}

// variable returns the value that a command's environment gives a name.
func variable(command *shell.Command, name string) string {
	if value, set := command.Getenv(name); set {
		return value.Text
	}
	return os.Getenv(name)
}

// below makes a path absolute for a command that runs in dir.
func below(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
