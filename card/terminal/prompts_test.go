package terminal

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"gitvow/card"
	"gitvow/card/internal/cardtest"
)

func askWithInput(t *testing.T, c card.Card, diffs card.Diffs, input string) (answered card.Card, output string, err error) {
	t.Setenv("NO_COLOR", "1")
	var out strings.Builder
	c, err = Ask(t.Context(), c, diffs, Options{In: strings.NewReader(input), Out: &out})
	return c, out.String(), err
}

func TestPrompts(t *testing.T) {
	const open = "unanswered"
	for name, test := range map[string]struct {
		input string
		want  []string
		err   error
	}{
		"each answer":          {"4\n\nnot mine\n5\neu\nfine\n3\n\n1\n", []string{"referred to @security: not mine", "accepted for eu: fine", "declined"}, nil},
		"accept the rest":      {"6\r\n1\r\n", []string{"accepted", "accepted", "accepted"}, nil},
		"a whole rule":         {"2\n7\n3\nno\n1\n", []string{"accepted", "declined: no", "declined: no"}, nil},
		"change an answer":     {"6\n2\n2\n1\nredo\n1\n", []string{"accepted", "sent back: redo", "accepted"}, nil},
		"leave":                {"6\n3\n", []string{"accepted", "accepted", "accepted"}, ErrAborted},
		"no input":             {"", []string{open, open, open}, ErrAborted},
		"stray lines":          {"\n\nyes\n0\n99", []string{open, open, open}, ErrAborted},
		"an unfinished line":   {"2\n2", []string{"accepted", open, open}, ErrAborted},
		"the end in a blank":   {"5\neu\n", []string{open, open, open}, ErrAborted},
		"a line without limit": {strings.Repeat("9", 100_000) + "\n2\n", []string{open, open, open}, ErrAborted},
	} {
		c, output, err := askWithInput(t, cardtest.Card(3), diffs, test.input)
		if !errors.Is(err, test.err) || !slices.Equal(replies(c), test.want) {
			t.Errorf("%s: got %q, %v after:\n%s", name, replies(c), err, output)
		}
	}
}

func TestPromptsReadOutTheFactsTheDiffAndTheTrailers(t *testing.T) {
	_, output, _ := askWithInput(t, cardtest.Card(1), cardtest.Diffs("", strings.Repeat("x\n", 60)+"last\n"), "6\n2\n1\n")
	for _, want := range []string{
		"Finding 1 of 1: edit auth/authz.go", "Evidence: guards POST /refunds", "Earlier: accepted 3 times", "Owner: @security",
		"Show the rest of the diff (22 lines)", "+last", "Gitvow-Accepted: edit auth/authz.go by ana", "✓ edit auth/authz.go",
	} {
		if !strings.Contains(output, want) {
			t.Errorf("no %q in:\n%s", want, output)
		}
	}
}

func TestPromptsKeepHostileTextText(t *testing.T) {
	_, output, _ := askWithInput(t, cardtest.Hostile(), cardtest.Diffs("", cardtest.Attack), "4\n\n\n2\n")
	cardtest.CheckHarmless(t, output)
}
