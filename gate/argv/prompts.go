package argv

import "math"

// prompt is a family of programs that take their commands from whoever types at them.
type prompt struct {
	tools  Names
	valued Names // options that take a value
	batch  Names // options with which it does its work and ends
	stays  Names // options with which it reads on although it has operands
	// operands is how many it takes, such as a host or a database, before one is the work itself.
	operands int
}

// SSHValued are the options of ssh that take a value.
const SSHValued Names = "-b -B -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w"

var prompts = []prompt{
	{tools: Shells, valued: ShellValued, batch: "-c --command -n", stays: "-s"},
	{tools: "cmd"},
	{tools: "python ipython node lua", valued: "-W -X -r", stays: "-i",
		batch: "-c -m -e -p -v -V -h --eval --print --test --run"},
	{tools: "ruby irb perl", valued: "-r -I", batch: "-c -e -E -v -V -h"},
	{tools: "su", valued: "-s -g", batch: "-c --command", operands: 1},
	{tools: "psql", batch: "-c --command -f --file -l --list -V", operands: math.MaxInt},
	{tools: "mysql mariadb mongosh", batch: "-e --execute --eval -f --file -V", operands: math.MaxInt},
	{tools: "sqlite3 sqlite duckdb", valued: LongOnly + "--cmd --init --separator", batch: "-c", operands: 1},
	{tools: "redis-cli", valued: "-h -p -a -n -u", batch: "--scan --eval -v"},
	{tools: "ssh", batch: "-N -V -G -Q -O -T -W", operands: 1, valued: SSHValued},
}

// OpensPrompt reports whether a tool, given these arguments, reads commands from its input.
func OpensPrompt(tool string, args []Word) bool {
	for _, p := range prompts {
		if p.tools.Has(tool) {
			o := Split(args, p.valued)
			reads := len(o.Operands) <= p.operands || o.Operand(0) == "-" || Leading(args, p.valued).Has(p.stays)
			return reads && !o.Has(p.batch) && !o.Has("--help --version")
		}
	}
	return false
}
