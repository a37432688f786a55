package disk

import (
	"reflect"
	"strings"
	"unicode/utf8"
)

// A file's name need not be UTF-8, which JSON must be. A record that holds such
// bytes is marked, and has each of them as the private character standIns + byte.
const standIns = 0x10FF00

func hideBytes(text string) string {
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		invalid := r == utf8.RuneError && size == 1
		if invalid || r >= standIns {
			r, size = standIns+rune(text[0]), 1
		}
		out.WriteRune(r)
		text = text[size:]
	}
	return out.String()
}

func showBytes(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r >= standIns {
			out.WriteByte(byte(r - standIns))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// mapStrings returns a copy of a record with every string in it converted.
func mapStrings[T any](record T, convert func(string) string) T {
	rewrite(reflect.ValueOf(&record).Elem(), convert)
	return record
}

// rewrite converts the strings in v, first copying whatever v shares with other values.
func rewrite(v reflect.Value, convert func(string) string) {
	converted := func(original reflect.Value) reflect.Value {
		fresh := reflect.New(original.Type()).Elem()
		fresh.Set(original)
		rewrite(fresh, convert)
		return fresh
	}
	switch kind := v.Kind(); {
	case !v.CanSet() || v.IsZero():
	case kind == reflect.String:
		v.SetString(convert(v.String()))
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			rewrite(field, convert)
		}
	case kind == reflect.Pointer:
		v.Set(converted(v.Elem()).Addr())
	case kind == reflect.Slice:
		fresh := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		for i := range v.Len() {
			fresh.Index(i).Set(converted(v.Index(i)))
		}
		v.Set(fresh)
	case kind == reflect.Map:
		fresh := reflect.MakeMap(v.Type())
		for entries := v.MapRange(); entries.Next(); {
			fresh.SetMapIndex(converted(entries.Key()), converted(entries.Value()))
		}
		v.Set(fresh)
	}
}
