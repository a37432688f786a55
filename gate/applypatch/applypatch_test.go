package applypatch

import (
	"slices"
	"strings"
	"testing"

	"gitvow/gate/call"
	"gitvow/gate/shell"
)

const everyKind = `*** Begin Patch
*** Add File: a.txt
+one
+*** Add File: only-text
*** Update File: b.txt
*** Move to: sub/c.txt
@@ func f()
 kept
-old
+new
*** End of File
  *** Delete File: link/../d.txt` + "  \r\n*** End Patch"

func TestFiles(t *testing.T) {
	want := []call.File{
		{Path: "a.txt", New: "one\n*** Add File: only-text\n"},
		{Path: "b.txt"},
		{Path: "sub/c.txt", Old: "kept\nold\n", New: "kept\nnew\n"},
		{Path: "link/../d.txt"},
		{Path: "d.txt"},
	}
	if got := Files(everyKind); !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestInScript(t *testing.T) {
	const patch = "*** Begin Patch\n*** Add File: a\n+x\n*** End Patch"
	for line, want := range map[string]string{
		"apply_patch <<'EOF'\n" + patch + "\nEOF":             "/p/a",
		"cd sub && applypatch <<EOF\n" + patch + "\nEOF":      "/p/sub/a",
		"apply_patch '" + patch + "'":                         "/p/a",
		"bash -lc \"apply_patch '" + patch + "'\"":            "/p/a",
		"cat <<'EOF' | apply_patch\n" + patch + "\nEOF":       "/p/a",
		"cat >f <<'EOF'\n" + patch + "\nEOF\napply_patch < f": "/p/a",
		"cat <<'EOF'\n" + patch + "\nEOF":                     "",
	} {
		var paths []string
		for _, file := range InScript(line, shell.Parse(line, shell.Env{Dir: "/p", Home: "/h"})) {
			paths = append(paths, file.Path)
		}
		if got := strings.Join(paths, " "); got != want {
			t.Errorf("%s\ngot %q, want %q", line, got, want)
		}
	}
}

// Nothing that comes before a header can hide it.
func FuzzFiles(f *testing.F) {
	f.Add(everyKind)
	f.Fuzz(func(t *testing.T, start string) {
		files := Files(start + "\n*** Delete File: last\n")
		if len(files) == 0 || files[len(files)-1].Path != "last" || slices.ContainsFunc(files, func(f call.File) bool { return f.Path == "" }) {
			t.Errorf("got %q", files)
		}
	})
}
