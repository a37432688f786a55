package policy

import (
	"encoding/binary"
	"strings"

	"gitvow/gate/policy/pattern"
	"gitvow/providers"
)

// snapshotHeader opens a snapshot. Its number changes with the layout below.
const snapshotHeader = "gitvow policy snapshot 1\n"

func encodeSnapshot(s snapshot) []byte {
	c := codec{out: []byte(snapshotHeader)}
	c.snapshot(&s)
	return binary.LittleEndian.AppendUint64(c.out, checksum(string(c.out)))
}

func decodeSnapshot(data string) (s snapshot, ok bool) {
	end := len(data) - 8
	if end < len(snapshotHeader) || !strings.HasPrefix(data, snapshotHeader) || word(data[end:]) != checksum(data[:end]) {
		return s, false
	}
	c := codec{reading: true, in: data[len(snapshotHeader):end]}
	s.layer.File = &File{}
	c.snapshot(&s)
	return s, !c.failed && c.in == ""
}

// checksum notices damage. It is FNV's step taken eight bytes at a time: the
// library's hashes either build tables first or take a byte at a time, and each
// costs more than decoding does.
func checksum(data string) uint64 {
	const prime = 0x100000001b3
	sum := uint64(len(data))
	for ; len(data) >= 8; data = data[8:] {
		sum = (sum ^ word(data)) * prime
		sum ^= sum >> 32
	}
	for i := range len(data) {
		sum = (sum ^ uint64(data[i])) * prime
	}
	return sum
}

func word(data string) uint64 { return binary.LittleEndian.Uint64([]byte(data[:8])) }

// codec writes a snapshot or reads one, through the same calls, so that the two
// cannot disagree. It uses no reflection, and the strings that it reads share the input's memory.
type codec struct {
	reading bool
	in      string
	out     []byte
	failed  bool
}

func number[T ~int | ~int64](c *codec, n *T) {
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

// length codes the size of something whose elements each take at least a byte.
func (c *codec) length(n int) int {
	if number(c, &n); c.reading && (n < 0 || n > len(c.in)) {
		c.failed = true
		return 0
	}
	return n
}

func str[T ~string](c *codec, s *T) {
	if n := c.length(len(*s)); c.reading {
		*s, c.in = T(c.in[:n]), c.in[n:]
	} else {
		c.out = append(c.out, *s...)
	}
}

func (c *codec) flag(b *bool) {
	n := 0
	if *b {
		n = 1
	}
	number(c, &n)
	*b = n == 1
}

func list[T any](c *codec, items *[]T, each func(*codec, *T)) {
	if n := c.length(len(*items)); c.reading && n > 0 {
		*items = make([]T, n)
	}
	for i := range *items {
		each(c, &(*items)[i])
	}
}

func (c *codec) strings(items *[]string) { list(c, items, str) }

func (c *codec) snapshot(s *snapshot) {
	str(c, &s.build)
	str(c, &s.source)
	list(c, &s.seen, func(c *codec, w *witness) {
		str(c, &w.path)
		str(c, &w.state)
	})
	str(c, &s.layer.Name)
	str(c, &s.layer.Path)
	c.flag(&s.layer.Trusted)
	c.strings(&s.layer.Pinned)
	c.file(s.layer.File)
}

func (c *codec) file(f *File) {
	list(c, &f.Rules, (*codec).rule)
	list(c, &f.Tools, (*codec).tool)
	list(c, &f.Providers, (*codec).provider)
	c.strings(&f.Classifier)
	c.strings(&f.Disable)
	c.flag(&f.Isolated)
	c.flag(&f.Remembers)
	str(c, &f.Decisions.Mode)
	str(c, &f.Decisions.Review)
	list(c, (*[][]string)(&f.Decisions.Authorities), (*codec).strings)
	c.flag(&f.Decisions.Independent)
	c.strings(&f.Decisions.ProductionBranches)
	c.flag(&f.Decisions.SessionScope)
	number(c, &f.Approvals.AwayAfter)
	number(c, &f.Approvals.Hold)
}

func (c *codec) rule(r *Rule) {
	str(c, &r.Name)
	number(c, &r.Line)
	number(c, &r.Form)
	number(c, &r.Action)
	str(c, &r.Reason)
	c.flag(&r.Waits)
	c.flag(&r.Remembered)
	str(c, &r.Kind)
	str(c, &r.Command)
	str(c, &r.Path)
	str(c, &r.Tool)
	str(c, &r.When.Source)
	number(c, &r.When.Uses)
	str(c, &r.When.Needs)
	c.regexp(&r.Pattern)
	c.regexp(&r.Target)
	c.strings(&r.Programs)
	list(c, &r.Listed, (*codec).regexp)
}

func (c *codec) regexp(r *pattern.Regexp) {
	str(c, &r.Linear)
	str(c, &r.Backtracking)
	str(c, &r.Needs)
}

func (c *codec) tool(t *Tool) {
	str(c, &t.Key)
	number(c, &t.Line)
	number(c, &t.Action)
	str(c, &t.Reason)
	str(c, &t.Analyzer)
	str(c, &t.Argument)
	for i := range t.Risks {
		number(c, &t.Risks[i])
	}
}

func (c *codec) provider(p *providers.Provider) {
	str(c, &p.Name)
	c.strings(&p.Command)
	list(c, &p.Questions, str)
	number(c, &p.Timeout)
}
