package analyze

import (
	"slices"

	"gitvow/gate/argv"
	"gitvow/gate/risk"
	"gitvow/gate/shell"
)

func git(c *shell.Command) risk.Assessment {
	call, ok := shell.Git(*c)
	args := arguments(call.Args)
	global := arguments(c.Args[1:max(1, len(c.Args)-len(args))])
	switch {
	case !ok:
		return unknown
	case gitDiscards(call.Subcommand, args):
		return risk.Assessment{Level: risk.Destructive, Reason: "discards files or work"}
	case len(call.Config) > 0 || global.hasPrefix("-c", "--config-env", "--exec-path"):
		return risk.Assessment{Level: risk.Write, Reason: "gives git settings that can run programs"}
	case !args.unknown() && gitReads(call.Subcommand, args):
		return reads
	}
	return risk.Assessment{Level: risk.Write, Reason: "changes a repository"}
}

func gitDiscards(subcommand string, args arguments) bool {
	switch subcommand {
	case "rm", "clean":
		return !args.has("-n", "--dry-run", "--cached")
	case "reset":
		return args.has("--hard")
	case "restore":
		return !args.has("-S", "--staged") || args.has("-W", "--worktree")
	case "checkout":
		return args.has("-f", "--force") || slices.ContainsFunc(args, func(arg argv.Word) bool { return arg.Text == "--" || arg.Text == "." })
	case "branch", "tag":
		return args.has("-d", "-D", "--delete")
	case "stash":
		return args.startsWith("drop", "clear")
	}
	return false
}

func gitReads(subcommand string, args arguments) bool {
	if args.has("--output", "--open-files-in-pager", "--upload-pack", "--exec", "--ext-diff") {
		return false
	}
	switch subcommand {
	case "grep":
		return !args.has("-O")
	case "branch", "tag":
		lists := len(args.operands("--sort", "--format")) == 0 || args.has("-l", "--list", "--contains", "--merged", "--no-merged", "--points-at")
		return lists && !args.has("-m", "-M", "-c", "-C", "-u", "-f", "--move", "--copy", "--set-upstream-to", "--unset-upstream", "--edit-description")
	case "config":
		return GitConfigReads(args)
	case "remote":
		return len(args.operands()) == 0 || args.startsWith("get-url", "show")
	case "stash", "notes", "worktree":
		return args.startsWith("list", "show")
	case "submodule":
		return len(args) == 0 || args.startsWith("status")
	case "reflog":
		return len(args.operands("-n")) == 0 || args.startsWith("show", "list")
	case "symbolic-ref":
		return len(args.operands()) == 1 && !args.has("-d", "--delete")
	}
	return slices.Contains(gitReaders, subcommand)
}

// GitConfigReads reports whether git config, given these arguments, only shows settings.
func GitConfigReads(words []argv.Word) bool {
	args := arguments(words)
	operands := args.operands("-f", "--file", "--blob", "--type", "--default")
	switch {
	case args.has("-e", "--edit", "--unset-all", "--add", "--replace-all", "--remove-section", "--rename-section"):
		return false
	case len(operands) == 0:
		return true
	case operands[0] == "get" || operands[0] == "list" || args[0].Text == "--get" || args.hasPrefix("--get-"):
		return true
	}
	return len(operands) == 1 && operands[0] != "edit"
}

var gitReaders = []string{
	"annotate", "blame", "cat-file", "check-attr", "check-ignore", "cherry", "count-objects", "describe", "diff", "diff-files",
	"diff-index", "diff-tree", "for-each-ref", "log", "ls-files", "ls-tree", "merge-base", "name-rev", "range-diff", "rev-list",
	"rev-parse", "shortlog", "show", "show-branch", "show-ref", "status", "var", "version", "whatchanged",
}
