package signals

import (
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/sql"
)

// migrationOfLiquibase reads a change log in XML, YAML or JSON.
func migrationOfLiquibase(v *version) (script migrationScript, known bool) {
	d := v.document()
	if named(v.path, "*.xml") {
		d = v.documentAs(liquibaseFromXML)
	}
	log := d.root().get("databaseChangeLog")
	if log == nil {
		return script, false
	}
	script.units = map[string]fact{}
	for _, entry := range liquibaseElements(log) {
		if entry.key != "changeSet" {
			script.addLiquibase(entry)
			continue
		}
		first := len(script.whole)
		for _, part := range liquibaseElements(entry) {
			script.addLiquibase(part)
		}
		script.units[entry.text("id")] = fact{joinFacts(script.whole[first:]), entry.line}
	}
	return script, true
}

// liquibaseElements returns what an element holds. YAML and JSON wrap each in a list entry, and changes in a list.
func liquibaseElements(n *docNode) []*docNode {
	var elements []*docNode
	for _, child := range n.children {
		if child.key == "" || child.key == "changes" {
			elements = append(elements, liquibaseElements(child)...)
		} else {
			elements = append(elements, child)
		}
	}
	return elements
}

func (s *migrationScript) addLiquibase(n *docNode) {
	const aside argv.Names = "rollback comment author id validCheckSum schemaLocation xmlns xsi ext pro"
	const adding argv.Names = "include includeAll property preConditions insert loadData context labels dbms " +
		"runInTransaction logicalFilePath objectQuotingStrategy failOnError"
	if aside.Has(n.key) {
		return
	}
	form, source := "", n.key
	for _, setting := range n.settings(n.key) {
		form += setting.String() + "\n"
		if setting.node != n && setting.node.parent == n {
			source += " " + setting.node.key + "=" + setting.value
		}
	}
	s.whole = append(s.whole, fact{form, n.line})
	step := sql.Step{Effect: migrationCallEffect(migrationCallName(n.key)), Source: source, Form: form, Line: n.line}
	if adding.Has(n.key) {
		step.Effect = sql.Adds
	}
	if n.key != "sql" {
		s.steps = append(s.steps, step)
		return
	}
	if inner := n.get("sql"); inner != nil {
		n = inner
	}
	for _, step := range sql.Migration(n.value) {
		step.Line += n.textLine - 1
		s.steps = append(s.steps, step)
	}
}

// liquibaseFromXML gives an element's whole text as a child of its own name.
func liquibaseFromXML(text string) ([]*docNode, bool) {
	top, parsed := docElements(docXMLDecoder(text), func(element *docNode, text string, line int) {
		if own := element.get(element.key); own != nil {
			own.value += text
		} else if strings.TrimSpace(text) != "" {
			element.adopt(&docNode{key: element.key, value: text, line: line, textLine: line})
		}
	})
	return []*docNode{top}, parsed
}
