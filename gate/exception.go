package gate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitvow/findings/redact"
	"gitvow/gate/argv"
	"gitvow/gate/policy"
	"gitvow/gate/policy/pattern"
	"gitvow/gate/rules"
	"gitvow/gate/scene"
	"gitvow/gate/shell"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// alarm is a match of a built-in rule, with what set it off.
type alarm struct {
	match   verdict.Match
	command *shell.Command // nil for other tools, and for a line as a whole
	file    string         // resolved; empty unless the match is about one
}

// excepted reports whether a match of a built-in rule is lifted, and otherwise notes it as an alarm.
func (j *judgement) excepted(m verdict.Match, command *shell.Command, file string) bool {
	applies := func(p *policy.Policy) bool { return rules.InForce(p, m.Rule, m.Action) }
	if m.Layer != verdict.BuiltIn || !slices.ContainsFunc(j.policies, applies) {
		return false
	}
	a := alarm{m, command, file}
	covers := func(e policy.Exception) bool { return j.lifts(e, a) }
	objects := func(p *policy.Policy) bool { return applies(p) && !slices.ContainsFunc(p.Exceptions, covers) }
	if j.excused || !slices.ContainsFunc(j.policies, objects) || slices.ContainsFunc(j.allowances(), covers) {
		return true
	}
	j.alarms = append(j.alarms, a)
	return false
}

// allowances returns the exceptions that the person has made here. They are read only once a rule objects.
func (j *judgement) allowances() []policy.Exception {
	if j.personal != nil || j.gate.Fixed != nil {
		return j.personal
	}
	j.personal = []policy.Exception{}
	place := policy.PlaceOf(j.scene.Repo, j.scene.Call.Dir)
	allowed, _ := j.gate.Loader().Allowed(place) // damage lifts nothing, and 'policy status' names it
	for _, allowance := range allowed {
		j.personal = append(j.personal, allowance.Exception)
	}
	return j.personal
}

// allowedOnCard reports whether the person has lifted a rule for every change to a file of the call's repository.
func (j *judgement) allowedOnCard(sub *subject, rule string) bool {
	if sub.repo == nil || j.scene.Repo == nil || sub.repo.Root != j.scene.Repo.Root {
		return false
	}
	own := policy.Policy{Exceptions: j.allowances()}
	return own.Excepts(rule, sub.path)
}

// lifts reports whether an exception covers an alarm. Like an allow, it covers nothing that is unresolved.
func (j *judgement) lifts(e policy.Exception, a alarm) bool {
	switch {
	case e.Rule != a.match.Rule:
	case e.Tool != "" && !j.matchesTool(e.Tool):
	case e.Path.IsSet() && !j.liftsFile(e.Path, a):
	case e.Dir != "" && !e.Dir.MatchPath(j.dirOf(a.command)):
	case e.Command != "" && !j.liftsCommand(e.Command, a.command):
	case e.Target != "" && !j.liftsTargets(e.Target, a.command):
	default:
		return true
	}
	return false
}

func (j *judgement) liftsFile(paths policy.Paths, a alarm) bool {
	if !a.knowsFile() {
		return false
	}
	sub := &subject{file: &scene.File{Real: a.file}}
	if j.scene.Repo != nil {
		if rel, inside := j.scene.Repo.Rel(a.file); inside {
			sub.repo, sub.path = j.scene.Repo, rel
		}
	}
	info, err := gitx.Stat(a.file)
	isFolder := err == nil && info.IsDir()
	sub.file.Recursive = isFolder || strings.ContainsAny(a.file, "*?[")
	return written{Rule: &policy.Rule{Action: verdict.Allow, Path: paths}}.matchesPath(sub, j.scene.Home)
}

// knowsFile reports whether the alarm is about a file of this machine whose path is resolved.
func (a alarm) knowsFile() bool {
	remote := a.command != nil && a.command.Remote
	return !remote && filepath.IsAbs(a.file) && !strings.ContainsAny(a.file, "$`")
}

func (j *judgement) liftsCommand(glob pattern.Glob, command *shell.Command) bool {
	if command == nil {
		return false
	}
	if command.Script == "" && glob == j.wholeLine() {
		return true
	}
	if !j.certain(command) {
		return false
	}
	local := j.launcherOf(command)
	spelled := spell(local)
	spellings := []string{spelled, redact.Text(spelled)}
	wordsAlone := spelled == spell(&shell.Command{Args: local.Args})
	if wordsAlone && !local.Remote && !strings.ContainsAny(local.Source, "$`") {
		spellings = append(spellings, local.Source)
	}
	return slices.ContainsFunc(spellings, func(text string) bool { return glob.Match(pattern.NewText(text)) })
}

func (j *judgement) liftsTargets(glob pattern.Glob, command *shell.Command) bool {
	targets := j.certainTargets(command)
	return len(targets) > 0 && !slices.ContainsFunc(targets, func(t string) bool { return !glob.Match(pattern.NewText(t)) })
}

// wholeLine is the glob that spells out the call's line, which is all that can vouch for a command that is not certain.
func (j *judgement) wholeLine() pattern.Glob {
	return pattern.Escape(redact.Text(strings.TrimSpace(j.scene.Call.Command)))
}

// certain reports whether a command's own spelling shows what it will do.
func (j *judgement) certain(command *shell.Command) bool {
	local := j.launcherOf(command)
	unknownFile := slices.ContainsFunc(local.Files, func(file shell.File) bool { return file.Path.Unknown })
	return resolved(local) && !unknownFile && !local.Remote && command.Download == 0 && !command.Salvaged &&
		!j.steered(command)
}

func (j *judgement) indexOf(command *shell.Command) int {
	for i := range j.scene.Script.Commands {
		if &j.scene.Script.Commands[i] == command {
			return i
		}
	}
	return -1
}

// launcherOf returns the command on this machine, such as ssh, that runs a remote one. Any other is its own.
func (j *judgement) launcherOf(command *shell.Command) *shell.Command {
	if !command.Remote {
		return command
	}
	for i := j.indexOf(command); i >= 0; i-- {
		if earlier := &j.scene.Script.Commands[i]; !earlier.Remote {
			return earlier
		}
	}
	return command
}

// dirOf returns the folder in which a command runs: from the top of the call's repository, or else absolute.
func (j *judgement) dirOf(command *shell.Command) string {
	dir := j.scene.Call.Dir
	if command != nil && j.certain(command) {
		dir = j.launcherOf(command).Dir.Text
	}
	dir = scene.Resolve(dir)
	if j.scene.Repo != nil {
		if rel, inside := j.scene.Repo.Rel(dir); inside {
			return rel
		}
	}
	return filepath.ToSlash(dir)
}

// spell writes a command with all that decides what it does: its variables, resolved words, input and redirections.
func spell(command *shell.Command) string {
	var words []string
	for _, assign := range command.Assigns {
		words = append(words, assign.Name+"="+quoteWord(assign.Value.Text))
	}
	for _, arg := range argv.Texts(command.Args) {
		words = append(words, quoteWord(arg))
	}
	if command.Stdin != nil {
		words = append(words, "<<<", quoteWord(strings.TrimSuffix(command.Stdin.Text, "\n")))
	}
	if command.StdinFile != "" {
		words = append(words, "<", quoteWord(command.StdinFile))
	}
	for _, file := range command.Files {
		discards := file.Path.Text == os.DevNull
		if file.Redirect && file.Access != shell.Reads && !discards {
			words = append(words, ">", quoteWord(file.Path.Text))
		}
	}
	return strings.Join(words, " ")
}

// quoteWord quotes only what would blur the edges of a word, so that people can write the same.
func quoteWord(word string) string {
	if word != "" && !strings.ContainsAny(word, " \t\n'\"<>") {
		return word
	}
	return argv.SingleQuoted(word)
}
