package analyze

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
)

const (
	systemBins argv.Names = "/bin /sbin /usr/bin /usr/sbin /usr/local/bin /opt/homebrew/bin"

	safePrograms argv.Names = ": [ [[ arch basename break cal cd clear continue date dirname dirs echo exit " +
		"expr false groups hostname id locale logname nproc popd printf pushd pwd return seq set shift sleep test " +
		"tput true tty uname unset uptime wait whoami yes"
	setters argv.Names = "declare export local read readonly typeset"
	// readers cannot write, whatever their arguments.
	readers argv.Names = "b2sum bc cat cksum cmp column comm cut df diff du egrep expand fgrep fmt fold " +
		"free getconf getent grep head hexdump jobs join jq locate ls lsblk lscpu lsof md5 md5sum more netstat nl " +
		"od paste pgrep printenv ps readlink realpath rev sha1sum sha256sum sha512sum shasum stat strings sw_vers " +
		"tac tail tr type unexpand w wc whereis which who zcat zgrep bzcat xzcat zipinfo"
	writers argv.Names = "chgrp chmod chown cp dd install ln mkdir mkfifo mktemp mv patch tee touch"

	deleters        argv.Names = "rm rmdir shred srm trash truncate unlink rimraf"
	killers         argv.Names = "kill killall pkill"
	machineChangers argv.Names = "blkdiscard chpasswd fdisk halt mkswap parted passwd poweroff reboot sfdisk " +
		"shutdown userdel wipefs"

	steeringVariables argv.Names = "PATH HOME ENV BASH_ENV SHELL ZDOTDIR PS4 PROMPT_COMMAND EDITOR VISUAL " +
		"TAR_OPTIONS KUBECONFIG GOFLAGS"
	steeringPrefixes argv.Names = "LD_* DYLD_* GIT_* LESS* XDG_* RIPGREP_* BASH_FUNC_* PYTHON* NODE_OPTIONS* " +
		"GCONV_*"
)

// Knows reports whether a tool is one of the everyday programs whose arguments are names, patterns and files.
func Knows(tool string) bool {
	const all = readers + " " + safePrograms + " " + setters + " " + writers + " " + deleters + " " + killers
	return all.Has(tool) || machineChangers.Has(tool)
}

// neutralWrapper reports whether a wrapper adds nothing to the commands that it starts.
func neutralWrapper(name string, args argv.List) bool {
	const neutral = argv.BourneShells + " builtin command env eval exec nice stdbuf time timeout watch xargs"
	writesReport := name == "time" && args.MayHave("-o --output")
	return neutral.Has(name) && !writesReport && !args.HasPrefix("--rcfile", "--init-file")
}

// changesSomething reports whether a program that usually only prints was told to set something.
func changesSomething(name string, args argv.List) bool {
	switch name {
	case "date":
		operands := args.Operands("-d --date -r -f -v -I?")
		sets := !args.MayHave("-j") && slices.ContainsFunc(operands, func(operand string) bool { return !strings.HasPrefix(operand, "+") })
		return sets || args.HasPrefix("-s", "-us", "--s")
	case "hostname":
		return len(args.Operands("")) > 0 || args.MayHave("-F --file")
	case "printf":
		return args.HasPrefix("-v")
	}
	return false
}

// readsOnly reports whether a program that can write was given none of the arguments that make it.
func readsOnly(name string, args argv.List) bool {
	if args.HasUnknown() {
		return false
	}
	switch name {
	case "sed":
		return sedReads(args)
	case "awk", "mawk", "nawk":
		return awkReads(args)
	case "sort", "shuf", "base64", "base32", "iconv":
		return !args.MayHave("-o --output --compress-program")
	case "uniq":
		return len(args.Operands("-f -s -w")) < 2 && !slices.ContainsFunc(args, isGlob)
	case "xxd":
		return len(args.Operands(argv.LongOnly+"-l -s -c -g")) < 2 && !slices.ContainsFunc(args, isGlob)
	case "tree":
		return !args.MayHave("-o -R")
	case "file":
		return !args.MayHave("-C --compile")
	case "less":
		return !args.MayHave("-o -O --log-file --LOG-FILE") && !args.HasPrefix("+", "-k", "--lesskey")
	case "rg":
		return !args.HasPrefix("--pre", "--hostname-bin")
	case "fd", "fdfind":
		return !args.MayHave("-x -X --exec-batch")
	case "yq":
		return !args.MayHave("-i -s --inplace --in-place --split-exp-file")
	case "tar":
		return len(args) == 2 && strings.Contains(args[0].Text, "t") && strings.Trim(args[0].Text, "-tvfzjJ") == ""
	case "unzip":
		return args.StartsWith("-l", "-p", "-t") && !args[1:].HasPrefix("-")
	case "command":
		return args.StartsWith("-v", "-V")
	case "env":
		return len(args) == 0
	}
	return queries(name, args)
}

// queries reports whether a tool with subcommands was given one that only shows things.
func queries(name string, args argv.List) bool {
	switch name {
	case "docker", "podman":
		return args.StartsWith("ps", "images", "logs", "inspect", "version", "info",
			"image ls", "container ls", "volume ls", "compose ps", "compose logs")
	case "kubectl":
		return args.StartsWith("get", "describe", "logs", "top", "explain", "version", "config current-context") &&
			!args.HasPrefix("--kubeconfig", "--profile", "--cache-dir", "--log-")
	case "gh":
		return args.StartsWith("pr view", "pr list", "pr diff", "pr checks", "pr status",
			"issue view", "issue list", "run view", "run list", "repo view")
	case "go":
		return args.StartsWith("version")
	case "python":
		if args.StartsWith("-m json.tool") {
			return queries("json.tool", args[2:])
		}
		return len(args) == 1 && args.StartsWith("--version", "-V")
	case "json.tool":
		return len(args.Operands("--indent")) < 2 && !slices.ContainsFunc(args, isGlob)
	case "node", "npm", "cargo", "rustc", "ruby", "java":
		return len(args) == 1 && args.StartsWith("--version")
	}
	return false
}
