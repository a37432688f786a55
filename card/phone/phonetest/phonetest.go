// Package phonetest is an ntfy server in miniature, and a phone that is subscribed to all of it.
package phonetest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"

	"gitvow/card/phone"
)

// Notification is a message as a phone gets it.
type Notification struct {
	Event      string   `json:"event"`
	Topic      string   `json:"topic"`
	SequenceID string   `json:"sequence_id"`
	Title      string   `json:"title"`
	Message    string   `json:"message"`
	Actions    []Action `json:"actions"`
	Time       int64    `json:"time"`
}

// Action is a button.
type Action struct {
	Label, URL, Method, Body string
	Headers                  map[string]string
}

// Buttons returns the labels, separated by "|".
func (n Notification) Buttons() string {
	var labels []string
	for _, action := range n.Actions {
		labels = append(labels, action.Label)
	}
	return strings.Join(labels, "|")
}

// Tap does what the app does when a button is pressed.
func (n Notification) Tap(label string) error {
	at := slices.IndexFunc(n.Actions, func(action Action) bool { return action.Label == label })
	if at < 0 {
		return fmt.Errorf("no button %q among %q", label, n.Buttons())
	}
	action := n.Actions[at]
	request, err := http.NewRequest(action.Method, action.URL, strings.NewReader(action.Body))
	if err != nil {
		return err
	}
	for name, value := range action.Headers {
		request.Header.Set(name, value)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server answered the button with %s", response.Status)
	}
	return nil
}

// Showing returns the notifications with buttons that a run of events leaves on a phone.
func Showing(events []Notification) []Notification {
	var showing []Notification
	for _, event := range events {
		showing = slices.DeleteFunc(showing, func(n Notification) bool { return n.SequenceID == event.SequenceID })
		if len(event.Actions) > 0 {
			showing = append(showing, event)
		}
	}
	return showing
}

// Server is the fake. Close it with Stop.
type Server struct {
	*httptest.Server

	mu      sync.Mutex
	events  []Notification
	fault   http.HandlerFunc
	stopped chan struct{}
}

// New starts a server on loopback.
func New() *Server {
	s := &Server{stopped: make(chan struct{})}
	s.Server = httptest.NewServer(s)
	return s
}

// Stop ends every subscription and the server.
func (s *Server) Stop() {
	close(s.stopped)
	s.Close()
}

// Break answers every later request with a handler instead, until it is given nil.
func (s *Server) Break(fault http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fault = fault
}

// Events returns all that has been published or withdrawn, on any topic.
func (s *Server) Events() []Notification {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.events)
}

// Await waits until the phone shows exactly count notifications, and returns them.
func (s *Server) Await(count int) ([]Notification, error) {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		showing := Showing(s.Events())
		if len(showing) == count {
			return showing, nil
		}
		if time.Now().After(deadline) {
			return nil, fmt.Errorf("the phone shows %d notifications, want %d: %+v", len(showing), count, showing)
		}
	}
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	fault := s.fault
	s.mu.Unlock()
	if fault != nil {
		fault(w, r)
		return
	}
	topic, rest, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	body, err := io.ReadAll(r.Body)
	event := Notification{Event: "message", Topic: topic, Time: time.Now().Unix()}
	switch {
	case r.Method == http.MethodGet:
		s.stream(w, r, topic)
		return
	case r.Method == http.MethodDelete:
		event.Event, event.SequenceID = "message_delete", rest
	case topic != "":
		event.Message = string(body)
	default:
		err = json.Unmarshal(body, &event)
	}
	if err != nil || len(event.Actions) > 3 || len(event.Message) > 4096 {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	s.mu.Lock()
	s.events = append(s.events, event)
	s.mu.Unlock()
	fmt.Fprintln(w, `{"id":"hwQ2YpKdmg"}`)
}

func (s *Server) stream(w http.ResponseWriter, r *http.Request, topic string) {
	fmt.Fprintln(w, `{"event":"open"}`)
	for sent := 0; ; {
		for _, event := range s.Events()[sent:] {
			sent++
			if event.Topic == topic && json.NewEncoder(w).Encode(event) != nil {
				return
			}
		}
		if r.URL.Query().Has("poll") || http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case <-r.Context().Done():
			return
		case <-s.stopped:
			return
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// Buttons returns the labels of a message that is yet to be sent, with "|" between them.
func Buttons(m phone.Message) string {
	var labels []string
	for _, button := range m.Buttons {
		labels = append(labels, button.Label)
	}
	return strings.Join(labels, "|")
}
