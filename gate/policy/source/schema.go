package source

import (
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"
)

// Schema returns the JSON Schema of a policy file, generated from the types that read one.
func Schema() (*jsonschema.Schema, error) {
	type schema = jsonschema.Schema
	textOrList := &schema{Types: []string{"string", "array"}, Items: &schema{Type: "string"}}
	leaves := map[reflect.Type]*schema{
		reflect.TypeFor[text]():       {Type: "string"},
		reflect.TypeFor[glob]():       {Type: "string", MinLength: new(1)},
		reflect.TypeFor[regex]():      {Type: "string"},
		reflect.TypeFor[mcpName]():    {Type: "string"},
		reflect.TypeFor[when]():       {Type: "string"},
		reflect.TypeFor[moment]():     {Type: "string"},
		reflect.TypeFor[texts]():      textOrList,
		reflect.TypeFor[pathGlobs]():  textOrList,
		reflect.TypeFor[guardNames](): textOrList,
		reflect.TypeFor[lineRegex]():  {Type: "string", MinLength: new(1)},
		reflect.TypeFor[command]():    textOrList,
		reflect.TypeFor[flag]():       {Type: "boolean"},
		reflect.TypeFor[version]():    {Type: "integer", Enum: []any{Version}},
		reflect.TypeFor[duration]():   {Types: []string{"string", "number"}},
		reflect.TypeFor[anyJSON]():    {Type: "object"},
		reflect.TypeFor[foreign]():    {Description: "A key of the Python gitvow. It is accepted and has no effect.", Deprecated: true},
	}
	for _, vocabulary := range []interface{ words() []string }{
		new(word[actions]), new(word[analyzers]), new(word[indirectTiers]), new(word[kinds]), new(word[modes]),
		new(word[outcomes]), new(word[places]), new(word[questions]), new(word[reviews]), new(word[tiers]),
	} {
		leaf := &schema{Type: "string"}
		for _, each := range vocabulary.words() {
			leaf.Enum = append(leaf.Enum, each)
		}
		leaves[reflect.TypeOf(vocabulary).Elem()] = leaf
	}
	place := leaves[reflect.TypeFor[word[places]]()]
	placeList := &schema{Type: "array", Items: place.CloneSchemas()}
	leaves[reflect.TypeFor[placeNames]()] = &schema{AnyOf: []*schema{place, placeList}}
	root, err := jsonschema.For[document](&jsonschema.ForOptions{TypeSchemas: leaves})
	if err != nil {
		return nil, err
	}
	admitComments(root)
	tools := root.Properties["tools"]
	tools.AdditionalProperties = &schema{AnyOf: []*schema{tools.AdditionalProperties, leaves[reflect.TypeFor[toolAction]()]}}
	tools.PatternProperties = map[string]*schema{"^_": {}}
	root.Schema, root.Title = "https://json-schema.org/draft/2020-12/schema", "gitvow policy"
	return root, nil
}

// admitComments lets every object hold the keys that the decoder passes over.
func admitComments(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	if len(schema.Properties) > 0 {
		schema.PatternProperties = map[string]*jsonschema.Schema{`^(_|\$schema$)`: {}}
	}
	for _, property := range schema.Properties {
		admitComments(property)
	}
	admitComments(schema.Items)
	admitComments(schema.AdditionalProperties)
}
