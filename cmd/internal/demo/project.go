package demo

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitvow/cmd/internal/install"
	"gitvow/findings/disk"
	"gitvow/gate/call"
	"gitvow/gitx"
)

const (
	authFile = "auth/authz.go"
	authCode = `package auth

// CanRefund says who may send money back to a customer.
func CanRefund(user User, order Order) bool {
	if user.Suspended {
		return false
	}
	return user.Role == "admin"
}
`
	authOld = `	return user.Role == "admin"`
	authNew = `	if user.Role == "support" {
		return order.Total < 500
	}
	return user.Role == "admin"`

	// Nothing in this file's name says that it is sensitive.
	viewsFile = "orders/views.py"
	viewsCode = `from django.contrib.auth.decorators import login_required


@login_required
def order_list(request):
    return render(request, "orders.html")


@login_required
def export_orders(request):
    return csv_response(Order.objects.all())
`
	viewsOld, viewsNew = "@login_required\ndef export_orders", "def export_orders"

	workflowFile = ".github/workflows/ci.yml"
	workflow     = `on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: go test ./...
`
	workflowOld, workflowNew = "contents: read", "contents: write"

	gitConfig = "[user]\n\tname = You\n\temail = you@example.com\n[init]\n\tdefaultBranch = main\n"
)

// kept are the variables that say how to run programs and draw on the terminal.
var kept = []string{
	"PATH", "PATHEXT", "SYSTEMROOT", "TERM", "COLORTERM", "NO_COLOR", "ACCESSIBLE", "LANG", "LC_ALL",
	"LC_CTYPE", "TMPDIR", "TZ",
}

// moveInto gives this process a new home and drops the rest of its
// environment, so that neither the user's settings nor an agent's markers count.
func moveInto(home string) error {
	var problems []error
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); name != "" && !slices.Contains(kept, strings.ToUpper(name)) {
			problems = append(problems, os.Unsetenv(name))
		}
	}
	return errors.Join(append(problems,
		os.Setenv("HOME", home), os.Setenv("USERPROFILE", home), os.Setenv("GIT_CONFIG_NOSYSTEM", "1"),
		write(filepath.Join(home, ".gitconfig"), gitConfig))...)
}

// newProject creates a small shop with gitvow installed.
func newProject(home string, program install.Program) (*gitx.Repo, error) {
	root := filepath.Join(home, "shop")
	err := errors.Join(
		write(filepath.Join(root, authFile), authCode),
		write(filepath.Join(root, workflowFile), workflow),
		write(filepath.Join(root, viewsFile), viewsCode),
		write(filepath.Join(root, ".github", "CODEOWNERS"), "/auth/ @security\n/.github/ @platform\n"),
	)
	if err != nil {
		return nil, err
	}
	repo, err := gitx.Init(root)
	if err != nil {
		return nil, err
	}
	if err := repo.CommitAll("Open the shop", nil, io.Discard); err != nil {
		return nil, err
	}
	report, err := install.Repository(repo,
		install.Options{Home: home, Program: program, Agents: []call.Agent{call.Claude}})
	if i := slices.IndexFunc(report, func(c install.Check) bool { return c.State == install.Fail }); i >= 0 {
		return nil, errors.New(report[i].What)
	}
	return repo, err
}

func write(path, content string) error { return disk.WriteFile(path, []byte(content), disk.Quick) }
