package scene

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"gitvow/gate/argv"
	"gitvow/gate/shell"
	"gitvow/gitx"
)

// MaxSettings bounds a tool's file of settings, in bytes.
const MaxSettings = 16 << 20

// Cluster returns where kubectl or helm is pointed, by its arguments, its environment and its kubeconfig.
func (s *Scene) Cluster(command *shell.Command) argv.Cluster {
	cluster := argv.ClusterOf(command.Program(), command.Args[1:])
	if command.Program() == "helm" {
		cluster.Context = cmp.Or(cluster.Context, Variable(command, "HELM_KUBECONTEXT"))
		cluster.Namespace = cmp.Or(cluster.Namespace, Variable(command, "HELM_NAMESPACE"))
	}
	files := cmp.Or(cluster.Kubeconfig, Variable(command, "KUBECONFIG"), filepath.Join(s.Home, ".kube", "config"))
	for _, file := range filepath.SplitList(files) {
		if cluster.Context == "" {
			cluster.Context = currentContext(command.Abs(argv.Word{Text: file}).Text)
		}
	}
	return cluster
}

// currentContext reads one top-level key of a kubeconfig, which is not worth a YAML parser in every hook call.
func currentContext(file string) string {
	content, _ := gitx.ReadRegular(file, MaxSettings) // an unreadable one names no context
	for line := range strings.Lines(content) {
		if value, ok := strings.CutPrefix(line, "current-context:"); ok {
			value, _, _ = strings.Cut(value, " #")
			return strings.Trim(value, " \t\r\n\"'")
		}
	}
	return gjson.Get(content, "current-context").Str
}

// Variable returns the value that a command's environment gives a name.
func Variable(command *shell.Command, name string) string {
	if value, set := command.Getenv(name); set {
		return value.Text
	}
	return os.Getenv(name)
}
