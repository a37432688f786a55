package patch

import (
	"fmt"
	"strings"

	"gitvow/gitx"
)

// Unified returns a change as "git diff" prints it, less the index line.
func Unified(objects *gitx.Objects, change gitx.Change) (string, error) {
	d, err := Of(objects, change)
	if err != nil {
		return "", err
	}
	return d.Unified(), nil
}

// Unified returns the diff as "git diff" prints it, less the index line.
func (d Diff) Unified() string {
	var out strings.Builder
	from, to := quote("a/"+d.Path), quote("b/"+d.Path)
	fmt.Fprintf(&out, "diff --git %s %s\n", from, to)
	switch {
	case !d.Old.Exists():
		from = "/dev/null"
		fmt.Fprintf(&out, "new file mode %o\n", d.New.Mode)
	case !d.New.Exists():
		to = "/dev/null"
		fmt.Fprintf(&out, "deleted file mode %o\n", d.Old.Mode)
	case d.Old.Mode != d.New.Mode:
		fmt.Fprintf(&out, "old mode %o\nnew mode %o\n", d.Old.Mode, d.New.Mode)
	}
	switch {
	case d.Content == Binary:
		fmt.Fprintf(&out, "Binary files %s and %s differ\n", from, to)
	case d.Content == TooLarge:
		fmt.Fprintf(&out, "Files %s and %s differ, and are too large to compare\n", from, to)
	case len(d.Hunks) > 0:
		fmt.Fprintf(&out, "--- %s\n+++ %s\n", terminated(from), terminated(to))
	}
	for _, hunk := range d.Hunks {
		out.WriteString(hunk.Header() + "\n")
		for _, line := range hunk {
			out.WriteByte(byte(line.Op))
			out.WriteString(line.Text)
			if !strings.HasSuffix(line.Text, "\n") {
				out.WriteString("\n\\ No newline at end of file\n")
			}
		}
	}
	return out.String()
}

// Header returns the hunk's "@@ -1,4 +1,5 @@" line.
func (h Hunk) Header() string {
	first, last := h[0], h[len(h)-1]
	oldBefore, newBefore := first.Old, first.New
	if first.Op != Add {
		oldBefore--
	}
	if first.Op != Remove {
		newBefore--
	}
	return fmt.Sprintf("@@ -%s +%s @@", span(oldBefore, last.Old), span(newBefore, last.New))
}

// span spells the lines after before, up to last.
func span(before, last int) string {
	switch count := last - before; count {
	case 0:
		return fmt.Sprintf("%d,0", before)
	case 1:
		return fmt.Sprint(last)
	default:
		return fmt.Sprintf("%d,%d", before+1, count)
	}
}

// quote spells a path as git does with core.quotePath off, so that it cannot forge a line of the diff.
func quote(path string) string {
	var out strings.Builder
	for _, b := range []byte(path) {
		if i := strings.IndexByte("\a\b\t\n\v\f\r\"\\", b); i >= 0 {
			out.WriteString(`\` + `abtnvfr"\`[i:i+1])
		} else if b < ' ' || b == 0x7f {
			fmt.Fprintf(&out, `\%03o`, b)
		} else {
			out.WriteByte(b)
		}
	}
	if out.Len() == len(path) {
		return path
	}
	return `"` + out.String() + `"`
}

// terminated ends a name that holds a space with a tab, for patch(1).
func terminated(name string) string {
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}
