//go:build real

package realtest

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"gitvow/card/phone"
	"gitvow/card/phone/phonetest"
	"gitvow/gitx/gittest"
)

// ntfy is the real server, on loopback.
type ntfy struct {
	URL    string
	t      testing.TB
	config string
	server *exec.Cmd
}

// serveNtfy starts a server with its default limits. settings are further lines of its configuration, in which $DIR is its folder.
func serveNtfy(t testing.TB, settings ...string) *ntfy {
	t.Helper()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	check(t, free.Close())
	dir := t.TempDir()
	n := &ntfy{URL: "http://" + free.Addr().String(), t: t, config: filepath.Join(dir, "server.yml")}
	settings = append(settings, "listen-http: "+free.Addr().String(), "base-url: "+n.URL)
	gittest.WriteFile(t, n.config, strings.ReplaceAll(strings.Join(settings, "\n"), "$DIR", dir))
	n.server = n.command("serve")
	check(t, n.server.Start())
	t.Cleanup(n.stop)
	eventually(t, func() bool {
		response, err := http.Get(n.URL + "/v1/health")
		return err == nil && response.Body.Close() == nil
	}, func() string { return "ntfy never came up" })
	return n
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (n *ntfy) stop() {
	_ = n.server.Process.Kill() // a test may have stopped it already
	_ = n.server.Wait()
}

func (n *ntfy) command(args ...string) *exec.Cmd {
	cmd := exec.Command(program(n.t, "ntfy"), args...)
	cmd.Env = []string{"HOME=" + filepath.Dir(n.config), "NTFY_CONFIG_FILE=" + n.config, "NTFY_PASSWORD=example"}
	return cmd
}

// admin runs one of the server's own commands.
func (n *ntfy) admin(args ...string) string {
	n.t.Helper()
	out, err := n.command(args...).CombinedOutput()
	if err != nil {
		n.t.Fatalf("ntfy %v: %v\n%s", args, err, out)
	}
	return string(out)
}

// app is a phone that is subscribed to a project's topic.
type app struct {
	t      testing.TB
	mu     sync.Mutex
	events []phonetest.Notification
}

func (p *project) subscribe() *app {
	p.t.Helper()
	settings, _, err := phone.Load(p.Home)
	check(p.t, err)
	request, err := http.NewRequestWithContext(p.t.Context(), http.MethodGet, settings.WebLink()+"/json", nil)
	check(p.t, err)
	if settings.AccessToken != "" {
		request.Header.Set("Authorization", "Bearer "+settings.AccessToken)
	}
	response, err := http.DefaultClient.Do(request)
	check(p.t, err)
	a := &app{t: p.t}
	go func() {
		defer response.Body.Close()
		for stream := json.NewDecoder(response.Body); ; {
			var event phonetest.Notification
			if stream.Decode(&event) != nil {
				return
			}
			a.mu.Lock()
			a.events = append(a.events, event)
			a.mu.Unlock()
		}
	}()
	return a
}

func (a *app) history() []phonetest.Notification {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.events)
}

// shows waits until exactly count notifications are up.
func (a *app) shows(count int) (showing []phonetest.Notification) {
	a.t.Helper()
	eventually(a.t, func() bool {
		showing = phonetest.Showing(a.history())
		return len(showing) == count
	}, func() string { return fmt.Sprintf("want %d notifications, and the phone shows %+v", count, showing) })
	return showing
}

// answer taps the only notification, and waits for it to be withdrawn.
func (a *app) answer(label string, texts ...string) {
	a.t.Helper()
	n := a.shows(1)[0]
	wantText(a.t, n.Message, texts...)
	check(a.t, n.Tap(label))
	a.shows(0)
}
