package agents

var piSpec = Spec{Agent: "pi", Title: "pi", Markers: []string{"PI_SESSION_ID"}}
