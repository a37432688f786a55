package commit

import (
	"cmp"
	"slices"
	"strings"

	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/findings/trailer"
)

// stamp says what a commit's trailers must be.
type stamp struct {
	Sessions []string `json:"sessions,omitempty"`
	// Agent is the client of the first session. It is written only beside a decision, where a report will want it.
	Agent string `json:"agent,omitempty"`
	// OnlySessions removes any other session from the message, because an agent wrote it.
	OnlySessions bool              `json:"only_sessions,omitempty"`
	Answers      []findings.Answer `json:"answers,omitempty"`
	// Quoted holds other decisions, which may stay in the message because the store or history backs them.
	Quoted []findings.Answer `json:"quoted,omitempty"`
	// Void holds the findings about which the message may say nothing but Answers.
	Void []string `json:"void,omitempty"`
}

// unknown returns the decisions in m that the stamp neither holds nor rules out.
func (s stamp) unknown(m trailer.Message) []findings.Answer {
	void, known := lists.SetOf(s.Void), spellings(slices.Concat(s.Answers, s.Quoted))
	return lists.Where(answersIn(m), func(a findings.Answer) bool { return !void[a.Finding] && !known[spelling(a)] })
}

// on returns m with the stamp's trailers, and without any decision that the stamp does not hold.
func (s stamp) on(m trailer.Message) trailer.Message {
	void, backed := lists.SetOf(s.Void), spellings(s.Quoted)
	quoted := lists.Where(answersIn(m), func(a findings.Answer) bool { return !void[a.Finding] && backed[spelling(a)] })
	sessions, agent := s.Sessions, s.Agent
	if !s.OnlySessions {
		sessions, agent = slices.Concat(sessions, m.Sessions()), cmp.Or(agent, m.Agent())
	}
	var out []string
	for _, session := range sessions {
		if line := trailer.Session(session); !slices.Contains(out, line) {
			out = append(out, line)
		}
	}
	answers := distinct(slices.Concat(quoted, s.Answers))
	if agent != "" && len(answers) > 0 {
		out = append(out, trailer.Agent(agent))
	}
	for _, answer := range answers {
		out = append(out, lines(answer)...)
	}
	return m.With(out)
}

func answersIn(m trailer.Message) []findings.Answer {
	var answers []findings.Answer
	for _, entry := range m.Entries() {
		answers = append(answers, entry.Answer())
	}
	return answers
}

// sealed is false for a decision read from a message that has no seal for it. Such a one is never given a seal.
func sealed(answer findings.Answer) bool { return answer.Via != "" }

func lines(answer findings.Answer) []string {
	if sealed(answer) {
		return trailer.Lines(answer)
	}
	return trailer.DecisionLines(answer.Decision)
}

// spelling is an answer's trailers, to the letter.
func spelling(answer findings.Answer) string { return strings.Join(lines(answer), "\n") }

// identity is the same for an answer in the store and for its trailers read back, which may say more.
func identity(answer findings.Answer) string {
	answer.Seen, answer.Reworks = findings.Seen{}, ""
	return spelling(answer)
}

func identities(answers []findings.Answer) lists.Set { return lists.SetBy(answers, identity) }

func spellings(answers []findings.Answer) lists.Set { return lists.SetBy(answers, spelling) }

// findingsOf returns the texts of the findings that some answers are to.
func findingsOf(answers []findings.Answer) lists.Set {
	return lists.SetBy(answers, func(a findings.Answer) string { return a.Finding })
}

// answered is false for a record that nobody answered: an open or an observed finding.
func answered(answer findings.Answer) bool { return trailer.Answered(answer.Choice) }

func distinct(answers []findings.Answer) []findings.Answer { return lists.Distinct(answers, identity) }

func byFinding(answers []findings.Answer) map[string][]findings.Answer {
	grouped := map[string][]findings.Answer{}
	for _, answer := range answers {
		grouped[answer.Finding] = append(grouped[answer.Finding], answer)
	}
	return grouped
}
