package shell

import (
	"cmp"
	"path"
	"slices"

	"gitvow/gate/argv"
	"gitvow/gate/paths"
)

// state is the part of a shell that a subshell copies.
type state struct {
	dir, oldDir argv.Word
	dirStack    []argv.Word
	params      []argv.Word // $0 and the positional parameters; nil if they are unknown
	exports     []Assign
	traps       []trap
	level       int // counts the shells started by other shells
	floor       int // the first level on this machine or container
}

type trap struct {
	code  argv.Word
	frame frame
}

type variable struct {
	values   []argv.Word // several for an array
	set      bool
	exported bool
	level    int
}

// variables keeps a journal of assignments, so that leaving a subshell costs
// only as much as the subshell changed.
type variables struct {
	byName  map[string]variable
	journal []change
}

type change struct {
	name string
	old  variable
}

func (v *variables) store(name string, value variable) {
	v.journal = append(v.journal, change{name, v.byName[name]})
	v.byName[name] = value
}

func (r *reader) visible(name string) (variable, bool) {
	v := r.byName[name]
	inScope := v.exported || v.level == r.level
	return v, v.set && v.level >= r.floor && inScope
}

func (r *reader) assign(name string, values ...argv.Word) {
	first := unknown("$" + name)
	if len(values) > 0 {
		first = values[0]
	}
	r.sets = append(r.sets, Assign{name, first})
	old, visible := r.visible(name)
	r.store(name, variable{values: values, set: true, level: r.level})
	if visible && old.exported {
		r.export(name)
	}
}

func (r *reader) export(name string) {
	if v, ok := r.visible(name); ok {
		v.exported = true
		r.store(name, v)
		// Commands share the list, so it grows in place only from its newest end.
		isNewest := len(r.exports) > 0 && &r.exports[len(r.exports)-1] == r.lastExport
		if !isNewest {
			r.spend(len(r.exports) * stepCost)
			r.exports = slices.Clip(r.exports)
		}
		r.exports = append(r.exports, Assign{name, Join(v.values, " ")})
		r.lastExport = &r.exports[len(r.exports)-1]
	}
}

// lookup returns a variable's values, if they are known.
func (r *reader) lookup(name string) ([]argv.Word, bool) {
	if v, ok := r.visible(name); ok {
		return v.values, true
	}
	var value argv.Word
	switch name {
	case "HOME":
		value.Text = r.env.Home
	case "PWD":
		value = r.dir
	case "OLDPWD":
		value = r.oldDir
	case "USER", "LOGNAME":
		value.Text = path.Base(r.env.Home)
	case "TMPDIR":
		value.Text = tempDir
	case "IFS":
		value.Text = " "
	case "CLAUDE_PROJECT_DIR":
		value.Text = cmp.Or(r.env.Root, r.env.Dir)
	case "BASH_SOURCE":
		return r.lookupParam(0)
	case "$", "!", "?", "RANDOM", "BASHPID", "PPID", "SECONDS", "EPOCHSECONDS", "UID", "LINENO":
		value = someNumber()
	default:
		if paths.OnDrive(r.env.Home) {
			value.Text = r.windowsVariable(name)
		}
	}
	return []argv.Word{value}, value.Text != ""
}

// someNumber stands for digits that cannot be known. As a pattern it names the
// right folder and claims no particular file.
func someNumber() argv.Word { return argv.Word{Text: "[0-9]*", Glob: true} }

func (r *reader) lookupParam(index int) ([]argv.Word, bool) {
	if index < len(r.params) {
		return r.params[index : index+1], true
	}
	return nil, r.params != nil
}

// subshell runs body and then undoes what it did to the shell.
func (r *reader) subshell(body func() stream) stream {
	saved, mark := r.state, len(r.journal)
	r.traps = nil
	out := body()
	r.runTraps()
	for _, undone := range slices.Backward(r.journal[mark:]) {
		r.byName[undone.name] = undone.old
	}
	r.state, r.journal = saved, r.journal[:mark]
	return out
}

// perhaps runs code that may be skipped. A variable to which it gives a second value is unknown afterwards.
func (r *reader) perhaps(body func()) {
	mark := len(r.journal)
	body()
	r.spend(len(r.journal) - mark)
	for _, changed := range r.journal[mark:] {
		now := r.byName[changed.name]
		if !changed.old.set || Join(changed.old.values, "").Text == "" || slices.Equal(changed.old.values, now.values) || !r.spend(len(now.values)) {
			continue
		}
		now.values = slices.Clone(now.values)
		for i := range now.values {
			now.values[i].Unknown = true
		}
		r.byName[changed.name] = now
	}
}

// runTraps follows the traps where they fire: at the shell's end, with its last variables.
func (r *reader) runTraps() {
	for len(r.traps) > 0 && r.spend(parseCost) {
		pending := r.traps[0]
		r.traps = r.traps[1:]
		r.evaluate(pending.code, pending.frame)
	}
}

func (r *reader) changeDir(to argv.Word) {
	dir := under(r.dir, to)
	if !dir.Unknown {
		dir.Text = paths.Clean(dir.Text)
	}
	r.spend(len(dir.Text))
	r.oldDir, r.dir = r.dir, dir
}
