package providers

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"gitvow/findings"
	"gitvow/findings/plain"

	"github.com/tidwall/gjson"
)

// Protocol is the version of the requests that gitvow sends.
const Protocol = 1

// Request is what a provider reads on its standard input.
type Request struct {
	Protocol int      `json:"protocol"`
	Question Question `json:"question"`
	Subject  string   `json:"subject"`
	Repo     string   `json:"repo"`
	Path     string   `json:"path"`
	Tool     string   `json:"tool_name"`
	Copies
	Changes []ChangedFile `json:"changes,omitempty"` // ReviewChange only
}

// String returns the request as it is sent, less the final newline.
func (r Request) String() string {
	line, _ := plain.Encode(r) // strings and numbers always encode
	return string(line)
}

// Copies names files that hold the two sides of a change. The working copy is
// neither: an edit has not reached it yet, and a commit may take only part of it.
// A side that is absent or larger than MaxFileSize has no copy.
type Copies struct {
	File    string `json:"file,omitempty"`
	OldFile string `json:"old_file,omitempty"`
}

// ChangedFile is one path of a commit.
type ChangedFile struct {
	Path   string `json:"path"`
	Status Status `json:"status"`
	Copies
	Diff string `json:"diff"`
}

// Status is what a commit does to a path.
type Status string

// The statuses. A rename is a deletion and an addition.
const (
	Added    Status = "added"
	Modified Status = "modified"
	Deleted  Status = "deleted"
)

// Answer is a provider's reply to any question but ReviewChange.
type Answer string

// The answers. Only Yes raises a finding.
const (
	Yes     Answer = "yes"
	No      Answer = "no"
	Unknown Answer = "unknown"
)

// Response is what a provider prints.
type Response struct {
	Answer   Answer   `json:"answer,omitempty"`
	Evidence []string `json:"evidence,omitempty"`
	Remarks  []Remark `json:"findings,omitzero"` // ReviewChange only
}

// Remark is one finding as a provider words it.
type Remark struct {
	Path     string   `json:"path,omitempty"`
	Line     int      `json:"line,omitempty"`
	Title    string   `json:"title"`
	Evidence []string `json:"evidence,omitempty"`
}

// parseResponse reads a provider's output. Its errors continue a sentence that starts with the provider.
func parseResponse(question Question, output string) (Response, error) {
	if strings.TrimSpace(output) == "" {
		return Response{}, errors.New("printed nothing instead of a JSON object")
	}
	object := gjson.Parse(output)
	// encoding/json bounds the depth of nesting, which gjson's own check does not.
	invalid := json.Unmarshal([]byte(output), new(json.RawMessage))
	if !object.IsObject() {
		return Response{}, fmt.Errorf("printed something other than one JSON object: %s", excerpt(output))
	}
	if invalid != nil { // the excerpt may well look right, with the fault past its end or in its white space
		return Response{}, fmt.Errorf("printed something other than one JSON object (%s): %s",
			excerpt(invalid.Error()), excerpt(output))
	}
	answer, err := parseAnswer(object.Get("answer"))
	if err != nil {
		return Response{}, err
	}
	if question == ReviewChange {
		return parseReview(object, answer)
	}
	return Response{Answer: answer, Evidence: parseEvidence(object.Get("evidence"))}, nil
}

func parseAnswer(field gjson.Result) (Answer, error) {
	if !field.Exists() {
		return Unknown, nil
	}
	switch answer := Answer(strings.ToLower(field.Str)); answer {
	case Yes, No, Unknown:
		return answer, nil
	}
	return "", fmt.Errorf(`answered %s instead of "yes", "no" or "unknown"`, excerpt(field.Raw))
}

func parseReview(object gjson.Result, answer Answer) (Response, error) {
	list := object.Get("findings")
	meansNone := list.Exists() || object.Get("answer").Exists() || len(object.Map()) == 0
	// A misspelt "findings" must not read as a clean review.
	saysNothing := list.Type == gjson.Null && answer != Yes && meansNone
	if !list.IsArray() && !saysNothing {
		return Response{}, fmt.Errorf(`printed no "findings" array: %s`, excerpt(object.Raw))
	}
	response := Response{Remarks: []Remark{}}
	for _, item := range list.Array() {
		title := excerpt(item.Get("title").Str)
		if title == "" {
			return Response{}, fmt.Errorf(`printed a finding without a "title": %s`, excerpt(item.Raw))
		}
		response.Remarks = append(response.Remarks, Remark{
			Path:     item.Get("path").Str,
			Line:     max(0, int(item.Get("line").Int())),
			Title:    title,
			Evidence: parseEvidence(item.Get("evidence")),
		})
	}
	return response, nil
}

// parseEvidence takes a list, or a lone value as a list of one.
func parseEvidence(field gjson.Result) []string {
	var evidence []string
	for _, item := range field.Array() {
		if len(evidence) == findings.MaxEvidence {
			break
		}
		if text := excerpt(item.String()); text != "" {
			evidence = append(evidence, text)
		}
	}
	return evidence
}
