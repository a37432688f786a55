package signals

import (
	"fmt"
	"strings"
	"testing"
)

func pointerTo(digit string, size int) string {
	const format = "version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize %d\n"
	return fmt.Sprintf(format, strings.Repeat(digit, 64), size)
}

func TestAPointerIsNeverHarmless(t *testing.T) {
	one, two, large := pointerTo("1", 90), pointerTo("2", 90), pointerTo("3", 9<<20)
	const puts = ":1 unread-change: puts the file in Git LFS, where it is not read"
	const changes = ":1 unread-change: changes the file in Git LFS, where it is not read"
	change := func(name, path, before, after string, want ...string) example {
		return example{name, files{path: before}, files{path: after}, want}
	}
	check(t, []example{
		change("code", "app/views.py", "x = 1\n", one, "app/views.py"+puts),
		change("code that is there already", "app/views.py", one, large, "app/views.py"+changes),
		change("another spelling", "app/views.py", one, strings.ReplaceAll(two, "\n", "\r\n"), "app/views.py"+changes),
		change("a manifest", "package.json", "{}\n", one, "package.json"+puts),
		change("settings", "config/app.yaml", "a: 1\n", large, "config/app.yaml"+puts),
		change("an agent's settings", ".mcp.json", "{}\n", one, ".mcp.json"+puts),
		change("on the way back", "app/views.py", one, "x = 1\n",
			"app/views.py:1 unread-change: takes the file out of Git LFS, so the two versions are not compared"),
		change("a workflow", ".github/workflows/ci.yml", one, two, ".github/workflows/ci.yml ci-definition"),
		{"a new migration", files{"a": "a"}, files{"db/migrations/2_a.sql": one},
			[]string{"db/migrations/2_a.sql database-migration"}},
		change("code that turns binary", "app/views.py", "x = 1\n", "x\x00 \x00",
			"app/views.py:1 unread-change: leaves the file unread, since it is not text"),
		change("code that was binary", "app/views.py", "x\x00", "x\x00 \x00"),
		change("a picture", "app/logo.png", one, two),
		change("a model", "weights/a.bin", one, two),
		change("large data", "data/cities.json", one, large),
		change("vendored code", "vendor/a/b.go", one, two),
		{"a move", files{"app/a.py": one}, files{"app/a.py": "", "app/b.py": one}, nil},
	})
}
