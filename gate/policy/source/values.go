package source

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"gitvow/gate/policy"
	"gitvow/gate/policy/condition"
	"gitvow/gate/policy/pattern"
	"gitvow/gate/policy/python"
	"gitvow/providers"
)

type text string

func (t *text) set(written string) error { //nolint:unparam // any text will do, and scalar fixes the signature
	*t = text(strings.TrimSpace(written))
	return nil
}

// texts is a list of text, or one alone.
type texts []text

func (*texts) expand(node *yaml.Node) *yaml.Node { return listOf(node) }

func listOf(node *yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.SequenceNode, Line: node.Line, Content: []*yaml.Node{node}}
}

func (t texts) strings() []string {
	var all []string
	for _, each := range t {
		all = append(all, string(each))
	}
	return all
}

// lines returns the lines of all the texts, without the white space at their ends.
func (t texts) lines() []string {
	var all []string
	for line := range strings.Lines(strings.Join(t.strings(), "\n")) {
		all = append(all, strings.TrimSpace(line))
	}
	return all
}

// flag is true, false or not said.
type flag int

const (
	yes flag = iota + 1
	no
)

func (f *flag) set(written string) error {
	switch strings.ToLower(strings.TrimSpace(written)) {
	case "true", "yes", "on":
		*f = yes
	case "false", "no", "off":
		*f = no
	default:
		return mistake{fmt.Sprintf("is %q", written), "write true or false"}
	}
	return nil
}

type version int

func (v *version) set(written string) error {
	if number, _ := strconv.ParseFloat(strings.TrimSpace(written), 64); number != Version {
		return mistake{fmt.Sprintf("is %q", written), fmt.Sprintf("write %d", Version)}
	}
	*v = Version
	return nil
}

// duration is written with a unit, or as a number of seconds.
type duration time.Duration

func (d *duration) set(written string) error {
	compact := strings.ToLower(strings.ReplaceAll(written, " ", ""))
	length, err := time.ParseDuration(compact)
	if seconds, notNumber := strconv.ParseFloat(compact, 64); notNumber == nil {
		length, err = time.ParseDuration(strconv.FormatFloat(seconds, 'f', -1, 64) + "s")
	}
	if err != nil || length < 0 {
		return mistake{fmt.Sprintf("is %q, which is not a length of time", written), "write a number of seconds, or a time such as 90s or 5m"}
	}
	*d = duration(max(length, 1)) // the zero duration is one that was not written
	return nil
}

// word is one of the words that V lists, in any case.
type word[V interface{ words() []string }] string

func (w *word[V]) set(written string) error {
	lower := strings.ToLower(strings.TrimSpace(written))
	if !slices.Contains(w.words(), lower) {
		return mistake{fmt.Sprintf("cannot be %q", written), suggest(lower, w.words())}
	}
	*w = word[V](lower)
	return nil
}

func (*word[V]) words() []string {
	var vocabulary V
	return vocabulary.words()
}

type glob pattern.Glob

func (g *glob) set(written string) error {
	*g = glob(strings.TrimSpace(written))
	if *g == "" {
		return mistake{"is empty", "give it a value or remove it"}
	}
	if !pattern.Glob(*g).Valid() {
		return mistake{fmt.Sprintf("is not a valid glob: %s", written), `close each [ and {, or put \ before it`}
	}
	if pattern.Glob(*g).Alternatives() > pattern.MaxAlternatives {
		return mistake{fmt.Sprintf("has braces that stand for more than %d spellings", pattern.MaxAlternatives), "use * or fewer braces"}
	}
	return nil
}

// regex is a regular expression that is known to compile.
type regex struct {
	source   string
	compiled pattern.Regexp
}

func (r *regex) set(written string) (err error) {
	r.source = written
	r.compiled, err = python.Compile(written)
	if err != nil {
		return mistake{fmt.Sprintf("is not a valid regular expression (%v): %s", err, written), `correct it, or put \ before a symbol that stands for itself`}
	}
	return nil
}

type when policy.Condition

func (w *when) set(written string) error {
	checked, err := condition.Check(strings.TrimSpace(written))
	if name, ok := errors.AsType[condition.UnknownName](err); ok {
		return mistake{"is not a valid condition: " + err.Error(), suggest(string(name), condition.Names())}
	}
	if err != nil {
		return mistake{"is not a valid condition: " + err.Error(), `correct the CEL expression, such as: branch == "main" && has_word(command, "deploy")`}
	}
	*w = when(checked)
	return nil
}

// command is a program and its arguments: a list, or one text that is split at spaces and quotes.
type command struct {
	words []string
}

func (c *command) set(written string) (err error) {
	c.words, err = providers.Split(written)
	if err != nil && strings.TrimSpace(written) != "" {
		return mistake{"cannot be split into words: " + err.Error(), "close its quotes, or write it as a list"}
	}
	return nil
}

func (c *command) setWords(words []*yaml.Node) bool {
	for _, each := range words {
		c.words = append(c.words, each.Value)
	}
	return !slices.ContainsFunc(words, func(each *yaml.Node) bool { return each.Kind != yaml.ScalarNode })
}

// foreign is a key of the Python gitvow that is accepted and has no effect.
type foreign struct{}

// anyJSON is a value of any shape, kept as JSON.
type anyJSON string

func (a *anyJSON) read(node *yaml.Node, name string) error {
	var value map[string]any
	err := node.Decode(&value)
	encoded, encodeErr := json.Marshal(value)
	if err != nil || encodeErr != nil {
		return fault(node.Line, "write it as { key: value, ... }, with each key once", "%s must be an object", name)
	}
	*a = anyJSON(encoded)
	return nil
}

type moment time.Time

const momentLayout = "2006-01-02 15:04"

func (m *moment) set(written string) error {
	at, err := time.ParseInLocation(momentLayout, strings.Replace(strings.TrimSpace(written), "T", " ", 1), time.Local)
	if err != nil {
		return mistake{fmt.Sprintf("is %q", written), "write a local date and time such as 2030-01-31 22:00"}
	}
	*m = moment(at)
	return nil
}
