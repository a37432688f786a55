package install

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/install/jsonedit"
	"gitvow/findings/plain"
)

// group is the handlers that one matcher selects.
type group struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []handler `json:"hooks"`
}

// registered is a handler where it stands in a client's settings.
type registered struct {
	handler
	event   string
	matcher string
	path    jsonedit.Path
	// entry is the element of the event's list that holds this handler and no other, if one does.
	entry jsonedit.Path
}

func (c *client) parse(path string, content []byte) (*jsonedit.Document, error) {
	doc, err := jsonedit.Parse(content, c.Comments)
	if err != nil {
		return nil, invalid(path, err)
	}
	return doc, nil
}

func invalid(path string, err error) error {
	return problem{
		fmt.Sprintf("%s is not valid: %v", path, err),
		"Repair that file, which gitvow has left as it is, and try again.",
	}
}

// handlers returns those in a document that match, in order.
func (c *client) handlers(doc *jsonedit.Document, match func(handler) bool) []registered {
	var found []registered
	add := func(value gjson.Result, at registered) {
		_ = json.Unmarshal([]byte(value.Raw), &at.handler) // a field of another type stays empty
		if match(at.handler) {
			found = append(found, at)
		}
	}
	for name := range doc.Get("hooks").Keys() {
		for i, entry := range elements(doc.Get("hooks", name.Str)) {
			at := registered{
				event: name.Str, matcher: entry.Get("matcher").Str, entry: jsonedit.Path{"hooks", name.Str}.At(i),
			}
			if c.Flat {
				at.path = at.entry
				add(entry, at)
				continue
			}
			hooks, list := elements(entry.Get("hooks")), at.entry.In("hooks")
			if len(hooks) > 1 {
				at.entry = nil
			}
			for j, value := range hooks {
				at.path = list.At(j)
				add(value, at)
			}
		}
	}
	return found
}

func elements(list gjson.Result) []gjson.Result {
	if !list.IsArray() {
		return nil
	}
	return list.Array()
}

// load reads one of a client's files, which need not exist.
func (c *client) load(path string) (*jsonedit.Document, error) {
	content, _, err := read(path)
	if err != nil {
		return nil, err
	}
	return c.parse(path, content)
}

// registeredIn returns the handlers in a settings file that match.
func (c *client) registeredIn(path string, match func(handler) bool) ([]registered, error) {
	if c.Script != nil {
		return c.scriptHandlers(path, match)
	}
	doc, err := c.load(path)
	if err != nil {
		return nil, err
	}
	return c.handlers(doc, match), nil
}

// hasHooksIn reports whether a file holds any of gitvow's hooks. One that cannot be read holds none.
func (c *client) hasHooksIn(path string) bool {
	handlers, _ := c.registeredIn(path, handler.ours)
	return len(handlers) > 0
}

// entry returns what install adds to an event's list.
func (c *client) entry(p Program, e agents.EventName) json.RawMessage {
	if c.Flat {
		return encode(c.handler(p, e))
	}
	return encode(group{Matcher: c.matcher(e), Hooks: []handler{c.handler(p, e)}})
}

func encode[T any](value T) json.RawMessage {
	encoded, _ := plain.Encode(value) // only this package's own plain types come here
	return encoded
}

// settingsEdit registers p for each of a client's events.
func (c *client) settingsEdit(path string, p Program) edit {
	if c.Script != nil {
		return c.scriptEdit(path, p)
	}
	return edit{
		path: path, perm: 0o644,
		add: func(content []byte) ([]byte, error) {
			doc, err := c.parse(path, content)
			if err != nil {
				return nil, err
			}
			if err := c.register(doc, p); err != nil {
				return nil, invalid(path, err)
			}
			return doc.Bytes(), nil
		},
		strip: func(content []byte) ([]byte, error) { return c.without(path, content, handler.ours) },
	}
}

// register appends, and updates in place, so that nobody else's hook changes its position.
func (c *client) register(doc *jsonedit.Document, p Program) error {
	if c.Flat {
		if err := doc.Default(jsonedit.Path{"version"}, json.RawMessage("1")); err != nil {
			return err
		}
	}
	remove(doc, slices.DeleteFunc(c.handlers(doc, handler.ours), func(at registered) bool {
		return slices.ContainsFunc(c.Events, func(e agents.EventName) bool { return e.Name == at.event })
	}))
	for _, e := range c.Events {
		found := c.handlers(doc, handler.ours)
		found = slices.DeleteFunc(found, func(at registered) bool { return at.event != e.Name })
		switch {
		case len(found) == 1 && c.current(found[0], p):
		case len(found) == 1 && found[0].entry != nil:
			doc.Replace(found[0].entry, c.entry(p, e))
		default:
			remove(doc, found)
			if err := doc.Append(jsonedit.Path{"hooks", e.Name}, c.entry(p, e)); err != nil {
				return err
			}
		}
	}
	return nil
}

// without returns settings less the handlers that match, and nothing if they were all there was.
func (c *client) without(path string, content []byte, match func(handler) bool) ([]byte, error) {
	if !bytes.Contains(content, []byte(fullName)) {
		return content, nil // so that a file which is broken, and none of our business, is no error
	}
	if c.Script != nil {
		if slices.ContainsFunc(c.handlersOfScript(content), func(at registered) bool { return match(at.handler) }) {
			return nil, nil
		}
		return content, nil
	}
	doc, err := c.parse(path, content)
	if err != nil {
		return nil, err
	}
	found := c.handlers(doc, match)
	if len(found) == 0 {
		return content, nil
	}
	remove(doc, found)
	rest := string(bytes.Join(bytes.Fields(doc.Bytes()), nil))
	onlyVersion := c.Flat && rest == `{"version":1}`
	if rest == "{}" || onlyVersion {
		return nil, nil
	}
	return doc.Bytes(), nil
}

// remove takes handlers out, with the groups and lists that they leave empty.
func remove(doc *jsonedit.Document, handlers []registered) {
	for _, at := range slices.Backward(handlers) {
		for path := at.path; doc.Remove(path) && len(path) > 1; {
			path = path[:len(path)-1]
			if len(path) == 4 { // a group goes with its list of hooks
				path = path[:3]
			}
		}
	}
}
