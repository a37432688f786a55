package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// topFolders import only themselves and those after them.
var topFolders = []string{"cmd", "card", "gate", "providers", "findings", "gitx"}

// barredImports point down, and are still not wanted. Each folder stands for those below it too.
var barredImports = []struct{ from, to, why string }{
	{"cmd/internal/audit", "card/terminal", "package ask reaches the person"},
	{"cmd/internal/audit", "cmd/internal/ask", "reading history needs no person"},
	{"card", "gate", "a waiting call is an item like any other"},
}

// programStarters are the packages besides gitx that start a process, with what they start.
var programStarters = []string{
	"providers",                 // providers and the classifier
	"cmd/gitvow-hook",           // the full executable
	"cmd/internal/demo",         // gitvow itself
	"cmd/internal/forge",        // gh and glab
	"cmd/internal/install",      // a hook, to probe it
	"cmd/internal/ask/presence", // the system's tools that tell whether a person is there
}

// testHelpers are linked into no executable that is released.
var testHelpers = []string{"cmd/internal/dev", "gitx/gittest"}

func inFolder(name, folder string) bool { return strings.HasPrefix(name+"/", folder+"/") }

// eachSourceFile visits the module's Go files other than tests, for every system and build tag.
func eachSourceFile(t *testing.T, visit func(name string, file *ast.File, imports []string)) {
	t.Helper()
	module := os.DirFS("../..")
	for _, top := range topFolders {
		err := fs.WalkDir(module, top, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), "../../"+name, nil, parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			var imports []string
			for _, spec := range file.Imports {
				imports = append(imports, strings.Trim(spec.Path.Value, "\"`"))
			}
			visit(name, file, imports)
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestImportsPointDown(t *testing.T) {
	depth := func(name string) int {
		return slices.IndexFunc(topFolders, func(top string) bool { return inFolder(name, top) })
	}
	eachSourceFile(t, func(name string, _ *ast.File, imports []string) {
		for _, imported := range imports {
			target, ours := strings.CutPrefix(imported, "gitvow/")
			if !ours {
				continue
			}
			if depth(target) < depth(name) {
				t.Errorf("%s imports %s; imports point down %v", name, target, topFolders)
			}
			for _, barred := range barredImports {
				if inFolder(name, barred.from) && inFolder(target, barred.to) {
					t.Errorf("%s imports %s; %s", name, target, barred.why)
				}
			}
		}
	})
}

// A call may name a Windows share, which must not be contacted before the verdict.
func TestTheGateLooksPathsUpThroughGitx(t *testing.T) {
	judging := []string{"gate", "gate/analyze", "gate/applypatch", "gate/rules", "gate/scene", "gate/shell"}
	lookUps := []string{"os.Stat", "os.Lstat", "os.ReadDir", "os.ReadFile", "os.Readlink", "filepath.Glob"}
	eachSourceFile(t, func(name string, file *ast.File, _ []string) {
		if !slices.Contains(judging, path.Dir(name)) || strings.HasSuffix(name, "_test.go") {
			return
		}
		for node := range ast.Preorder(file) {
			if used, ok := node.(*ast.SelectorExpr); ok && slices.Contains(lookUps, types.ExprString(used)) {
				t.Errorf("%s uses %s; gitx has a form that leaves other machines alone", name, types.ExprString(used))
			}
		}
	})
}

func TestOnlyGitxRunsGit(t *testing.T) {
	eachSourceFile(t, func(name string, file *ast.File, imports []string) {
		helpsTests := slices.ContainsFunc(testHelpers, func(folder string) bool { return inFolder(name, folder) })
		if helpsTests || path.Dir(name) == "gitx" || !slices.Contains(imports, "os/exec") {
			return
		}
		if !slices.Contains(programStarters, path.Dir(name)) {
			t.Errorf("%s starts a process; if that is not git, add its package to programStarters", name)
		}
		for node := range ast.Preorder(file) {
			literal, ok := node.(*ast.BasicLit)
			if ok && literal.Value == strconv.Quote("git") {
				t.Errorf("%s starts processes and names git; ask gitx instead", name)
			}
		}
	})
}
