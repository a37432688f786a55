package commit

import (
	"os"

	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/findings/plain"
)

// A pre-commit hook or a clean filter can change a file after it was answered, and so bring it back on every try.

// rewriter returns the pre-commit hook if it has changed a file that was already answered.
func (t *try) rewriter(it item) (string, bool) {
	letThrough := func(a findings.Answer) bool { return !it.stoppedBy(a, strict(t.policy)) }
	rounds := len(lists.Where(it.outdated(), letThrough))
	if rounds == 0 {
		return "", false
	}
	// The file's time shows it at once. Otherwise it takes a second round to suspect the hook.
	info, err := os.Lstat(t.Repo.Abs(it.Finding.Path))
	during := err == nil && !t.Git.Started.IsZero() && info.ModTime().After(t.Git.Started)
	suspected := rounds >= 2 && t.Git.Started.IsZero()
	if !during && !suspected {
		return "", false
	}
	hook := t.preCommitHook()
	return hook, hook != ""
}

func (t *try) formatterAdvice() string {
	var files []string
	var hook string
	for _, it := range t.unsettled() {
		if name, rewrote := t.rewriter(it); rewrote {
			files, hook = append(files, plain.Line(it.Finding.Path)), name
		}
	}
	if len(files) == 0 {
		return ""
	}
	return "The pre-commit hook (" + plain.Line(hook) + ") rewrote what had been answered:\n" + list(files) +
		"If it does that on every try, no answer can hold. The way out: once this card is answered,\n" +
		"commit with --no-verify, which skips that hook but not gitvow. Or the person commits in\n" +
		"their own terminal, where the card comes after the hook.\n"
}

// unstableFilter returns the clean filter, if any, that has given an answered file a new content although nobody
// has touched it.
func (t *try) unstableFilter(it item) string {
	path := it.Finding.Path
	info, err := os.Lstat(t.Repo.Abs(path))
	if err != nil {
		return ""
	}
	rounds := len(lists.Where(it.outdated(), func(a findings.Answer) bool { return a.At.After(info.ModTime()) }))
	if rounds == 0 {
		return ""
	}
	filter := t.Repo.CleanFilter(path)
	if filter == "" {
		return ""
	}
	// One that writes the time may give the same twice running. It takes a second round to suspect that.
	if rounds >= 2 || t.Repo.AddsUnstably(path) {
		return filter
	}
	return ""
}

func (t *try) filterAdvice() string {
	var files []string
	for _, it := range t.unsettled() {
		if filter := t.unstableFilter(it); filter != "" {
			files = append(files, plain.Line(it.Finding.Path+" (filter="+filter+")"))
		}
	}
	if len(files) == 0 {
		return ""
	}
	return "A clean filter gives these another content each time that git adds them, so no answer can hold:\n" +
		list(files) + "The way out: run 'git add' on them once, and from then on commit without -a or paths.\n" +
		"That asks one more time.\n"
}
