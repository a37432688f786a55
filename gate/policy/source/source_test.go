package source

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"gitvow/gate/policy"
)

func mustParse(t *testing.T, name, text string) *policy.File {
	t.Helper()
	file, err := Parse(name, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, clean := range map[string]string{"policy.json": StarterJSON, "policy.yaml": StarterYAML} {
		want := mustParse(t, name, clean)
		little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n"))
		big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
		for form, text := range map[string]string{
			"BOM": "\ufeff" + clean, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "UTF-16LE": little, "UTF-16BE": big,
			"capitals": strings.NewReplacer("deny", "Deny", "shell", "SHELL", "action", "Action").Replace(clean),
		} {
			if got := mustParse(t, name, text); !reflect.DeepEqual(got, want) {
				t.Errorf("%s with %s: %+v", name, form, got)
			}
		}
	}
}

// mistakes are valid as JSON and as YAML, with the fault on their second line.
var mistakes = [][2]string{
	{`"bash_denny": []`, `unknown key "bash_denny" in the policy; did you mean "bash_deny"?`},
	{`"rules": [{"acton": "deny"}]`, `did you mean "action"?`},
	{`"rules": [{"name": "a"}]`, `an entry of "rules" has no "action"`},
	{`"rules": [{"action": "denny"}]`, `"action" cannot be "denny"; did you mean "deny"?`},
	{`"rules": [{"action": "deny", "at": "commit"}]`, `only for a rule that asks`},
	{`"rules": [{"action": "allow", "match": {"command": null}}]`, `"command" is empty`},
	{`"rules": [{"action": "deny", "match": {"path": "[a"}}]`, `not a valid glob`},
	{`"rules": [{"action": "deny", "when": "comand == 'x'"}]`, `no variable or function "comand"; did you mean "command"?`},
	{`"rules": [{"action": "deny", "when": "hour"}]`, `not true or false`},
	{`"rules": [{"action": "deny", "when": "hour == 'x'"}]`, `no matching overload`},
	{`"rules": [{"action": "deny", "when": "command.matches('(')"}]`, `invalid matches argument`},
	{`"rules": [{"action": "deny", "match": {"path": []}}]`, `"path" is an empty list`},
	{`"rules": [{"action": "deny", "match": {"path": ["a", "!"]}}]`, `an entry of "path" is empty`},
	{`"rules": [{"action": "deny", "match": {"path": ["a", "/etc/b"]}}]`, `both absolute and relative`},
	{`"rules": [{"action": "ask", "match": {"added": "("}}]`, `not a valid regular expression`},
	{`"rules": [{"action": "ask", "match": {"added": ""}}]`, `"added" is empty`},
	{`"rules": [{"action": "allow", "match": {"added": "a"}}]`, `cannot allow`},
	{`"rules": [{"action": "ask", "at": "immediate", "match": {"added": "a"}}]`, `cannot be immediate`},
	{`"rules": [{"action": "ask", "match": {"removed": "a", "tool": "Edit"}}]`, `holds no call`},
	{`"rules": [{"action": "ask", "when": "hour > 1", "match": {"removed": "a"}}]`, `holds no call`},
	{`"signals": {"always_ask": "ci-definitions"}`, `did you mean "ci-definition"?`},
	{`"signals": {"always_ask": ["lost-safeguard"]}`, `use one of authorization-code, `},
	{`"signals": {"guards": "one, two"}`, `which is not a name`},
	{`"tests": [{"command": "ls", "added": "a", "want": "deny"}]`, `has no "path"`},
	{`"rules": {}`, `"rules" must be a list`},
	{`"rules": [], "Rules": []`, `duplicate key "Rules", first on line 2`},
	{`"bash_deny": [{"pattern": "("}]`, `not a valid regular expression (missing closing ))`},
	{`"bash_deny": [{"program": "a"}]`, `needs a "pattern", or a "program" and its "verbs"`},
	{`"bash_confirm": [{"pattern": "a", "target": "b"}]`, `"target" does not go with "pattern"`},
	{`"tools": {"a": {"risks": {"read": "allow"}}}`, `has no "analyzer"`},
	{`"tools": {"a": {"analyzer": "sql", "risks": {"reed": "allow"}}}`, `did you mean "read"?`},
	{`"providers": [{"name": "a", "command": "b", "questions": ["why"]}]`, `use one of gate_bearing`},
	{`"providers": [{"name": "a", "command": "'b"}]`, `cannot be split`},
	{`"llm_classifier": {"enabled": true}`, `has no "command"`},
	{`"approvals": {"hold": "soon"}`, `not a length of time`},
	{`"tests": [{"want": "deny"}]`, `must describe one call`},
	{`"future": 1, "version": 2`, `needs a newer gitvow`},
}

func TestBothSyntaxesGiveTheSameErrors(t *testing.T) {
	for _, mistake := range mistakes {
		for _, name := range []string{"policy.json", "policy.yaml"} {
			_, err := Parse(name, []byte("{\n"+mistake[0]+"\n}"))
			if err == nil || !strings.HasPrefix(err.Error(), name+":2: ") || !strings.Contains(err.Error(), mistake[1]) {
				t.Errorf("%s: got %v, want %s", mistake[0], err, mistake[1])
			}
		}
	}
}

func TestSyntaxErrorsNameLineAndCause(t *testing.T) {
	for _, c := range [][3]string{
		{"p.json", "{\n\"rules\": [],\n}", "p.json:2: invalid JSON: a trailing comma"},
		{"p.json", "{\n// why\n}", "p.json:2: invalid JSON: a comment"},
		{"p.json", "{\n“rules”: []}", "p.json:2: invalid JSON: “ is the wrong kind of quote"},
		{"p.json", "{\n\"_\": \"\\s\"}", `p.json:2: invalid JSON: \s is not an escape`},
		{"p.json", "{\n\"rules\": [\n", "p.json:2: invalid JSON: the file ends too early"},
		{"p.json", "[]", "p.json:1: the policy must be an object"},
		{"p.json", " \n", "p.json:1: is empty"},
		{"p.yaml", "", "p.yaml:1: is empty"},
		{"p.yaml", "version: 1\n_: caf\xe9", "p.yaml:2: holds bytes that are not UTF-8"},
		{"p.yaml", "version: 1\ninherit:\u00a0true", "p.yaml:2: invalid YAML: a no-break space"},
		{"p.json", "```json\n{}\n```", "p.json:1: is wrapped in a Markdown code fence"},
		{"p.yaml", "rules:\n\t- a", "p.yaml:2: invalid YAML"},
		{"p.yaml", "rules: []\n---\ntools: {}", "p.yaml:2: a second YAML document"},
		{"p.yaml", "rules: []\n<<<<<<< HEAD\n", "p.yaml:2: holds a merge conflict"},
		{"p.yaml", "rules:\n- action: deny\n  when: !has_word(command) x", `p.yaml:3: "when" starts with !`},
		{"p.yaml", "rules:\n- action: deny\n  when: ! has_word(command, 'x')", `p.yaml:3: "when" starts with !`},
		{"p.yaml", "rules: [&a {<<: *a}]", "p.yaml:1: '<<' cannot merge"},
	} {
		if _, err := Parse(c[0], []byte(c[1])); err == nil || !strings.HasPrefix(err.Error(), c[2]) {
			t.Errorf("%q: got %v, want %s", c[1], err, c[2])
		}
	}
}

func TestCommentsAnchorsAndPythonKeysAreAccepted(t *testing.T) {
	file := mustParse(t, "policy.yaml", `
$schema: schema.json
_base: &base {action: deny, message: shared}
rules: [{<<: *base, match: {command: a}, message: own, _doc: why}]
tools: {_doc: a comment, _private: deny}
intent: {from_prompt: true}
decisions: {rule_threshold: 3}
---
`)
	if len(file.Rules) != 1 || file.Rules[0].Reason != "own" || len(file.Tools) != 1 || len(file.Notes) != 2 {
		t.Errorf("%+v", file)
	}
}

func TestAPythonFileKeepsItsDefaults(t *testing.T) {
	for keys, python := range map[string]bool{
		`"_from_default": "5e1f"`: true, `"_doc_rules": ""`: true, `"intent": {}`: true, `"decisions": {"rule_threshold": 3}`: true,
		`"mcp_allow": []`: false, `"_doc": "", "version": 1`: false, `"_doc": "", "rules": []`: false,
		`"_doc": "", "decisions": {"session_scope": false, "indirect_commands": "allow"}`: false,
	} {
		rules := mustParse(t, "policy.json", `{"bash_confirm": [{"pattern": "a"}], `+keys+"}").Rules
		if observes := rules[len(rules)-1].Form == policy.Indirect; observes != python || rules[0].Remembered != python {
			t.Errorf("with %s: %+v", keys, rules)
		}
	}
}

func TestAPythonRuleMayCarryRemarks(t *testing.T) {
	for key, remark := range map[string]bool{"note": true, "ticket": true, "id": true, "wen": false, "reasn": false, "at": false, "action": false} {
		entry := `"path_confirm": [{"pattern": "a", "` + key + `": "immediate"}]}`
		if file, err := Parse("policy.json", []byte("{"+entry)); (err == nil) != remark || remark && len(file.Notes) != 1 {
			t.Errorf("%q: %+v, error %v", key, file, err)
		}
		if _, err := Parse("policy.json", []byte(`{"version": 1, `+entry)); err == nil {
			t.Errorf("%q is accepted beside a version", key)
		}
	}
}

func TestSchemaAgreesWithTheDecoder(t *testing.T) {
	schema, err := Schema()
	if err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	for text, valid := range map[string]bool{
		StarterJSON: true, `{"$schema": "s", "tools": {"a": "deny", "b": {"analyzer": "sql"}}, "sync": {}, "mcp_deny": ["a"]}`: true,
		`{"rulez": []}`: false, `{"rules": [{"action": "denny"}]}`: false, `{"rules": [{}]}`: false,
	} {
		var value any
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		_, parseErr := Parse("policy.json", []byte(text))
		if err := resolved.Validate(value); (err == nil) != valid || (parseErr == nil) != valid {
			t.Errorf("%s: the schema says %v, the decoder %v", text, err, parseErr)
		}
	}
}

// FuzzParse checks that any bytes give a policy or an error with a file and a fix.
func FuzzParse(f *testing.F) {
	f.Add([]byte(StarterJSON))
	f.Add([]byte(StarterYAML))
	for _, mistake := range mistakes {
		f.Add([]byte("{" + mistake[0] + "}"))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, name := range []string{"policy.json", "policy.yaml"} {
			file, err := Parse(name, data)
			if problem, ok := errors.AsType[*policy.Error](err); (file == nil) != ok || ok && (problem.File != name || problem.Fix == "") {
				t.Errorf("%s: %v, %v", name, file, err)
			}
		}
	})
}

// Trust is kept as these words. One glob reads as it always has, and every part of a list counts.
func TestTrustSpellsOutPaths(t *testing.T) {
	for written, want := range map[string]string{
		`"./docs/"`:           `allow path "docs/**"`,
		`["docs/"]`:           `allow path "docs/**"`,
		`"!docs"`:             `allow path "!docs"`,
		`["a", "b/", "!b/c"]`: `allow path "a" or "b/**", but not "b/c"`,
		`["!docs"]`:           `allow path "**", but not "docs"`,
	} {
		rules := "rules: [{action: allow, match: {path: " + written + "}}]"
		file := mustParse(t, "policy.yaml", "signals: {always_ask: all}\n"+rules)
		if got := file.Loosening(); len(got) != 1 || got[0] != want {
			t.Errorf("%s is trusted as %q, want %q", written, got, want)
		}
	}
}
