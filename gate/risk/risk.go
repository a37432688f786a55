// Package risk is the scale on which the analyzers report.
package risk

import (
	"fmt"
	"slices"
	"strings"
)

// Level is how much harm something can do. A greater Level is worse.
type Level int

// The levels, from harmless up.
const (
	Safe Level = iota
	Read
	Write
	Destructive
	Dangerous
)

// Names spells the levels, in order.
var Names = []string{"safe", "read", "write", "destructive", "dangerous"}

func (l Level) String() string { return Names[l] }

// MarshalText writes the level's name.
func (l Level) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads a level's name in any case.
func (l *Level) UnmarshalText(text []byte) error {
	index := slices.Index(Names, strings.ToLower(string(text)))
	if index < 0 {
		return fmt.Errorf("unknown risk %q; use %s", text, strings.Join(Names, ", "))
	}
	*l = Level(index)
	return nil
}

// Assessment is an analyzer's result: the worst part of its input, and why.
type Assessment struct {
	Level  Level  `json:"risk"`
	Reason string `json:"reason"`
	Part   string `json:"part,omitempty"` // the piece of input that decided
	// Unparsed means that some of the input could not be read. Level then
	// covers only the rest, and a policy takes its fallback.
	Unparsed bool `json:"unparsed,omitempty"`
}

// Worse returns the graver of two assessments, the first on a tie.
func Worse(a, b Assessment) Assessment {
	unparsed := a.Unparsed || b.Unparsed
	explainsTie := a.Reason == "" && b.Level == a.Level
	if b.Level > a.Level || explainsTie {
		a = b
	}
	a.Unparsed = unparsed
	return a
}
