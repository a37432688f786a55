package agents

import (
	"path/filepath"
	"slices"
	"strings"

	"gitvow/findings"
	"gitvow/gate/call"
	"gitvow/gitx"
)

// addGeminiPaths adds to a call every other file that Gemini may take its paths to mean. It drops NULs
// and a leading @, decodes percent escapes, and has replace search for a file that is not where it was said to be.
func addGeminiPaths(c *call.Call) {
	for _, file := range slices.Clone(c.Files) {
		bare := strings.ReplaceAll(file.Path, "\x00", "")
		meant := []string{bare}
		if rest, ok := strings.CutPrefix(bare, "@"); ok {
			meant = append(meant, strings.TrimLeft(rest, `/\`))
		}
		if last := meant[len(meant)-1]; c.Tool == "Edit" && !filepath.IsAbs(last) {
			meant = append(meant, endingIn(c.Dir, last)...)
		}
		known := []string{filepath.Clean(file.Path)}
		for _, path := range meant {
			file.Path = filepath.Clean(findings.Unescape(path))
			if !slices.Contains(known, file.Path) {
				known, c.Files = append(known, file.Path), append(c.Files, file)
			}
		}
	}
}

// endingIn returns the files near the top of dir whose paths end in rel, unless rel itself is there.
func endingIn(dir, rel string) (found []string) {
	if _, err := gitx.Lstat(filepath.Join(dir, rel)); err == nil {
		return nil
	}
	const mostFolders = 500 // Gemini reads 50, not counting the ignored ones
	queue := []string{dir}
	for i := 0; i < min(len(queue), mostFolders); i++ {
		entries, _ := gitx.ReadDir(queue[i]) // nor can Gemini read it
		for _, entry := range entries {
			switch path := filepath.Join(queue[i], entry.Name()); {
			case entry.IsDir() && entry.Name() != ".git" && entry.Name() != "node_modules":
				queue = append(queue, path)
			case entry.Name() == filepath.Base(rel) && strings.HasSuffix(filepath.ToSlash(path), rel):
				found = append(found, path)
			}
		}
	}
	return found
}
