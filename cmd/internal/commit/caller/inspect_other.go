//go:build !linux && !darwin

package caller

func inspect(int) (process, bool) { return process{}, false }
