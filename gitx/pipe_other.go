//go:build !linux

package gitx

import "io"

// widen does nothing where a pipe's size is fixed.
func widen(io.Reader) {}
