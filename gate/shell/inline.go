package shell

import (
	"cmp"
	"slices"
	"strings"

	"gitvow/gate/argv"
)

// maxArgumentTokens bounds how far a call's arguments are read, which keeps nested calls linear.
const maxArgumentTokens = 200

const databaseDrivers argv.Names = "sqlite3 better-sqlite3 node:sqlite bun:sqlite duckdb psycopg* asyncpg pg PG pymysql mysql* Mysql2 MySQLdb pyodbc sqlalchemy DBI"

// snippet is inline code being searched for plain calls.
type snippet struct {
	*reader
	in       *invocation
	doubts   argv.Word
	spawns   bool                 // it names a module that starts processes, so a method called run or exec may do that
	values   map[string]argv.Word // variables that hold a path or a command
	items    map[string][]token   // variables that hold a list, or go through one
	names    map[string]string    // functions imported under another name
	extra    bool                 // it names fs-extra, whose remove takes a whole tree
	stores   bool                 // it names a database driver
	inMemory bool                 // it names a database in memory
}

// inline records the files that code in another language touches, and follows the commands that it starts.
func (r *reader) inline(in *invocation, code argv.Word) {
	if r.spend(len(code.Text)) {
		r.search(in, code, tokenize(code.Text+"\n", in.tool))
	}
}

// search is inline for code that has been cut into tokens.
func (r *reader) search(in *invocation, code argv.Word, tokens []token) {
	s := snippet{reader: r, in: in, doubts: code, values: map[string]argv.Word{}, items: map[string][]token{}, names: map[string]string{}}
	s.spawns = mentions(tokens, "subprocess *child_process Kernel")
	s.extra = mentions(tokens, "fs-extra")
	s.stores = mentions(tokens, databaseDrivers)
	s.inMemory = mentions(tokens, "*:memory: mongodb-memory-server")
	following := func(i int) []token { return tokens[i+1 : min(len(tokens), i+maxArgumentTokens)] }
	for i, t := range tokens { // a comprehension uses its variable before it names it
		if t.text == "for" && t.kind == nameToken {
			s.loop(following(i))
		}
	}
	for i, t := range tokens {
		if t.kind == commandToken {
			r.shellCode(s.in, s.literal(t))
		} else if after := following(i); t.kind == nameToken && len(after) > 0 {
			s.name(tokens[max(0, i-maxArgumentTokens):i], t.text, after)
		}
	}
	r.emitted(in).Wrapper = false
}

// name follows what the code does with one name: sets it, renames it or calls it.
func (s *snippet) name(before []token, name string, after []token) {
	var previous token
	if len(before) > 0 {
		previous = before[len(before)-1]
	}
	if previous.is(".") || after[0].is("(") {
		s.data(before, name, after)
	}
	next := after[0]
	endsStatement := next.is("\n") || next.is(";")
	switch {
	case len(after) > 1 && next.is("=") && !after[1].is("=") && !previous.is("(") && !previous.is(","):
		s.bind(name, firstArgument(after[1:]))
	case len(after) > 1 && next.is("+") && after[1].is("="):
		s.values[name] = unknown("$" + name)
	case name == "for":
		s.loop(after)
	case name == "as":
		s.names[next.text] = previous.text
	case len(after) > 3 && next.is(":") && after[2].is("}") && after[3].is("="): // const {rmSync: rm} = …
		s.names[after[1].text] = name
	case name == "rmtree" && s.in.tool == "ruby" && endsStatement: // a Pathname's
		s.file([][]token{receiver(before)}, 0, File{Access: Removes, Recursive: true})
	case next.kind == stringToken && strings.HasPrefix(name, "$"): // Prisma's tagged templates
		s.handOver(before, name, [][]token{after[:1]})
	case next.is("("), next.kind != markToken && argv.Names("ruby perl").Has(s.in.tool):
		s.call(before, cmp.Or(s.names[name], name), after)
	}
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
	if opensBracket(expression) {
		s.values[name], s.items[name] = unknown("$"+name), expression
	}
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
	isRimraf := name == "sync" && mentions(owner, "rimraf")
	isFsExtra := argv.Names("remove removeSync emptyDir").Has(name) && s.extra
	if isRimraf || isFsExtra {
		name = "rimraf"
	}
	switch name {
	case "chdir":
		if len(args) > 0 {
			s.in = s.movedTo(args[0])
		}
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
		s.file(args, 0, File{Access: Writes, Spares: argv.Names("touch append* mkdir* makedirs").Has(name)})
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
	default:
		s.handOver(before, name, arguments(onOneLine(name, after)))
	}
}

// handOver follows a call that gives its argument to a shell, a database or the interpreter itself.
func (s *snippet) handOver(before []token, name string, args [][]token) {
	isMethod := len(before) > 0 && before[len(before)-1].is(".")
	maySpawn := !isMethod || s.spawns
	switch {
	case len(args) == 0:
	case !isMethod && name == "eval", !isMethod && name == "exec" && s.in.tool == "python":
		s.eval(args[0])
	case name == "execv" || name == "execvp":
		s.start(name, args[len(args)-1:])
	case s.sendsSQL(before, name, args[0]):
		s.emitted(s.in).Queries = append(s.emitted(s.in).Queries, s.query(args[0]))
	case argv.Names("system popen execSync execFile execFileSync spawn spawnSync shell_exec passthru check_call check_output Popen getoutput getstatusoutput").Has(name),
		argv.Names("run call exec").Has(name) && maySpawn, name == "execute" && s.in.tool == "lua",
		name == "sh" && s.in.tool == "ruby": // Rake's
		s.start(name, args)
	}
}

// eval follows code that is given to the interpreter as a value.
func (s *snippet) eval(argument []token) {
	if mentions(argument, "urlopen requests") {
		s.emitted(s.in).Download = Piped
	} else if code := s.evaluate(argument); !code.Unknown && s.descend() {
		defer s.ascend()
		s.inline(s.in, code)
	}
}

func (s *snippet) remove(args [][]token) {
	deep := slices.ContainsFunc(args, func(arg []token) bool { return mentions(arg, "recursive") })
	s.file(args, 0, File{Access: Removes, Recursive: deep})
}

func (s *snippet) open(args [][]token) {
	if s.in.tool == "perl" && len(args) > 1 { // open(FH, ">", path) or open(FH, ">path")
		var parts []argv.Word
		for _, arg := range args[1:] {
			parts = append(parts, s.evaluate(arg))
		}
		spec, how := Join(parts, ""), File{Access: Reads}
		if strings.ContainsAny(spec.Text[:min(1, len(spec.Text))], ">+") {
			how.Access = Writes
		}
		if !spec.Unknown {
			s.addFiles(s.in, how, spec.With(strings.TrimLeft(spec.Text, "<>+ ")))
		}
		return
	}
	how := File{Access: Reads}
	if len(args) > 1 {
		mode := args[1][len(args[1])-1]
		writingMode := mode.kind == stringToken && strings.Trim(mode.text, "rwaxbt+") == "" &&
			strings.ContainsAny(mode.text, "wax+")
		if writingMode || mentions(args[1], "O_WRONLY O_RDWR") {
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
		losesTree := how.Recursive && !how.Moved
		if name := s.evaluate(choice); !name.Unknown || losesTree {
			s.addFiles(s.in, how, name)
		}
	}
}

// start follows a call that runs a command, given as a string or a list.
func (s *snippet) start(name string, args [][]token) {
	var words []argv.Word
	for i, arg := range args {
		if len(arg) == 1 && s.items[arg[0].text] != nil {
			arg = s.items[arg[0].text]
		}
		isString := len(arg) == 1 && arg[0].kind == stringToken && name != "popen"
		if arg[0].is("[") {
			for _, element := range arguments(arg) {
				words = append(words, s.evaluate(element))
			}
		} else if i == 0 || isString {
			words = append(words, s.evaluate(arg))
		}
	}
	in := s.in
	for _, arg := range args {
		if at := slices.IndexFunc(arg, func(t token) bool { return t.text == "cwd" }); at >= 0 && at+2 < len(arg) && !arg[at+1].is("(") {
			in = s.movedTo(firstArgument(arg[at+2:]))
		}
	}
	if len(words) == 1 {
		s.shellCode(in, words[0])
	} else {
		s.reader.start(in, words)
	}
}

// movedTo returns the invocation as it is in the directory that an expression names.
func (s *snippet) movedTo(dir []token) *invocation {
	moved := *s.in
	moved.Dir = moved.Abs(s.evaluate(dir))
	return &moved
}
