package agents

var cursorSpec = Spec{
	Agent: "cursor", Title: "Cursor", Markers: []string{"CURSOR_AGENT"},
	Accounts: []string{"cursoragent@cursor.com", "cursor[bot]"}, Names: []string{"cursor agent*"},
}
