package providers

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"gitvow/findings/plain"
)

const classifierTimeout = 30 * time.Second

// Ruling is what the classifier wants done with a call.
type Ruling int

// The rulings. The zero Ruling confirms, so that no mistake lets a call through.
const (
	Confirm Ruling = iota
	Allow          // no objection, which is not a grant
	Deny
)

// Classification is the classifier's answer.
type Classification struct {
	Ruling Ruling
	Reason string // one line that starts with "classifier"
}

// Classify asks the classifier, run in dir, about one tool call. The
// Classification is always the one to act on: with an error, which is a Failure,
// it confirms and gives the error as its reason.
func Classify(ctx context.Context, command []string, dir, tool, inputJSON string) (Classification, error) {
	line, err := plain.Encode(struct {
		Tool  string          `json:"tool_name"`
		Input json.RawMessage `json:"tool_input"`
	}{tool, json.RawMessage(cmp.Or(inputJSON, "{}"))})
	if err != nil {
		return unclassified(outcome{err: fmt.Errorf("could not be given the call: %w", err)})
	}
	ctx, release := interruptible(ctx)
	defer release()
	result := process{command, dir, string(line) + "\n", classifierTimeout}.run(ctx, func(stdout string) error {
		_, err := parseClassification(stdout)
		return err
	})
	// A classifier may exit non-zero in order to deny.
	if said, _ := parseClassification(result.stdout); result.err == nil || said.Ruling == Deny {
		return said, nil
	}
	return unclassified(result)
}

func unclassified(result outcome) (Classification, error) {
	failure := Failure{Reason: "classifier " + result.err.Error(), Stderr: stderrLines(result.stderr)}
	return Classification{Ruling: Confirm, Reason: failure.Error()}, failure
}

func parseClassification(output string) (Classification, error) {
	output = strings.TrimSpace(output)
	if output == "" {
		return Classification{}, errors.New("printed nothing instead of ALLOW, CONFIRM or DENY")
	}
	word := output[:strings.IndexFunc(output+" ", unicode.IsSpace)]
	said := Classification{Reason: "classifier: " + cmp.Or(excerpt(output[len(word):]), "no reason given")}
	switch strings.ToUpper(strings.TrimRight(word, ":,.")) {
	case "ALLOW":
		said.Ruling = Allow
	case "CONFIRM":
		said.Ruling = Confirm
	case "DENY":
		said.Ruling = Deny
	default:
		return Classification{}, fmt.Errorf("printed something other than ALLOW, CONFIRM or DENY: %s", excerpt(output))
	}
	return said, nil
}
