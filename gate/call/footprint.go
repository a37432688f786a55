package call

// Footprint is what decides whether a client runs gitvow, and what shows that
// its agent is at work. Self-protection keeps an agent's hands off all of it.
type Footprint struct {
	// Settings are the client's files and folders that are protected wherever they lie, with all that they hold.
	Settings []Setting
	// MachineSettings are absolute, slash-separated paths: the managed
	// settings, and the user's own where a variable has moved them.
	MachineSettings []string
	// Transcripts are slash-separated globs for the ends of the paths in which clients record their sessions.
	Transcripts []string
	// Markers are the variables by which gitvow knows the agent's shell, its session and its person.
	Markers []string
	// Switches are the client's own commands that can turn gitvow off.
	Switches []Switch
	// Starts are the ways of starting a client without its hooks.
	Starts []Start
}

// Setting is a slash-separated path below a home or a project, such as ".claude/settings.json".
type Setting struct {
	Path string
	// Seldom means that few of the folders that could hold it do, so a glob or
	// an operation on a folder above counts only if it is really there.
	Seldom bool
}

// Switch is a command that turns plugins or hooks off, such as "claude plugin disable NAME".
type Switch struct {
	Program string
	// Subcommands holds, for each word of the subcommand in turn, its spellings separated by spaces.
	Subcommands []string
}

// Start is a client's program, with the flags and variables of which any one makes it leave out its hooks.
type Start struct {
	Programs, Flags, Variables []string
}
