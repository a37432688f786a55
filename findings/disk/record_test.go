package disk

import (
	"path/filepath"
	"testing"
)

func FuzzRecord(f *testing.F) {
	f.Add("caf\xe9 \U0010FFE9 \ufffd")
	f.Add(`{"version":1,"record":"\\ufffd","bytes":true}`)
	file := File[string]{Path: filepath.Join(f.TempDir(), "record.json")}
	f.Fuzz(func(t *testing.T, text string) {
		if err := file.Save(text); err != nil {
			t.Fatal(err)
		}
		if got, _, err := file.Load(); got != text {
			t.Errorf("saved %q, loaded %q, %v", text, got, err)
		}
		if err := WriteFile(file.Path, []byte(text), Quick); err != nil {
			t.Fatal(err)
		}
		if _, found, err := file.Load(); !found && err == nil {
			t.Errorf("%q is taken for no record", text)
		}
	})
}
