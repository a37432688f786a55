package policy

import (
	"reflect"
	"strconv"
	"testing"
)

// fill gives every exported field below value a value of its own.
func fill(value reflect.Value, next *int) {
	switch *next++; value.Kind() {
	case reflect.String:
		value.SetString("s" + strconv.Itoa(*next))
	case reflect.Int, reflect.Int64:
		value.SetInt(int64(*next))
	case reflect.Bool:
		value.SetBool(true)
	case reflect.Slice, reflect.Array:
		if value.Kind() == reflect.Slice {
			value.Set(reflect.MakeSlice(value.Type(), 2, 2))
		}
		for i := range value.Len() {
			fill(value.Index(i), next)
		}
	case reflect.Struct:
		for field, inner := range value.Fields() {
			if field.IsExported() {
				fill(inner, next)
			}
		}
	}
}

func TestSnapshotKeepsEveryField(t *testing.T) {
	file := &File{}
	fill(reflect.ValueOf(file).Elem(), new(int))
	file.Tests, file.Notes = nil, nil
	want := Layer{Name: "user", Path: "p", File: file, Trusted: true, Pinned: []string{"a"}}
	snapshot := Loader{Home: t.TempDir()}.snapshot(want.Name, text{want.Path, "source"})
	snapshot.Save(want)
	if got, ok := snapshot.Load(); !ok || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got.File, want.File)
	}
}
