package card

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"gitvow/findings/plain"
	"gitvow/findings/redact"
	"gitvow/gitx"
	"gitvow/gitx/patch"
)

// Diffs reads the change of an item that has one. Cards call it only for what they show.
type Diffs = func(Item) (patch.Diff, error)

// Preview is an item's change, ready to show. Its text is safe to print, and its secrets are out.
type Preview struct {
	// Remark says what the lines cannot: "new file", "file → executable", "binary, 2 kB → 3 kB".
	Remark         string
	Added, Removed int
	Hunks          []patch.Hunk // whose lines have no endings
	// Opaque says that the content has changed in a way that no lines show.
	Opaque bool
	raw    []patch.Hunk
}

// Preview reads the item's change. A failure is told in the remark, since the person must still be asked.
func (i Item) Preview(diffs Diffs) Preview {
	inFile := i.Change.Old.Exists() || i.Change.New.Exists()
	if diffs == nil || !inFile {
		return Preview{}
	}
	if i.Moved() {
		i.Change.Old, i.Change.New = i.Move.Old, i.Move.New
	}
	d, err := diffs(i)
	if err != nil {
		return Preview{Remark: "the diff cannot be shown: " + plain.Line(err.Error()), Opaque: true}
	}
	p := Preview{Remark: remark(d), Added: d.Added, Removed: d.Removed, Opaque: d.Content != patch.Text, raw: d.Hunks}
	hunks := redacted(i.Change.Path, d.Hunks)
	if i.Moved() { // either name may say that it holds secrets
		hunks = redacted(i.Move.From, redacted(i.Move.To, hunks))
	}
	p.Hunks = visible(hunks)
	return p
}

// Summary is the change in a few words, such as "new file, +12".
func (p Preview) Summary() string {
	var counts []string
	if p.Added > 0 {
		counts = append(counts, fmt.Sprintf("+%d", p.Added))
	}
	if p.Removed > 0 {
		counts = append(counts, fmt.Sprintf("-%d", p.Removed))
	}
	return plain.Join(", ", p.Remark, strings.Join(counts, " "))
}

// Lines returns the hunks as the lines of a unified diff.
func (p Preview) Lines() []string {
	var lines []string
	for _, hunk := range p.Hunks {
		lines = append(lines, hunk.Header())
		for _, line := range hunk {
			lines = append(lines, string(line.Op)+line.Text)
		}
	}
	return lines
}

func remark(d patch.Diff) string {
	var kind, content string
	sizes := size(d.OldSize) + " → " + size(d.NewSize)
	switch {
	case !d.Old.Exists():
		kind, sizes = "new "+noun(d.New.Mode), size(d.NewSize)
	case !d.New.Exists():
		kind, sizes = "deleted "+noun(d.Old.Mode), size(d.OldSize)
	case d.Old.Mode != d.New.Mode:
		kind = noun(d.Old.Mode) + " → " + noun(d.New.Mode)
	case d.New.Mode == gitx.ModeSymlink || d.New.Mode == gitx.ModeSubmodule:
		kind = noun(d.New.Mode)
	}
	switch {
	case d.Content == patch.Binary:
		content = "binary, " + sizes
	case d.Content == patch.TooLarge:
		content = "too large to show, " + sizes
	case d.Old.Blob == d.New.Blob, len(d.Hunks) == 0 && d.NewSize > 0:
		content = "same content"
	case len(d.Hunks) == 0:
		content = "empty"
	case d.New.Mode != gitx.ModeSymlink:
		content = finalNewline(d)
	}
	storage := map[patch.Storage]string{patch.InLFS: "in Git LFS", patch.NotFetched: "in Git LFS and not fetched"}
	return plain.Join(", ", kind, storage[d.Storage], content)
}

func size(bytes int64) string { return humanize.Bytes(uint64(bytes)) }

func noun(mode gitx.Mode) string {
	switch mode {
	case gitx.ModeExecutable:
		return "executable"
	case gitx.ModeSymlink:
		return "symlink"
	case gitx.ModeSubmodule:
		return "submodule"
	}
	return "file"
}

// finalNewline tells of a change to the file's last newline, which no line can show.
func finalNewline(d patch.Diff) string {
	lacks := map[patch.Op]bool{}
	for _, line := range d.Hunks[len(d.Hunks)-1] {
		lacks[line.Op] = !strings.HasSuffix(line.Text, "\n")
	}
	switch {
	case lacks[patch.Add] && !lacks[patch.Remove]:
		return "no final newline"
	case lacks[patch.Remove] && !lacks[patch.Add] && d.New.Exists() && d.Old.Mode != gitx.ModeSymlink:
		return "final newline added"
	}
	return ""
}

// redacted returns hunks without the secrets in them. Each side is read apart, since a key spans lines of one side.
func redacted(path string, hunks []patch.Hunk) []patch.Hunk {
	var runs [][]string
	var lines []*patch.Line // of all the runs, in order
	shown := make([]patch.Hunk, len(hunks))
	for h, hunk := range hunks {
		shown[h] = slices.Clone(hunk)
		for _, other := range []patch.Op{patch.Add, patch.Remove} {
			var run []string
			for i, line := range hunk {
				if line.Op != other {
					run, lines = append(run, line.Text), append(lines, &shown[h][i])
				}
			}
			runs = append(runs, run)
		}
	}
	before := slices.Concat(runs...)
	redact.Excerpts(path, runs)
	for i, text := range slices.Concat(runs...) {
		if text != before[i] {
			lines[i].Text = text
		}
	}
	return shown
}

// visible makes hunks safe to print. A carriage return is spelt out, unless every line ends in one.
func visible(hunks []patch.Hunk) []patch.Hunk {
	ending := "\r\n"
	for _, hunk := range hunks {
		for _, line := range hunk {
			if strings.HasSuffix(line.Text, "\n") && !strings.HasSuffix(line.Text, ending) {
				ending = "\n"
			}
		}
	}
	shown := make([]patch.Hunk, len(hunks))
	for h, hunk := range hunks {
		shown[h] = make(patch.Hunk, len(hunk))
		for i, line := range hunk {
			line.Text = plain.Line(expandTabs(strings.TrimSuffix(line.Text, ending)))
			shown[h][i] = line
		}
	}
	return shown
}

func expandTabs(text string) string { return strings.ReplaceAll(text, "\t", "    ") }
