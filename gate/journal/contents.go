package journal

import (
	"errors"
	"path"
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/call"
	"gitvow/gate/shell"

	"mvdan.cc/sh/v3/syntax"
)

// withoutContents returns a command less the text that it would put in files.
func withoutContents(command string) string { return withoutPrinted(withoutHeredocs(command)) }

// withoutStrings returns a line of PowerShell less its documents, and any other line as it is.
func withoutStrings(line string, script shell.Script) string {
	var out strings.Builder
	done := 0
	for _, content := range script.Contents() {
		if content.Start >= done {
			out.WriteString(line[done:content.Start] + Omitted)
			done = content.End
		}
	}
	return out.String() + line[done:]
}

// withoutHeredocs empties every here-document but those that are code for a
// shell or a database. It goes by lines, not by syntax, so that it also finds
// those in quoted commands and in lines that do not parse.
func withoutHeredocs(text string) string {
	if !strings.Contains(text, "<<") {
		return text
	}
	var out strings.Builder
	var open []string // the delimiters still to come
	marked, nested := false, false
	for line := range strings.Lines(text) {
		switch {
		case len(open) == 0:
			if !feedsInterpreter(line) {
				before, _, _ := strings.Cut(line, "<<")
				open, nested = delimiters(line), strings.ContainsAny(before, `'"(`)
			}
		case closes(line, open[0], nested):
			open, marked = open[1:], false
		case marked:
			continue
		default:
			line, marked = Omitted+"\n", true
		}
		out.WriteString(line)
	}
	return out.String()
}

// delimiters returns the words that end the here-documents which a line opens.
func delimiters(line string) []string {
	var words []string
	for {
		before, after, found := strings.Cut(line, "<<")
		if !found {
			return words
		}
		line = strings.TrimLeft(after, "<")
		word := strings.TrimLeft(strings.TrimPrefix(after, "-"), " \t'\"\\")
		if end := strings.IndexAny(word, " \t\r\n'\"\\;&|<>()"); end >= 0 {
			word = word[:end]
		}
		if arithmetic := strings.LastIndex(before, "((") > strings.LastIndex(before, "))"); word != "" && !arithmetic {
			words = append(words, word)
		}
	}
}

// closes reports whether a line ends a here-document. One nested in quotes or brackets may end together with them.
func closes(line, delimiter string, nested bool) bool {
	rest, ok := strings.CutPrefix(strings.TrimLeft(line, "\t"), delimiter)
	if !ok || strings.TrimRight(rest, "\r\n") == "" {
		return ok
	}
	return nested && strings.IndexByte(`'")`, rest[0]) >= 0
}

// feedsInterpreter reports whether the one here-document that a line opens is code that the gate reads.
func feedsInterpreter(line string) bool {
	before, after, found := strings.Cut(line, "<<")
	if !found || strings.Contains(after, "<<") {
		return false
	}
	command := before[strings.LastIndexAny(before, ";&|(")+1:]
	if _, piped, ok := strings.Cut(after, "|"); ok && strings.TrimSpace(command) == "cat" {
		command = piped[:strings.IndexAny(piped+";", ";&|")]
	}
	words := strings.Fields(command)
	return slices.ContainsFunc(words, func(word string) bool { return interpreters.Has(path.Base(word)) }) &&
		!strings.ContainsAny(command, ">") && !strings.Contains(command, "cat ") && !strings.Contains(command, "tee ")
}

const interpreters = argv.UnixShells + " ssh psql mysql mariadb sqlite3 sqlcmd duckdb"

// withoutPrinted empties the echo, printf and here-strings whose output goes to a file, and the patches and inline scripts that write one.
func withoutPrinted(line string) string {
	if !mayFillFile(line) {
		return line
	}
	file, err := bashOrZsh(line)
	if errors.Is(err, shell.ErrLimit) { // what it would write cannot be told from the rest
		return Omitted
	}
	if err != nil {
		return line
	}
	var out strings.Builder
	var done, savedUntil uint
	replace := func(start, end uint, text string) {
		if start >= done {
			out.WriteString(line[done:start] + text)
			done = end
		}
	}
	omit := func(first, last *syntax.Word) {
		if start := first.Pos().Offset(); start < savedUntil {
			replace(start, last.End().Offset(), "'"+Omitted+"'")
		}
	}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.Stmt:
			if saves(node) {
				savedUntil = max(savedUntil, node.End().Offset())
			}
		case *syntax.CallExpr:
			if len(node.Args) > 1 && argv.Names("echo printf print").Has(node.Args[0].Lit()) {
				omit(node.Args[1], node.Args[len(node.Args)-1])
			} else if start, end, ok := quotedCommand(node); ok {
				replace(start, end, withoutPrinted(line[start:end]))
			}
			for _, content := range writingArguments(node, line, node.Pos().Offset() < savedUntil) {
				replace(content.start, content.end, "'"+Omitted+"'")
			}
		case *syntax.Redirect:
			if node.Op == syntax.WordHdoc {
				omit(node.Word, node.Word)
			}
		}
	}
	return out.String() + line[done:]
}

func bashOrZsh(line string) (*syntax.File, error) {
	file, err := shell.Syntax(line, call.Bash)
	if err == nil || errors.Is(err, shell.ErrLimit) {
		return file, err
	}
	return shell.Syntax(line, call.Zsh)
}

// mayFillFile spares most lines a second parse.
func mayFillFile(line string) bool {
	prints := plain.Mentions(line, "echo", "print", "<<<", "console.log")
	printsToFile := prints && plain.Mentions(line, ">", "tee", "sponge", " of=")
	return printsToFile || carriesContents(line) || mayEdit(line)
}

// lineEditors rewrite the text that they are given, by a script on the command line.
const lineEditors argv.Names = "sed gsed perl ruby awk gawk mawk sd yq jq"

func mayEdit(line string) bool {
	if !plain.Mentions(line, ">", "tee", "sponge", "i ", "i.", "-i", "-I", "sd ") {
		return false
	}
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return r < 'a' || r > 'z' }) {
		if len(word) <= len("perl") && lineEditors.Has(word) {
			return true
		}
	}
	return false
}

// span is a part of a line, in bytes.
type span struct{ start, end uint }

// writingArguments returns where a call has a patch, inline code that writes a file, or an editor's script for one.
func writingArguments(command *syntax.CallExpr, line string, saved bool) []span {
	written := make([]argv.Word, len(command.Args))
	for i, arg := range command.Args {
		written[i].Text = line[arg.Pos().Offset():arg.End().Offset()]
	}
	scripts := editorScripts(written, saved)
	var spans []span
	for i := 1; i < len(command.Args); i++ {
		text, end := written[i].Text, command.Args[i].End().Offset()
		isCode := argv.Names("-c -e -r -Command apply_patch").Has(written[i-1].Text)
		printed := saved && plain.Mentions(text, "print(", "console.log(")
		perlWrites := strings.Contains(text, "open") && plain.Mentions(text, `, ">`, `,">`, `, '>`, `,'>`)
		fillsFile := printed || perlWrites || carriesContents(text)
		if isCode && fillsFile {
			spans = append(spans, span{end - uint(len(text)), end})
			continue
		}
		if len(scripts) == 0 {
			continue
		}
		attached := strings.HasPrefix(text, "-") && strings.HasSuffix(text, scripts[0].Text)
		if attached || text == scripts[0].Text {
			spans, scripts = append(spans, span{end - uint(len(scripts[0].Text)), end}), scripts[1:]
		}
	}
	return spans
}

// editorScripts returns the scripts of a line editor that edits in place, or whose output is saved.
// One that only picks lines by their numbers holds no text.
func editorScripts(command []argv.Word, saved bool) []argv.Word {
	at := slices.IndexFunc(command, func(arg argv.Word) bool { return lineEditors.Has(path.Base(arg.Text)) })
	if at < 0 {
		return nil
	}
	scripts, inPlace := shell.EditorScripts(shell.Command{Args: command[at:]})
	if !inPlace && !saved {
		return nil
	}
	return slices.DeleteFunc(scripts, func(script argv.Word) bool {
		return strings.Trim(script.Text, `'"0123456789,;$dp.`) == ""
	})
}

func carriesContents(text string) bool {
	return plain.Mentions(text, "*** Begin Patch", ".write(", ".write_", ".writelines(", "File.write", "writeFile",
		"appendFile", "file_put_contents", "Set-Content", "Add-Content", "Out-File", "::WriteAll")
}

// quotedCommand returns where the command stands, less its quotes, that a call such as sh -c '...' ends with.
func quotedCommand(command *syntax.CallExpr) (start, end uint, ok bool) {
	if !slices.ContainsFunc(command.Args, func(arg *syntax.Word) bool { return interpreters.Has(arg.Lit()) }) {
		return 0, 0, false
	}
	last := command.Args[len(command.Args)-1].Parts[0]
	switch last.(type) {
	case *syntax.SglQuoted, *syntax.DblQuoted:
		return last.Pos().Offset() + 1, last.End().Offset() - 1, true
	}
	return 0, 0, false
}

// saves reports whether a statement's standard output ends up in a file.
func saves(stmt *syntax.Stmt) bool {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		return cmd.Op == syntax.Pipe && saves(cmd.Y)
	case *syntax.CallExpr:
		copiesInput := func(arg *syntax.Word) bool { return argv.Names("tee sponge dd").Has(arg.Lit()) }
		if slices.ContainsFunc(cmd.Args, copiesInput) {
			return true
		}
	}
	return slices.ContainsFunc(stmt.Redirs, func(r *syntax.Redirect) bool {
		output := r.Op == syntax.RdrOut || r.Op == syntax.AppOut || r.Op == syntax.RdrClob || r.Op == syntax.RdrAll || r.Op == syntax.AppAll
		ofStdout := r.N == nil || r.N.Value == "1"
		return output && ofStdout && !strings.HasPrefix(r.Word.Lit(), "/dev/")
	})
}
