// Package shipped holds the providers that come with gitvow. They speak the
// protocol like any other and run as processes, so they have no privilege that
// a team's own provider lacks.
package shipped

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gitvow/providers"
)

// Answerer is a provider's whole logic.
type Answerer func(providers.Request) (providers.Response, error)

// Serve answers the one request on in.
func Serve(in io.Reader, out io.Writer, answer Answerer) error {
	var request providers.Request
	if err := json.NewDecoder(in).Decode(&request); err != nil {
		return fmt.Errorf("reading a provider request from standard input: %w", err)
	}
	if request.Protocol != providers.Protocol {
		return errors.New(`the request does not say "protocol": 1`)
	}
	response, err := answer(request)
	if err != nil {
		return err
	}
	return json.NewEncoder(out).Encode(response)
}

// readSides returns the text before and after a change. A side without a copy is empty.
func readSides(copies providers.Copies) (before, after string, err error) {
	before, oldErr := readText(copies.OldFile)
	after, err = readText(copies.File)
	return before, after, errors.Join(oldErr, err)
}

func readText(file string) (string, error) {
	if file == "" {
		return "", nil
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return string(text), err
}
