package signals

import (
	"iter"
	"strconv"
	"strings"
)

// document is a file of settings as a tree, whatever its format.
type document struct {
	roots  []*docNode // YAML may have several, and an empty or absent file has none
	parsed bool       // false if the format is unknown or the text breaks it
}

// root returns the first tree, or nil.
func (d *document) root() *docNode {
	if len(d.roots) == 0 {
		return nil
	}
	return d.roots[0]
}

// settings returns the values of all the trees. The paths of those after the first begin with "#2", "#3" and so on.
func (d *document) settings() []docSetting {
	var all []docSetting
	for i, root := range d.roots {
		prefix := ""
		if i > 0 {
			prefix = "#" + strconv.Itoa(i+1)
		}
		all = append(all, root.settings(prefix)...)
	}
	return all
}

type docKind uint8

const (
	docScalar docKind = iota
	docMap
	docList
)

// docNode is one value of a document. Its methods take nil for a value that is absent.
type docNode struct {
	kind     docKind
	key      string // in its map
	value    string // of a scalar: without quotes, and empty for null
	tag      string // one of YAML's that a tool defines, such as !Ref
	line     int    // of its key, if it has one
	textLine int    // where a scalar's own text begins
	parent   *docNode
	children []*docNode
}

func (n *docNode) adopt(child *docNode) *docNode {
	child.parent, n.children = n, append(n.children, child)
	return child
}

// get follows keys down through maps. Of two equal keys the last one counts.
func (n *docNode) get(keys ...string) *docNode {
	for _, key := range keys {
		if n == nil || n.kind != docMap {
			return nil
		}
		var found *docNode
		for _, child := range n.children {
			if child.key == key {
				found = child
			}
		}
		n = found
	}
	return n
}

// text returns the scalar that some keys lead to, or "".
func (n *docNode) text(keys ...string) string {
	if found := n.get(keys...); found != nil {
		return found.value
	}
	return ""
}

// entries returns what a map or a list holds. A scalar counts as a list of itself, unless it is empty.
func (n *docNode) entries() []*docNode {
	switch {
	case n == nil:
		return nil
	case n.kind == docScalar && n.value != "":
		return []*docNode{n}
	}
	return n.children
}

// walk yields the node and everything below it, in the file's order.
func (n *docNode) walk() iter.Seq[*docNode] {
	return func(yield func(*docNode) bool) { n.visit(yield) }
}

func (n *docNode) visit(yield func(*docNode) bool) bool {
	if n == nil {
		return true
	}
	if !yield(n) {
		return false
	}
	for _, child := range n.children {
		if !child.visit(yield) {
			return false
		}
	}
	return true
}

// docSetting is a scalar, or an empty map or list, with the way to it.
type docSetting struct {
	// path is like "a.b[name].c". A map in a list is known by its name or id, or else by its number
	// among those that have none. A scalar in a list is "a[]".
	path  string
	value string
	node  *docNode
	after string // in a list of scalars, the one before
}

func (s docSetting) String() string { return s.path + " = " + s.value }

// fact also holds the scalar's place in its list, since the order of arguments matters.
func (s docSetting) fact() fact { return fact{s.String() + "\x00" + s.after, s.node.line} }

func docFacts(settings []docSetting) []fact {
	facts := make([]fact, len(settings))
	for i, s := range settings {
		facts[i] = s.fact()
	}
	return facts
}

// settings flattens the node, whose own path is given.
func (n *docNode) settings(path string) []docSetting { return n.appendSettings(nil, path, "") }

func (n *docNode) appendSettings(all []docSetting, path, after string) []docSetting {
	if n == nil {
		return all
	}
	if len(n.children) == 0 {
		value := [...]string{docScalar: n.value, docMap: "{}", docList: "[]"}[n.kind]
		if n.tag != "" {
			value = n.tag + " " + value
		}
		return append(all, docSetting{path: path, value: value, node: n, after: after})
	}
	path += n.tag
	unnamed, previous := 0, ""
	for _, child := range n.children {
		switch {
		case n.kind == docMap:
			all = child.appendSettings(all, strings.TrimPrefix(path+"."+child.key, "."), "")
		case child.kind == docScalar:
			all, previous = child.appendSettings(all, path+"[]", previous), child.value
		case child.name() != "":
			all = child.appendSettings(all, path+"["+child.name()+"]", "")
		default:
			all = child.appendSettings(all, path+"["+strconv.Itoa(unnamed)+"]", "")
			unnamed++
		}
	}
	return all
}

// name returns what tells an entry of a list from the others, or "".
func (n *docNode) name() string {
	for _, key := range [...]string{"name", "id", "Name", "Sid", "repo", "key"} {
		if name := n.text(key); name != "" {
			return name
		}
	}
	return ""
}

// keys returns the way to the node, such as "a.b..c", where nothing stands for an entry of a list.
func (n *docNode) keys() string {
	if n.parent == nil || n.parent.parent == nil {
		return n.key
	}
	return n.parent.keys() + "." + n.key
}

// keyed returns the node, or the list that it is an entry of: the nearest that has a key, or else the root.
func (n *docNode) keyed() *docNode {
	for n.key == "" && n.parent != nil {
		n = n.parent
	}
	return n
}

// docWord spells a name the same way for every tool: deletion_protection and DeletionProtection are one.
func docWord(name string) string {
	word, isSame := make([]byte, 0, 64), true
	for at := range len(name) {
		switch c := name[at]; {
		case c == '_', c == '-':
			isSame = false
		case 'A' <= c && c <= 'Z':
			word, isSame = append(word, c-'A'+'a'), false
		default:
			word = append(word, c)
		}
	}
	if isSame {
		return name
	}
	return string(word)
}
