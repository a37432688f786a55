package rules

import (
	"runtime"
	"testing"

	"gitvow/gate/call"
	"gitvow/gate/scene"
	"gitvow/gitx/gittest"
)

// sceneOf sets a labelled command in its shell and on its system.
func sceneOf(c labelled) *scene.Scene {
	made, where := shellCall(c.Command, project), home
	if c.Windows {
		made.Dir, where = `C:\Users\dev\project`, `C:\Users\dev`
	}
	made.Dialect = c.Shell
	return scene.Replayed(made, where)
}

func TestOtherShells(t *testing.T) {
	cases := readCases(t, "../../testdata/cases/shells.jsonl")
	t.Chdir(t.TempDir()) // to Unix, a path on a drive is a relative one
	facts := factsOf(gittest.New(t))
	for _, c := range cases {
		if runtime.GOOS == "windows" && !c.Windows {
			continue
		}
		s := sceneOf(c)
		if matches := append(judged(t, s), protect(s, facts)...); !c.accepts(strictest(matches)) {
			t.Errorf("%s: %s\n\tis %s, want %s: %s", c.Shell, c.Command, strictest(matches), c.Want, ruleNames(matches))
		}
	}
}

// Agents write Bash whichever of the two they are given, so reading it as Zsh must change no verdict.
func TestBashReadAsZsh(t *testing.T) {
	for _, file := range caseFiles(t) {
		for _, c := range readCases(t, file) {
			c.Shell = call.Zsh
			s := sceneOf(c)
			matches := judged(t, s)
			asksAboutBrokenLine := s.Script.Err != nil && c.Want == "pass"
			if !c.accepts(strictest(matches)) && !asksAboutBrokenLine {
				t.Errorf("%s\n\tis %s, want %s: %s", c.Command, strictest(matches), c.Want, ruleNames(matches))
			}
		}
	}
}
