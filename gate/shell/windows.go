package shell

import (
	"encoding/base64"
	"encoding/binary"
	"path"
	"slices"
	"strings"
	"unicode/utf16"

	"gitvow/gate/argv"
	"gitvow/gate/call"
	"gitvow/gate/paths"
)

// windowsVariable returns the usual value of a variable that Windows sets, or "".
func (r *reader) windowsVariable(name string) string {
	home := r.env.Home
	switch name {
	case "USERPROFILE":
		return home
	case "USERNAME":
		return path.Base(home)
	case "HOMEPATH":
		_, rest := paths.Drive(home)
		return rest
	case "APPDATA":
		return home + "/AppData/Roaming"
	case "LOCALAPPDATA":
		return home + "/AppData/Local"
	case "ONEDRIVE":
		return home + "/OneDrive"
	case "TEMP", "TMP":
		if !paths.OnDrive(home) {
			return tempDir
		}
		return home + "/AppData/Local/Temp"
	case "SYSTEMDRIVE", "HOMEDRIVE":
		return "C:"
	case "SYSTEMROOT", "WINDIR":
		return "C:/Windows"
	case "COMSPEC":
		return "C:/Windows/System32/cmd.exe"
	case "PROGRAMFILES":
		return "C:/Program Files"
	case "PROGRAMFILES(X86)":
		return "C:/Program Files (x86)"
	case "PROGRAMDATA", "ALLUSERSPROFILE":
		return "C:/ProgramData"
	}
	return ""
}

// environment returns a variable as Windows does, without regard to case. If it is unknown, it stands as written.
func (r *reader) environment(name, written string) argv.Word {
	name = strings.ToUpper(name)
	if values, known := r.lookup(name); known {
		return Join(values, " ")
	}
	if usual := r.windowsVariable(name); usual != "" {
		return argv.Word{Text: usual}
	}
	return unknown(written)
}

// setEnvironment follows a command that sets a variable for all that come after it.
func (r *reader) setEnvironment(name string, value argv.Word, source string, f frame) {
	name = strings.ToUpper(name)
	r.assign(name, value)
	r.export(name)
	c := r.begin(source)
	if isPattern(name) {
		c.Args = []argv.Word{{Text: "unset"}, unknown(name)}
	}
	r.emit(c, f)
}

// isDriveName reports whether a command is one such as "D:", which goes to that drive.
func isDriveName(name string) bool { return len(name) == len("D:") && paths.OnDrive(name+"/") }

// windowsFields takes a command line apart. Programs read \" as a quote, but the commands of cmd itself do not.
func windowsFields(line argv.Word, escapes bool) []argv.Word {
	var fields []argv.Word
	var field strings.Builder
	inQuotes, started := false, false
	for text := line.Text + " "; text != ""; text = text[1:] {
		if rest := strings.TrimLeft(text, `\`); len(rest) < len(text) {
			count := len(text) - len(rest)
			if !escapes || rest[0] != '"' {
				field.WriteString(text[:count])
			} else if field.WriteString(text[:count/2]); count%2 == 1 {
				field.WriteByte('"')
				rest = rest[1:]
			}
			text, started = rest, true
		}
		c := text[0]
		belongs := inQuotes || !strings.ContainsRune(blanks, rune(c))
		switch {
		case c == '"':
			inQuotes, started = !inQuotes, true
		case belongs && len(text) > 1:
			field.WriteByte(c)
			started = true
		case started:
			word := argv.Word{Text: field.String()}
			holdsUnknown := line.Unknown && strings.Contains(word.Text, "$")
			word.Unknown = holdsUnknown || strings.Contains(word.Text, "${")
			word.Fetched, word.Glob = word.Unknown && line.Fetched, strings.ContainsAny(word.Text, "*?")
			fields, started = append(fields, word), false
			field.Reset()
		}
	}
	return fields
}

// windowsLine writes arguments as the one line that a Windows program gets.
func windowsLine(args []argv.Word) argv.Word {
	words := slices.Clone(args)
	for i, arg := range words {
		if arg.Text == "" || strings.ContainsAny(arg.Text, " \t") {
			words[i].Text = `"` + arg.Text + `"`
		}
	}
	return Join(words, " ")
}

// slashArguments returns a program's arguments. Git Bash passes "//s" on as "/s".
func slashArguments(in *invocation) []argv.Word {
	args := slices.Clone(in.args())
	for i, arg := range args {
		if strings.HasPrefix(arg.Text, "//") && strings.Count(arg.Text, "/") == 2 {
			args[i].Text = arg.Text[1:]
		}
	}
	return args
}

// launchOnWindows follows the programs of Windows that start commands or that change files.
func (r *reader) launchOnWindows(in *invocation) (stream, bool) {
	switch in.tool {
	case "pwsh", "powershell":
		return r.interpretPowerShell(in), true
	case "cmd":
		return r.interpretCmd(in), true
	case "wsl":
		return r.wsl(in), true
	case "runas":
		if args := in.args(); len(args) > 1 {
			r.start(in, windowsFields(args[len(args)-1], true))
		}
	case "forfiles":
		r.forfiles(in)
	case "robocopy", "xcopy":
		r.copyTree(in)
	case "icacls", "cacls", "takeown", "attrib":
		r.changeAccess(in)
	default:
		return stream{}, false
	}
	return unknownStream(), true
}

func (r *reader) interpretPowerShell(in *invocation) stream {
	const valued argv.Names = "ex[ecutionpolicy] ep w[indowstyle] config[urationname] inp[utformat] if " +
		"o[utputformat] of settings[file] psconsolefile v[ersion]"
	args := in.args()
	for ; len(args) > 0; args = args[1:] {
		option := strings.ToLower(strings.TrimLeft(args[0].Text, "-/"))
		isOption := option != "" && len(option) < len(args[0].Text) && !strings.ContainsAny(option, "./")
		switch {
		case !isOption && args[0].Text != "-":
			if in.tool == "pwsh" && !strings.Contains(args[0].Text, " ") {
				return r.powerShellFile(in, args)
			}
			return r.shellCode(in, Join(args, " "))
		case len(args) == 1 || args[1].Text == "-":
		case argv.Names("c[ommand] cwa commandwithargs").Has(option):
			return r.shellCode(in, Join(args[1:], " "))
		case argv.Names("f[ile]").Has(option):
			return r.powerShellFile(in, args[1:])
		case argv.Names("e[ncodedcommand] ec").Has(option):
			return r.shellCode(in, decodeCommand(args[1]))
		case argv.Names("wd wo[rkingdirectory]").Has(option):
			args = args[1:]
			in.Dir = in.Abs(windowsPath(in, args[0]))
		case valued.Has(option):
			args = args[1:]
		}
	}
	return r.shellFromStdin(in, nil)
}

func (r *reader) powerShellFile(in *invocation, args []argv.Word) stream {
	if code, ok := r.script(in, windowsPath(in, args[0]), isText); ok {
		return r.newShell(in, code, args)
	}
	return unknownStream()
}

// decodeCommand reads base64 of UTF-16. Of anything else, PowerShell runs nothing.
func decodeCommand(encoded argv.Word) argv.Word {
	raw, err := base64.StdEncoding.DecodeString(encoded.Text)
	if err != nil {
		return encoded.With("")
	}
	units := make([]uint16, len(raw)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(raw[2*i:])
	}
	return encoded.With(string(utf16.Decode(units)))
}

func windowsPath(in *invocation, name argv.Word) argv.Word {
	if in.frame.dialect == call.PowerShell || in.frame.dialect == call.Cmd || !path.IsAbs(name.Text) {
		name.Text = paths.FromWindows(name.Text, in.Dir.Text)
	}
	name.Glob = name.Glob || strings.ContainsAny(name.Text, "*?")
	return name
}

func (r *reader) interpretCmd(in *invocation) stream {
	args := slashArguments(in)
	at := slices.IndexFunc(args, func(arg argv.Word) bool {
		return argv.Names("/c* /k* /r").Has(strings.ToLower(arg.Text))
	})
	if at < 0 {
		return r.shellFromStdin(in, nil)
	}
	args[at].Text = args[at].Text[len("/c"):]
	if args[at].Text == "" {
		at++
	}
	code := windowsLine(args[at:])
	// cmd takes the outer quotes off, unless they are the only ones and stand around a program's name.
	if last := strings.LastIndexByte(code.Text, '"'); last > 0 && code.Text[0] == '"' {
		inner := code.Text[1:last]
		namesProgram := paths.IsAbs(inner) && windowsEndings.Has(strings.ToLower(path.Ext(inner)))
		if !namesProgram || strings.ContainsAny(inner, `"&<>^|`) {
			code.Text = inner + code.Text[last+1:]
		}
	}
	return r.shellCode(in, code)
}

// wsl follows a command in Linux, which sees this machine's drives.
func (r *reader) wsl(in *invocation) stream {
	o := argv.Leading(in.args(), "-d --distribution -u --user --cd --shell-type")
	if !o.Only("-d --distribution -u --user --cd --shell-type -e --exec") {
		return unknownStream()
	}
	if dir, ok := o.Value("--cd"); ok {
		in.Dir = in.Abs(dir)
	}
	if o.Operand(0) == "~" || o.Operand(0) == r.env.Home {
		in.Dir, o.Operands = argv.Word{Text: r.env.Home}, o.From(1)
	}
	switch {
	case len(o.Operands) == 0:
		return r.shellFromStdin(in, nil)
	case o.Has("-e --exec"):
		r.wraps(in)
		return r.start(in, o.Operands)
	}
	return r.shellCode(in, windowsLine(o.Operands))
}

// slashOptions is a command line whose options begin with a slash.
type slashOptions struct {
	switches []string // in lower case, without any ":value"
	operands []argv.Word
}

func (o slashOptions) has(names argv.Names) bool { return slices.ContainsFunc(o.switches, names.Has) }

// isCmdSwitch reports whether a word is "/s", "/mir", "/xd:name" or "/s/q", and not a path.
func isCmdSwitch(word string) bool {
	name, _, _ := strings.Cut(word, ":")
	if len(name) < 2 || name[0] != '/' || len(name) > len("/copyall") {
		return false
	}
	parts := strings.Split(name[1:], "/")
	return len(parts) == 1 || !slices.ContainsFunc(parts, func(part string) bool { return len(part) != 1 })
}

// splitSlashes takes arguments apart, and reads the operands as paths. What follows a listing switch is its own.
func splitSlashes(in *invocation, listing argv.Names) slashOptions {
	var o slashOptions
	listed := false
	for _, arg := range slashArguments(in) {
		if isCmdSwitch(arg.Text) {
			name, _, _ := strings.Cut(strings.ToLower(arg.Text), ":")
			o.switches = append(o.switches, strings.Split(name[1:], "/")...)
			listed = listing.Has(name[1:])
		} else if !listed {
			o.operands = append(o.operands, windowsPath(in, arg))
		}
	}
	return o
}

func (r *reader) copyTree(in *invocation) {
	o := splitSlashes(in, "xd xf")
	if len(o.operands) < 2 || o.has("l") {
		return
	}
	source, target := o.operands[0], o.operands[1]
	r.addFiles(in, File{Access: Reads, Recursive: true}, source)
	r.addFiles(in, File{Access: Writes, From: in.Abs(source)}, target)
	if o.has("mir purge") {
		r.addFiles(in, File{Access: Removes, Recursive: true}, everything(target))
	}
	if o.has("mov move") {
		r.addFiles(in, File{Access: Removes, Recursive: true, Moved: true}, source)
	}
}

func (r *reader) changeAccess(in *invocation) {
	o := splitSlashes(in, "")
	operands := slices.DeleteFunc(o.operands, func(word argv.Word) bool {
		return len(word.Text) == 2 && strings.ContainsAny(word.Text[:1], "+-")
	})
	changes := in.tool == "takeown" || len(operands) < len(o.operands) ||
		o.has("grant deny remove reset setowner restore g p r d")
	if changes && len(operands) > 0 {
		r.addFiles(in, File{Access: Chmods, Recursive: o.has("t r s")}, operands[0])
	}
}

func (r *reader) forfiles(in *invocation) {
	args := slashArguments(in)
	value := func(name, otherwise string) argv.Word {
		at := slices.IndexFunc(args, func(arg argv.Word) bool { return strings.EqualFold(arg.Text, name) })
		if at < 0 || at+1 == len(args) {
			return argv.Word{Text: otherwise}
		}
		return args[at+1]
	}
	found := named(in.Abs(windowsPath(in, value("/p", "."))), value("/m", "*"), splitSlashes(in, "").has("s"))
	if value("/d", "").Text != "" {
		found = someOf(objects{found})[0]
	}
	code := value("/c", "")
	code.Text = strings.NewReplacer("@file", "@path", "@FILE", "@path", "@PATH", "@path").Replace(code.Text)
	r.forEach(in, windowsFields(code, true), "@path", objects{found})
}
