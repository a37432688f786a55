// Package earlystack grows the main goroutine's stack once, before other packages start.
//
// A stack starts at 8 kB and doubles when it runs out. Each time, the runtime
// walks every frame on it, which pages in the executable's function tables and
// costs a hook call about a tenth of its time. Here there are hardly any frames
// to walk. The package has no imports, so that Go initialises it first.
package earlystack

// size is enough for the deepest usual call. Pages that stay unused cost nothing.
const size = 48 << 10

func init() { reserve(0) }

// reserve has a large frame, which the runtime must make room for on entry, and does not touch it.
//
//go:noinline
func reserve(index int) byte {
	if index == 0 {
		return 0
	}
	var frame [size]byte
	frame[index] = 1
	return frame[size-index]
}
