// Package starter writes the first version of a team's own provider.
package starter

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"gitvow/gitx"
	"gitvow/providers"
)

//go:embed templates
var templates embed.FS

// Language is one in which a provider can be started.
type Language struct {
	Name      string
	template  string
	extension string
	runner    string // what precedes the file in a policy's command
}

// Languages returns every language.
func Languages() []Language {
	return []Language{
		{"sh", "provider.sh", "", "./"},
		{"python", "provider.py", ".py", "python3 "},
		{"node", "provider.mjs", ".mjs", "node "},
	}
}

// ParseLanguage returns the language with a name.
func ParseLanguage(name string) (Language, error) {
	var names []string
	for _, language := range Languages() {
		if strings.EqualFold(name, language.Name) {
			return language, nil
		}
		names = append(names, language.Name)
	}
	return Language{}, fmt.Errorf("unknown language %q; use %s", name, strings.Join(names, ", "))
}

// CheckName accepts the names that need no quoting as a file, in a command, or in JSON or YAML.
func CheckName(name string) error {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	if name == "" || !strings.Contains(letters, name[:1]) || strings.Trim(name, letters+"0123456789-_") != "" {
		return fmt.Errorf(`%q cannot name a provider; start with a letter, and use letters, digits, "-" and "_"`, name)
	}
	return nil
}

// Entry is a provider as a policy lists it.
type Entry struct {
	name, command string
	questions     []providers.Question
}

// JSON returns the entry for a policy.json.
func (e Entry) JSON() string {
	return fmt.Sprintf("{\"name\": %q, \"command\": %q,\n \"questions\": [%s]}", e.name, e.command, e.list("%q"))
}

// YAML returns the entry for a policy.yaml. The name is quoted because it may be "null" or "true".
func (e Entry) YAML() string {
	return fmt.Sprintf("- name: %q\n  command: %s\n  questions: [%s]", e.name, e.command, e.list("%s"))
}

func (e Entry) list(format string) string {
	var items []string
	for _, question := range e.questions {
		items = append(items, fmt.Sprintf(format, question))
	}
	return strings.Join(items, ", ")
}

// Write creates a working provider in the repository's .gitvow folder, and
// returns its relative path and its policy entry. It never replaces a file.
func Write(repo *gitx.Repo, name string, language Language) (string, Entry, error) {
	if err := CheckName(name); err != nil {
		return "", Entry{}, err
	}
	source, err := templates.ReadFile("templates/" + language.template)
	if err != nil {
		return "", Entry{}, err
	}
	rel := ".gitvow/" + name + language.extension
	err = create(repo.Abs(rel), source)
	if errors.Is(err, fs.ErrExist) {
		err = fmt.Errorf("%s already exists, and was left as it is; choose another name", rel)
	}
	return rel, Entry{name, language.runner + rel, providers.Questions()}, err
}

func create(path string, source []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o755)
	if err != nil {
		return err
	}
	_, err = file.Write(source)
	err = errors.Join(err, file.Close())
	if err != nil {
		_ = os.Remove(path) // half a provider would block the next try
	}
	return err
}
