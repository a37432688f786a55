package plain

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

func FuzzEscapes(f *testing.F) {
	f.Add("a\x1b[2K\u009b\u202e\U000e0041\x7f\xff\r\nb\n\nc")
	f.Fuzz(func(t *testing.T, text string) {
		if line := Line(text); !utf8.ValidString(line) || strings.ContainsFunc(line, Hidden) {
			t.Errorf("Line gives %q", line)
		}
		if message := Text(text); strings.Count(message, "\n") != strings.Count(message, "\n    ") {
			t.Errorf("Text gives %q", message)
		}
		encoded, _ := json.Marshal(text)
		var want, got string
		_ = json.Unmarshal(encoded, &want)
		if escaped := JSON(encoded); json.Unmarshal(escaped, &got) != nil || got != want || strings.ContainsFunc(string(escaped), Hidden) {
			t.Errorf("JSON gives %q", escaped)
		}
	})
}

func TestAgo(t *testing.T) {
	for since, want := range map[time.Duration]string{
		-time.Hour: "just now", 59 * time.Second: "just now", time.Minute: "1 minute ago",
		47 * time.Hour: "47 hours ago", 20 * 24 * time.Hour: "20 days ago",
	} {
		if got := Ago(since); got != want {
			t.Errorf("Ago(%v) = %q, want %q", since, got, want)
		}
	}
}

func TestMentionsFindsEveryPiece(t *testing.T) {
	const line = `page.innerHTML = raw(é|safe)`
	for from := range len(line) {
		for to := from; to <= len(line); to++ {
			if !Mentions(line, "one", "two", "three", line[from:to]) {
				t.Errorf("%q is not found", line[from:to])
			}
		}
	}
	if Mentions(line, "one", "two", "pafe", "html", line+" ") {
		t.Error("what the line lacks is found")
	}
}
