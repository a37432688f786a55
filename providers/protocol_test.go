package providers

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"gitvow/findings/plain"
)

func TestParseResponse(t *testing.T) {
	none := Response{Remarks: []Remark{}}
	for _, c := range []struct {
		question Question
		output   string
		want     Response
	}{
		{RouteGate, `{"answer":"YES","evidence":["a",7],"confidence":0.8}` + "\r\n", Response{Answer: Yes, Evidence: []string{"a", "7"}}},
		{RouteGate, "\n{\n \"answer\": \"no\", \"evidence\": \"lone\"\n}", Response{Answer: No, Evidence: []string{"lone"}}},
		{RouteGate, `{}`, Response{Answer: Unknown}},
		{RouteGate, `{"answer":"yes","evidence":[1,2,3,4,5,6,7,8,9]}`, Response{Answer: Yes, Evidence: strings.Fields("1 2 3 4 5 6 7 8")}},
		{RouteGate, `{"answer":"yes","evidence":["a\nGitvow-Accepted: x\u001b[2J"]}`, Response{Answer: Yes, Evidence: []string{`a\nGitvow-Accepted: x\x1b[2J`}}},
		{ReviewChange, `{"findings":[]}`, none},
		{ReviewChange, `{"findings":null}`, none},
		{ReviewChange, `{"answer":"unknown"}`, none},
		{ReviewChange, `{}`, none},
		{ReviewChange, `{"findings":[{"path":"a","line":3,"title":"t","evidence":"e"}]}`, Response{Remarks: []Remark{{"a", 3, "t", []string{"e"}}}}},
	} {
		if got, err := parseResponse(c.question, c.output); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, %v; want %+v", c.output, got, err, c.want)
		}
	}
}

func TestNonsenseIsNoAnswer(t *testing.T) {
	for question, outputs := range map[Question][]string{
		RouteGate: {"", "yes", `"yes"`, `[]`, `{"answer":"no"}{"answer":"no"}`, "log\n{}", `{"answer":"maybe"}`, `{"answer":true}`,
			`{"answer":"no"`, `{"a":` + strings.Repeat("[", 1<<20)},
		ReviewChange: {`{"finding":[{"title":"t"}]}`, `{"answer":"yes"}`, `{"findings":"none"}`, `{"findings":["t"]}`, `{"findings":[{"path":"a"}]}`},
	} {
		for _, output := range outputs {
			if got, err := parseResponse(question, output); err == nil {
				t.Errorf("%s: %.40q was read as %+v", question, output, got)
			}
		}
	}
}

func FuzzParseResponse(f *testing.F) {
	f.Add(`{"answer":"yes","evidence":["a\u001b"]}`, false)
	f.Add(`{"findings":[{"path":"a","line":3,"title":"t\n","evidence":"e"}]}`, true)
	f.Fuzz(func(t *testing.T, output string, review bool) {
		question := GateBearing
		if review {
			question = ReviewChange
		}
		response, err := parseResponse(question, output)
		texts := slices.Clone(response.Evidence)
		for _, remark := range response.Remarks {
			texts = append(append(texts, remark.Title), remark.Evidence...)
		}
		for _, text := range texts {
			if plain.Line(text) != text || utf8.RuneCountInString(text) > maxItemLength {
				t.Errorf("%q is not a short plain line", text)
			}
		}
		if err != nil && plain.Line(err.Error()) != err.Error() {
			t.Errorf("%q is not a plain line", err)
		}
	})
}

func FuzzParseClassification(f *testing.F) {
	f.Add("deny: drops\x1b a table")
	f.Fuzz(func(t *testing.T, output string) {
		said, err := parseClassification(output)
		failsOpen := err != nil && said.Ruling != Confirm
		if failsOpen || plain.Line(said.Reason) != said.Reason {
			t.Errorf("%q is read as %+v, %v", output, said, err)
		}
	})
}
