package sql

import "gitvow/gate/argv"

// throwaway notes what a statement creates, and reports whether it only drops or empties what is not meant
// to last: something that the text has created, or whose name says so.
func (b *batch) throwaway(ts tokens) bool {
	switch first := ts.at(0); {
	case first.is("create"):
		b.noteCreated(ts)
	case first.is("drop") && ts.at(1).in(" table database "):
		names := ts[2:]
		if names.at(0).is("if") && names.at(1).is("exists") {
			names = names[2:]
		}
		if ts.at(1).is("database") {
			forced := len(names) == 5 && names.at(1).is("with") && names.at(3).is("force")
			single := len(names) == 1 || forced
			return single && argv.ThrowawayDatabase(names[0].text)
		}
		return b.throwawayTables(names)
	case first.is("truncate") && ts.at(1).is("table"), first.is("delete") && ts.at(1).is("from"):
		return b.throwawayTables(ts[2:])
	case first.is("truncate"):
		return b.throwawayTables(ts[1:])
	}
	return false
}

// noteCreated counts only temporary tables. Creating another fails if it is there, and clients carry on after that.
func (b *batch) noteCreated(ts tokens) {
	if !ts.at(1).in(" temp temporary ") || !ts.at(2).is("table") || !ts.at(3).isName() {
		return
	}
	if b.temporary == nil {
		b.temporary = map[string]bool{}
	}
	b.temporary[ts[3].text] = true
}

// throwawayTables reports whether tokens are a list of such tables, and nothing more.
func (b *batch) throwawayTables(list tokens) bool {
	for _, name := range list.split(",") {
		inTempSchema := len(name) == 3 && name[0].in(" temp pg_temp ") && name[1].is(".")
		isPlain := len(name) == 1 && name[0].isName()
		switch {
		case inTempSchema:
		case isPlain && b.temporary[name[0].text]:
			delete(b.temporary, name[0].text) // once it is dropped, the name means the table that it hid
		case isPlain && argv.ThrowawayTable(name[0].text):
		default:
			return false
		}
	}
	return true
}
