package disk

import "encoding/binary"

// Codec writes a cached value or reads one, through the same calls, so that the two
// cannot disagree. It uses no reflection, and the strings that it reads share the file's memory.
type Codec struct {
	reading bool
	in      string
	out     []byte
	failed  bool
}

// Number writes or reads an integer.
func Number[T ~int | ~int64](c *Codec, n *T) {
	if !c.reading {
		c.out = binary.AppendUvarint(c.out, uint64(*n))
		return
	}
	value, size := binary.Uvarint([]byte(c.in[:min(len(c.in), binary.MaxVarintLen64)]))
	if size <= 0 {
		c.failed = true
		return
	}
	*n, c.in = T(value), c.in[size:]
}

// length writes or reads the size of something whose elements each take at least a byte.
func (c *Codec) length(n int) int {
	Number(c, &n)
	if c.reading && uint(n) > uint(len(c.in)) {
		c.failed = true
		return 0
	}
	return n
}

// Text writes or reads a string.
func Text[T ~string](c *Codec, s *T) {
	n := c.length(len(*s))
	if c.reading {
		*s, c.in = T(c.in[:n]), c.in[n:]
	} else {
		c.out = append(c.out, *s...)
	}
}

// Bytes writes or reads a byte slice, which is a copy.
func Bytes(c *Codec, b *[]byte) {
	text := string(*b)
	Text(c, &text)
	if c.reading {
		*b = []byte(text)
	}
}

// Flag writes or reads a bool.
func Flag(c *Codec, b *bool) {
	n := 0
	if *b {
		n = 1
	}
	Number(c, &n)
	*b = n == 1
}

// List writes or reads a slice, passing each element to each.
func List[T any](c *Codec, items *[]T, each func(*Codec, *T)) {
	n := c.length(len(*items))
	if c.reading && n > 0 {
		*items = make([]T, n)
	}
	for i := range *items {
		each(c, &(*items)[i])
	}
}

// Texts writes or reads a slice of strings.
func Texts[T ~string](c *Codec, items *[]T) { List(c, items, Text) }
