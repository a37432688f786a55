//go:build real

package sql

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const schema = `
CREATE TABLE orders (id int, customer_id int, status text, total numeric, paid bool, note text, placed_at date, created_at date);
CREATE TABLE carts (id int, stale bool);
CREATE TABLE customers (id int, email text);
CREATE TABLE entries (memo text);
CREATE TABLE items (order_id int);
CREATE TABLE notes (id int, body text);
CREATE TABLE posts (id int, title text);
CREATE TABLE t (id int, a int);
`

// TestReadsLeaveSQLiteAlone runs all that is classed read on a database that is opened read-only.
// Statements of other dialects fail too, but none may fail for trying to write.
func TestReadsLeaveSQLiteAlone(t *testing.T) {
	dir := t.TempDir()
	run := func(script string, args ...string) (string, error) {
		cmd := exec.Command("sqlite3", append(args, "-safe", "-batch", filepath.Join(dir, "shop.db"))...)
		cmd.Dir, cmd.Env, cmd.Stdin = dir, []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH")}, strings.NewReader(script)
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	if out, err := run(schema); err != nil {
		t.Fatal(out, err)
	}
	const refusal = "readonly database"
	if out, _ := run("INSERT INTO t VALUES (1, 1)", "-readonly"); !strings.Contains(out, refusal) {
		t.Fatalf("a write was not refused: %s", out)
	}
	for _, c := range cases(t) {
		if class(Analyze(c.SQL)) == "read" {
			if out, _ := run(c.SQL, "-readonly"); strings.Contains(out, refusal) {
				t.Errorf("%q: %s", c.SQL, out)
			}
		}
	}
}
