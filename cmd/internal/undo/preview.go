package undo

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/utils/diff"
	"github.com/sergi/go-diff/diffmatchpatch"

	"gitvow/card/style"
	"gitvow/findings/plain"
	"gitvow/findings/redact"
	"gitvow/gate/argv"
	"gitvow/gate/keep"
	"gitvow/gate/paths"
	"gitvow/gitx"
)

// largestPreview bounds what is read of a copy, and of what has replaced it.
const largestPreview = 256 << 10

// preview returns the lines that show what restoring an item would do.
func (l Listing) preview(item keep.Item, state keep.State, ink style.Palette, mask *mask) []string {
	switch {
	case item.Tip != nil:
		return []string{fmt.Sprintf("%.10s %s", plain.Line(string(item.Tip.Commit)), plain.Line(item.Tip.Subject))}
	case item.Mode.IsDir():
		return []string{"An empty folder."}
	case item.Database:
		return []string{"A SQLite database. Stop what has it open before you restore it."}
	}
	start, err := l.Store.Head(item.Copy, largestPreview)
	switch {
	case err != nil:
		return []string{ink.Bad.Render(plain.Line(err.Error()))}
	case item.Mode&fs.ModeSymlink != 0:
		return []string{"A symlink to " + plain.Line(string(start))}
	case slices.Contains(start, 0):
		return []string{"A binary file of " + keep.Size(item.Size) + "."}
	}
	now, err := gitx.ReadRegular(item.Path, largestPreview)
	mask.private = mask.private || strings.Contains(now+string(start), "PRIVATE KEY")
	replacesFile := state == keep.Changed && item.StagedIn == ""
	if replacesFile && err == nil && item.Size <= largestPreview && now != string(start) {
		return difference(now, string(start), ink, mask)
	}
	var lines []string
	for line := range strings.Lines(string(start)) {
		lines = append(lines, mask.show(line))
	}
	return lines
}

// mask keeps secrets out of a preview, which appears unasked, and perhaps on a shared display.
type mask struct {
	private bool // any line may be a secret
	off     bool
	hid     bool // it has hidden something
}

// isPrivate reports whether a file's name or mode says that it holds secrets.
func isPrivate(c keep.Copy) bool {
	const secretFiles argv.Names = ".netrc .pgpass .npmrc .pypirc .git-credentials credentials"
	name := filepath.Base(c.Path)
	return paths.Precious(name) || secretFiles.Has(name) || c.Mode.Perm()&0o077 == 0
}

// show returns a line as the terminal may have it.
func (m *mask) show(line string) string {
	line = strings.TrimRight(line, "\r\n")
	shown := line
	switch {
	case m.off, line == "":
	case m.private:
		shown = settingName(line) + "••••••"
	default:
		shown = redact.Text(line)
	}
	m.hid = m.hid || shown != line
	return plain.Line(strings.ReplaceAll(shown, "\t", "    "))
}

// settingName returns the "NAME=" that starts a line, or "". The padding of base64 is no such sign.
func settingName(line string) string {
	name, value, _ := strings.Cut(strings.TrimPrefix(line, "export "), "=")
	if strings.Trim(value, "=\"', ") == "" || strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != "" {
		return ""
	}
	return name + "="
}

// difference shows the lines that would go and those that would come back, with a few of those around them.
func difference(now, kept string, ink style.Palette, mask *mask) []string {
	const context = 2
	var lines []string
	parts := diff.Do(now, kept)
	for i, part := range parts {
		own := slices.Collect(strings.Lines(part.Text))
		for at, line := range own {
			followsChange, leadsToChange := i > 0 && at < context, i < len(parts)-1 && at >= len(own)-context
			switch {
			case part.Type == diffmatchpatch.DiffInsert:
				lines = append(lines, ink.Good.Render("+ "+mask.show(line)))
			case part.Type == diffmatchpatch.DiffDelete:
				lines = append(lines, ink.Bad.Render("- "+mask.show(line)))
			case followsChange || leadsToChange:
				lines = append(lines, "  "+mask.show(line))
			case at == context:
				lines = append(lines, ink.Faint.Render("  ⋯"))
			}
		}
	}
	return lines
}
