package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"gitvow/gate/argv"
)

// redirections is what a statement's redirections do.
type redirections struct {
	files   []File
	stdout  *argv.Word // the file that takes the output
	appends bool
	reader  *syntax.ProcSubst // the commands that take the output
}

// redirected follows a statement with its redirections applied.
func (r *reader) redirected(stmt *syntax.Stmt, f frame) stream {
	var to redirections
	for _, redirect := range stmt.Redirs {
		r.redirect(redirect, &to, &f)
	}
	f.captured = f.captured || to.stdout != nil || to.reader != nil
	var out stream
	if simple, ok := stmt.Cmd.(*syntax.CallExpr); ok {
		out = r.simple(simple, to.files, f)
	} else {
		if len(to.files) > 0 {
			r.emit(Command{Source: f.source(stmt), Dir: r.dir, Files: to.files}, f)
		}
		out = r.construct(stmt.Cmd, f)
	}
	if stmt.Cmd == nil {
		out = f.stdin // $(< file)
	}
	switch {
	case to.reader != nil:
		f.stdin = out
		r.capture(to.reader.Stmts, f)
	case to.stdout != nil:
		r.save(*to.stdout, out.Word, to.appends)
	default:
		return out
	}
	return stream{}
}

// save remembers what the line puts in a file, in case it runs the file later.
func (r *reader) save(file, content argv.Word, appends bool) {
	if before, ok := r.texts.wrote(file); ok && appends {
		// Appending copies; a tenth of the size keeps thousands of echo >> lines within bounds.
		if !r.spend(len(before.Text) / 10) {
			return
		}
		content = Join([]argv.Word{before, content}, "")
	}
	r.texts.write(file, content)
}

func (r *reader) redirect(redirect *syntax.Redirect, to *redirections, f *frame) {
	fromStdout := redirect.N == nil || redirect.N.Value == "1"
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		f.stdin = stream{Word: r.document(redirect, *f)}
		return
	case syntax.WordHdoc:
		f.stdin = printed(r.word(redirect.Word, *f))
		return
	case syntax.DplIn:
		r.word(redirect.Word, *f)
		return
	}
	if process, ok := redirect.Word.Parts[0].(*syntax.ProcSubst); ok && process.Op == syntax.CmdOut && fromStdout {
		to.reader = process
		return
	}
	for _, target := range r.fields([]*syntax.Word{redirect.Word}, *f) {
		if redirect.Op == syntax.DplOut && strings.Trim(target.Text, "0123456789-") == "" {
			continue
		}
		file := File{Path: r.throughLinks(under(r.dir, target), true), Access: Writes, Redirect: true}
		file.Spares = strings.Contains(redirect.Op.String(), ">>")
		if redirect.Op == syntax.RdrIn {
			file.Access, f.stdin = Reads, r.texts.open(file.Path)
		} else if fromStdout && redirect.Op != syntax.RdrInOut {
			to.stdout, to.appends = &file.Path, file.Spares
		}
		if !isPseudoFile(file.Path.Text) && r.spend(pathCost(file.Path)) {
			to.files = append(to.files, file)
		}
	}
}

// isPseudoFile reports whether a path names a stream, which holds nothing to lose or leak.
func isPseudoFile(name string) bool {
	return strings.HasPrefix(name, "/dev/") && argv.Names("null stdin stdout stderr tty zero random urandom fd/*").Has(name[len("/dev/"):])
}

// document returns the text of a here-document.
func (r *reader) document(redirect *syntax.Redirect, f frame) argv.Word {
	if redirect.Hdoc == nil {
		return argv.Word{}
	}
	e := expander{reader: r, frame: f}
	if delimiter := redirect.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		e.literal(redirect.Hdoc.Lit())
	} else {
		e.parts(redirect.Hdoc.Parts, inDocument)
	}
	text := e.take()
	if redirect.Op == syntax.DashHdoc {
		var stripped strings.Builder
		for line := range strings.Lines(text.Text) {
			stripped.WriteString(strings.TrimLeft(line, "\t"))
		}
		text.Text = stripped.String()
	}
	return text
}
