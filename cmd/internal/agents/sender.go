package agents

// read decodes a payload as that of the client which sent it. Clients run one another's hook
// files, so s only says whose file has started the hook.
func (s *Spec) read(name string, fields object, getenv func(string) string) (event Event, err error) {
	switch {
	case s.Setup.Script != nil: // no other client runs it
		return s.decode(name, fields, getenv)
	case sentByCursor(fields):
		return s.readGuest(&cursorSpec, fields, getenv)
	case sentByVSCode(fields):
		return s.readGuest(&vscodeSpec, fields, getenv)
	case s == &claudeSpec && sentByCopilot(fields, getenv):
		event, err = decodeCopilotAsClaude(name, fields)
	default:
		event, err = s.decode(name, fields, getenv)
	}
	if brokenInput := err != nil && event.Call.Tool != ""; brokenInput {
		return event, err
	}
	if guess, is := s.readStranger(name, fields, event, getenv); is {
		return guess, nil
	}
	return event, err
}

// readGuest decodes the payload of a client that shows who it is, whichever file it runs.
func (s *Spec) readGuest(guest *Spec, fields object, getenv func(string) string) (Event, error) {
	event, err := guest.decode("", fields, getenv)
	event.Format = string(s.Agent)
	return event, err
}

// Encode returns the output that makes the event's sender carry out a reply.
func (s *Spec) Encode(event Event, reply Reply) Output {
	switch agent := event.Call.Agent; {
	case event.StrangerTo != nil:
		return encodeForStranger(event, reply)
	case agent != "" && agent != s.Agent:
		return Of(agent).Protocol.Encode(event, reply)
	}
	return s.Protocol.Encode(event, reply)
}
