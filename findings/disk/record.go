package disk

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Version is the format of the records that this release writes.
const Version = 1

// DamagedError reports a record that exists and cannot be used. It is never treated as absent.
type DamagedError struct {
	Path string
	Err  error
}

func (e *DamagedError) Error() string {
	return fmt.Sprintf("%s is damaged (%v); a person must repair or delete that file", e.Path, e.Err)
}

func (e *DamagedError) Unwrap() error { return e.Err }

type envelope[T any] struct {
	Version int  `json:"version"`
	Record  *T   `json:"record"`
	Bytes   bool `json:"bytes,omitempty"` // the record's strings went through hideBytes
}

// File is one versioned JSON record.
type File[T any] struct {
	Path       string
	Durability Durability
}

// Load returns the record, and whether there is one.
func (f File[T]) Load() (record T, found bool, err error) {
	data, err := os.ReadFile(f.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return record, false, nil
	}
	if err != nil {
		return record, false, err
	}
	var stored envelope[T]
	err = json.Unmarshal(data, &stored)
	switch {
	case stored.Version > Version:
		return record, false, fmt.Errorf("%s has format %d, from a newer gitvow; upgrade gitvow",
			f.Path, stored.Version)
	case err != nil:
		return record, false, &DamagedError{f.Path, err}
	case stored.Version != Version || stored.Record == nil:
		return record, false, &DamagedError{f.Path, errors.New("not a gitvow record")}
	case stored.Bytes:
		return mapStrings(*stored.Record, showBytes), true, nil
	}
	return *stored.Record, true, nil
}

// Exists reports whether there is a record, without reading it.
func (f File[T]) Exists() bool { return Exists(f.Path) }

// Save replaces the record.
func (f File[T]) Save(record T) error {
	data, err := json.Marshal(envelope[T]{Version: Version, Record: &record})
	if bytes.Contains(data, []byte(`\ufffd`)) { // how the encoder spells a byte that it has lost
		record = mapStrings(record, hideBytes)
		data, err = json.Marshal(envelope[T]{Version: Version, Record: &record, Bytes: true})
	}
	if err != nil {
		return err
	}
	return WriteFile(f.Path, append(data, '\n'), f.Durability)
}

// Delete removes the record, if there is one.
func (f File[T]) Delete() error { return Remove(f.Path) }

// Table is a folder of records, one file each, so that touching one costs the
// same however many there are and damage to one spares the rest.
type Table[T any] struct {
	Dir        string
	Durability Durability
}

// At returns the record with a key, which may be any text.
func (t Table[T]) At(key string) File[T] {
	return File[T]{filepath.Join(t.Dir, Name(key)+".json"), t.Durability}
}

// All returns every record that can be read, in no useful order, and the errors of the others.
func (t Table[T]) All() ([]T, error) {
	entries, err := os.ReadDir(t.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	records := make([]T, 0, len(entries))
	problems := []error{err}
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".json") {
			continue
		}
		record, found, err := File[T]{Path: filepath.Join(t.Dir, entry.Name())}.Load()
		if found {
			records = append(records, record)
		}
		problems = append(problems, err)
	}
	return records, errors.Join(problems...)
}

// Name turns any text into a file name. It is no proof of content: linking a
// cryptographic hash would slow the start of every hook call.
func Name(key string) string {
	hash := fnv.New128a()
	_, _ = hash.Write([]byte(key)) // hashes never fail
	return hex.EncodeToString(hash.Sum(nil))
}
