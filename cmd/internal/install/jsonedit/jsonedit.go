// Package jsonedit changes part of a JSON file that belongs to someone else.
//
// Every byte outside the change stays as it was: order, spacing, comments, line
// endings and a byte order mark. What is added follows the file's own layout.
package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
)

const byteOrderMark = "\xef\xbb\xbf"

// Path leads to a value through the names of members and the indexes of elements.
type Path []string

// At returns the path of an array's element.
func (p Path) At(index int) Path { return p.In(strconv.Itoa(index)) }

// In returns the path of an object's member.
func (p Path) In(name string) Path { return append(slices.Clip(p), name) }

// Document is a JSON object and the way in which it was written.
type Document struct {
	root    hujson.Value
	mark    string
	newline string // empty in a file written on one line
	indent  string
}

// Parse reads a document. One with nothing in it is an empty object.
func Parse(data []byte, allowComments bool) (*Document, error) {
	d := &Document{newline: "\n", indent: "  "}
	data, marked := bytes.CutPrefix(data, []byte(byteOrderMark))
	if marked {
		d.mark = byteOrderMark
	}
	if len(bytes.TrimSpace(data)) == 0 {
		data = []byte("{}\n")
	}
	var err error
	if d.root, err = hujson.Parse(bytes.Clone(data)); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if !allowComments && !d.root.IsStandard() {
		syntax, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage)))
		return nil, fmt.Errorf("line %d: JSON allows no comment or trailing comma",
			1+bytes.Count(data[:syntax.Offset], []byte("\n")))
	}
	object, ok := d.root.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("it is not a JSON object")
	}
	if bytes.Contains(data, []byte("\r\n")) {
		d.newline = "\r\n"
	}
	if len(object.Members) > 0 {
		before := object.Members[0].Name.BeforeExtra
		if end := bytes.LastIndexByte(before, '\n'); end < 0 {
			d.newline, d.indent = "", ""
		} else if indent := before[end+1:]; len(bytes.TrimSpace(indent)) == 0 {
			d.indent = string(indent)
		}
	}
	return d, nil
}

// Bytes returns the file's content.
func (d *Document) Bytes() []byte { return append([]byte(d.mark), d.root.Pack()...) }

// Get returns a value, in compact form, for reading.
func (d *Document) Get(path ...string) gjson.Result {
	found := d.find(path)
	if found == nil {
		return gjson.Result{}
	}
	value := found.Clone()
	value.Minimize()
	return gjson.ParseBytes(value.Pack())
}

func (d *Document) find(path Path) *hujson.Value {
	value := &d.root
	for _, step := range path {
		at := position(value, step)
		if at < 0 {
			return nil
		}
		switch parent := value.Value.(type) {
		case *hujson.Object:
			value = &parent.Members[at].Value
		case *hujson.Array:
			value = &parent.Elements[at]
		}
	}
	return value
}

// position returns where a step leads within parent, or -1. Of two members
// with one name the last counts, as it does for the programs that read the file.
func position(parent *hujson.Value, step string) int {
	switch parent := parent.Value.(type) {
	case *hujson.Object:
		for i, member := range slices.Backward(parent.Members) {
			if member.Name.Value.(hujson.Literal).String() == step {
				return i
			}
		}
	case *hujson.Array:
		if i, err := strconv.Atoi(step); err == nil && i < len(parent.Elements) {
			return i
		}
	}
	return -1
}

// Append adds an element to the array at path, creating it and the objects above it.
func (d *Document) Append(path Path, element json.RawMessage) error {
	if err := d.Default(path, json.RawMessage("[]")); err != nil {
		return err
	}
	array, ok := d.find(path).Value.(*hujson.Array)
	if !ok {
		return fmt.Errorf("%q is not a list", strings.Join(path, "."))
	}
	value := d.layOut(element, len(path)+1)
	value.BeforeExtra = d.lineAt(len(path) + 1)
	d.open(&array.AfterExtra, len(array.Elements), len(path))
	array.Elements = append(array.Elements, value)
	return nil
}

// Default adds a member unless it is there, creating the objects above it.
func (d *Document) Default(path Path, member json.RawMessage) error {
	if d.find(path) != nil {
		return nil
	}
	above, name := path[:len(path)-1], path[len(path)-1]
	if err := d.Default(above, json.RawMessage("{}")); err != nil {
		return err
	}
	object, ok := d.find(above).Value.(*hujson.Object)
	if !ok {
		return fmt.Errorf("%q is not an object", strings.Join(above, "."))
	}
	value := d.layOut(member, len(path))
	if d.newline != "" {
		value.BeforeExtra = hujson.Extra(" ")
	}
	d.open(&object.AfterExtra, len(object.Members), len(above))
	object.Members = append(object.Members, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: d.lineAt(len(path)), Value: hujson.String(name)},
		Value: value,
	})
	return nil
}

// Replace puts another value in place of one that exists.
func (d *Document) Replace(path Path, value json.RawMessage) {
	d.find(path).Value = d.layOut(value, len(path)).Value
}

// Remove takes out a value that exists, and reports whether that leaves its parent empty.
func (d *Document) Remove(path Path) (emptied bool) {
	parent := d.find(path[:len(path)-1])
	at := position(parent, path[len(path)-1])
	// hujson writes a trailing comma after a last value that has space behind it.
	switch parent := parent.Value.(type) {
	case *hujson.Object:
		parent.Members = slices.Delete(parent.Members, at, at+1)
		if at > 0 && at == len(parent.Members) {
			parent.Members[at-1].Value.AfterExtra = nil
		}
		return len(parent.Members) == 0
	case *hujson.Array:
		parent.Elements = slices.Delete(parent.Elements, at, at+1)
		if at > 0 && at == len(parent.Elements) {
			parent.Elements[at-1].AfterExtra = nil
		}
		return len(parent.Elements) == 0
	}
	return false
}

// open moves the closing bracket of an empty object or array to a line of its own.
func (d *Document) open(closing *hujson.Extra, length, depth int) {
	if length == 0 && len(bytes.TrimSpace(*closing)) == 0 {
		*closing = d.lineAt(depth)
	}
}

func (d *Document) lineAt(depth int) hujson.Extra {
	return hujson.Extra(d.newline + strings.Repeat(d.indent, depth))
}

// layOut writes valid JSON as the document would at a depth.
func (d *Document) layOut(value json.RawMessage, depth int) hujson.Value {
	text := bytes.Clone(value)
	if d.newline != "" {
		var indented bytes.Buffer
		_ = json.Indent(&indented, value, "", d.indent)
		text = bytes.ReplaceAll(indented.Bytes(), []byte("\n"), d.lineAt(depth))
	}
	parsed, _ := hujson.Parse(text)
	return parsed
}
