package analyze

import (
	"slices"

	"gitvow/gate/argv"
	"gitvow/gate/risk"
	"gitvow/gate/shell"
)

func git(c *shell.Command) risk.Assessment {
	call, ok := shell.Git(*c)
	args := argv.List(call.Args)
	global := argv.List(c.Args[1:max(1, len(c.Args)-len(args))])
	switch {
	case !ok:
		return unknown
	case gitDiscards(call.Subcommand, args):
		return risk.Assessment{Level: risk.Destructive, Reason: "discards files or work"}
	case len(call.Config) > 0 || global.HasPrefix("-c", "--config-env", "--exec-path"):
		return risk.Assessment{Level: risk.Write, Reason: "gives git settings that can run programs"}
	case !args.HasUnknown() && gitReads(call.Subcommand, args):
		return reads
	}
	return risk.Assessment{Level: risk.Write, Reason: "changes a repository"}
}

func gitDiscards(subcommand string, args argv.List) bool {
	switch subcommand {
	case "rm", "clean":
		return !args.MayHave("-n --dry-run --cached")
	case "reset":
		return args.MayHave("--hard")
	case "restore":
		return !args.MayHave("-S --staged") || args.MayHave("-W --worktree")
	case "checkout":
		return args.MayHave("-f --force") || slices.ContainsFunc(argv.Texts(args), argv.Names("-- .").Has)
	case "branch", "tag":
		return args.MayHave("-d -D --delete")
	case "stash":
		return args.StartsWith("drop", "clear")
	}
	return false
}

func gitReads(subcommand string, args argv.List) bool {
	if args.MayHave("--output --open-files-in-pager --upload-pack --exec --ext-diff") {
		return false
	}
	switch subcommand {
	case "grep":
		return !args.MayHave("-O")
	case "branch", "tag":
		lists := len(args.Operands("--sort --format")) == 0 ||
			args.MayHave("-l --list --contains --merged --no-merged --points-at")
		return lists &&
			!args.MayHave("-m -M -c -C -u -f --move --copy --set-upstream-to --unset-upstream --edit-description")
	case "config":
		return argv.GitConfigReads(args)
	case "remote":
		return len(args.Operands("")) == 0 || args.StartsWith("get-url", "show")
	case "stash", "notes", "worktree":
		return args.StartsWith("list", "show")
	case "submodule":
		return len(args) == 0 || args.StartsWith("status")
	case "reflog":
		return len(args.Operands("-n")) == 0 || args.StartsWith("show", "list")
	case "symbolic-ref":
		return len(args.Operands("")) == 1 && !args.MayHave("-d --delete")
	}
	return gitReaders.Has(subcommand)
}

const gitReaders argv.Names = "annotate blame cat-file check-attr check-ignore cherry count-objects describe " +
	"diff diff-files diff-index diff-tree for-each-ref log ls-files ls-tree merge-base name-rev range-diff " +
	"rev-list rev-parse shortlog show show-branch show-ref status var version whatchanged"
