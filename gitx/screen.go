package gitx

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// maxScreened bounds a file of patterns or settings that is read without git, in bytes.
const maxScreened = 4 << 20

// MayHaveTag is a quick screen before asking git. It reports false only if
// refs are kept in plain files, and none of them is this tag.
func (r *Repo) MayHaveTag(name string) bool {
	for _, path := range []string{"reftable", "refs/tags/" + name} {
		if _, err := os.Lstat(filepath.Join(r.CommonDir, path)); !errors.Is(err, fs.ErrNotExist) {
			return true
		}
	}
	packed, err := ReadRegular(filepath.Join(r.CommonDir, "packed-refs"), maxScreened)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	return strings.Contains(packed, " refs/tags/"+name+"\n")
}

// MayIgnore is a quick screen before Ignored. It reports false only if no
// pattern, in any file that git could take patterns from for the user with this
// home, ends in a name that matches a part of the repository-relative path.
func (r *Repo) MayIgnore(rel, home string) bool {
	if strings.Contains(strings.ToLower(strings.Join(configVariables(), "\n")), "excludesfile") {
		return true
	}
	files := []string{filepath.Join(r.CommonDir, "info", "exclude"), userFile(home, "ignore")}
	for _, config := range r.usualConfigFiles(home) {
		files = append(files, r.excludesFiles(config, home, 0)...)
	}
	for dir := rel; dir != "."; {
		dir = path.Dir(dir)
		files = append(files, r.Abs(dir+"/.gitignore"))
	}
	parts := strings.Split(strings.ToLower(rel), "/")
	return slices.ContainsFunc(files, func(file string) bool {
		content, err := ReadRegular(file, maxScreened)
		if err != nil { // git, too, passes over one that it cannot read
			return errors.Is(err, ErrTooLarge)
		}
		for line := range strings.Lines(strings.TrimPrefix(content, "\ufeff")) {
			if mayMatch(line, parts) {
				return true
			}
		}
		return false
	})
}

func configVariables() []string {
	return slices.DeleteFunc(os.Environ(), func(pair string) bool { return !strings.HasPrefix(pair, "GIT_CONFIG_") })
}

// mayMatch reports whether a line of a .gitignore could match a path with these lower-case parts.
func mayMatch(line string, parts []string) bool {
	line = strings.TrimRight(line, " \r\n/")
	if line == "" || line[0] == '#' || line[0] == '!' {
		return false
	}
	names := strings.Split(strings.ReplaceAll(strings.ToLower(line), "[!", "[^"), "/")
	return !slices.ContainsFunc(names, func(name string) bool {
		return name != "" && !strings.Contains(name, "[:") && !slices.ContainsFunc(parts, func(part string) bool {
			matched, err := path.Match(name, part)
			return matched || err != nil
		})
	})
}

// excludesFiles returns every core.excludesFile in a configuration file and in
// those that it includes, whether or not that setting wins.
func (r *Repo) excludesFiles(config, home string, depth int) []string {
	const maxDepth = 10 // git's own
	var files []string
	for key, value := range settings(config) {
		if below, ok := strings.CutPrefix(value, "~/"); ok {
			value = filepath.Join(home, below)
		}
		switch {
		case key == "core.excludesfile":
			files = append(files, pointedTo(r.Root, value))
		case strings.HasPrefix(key, "include") && strings.HasSuffix(key, ".path") && depth < maxDepth:
			files = append(files, r.excludesFiles(pointedTo(filepath.Dir(config), value), home, depth+1)...)
		}
	}
	return files
}

// RemoteURL returns the URL that the repository's own configuration gives a remote, or "". It starts no process.
func (r *Repo) RemoteURL(name string) string {
	for key, value := range settings(filepath.Join(r.CommonDir, "config")) {
		if key == "remote."+name+".url" {
			return value
		}
	}
	return ""
}

// settings lists the one-line settings of a configuration file, under the keys that git config gives them.
func settings(file string) iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		content, _ := ReadRegular(file, maxScreened) // most of the places that git looks in are empty
		section := ""
		for line := range strings.Lines(content) {
			line = strings.TrimSpace(line)
			if header, rest, closed := strings.Cut(line, "]"); closed && line[0] == '[' {
				name, subsection, _ := strings.Cut(header[1:], " ")
				section, line = strings.TrimSuffix(strings.ToLower(name)+"."+strings.Trim(subsection, ` "`), "."), rest
			}
			key, value, assigned := strings.Cut(line, "=")
			if assigned && !yield(section+"."+strings.ToLower(strings.TrimSpace(key)), settingValue(value)) {
				return
			}
		}
	}
}

func settingValue(text string) string {
	text = strings.TrimSpace(text)
	if quoted, ok := strings.CutPrefix(text, `"`); ok {
		text, _, _ = strings.Cut(quoted, `"`)
	} else if comment := strings.IndexAny(text, "#;"); comment >= 0 {
		text = strings.TrimSpace(text[:comment])
	}
	return strings.ReplaceAll(text, `\\`, `\`)
}
