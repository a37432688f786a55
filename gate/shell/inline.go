package shell

import (
	"slices"
	"strings"
)

// maxArgumentTokens bounds how far a call's arguments are read, which keeps nested calls linear.
const maxArgumentTokens = 200

// snippet is inline code being searched for plain calls.
type snippet struct {
	*reader
	in     *invocation
	doubts Word
	spawns bool               // it names a module that starts processes, so a method called run or exec may do that
	values map[string]Word    // variables that hold a path or a command
	items  map[string][]token // variables that hold a list, or go through one
}

// inline records the files that code in another language touches, and follows the commands that it starts.
func (r *reader) inline(in *invocation, code Word) {
	if !r.spend(len(code.Text)) {
		return
	}
	s := snippet{reader: r, in: in, doubts: code, values: map[string]Word{}, items: map[string][]token{}}
	tokens := tokenize(code.Text, in.tool)
	s.spawns = mentions(tokens, "subprocess *child_process Kernel")
	following := func(i int) []token { return tokens[i+1 : min(len(tokens), i+maxArgumentTokens)] }
	for i, t := range tokens { // a comprehension uses its variable before it names it
		if t.text == "for" && t.kind == nameToken {
			s.loop(following(i))
		}
	}
	for i, t := range tokens {
		rest := following(i)
		switch {
		case t.kind == commandToken:
			r.shellCode(in, s.literal(t))
		case t.kind != nameToken || len(rest) == 0:
		case len(rest) > 1 && rest[0].is("=") && !rest[1].is("=") && (i == 0 || !tokens[i-1].is("(") && !tokens[i-1].is(",")):
			s.bind(t.text, firstArgument(rest[1:]))
		case t.text == "for":
			s.loop(rest)
		case rest[0].is("(") || rest[0].kind != markToken && Names("ruby perl").Has(in.tool):
			s.call(tokens[max(0, i-maxArgumentTokens):i], t.text, rest)
		}
	}
	r.emitted(in).Wrapper = false
}

// loop binds the variable of "x in …" or "(const x of …)".
func (s *snippet) loop(header []token) {
	if at := slices.IndexFunc(header[:min(len(header), 4)], func(t token) bool { return t.text == "in" || t.text == "of" }); at > 0 {
		s.bind(header[at-1].text, firstArgument(header[at+1:]))
	}
}

func (s *snippet) bind(name string, expression []token) {
	if len(expression) == 1 && s.items[expression[0].text] != nil {
		expression = s.items[expression[0].text]
	}
	s.values[name], s.items[name] = s.evaluate(expression), nil
	if len(expression) > 0 && (expression[0].is("[") || expression[0].is("(")) {
		s.values[name], s.items[name] = unknown("$"+name), expression
	}
}

// arguments splits the tokens after a function's name, with or without brackets.
func arguments(tokens []token) [][]token {
	if len(tokens) > 0 && (tokens[0].is("(") || tokens[0].is("[")) {
		tokens = tokens[1:]
	}
	var args [][]token
	for {
		for len(tokens) > 0 && tokens[0].is("\n") {
			tokens = tokens[1:]
		}
		arg := firstArgument(tokens)
		if len(arg) > 0 {
			args = append(args, arg)
		}
		if len(arg) == len(tokens) || !tokens[len(arg)].is(",") {
			return args
		}
		tokens = tokens[len(arg)+1:]
	}
}

// firstArgument returns the expression with which tokens begin.
func firstArgument(tokens []token) []token {
	depth := 0
	for i, t := range tokens {
		switch {
		case t.kind != markToken:
		case strings.ContainsAny(t.text, "([{"):
			depth++
		case depth > 0 && strings.ContainsAny(t.text, ")]}"):
			depth--
		case depth == 0 && strings.ContainsAny(t.text, ")]},;:\n"):
			return tokens[:i]
		}
	}
	return tokens
}

// receiver returns the expression before a method's dot.
func receiver(before []token) []token {
	end := len(before) - 1
	if end < 1 || !before[end].is(".") {
		return nil
	}
	start, depth := end, 0
	for ; start > 0; start-- {
		switch t := before[start-1]; {
		case t.is(")"):
			depth++
		case t.is("(") && depth > 0:
			depth--
		case depth == 0 && !t.is(".") && (t.kind != nameToken || !before[start].is(".") && !before[start].is("(")):
			return before[start:end]
		}
	}
	return before[:end]
}

func mentions(tokens []token, words Names) bool {
	return slices.ContainsFunc(tokens, func(t token) bool { return words.Has(t.text) })
}

// call records what a function does, if it is one that matters.
func (s *snippet) call(before []token, name string, after []token) {
	if !s.spend(len(after)) {
		return
	}
	if len(after) > 3 && after[1].kind == nameToken && after[2].is("=") { // the first argument, by keyword
		after = append([]token{after[0]}, after[3:]...)
	}
	owner, args := receiver(before), arguments(after)
	onPath := s.in.tool == "python" && len(owner) > 0 && !mentions(owner[len(owner)-1:], "os shutil io codecs")
	if onPath {
		args = append([][]token{owner}, args...)
	}
	switch name {
	case "rmtree", "remove_tree", "rm_rf", "rm_r", "remove_dir", "remove_entry", "remove_entry_secure", "rimraf", "rimrafSync", "emptyDirSync":
		if onPath && len(args) > 1 { // shutil under another name
			args = args[1:]
		}
		s.file(args, 0, File{Access: Removes, Recursive: true})
	case "remove", "delete":
		if mentions(owner, "os File FileUtils fs Deno") {
			s.remove(args)
		}
	case "rm", "rm_f", "rmSync", "rmdir", "rmdirSync", "removeSync", "removedirs", "unlink", "unlinkSync":
		s.remove(args)
	case "open", "openSync", "sysopen", "fopen":
		s.open(args)
	case "write_text", "write_bytes", "touch", "writeFile", "writeFileSync", "appendFile", "appendFileSync", "createWriteStream",
		"writeTextFile", "writeTextFileSync", "file_put_contents", "truncate", "truncateSync", "mkdir", "makedirs", "mkdirSync":
		s.file(args, 0, File{Access: Writes})
	case "read_text", "read_bytes", "readFile", "readFileSync", "createReadStream", "file_get_contents":
		s.file(args, 0, File{Access: Reads})
	case "write", "read", "readlines":
		if how := (File{}); mentions(owner, "File IO Bun") {
			if name == "write" {
				how.Access = Writes
			}
			s.file(args, 0, how)
		}
	case "chmod", "chmodSync", "chown", "chownSync":
		s.file(args, 0, File{Access: Chmods})
	case "copy", "copy2", "copyfile", "copytree", "copyFile", "copyFileSync", "cpSync", "cp", "symlink", "symlinkSync":
		s.file(args, 0, File{Access: Reads})
		s.file(args, 1, File{Access: Writes})
	case "move", "rename", "renameSync", "mv", "replace":
		if name != "replace" || mentions(owner, "os") {
			s.file(args, 0, File{Access: Removes, Recursive: true, Moved: true})
			s.file(args, 1, File{Access: Writes})
		}
	case "execv", "execvp":
		if len(args) > 1 {
			s.start(name, nil, args[len(args)-1:])
		}
	case "system", "popen", "exec", "execSync", "execFile", "execFileSync", "spawn", "spawnSync", "shell_exec", "passthru",
		"run", "call", "check_call", "check_output", "Popen", "getoutput", "getstatusoutput":
		s.start(name, owner, arguments(after))
	}
}

func (s *snippet) remove(args [][]token) {
	deep := slices.ContainsFunc(args, func(arg []token) bool { return mentions(arg, "recursive") })
	s.file(args, 0, File{Access: Removes, Recursive: deep})
}

func (s *snippet) open(args [][]token) {
	if s.in.tool == "perl" && len(args) > 1 { // open(FH, ">", path) or open(FH, ">path")
		var parts []Word
		for _, arg := range args[1:] {
			parts = append(parts, s.evaluate(arg))
		}
		spec, how := Join(parts, ""), File{Access: Reads}
		if strings.ContainsAny(spec.Text[:min(1, len(spec.Text))], ">+") {
			how.Access = Writes
		}
		if !spec.Unknown {
			s.addFiles(s.in, how, spec.with(strings.TrimLeft(spec.Text, "<>+ ")))
		}
		return
	}
	how := File{Access: Reads}
	if len(args) > 1 {
		mode := args[1][len(args[1])-1]
		if mode.kind == stringToken && strings.Trim(mode.text, "rwaxbt+") == "" && strings.ContainsAny(mode.text, "wax+") || mentions(args[1], "O_WRONLY O_RDWR") {
			how.Access = Writes
		}
	}
	s.file(args, 0, how)
}

// file records an argument as a file. Code is full of names that cannot be
// followed, so an unknown one counts only where a whole tree is deleted.
func (s *snippet) file(args [][]token, index int, how File) {
	if index >= len(args) {
		return
	}
	choices := args[index : index+1]
	if len(args[index]) == 1 && s.items[args[index][0].text] != nil {
		choices = arguments(s.items[args[index][0].text])
	}
	for _, choice := range choices {
		if name := s.evaluate(choice); !name.Unknown || how.Recursive && !how.Moved {
			s.addFiles(s.in, how, name)
		}
	}
}

// start follows a call that runs a command, given as a string or a list.
func (s *snippet) start(name string, owner []token, args [][]token) {
	if len(args) == 0 || len(owner) > 0 && Names("run call exec").Has(name) && !s.spawns {
		return
	}
	if name == "exec" && s.in.tool == "python" {
		if mentions(args[0], "urlopen requests") {
			s.emitted(s.in).Download = Piped
		}
		return
	}
	var words []Word
	for i, arg := range args {
		if len(arg) == 1 && s.items[arg[0].text] != nil {
			arg = s.items[arg[0].text]
		}
		if arg[0].is("[") {
			for _, element := range arguments(arg) {
				words = append(words, s.evaluate(element))
			}
		} else if i == 0 || len(arg) == 1 && arg[0].kind == stringToken && name != "popen" {
			words = append(words, s.evaluate(arg))
		}
	}
	if len(words) == 1 {
		s.shellCode(s.in, words[0])
	} else {
		s.reader.start(s.in, words)
	}
}

func (s *snippet) literal(t token) Word {
	text := t.text
	if t.template {
		home := s.env.Home
		text = strings.NewReplacer("$ENV{HOME}", home, "#{Dir.home}", home, "#{ENV['HOME']}", home, "${process.env.HOME}", home, "${os.homedir()}", home).Replace(text)
		if strings.ContainsAny(text, "{$") {
			return unknown(strings.NewReplacer("${", "${", "#{", "${", "{", "${").Replace(text))
		}
	}
	return Word{Text: text, Unknown: s.doubts.Unknown && strings.ContainsAny(text, "$`")}
}

// pathGlue are the names that may stand between the parts of a path without changing it.
const pathGlue Names = "os path posix pathlib Path PurePath Pathname File Dir Deno process env environ ENV $ENV getenv get require node:os node:path " +
	"join resolve expanduser expand_path expandvars abspath realpath normpath absolute str new tempfile fs glob rglob sorted list split"

// evaluate returns the path or command that an expression spells with literals, known variables and the home folder.
func (s *snippet) evaluate(expression []token) Word {
	var value Word
	separator := ""
	s.spend(len(expression))
	for i, t := range expression {
		var part Word
		switch known, isVariable := s.values[t.text]; {
		case t.is("+") || t.is(".") && Names("perl php").Has(s.in.tool):
			separator = ""
			continue
		case t.is("%") || t.is("[") && i == 0:
			return unknown("$_")
		case t.kind == markToken || t.kind == stringToken && i > 1 && expression[i-2].text == "require":
			continue
		case t.text == "HOME" || t.kind == nameToken && !isVariable && Names("home homedir").Has(t.text):
			part.Text = s.env.Home
		case t.kind != nameToken:
			if part = s.literal(t); strings.HasPrefix(part.Text, "~") && mentions(expression, "expanduser expand_path glob") {
				part.Text = s.env.Home + part.Text[1:]
			}
		case isVariable && (i == 0 || !expression[i-1].is(".")) && (!known.Unknown || !pathGlue.Has(t.text)):
			part = known
		case Names("mkdtemp mkdtempSync mktmpdir tempdir TemporaryDirectory").Has(t.text):
			return Word{Text: tempDir + "/tmp.XXXXXXXXXX"}
		case Names("tmpdir gettempdir").Has(t.text):
			part.Text = tempDir
		case Names("getcwd cwd pwd").Has(t.text):
			part = s.in.Dir
		case t.text == "rglob":
			part = Word{Text: "**", Glob: true}
		case Names("environ env ENV $ENV getenv").Has(t.text) && !mentions(expression, "HOME"), !pathGlue.Has(t.text):
			part = unknown("$" + strings.TrimPrefix(t.text, "$"))
		default:
			continue
		}
		if !s.spend(len(value.Text) + len(part.Text)) {
			return unknown("$_")
		}
		value, separator = Join([]Word{value, part}, separator), "/"
	}
	value.Glob = value.Glob || mentions(expression, "glob") && isPattern(value.Text)
	return value
}
