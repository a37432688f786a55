// Package findings holds what a person is asked about, what they answer, and
// the store in .git/gitvow that keeps both until a commit records them.
package findings

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"gitvow/findings/plain"
)

// Kind says what raised a finding.
type Kind string

// The kinds of finding.
const (
	KindEdit         Kind = "edit"          // a path rule matched
	KindGateFile     Kind = "gate-file"     // a provider says that the file bears on authorization
	KindRoute        Kind = "route"         // a provider objects to a new route
	KindRouteRemoval Kind = "route-removal" // a provider says that a removed route has callers
	KindReview       Kind = "review"        // a provider reviewed the whole change
	KindCommand      Kind = "command"       // a command that has already run
	KindUnchecked    Kind = "unchecked"     // a provider did not run, failed or ran out of time
)

// Finding is one thing that a person should know before a commit lands.
type Finding struct {
	// Text is the finding's identity and its wording in a trailer: equal texts
	// are one finding. It is one line, and never holds ": " or " by ".
	Text    string `json:"finding"`
	Kind    Kind   `json:"kind"`
	Subject string `json:"subject"`        // the path, route, title or program
	Path    string `json:"path,omitempty"` // repository-relative; empty when no one file is concerned
	Line    int    `json:"line,omitempty"`

	Rule     string   `json:"rule"` // the rule or provider that raised it
	Reason   string   `json:"reason"`
	Evidence []string `json:"evidence,omitempty"`
	Signals  []Signal `json:"signals,omitempty"` // worst first
	// Unnamed adds up all that changed in a sensitive place and is not harmless. Harmless changes add nothing,
	// and those of several commits add up to that of their squash. It is not stored.
	Unnamed Digest `json:"-"`
	// Whole says that a path rule or a provider asks about the whole change, whatever it does. It is not stored.
	Whole bool `json:"-"`
	// Secret says that a signal's Key stands for a secret, so that no hash of it may be published. It is not stored.
	Secret  bool `json:"-"`
	Observe bool `json:"observe,omitempty"` // recorded in the commit, but nobody is asked

	Session string    `json:"session,omitempty"` // the agent session that raised it, if one did
	Raised  time.Time `json:"raised,omitzero"`
	// Subagent says that one raised it, whose work can outlast the session's turn.
	Subagent bool `json:"subagent,omitempty"`
}

// ByContent reports whether a freshly derived finding asks only about its signals and unnamed changes.
func (f Finding) ByContent() bool {
	says := len(f.Signals) > 0 || f.Unnamed != 0
	return says && !f.Whole
}

// Edit is the finding that a flagged file has changed.
func Edit(path string) Finding {
	return Finding{Text: Escape("edit " + path), Kind: KindEdit, Subject: path, Path: path}
}

// Route is the finding that a file gains a route.
func Route(route, path string) Finding {
	return Finding{Text: Escape("route " + route + " in " + path), Kind: KindRoute, Subject: route, Path: path}
}

// RouteRemoval is the finding that a file loses a route.
func RouteRemoval(route, path string) Finding {
	return Finding{
		Text: Escape("remove route " + route + " from " + path), Kind: KindRouteRemoval, Subject: route, Path: path,
	}
}

// Review is a provider's own finding about a change. The path may be empty.
func Review(title, path string) Finding {
	text := "review " + plain.Clip(title, 120)
	if path != "" {
		text += " in " + path
	}
	return Finding{Text: Escape(text), Kind: KindReview, Subject: title, Path: path}
}

// Command is the finding that a program ran, for a rule's reason, against a
// target that may be empty. The caller has removed secrets from all three.
func Command(program, reason, target string) Finding {
	text := program + " (" + reason + ")"
	if target != "" {
		text += " @ " + target
	}
	return Finding{Text: Escape("run " + plain.Clip(text, 160)), Kind: KindCommand, Subject: program, Reason: reason}
}

// Unchecked is the finding that a check, such as "provider routes", gave no answer.
func Unchecked(check string) Finding {
	return Finding{Text: Escape("skip " + check), Kind: KindUnchecked, Subject: check}
}

// Escape percent-encodes whatever would make text ambiguous in a trailer, where
// ": ", " by ", " scope=" and " to=" end a finding and white space may be refolded.
// Different texts stay different, and escaping is not idempotent.
func Escape(text string) string {
	var out strings.Builder
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		if ambiguous(r, size, i == 0, text[i+size:]) {
			for _, b := range []byte(text[i : i+size]) {
				fmt.Fprintf(&out, "%%%02X", b)
			}
		} else {
			out.WriteString(text[i : i+size])
		}
		i += size
	}
	return out.String()
}

// ambiguous reports whether a character, followed by rest, must be encoded.
func ambiguous(r rune, size int, first bool, rest string) bool {
	switch r {
	case '%':
		return true
	case ':':
		return rest == "" || rest[0] == ' '
	case ' ':
		return first || rest == "" || rest[0] == ' ' || endsFinding(rest)
	case utf8.RuneError:
		return size == 1
	}
	return plain.Hidden(r) || unicode.IsSpace(r)
}

func endsFinding(rest string) bool {
	return rest == "by" || strings.HasPrefix(rest, "by ") || strings.HasPrefix(rest, "scope=") ||
		strings.HasPrefix(rest, "to=")
}
