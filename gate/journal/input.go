package journal

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gitvow/findings/redact"
	"gitvow/gate/argv"
	"gitvow/gate/call"
	"gitvow/gate/scene"
	"gitvow/gate/shell"
)

// Omitted stands where the log has left something out.
const Omitted = "[omitted]"

// commandKey is the argument of a shell tool that Entry.Command holds.
const commandKey = "command"

// Limits on what is kept of a tool's arguments.
const (
	inputMax    = 4 << 10
	argumentMax = 256
	codeMax     = 2 << 10 // for an argument that an analyzer reads
	depthMax    = 6
)

// InputOf returns what the log keeps of a call's arguments, and whether that is less than all.
func InputOf(s *scene.Scene) (input call.JSON, omitted bool) {
	k := keeper{scene: s}
	if root := gjson.Parse(string(s.Call.Input)); root.IsObject() {
		k.container("", root, 0)
	} else {
		k.omitted = root.Exists()
	}
	if len(k.out) <= len("{}") {
		return "", k.omitted
	}
	return call.JSON(k.out), k.omitted
}

type keeper struct {
	scene   *scene.Scene
	out     []byte
	omitted bool
}

// container copies an object or array. The items of an array go by the array's name.
func (k *keeper) container(name string, value gjson.Result, depth int) {
	brackets := "[]"
	if value.IsObject() {
		brackets = "{}"
	}
	k.out = append(k.out, brackets[0])
	empty := len(k.out)
	for key, item := range value.ForEach {
		if depth == 0 && k.scene.Call.Kind == call.Shell && key.Str == commandKey {
			continue
		}
		if len(k.out) > inputMax || len(key.Str) > argumentMax {
			k.omitted = true
			break
		}
		if len(k.out) > empty {
			k.out = append(k.out, ',')
		}
		if value.IsObject() {
			name = key.Str
			k.out = append(gjson.AppendJSONString(k.out, redact.Text(name)), ':')
		}
		k.value(name, item, depth+1, namedSecret(name, value))
	}
	k.out = append(k.out, brackets[1])
}

// namedSecret reports whether an argument's siblings say that it is a secret, as in {"name": "API_KEY", "value": …},
// or in what a browser tool types into a field.
func namedSecret(name string, parent gjson.Result) bool {
	if name != "value" && name != "keys" && name != "input" {
		return false
	}
	if redact.SecretName(parent.Get("name").Str + parent.Get("key").Str) {
		return true
	}
	// These know the field only by a number, so it may be any.
	if parent.Get("uid").Exists() || parent.Get("ref").Exists() {
		return true
	}
	describing := []string{"name", "selector", "element", "label", "locator", "type"}
	return slices.ContainsFunc(describing, func(key string) bool {
		field := strings.ToLower(parent.Get(key).Str)
		return strings.Contains(field, "pass") || strings.Contains(field, "pwd") || redact.SecretName(field)
	})
}

func (k *keeper) value(name string, value gjson.Result, depth int, secret bool) {
	switch {
	case secret, redact.SecretName(name) && !value.IsBool():
		k.replace(redact.Mark)
	case holdsContents(name) || depth > depthMax:
		k.replace(Omitted)
	case value.Type == gjson.JSON:
		k.container(name, value, depth)
	case value.Type != gjson.String && len(value.Raw) <= argumentMax:
		k.out = append(k.out, value.Raw...)
	case value.Type != gjson.String || !k.keeps(name, value.Str):
		k.replace(Omitted)
	default:
		text := k.withoutSecrets(name, value.Str)
		k.omitted = k.omitted || text != value.Str
		k.out = gjson.AppendJSONString(k.out, text)
	}
}

// withoutSecrets treats a command that any other tool is given as it does a shell tool's, and a value whose name says
// nothing of it as an unknown program's argument.
func (k *keeper) withoutSecrets(name, text string) string {
	dir := k.scene.Call.Dir
	inDir := shell.Command{Dir: argv.Word{Text: dir}}
	switch name = strings.ToLower(name); {
	case slices.Contains(commandNames, name):
		return CommandOf(scene.Of(call.Call{Kind: call.Shell, Command: text, Dir: dir}, k.scene.Home))
	case slices.Contains(bareNames, name) && doubtfulPart(inDir, argv.Word{Text: text}) != "":
		return redact.Mark
	}
	return withoutKnownSecrets(text)
}

func (k *keeper) replace(mark string) {
	k.out, k.omitted = gjson.AppendJSONString(k.out, mark), true
}

// keeps reports whether a text argument is a name or a piece of code, as opposed to a document.
func (k *keeper) keeps(name, text string) bool {
	name = strings.ToLower(name)
	switch {
	case k.scene.Call.Kind == call.Question:
		return false
	case k.scene.Call.Kind == call.Edit:
		return strings.HasSuffix(name, "path") && len(text) <= nameMax
	case slices.Contains(queryNames, name), slices.Contains(commandNames, name):
		return len(text) <= codeMax
	}
	return len(text) <= argumentMax && !strings.Contains(text, "\n")
}

func holdsContents(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(contentEndings, func(ending string) bool { return strings.HasSuffix(name, ending) }) &&
		!strings.HasSuffix(name, "context")
}

var (
	queryNames     = []string{"sql", "query", "queries", "statement", "statements"}
	bareNames      = []string{"arg", "args", "argv", "arguments", "param", "params", "parameters", "value", "values"}
	commandNames   = []string{"command", "commands", "cmd"}
	contentEndings = []string{"content", "contents", "text", "body", "data", "blob", "patch", "diff", "edits", "_string", "_str", "base64"}
)

// Lacks reports whether a piece of code may name an argument that the log did not keep whole.
func (e Entry) Lacks(code string) bool {
	marked := false
	for name, value := range gjson.Parse(string(e.Input)).ForEach {
		if strings.Contains(value.Raw, Omitted) || strings.Contains(value.Raw, redact.Mark) {
			marked = true
			if strings.Contains(code, name.Str) {
				return true
			}
		}
	}
	mayBeAnywhere := !marked || len(e.Input) > inputMax
	return e.Omitted && mayBeAnywhere
}
