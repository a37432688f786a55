package gate

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/shell"
)

const (
	// interpreters run whatever they are given. With a script's name they make a prefix.
	interpreters = argv.Shells + " source . " +
		"python node deno tsx ts-node ruby perl php lua luajit rscript julia tclsh osascript groovy elixir"
	// openEnded programs run code or commands that stand anywhere in their arguments.
	openEnded argv.Names = "eval exec trap alias export set declare typeset cmd awk mawk nawk sed ed ex vi vim nvim emacs expect r irb ipython java jshell " +
		"psql mysql mariadb sqlite3 duckdb mongo mongosh redis-cli env sudo doas su xargs parallel ssh tmux screen nohup time timeout nice watch command builtin"
	// launchers start a project's own tools. With the tool's name they make a prefix.
	launchers argv.Names = "npx bunx pnpx npm pnpm yarn bun uv uvx poetry pipenv pdm hatch bundle python"
	// utilities take files or text, so their first argument is no subcommand.
	utilities argv.Names = "cd pushd ls cat head tail wc sort uniq cut tr tee diff grep rg find fd echo printf which file stat du " +
		"touch mkdir rmdir cp mv rm ln chmod tar zip unzip jq curl wget sleep kill pytest"
	// dispatchers do nothing without a subcommand, like the tools whose global options package shell knows.
	dispatchers argv.Names = "go pip pip3 gem bundle composer dotnet brew apt apt-get npx bunx pnpx uvx"
	// nested tools name a thing and then what to do with it.
	nested argv.Names = "gh glab aws awslocal az gcloud"
	// groups are the subcommands that say nothing without the word after them.
	groups argv.Names = "run run-script exec x dlx compose container image volume network system tool workspace submodule"
)

// wordsOf returns a command's program and arguments, without the global options before a subcommand.
func wordsOf(command *shell.Command) []string {
	words := argv.Texts(command.Args)
	if valued, ok := argv.GlobalOptions(command.Tool()); ok {
		words = slices.Delete(words, 1, len(words)-len(argv.Leading(command.Args[1:], valued).Operands))
	}
	return words
}

// prefixOf returns the words by which a grant knows the command at an index, or nil if no grant may cover it.
func prefixOf(commands []shell.Command, index int) []string {
	command := &commands[index]
	if len(command.Args) == 0 || altered(command) || openEnded.Has(command.Tool()) || exceedsItsName(command) {
		return nil
	}
	words, tool := wordsOf(command), command.Tool()
	var next *shell.Command
	if index+1 < len(commands) {
		next = &commands[index+1]
	}
	switch {
	case interpreters.Has(tool) && len(words) > 1 && namesScript(words[1]):
		return words[:2]
	case command.Wrapper && next != nil && next.Script == "":
		return launcherPrefix(tool, words, next)
	case interpreters.Has(tool):
		return nil
	case utilities.Has(tool):
		return words[:1]
	}
	return subcommandPrefix(tool, words)
}

// exceedsItsName reports whether a git command does what nobody means in granting its subcommand:
// it names a program to run, or is a push that overwrites or deletes. That holds whichever rules are on.
func exceedsItsName(command *shell.Command) bool {
	const transfers argv.Names = "push fetch pull clone ls-remote archive"
	git, ok := shell.Git(*command)
	if !ok || !transfers.Has(git.Subcommand) {
		return false
	}
	o := git.Parse()
	configuresClone := git.Subcommand == "clone" && o.Has("-u -c --config")
	if configuresClone || o.Has("--rece[ive-pack] --upl[oad-pack] --exe[c]") {
		return true
	}
	if git.Subcommand != "push" {
		return false
	}
	return o.Has("--e[xec] -f --force --force-w[ith-lease]") || o.Has(argv.PushMirrors) || o.Has(argv.PushDeletes) ||
		argv.List(o.Operands).HasPrefix("+", ":")
}

func namesScript(word string) bool {
	return strings.ContainsAny(word, "./") && !strings.ContainsAny(word[:1], "-+") && !strings.ContainsAny(word, " \t\n;(") &&
		!strings.HasPrefix(word, "/dev/") && !strings.HasPrefix(word, "/proc/")
}

// launcherPrefix ends at the program that is launched, which needs a grant of its own too.
func launcherPrefix(tool string, words []string, launched *shell.Command) []string {
	length := len(words) - len(launched.Args) + 1
	if !launchers.Has(tool) || length < 2 || length > len(words) ||
		slices.ContainsFunc(words[:length], func(word string) bool { return strings.HasPrefix(word, "-") && word != "-m" && word != "--" }) {
		return nil
	}
	return words[:length]
}

func subcommandPrefix(tool string, words []string) []string {
	if len(words) < 2 || !isSubcommand(words[1]) {
		if _, known := argv.GlobalOptions(tool); known || dispatchers.Has(tool) {
			return nil
		}
		return words[:1]
	}
	if !nested.Has(tool) && !groups.Has(words[1]) {
		return words[:2]
	}
	if len(words) < 3 || strings.HasPrefix(words[2], "-") {
		return nil
	}
	length := 3
	for argv.Names("gcloud az").Has(tool) && length < len(words) && isSubcommand(words[length]) {
		length++ // their verb comes after any number of groups
	}
	return words[:length]
}

func isSubcommand(word string) bool {
	return word != "" && word[0] >= 'a' && word[0] <= 'z' && strings.Trim(strings.ToLower(word), "abcdefghijklmnopqrstuvwxyz0123456789:_-") == ""
}
