package signals

import (
	"encoding/xml"
	"errors"
	"io"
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
		unit := fact{line: entry.line}
		for _, part := range script.whole[first:] {
			unit.text += part.text + "\n"
		}
		script.units[entry.text("id")] = unit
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
	const aside argv.Names = "rollback comment author id schemaLocation xmlns xsi ext pro"
	const adding argv.Names = "include includeAll property preConditions insert loadData context labels dbms " +
		"runInTransaction logicalFilePath objectQuotingStrategy"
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

// liquibaseFromXML gives an element's attributes as its first children, and its text under its own name.
func liquibaseFromXML(text string) ([]*docNode, bool) {
	root := &docNode{kind: docMap}
	decoder, open, depth := xml.NewDecoder(strings.NewReader(text)), root, 0
	for depth <= docDeepest {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if err != nil {
			return []*docNode{root}, errors.Is(err, io.EOF)
		}
		switch token := token.(type) {
		case xml.StartElement:
			open = open.adopt(&docNode{kind: docMap, key: token.Name.Local, line: line})
			depth++
			for _, attribute := range token.Attr {
				open.adopt(&docNode{key: attribute.Name.Local, value: attribute.Value, line: line})
			}
		case xml.EndElement:
			open = open.parent
			depth--
		case xml.CharData:
			if own := open.get(open.key); own != nil {
				own.value += string(token)
			} else if strings.TrimSpace(string(token)) != "" {
				open.adopt(&docNode{key: open.key, value: string(token), line: line, textLine: line})
			}
		}
	}
	return nil, false
}
