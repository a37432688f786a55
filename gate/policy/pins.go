package policy

import (
	"path/filepath"
	"slices"
	"strings"

	"gitvow/findings/disk"
	"gitvow/gitx"
)

// namedPaths returns every repository-relative path that a word of the file's
// commands could name, whether or not it exists: creating one is a change too.
func namedPaths(file *File, repo *gitx.Repo) []string {
	words := slices.Clone(file.Classifier)
	for _, provider := range file.Providers {
		// The name of a provider that gitvow ships is no path, though many repositories have a folder "routes".
		if command := provider.Command; len(command) != 4 || !slices.Equal(command[:3], []string{"gitvow", "provider", "run"}) {
			words = append(words, command...)
		}
	}
	var named []string
	for _, word := range words {
		// An option's value and the words of "sh -c" are inside a word.
		within := strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune(" \t\n=;&|<>()'\"", r) })
		for _, path := range append(within, word) {
			if !filepath.IsAbs(path) {
				path = repo.Abs(path)
			}
			if rel, inside := repo.Rel(filepath.Clean(path)); inside && rel != "." && !strings.HasPrefix(rel, "-") {
				named = append(named, rel)
			}
		}
	}
	slices.Sort(named)
	return slices.Compact(named)
}

// readPinned reads a file, or the files directly in a folder, as "go run ./folder" would.
// A policy in that folder is left out, since only its loosening parts are pinned.
func readPinned(path string) (disk.Input, error) { return disk.ReadInput(path, Names...) }

// pinnedFiles returns the resolved paths of the files that pinning path covers.
func pinnedFiles(path string) []string {
	files := disk.FilesIn(path, Names...)
	for i, file := range files {
		files[i] = gitx.Resolve(file)
	}
	if len(files) == 0 {
		return []string{gitx.Resolve(path)}
	}
	return files
}
