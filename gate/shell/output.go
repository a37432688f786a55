package shell

import (
	"encoding/base64"
	"encoding/hex"
	"path"
	"slices"
	"strconv"
	"strings"

	"gitvow/gate/argv"
)

// tempDir stands for the user's temporary folder, wherever that is.
const tempDir = "/tmp"

// output returns what a command prints, as far as its arguments and input tell.
func (r *reader) output(in *invocation) stream {
	args, input := in.args(), in.frame.stdin
	switch in.tool {
	case "echo":
		return printed(echo(args))
	case "printf":
		return stream{Word: r.printf(argv.Leading(args, "").Operands)}
	case "yes":
		return printed(Join(args, " "))
	case "cat":
		return r.cat(in)
	case "tee":
		o := argv.Split(args, "")
		for _, file := range o.Operands {
			r.save(in.Abs(file), input.Word, o.Has("-a --append"))
		}
		return input
	case "curl", "wget", "http", "https", "xh", "fetch", "aria2c", "nc", "ncat", "lynx":
		return stream{Word: argv.Word{Unknown: true, Fetched: true}}
	case "aws", "gh", "gsutil":
		return stream{Word: argv.Word{Unknown: true, Fetched: argv.Names("s3 api gist cat").Has(argv.Leading(args, "").Operand(0))}}
	case "true", ":", "mkdir", "touch", "test", "[", "exit", "return", "sleep", "chmod", "rm":
		return stream{}
	case "ls":
		return list(argv.Split(args, "-I --ignore"))
	case "grep", "egrep", "fgrep", "rg", "ag", "sort", "uniq", "head", "tail", "tac", "shuf":
		return r.filter(in)
	}
	if value, ok := r.value(in); ok {
		return printed(value)
	}
	if text, ok := decode(in.tool, args, input.Text); ok && !input.Unknown && r.spend(len(text)) {
		return stream{Word: argv.Word{Text: text}}
	}
	fetched := input.Fetched || slices.ContainsFunc(args, func(arg argv.Word) bool { return isPseudoFile(arg.Text) && r.texts.open(arg).Fetched })
	return stream{Word: argv.Word{Unknown: true, Fetched: fetched}}
}

// value returns the one line that a command prints about a path, the user or the time.
func (r *reader) value(in *invocation) (argv.Word, bool) {
	switch in.tool {
	case "pwd":
		return in.Dir, true
	case "mktemp":
		return r.mktemp(in), true
	case "whoami":
		return argv.Word{Text: path.Base(r.env.Home)}, true
	case "nproc", "seq", "uuidgen", "uname", "hostname", "id": // a plain name, never a path
		return someNumber(), true
	case "date":
		return someNumber(), !strings.ContainsAny(Join(in.args(), "").Text, "/ ") && len(in.Args) > 1
	case "dirname", "basename", "realpath", "readlink", "which", "command":
	default:
		return argv.Word{}, false
	}
	o := argv.Split(in.args(), "")
	if len(o.Operands) != 1 || o.Operands[0].Unknown {
		return argv.Word{}, false
	}
	name := o.Operands[0]
	switch in.tool {
	case "dirname":
		return name.With(path.Dir(strings.TrimSuffix(name.Text, "/"))), true
	case "basename":
		return name.With(path.Base(name.Text)), true
	case "which", "command":
		return name.With(path.Join("/usr/bin", name.Text)), true
	}
	return in.Abs(name), in.tool == "realpath" || o.Has("-f -e -m")
}

func (r *reader) mktemp(in *invocation) argv.Word {
	o := argv.Split(in.args(), "-p --suffix")
	r.serial++
	name := argv.Word{Text: "tmp.XXXXXXXXXX"}
	if len(o.Operands) > 0 {
		name = o.Operands[0]
	}
	name.Text += strconv.Itoa(r.serial)
	dir, given := o.Value("-p --tmpdir")
	wantsTemp := given || len(o.Operands) == 0 || o.Has("-t")
	if dir.Text == "" && wantsTemp {
		values, _ := r.lookup("TMPDIR")
		dir = Join(values, "")
	}
	return under(in.Abs(dir), name)
}

func echo(args []argv.Word) argv.Word {
	escapes := false
	for len(args) > 0 && len(args[0].Text) > 1 && args[0].Text[0] == '-' && strings.Trim(args[0].Text[1:], "neE") == "" {
		escapes = escapes || strings.Contains(args[0].Text, "e")
		args = args[1:]
	}
	text := Join(args, " ")
	if escapes {
		text.Text = unescape(text.Text)
	}
	return text
}

func (r *reader) printf(args []argv.Word) argv.Word {
	if len(args) == 0 {
		return argv.Word{}
	}
	format := args[0].With(unescape(args[0].Text))
	var pieces []argv.Word
	for args = args[1:]; r.spend(len(format.Text) + stepCost); {
		left := len(args)
		for rest := format.Text; rest != ""; {
			before, after, found := strings.Cut(rest, "%")
			pieces = append(pieces, format.With(before))
			after = strings.TrimLeft(after, "-+ #0123456789.")
			if !found || after == "" {
				break
			}
			rest = after[1:]
			if after[0] == '%' {
				pieces = append(pieces, argv.Word{Text: "%"})
			} else if len(args) > 0 {
				pieces, args = append(pieces, args[0]), args[1:]
			}
		}
		if len(args) == 0 || len(args) == left {
			break
		}
	}
	return Join(pieces, "")
}

func (r *reader) cat(in *invocation) stream {
	files := argv.Split(in.args(), "").Operands
	if len(files) == 0 {
		return in.frame.stdin
	}
	var out collector
	for _, file := range files {
		content := in.frame.stdin
		if !isStdin(file.Text) {
			content = r.texts.open(in.Abs(file))
		}
		if r.spend(len(content.Text)) {
			out.add(content, in.frame)
		}
	}
	return out.stream()
}

// list returns the names that ls prints.
func list(o argv.Options) stream {
	switch {
	case o.Has("-l -g -o -n -s -i -R"):
		return unknownStream()
	case len(o.Operands) == 0:
		return printed(argv.Word{Text: "*", Glob: true})
	case o.Has("-d") || o.Operands[0].Glob:
		return listing(o.Operands)
	}
	return printed(some(Join(o.Operands, "").With(".")))
}

// filter returns the output of a program that prints some of its input's lines, or the names of files that match.
func (r *reader) filter(in *invocation) stream {
	program, _ := findProgram(in.tool)
	o := argv.Split(in.args(), program.valued)
	_, files := program.splitOperands(o)
	searches := program.script != ""
	switch {
	case searches && o.Has("-l -L --files-with-matches --files-without-match --files"):
		if len(files) == 0 {
			files = []argv.Word{{Text: "."}}
		}
		found := slices.Clone(files)
		for i, file := range files {
			if !file.Glob {
				found[i] = some(file)
			}
		}
		return listing(found)
	case len(files) > 0, searches && o.Has("-o -c -n -r -R --only-matching --count"):
		return stream{Word: argv.Word{Unknown: true, Fetched: in.frame.stdin.Fetched}}
	}
	out := in.frame.stdin
	if out.Glob && in.tool != "sort" && r.spend(len(out.Text)) {
		out.Text = strings.ReplaceAll("/"+out.Text, "/*\n", "/**/?*\n")[1:]
	}
	return out
}

// decode undoes the encodings in which a command can be hidden from a reader.
func decode(tool string, args []argv.Word, text string) (string, bool) {
	var decoded []byte
	var err error
	switch {
	case tool == "base64" && argv.Split(args, "").Has("-d -D --d[ecode]"):
		decoded, err = base64.StdEncoding.DecodeString(strings.TrimSpace(text))
	case tool == "xxd" && argv.Split(args, "").Has("-r"):
		decoded, err = hex.DecodeString(without(text, blanks))
	case tool == "rev":
		decoded = []byte(strings.TrimSuffix(text, "\n"))
		slices.Reverse(decoded)
	default:
		return "", false
	}
	return string(decoded), err == nil
}
