package shell

import (
	"strconv"
	"strings"

	"gitvow/gate/argv"
)

// Unpacking is the extraction of an archive, which overwrites whatever has the name of one of its files.
type Unpacking struct {
	// Archive is absolute. It is unknown if the file does not say by itself what will land where.
	Archive argv.Word
	Into    argv.Word
	// Strip is how many folders are taken off the start of each name. Flat takes them all.
	Strip int
	Flat  bool
}

// unpacks notes the archive that a command extracts, unless it spares the files that are in its way.
func (r *reader) unpacks(in *invocation, o argv.Options) {
	var u Unpacking
	operand := func(i int) argv.Word { return Join(o.From(i)[:min(1, len(o.From(i)))], "") }
	var extracts bool
	switch in.tool {
	case "tar", "bsdtar":
		extracts = o.Has("-x --extract --get") && !o.Has("-O --to-stdout -k --keep-old-files --skip-old-files")
		u.Archive, _ = o.Value("-f --file")
		u.Into, _ = o.Value("-C --directory")
		u.Strip, _ = strconv.Atoi(o.Text("--strip[-components]")) // without it, none is stripped
		if o.Has("--transform --xform -s --one-top-level -P --absolute-names") {
			u.Archive = unknown("")
		}
	case "unzip":
		extracts, u.Archive, u.Flat = !o.Has("-n -c -z"), operand(0), o.Has("-j")
		u.Into, _ = o.Value("-d")
	case "7z", "7za", "7zr", "7zz":
		extracts, u.Archive, u.Flat = argv.Names("x e").Has(o.Operand(0)), operand(1), o.Operand(0) == "e"
		u.Into, _ = o.Value("-o")
	case "unrar":
		extracts, u.Archive = argv.Names("x e").Has(o.Operand(0)), unknown("")
		if last := operand(max(2, len(o.Operands)-1)); strings.HasSuffix(last.Text, "/") {
			u.Into = last
		}
	case "jar":
		extracts = o.Has("-x --extract") || argv.Names("xf xvf").Has(o.Operand(0))
		u.Archive = operand(1)
		if named, ok := o.Value("-f --file"); ok {
			u.Archive = named
		}
	case "cpio":
		extracts, u.Archive = o.Has("-i --extract") && !o.Has("-t --list"), unknown("")
		u.Into, _ = o.Value("-D --directory")
	case "zipfile", "tarfile": // Python's modules
		extracts, u.Archive, u.Into = o.Has("-e --extract"), operand(0), operand(1)
	}
	if !extracts {
		return
	}
	isInput := u.Archive.Text == "" || u.Archive.Text == "-"
	if isInput && !u.Archive.Unknown {
		u.Archive = argv.Word{Text: in.frame.stdin.file, Unknown: in.frame.stdin.file == ""}
	}
	u.Archive, u.Into = in.Abs(u.Archive), in.Abs(u.Into)
	r.emitted(in).Unpacks = &u
}

// decompresses notes the files that gzip and its kin replace when they are forced to.
func (r *reader) decompresses(in *invocation, o argv.Options) {
	undoes := o.Has("-d --decompress") || argv.Names("gunzip bunzip2 unxz").Has(in.tool)
	if !undoes || !o.Has("-f --force") {
		return
	}
	for _, operand := range o.Operands {
		if dot := strings.LastIndexByte(operand.Text, '.'); dot > 0 && !operand.Glob {
			r.addFiles(in, File{Access: Writes}, operand.With(operand.Text[:dot]))
		}
	}
}
