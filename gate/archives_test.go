package gate_test

import (
	"archive/zip"
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"gitvow/gate/call"
	"gitvow/gate/engines"
	"gitvow/gitx/gittest"
)

func TestWhatAnArchiveLandsOnIsKept(t *testing.T) {
	repo := gittest.New(t)
	var zipped strings.Builder
	writer := zip.NewWriter(&zipped)
	if err := errors.Join(writer.AddFS(fstest.MapFS{"d/a.md": {}, "d/new.md": {}}), writer.Close()); err != nil {
		t.Fatal(err)
	}
	repo.Write("x.zip", zipped.String())
	repo.Write("x.7z", "7z")
	repo.Commit("Start")
	for _, name := range []string{"a.md", "d/a.md", "d/b.md", "e/d/a.md"} {
		repo.Write(name, "mine")
	}
	for line, want := range map[string]string{
		"unzip -o x.zip":                          "d/a.md",
		"unzip -qo x.zip -d e":                    "e/d/a.md",
		"unzip -oj x.zip":                         "a.md",
		"unzip -n x.zip; unzip -l x.zip":          "",
		"unzip x.zip -d fresh":                    "",
		"7z x -y -oe x.zip":                       "e/d/a.md",
		"7z e x.zip":                              "a.md",
		"jar xf x.zip":                            "d/a.md",
		"jar -xf x.zip":                           "d/a.md",
		"python3 -m zipfile -e x.zip e":           "e/d/a.md",
		"bsdtar xf x.zip --strip-components=1":    "a.md",
		"gunzip -f a.md.gz; gunzip d/a.md.gz":     "a.md",
		"7z x x.7z -od":                           "d/a.md d/b.md",
		"unrar x x.rar d/":                        "d/a.md d/b.md",
		"cd d && cpio -idu < ../x.cpio":           "d/a.md d/b.md",
		"git archive HEAD | tar -x -C d":          "d/a.md d/b.md",
		"cp ~/y.zip x.zip && unzip -o x.zip -d d": "d/a.md d/b.md",
	} {
		v, err := judgeIn(t, repo, engines.All(), line)
		if err != nil {
			t.Fatal(err)
		}
		wantKeptInSilence(t, repo, v, line, want)
	}
	small := engines.All()
	small.ListArchive = nil
	if _, err := judgeIn(t, repo, small, "unzip -o x.zip"); !errors.Is(err, call.ErrNeedsEngine) {
		t.Errorf("without a reader of archives: %v", err)
	}
}
