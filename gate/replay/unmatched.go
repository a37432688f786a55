package replay

import (
	"cmp"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"gitvow/gate/analyze"
	"gitvow/gate/argv"
	"gitvow/gate/call"
	"gitvow/gate/journal"
	"gitvow/gate/risk"
	"gitvow/gate/shell"
)

// Habit is a sort of call that no rule matched: a command and its subcommand, or a tool and where it reached.
type Habit struct {
	Name    string    `json:"name"`
	Kind    call.Kind `json:"kind"`
	Count   int       `json:"count"`
	Example string    `json:"example"` // the latest
}

// Unmatched ranks the habits among the entries that no rule matched, the most frequent first.
func Unmatched(entries []journal.Entry, home string) []Habit {
	habits := map[string]Habit{}
	inLine := map[string][]Habit{}
	for _, e := range entries {
		if len(e.Rules) > 0 || e.Kind == call.Question {
			continue
		}
		found := []Habit{{Name: toolHabit(e), Example: e.Subject()}}
		if e.Kind == call.Shell {
			if found = inLine[e.Command]; found == nil {
				found = commandHabits(e, home)
				inLine[e.Command] = found
			}
		}
		for _, habit := range found {
			habit.Kind, habit.Count = e.Kind, habits[habit.Name].Count+1
			habits[habit.Name] = habit
		}
	}
	ranked := slices.AppendSeq([]Habit{}, maps.Values(habits))
	slices.SortFunc(ranked, func(a, b Habit) int { return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Name, b.Name)) })
	return ranked
}

// commandHabits returns each sort of command in a line once. Those such as cd and echo count only where they are all there is.
func commandHabits(e journal.Entry, home string) []Habit {
	var habits, harmless []Habit
	for _, c := range shell.Parse(e.Command, shell.Env{Dir: e.Dir, Home: home, Dialect: e.Dialect}).Commands {
		habit := Habit{Name: commandName(c), Example: c.Source}
		switch {
		case c.Wrapper || len(c.Args) == 0 || slices.ContainsFunc(habits, func(other Habit) bool { return other.Name == habit.Name }):
		case analyze.Command(&c).Level == risk.Safe:
			harmless = []Habit{habit}
		default:
			habits = append(habits, habit)
		}
	}
	if habits == nil {
		return harmless
	}
	return habits
}

func commandName(c shell.Command) string {
	const alsoWithSubcommands argv.Names = "go cargo make just npm pnpm yarn bun pip uv poetry bundle rake gradle mvn dotnet brew apt apt-get systemctl gitvow"
	_, known := argv.GlobalOptions(c.Tool())
	hasSubcommands := known || alsoWithSubcommands.Has(c.Tool())
	if words := strings.Fields(c.Normal()); len(words) > 1 && hasSubcommands && !strings.HasPrefix(words[1], "-") {
		return words[0] + " " + words[1]
	}
	return c.Program()
}

func toolHabit(e journal.Entry) string {
	if address, err := url.Parse(e.URL); err == nil && address.Host != "" {
		return e.Tool + " " + address.Host
	}
	if e.Kind != call.Edit || len(e.Paths) == 0 {
		return e.Tool
	}
	path := e.Paths[0]
	if !filepath.IsAbs(path) {
		path = filepath.Join(e.Dir, path)
	}
	rel, err := filepath.Rel(e.Repo, path)
	if err != nil || !filepath.IsLocal(rel) {
		return "edit " + filepath.ToSlash(filepath.Dir(path)) + "/"
	}
	return "edit " + strings.SplitAfter(filepath.ToSlash(rel), "/")[0]
}
