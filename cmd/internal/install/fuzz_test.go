package install

import (
	"bytes"
	"testing"

	"gitvow/cmd/internal/session"
)

func FuzzHookFile(f *testing.F) {
	f.Add([]byte("#!/usr/bin/env -S bash -e\r\nexec lint \"$@\""))
	f.Fuzz(func(t *testing.T, content []byte) {
		shellOf(content)
		edit := lineEdit("hook", session.CommitMsg)
		once, err := edit.add(content)
		if err != nil {
			return
		}
		if twice, err := edit.add(once); err != nil || !bytes.Equal(once, twice) {
			t.Errorf("a second install changes %q to %q, %v", once, twice, err)
		}
		if left, err := edit.strip(once); err != nil || bytes.Contains(left, []byte(fileLine(session.CommitMsg))) {
			t.Errorf("uninstall leaves %q, %v", left, err)
		}
	})
}
