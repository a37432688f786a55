package rules

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/paths"
	"gitvow/gate/shell"
	"gitvow/gitx"
)

// maxLookBack is how many earlier commands are searched for what bears on one, which keeps a long line linear.
const maxLookBack = 200

// earlier returns the commands just before the one being judged.
func (j *judge) earlier() []shell.Command {
	return j.Script.Commands[max(0, j.index-maxLookBack):j.index]
}

// database is where a client is pointed. A part that the line does not give is empty.
type database struct {
	host, name string
}

// databaseAt reads a database's URL, or its bare name.
func databaseAt(address, host string) database {
	if !strings.Contains(address, "://") {
		return database{host, address}
	}
	parsed := argv.ParseAddress(address)
	return database{parsed.Host, parsed.Path}
}

// throwaway reports whether a database on this machine is for tests, or was made by the line.
func (j *judge) throwaway(db database) bool {
	// A site under .test is served from this machine, but a database there may be a whole team's.
	elsewhere := j.command.Place == shell.Host || !argv.LocalHost(db.host) || strings.HasSuffix(db.host, ".test")
	if elsewhere || db.name == "" || strings.ContainsAny(db.name, "$`= ") {
		return false
	}
	return argv.ThrowawayDatabase(db.name) || j.created(db.name)
}

// created reports whether the line has made a database, and so would have stopped if it had been there.
func (j *judge) created(name string) bool {
	return slices.ContainsFunc(j.earlier(), func(c shell.Command) bool {
		makesIt := c.Tool() == "createdb" && c.Args[len(c.Args)-1].Text == name
		return makesIt && strings.Contains(j.Call.Command, c.Source+" &&")
	})
}

// throwawayFile reports whether a database's file is in a temp folder, is named for tests, or is not there yet.
func (j *judge) throwawayFile(file argv.Word) bool {
	_, onDrive := paths.Drive(file.Text)
	if file.Unknown || j.command.Remote || !paths.IsAbs(file.Text) || strings.Contains(onDrive, ":") {
		return false
	}
	t := j.locate(shell.File{Path: file, Access: shell.Writes})
	if t.place == paths.InTemp {
		return true
	}
	if j.Hypothetical || file.Glob {
		return false
	}
	_, missing := gitx.Lstat(t.real)
	_, folderErr := gitx.Stat(filepath.Dir(t.real))
	bringsIt := func(c shell.Command) bool { return !argv.Names("cd sqlite3 sqlite duckdb").Has(c.Tool()) }
	return os.IsNotExist(missing) && folderErr == nil && !slices.ContainsFunc(j.earlier(), bringsIt)
}

// sendsToThrowaway reports whether a SQL client's statements stay in a throwaway database.
func (j *judge) sendsToThrowaway(tool string, o argv.Options, statements []string) bool {
	leaves := func(text string) bool {
		return plain.Mentions(strings.ToLower(text), "database", "attach", ".op", ".rea", `\c`, `\i`, "use ", "source ",
			"role", "user ", "grant", "system", "program", "shutdown", "dblink")
	}
	if slices.ContainsFunc(statements, leaves) {
		return false
	}
	host := o.Text("-h --host")
	switch tool {
	case "sqlite3", "sqlite", "duckdb":
		return len(o.Operands) > 0 && j.throwawayFile(j.command.Abs(o.Operands[0]))
	case "psql", "pgcli":
		return j.throwaway(databaseAt(cmp.Or(o.Text("-d --dbname"), o.Operand(0)), cmp.Or(host, j.getenv("PGHOST"))))
	case "mysql", "mariadb", "mycli":
		namesOthers := plain.Mentions(strings.ToLower(strings.Join(statements, " ")), ".", "schema")
		return !namesOthers && j.throwaway(databaseAt(cmp.Or(o.Text("-D --database"), o.Operand(0)), host))
	}
	return false
}

func (j *judge) getenv(name string) string {
	value, _ := j.command.Getenv(name)
	return value.Text
}

// opensThrowaway reports whether every database that inline code opens is a throwaway one.
func (j *judge) opensThrowaway() bool {
	lasts := func(opened argv.Word) bool {
		if file, ok := strings.CutPrefix(opened.Text, "sqlite:///"); ok {
			return !j.throwawayFile(j.command.Abs(opened.With(file)))
		}
		if strings.Contains(opened.Text, "://") {
			return !j.throwaway(databaseAt(opened.Text, ""))
		}
		return opened.Unknown || j.locate(shell.File{Path: opened}).place != paths.InTemp
	}
	if opened := j.command.Databases; len(opened) > 0 && !slices.ContainsFunc(opened, lasts) {
		return true
	}
	return j.inTestEnvironment(j.command.Tool(), argv.Options{})
}

// resetsThrowaway reports whether a command that drops or resets a database is aimed at a throwaway one.
func (j *judge) resetsThrowaway(tool string, args []argv.Word) bool {
	o := argv.Split(args, "-h --host -p? --port -U -u --username --user -d --dbname --env -e --environment")
	host := cmp.Or(o.Text("-h --host"), j.getenv("PGHOST"))
	switch tool {
	case "dropdb", "mysqladmin", "mariadb-admin":
		return len(o.Operands) > 0 && j.throwaway(database{host, o.Operand(len(o.Operands) - 1)})
	case "pg_restore":
		return !o.Has("-C --create") && j.throwaway(databaseAt(o.Text("-d --dbname"), host))
	}
	return j.inTestEnvironment(tool, o)
}

// inTestEnvironment reports whether a framework is told to use its database for tests.
func (j *judge) inTestEnvironment(tool string, o argv.Options) bool {
	if url := j.getenv("DATABASE_URL"); url != "" {
		return j.throwaway(databaseAt(url, ""))
	}
	if j.command.Place == shell.Host {
		return false
	}
	option := o.Text("--env -e --environment")
	switch tool {
	case "rails", "rake":
		return j.getenv("RAILS_ENV") == "test" || slices.Contains(argv.Texts(o.Operands), "RAILS_ENV=test")
	case "mix":
		return j.getenv("MIX_ENV") == "test"
	case "knex", "sequelize", "sequelize-cli":
		return cmp.Or(option, j.getenv("NODE_ENV")) == "test"
	case "console":
		return cmp.Or(option, j.getenv("APP_ENV")) == "test"
	case "artisan": // without that file, Laravel falls back on the usual database
		_, hasSettings := j.Script.Content(j.command.Abs(argv.Word{Text: ".env.testing"}))
		return cmp.Or(option, j.getenv("APP_ENV")) == "testing" && hasSettings
	}
	return false
}

// inLocalCluster reports whether kubectl is pointed at a cluster that runs on this machine.
func (j *judge) inLocalCluster(o argv.Options) bool {
	const local argv.Names = "kind-* k3d-* minikube docker-desktop docker-for-desktop rancher-desktop orbstack colima"
	if j.command.Remote || !kubectl.Has(j.command.Tool()) || o.Has("-s --server --cluster") {
		return false
	}
	if context := o.Text("--context"); context != "" {
		return local.Has(context)
	}
	if strings.HasPrefix(j.command.Source, "minikube kubectl") {
		return true
	}
	// Any other program may have switched the context since the kubeconfig was read.
	maySwitch := func(c shell.Command) bool {
		looks := kubectl.Has(c.Tool()) && !slices.ContainsFunc(c.Args, func(arg argv.Word) bool {
			return argv.Names("config ctx login").Has(arg.Text)
		})
		return !looks && !argv.Names("cd echo sleep").Has(c.Tool())
	}
	return !slices.ContainsFunc(j.earlier(), maySwitch) && local.Has(j.Cluster(j.command).Context)
}

// startedByLine reports whether the line has started every container that a command removes.
func (j *judge) startedByLine(o argv.Options) bool {
	started := map[string]bool{"container": true, "rm": true, "remove": true}
	for _, c := range j.earlier() {
		if containerTools.Has(c.Tool()) {
			started[argv.Split(c.Args[1:], "--name").Text("--name")] = true
		}
	}
	return !slices.ContainsFunc(o.Operands, func(name argv.Word) bool { return !started[name.Text] })
}
