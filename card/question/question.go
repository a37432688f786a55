// Package question is a multiple-choice question in terms that no client owns.
// It stands apart from package dialog so that the small hook can link it.
package question

// Question is one question in an agent's own dialog.
type Question struct {
	Header  string   `json:"header"`
	Text    string   `json:"text"` // unique among those asked together
	Options []Option `json:"options"`
	// About identifies the exact changes, or the call, that an answer is for. No client is given it.
	About []string `json:"about,omitempty"`
	// Share is set if the question shows only some of its change's signals. No client is given it either.
	Share Share `json:"share,omitzero"`
}

// Share is the signals From and up to, but not including, To among the Count that a change has.
type Share struct {
	Of    string `json:"of"` // identifies the change with its signals
	From  int    `json:"from"`
	To    int    `json:"to"`
	Count int    `json:"count"`
}

// Option is one answer on offer.
type Option struct {
	Label       string `json:"label"`
	Description string `json:"description"`
	Preview     string `json:"preview,omitempty"`
}

// Response is what the person did with one question. A skipped question has the zero Response.
type Response struct {
	Answer string // an option's label, or what they typed instead
	Note   string // typed beside the option, where the client allows it
}
