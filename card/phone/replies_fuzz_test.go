package phone

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
)

// Anyone who knows the reply topic can post to it. Without the key, nothing there is an answer.
func FuzzReplies(f *testing.F) {
	f.Add("{\"event\":\"open\"}\n{\"event\":\"message\",\"time\":1788343200,\"message\":\" T1 \"}\n", "Wed, 02 Sep 2026 10:00:00 GMT")
	p, tickets := Phone{Key: "key"}, []Ticket{{ID: "T1", Answers: []Answer{AllowOnce}, Until: time.Now().Add(time.Hour)}}
	f.Fuzz(func(t *testing.T, stream, date string) {
		for r := range replies(&http.Response{Header: http.Header{"Date": {date}}, Body: io.NopCloser(strings.NewReader(stream))}) {
			if _, answered := p.tap(r, tickets); answered || r.at.After(time.Now()) {
				t.Errorf("got %+v, answered %v", r, answered)
			}
		}
	})
}
