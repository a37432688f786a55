package shell

import (
	"strings"

	"gitvow/gate/argv"
)

// role is what a program does with its operands.
type role int

const (
	ignores role = iota
	reads
	writes
	edits // in place
	removes
	chmods   // after a first operand that is the mode or owner
	copies   // to the last operand
	moves    // to the last operand
	linksTo  // from the last operand
	converts // reads the first and writes the second
)

// program says which files a command line names.
type program struct {
	tools     argv.Names
	operands  role
	valued    argv.Names // options that take a value
	script    argv.Names // if set, the first operand is a pattern or program, unless one of these options gives that
	recursive argv.Names // "*" if it always is
	inPlace   argv.Names // options that make it write what it would read
	reads     argv.Names // options that name a file to read
	writes    argv.Names // options that name a file to write
	spares    argv.Names // options with which it loses nothing that a file holds; "*" if it never does
	inert     argv.Names // options with which it touches nothing
}

const (
	grepValued argv.Names = "-e --regexp -f --file -m --max-count -A -B -C --include --exclude --exclude-dir --context"
	curlWrites argv.Names = "-o --output -D --dump-header -c --cookie-jar --trace --trace-ascii --stderr"
	curlSends  argv.Names = "-d --data --data-binary --data-ascii --data-urlencode --json -F --form -H --header"
	copyValued argv.Names = "-t --target-directory -S --suffix"
	noClobber  argv.Names = "-n --no-clobber"
	recursive  argv.Names = "-r -R --r[ecursive]"

	compressors argv.Names = "gzip gunzip bzip2 bunzip2 xz unxz"
)

var programs = []program{
	{tools: "cat tac nl less more bat batcat view strings od hexdump base64 base32 zcat bzcat xzcat zless rev fold fmt expand paste comm cmp column pv", operands: reads},
	{tools: "head tail", operands: reads, valued: "-n --lines -c --bytes"},
	{tools: "grep egrep fgrep zgrep", operands: reads, valued: grepValued, script: "-e --regexp -f --file", recursive: "-r -R --recursive", reads: "-f --file"},
	{tools: "rg ag ack", operands: reads, valued: grepValued + " -g --glob --iglob -t --type -T -r --replace -j -M --max-depth", script: "-e --regexp -f --file --files", recursive: "*"},
	{tools: "sed", operands: reads, valued: "-e --expression -f --file -l -i? -I?", script: "-e --expression -f --file", inPlace: "-i -I --i[n-place]", reads: "-f --file"},
	{tools: "awk mawk", operands: reads, valued: "-F -v -f -i --include", script: "-f", inPlace: "-i --include", reads: "-f"},
	{tools: "jq", operands: reads, valued: "-f --from-file --indent", script: "-f --from-file"},
	{tools: "yq", operands: reads, valued: "-o -p -I", script: "--from-file", inPlace: "-i --inplace --in-place"},
	{tools: "sd", operands: edits, script: "-", inert: "-p --preview"},
	{tools: "sort", operands: reads, valued: "-o --output -k -t -S -T", writes: "-o --output"},
	{tools: "cut", operands: reads, valued: "-d -f -c -b"},
	{tools: "diff colordiff", operands: reads, valued: "-U -C -x --exclude -I", recursive: "-r --recursive"},
	{tools: "iconv", operands: reads, valued: "-f -t -o --output", writes: "-o --output"},
	{tools: "uniq xxd", operands: converts, valued: "-f -s -w -l -c -g"},
	{tools: "gofmt goimports shfmt", operands: reads, inPlace: "-w"},
	{tools: "prettier", operands: reads, inPlace: "-w --write"},

	{tools: "tee sponge", operands: writes, spares: "-a --append"},
	{tools: "vi vim nvim nano emacs ed ex sudoedit dos2unix unix2dos", operands: edits, valued: "-c --cmd"},
	{tools: "touch", operands: writes, spares: "*", valued: "-d --date -r --reference -t"},
	{tools: "mkdir mkfifo", operands: writes, spares: "*", valued: "-m --mode"},
	{tools: "truncate", operands: writes, valued: "-s --size -r --reference"},
	{tools: "fallocate", operands: writes, valued: "-l --length -o --offset"},
	{tools: "shred", operands: writes, valued: "-n --iterations -s --size"},
	{tools: "patch", operands: edits, valued: "-p -i --input -o --output -d -r -F", reads: "-i --input", writes: "-o --output", inert: "--dry-run"},
	{tools: compressors, operands: writes, spares: "*", inert: "-c --stdout -l --list -t --test"},

	{tools: "rm srm", operands: removes, recursive: recursive},
	{tools: "rmdir unlink", operands: removes},
	{tools: "rimraf del", operands: removes, recursive: "*", inert: "--dry-run"},
	{tools: "trash trash-put", operands: removes, recursive: "*"},
	{tools: "chmod chown chgrp", operands: chmods, recursive: "-R --rec[ursive]"},
	{tools: "chattr chflags", operands: chmods, recursive: "-R"},
	{tools: "setfacl", operands: chmods, valued: "-m -x", script: "-m -x -b", recursive: "-R --recursive"},

	{tools: "cp", operands: copies, spares: noClobber, valued: copyValued, recursive: "-r -R -a --rec[ursive] --archive"},
	{tools: "ddrescue", operands: converts, valued: "-b -c -i -o -r -s"},
	{tools: "bmaptool", operands: copies, valued: "--bmap"},
	{tools: "ditto", operands: copies, recursive: "*"},
	{tools: "install", operands: copies, valued: copyValued + " -m --mode -o --owner -g --group"},
	{tools: "scp", operands: copies, valued: "-i -P -o -F -J -c -l -S", recursive: "-r"},
	{tools: "rsync", operands: copies, recursive: "-r -a --recursive --archive", inert: "-n --dry-run --list-only",
		valued: "-e --rsh --exclude --include --exclude-from --include-from --files-from -f --filter --link-dest --chmod --chown --port --bwlimit --rsync-path --backup-dir"},
	{tools: "mv", operands: moves, spares: noClobber, valued: copyValued},
	{tools: "ln", operands: linksTo, valued: copyValued},

	{tools: "curl", writes: curlWrites, reads: "-T --upload-file -K --config",
		valued: curlWrites + " " + curlSends + " -T --upload-file -K --config -X --request -u --user -A -e -b -m -w -x -r -E --output-dir --retry --max-time"},
	{tools: "wget", valued: "-O --output-document -o -a -P --directory-prefix -i -t -T -U --header --post-file --body-file",
		writes: "-O --output-document -o -a", reads: "-i --post-file --body-file"},
	{tools: "tar bsdtar", valued: "-f --file -C --directory -T --files-from -X --exclude --strip[-components] -I"},
	{tools: "zip", valued: "-x -i -P", recursive: "-r"},
	{tools: "unzip", valued: "-d -x -P", writes: "-d", inert: "-l -t -p -v -Z"},
	{tools: "7z 7za 7zr 7zz", valued: "-o -p -t -a -x -i -m"},
	{tools: "unrar zipfile tarfile"},
	{tools: "jar", valued: "-f --file"},
	{tools: "cpio", valued: "-D --directory -F --file -H"},
	{tools: "dd dcfldd"},
	{tools: "openssl", valued: argv.LongOnly + "--in --out --keyout", reads: "--in", writes: "--out --keyout", inert: "--pubout --noout"},
	{tools: "gcc g++ cc clang rustc", valued: "-o", writes: "-o"},
	{tools: "go", valued: argv.LongOnly + "-o", writes: "-o"},
}

func findProgram(tool string) (*program, bool) {
	for i := range programs {
		if tools := programs[i].tools; strings.Contains(string(tools), tool) && tools.Has(tool) {
			return &programs[i], true
		}
	}
	return &program{}, false
}

// EditorScripts returns the code that sed, perl or one of their kin is given, and whether it edits files in place.
// The arguments may still have their quotes.
func EditorScripts(c Command) (scripts []argv.Word, inPlace bool) {
	p, known := findProgram(c.Tool())
	if !known {
		valued, code := interpreterOptions(c.Tool())
		o := argv.Leading(c.Args[1:], valued)
		return o.Values(code), o.Has("-i")
	}
	o := argv.Split(c.Args[1:], p.valued)
	scripts, _ = p.splitOperands(o)
	return append(o.Values("-e --expression"), scripts...), p.operands == edits || o.Has(p.inPlace)
}

// splitOperands tells the operands that are a pattern or a program from those that are files.
func (p *program) splitOperands(o argv.Options) (scripts, files []argv.Word) {
	operands := o.Operands
	if len(operands) > 0 && strings.Trim(operands[0].Text, `'"`) == "" && o.Has(p.inPlace) { // BSD's sed -i ''
		operands = operands[1:]
	}
	if len(operands) > 1 && p.tools == "yq" && argv.Names("e eval ea eval-all").Has(operands[0].Text) {
		operands = operands[1:]
	}
	skip := 0
	switch {
	case p.tools == "sd":
		skip = 2
	case p.script != "" && !o.Has(p.script):
		skip = 1
	}
	skip = min(skip, len(operands))
	return operands[:skip], operands[skip:]
}
