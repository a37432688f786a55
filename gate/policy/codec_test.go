package policy

import (
	"encoding/binary"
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

func fullSnapshot() snapshot {
	file := &File{}
	fill(reflect.ValueOf(file).Elem(), new(int))
	file.Tests, file.Notes = nil, nil
	return snapshot{"build", "source", []witness{{"path", "state"}}, Layer{Name: "user", Path: "p", File: file, Trusted: true, Pinned: []string{"a"}}}
}

func TestSnapshotKeepsEveryField(t *testing.T) {
	want := fullSnapshot()
	if got, ok := decodeSnapshot(string(encodeSnapshot(want))); !ok || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got.layer.File, want.layer.File)
	}
}

func TestDamagedSnapshotIsRefused(t *testing.T) {
	data := encodeSnapshot(fullSnapshot())
	for i := range data {
		data[i] ^= 0x80
		_, flipped := decodeSnapshot(string(data))
		data[i] ^= 0x80
		if _, cut := decodeSnapshot(string(data[:i])); flipped || cut {
			t.Fatalf("damage at byte %d went unnoticed", i)
		}
	}
}

// FuzzSnapshot gets past the checksum, and checks that what decodes survives another round.
func FuzzSnapshot(f *testing.F) {
	whole := encodeSnapshot(fullSnapshot())
	f.Add(string(whole[len(snapshotHeader) : len(whole)-8]))
	f.Fuzz(func(t *testing.T, body string) {
		data := snapshotHeader + body
		if first, ok := decodeSnapshot(string(binary.LittleEndian.AppendUint64([]byte(data), checksum(data)))); ok {
			if second, ok := decodeSnapshot(string(encodeSnapshot(first))); !ok || !reflect.DeepEqual(first, second) {
				t.Errorf("%+v became %+v", first, second)
			}
		}
	})
}
