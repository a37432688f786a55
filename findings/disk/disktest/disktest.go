// Package disktest checks that the records of earlier releases still open.
package disktest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"gitvow/findings/disk"
)

// Holds fails the test unless a stored fixture reads as want.
func Holds[T any](t *testing.T, file disk.File[T], want T) {
	t.Helper()
	got, found, err := file.Load()
	if err != nil || !found || !reflect.DeepEqual(got, want) {
		t.Errorf("%s: found %v, %v\n got %+v\nwant %+v", file.Path, found, err, got, want)
	}
}

// LosesNothing fails the test unless a table has fixtures, and every member of each survives being read and saved.
func LosesNothing[T any](t *testing.T, table disk.Table[T]) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(table.Dir, "*.json"))
	if len(paths) == 0 {
		t.Errorf("no fixture in %s", table.Dir)
	}
	for _, path := range paths {
		record, _, err := disk.File[T]{Path: path}.Load()
		saved := disk.File[T]{Path: filepath.Join(t.TempDir(), "saved.json")}
		if err == nil {
			err = saved.Save(record)
		}
		if err != nil {
			t.Fatal(err)
		}
		if got, want := members(t, saved.Path), members(t, path); !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %v\nwant %v", path, got, want)
		}
	}
}

func members(t *testing.T, path string) (all map[string]any) {
	t.Helper()
	content, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(content, &all)
	}
	if err != nil {
		t.Fatal(err)
	}
	return all
}
