package signals

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
	"gitvow/gate/sql"
	"gitvow/gitx"
)

// djangoReverses returns the functions that RunPython is given only as the way back.
func djangoReverses(source *code.Source) []string {
	var forward, back []string
	for _, s := range source.Statements {
		at := s.Tokens.Index("RunPython")
		if at < 0 || s.Tokens.Text(at+1) != "(" {
			continue
		}
		for i, argument := range s.Tokens[at+2 : s.Tokens.Closing(at+1)].Split(",") {
			name := argument.Text(len(argument) - 1)
			if isSecond := i == 1 && len(argument) == 1; isSecond || argument.Text(0) == "reverse_code" {
				back = append(back, name)
			} else {
				forward = append(forward, name)
			}
		}
	}
	return slices.DeleteFunc(back, func(name string) bool { return slices.Contains(forward, name) })
}

// squashesMigrations reports whether a file is new, and stands for some of Django's that the parent has. A database
// that has run those runs none of it.
func (f *file) squashesMigrations() bool {
	_, rest, replaces := strings.Cut(f.new.text(), "\n    replaces = [")
	if f.old.exists || !replaces {
		return false
	}
	list, _, _ := strings.Cut(rest, "]")
	return slices.ContainsFunc(f.commit.list(path.Dir(f.path)), func(entry gitx.TreeEntry) bool {
		return migrationIsNumbered(entry.Name) && strings.Contains(list, checkStem(entry.Name))
	})
}

// djangoField is a field of a model, with its column as djangoColumn gives it.
type djangoField struct{ model, name, column string }

// djangoFieldOf reads the arguments of an AddField or an AlterField.
func djangoFieldOf(arguments code.Tokens) djangoField {
	column := djangoColumn(arguments[max(arguments.Index("field"), 0):])
	return djangoField{djangoArgument(arguments, "model_name"), djangoArgument(arguments, "name"), column}
}

// withKeptColumns returns a version's script, in which each AlterField that keeps its column counts as adding.
// That depends on the parent commit, so it cannot be remembered with the rest.
func (s migrationScript) withKeptColumns(v *version) migrationScript {
	if len(s.fields) > 0 {
		s.steps = slices.Clone(s.steps)
	}
	for at, field := range s.fields {
		if djangoKeepsColumn(v, field) {
			s.steps[at].Effect = sql.Adds
		}
	}
	return s
}

// djangoKeepsColumn reports whether an AlterField leaves the column as the parent's earlier migrations made it.
// Django writes one for a new choice or help text too.
func djangoKeepsColumn(v *version, field djangoField) bool {
	const mostRead = 400
	model, name, now := field.model, field.name, field.column
	if model == "" || name == "" || now == "" {
		return false
	}
	entries := v.commit.list(path.Dir(v.path))
	for _, entry := range slices.Backward(entries[max(len(entries)-mostRead, 0):]) {
		if entry.IsDir() || entry.Name >= path.Base(v.path) {
			continue
		}
		earlier := v.commit.version(path.Join(path.Dir(v.path), entry.Name), entry.Entry)
		text := earlier.text()
		if !strings.Contains(text, `"`+name+`"`) && !strings.Contains(text, `'`+name+`'`) {
			continue
		}
		if before := djangoDefinition(earlier.source(), model, name); before != "" {
			return before == now
		}
	}
	return false
}

// djangoDefinition returns the last column that a migration gives a field, or "".
func djangoDefinition(source *code.Source, model, name string) (column string) {
	for _, s := range source.Statements {
		if !s.Tokens.Has("AddField AlterField CreateModel") {
			continue
		}
		var all code.Tokens
		s.Walk(func(inner *code.Statement) bool {
			all = append(all, inner.Tokens...)
			return true
		})
		if !s.Tokens.Has("CreateModel") {
			if field := djangoFieldOf(all); strings.EqualFold(field.model, model) && field.name == name {
				column = field.column
			}
			continue
		}
		at := slices.IndexFunc(all, func(t code.Token) bool { return t.Kind == code.String && t.Value() == name })
		if at >= 0 && strings.EqualFold(djangoArgument(all, "name"), model) {
			column = djangoColumn(all[at:djangoFieldEnd(all, at)])
		}
	}
	return column
}

func djangoArgument(tokens code.Tokens, name string) string {
	for at := 0; at+2 < len(tokens); at++ {
		if tokens[at].Text == name && tokens[at+1].Text == "=" {
			return tokens[at+2].Value()
		}
	}
	return ""
}

// djangoColumn returns the class of the field with which some tokens begin, and the options that reach the database.
func djangoColumn(tokens code.Tokens) string {
	open := tokens.Index("(")
	if open < 1 {
		return ""
	}
	const stored = "max_length null unique max_digits decimal_places to db_column primary_key"
	column := []string{tokens[open-1].Text, strconv.FormatBool(tokens.Has("CASCADE"))}
	for option := range strings.FieldsSeq(stored) {
		column = append(column, strings.ToLower(djangoArgument(tokens[open:], option)))
	}
	return strings.Join(column, " ")
}

// djangoFieldEnd returns where the next ("name", field) pair of a CreateModel begins.
func djangoFieldEnd(tokens code.Tokens, at int) int {
	for end := at + 1; end+4 < len(tokens); end++ {
		isPair := tokens[end].Text == "(" && tokens[end+1].Kind == code.String && tokens[end+2].Text == ","
		if isPair && tokens[end+4].Text == "." {
			return end
		}
	}
	return len(tokens)
}

// alembicKeepsColumn reports whether an alter_column only sets a default or a comment, or allows null.
func alembicKeepsColumn(call code.Tokens) bool {
	return !call.Has("type_ new_column_name **") && argv.Names("True -").Has(cmp.Or(djangoArgument(call, "nullable"), "-"))
}

// djangoStateOnly begins the source of a step that leaves the database alone.
const djangoStateOnly = "state_operations: "

// djangoOnlyChangesState reports whether an operation stands in a list of state_operations.
func djangoOnlyChangesState(operation *code.Statement) bool {
	if operation.Parent == nil {
		return false
	}
	list := operation.Parent.Tokens
	opensList := list.Text(len(list)-3) == "state_operations" && list.Text(len(list)-1) == "["
	return opensList && list.Has("SeparateDatabaseAndState")
}
