package signals

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// agentOwnHooks is where the commands of a skill's hooks are gathered. No client has such a key.
const agentOwnHooks = "hooks:commands"

// agentFormatOf returns the parser of a skill, a command, a subagent or a file of rules, or nil for any other file.
func agentFormatOf(file string) func(string) ([]*docNode, bool) {
	isPrompt := named(file, "*.md") && inFolder(file, ".claude .github") && inFolder(file, "commands agents")
	switch {
	case isPrompt, named(file, "skill.md"):
		return agentFromFrontMatter
	case named(file, "*.rules") && strings.Contains(file, ".codex/rules/"):
		return agentFromStarlark
	case named(file, "*.toml") && strings.Contains(file, ".gemini/policies/"):
		return docFromTOML
	}
	return nil
}

func agentDocument(v *version) *document {
	if parse := agentFormatOf(v.path); parse != nil {
		return v.documentAs(parse)
	}
	return v.document()
}

// agentTool matches one in a list that commas or spaces divide, such as Bash(git add:*).
var agentTool = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w*-]+(?:\([^)]*\))?`) })

// agentFromFrontMatter reads the keys that grant something. The others are often no valid YAML, which clients forgive.
func agentFromFrontMatter(text string) ([]*docNode, bool) {
	const granting argv.Names = "allowed-tools permissionMode mcpServers mcp-servers hooks"
	rest, opens := strings.CutPrefix(text, "---\n")
	matter, _, closes := strings.Cut(rest, "\n---")
	if !opens || !closes {
		return nil, true
	}
	kept, keeps := []string{""}, false
	for l := range strings.SplitSeq(matter, "\n") {
		key, value, _ := strings.Cut(l, ":")
		if key != "" && !strings.ContainsAny(key[:1], " -#") {
			keeps = granting.Has(key)
		}
		if key == "allowed-tools" && strings.TrimSpace(value) != "" && !strings.ContainsAny(value, "[>|\"'") {
			l = key + `: "` + strings.ReplaceAll(value, `\`, `\\`) + `"`
		}
		if !keeps {
			l = ""
		}
		kept = append(kept, l)
	}
	roots, parsed := docFromYAML(strings.Join(kept, "\n"))
	for _, root := range roots {
		agentListTools(root.get("allowed-tools"))
		commands := &docNode{kind: docList, key: agentOwnHooks}
		for n := range root.get("hooks").walk() {
			if n.key == "command" {
				commands.adopt(&docNode{value: n.value, line: n.line})
			}
		}
		root.adopt(commands)
	}
	return roots, parsed
}

// agentListTools makes a list of the tools that can change something or reach outside.
func agentListTools(tools *docNode) {
	const harmless argv.Names = "Read* Grep* Glob* LS Todo* Task* Agent* Skill* AskUserQuestion WebSearch"
	if tools == nil {
		return
	}
	entries := slices.Clone(tools.entries())
	tools.kind, tools.children = docList, nil
	for _, entry := range entries {
		for _, tool := range agentTool().FindAllString(entry.value, -1) {
			if !harmless.Has(tool) {
				tools.adopt(&docNode{value: tool, line: entry.line})
			}
		}
	}
}

// agentFromStarlark reads the pattern and the decision of each of Codex's rules.
func agentFromStarlark(text string) ([]*docNode, bool) {
	root := &docNode{kind: docMap}
	list := root.adopt(&docNode{kind: docList, key: "prefix_rule"})
	var rule *docNode
	key, tokens := "", code.Tokenize(code.Python, text)
	for at, token := range tokens {
		switch {
		case token.Text == "prefix_rule":
			rule, key = list.adopt(&docNode{kind: docMap, line: token.Line()}), "pattern"
		case tokens.Text(at+1) == "=":
			key = token.Text
		case token.Kind == code.String && rule != nil:
			rule.adopt(&docNode{key: key, value: token.Value()})
		}
	}
	return []*docNode{root}, true
}
