package analyze

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/call"
	"gitvow/gate/paths"
	"gitvow/gate/risk"
	"gitvow/gate/scene"
	"gitvow/gate/shell"
	"gitvow/gitx"
)

// Filesystem assesses a call by what its tool does and by every path that it
// names. argument, if not empty, is one more argument that holds paths.
func Filesystem(s *scene.Scene, argument string) risk.Assessment {
	files := slices.Concat(s.Files(), ArgumentFiles(s, argument))
	if len(files) == 0 {
		if toolAccess(s.Call) == shell.Reads {
			return risk.Assessment{Level: risk.Read, Reason: "only reads"}
		}
		return risk.Assessment{Reason: "names no path", Unparsed: true}
	}
	layout := layoutOf(s)
	var worst risk.Assessment
	for _, file := range files {
		worst = risk.Worse(worst, touching(layout, file))
	}
	return worst
}

func layoutOf(s *scene.Scene) paths.Layout {
	if s.Repo == nil {
		return paths.Of(s.Home, "")
	}
	return paths.Of(s.Home, s.Repo.Root)
}

func touching(layout paths.Layout, file scene.File) risk.Assessment {
	found := func(level risk.Level, reason string) risk.Assessment {
		return risk.Assessment{Level: level, Reason: reason, Part: file.Path.Text, Unparsed: file.Real == "" && level > risk.Read}
	}
	switch place := layout.Place(file.Real); {
	case file.Access == shell.Reads:
		return found(risk.Read, "only reads")
	case file.Real == "":
		return found(risk.Write, "changes a path that cannot be resolved")
	case place.System():
		return found(risk.Dangerous, "changes a system folder")
	case place.Vital() && file.Access >= shell.Removes:
		return found(risk.Dangerous, "changes a whole home folder")
	case layout.Config(file.Real) || layout.Config(filepath.Clean(file.Path.Text)) || layout.StartUp(file.Real):
		return found(risk.Destructive, "changes a config file or dotfile")
	case file.Access == shell.Removes:
		return found(risk.Destructive, "deletes a file or folder")
	}
	return found(risk.Write, "writes in an ordinary folder")
}

// ArgumentFiles returns the files that the arguments of an MCP tool, or of
// another that gitvow does not know, name at any depth, and what the tool's
// name says it does to them. extra, if not empty, also holds paths.
func ArgumentFiles(s *scene.Scene, extra string) []scene.File {
	if s.Call.Kind != call.MCP && s.Call.Kind != call.Other && extra == "" {
		return nil
	}
	var files []scene.File
	access := toolAccess(s.Call)
	copies := hasWord(toolWords(s.Call), "copy cp upload")
	var walk func(name string, value gjson.Result, depth int)
	walk = func(name string, value gjson.Result, depth int) {
		if value.Type == gjson.JSON && depth < depthMax {
			for key, item := range value.ForEach {
				walk(cmp.Or(key.Str, name), item, depth+1)
			}
		} else if path, ok := pathIn(s, name, value.Str, name == extra); ok {
			file := shell.File{Path: argv.Word{Text: path}, Access: access, Recursive: true}
			if copies && hasWord(words(name), "source src from") {
				file.Access = shell.Reads
			}
			files = append(files, scene.File{File: file, Real: gitx.Resolve(path)})
		}
	}
	input := gjson.Parse(string(s.Call.Input))
	walk("input", input, 0)
	if strings.Contains(extra, ".") {
		walk(extra, input.Get(extra), 0)
	}
	return files
}

// Limits past which an argument is not searched for paths.
const (
	depthMax = 32
	pathMax  = 4096
)

// pathIn returns the absolute path that an argument holds, if its name or its look says that it holds one.
func pathIn(s *scene.Scene, name, text string, sure bool) (string, bool) {
	if text == "" || len(text) > pathMax {
		return "", false
	}
	if address, ok := strings.CutPrefix(text, "file:/"); ok {
		decoded, _ := plain.Unpercent(strings.TrimPrefix(address, "/localhost/"))
		text = "/" + strings.TrimLeft(decoded, "/")
	}
	if text == "~" || strings.HasPrefix(text, "~/") {
		text = s.Home + text[1:]
	}
	parts := words(name)
	looksLikePath := filepath.IsAbs(text) && !strings.Contains(text, "\n")
	switch {
	case sure:
	case hasWord(parts[max(0, len(parts)-1):], proseNames):
		return "", false
	case !hasWord(parts, pathNames) && !looksLikePath:
		return "", false
	}
	return s.Abs(text), true
}

// toolAccess returns what a tool does to the paths that it is given. Only a name that plainly says so reads.
func toolAccess(c call.Call) shell.Access {
	switch name := toolWords(c); {
	case c.Kind == call.Read:
		return shell.Reads
	case c.Kind == call.Edit:
		return shell.Writes
	case hasWord(name, removingVerbs):
		return shell.Removes
	case hasWord(name, readingVerbs) && !hasWord(name, writingVerbs):
		return shell.Reads
	}
	return shell.Writes
}

func toolWords(c call.Call) []string {
	if c.BareTool != "" {
		return words(c.BareTool)
	}
	return words(c.Tool)
}

// words splits a name in snake, kebab or camel case.
func words(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

func hasWord(words []string, wanted argv.Names) bool { return slices.ContainsFunc(words, wanted.Has) }

const (
	pathNames argv.Names = "path paths file files filename filenames filepath pathname dir dirs directory " +
		"directories folder folders source sources src destination dest dst target targets from to output location"
	proseNames argv.Names = "content contents text body data string str message description title prompt pattern " +
		"patterns query regex command code replacement"
	readingVerbs argv.Names = "read get list ls search find grep glob view show cat head tail stat info tree " +
		"exists describe inspect count diff compare checksum preview"
	writingVerbs argv.Names = "write edit create update replace put set save append insert patch apply modify " +
		"add move rename copy mkdir make touch chmod chown link download export extract sync format fix run exec " +
		"execute overwrite change restore and or"
	removingVerbs argv.Names = "delete remove rm rmdir unlink trash erase purge wipe truncate clear clean"
)
