package condition

import "testing"

// A condition is checked by one parser and run by another, so the second must take whatever the first does.
func FuzzCheck(f *testing.F) {
	f.Add(`has_word(command, "deploy") && (hour < 9 || !command.matches("a\\b"))`)
	f.Add(`[1, 2].exists(n, n == hour) ? branch in {"main": 1} : command.startsWith(r'x')`)
	f.Fuzz(func(t *testing.T, source string) {
		if _, err := Check(source); err != nil {
			return
		}
		if _, err := plan(source); err != nil {
			t.Errorf("%q is accepted and cannot run: %v", source, err)
		}
	})
}
