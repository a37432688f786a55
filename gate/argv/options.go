package argv

import (
	"slices"
	"strings"
)

// Names is a set of words, separated by spaces: a constant that costs nothing
// at start-up. "--rec[ursive]" stands for every abbreviation from --rec up,
// and "delete-*" for every word that begins so.
type Names string

// Has reports whether word is in the set.
func (n Names) Has(word string) bool {
	if word == "" {
		return false
	}
	for rest := string(n); rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, " ")
		if name != "" && (name[0] == word[0] || name[0] == '*') && spells(name, word) {
			return true
		}
	}
	return false
}

func spells(name, word string) bool {
	switch last := len(name) - 1; {
	case name[last] == '*':
		return strings.HasPrefix(word, name[:last])
	case name[0] == '*':
		return strings.HasSuffix(word, name[1:])
	case name[last] == ']' && last > 1:
		least, more, _ := strings.Cut(name[:last], "[")
		extra, ok := strings.CutPrefix(word, least)
		return ok && strings.HasPrefix(more, extra)
	}
	return name == word
}

// Option is one option on a command line.
type Option struct {
	Name  string // with its dashes; -rf is two options
	Value Word
	// Next is the index of the operand that directly follows an option without
	// a value, and so would be its value if it took one; otherwise -1.
	Next int
}

// Options is a command line taken apart.
type Options struct {
	Given    []Option
	Operands []Word
	// Dashes is the number of operands before "--", or -1 if there is none.
	Dashes int
}

// LongOnly begins the list of options that take a value, for a program that has
// no bundles: -force is one option, the same as --force.
const LongOnly Names = "-- "

// Split takes arguments apart as getopt does, given the options that take a
// value. One listed as "-i?" takes a value only if it is attached.
func Split(args []Word, valued Names) Options { return split(args, valued, false) }

// Leading is Split for a program whose options end at its first operand.
func Leading(args []Word, valued Names) Options { return split(args, valued, true) }

func split(args []Word, valued Names, leading bool) Options {
	o := Options{Dashes: -1}
	longOnly := strings.HasPrefix(string(valued), string(LongOnly))
	for i := 0; i < len(args); i++ {
		arg := args[i]
		var wantsValue bool
		switch {
		case arg.Text == "--":
			o.Dashes = len(o.Operands)
			o.Operands = append(o.Operands, args[i+1:]...)
			return o
		case len(arg.Text) < 2 || arg.Text[0] != '-':
			if leading {
				o.Operands = slices.Clip(args[i:])
				return o
			}
			o.Operands = append(o.Operands, arg)
		case arg.Text[1] == '-' || longOnly:
			wantsValue = o.addLong(arg, valued)
		default:
			wantsValue = o.addBundle(arg, valued)
		}
		if wantsValue && i+1 < len(args) {
			i++
			last := &o.Given[len(o.Given)-1]
			last.Value, last.Next = args[i], -1
		}
	}
	return o
}

func (o *Options) addLong(arg Word, valued Names) (wantsValue bool) {
	name, value, attached := strings.Cut(arg.Text, "=")
	if len(name) > 2 && name[1] != '-' {
		name = "-" + name
	}
	if attached {
		o.Given = append(o.Given, Option{name, arg.With(value), -1})
		return false
	}
	o.Given = append(o.Given, Option{Name: name, Next: len(o.Operands)})
	return valued.Has(name)
}

func (o *Options) addBundle(arg Word, valued Names) (wantsValue bool) {
	for i := 1; i < len(arg.Text); i++ {
		name, rest := arg.Text[:2], arg.Text[i+1:]
		if i > 1 {
			name = "-" + arg.Text[i:i+1]
		}
		if takes := valued.Has(name); takes || rest != "" && (rest[0] == '=' || valued.Has(name+"?")) {
			o.Given = append(o.Given, Option{name, arg.With(strings.TrimPrefix(rest, "=")), -1})
			return takes && rest == ""
		}
		o.Given = append(o.Given, Option{Name: name, Next: len(o.Operands)})
	}
	return false
}

// Has reports whether any of the options is given.
func (o Options) Has(names Names) bool {
	_, given := o.Value(names)
	return given
}

// Value returns the last value given for any of the options.
func (o Options) Value(names Names) (Word, bool) {
	for _, option := range slices.Backward(o.Given) {
		if names.Has(option.Name) {
			return option.Value, true
		}
	}
	return Word{}, false
}

// Values returns every value given for the options.
func (o Options) Values(names Names) []Word {
	var values []Word
	for _, option := range o.Given {
		if names.Has(option.Name) {
			values = append(values, option.Value)
		}
	}
	return values
}

// Operand returns the text of an operand, or "" if there are too few.
func (o Options) Operand(index int) string {
	if index >= len(o.Operands) {
		return ""
	}
	return o.Operands[index].Text
}

// From returns the operands from an index on.
func (o Options) From(index int) []Word { return o.Operands[min(index, len(o.Operands)):] }

const (
	GitGlobals     Names = "-C -c --git-dir --work-tree --namespace --super-prefix --config-env --attr-source"
	DockerGlobals  Names = "-H --host -c --context --config -l --log-level --tlscacert --tlscert --tlskey --connection --url"
	ComposeGlobals Names = "-f --file -p --project-name --profile --env-file --project-directory --ansi --progress --parallel"
	KubectlGlobals Names = "-n --namespace --context --kubeconfig --cluster --user -s --server --token --as --as-group --as-uid " +
		"--request-timeout --cache-dir --certificate-authority --client-certificate --client-key --tls-server-name -v --v"
)

// GlobalOptions returns the options with a value that a tool accepts before its
// subcommand, and whether it is known to have subcommands.
func GlobalOptions(tool string) (Names, bool) {
	switch tool {
	case "git":
		return GitGlobals, true
	case "kubectl", "oc", "k", "kubecolor":
		return KubectlGlobals, true
	case "helm", "helmfile":
		return "-n --namespace --kube-context --kubeconfig --kube-apiserver --kube-token --kube-as-user --registry-config -e --environment -f --file", true
	case "docker", "podman", "nerdctl":
		return DockerGlobals, true
	case "docker-compose", "podman-compose":
		return ComposeGlobals, true
	case "terraform", "tofu", "terragrunt":
		return LongOnly + "--working-dir --terragrunt-working-dir --var --var-file --target", true
	case "pulumi":
		return "-C --cwd -s --stack --color -v --verbose", true
	case "aws", "awslocal":
		return "--profile --region --endpoint-url --output --query --color --ca-bundle --cli-read-timeout --cli-connect-timeout", true
	case "gcloud":
		return "--project --account --configuration --format --verbosity --impersonate-service-account --billing-project --zone --region --filter", true
	case "az":
		return "--subscription -o --output --query -g --resource-group -n --name", true
	case "gh", "glab":
		return "-R --repo", true
	case "npm":
		return "-w --workspace --prefix -C --registry --userconfig --loglevel --tag --otp --access", true
	case "pnpm", "yarn", "bun":
		return "-F --filter -C --dir --cwd --registry", true
	case "cargo":
		return "-Z -C --config --color --manifest-path", true
	case "uv", "poetry":
		return "-C --directory -P --project --config-file --cache-dir", true
	case "mvn", "mvnw":
		return LongOnly + "--pl --projects --rf --resume-from -P -f --file -s --settings", true
	case "gradle", "gradlew":
		return "-x --exclude-task -p --project-dir --task --tests", true
	case "fly", "flyctl", "heroku":
		return "-a --app", true
	case "systemctl":
		return "-H --host -M --machine -t --type -p --property", true
	}
	return "", false
}
