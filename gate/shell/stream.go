package shell

import (
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/paths"
	"gitvow/gitx"
)

// stream is what flows through a pipe: text as far as it is known, or the content of a file.
type stream struct {
	argv.Word
	file string
}

func unknownStream() stream { return stream{Word: argv.Word{Unknown: true}} }

func printed(line argv.Word) stream { return stream{Word: line.With(line.Text + "\n")} }

// collector joins the output of several commands.
type collector struct {
	parts []argv.Word
	file  string
}

func (c *collector) add(out stream, f frame) {
	if f.captured && out != (stream{}) {
		c.parts = append(c.parts, out.Word)
		if out.file != "" {
			c.file = out.file
		}
	}
}

func (c *collector) empty() bool { return len(c.parts) == 0 }

// doubt marks the output as one of several that are possible.
func (c *collector) doubt() {
	if !c.empty() {
		c.parts[0].Unknown = true
	}
}

func (c *collector) stream() stream { return stream{Join(c.parts, ""), c.file} }

// texts knows the content of files: those that the line writes, and those on disk that are no installed tool's.
type texts struct {
	root    string
	home    string
	written map[string]argv.Word
}

func (t *texts) write(file argv.Word, content argv.Word) {
	if file.Text != "/dev/null" {
		t.written[path.Clean(file.Text)] = content
	}
}

func (t *texts) wrote(file argv.Word) (argv.Word, bool) {
	content, ok := t.written[path.Clean(file.Text)]
	return content, ok
}

// open returns a file as a stream, without reading the disk.
func (t *texts) open(file argv.Word) stream {
	if content, ok := t.wrote(file); ok {
		return stream{Word: content}
	}
	if file.Unknown || file.Glob {
		return unknownStream()
	}
	return stream{Word: argv.Word{Unknown: true}, file: file.Text}
}

// sniffSize is how much of a file is read to tell what it is.
const sniffSize = 256

// load returns a regular file that is no installed tool's, if wanted accepts its first
// bytes. It returns at most one byte more than MaxScript.
func (t *texts) load(name string, wanted func(start string) bool) (string, bool) {
	if !filepath.IsAbs(name) {
		return "", false
	}
	name = gitx.Resolve(name)
	if !paths.Within(name, t.root) && paths.Of(t.home, t.root).Installed(name) {
		return "", false
	}
	if info, err := gitx.Stat(name); err != nil || !info.Mode().IsRegular() {
		return "", false
	}
	file, err := os.Open(name)
	if err != nil {
		return "", false
	}
	defer file.Close()
	var text strings.Builder
	if _, err := io.Copy(&text, io.LimitReader(file, sniffSize)); err != nil || !wanted(text.String()) {
		return "", false
	}
	_, err = io.Copy(&text, io.LimitReader(file, MaxScript+1-sniffSize))
	return text.String(), err == nil
}

func isText(start string) bool { return !strings.Contains(start, "\x00") }

// Content returns the text of a file that the line writes, or else of one on
// disk that is no installed tool's, up to MaxScript bytes.
func (s Script) Content(file argv.Word) (string, bool) {
	if s.texts == nil {
		return "", false
	}
	opened := s.texts.open(file)
	if opened.file == "" {
		return opened.Text, opened.Text != ""
	}
	return s.texts.load(opened.file, isText)
}
