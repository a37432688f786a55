package signals

import (
	"path"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// ignoreLists keep files out of the repository, an image, a package or an agent's sight.
const ignoreLists argv.Names = ".gitignore .dockerignore .npmignore .cursorignore .geminiignore"

// readIgnoreList names the files of secrets that a list no longer keeps out.
func readIgnoreList(f *file) (found []signal) {
	const secretFiles argv.Names = ".env* *.pem *.key *.p12 *.tfstate"
	const templates argv.Names = "*example* *sample* *template* *.dist *.test *.development *.defaults *.ci " +
		".envrc*"
	holdsSecrets := func(pattern string) bool {
		return secretFiles.Has(path.Base(pattern)) && !templates.Has(path.Base(pattern)) && !isTest(pattern)
	}
	if !f.old.exists || !f.new.exists {
		return nil
	}
	kept := linesOf(f.new.text(), 1)
	for _, lost := range code.Without(f.removed(), kept, func(l line) string { return l.text }) {
		covers := func(l line) bool {
			matches, _ := path.Match(path.Base(l.text), path.Base(lost.text))
			return matches && !strings.HasPrefix(l.text, "!")
		}
		isPattern := !strings.ContainsAny(lost.text[:1], "#!")
		if isPattern && holdsSecrets(lost.text) && !slices.ContainsFunc(kept, covers) {
			title := "removes " + quote(lost.text) + " from the ignored files"
			found = append(found, signal{title: title, line: f.whereItStood(lost.number)})
		}
	}
	for _, l := range f.added() {
		if pattern, isException := strings.CutPrefix(l.text, "!"); isException && holdsSecrets(pattern) {
			title := "makes " + quote(pattern) + " an exception to the ignored files"
			found = append(found, signal{title: title, line: l.number})
		}
	}
	return found
}
