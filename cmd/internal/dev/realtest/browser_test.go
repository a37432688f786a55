//go:build real

package realtest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// browser is a page in Chromium. Elements go by Playwright's selectors.
type browser struct {
	t       testing.TB
	actions *json.Encoder
	answers *json.Decoder
}

func openBrowser(t testing.TB, url string) *browser {
	t.Helper()
	timeout := strconv.FormatInt(patience.Milliseconds(), 10)
	cmd := exec.Command(program(t, "node"), "testdata/browser.js", program(t, "chromium"), timeout)
	cmd.Env = []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH"), "NODE_PATH=" + nodePath}
	cmd.Stderr = os.Stderr
	in, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	b := &browser{t, json.NewEncoder(in), json.NewDecoder(out)}
	t.Cleanup(func() {
		defer cmd.Wait() //nolint:errcheck // the test has had its answers
		defer in.Close() // which closes the browser
		b.picture("end")
	})
	b.do("open", url)
	return b
}

func (b *browser) do(action ...string) string {
	b.t.Helper()
	var answer struct{ Text, Error string }
	if err := b.actions.Encode(action); err != nil {
		b.t.Fatal(err)
	}
	if err := b.answers.Decode(&answer); err != nil || answer.Error != "" {
		b.t.Fatalf("%q: %v %s", action, err, answer.Error)
	}
	return answer.Text
}

// picture keeps a screenshot if the test was run with -artifacts.
func (b *browser) picture(name string) {
	b.t.Helper()
	b.do("picture", filepath.Join(b.t.ArtifactDir(), name+".png"))
}

// shows reports whether the elements, together, show all the texts.
func (b *browser) shows(selector string, texts ...string) bool {
	b.t.Helper()
	shown := strings.Join(strings.Fields(b.do("text", selector)), " ")
	return shown != "" && containsAll(shown, texts...)
}

func (b *browser) await(selector string, texts ...string) {
	b.t.Helper()
	b.until(func() bool { return b.shows(selector, texts...) }, selector+" showing "+strings.Join(texts, " and "))
}

func (b *browser) until(holds func() bool, what string) {
	b.t.Helper()
	eventually(b.t, holds, func() string { return "waited in vain for " + what + ":\n" + b.do("text", "body") })
}
