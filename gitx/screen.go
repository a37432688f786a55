package gitx

import (
	"errors"
	"io/fs"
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

// Ignored reports whether git would leave a repository-relative path out of
// commits. A tracked file is never ignored.
func (r *Repo) Ignored(rel string) (bool, error) {
	// "./" keeps a leading colon from being read as pathspec magic.
	_, err := r.run("check-ignore", "-q", "--", "./"+rel)
	if saidNo(err) {
		return false, nil
	}
	return err == nil, r.unlessBare(err)
}

// MayIgnore is a quick screen before Ignored. It reports false only if no
// pattern, in any file that git could take patterns from for the user with this
// home, ends in a name that matches a part of the repository-relative path.
func (r *Repo) MayIgnore(rel, home string) bool {
	if strings.Contains(strings.ToLower(strings.Join(configVariables(), "\n")), "excludesfile") {
		return true
	}
	files := []string{filepath.Join(r.CommonDir, "info", "exclude"), userFile(home, "ignore")}
	for _, value := range r.settingsInFiles(home)["core.excludesfile"] { // whether or not this setting wins
		files = append(files, settingPath(r.Root, value, home))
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

// fileSettings holds every value of each key, in the order read, under the key that git config gives it.
type fileSettings map[string][]string

// settingsInFiles reads the one-line settings of the usual files, and of those that they include on any condition.
func (r *Repo) settingsInFiles(home string) fileSettings {
	settings := fileSettings{}
	for _, file := range r.usualConfigFiles(home) {
		settings.read(file, home, 0)
	}
	return settings
}

func (s fileSettings) read(file, home string, depth int) {
	const maxDepth = 10 // git's own

	content, _ := ReadRegular(file, maxScreened) // most of the places that git looks in are empty
	section := ""
	for line := range strings.Lines(content) {
		line = strings.TrimSpace(line)
		if header, rest, closed := strings.Cut(line, "]"); closed && line[0] == '[' {
			name, subsection, _ := strings.Cut(header[1:], " ")
			section, line = strings.TrimSuffix(strings.ToLower(name)+"."+strings.Trim(subsection, ` "`), "."), rest
		}
		name, text, assigned := strings.Cut(line, "=")
		if !assigned {
			continue
		}
		key, value := section+"."+strings.ToLower(strings.TrimSpace(name)), settingValue(text)
		s[key] = append(s[key], value)
		if strings.HasPrefix(key, "include") && strings.HasSuffix(key, ".path") && depth < maxDepth {
			s.read(settingPath(filepath.Dir(file), value, home), home, depth+1)
		}
	}
}

// settingPath returns the file that a setting names, where a relative path starts in dir.
func settingPath(dir, value, home string) string {
	if below, ok := strings.CutPrefix(value, "~/"); ok {
		return filepath.Join(home, below)
	}
	return pointedTo(dir, value)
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
