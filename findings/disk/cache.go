package disk

import (
	"encoding/binary"
	"slices"
	"strings"

	"gitvow/gitx"
)

// cacheHeader opens a cache. The key, the inputs, the value and a checksum follow it.
const cacheHeader = "gitvow cache 1\n"

// Cache is a file with a value that can be derived again. One that is missing, damaged, out of date or
// in another format is a miss, and never an error. Unlike a record, it is quick enough for the hook to read.
type Cache[T any] struct {
	Path string
	// Key is whatever the value depends on besides its inputs. It starts with a name that changes when Layout does.
	Key []string
	// Layout passes each part of a value to the codec. It is nil if a hit is all there is to know.
	Layout func(*Codec, *T)
}

// Load returns the value, if it was saved under the same key and none of its inputs has changed.
func (c Cache[T]) Load() (T, bool) {
	var value, none T
	data, err := gitx.ReadRegular(c.Path, 2*maxInput)
	end := len(data) - 8
	if err != nil || end < len(cacheHeader) || !strings.HasPrefix(data, cacheHeader) {
		return none, false
	}
	if uint64At(data[end:]) != checksum(data[:end]) {
		return none, false
	}
	codec := &Codec{reading: true, in: data[len(cacheHeader):end]}
	var key []string
	Texts(codec, &key)
	if !slices.Equal(key, c.Key) {
		return none, false
	}
	var inputs []Input
	c.code(codec, &inputs, &value)
	if codec.failed || codec.in != "" || slices.ContainsFunc(inputs, Input.changed) {
		return none, false
	}
	return value, true
}

// Save keeps a value for as long as its inputs stay as they were.
func (c Cache[T]) Save(value T, inputs ...Input) {
	codec := &Codec{out: []byte(cacheHeader)}
	Texts(codec, &c.Key)
	c.code(codec, &inputs, &value)
	data := binary.LittleEndian.AppendUint64(codec.out, checksum(string(codec.out)))
	_ = WriteFile(c.Path, data, Quick) // a failure costs only time
}

func (c Cache[T]) code(codec *Codec, inputs *[]Input, value *T) {
	List(codec, inputs, func(codec *Codec, in *Input) {
		Text(codec, &in.path)
		Text(codec, &in.state)
		Number(codec, &in.kind)
		Texts(codec, &in.except)
	})
	if c.Layout != nil {
		c.Layout(codec, value)
	}
}

// checksum notices damage. It is FNV's step taken eight bytes at a time: the
// library's hashes either build tables first or take a byte at a time, and each
// costs more than decoding does.
func checksum(data string) uint64 {
	const prime = 0x100000001b3
	sum := uint64(len(data))
	for ; len(data) >= 8; data = data[8:] {
		sum = (sum ^ uint64At(data)) * prime
		sum ^= sum >> 32
	}
	for i := range len(data) {
		sum = (sum ^ uint64(data[i])) * prime
	}
	return sum
}

func uint64At(data string) uint64 { return binary.LittleEndian.Uint64([]byte(data[:8])) }
