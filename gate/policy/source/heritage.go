package source

import (
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// heritage is how surely a file was written for the Python gitvow, which reads
// only JSON, knows no "version", and has other defaults.
type heritage int

const (
	native   heritage = iota // it has a key that the Python gitvow lacks
	portable                 // either tool could read it
	ported                   // it also has a key that only the Python gitvow writes or reads
)

func heritageOf(root *yaml.Node) heritage {
	found := portable
	for i := 0; root.Kind == yaml.MappingNode && i < len(root.Content); i += 2 {
		switch key := root.Content[i].Value; {
		case key == "_from_default" || strings.HasPrefix(key, "_doc") || isForeign[document](key):
			found = ported
		case key == "decisions":
			if slices.ContainsFunc(root.Content[i+1].Content, func(inner *yaml.Node) bool { return isForeign[decisions](inner.Value) }) {
				found = ported
			}
		case !slices.Contains([]string{"bash_deny", "bash_confirm", "path_confirm", "mcp_deny", "mcp_allow", "providers", "llm_classifier"}, key) &&
			!strings.HasPrefix(key, "_"):
			return native
		}
	}
	return found
}

func isForeign[Object any](key string) bool {
	object := reflect.TypeFor[Object]()
	index := slices.Index(keysOf(object), key)
	return index >= 0 && object.Field(index).Type == reflect.TypeFor[foreign]()
}

// annotates reports whether an unknown key is a remark on a rule or provider, such
// as "ticket", which the Python gitvow passed over. One that may be a slip is not.
func (h heritage) annotates(object reflect.Type, key string) bool {
	entries := []reflect.Type{reflect.TypeFor[commandRule](), reflect.TypeFor[pathRule](), reflect.TypeFor[provider]()}
	if h == native || !slices.Contains(entries, object) || slices.Contains(keysOf(reflect.TypeFor[globRule]()), key) {
		return false
	}
	// Being no rule's condition, a name is safe to lose: "note" is two letters from it.
	_, slip := nearest(key, slices.DeleteFunc(keysOf(object), func(known string) bool { return known == "name" }))
	return !slip
}

// takePythonDefaults fills in the decisions that mean something else when the Python gitvow's users leave them out.
func (d *decisions) takePythonDefaults() {
	if d.IndirectCommands == "" {
		d.IndirectCommands = "observe"
	}
	if d.SessionScope != no {
		d.SessionScope = yes
	}
}
