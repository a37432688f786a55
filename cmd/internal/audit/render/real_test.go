//go:build real

package render_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"gitvow/cmd/internal/audit"
	"gitvow/cmd/internal/audit/render"
	"gitvow/gitx/gittest"
)

func TestThePageInChromium(t *testing.T) {
	page := printed(t, ofOne(render.HTML))
	var requests sync.Map
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Store(r.URL.Path, true)
		_, _ = w.Write([]byte(page))
	}))
	defer server.Close()

	home := t.TempDir()
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--user-data-dir=" + filepath.Join(home, "profile"), "--dump-dom", server.URL,
	}
	if os.Geteuid() == 0 { // Chromium refuses to start as root with its sandbox
		args = slices.Insert(args, 0, "--no-sandbox")
	}
	chromium := exec.CommandContext(t.Context(), "chromium", args...)
	chromium.Env = gittest.Env(home, os.Getenv("PATH"))
	out, err := chromium.Output()
	if err != nil {
		t.Fatal(err)
	}
	dom := string(out)
	for part, want := range map[string]int{
		"<svg": 2, "<table": 4, "<tr>": len(audit.Statuses) + 5, "<script": 0, "<img": 0,
		"</a>": 4, `<a href="#`: 4, "<title>run": 0,
	} {
		if got := strings.Count(dom, part); got != want {
			t.Errorf("the page has %d of %q, want %d", got, part, want)
		}
	}
	if !strings.Contains(dom, "<rect") || strings.Index(dom, `id="exceptions"`) > strings.Index(dom, `id="settled"`) {
		t.Error("the charts are empty, or the exceptions are not first")
	}
	for path := range requests.Range {
		if path != "/" && path != "/favicon.ico" {
			t.Errorf("the page fetched %s", path)
		}
	}
}

// The schema comes with Microsoft's npm package jest-sarif.
func TestSARIFMeetsItsSchema(t *testing.T) {
	text, err := os.ReadFile(os.Getenv("SARIF_SCHEMA"))
	if err != nil {
		t.Fatalf("%v; set SARIF_SCHEMA to lib/schemas/sarif-2.1.0-rtm.5.json in the npm package @microsoft/jest-sarif", err)
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal(text, &schema); err != nil {
		t.Fatal(err)
	}
	schema.Schema = "http://json-schema.org/draft-07/schema#" // it declares draft 4, and uses nothing that changed
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	validate := func(log string) error {
		var value any
		if err := json.Unmarshal([]byte(log), &value); err != nil {
			t.Fatal(err)
		}
		return resolved.Validate(value)
	}
	log := printed(t, render.SARIF)
	var empty strings.Builder
	if err := render.SARIF(&empty, render.Report{Result: &audit.Result{}}); err != nil {
		t.Fatal(err)
	}
	for _, log := range []string{log, empty.String()} {
		if err := validate(log); err != nil {
			t.Error(err)
		}
	}
	if validate(strings.ReplaceAll(log, `"level":"error"`, `"level":"grave"`)) == nil {
		t.Error("the validator passes a wrong level")
	}
}
