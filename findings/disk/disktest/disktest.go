// Package disktest checks that the records of earlier releases still open.
package disktest

import (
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
