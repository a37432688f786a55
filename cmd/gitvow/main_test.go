package main

import (
	"os"
	"path/filepath"
	"testing"

	"gitvow/cmd/internal/dev/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// scriptCommands are added to the scripts' language by the test files that need them.
var scriptCommands = map[string]testenv.Command{}

// TestScript runs every folder of testdata/script. Pick one with -run Script/commit/amend.
func TestScript(t *testing.T) {
	root := filepath.Join("..", "..", "testdata", "script")
	folders, err := os.ReadDir(root)
	if err != nil {
		t.Fatal(err)
	}
	for _, folder := range folders {
		t.Run(folder.Name(), func(t *testing.T) {
			testenv.Scripts(t, filepath.Join(root, folder.Name()), scriptCommands)
		})
	}
}
