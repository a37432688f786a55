package signals

import (
	"slices"

	"gitvow/gate/argv"
	"gitvow/gate/signals/protection"
)

func mayRender(file string) bool {
	const templates argv.Names = protectionPages + " *.jinja2 *.njk *.ejs *.hbs *.mustache " +
		"*.tmpl *.gohtml *.phtml *.razor"
	isTemplate := named(file, templates) && !isTest(file)
	return isTemplate || servesUsers(file)
}

// readMarkup finds the values that a page newly takes as markup.
func readMarkup(f *file) []signal {
	mayEscape := func(l line) bool { return protection.MayEscape(l.text) }
	if !slices.ContainsFunc(f.added(), mayEscape) && !slices.ContainsFunc(f.removed(), mayEscape) {
		return nil
	}
	unescapes := protection.Unescapes(textsOf(f.removed()))
	var found []signal
	var mayBeCleaned *bool // which is the same for all the file's values, and takes a reading of all of it
	for _, l := range f.added() {
		if unescapes(l.text) {
			found = append(found, signal{title: "no longer escapes " + quote(l.text), line: l.number})
			continue
		}
		value := protection.RawValue(l.text, l.text)
		if value == "" || f.commit.removesRawValue() {
			continue
		}
		if mayBeCleaned == nil {
			isCleaned := protection.RawValue(l.text, f.new.text()) == ""
			mayBeCleaned = &isCleaned
		}
		if !*mayBeCleaned {
			found = append(found, signal{title: "renders " + quote(value) + " as HTML", line: l.number})
		}
	}
	return found
}

// removesRawValue reports whether the commit removes a line that took a value as markup, which may only have moved.
func (c *commit) removesRawValue() bool {
	if c.losesRaw == nil {
		isRaw := func(l line) bool { return protection.RawValue(l.text, "") != "" }
		loses := slices.ContainsFunc(c.files, func(f *file) bool {
			return mayRender(f.path) && slices.ContainsFunc(f.removed(), isRaw)
		})
		c.losesRaw = &loses
	}
	return *c.losesRaw
}
