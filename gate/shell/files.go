package shell

import (
	"path"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/paths"
)

// addFiles records that a command touches paths in the way that how describes.
func (r *reader) addFiles(in *invocation, how File, names ...argv.Word) {
	c := r.emitted(in)
	for _, name := range names {
		if name.Text == "" || name.Text == "-" || !r.spend(fileCost+pathCost(in.Abs(name))) {
			continue
		}
		how.Path = r.throughLinks(in.Abs(name), how.Access != Removes && in.tool != "ln")
		if how.Access >= Removes || !isPseudoFile(how.Path.Text) {
			c.Files = append(c.Files, how)
		}
	}
}

// throughLinks follows a symlink that the line has made among a path's folders and, if last is set, at its end.
func (r *reader) throughLinks(name argv.Word, last bool) argv.Word {
	for end := len(name.Text); len(r.links) > 0 && end > 0 && r.spend(end); end = strings.LastIndexByte(name.Text[:end], '/') {
		follows := last || end < len(name.Text)
		if target, ok := r.links[name.Text[:end]]; ok && follows {
			return name.Doubting(target).With(target.Text + name.Text[end:])
		}
	}
	return name
}

func (r *reader) link(name, target argv.Word) {
	r.links[path.Clean(name.Text)] = under(name.With(path.Dir(name.Text)), target)
}

// touch records the files that a known program's arguments name.
func (r *reader) touch(in *invocation) {
	p, ok := findProgram(in.tool)
	if !ok {
		return
	}
	args := in.args()
	if p.tools == "tar bsdtar" && len(args) > 0 && !strings.HasPrefix(args[0].Text, "-") {
		letters := args[0].Text // in the old style, f takes the next word wherever it stands
		if before, after, named := strings.Cut(letters, "f"); named {
			letters = before + after + "f"
		}
		args = append([]argv.Word{args[0].With("-" + letters)}, args[1:]...)
	}
	o := argv.Split(args, p.valued)
	if o.Has(p.inert) || o.Has("--help --version") {
		return
	}
	r.addFiles(in, File{Access: Reads}, o.Values(p.reads)...)
	r.addFiles(in, File{Access: Writes}, o.Values(p.writes)...)
	_, files := p.splitOperands(o)
	how := File{Recursive: p.recursive == "*" || o.Has(p.recursive)}
	how.Spares = p.spares == "*" || o.Has(p.spares)
	switch p.operands {
	case ignores:
		r.unpacks(in, o)
		r.touchSpecial(in, o, how)
		return
	case copies, moves, linksTo:
		r.transfer(in, o, p.operands, how)
		return
	case converts:
		r.addFiles(in, File{Access: Writes}, o.From(1)...)
		files = files[:min(1, len(files))]
	case chmods:
		// A mode such as -x looks like an option.
		how.Access = Chmods
		if p.script == "" && !o.Has("--reference -x -w -r -i -a") {
			files = o.From(1)
		}
	case removes:
		how.Access = Removes
	case writes, edits:
		how.Access, how.Edits = Writes, p.operands == edits
	case reads:
		if o.Has(p.inPlace) {
			how.Access, how.Edits = Writes, true
		}
	}
	r.addFiles(in, how, files...)
	if p.tools == compressors {
		r.decompresses(in, o)
	}
	if in.tool == "shred" && o.Has("-u --remove") {
		r.addFiles(in, File{Access: Removes}, files...)
	}
}

// touchSpecial handles the programs whose arguments follow no common pattern.
func (r *reader) touchSpecial(in *invocation, o argv.Options, how File) {
	switch in.tool {
	case "dd", "dcfldd":
		for _, operand := range o.Operands {
			if name, ok := strings.CutPrefix(operand.Text, "of="); ok {
				r.addFiles(in, File{Access: Writes}, operand.With(name))
			} else if name, ok := strings.CutPrefix(operand.Text, "if="); ok {
				r.addFiles(in, File{Access: Reads}, operand.With(name))
			}
		}
	case "tar", "bsdtar":
		r.tar(in, o)
	case "zip":
		r.addFiles(in, File{Access: Writes}, o.Operands[:min(1, len(o.Operands))]...)
		r.addFiles(in, how, o.From(1)...)
	case "curl":
		for _, sent := range o.Values(curlSends) {
			before, name, hasAt := strings.Cut(sent.Text, "@")
			startsValue := before == "" || strings.HasSuffix(before, "=")
			if hasAt && startsValue {
				r.addFiles(in, File{Access: Reads}, sent.With(name))
			}
		}
		r.download(in, o, o.Values("-o --output"), o.Has("-O --remote-name"), "--output-dir")
	case "wget":
		named := o.Values("-O --output-document")
		r.download(in, o, named, len(named) == 0 && !o.Has("--spider"), "-P --directory-prefix")
	}
}

// download notes the files that come from the network: those named and, if byURL, those named as their URLs end.
func (r *reader) download(in *invocation, o argv.Options, named []argv.Word, byURL bool, folder argv.Names) {
	dir, _ := o.Value(folder)
	for _, url := range o.Operands {
		if address, _, _ := strings.Cut(url.Text, "?"); byURL && strings.Contains(address, "/") {
			file := under(in.Abs(dir), argv.Word{Text: path.Base(address)})
			r.addFiles(in, File{Access: Writes}, file)
			named = append(named, file)
		}
	}
	for _, file := range named {
		r.texts.write(in.Abs(file), argv.Word{Unknown: true, Fetched: true})
	}
}

func (r *reader) tar(in *invocation, o argv.Options) {
	dir, _ := o.Value("-C --directory")
	inside := *in
	inside.Dir = in.Abs(dir)
	archive := File{Access: Reads}
	switch {
	case o.Has("-c -r -u --create --append --update"):
		archive.Access = Writes
		r.addFiles(&inside, File{Access: Reads, Recursive: true}, o.Operands...)
		if o.Has("--remove-files") {
			r.addFiles(&inside, File{Access: Removes, Recursive: true}, o.Operands...)
		}
	case !o.Has("-x --extract --get") || o.Has("-O --to-stdout"):
	case len(o.Operands) > 0:
		r.addFiles(&inside, File{Access: Writes, Recursive: true}, o.Operands...)
	default:
		r.addFiles(in, File{Access: Writes}, inside.Dir)
	}
	r.addFiles(in, archive, o.Values("-f --file")...)
}

// transfer records the files of cp, mv, ln and their kin.
func (r *reader) transfer(in *invocation, o argv.Options, kind role, how File) {
	sources, recursive := o.Operands, how.Recursive
	target, intoFolder := o.Value("-t --target-directory")
	switch {
	case in.tool == "install" && o.Has("-d --directory"):
		r.addFiles(in, File{Access: Writes}, sources...)
		return
	case intoFolder && target.Text != "":
	case len(sources) == 1 && kind == linksTo:
		target, intoFolder = argv.Word{Text: "."}, true
	case len(sources) < 2:
		return
	default:
		sources, target = sources[:len(sources)-1], sources[len(sources)-1]
		replacesLink := kind == linksTo && o.Has("-n -h")
		if !replacesLink && !o.Has("-T --no-target-directory") {
			syncsTree := in.tool == "rsync" && recursive
			intoFolder = len(sources) > 1 || syncsTree || r.isFolder(in, target)
		}
	}
	target, remote := r.locate(in, target)
	for _, written := range sources {
		source, far := r.locate(in, written)
		to := target
		if intoFolder {
			to = landing(in, source, target)
		}
		switch {
		case kind == moves:
			r.addFiles(in, File{Access: Removes, Recursive: true, Moved: target.Text != "/dev/null"}, source)
		case kind == copies && !far:
			r.addFiles(in, File{Access: Reads, Recursive: recursive}, source)
		}
		landed := File{Access: Writes, Recursive: recursive && to != target, Remote: remote, Spares: how.Spares}
		if kind != linksTo && !far {
			landed.From = in.Abs(source)
		}
		r.addFiles(in, landed, to)
		switch in.tool {
		case "rsync":
			r.mirror(in, o, File{Path: source, Remote: far}, File{Path: to, Remote: remote})
		case "ln":
			r.link(in.Abs(to), source)
		}
		if content, ok := r.texts.wrote(in.Abs(source)); ok {
			r.texts.write(in.Abs(to), content)
		}
	}
}

// landing returns where a source ends up in a folder.
func landing(in *invocation, source, folder argv.Word) argv.Word {
	name := path.Base(paths.FromShell(source.Text, in.Dir.Text))
	copiesContents := in.tool == "rsync" && strings.HasSuffix(source.Text, "/")
	if name == "." || name == ".." || copiesContents {
		return folder
	}
	return under(in.Abs(folder), argv.Word{Text: "./" + name, Glob: source.Glob, Unknown: source.Unknown && strings.ContainsAny(name, "$`)")})
}

// mirror records what rsync deletes.
func (r *reader) mirror(in *invocation, o argv.Options, source, target File) {
	if o.Has("--del --delete --delete-*") {
		r.addFiles(in, File{Access: Removes, Recursive: true, Remote: target.Remote}, everything(target.Path))
	}
	if o.Has("--remove-source-files") {
		r.addFiles(in, File{Access: Removes, Recursive: true, Moved: true, Remote: source.Remote}, source.Path)
	}
}

// locate takes the host off an operand of scp or rsync.
func (r *reader) locate(in *invocation, operand argv.Word) (name argv.Word, remote bool) {
	host, rest, found := strings.Cut(operand.Text, ":")
	if !found || strings.Contains(host, "/") || paths.OnDrive(operand.Text) || !argv.Names("scp rsync").Has(in.tool) {
		return operand, false
	}
	if rest == "~" || strings.HasPrefix(rest, "~/") {
		rest = "." + rest[1:]
	}
	operand.Unknown = operand.Unknown && strings.ContainsAny(rest, "$`")
	return under(argv.Word{Text: r.env.Home}, operand.With(rest)), true
}

func (r *reader) isFolder(in *invocation, name argv.Word) bool {
	if strings.HasSuffix(name.Text, "/") || slices.Contains([]string{".", ".."}, path.Base(name.Text)) || name.Text == r.env.Home {
		return true
	}
	if name.Unknown || !r.spend(parseCost) {
		return false
	}
	return isFolder(in.Abs(name).Text)
}
