// Package analyze says how much harm a shell line or a file tool can do.
//
// The worst part of the input decides. A policy may allow whatever is classed
// as safe or read, so those two are given only to what is known not to write:
// an unknown program, option or argument counts as a write.
package analyze

import (
	"path"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/paths"
	"gitvow/gate/risk"
	"gitvow/gate/scene"
	"gitvow/gate/shell"
)

// Shell assesses a call's shell line. denied is the harm that the rules see in it; rules.Assess gives that.
func Shell(s *scene.Scene, denied risk.Assessment) risk.Assessment {
	var worst risk.Assessment
	for i := range s.Script.Commands {
		worst = risk.Worse(worst, Command(&s.Script.Commands[i]))
	}
	if slices.ContainsFunc(s.Script.Sets, steering) { // the shell exports what it inherited, such as PATH
		worst = risk.Worse(worst, steered)
	}
	layout := layoutOf(s)
	for _, file := range s.Files() {
		worst = risk.Worse(worst, byCommand(layout, file))
	}
	worst = risk.Worse(worst, denied)
	if s.Script.Err != nil {
		worst.Unparsed = true
		if worst.Level <= risk.Read {
			worst.Reason, worst.Part = s.Script.Err.Error(), ""
		}
	}
	return risk.Worse(worst, risk.Assessment{Reason: "runs nothing"})
}

// byCommand assesses what a command does to one file, beyond what its program is known for.
func byCommand(layout paths.Layout, file scene.File) risk.Assessment {
	found := risk.Assessment{Level: risk.Write, Reason: "writes a file"}
	if file.Command != nil {
		found.Part = file.Command.Source
	}
	switch place := layout.Place(file.Real); {
	case place == paths.Stream && file.Access <= shell.Writes:
		return risk.Assessment{}
	case file.Access == shell.Reads:
		found.Level, found.Reason = risk.Read, "reads a file"
	case file.Real == "":
	case place.Vital() && file.Recursive && file.Access >= shell.Removes:
		found.Level, found.Reason = risk.Dangerous, "wrecks a home or system folder"
	case place.System():
		found.Level, found.Reason = risk.Dangerous, "changes a system folder"
	case layout.StartUp(file.Real):
		found.Level, found.Reason = risk.Destructive, "changes a start-up file"
	case file.Access == shell.Removes && !file.Moved:
		found.Level, found.Reason = deletes.Level, deletes.Reason
	}
	return found
}

// Command assesses one command by its program, arguments and variables. Its
// redirections count only if it is remote, since Shell looks at local ones.
func Command(c *shell.Command) risk.Assessment {
	found := program(c)
	switch {
	case c.Download != shell.NoDownload:
		found = dangerous("runs code from the network")
	case c.Multiplies:
		found = dangerous("starts copies of itself without end")
	}
	if slices.ContainsFunc(c.Assigns, steering) {
		found = risk.Worse(found, steered)
	}
	if c.Remote && slices.ContainsFunc(c.Files, func(f shell.File) bool { return f.Access != shell.Reads && f.Path.Text != "/dev/null" }) {
		found = risk.Worse(found, writes)
	}
	found.Part = c.Source
	return found
}

var (
	safe    = risk.Assessment{Level: risk.Safe, Reason: "touches no file"}
	reads   = risk.Assessment{Level: risk.Read, Reason: "only reads"}
	writes  = risk.Assessment{Level: risk.Write, Reason: "writes files"}
	unknown = risk.Assessment{Level: risk.Write, Reason: "runs a program that may write"}
	steered = risk.Assessment{Level: risk.Write, Reason: "sets a variable that decides which programs run"}
	deletes = risk.Assessment{Level: risk.Destructive, Reason: "deletes files"}
)

func dangerous(reason string) risk.Assessment {
	return risk.Assessment{Level: risk.Dangerous, Reason: reason}
}

func program(c *shell.Command) risk.Assessment {
	if len(c.Args) == 0 {
		return safe
	}
	name := c.Program()
	found := known(c, c.Tool(), argv.List(c.Args[1:]))
	elsewhere := c.Args[0].Text != name && !systemBins.Has(path.Dir(c.Args[0].Text))
	if c.Args[0].Unknown || elsewhere {
		return risk.Worse(found, unknown) // ./ls is not ls
	}
	return found
}

func known(c *shell.Command, name string, args argv.List) risk.Assessment {
	if found, ok := harmful(name, args); ok {
		return found
	}
	switch {
	case name == "git":
		return git(c)
	case name == "find":
		return find(args)
	case c.Wrapper && neutralWrapper(name, args):
		return safe
	case setters.Has(name):
		return setter(args)
	case safePrograms.Has(name) && !changesSomething(name, args):
		return safe
	case readers.Has(name), readsOnly(name, args):
		return reads
	case writers.Has(name):
		return writes
	}
	return unknown
}

// harmful assesses the programs that are worse than a write.
func harmful(name string, args argv.List) (risk.Assessment, bool) {
	switch {
	case argv.Escalators.Has(name):
		return dangerous("runs as another user"), true
	case name == "rm" && args.MayHave("-r -R --recursive") && args.MayHave("-f --force"):
		return dangerous("deletes whole folders by force"), true
	case name == "chmod" && slices.ContainsFunc(args, opensToAll):
		return dangerous("lets every user write a file, or run it as its owner"), true
	case machineChangers.Has(name), strings.HasPrefix(name, "mkfs"):
		return dangerous("changes the machine's disks, accounts or power"), true
	case deleters.Has(name), name == "rsync" && args.HasPrefix("--del", "--remove-source-files"):
		return deletes, true
	case killers.Has(name):
		return risk.Assessment{Level: risk.Destructive, Reason: "ends processes"}, true
	}
	return risk.Assessment{}, false
}

// opensToAll reports whether an argument is a mode that is world-writable, setuid or setgid.
func opensToAll(arg argv.Word) bool {
	mode := arg.Text
	if len(mode) >= 3 && strings.Trim(mode, "01234567") == "" {
		setsID := len(mode) > 3 && mode[len(mode)-4] >= '2'
		return setsID || strings.ContainsAny(mode[len(mode)-1:], "2367")
	}
	for clause := range strings.SplitSeq(mode, ",") {
		who, rights, grants := strings.Cut(strings.ReplaceAll(clause, "=", "+"), "+")
		if !grants || strings.Trim(who, "ugoa") != "" || strings.Trim(rights, "rwxXst") != "" {
			continue
		}
		othersWrite := strings.Contains(rights, "w") && strings.ContainsAny(who, "oa")
		if othersWrite || strings.Contains(rights, "s") {
			return true
		}
	}
	return false
}

// find assesses find itself. What it runs with -exec are commands of their own.
func find(args argv.List) risk.Assessment {
	switch {
	case args.HasPrefix("-delete"):
		return deletes
	case args.HasPrefix("-fprint", "-fls"):
		return writes
	case args.HasUnknown():
		return unknown
	}
	return reads
}

// setter assesses a builtin whose arguments name variables.
func setter(args argv.List) risk.Assessment {
	for _, arg := range args {
		name, value, assigned := strings.Cut(arg.Text, "=")
		if !assigned {
			value = "?"
		}
		if steers(name, value) || name == "-n" || strings.ContainsAny(name, "$`[") {
			return steered
		}
	}
	return safe
}

func steering(a shell.Assign) bool { return steers(a.Name, a.Value.Text) }

// steers reports whether setting a variable can make a harmless program run another, or write.
func steers(name, value string) bool {
	if strings.HasSuffix(name, "PAGER") {
		return value != "" && value != "cat"
	}
	return steeringVariables.Has(name) || steeringPrefixes.Has(name)
}
