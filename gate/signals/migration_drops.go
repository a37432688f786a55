package signals

import (
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/sql"
)

func isDrop(step sql.Step) bool { return step.Effect == sql.Drops }

// excusePlainIndex counts as adding the drop of one index, where the migration shows that it is not unique: by the
// way back that makes it again, by a call that drops no other sort, or by the ending that Postgres and Prisma give it.
func (s *migrationScript) excusePlainIndex(v *version) {
	at := slices.IndexFunc(s.steps, isDrop)
	if at < 0 || slices.ContainsFunc(s.steps[at+1:], isDrop) {
		return
	}
	spelt := func(text string) string { return strings.ReplaceAll(docWord(text), " ", "") }
	step, text := spelt(s.steps[at].Form), strings.ReplaceAll(spelt(v.text()), "unique=false", "")
	if !plain.Mentions(step, "dropindex", "removeindex") || plain.Mentions(text, "uniq", "primary") {
		return
	}
	makesIndex := func(step sql.Step) bool { return plain.Mentions(spelt(step.Form), "createindex", "addindex") }
	comesBack := plain.Mentions(text, "createindex", "addindex") && !slices.ContainsFunc(s.steps, makesIndex)
	isDjango := strings.HasPrefix(s.steps[at].Form, "RemoveIndex")
	if comesBack || isDjango || strings.HasSuffix(strings.TrimRight(step, `";`), "idx") {
		s.steps[at].Effect = sql.Adds
	}
}

// replacedForeignKeys names those that are dropped and made again, which is how a change is made to what a deletion
// takes with it. Some tools give only the table's name first, so the two may be different ones.
func (s migrationScript) replacedForeignKeys(origin string) (found []signal) {
	dropped := map[string]bool{}
	for _, step := range s.steps {
		name, form := migrationObject(step), strings.ReplaceAll(docWord(step.Form), " ", "")
		switch {
		case name == "" || step.Effect != sql.Adds:
		case plain.Mentions(form, "dropconstraint", "dropforeignkey", "removeforeignkey"):
			dropped[name] = true
		case dropped[name] && strings.Contains(form, "foreignkey") && !strings.HasPrefix(form, "validate"):
			title := origin + "drops a constraint and adds a foreign key: " + quote(step.Source)
			found = append(found, signal{title, step.Line, step.Form})
		}
	}
	return found
}

// excuseReplacements counts as adding the drop of something that holds no rows, if the migration also creates it.
func (s *migrationScript) excuseReplacements() {
	if !slices.ContainsFunc(s.steps, isDrop) {
		return
	}
	created := map[string]bool{}
	for _, step := range s.steps {
		if step.Effect == sql.Adds || step.Effect == sql.DefinesRoutine {
			created[migrationObject(step)] = true
		}
	}
	delete(created, "")
	for i, step := range s.steps {
		if isDrop(step) && created[migrationObject(step)] {
			s.steps[i].Effect = sql.Adds
		}
	}
}

// migrationObject returns the name of the index, constraint, view or routine that a step is about, or "".
// Where a tool names the table first, that stands for it.
func migrationObject(step sql.Step) string {
	const verbs argv.Names = "create drop add remove unique replace"
	const rowless argv.Names = "index constraint trigger view function procedure"
	const calls argv.Names = "dropindex removeindex createindex addindex dropconstraint " +
		"removeconstraint addconstraint *checkconstraint *uniqueconstraint *foreignkey"
	const fillers argv.Names = "if not exists concurrently public name model_name op f batch_op"
	const reach = 8
	words := slices.Collect(testWords(strings.ToLower(step.Form)))
	for i, word := range words[:min(len(words), reach)] {
		isKeyword := i > 0 && verbs.Has(words[i-1]) && rowless.Has(word)
		isCall := calls.Has(docWord(word)) && i < 2
		if isKeyword || isCall {
			rest := slices.DeleteFunc(words[i+1:], fillers.Has)
			return strings.Join(rest[:min(len(rest), 1)], "")
		}
	}
	return ""
}
