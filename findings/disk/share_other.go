//go:build !unix

package disk

// Share does nothing here, where a new file takes its access from its folder.
func Share(string) {}

func shareAll(string) {}

// PerUser returns path, since nothing here is for its owner alone.
func PerUser(path string) string { return path }
