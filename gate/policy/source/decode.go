package source

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v3"

	"gitvow/findings/plain"
	"gitvow/gate/policy"
)

// maxNodes bounds a policy's values, which YAML's aliases could multiply without end.
const maxNodes = 1_000_000

// decoder fills the document's types from a tree. Unlike the YAML library's, it
// suggests the key that was meant, keeps lines, and words its errors for people.
type decoder struct {
	heritage heritage
	nodes    int
	notes    []policy.Note
}

// scalar is a value that is written as one piece of text, and checks itself.
type scalar interface{ set(text string) error }

// shorthand is a list or object that may also be written as one piece of text.
type shorthand interface {
	expand(node *yaml.Node) *yaml.Node
}

// position is embedded in the objects whose line is wanted later.
type position struct{ line int }

func (p *position) place(line int) { p.line = line }

// mistake is a wrong value, and what to do about it.
type mistake struct{ cause, fix string }

func (m mistake) Error() string { return m.cause }

func (d *decoder) decode(node *yaml.Node, into reflect.Value, name string) error {
	d.nodes++
	if d.nodes > maxNodes {
		return fault(node.Line, "make it smaller", "has more than %d values", maxNodes)
	}
	if node.Kind == yaml.AliasNode {
		return d.decode(node.Alias, into, name)
	}
	target := into.Addr().Interface()
	if short, ok := target.(shorthand); ok && node.Kind == yaml.ScalarNode {
		node = short.expand(node)
	}
	if placed, ok := target.(interface{ place(int) }); ok {
		placed.place(node.Line)
	}
	if words, ok := target.(*command); ok && node.Kind == yaml.SequenceNode && words.setWords(node.Content) {
		return nil
	}
	if paths, ok := target.(*pathGlobs); ok && node.Kind == yaml.SequenceNode {
		return d.list(node, reflect.ValueOf(&paths.listed).Elem(), name)
	}
	switch target := target.(type) {
	case *foreign:
		d.notes = append(d.notes, policy.Note{Line: node.Line, Key: name, Text: "it is for a feature of the Python gitvow that this one lacks"})
		return nil
	case *anyJSON:
		return target.read(node, name)
	case scalar:
		return d.scalar(node, target, name)
	}
	switch {
	case into.Kind() == reflect.Slice && node.Kind == yaml.SequenceNode:
		return d.list(node, into, name)
	case into.Kind() == reflect.Slice:
		return fault(node.Line, "write it as [ ... ]", "%s must be a list", name)
	case node.Kind != yaml.MappingNode:
		return fault(node.Line, "write it as { key: value, ... }", "%s must be an object", name)
	}
	return d.object(node, into, name)
}

func (d *decoder) scalar(node *yaml.Node, into scalar, name string) error {
	switch {
	case node.Kind != yaml.ScalarNode:
		return fault(node.Line, "write one value, in quotes if it starts with a bracket", "%s must be a single value", name)
	case node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(node.Tag, "!!"):
		return fault(node.Line, "put the value in quotes", "%s starts with !, which YAML reads as a tag", name)
	case strings.Contains(node.Value, "\b"):
		d.notes = append(d.notes, policy.Note{Line: node.Line, Key: name, Text: `its \b is a backspace; within double quotes, write a word boundary as \\b`})
	}
	if wrong, ok := errors.AsType[mistake](into.set(node.Value)); ok {
		return fault(node.Line, wrong.fix, "%s %s", name, wrong.cause)
	}
	return nil
}

func (d *decoder) list(node *yaml.Node, into reflect.Value, name string) error {
	into.Set(reflect.MakeSlice(into.Type(), len(node.Content), len(node.Content)))
	for i, item := range node.Content {
		if isNull(item) {
			return fault(item.Line, "fill it in or remove it", "%s has an empty entry", name)
		}
		if err := d.decode(item, into.Index(i), "an entry of "+name); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) object(node *yaml.Node, into reflect.Value, name string) error {
	pairs, err := d.pairs(node, into.Kind() == reflect.Struct)
	if err != nil {
		return err
	}
	if into.Kind() == reflect.Map {
		return d.entries(pairs, into)
	}
	keys := keysOf(into.Type())
	for _, pair := range pairs {
		index := slices.Index(keys, pair.name)
		switch {
		case strings.HasPrefix(pair.name, "_") || pair.name == "$schema":
		case index < 0 && d.heritage.annotates(into.Type(), pair.name):
			d.notes = append(d.notes, policy.Note{Line: pair.key.Line, Key: fmt.Sprintf("%q", pair.name), Text: "neither this gitvow nor the Python one knows the key"})
		case index < 0 || pair.name == "":
			return fault(pair.key.Line, suggest(pair.name, keys), "unknown key %q in %s", pair.key.Value, name)
		case isNull(pair.value) && narrows(into.Type().Field(index)):
			return fault(pair.key.Line, "give it a value or remove it", "%q is empty", pair.name)
		case !isNull(pair.value):
			if err := d.decode(pair.value, into.Field(index), fmt.Sprintf("%q", pair.name)); err != nil {
				return err
			}
		}
	}
	for index, key := range keys {
		if key != "" && !strings.HasSuffix(into.Type().Field(index).Tag.Get("json"), ",omitzero") && into.Field(index).IsZero() {
			return fault(node.Line, "add it", "%s has no %q", name, key)
		}
	}
	return nil
}

// narrows reports whether a key limits what a rule matches, so that leaving it blank would widen the rule unseen.
func narrows(field reflect.StructField) bool { return field.Tag.Get("blank") == "refuse" }

func (d *decoder) entries(pairs []pair, into reflect.Value) error {
	into.Set(reflect.MakeMap(into.Type()))
	for _, pair := range pairs {
		// A tool's own name may start with an underscore, so here only text under such a key is a comment.
		if strings.HasPrefix(pair.name, "_") && pair.value.Kind != yaml.MappingNode && new(toolAction).set(pair.value.Value) != nil {
			continue
		}
		key, value := reflect.New(into.Type().Key()).Elem(), reflect.New(into.Type().Elem()).Elem()
		name := fmt.Sprintf("%q", pair.name)
		if err := cmp.Or(d.decode(pair.key, key, "the key"), d.decode(pair.value, value, name)); err != nil {
			return err
		}
		if placed, ok := value.Addr().Interface().(interface{ place(int) }); ok {
			placed.place(pair.key.Line)
		}
		into.SetMapIndex(key, value)
	}
	return nil
}

type pair struct {
	name       string
	key, value *yaml.Node
}

// pairs returns an object's own entries, then those that YAML's "<<" merges in and it does not override.
func (d *decoder) pairs(node *yaml.Node, anyCase bool) ([]pair, error) {
	var own []pair
	var merges []*yaml.Node
	lines := map[string]int{}
	for i := 0; i < len(node.Content); i += 2 {
		p := pair{name: node.Content[i].Value, key: node.Content[i], value: node.Content[i+1]}
		if anyCase {
			p.name = strings.ToLower(strings.TrimSpace(p.name))
		}
		if first, twice := lines[p.name]; twice && !strings.HasPrefix(p.name, "_") {
			return nil, fault(p.key.Line, "keep one of them, or merge the two", "duplicate key %q, first on line %d", p.key.Value, first)
		}
		lines[p.name] = p.key.Line
		switch {
		case p.key.Tag != "!!merge":
			own = append(own, p)
		case p.value.Kind == yaml.SequenceNode:
			merges = p.value.Content
		default:
			merges = []*yaml.Node{p.value}
		}
	}
	for _, merge := range merges {
		merge = cmp.Or(merge.Alias, merge)
		d.nodes += 100 + len(merge.Content)
		if merge.Kind != yaml.MappingNode || d.nodes > maxNodes {
			return nil, fault(merge.Line, "merge an object that does not hold itself", "'<<' cannot merge this")
		}
		inherited, err := d.pairs(merge, anyCase)
		if err != nil {
			return nil, err
		}
		for _, p := range inherited {
			if _, overridden := lines[p.name]; !overridden {
				own, lines[p.name] = append(own, p), p.key.Line
			}
		}
	}
	return own, nil
}

// keysOf returns the key of each of a struct's fields; "" for one that has none.
func keysOf(structure reflect.Type) []string {
	keys := make([]string, structure.NumField())
	for i := range keys {
		keys[i], _, _ = strings.Cut(structure.Field(i).Tag.Get("json"), ",")
	}
	return keys
}

// suggest names the word that was probably meant, or else all of them.
func suggest(typed string, words []string) string {
	words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == "" })
	if word, near := nearest(typed, words); near {
		return fmt.Sprintf("did you mean %q?", word)
	}
	return "use one of " + strings.Join(words, ", ")
}

// nearest returns the word most like what was typed, and whether a slip could explain the difference.
func nearest(typed string, words []string) (word string, near bool) {
	distance := func(word string) int { return levenshtein.ComputeDistance(plain.Clip(typed, 100), word) }
	word = slices.MinFunc(words, func(a, b string) int { return distance(a) - distance(b) })
	return word, word != "" && distance(word) <= max(2, len(word)/3)
}
