package gate

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/shell"
)

// An objection may take a target that it cannot read for a match. An exception must be sure of it.

// certainTargets returns all that a command acts on, or nothing if it could act on more.
func (j *judgement) certainTargets(command *shell.Command) []string {
	if command == nil || len(command.Args) == 0 || !j.certain(command) {
		return nil
	}
	if database := j.databaseTarget(command); database != "" {
		return []string{database}
	}
	if reachesFurther(command) {
		return nil
	}
	return j.targetsOf(j.subjects[j.indexOf(command)])
}

// reachesFurther reports whether a command has an option that takes it past the target that is read for it.
func reachesFurther(command *shell.Command) bool {
	if git, ok := shell.Git(*command); ok {
		o := git.Parse()
		return o.Has(argv.PushDeletes) || o.Has("--ta[gs] --fol[low-tags]") || argv.List(o.Operands).HasPrefix(":", "+:")
	}
	_, otherSettings := command.Getenv("KUBECONFIG")
	o := argv.Split(command.Args[1:], argv.KubectlGlobals)
	return otherSettings || o.Has("-s --server --cluster --kubeconfig --kube-apiserver -A --all-namespaces")
}

// steered reports whether an earlier command of the line may change the settings from which a command's target is read.
func (j *judgement) steered(command *shell.Command) bool {
	const steering argv.Names = "use-context use set-context set-cluster set-url kubectx kubens ctx ns workspace " +
		"update-kubeconfig get-credentials kubeconfig remote config"
	if !argv.Names("git kubectl helm terraform tofu").Has(command.Program()) {
		return false
	}
	return slices.ContainsFunc(j.scene.Script.Commands[:max(j.indexOf(command), 0)], func(earlier shell.Command) bool {
		return slices.ContainsFunc(argv.Texts(earlier.Args[:min(len(earlier.Args), 4)]), steering.Has)
	})
}

// databaseClient is a program whose options say which database it reaches.
type databaseClient struct {
	tools                      argv.Names
	host, port, database, user argv.Names // options
	// valued and switches are its other options that cannot change the database. Any further one might.
	valued, switches argv.Names
	files            argv.Names // options that name a file of statements
	operand          bool       // its first operand is the database
	// variables stand in for the host, the port and the database. With one of the others set, it could be any.
	variables [3]string
	others    []string
}

var databaseClients = []databaseClient{
	{tools: "psql", host: "-h --host", port: "-p --port", database: "-d --dbname", user: "-U --username",
		valued: "-c --command -v --set -F -P", files: "-f --file", operand: true,
		switches:  "-a -A -b -e -q -t -w -x -X -1 --csv --quiet --no-password --no-psqlrc --single-transaction --tuples-only",
		variables: [3]string{"PGHOST", "PGPORT", "PGDATABASE"}, others: []string{"PGHOSTADDR", "PGSERVICE"}},
	{tools: "dropdb", host: "-h --host", port: "-p --port", user: "-U --username", operand: true,
		switches:  "-e -f -w --force --if-exists",
		variables: [3]string{"PGHOST", "PGPORT"}, others: []string{"PGHOSTADDR", "PGSERVICE"}},
	{tools: "mysql mariadb", host: "-h --host", port: "-P --port", database: "-D --database", user: "-u --user",
		valued: "-e --execute -p? --protocol", switches: "-p --password -B -N -s -t -v --batch --silent", operand: true,
		variables: [3]string{"MYSQL_HOST", "MYSQL_TCP_PORT"}, others: []string{"MYSQL_UNIX_PORT"}},
	{tools: "redis-cli valkey-cli", host: "-h", port: "-p", valued: "-a -n --user --pass", switches: "--raw --tls"},
}

// databaseTarget returns "host=H port=P database=D" for a client, without the parts that are left to
// their defaults, or "" if it is none or could reach another. The local socket is the host "local".
func (j *judgement) databaseTarget(command *shell.Command) string {
	at := slices.IndexFunc(databaseClients, func(c databaseClient) bool { return c.tools.Has(command.Program()) })
	if at < 0 || argv.List(command.Args).HasUnknown() {
		return ""
	}
	c := databaseClients[at]
	getenv := func(name string) string {
		if value, set := command.Getenv(name); set || command.Remote {
			return value.Text
		}
		return os.Getenv(name)
	}
	valued := strings.Join([]string{
		string(c.host), string(c.port), string(c.database), string(c.user), string(c.valued), string(c.files),
	}, " ")
	o := argv.Split(command.Args[1:], argv.Names(valued))
	steered := slices.ContainsFunc(c.others, func(name string) bool { return getenv(name) != "" })
	if steered || !o.Only(argv.Names(valued)+" "+c.switches) || j.leavesDatabase(command, o, c) {
		return ""
	}
	host, port := cmp.Or(o.Text(c.host), getenv(c.variables[0])), cmp.Or(o.Text(c.port), getenv(c.variables[1]))
	database := o.Text(c.database)
	if c.operand && database != "" && len(o.Operands) > 0 {
		return "" // clients differ on which of the two wins
	}
	if c.operand {
		database = cmp.Or(database, o.Operand(0), getenv(c.variables[2]))
	}
	if _, address, isURL := strings.Cut(database, "://"); isURL { // net/url would slow the start of the hook
		var server, ownPort string
		server, database, _ = strings.Cut(address, "/")
		server, ownPort, _ = strings.Cut(server[strings.Index(server, "@")+1:], ":")
		host, port = cmp.Or(server, host), cmp.Or(ownPort, port)
	}
	if strings.ContainsAny(host+port+database, " =,:?@%") {
		return "" // a list of hosts, or a connection string
	}
	target := "host=" + cmp.Or(host, "local")
	if port != "" {
		target += " port=" + port
	}
	if database != "" {
		target += " database=" + database
	} else if user := o.Text(c.user); user != "" {
		target += " user=" + user // which may choose the database
	}
	return j.throughLauncher(command, target)
}

// throughLauncher puts before a remote command's target the words that take it there, such as "via=ssh db1".
func (j *judgement) throughLauncher(command *shell.Command, target string) string {
	if !command.Remote {
		return target
	}
	launcher := *j.launcherOf(command)
	own := len(launcher.Args) - len(command.Args)
	if own < 1 || !slices.Equal(argv.Texts(launcher.Args[own:]), argv.Texts(command.Args)) {
		return ""
	}
	return "via=" + spell(&shell.Command{Assigns: launcher.Assigns, Args: launcher.Args[:own]}) + " " + target
}

// leavesDatabase reports whether a client's statements may connect elsewhere, run more, or act on a database by name.
func (j *judgement) leavesDatabase(command *shell.Command, o argv.Options, c databaseClient) bool {
	texts, files := argv.Texts(o.Values(c.valued)), o.Values(c.files)
	if command.Stdin != nil {
		texts = append(texts, command.Stdin.Text)
	}
	if command.StdinFile != "" {
		files = append(files, argv.Word{Text: command.StdinFile})
	}
	for _, file := range files {
		text, known := j.scene.Script.Content(command.Abs(file))
		if !known {
			return true
		}
		texts = append(texts, text)
	}
	words := strings.FieldsFunc(strings.ToLower(strings.Join(texts, " ")), func(r rune) bool {
		return strings.ContainsRune(" \t\r\n;(", r)
	})
	return slices.ContainsFunc(words, argv.Names(`\c \connect \i* \! \r \u \. connect use source system database dblink*`).Has)
}
