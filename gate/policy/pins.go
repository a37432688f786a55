package policy

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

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

// maxPinned bounds a file that trust pins, in bytes.
const maxPinned = 256 << 20

// witness is what a path held when a conclusion was drawn from it.
type witness struct {
	path string
	// state is empty for nothing; otherwise a letter for the type, then the content.
	state string
}

// observe reads a file, or the files directly in a folder, as "go run ./folder" would.
func observe(path string) (witness, error) {
	info, err := os.Stat(path)
	switch {
	case os.IsPermission(err):
		return witness{}, err
	case err != nil: // any word may be tried as a path, and most name nothing
		return witness{path: path}, nil //nolint:nilerr // see above
	case !info.IsDir():
		content, err := gitx.ReadRegular(path, maxPinned)
		return witness{path, "f" + content}, err
	}
	var state strings.Builder
	for _, file := range filesIn(path) {
		content, err := gitx.ReadRegular(file, maxPinned-int64(state.Len()))
		if err != nil {
			return witness{}, err
		}
		fmt.Fprintf(&state, "%q %d\n%s", filepath.Base(file), len(content), content)
	}
	return witness{path, "d" + state.String()}, nil
}

func (w witness) holds() bool {
	now, err := observe(w.path)
	return w.path != "" && err == nil && now == w
}

// filesIn lists the files directly in a folder, other than a policy: only its loosening parts are pinned.
func filesIn(dir string) []string {
	entries, _ := os.ReadDir(dir) // what cannot be listed differs from what was trusted
	var files []string
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && !slices.Contains(Names, entry.Name()) {
			files = append(files, path)
		}
	}
	return files
}

// pinnedFiles returns the resolved paths of the files that pinning path covers.
func pinnedFiles(path string) []string {
	files := filesIn(path)
	for i, file := range files {
		files[i] = gitx.Resolve(file)
	}
	if len(files) == 0 {
		return []string{gitx.Resolve(path)}
	}
	return files
}
