package shell

import (
	"cmp"
	"slices"
	"strings"

	"gitvow/gate/argv"
)

// GitCall is a git command with its global options taken off.
type GitCall struct {
	// Dir is where git works, after -C and --work-tree.
	Dir argv.Word
	// GitDir is the git directory that --git-dir or GIT_DIR names; its Text is empty otherwise.
	GitDir     argv.Word
	Subcommand string
	Args       []argv.Word
	// Config holds the settings given with -c or in the environment, with names in lower case.
	Config []Assign
}

// Git reads a git command. An alias is a Wrapper, and the Command that follows
// it is what the alias stands for.
func Git(c Command) (GitCall, bool) {
	if c.Tool() != "git" {
		return GitCall{}, false
	}
	o := argv.Leading(c.Args[1:], argv.GitGlobals)
	if len(o.Operands) == 0 || o.Has("-h --help -v --version") {
		return GitCall{}, false
	}
	call := GitCall{Dir: c.Dir, Subcommand: o.Operand(0), Args: o.Operands[1:], Config: environmentConfig(c)}
	for _, option := range o.Given {
		name, value, hasValue := strings.Cut(option.Value.Text, "=")
		switch {
		case option.Name == "-C" && len(call.Dir.Text) < MaxScript:
			call.Dir = under(call.Dir, option.Value)
		case option.Name == "-c" && !hasValue:
			call.Config = append(call.Config, Assign{strings.ToLower(name), argv.Word{Text: "true"}})
		case option.Name == "-c":
			call.Config = append(call.Config, Assign{strings.ToLower(name), option.Value.With(value)})
		case option.Name == "--config-env":
			setting, ok := c.Getenv(value)
			if !ok {
				setting = unknown("$" + value)
			}
			call.Config = append(call.Config, Assign{strings.ToLower(name), setting})
		}
	}
	if dir, ok := optionOrVariable(c, o, "--git-dir", "GIT_DIR"); ok {
		call.GitDir = under(call.Dir, dir)
	}
	if tree, ok := optionOrVariable(c, o, "--work-tree", "GIT_WORK_TREE"); ok {
		call.Dir = under(call.Dir, tree)
	}
	return call, true
}

func optionOrVariable(c Command, o argv.Options, option argv.Names, variable string) (argv.Word, bool) {
	if value, ok := o.Value(option); ok {
		return value, true
	}
	return c.Getenv(variable)
}

func environmentConfig(c Command) []Assign {
	var config []Assign
	for _, assign := range c.Assigns {
		if number, ok := strings.CutPrefix(assign.Name, "GIT_CONFIG_KEY_"); ok && len(config) < MaxDepth {
			value, _ := c.Getenv("GIT_CONFIG_VALUE_" + number)
			config = append(config, Assign{strings.ToLower(assign.Value.Text), value})
		} else if assign.Name == "GIT_CONFIG_PARAMETERS" {
			for setting := range strings.SplitSeq(assign.Value.Text, "' '") {
				name, value, _ := strings.Cut(without(setting, "'"), "=")
				config = append(config, Assign{strings.ToLower(name), assign.Value.With(value)})
			}
		}
	}
	return config
}

// Parse takes the subcommand's arguments apart.
func (g GitCall) Parse() argv.Git { return argv.ParseGit(g.Subcommand, g.Args) }

// Setting returns the value that the command line gives a setting, named in lower case.
func (g GitCall) Setting(name string) (argv.Word, bool) {
	return Command{Assigns: g.Config}.Getenv(name)
}

// maxGitLookups bounds the processes that one line can cost.
const maxGitLookups = 32

func (r *reader) git(in *invocation) stream {
	call, ok := Git(in.Command)
	if !ok {
		return unknownStream()
	}
	inside := *in
	inside.Dir = call.Dir
	if !argv.GitCommands.Has(call.Subcommand) {
		return r.expandGitAlias(in, &inside, call)
	}
	r.gitFiles(&inside, call)
	r.gitRuns(&inside, call)
	switch o := argv.Split(call.Args, ""); {
	case call.Subcommand == "config":
		r.defineGitAlias(o.Operands)
	case call.Subcommand == "rev-parse" && o.Has("--show-toplevel --git-dir --git-common-dir --absolute-git-dir"):
		if top := cmp.Or(r.env.Root, r.env.Dir); !call.Dir.Unknown && strings.HasPrefix(call.Dir.Text+"/", top+"/") && !strings.Contains(call.Dir.Text, "..") {
			if !o.Has("--show-toplevel") {
				top += "/.git"
			}
			return printed(argv.Word{Text: top})
		}
	case call.Subcommand == "rev-parse" && o.Has("--short"):
		return printed(someNumber())
	case call.Subcommand == "ls-files" && len(call.Args) == 0:
		return printed(argv.Word{Text: "*", Glob: true})
	case call.Subcommand == "ls-files", argv.Names("diff grep").Has(call.Subcommand) && o.Has("--name-only -l"):
		return printed(some(argv.Word{Text: "."}))
	}
	return unknownStream()
}

func (r *reader) defineGitAlias(operands []argv.Word) {
	if len(operands) > 0 && operands[0].Text == "set" {
		operands = operands[1:]
	}
	if len(operands) > 1 && strings.HasPrefix(operands[0].Text, "alias.") {
		r.gitAliases[strings.ToLower(operands[0].Text)] = operands[1].Text
	}
}

func (r *reader) gitAlias(in *invocation, call GitCall) string {
	key := "alias." + strings.ToLower(call.Subcommand)
	if given, ok := call.Setting(key); ok {
		return given.Text
	}
	definition, ok := r.gitAliases[key]
	if ok || r.env.GitAlias == nil || in.frame.place != Here || strings.ContainsAny(call.Subcommand, "$`*/ ") {
		return definition
	}
	r.gitLookups++
	if r.gitLookups > maxGitLookups {
		r.exceed("it uses more than %d git aliases", maxGitLookups)
		return ""
	}
	definition = r.env.GitAlias(call.Dir.Text, call.Subcommand)
	r.gitAliases[key] = definition
	return definition
}

func (r *reader) expandGitAlias(in, inside *invocation, call GitCall) stream {
	definition := r.gitAlias(in, call)
	if definition == "" {
		return unknownStream()
	}
	if code, ok := strings.CutPrefix(definition, "!"); ok {
		return r.shellCode(inside, argv.Word{Text: code + ` "$@"`}, append([]argv.Word{{Text: "git"}}, call.Args...)...)
	}
	globals := in.Args[:len(in.Args)-len(call.Args)-1]
	return r.shellCode(in, Join([]argv.Word{quoted(globals), {Text: definition}, quoted(call.Args)}, " "))
}

// gitRuns follows the commands that git is told to run.
func (r *reader) gitRuns(in *invocation, call GitCall) {
	r.gitHelpers(*in, call)
	o := argv.Leading(call.Args, "")
	switch {
	case call.Subcommand == "submodule" && o.Operand(0) == "foreach":
		in.Dir = some(in.Dir)
		if command := argv.Leading(o.From(1), "").Operands; len(command) == 1 {
			r.shellCode(in, command[0])
		} else {
			r.start(in, command)
		}
	case call.Subcommand == "bisect" && o.Operand(0) == "run":
		r.start(in, o.From(1))
	case call.Subcommand == "rebase" || call.Subcommand == "difftool":
		const runs = "-x --exec --extcmd"
		for _, code := range argv.Split(call.Args, runs).Values(runs) {
			r.shellCode(in, code)
		}
	}
	r.emitted(in).Wrapper = false
}

// gitHelpers follows the pager, editor or transport that the line sets for git.
func (r *reader) gitHelpers(in invocation, call GitCall) {
	settings := slices.Concat(in.Assigns, call.Config)
	in.Assigns = nil
	for _, setting := range settings {
		if argv.Names("GIT_SSH_COMMAND GIT_PAGER GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_EXTERNAL_DIFF core.sshcommand core.pager core.editor "+
			"core.fsmonitor sequence.editor diff.external").Has(setting.Name) && strings.Contains(setting.Value.Text, " ") {
			r.shellCode(&in, setting.Value)
		}
	}
}

// gitFiles marks as spared the files of the commands that discard, since only git can say what those lose.
func (r *reader) gitFiles(in *invocation, call GitCall) {
	o := call.Parse()
	switch call.Subcommand {
	case "rm":
		if !o.Has("--cached -n --dry-run") {
			r.addFiles(in, File{Access: Removes, Recursive: o.Has("-r"), Spares: true}, o.Operands...)
		}
	case "mv":
		if !o.Has("-n --dry-run") {
			r.transfer(in, o.Options, moves, File{})
		}
	case "restore":
		if o.RestoresWorktree() {
			r.addFiles(in, File{Access: Writes, Spares: true}, o.Operands...)
		}
	case "checkout":
		paths := o.From(1)
		if o.Dashes >= 0 {
			paths = o.From(o.Dashes)
		}
		r.addFiles(in, File{Access: Writes, Spares: true}, paths...)
	case "archive":
		r.addFiles(in, File{Access: Writes}, o.Values("-o --output")...)
	case "diff", "log", "show":
		r.addFiles(in, File{Access: Writes}, o.Values("--output")...)
		if o.Has("--no-index") {
			r.addFiles(in, File{Access: Reads}, o.Operands...)
		}
	case "commit":
		r.addFiles(in, File{Access: Reads}, o.Values("-F --fil[e]")...)
	case "clone":
		r.addFiles(in, File{Access: Writes}, o.From(1)...)
	}
}
