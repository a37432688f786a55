package agents

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gitvow/gate/call"
)

// object is a JSON object's members, read in one pass so that a large payload is scanned once.
type object []member

type member struct {
	name  string
	value gjson.Result
}

func objectOf(value gjson.Result) object {
	o := make(object, 0, 12) // each step of growing would touch fresh memory
	if value.IsObject() {
		for name, value := range value.ForEach {
			o = append(o, member{name.Str, value})
		}
	}
	return o
}

// get returns the last member of that name, as the clients' own parsers would.
func (o object) get(name string) gjson.Result {
	for _, m := range slices.Backward(o) {
		if m.name == name {
			return m.value
		}
	}
	return gjson.Result{}
}

// first returns the member with the first of some names that the object has.
func (o object) first(names ...string) gjson.Result {
	for _, name := range names {
		if value := o.get(name); value.Exists() {
			return value
		}
	}
	return gjson.Result{}
}

// unwrapped returns the object that a string holds as JSON text, or else the value itself.
func unwrapped(value gjson.Result) gjson.Result {
	// Nothing has bounded its nesting, which json.Valid does.
	if strings.HasPrefix(value.Str, "{") && json.Valid([]byte(value.Str)) {
		return gjson.Parse(value.Str)
	}
	return value
}

// textsOf returns a string, or those in an array.
func textsOf(value gjson.Result) []string {
	var texts []string
	for _, item := range value.Array() {
		texts = append(texts, item.Str)
	}
	return texts
}

// text returns a string member, or "" for any other.
func (o object) text(name string) string { return o.get(name).Str }

// require returns a string member without which a call cannot be judged.
func (o object) require(name string) (string, error) {
	value := o.get(name)
	if value.Type != gjson.String {
		return "", fmt.Errorf("%q is missing or is not a string", name)
	}
	return value.Str, nil
}

// directory returns the payload's working directory, or else the hook's own.
func (o object) directory(name string) (string, error) { return filepath.Abs(o.text(name)) }

// printed is the Output that prints one JSON value, or nothing for the zero value, and succeeds.
func printed[T comparable](value T) Output {
	if value == *new(T) {
		return Output{}
	}
	text, err := json.Marshal(value)
	if err != nil {
		return Refusal("gitvow could not write its answer: " + err.Error())
	}
	return Output{Stdout: string(text) + "\n"}
}

// echoes reports whether a tool's input is the one that was put in, and holds nothing else.
func echoes[T any](input call.JSON, ours T) bool {
	var shown T
	decoder := json.NewDecoder(strings.NewReader(string(input)))
	decoder.DisallowUnknownFields()
	return decoder.Decode(&shown) == nil && reflect.DeepEqual(shown, ours)
}
