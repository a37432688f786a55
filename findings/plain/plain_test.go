package plain

import (
	"encoding/json"
	"strings"
	"testing"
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
