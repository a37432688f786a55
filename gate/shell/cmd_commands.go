package shell

import (
	"path"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/paths"
	"gitvow/gitx"
)

// cmdBuiltins are the commands of cmd itself that take paths.
const cmdBuiltins argv.Names = "del erase rd rmdir copy move ren rename md mkdir type dir cd chdir pushd mklink"

// run follows a command. One of cmd's own is read as the Unix command that does the same.
func (c cmdReader) run(command Command) stream {
	for len(command.Args) > 0 && argv.Names("call start").Has(strings.ToLower(command.Args[0].Text)) {
		if !c.spend(len(command.Source)) {
			return unknownStream()
		}
		command.Args = started(command)
	}
	if len(command.Args) == 0 {
		if len(command.Files) > 0 {
			c.emit(command, c.frame)
		}
		return stream{}
	}
	in := &invocation{Command: command, frame: c.frame}
	name := strings.ToLower(command.Args[0].Text)
	if isDriveName(name) {
		command.Args = []argv.Word{{Text: "cd"}, windowsPath(in, command.Args[0])}
		return c.reader.run(command, c.frame)
	}
	if !cmdBuiltins.Has(name) {
		command.Args[0] = c.locateProgram(in, name)
		return c.reader.run(command, c.frame)
	}
	o := splitSlashes(in, "")
	unix, operands := c.asUnix(name, o, in)
	command.Args = slices.Concat(argv.Words(strings.Fields(unix+" --")), operands)
	out := c.reader.run(command, c.frame)
	if name == "dir" && o.has("b") {
		return listing(c.filesOf(in, o))
	}
	return out
}

// started returns the command that call or start is given, without start's options and its window's title.
func started(command Command) []argv.Word {
	args := command.Args[1:]
	if strings.EqualFold(command.Args[0].Text, "call") {
		return args
	}
	for titled := false; len(args) > 0; args = args[1:] {
		switch word := args[0].Text; {
		case strings.EqualFold(word, "/d") && len(args) > 1:
			args = args[1:]
		case isCmdSwitch(word):
		case !titled && strings.Contains(command.Source, `"`+word+`"`):
			titled = true
		default:
			return args
		}
	}
	return nil
}

// locateProgram returns a program's name, or its path if it is a batch file here, where cmd looks first.
func (c cmdReader) locateProgram(in *invocation, name string) argv.Word {
	program := windowsPath(in, in.Args[0])
	if strings.Contains(program.Text, "/") || program.Unknown {
		return program
	}
	if argv.Names(".bat .cmd").Has(path.Ext(name)) && c.hasFile(in.Abs(program)) {
		return program.With("./" + program.Text)
	}
	return program.With(name)
}

func (c cmdReader) asUnix(name string, o slashOptions, in *invocation) (unix string, operands []argv.Word) {
	operands = o.operands
	switch name {
	case "del", "erase":
		return "rm", c.filesOf(in, o)
	case "rd", "rmdir":
		if o.has("s") {
			return "rm -r", operands
		}
		return "rmdir", operands
	case "copy", "move":
		if len(operands) == 1 {
			operands = append(operands, argv.Word{Text: "."})
		}
		if name == "copy" {
			return "cp", operands
		}
		return "mv", operands
	case "ren", "rename":
		if len(operands) == 2 {
			operands[1] = under(in.Abs(operands[0].With(path.Dir(operands[0].Text))), operands[1])
		}
		return "mv -n -T", operands
	case "mklink":
		slices.Reverse(operands)
		return "ln -s -T", operands
	case "cd", "chdir", "pushd":
		here, _ := paths.Drive(in.Dir.Text)
		there, _ := paths.Drive(Join(operands, " ").Text)
		leavesDrive := here != "" && there != "" && here != there
		staysPut := leavesDrive && name != "pushd" && !o.has("d")
		if len(operands) == 0 || staysPut {
			return "pwd", nil
		}
		return strings.Replace(name, "chdir", "cd", 1), []argv.Word{Join(operands, " ")}
	case "md", "mkdir":
		return "mkdir", operands
	case "type":
		return "cat", operands
	}
	return "ls", operands
}

// filesOf returns the files that del deletes or dir lists: all in a folder that is named, and with /s those below.
func (c cmdReader) filesOf(in *invocation, o slashOptions) []argv.Word {
	if len(o.operands) == 0 && strings.EqualFold(in.Args[0].Text, "dir") {
		return []argv.Word{everything(in.Dir)}
	}
	files := slices.Clone(o.operands)
	for i, file := range files {
		dir, name := path.Split(file.Text)
		mayBeFolder := o.has("s") && dir != "" && path.Ext(name) == "" && !file.Glob
		if c.isFolder(in, file) || mayBeFolder {
			files[i] = everything(file)
		} else if o.has("s") && !file.Unknown {
			files[i] = named(in.Abs(file.With(dir)), file.With(name), true)
		}
	}
	return files
}

// hasFile reports whether the line has written a file, or the disk holds it.
func (r *reader) hasFile(file argv.Word) bool {
	if !r.spend(parseCost) {
		return false
	}
	_, written := r.texts.wrote(file)
	_, err := gitx.Stat(file.Text)
	return written || err == nil
}
