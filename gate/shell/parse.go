package shell

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"gitvow/gate/argv"
	"gitvow/gate/call"
	"gitvow/gate/paths"
)

// The limits on one line. Each is far above what agents write.
const (
	MaxLine     = 8 << 20  // bytes of the line
	MaxScript   = 1 << 20  // bytes of a script that the line runs
	MaxDepth    = 100      // constructs, wrappers and scripts inside one another
	MaxCommands = 100_000  // commands, counting each turn of a loop
	MaxBraces   = 10_000   // words from the braces in one word
	maxWork     = 64 << 20 // bytes parsed and produced by expansion, in all
	maxFrames   = 4000     // stack frames under the parser, which has no bound of its own
	maxBreaks   = 500_000  // line ends and operators given to the parser, which builds a statement for each
	fileCost    = 256      // what a file adds to the work: rules will look it up on disk
	stepCost    = 32       // what a word or a statement adds to the work, beside its bytes
)

// ErrLimit reports a line that was not read to its end.
var ErrLimit = errors.New("too large to check")

var errBreaks = errors.New("too many statements")

// reader follows one line, collecting its commands.
type reader struct {
	env      Env
	commands []Command
	sets     []Assign
	err      error
	work     int
	depth    int
	texts    texts
	state
	variables
	functions  map[string]*function
	aliases    map[string]string
	links      map[string]argv.Word // the symlinks that the line makes, and where they point
	gitAliases map[string]string
	gitLookups int
	lastExport *Assign
	manifests  map[string]manifest // by path
	strandings int
	needsYAML  bool
	acts       bool     // PowerShell has done what is no command, such as to set a variable
	session    *session // nil until PowerShell is met
	serial     int      // numbers the temporary files and pipes
}

// frame is what a piece of code inherits from the code around it.
type frame struct {
	code       string // the text that positions refer to
	dialect    call.Dialect
	script     string    // the file that holds code
	callers    []string  // the scripts and traps under way, which are not entered again
	doubts     argv.Word // of code itself, when it came from an expansion
	stdin      stream
	place      Place
	captured   bool // something reads the output
	concurrent bool // in a pipeline or the background
	repeated   bool // in a loop that is followed only once
	salvaged   bool
	indirect   bool // in a task or a program's file
}

// literal returns quoted text. In code that itself came from an expansion, the
// text may be a part that was not resolved there.
func (f frame) literal(text string) argv.Word {
	return argv.Word{
		Text:    text,
		Unknown: f.doubts.Unknown && strings.ContainsAny(text, "$`"),
		Glob:    f.doubts.Glob && strings.Contains(text, "*"),
	}
}

func (f frame) source(node syntax.Node) string {
	start, end := node.Pos().Offset(), node.End().Offset()
	if start > end || end > uint(len(f.code)) {
		return ""
	}
	return f.code[start:end]
}

// Parse reduces a line.
func Parse(line string, env Env) Script {
	if paths.OnDrive(env.Dir) {
		env.Dir, env.Home = paths.FromWindows(env.Dir, ""), paths.FromWindows(env.Home, "")
	}
	r := &reader{
		env: env, texts: texts{root: env.Root, home: env.Home, written: map[string]argv.Word{}},
		state: state{dir: argv.Word{Text: env.Dir}}, variables: variables{byName: map[string]variable{}},
		functions: map[string]*function{}, aliases: map[string]string{},
		links: map[string]argv.Word{}, gitAliases: map[string]string{}, manifests: map[string]manifest{},
	}
	if len(line) > MaxLine {
		r.exceed("it is longer than %d MiB", MaxLine>>20)
		line = line[:MaxLine]
	}
	r.evaluate(argv.Word{Text: line}, frame{dialect: env.Dialect, stdin: unknownStream()})
	r.runTraps()
	return Script{
		Commands: r.commands, Sets: r.sets, EndDir: r.dir, Err: r.err, NeedsYAML: r.needsYAML,
		texts: &r.texts, line: line, dialect: env.Dialect, acts: r.acts, session: r.session,
	}
}

// exceed records a limit, which outranks a syntax error.
func (r *reader) exceed(format string, limit int) {
	if !errors.Is(r.err, ErrLimit) {
		r.err = fmt.Errorf("%w: "+format, ErrLimit, limit)
	}
}

func (r *reader) tooDeep() { r.exceed("it nests more than %d levels deep", MaxDepth) }

// spend accounts for work, and reports whether there is room for it.
func (r *reader) spend(amount int) bool {
	r.work += amount
	switch {
	case r.work > maxWork:
		r.exceed("it expands to more than %d MiB", maxWork>>20)
	case len(r.commands) >= MaxCommands:
		r.exceed("it runs more than %d commands", MaxCommands)
	default:
		return true
	}
	return false
}

// pathCost is the work of resolving a path on disk, where each part is looked up through all before it.
func pathCost(name argv.Word) int {
	const longest = 4096
	return len(name.Text) + min(strings.Count(name.Text, "/"), longest)*min(len(name.Text), longest)
}

// descend goes one level deeper, if there is room. The caller defers ascend.
func (r *reader) descend() bool {
	if r.depth >= MaxDepth {
		r.tooDeep()
		return false
	}
	if !r.spend(stepCost) {
		return false
	}
	r.depth++
	return true
}

func (r *reader) ascend() { r.depth-- }

// evaluate follows code in the current shell. Of Bash and Zsh, each is tried where the other fails.
func (r *reader) evaluate(code argv.Word, f frame) stream {
	if !r.spend(len(code.Text)) {
		return unknownStream()
	}
	f.code, f.doubts = code.Text, code
	other := call.Zsh
	switch f.dialect {
	case call.PowerShell:
		return r.powerShell(code.Text, f)
	case call.Cmd:
		return cmdReader{r, f}.lines(code.Text)
	case call.Zsh:
		other = call.Bash
	}
	stmts, err := parse(code.Text, f.dialect)
	if err == nil {
		return r.list(stmts, f)
	}
	if errors.Is(err, errBreaks) {
		r.exceed("it has more than %d lines and operators", maxBreaks)
	} else if errors.Is(err, ErrLimit) {
		r.tooDeep()
	} else if second, otherErr := parse(code.Text, other); otherErr == nil {
		return r.list(second, f)
	} else if r.err == nil {
		r.err = err
	}
	r.salvage(stmts, f)
	return unknownStream()
}

// Syntax parses a line of Bash or Zsh within the limits on size and depth, which the parser alone does not have.
func Syntax(line string, dialect call.Dialect) (*syntax.File, error) {
	stmts, err := parse(line, dialect)
	if errors.Is(err, errBreaks) {
		err = ErrLimit
	}
	return &syntax.File{Stmts: stmts}, err
}

// parse returns the statements up to the first error.
func parse(code string, dialect call.Dialect) (stmts []*syntax.Stmt, err error) {
	language := syntax.LangBash
	if dialect == call.Zsh {
		language = syntax.LangZsh
	}
	parser := syntax.NewParser(syntax.Variant(language))
	// The sequence yields again after an error, and panics if the loop has been left.
	for stmt, failure := range parser.StmtsSeq(&shallowReader{rest: code}) {
		if err = cmp.Or(err, failure); err == nil {
			stmts = append(stmts, stmt)
		}
	}
	return stmts, err
}

// shallowReader feeds the parser until its recursion runs too deep, or its tree grows too large. A stack
// overflow cannot be recovered from, and only the parser knows which brackets nest.
type shallowReader struct {
	rest    string
	started bool
	breaks  int
}

func (s *shallowReader) Read(buffer []byte) (int, error) {
	if s.started && s.rest != "" {
		var caller [1]uintptr
		if runtime.Callers(maxFrames, caller[:]) > 0 {
			return 0, ErrLimit
		}
	}
	if s.breaks > maxBreaks {
		return 0, errBreaks
	}
	n, err := strings.NewReader(s.rest).Read(buffer)
	for _, c := range buffer[:n] {
		if c == '\n' || c == ';' || c == '&' || c == '|' {
			s.breaks++
		}
	}
	s.rest, s.started = s.rest[n:], true
	return n, err
}
