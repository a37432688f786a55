package main

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"gitvow/card/phone/phonetest"
	"gitvow/cmd/internal/dev/testenv"
)

// scriptPhones holds each script's server.
var scriptPhones sync.Map

func init() {
	scriptCommands["phone"] = scriptPhone
	// payload FILE EVENT LINE writes Claude Code's event about a Bash call, for a hook that runs in the background.
	scriptCommands["payload"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(os.WriteFile(ts.MkAbs(args[0]), fmt.Appendf(nil, `{"session_id":%q,"cwd":%s,"hook_event_name":%q,"tool_name":"Bash","tool_input":{"command":%s}}`,
			testenv.Session, testenv.Quote(ts.MkAbs(".")), args[1], testenv.Quote(strings.Join(args[2:], " "))), 0o644))
	}
}

// scriptPhone plays an ntfy server and the phone behind it:
//
//	phone serve           starts the server, whose address is $NTFY
//	phone shows N         waits until N notifications are up, and prints them
//	phone tap TEXT LABEL  presses a button on the last notification ever sent that holds TEXT
//	phone sent TEXT       waits until a notification that holds TEXT has been sent, and prints it
//	phone fail STATUS     makes the server answer everything so; 0 mends it
//	phone untold          wants no token and no topic in any file but the settings
func scriptPhone(ts *testscript.TestScript, _ bool, args []string) {
	if args[0] == "serve" {
		server := phonetest.New()
		scriptPhones.Store(ts, server)
		ts.Defer(server.Stop)
		ts.Setenv("NTFY", server.URL)
		return
	}
	held, _ := scriptPhones.Load(ts)
	server := held.(*phonetest.Server)
	number, _ := strconv.Atoi(args[len(args)-1])
	switch args[0] {
	case "shows":
		showing, err := server.Await(number)
		ts.Check(err)
		for _, n := range showing {
			fmt.Fprintf(ts.Stdout(), "%s\n%s\n[%s]\n", n.Title, n.Message, n.Buttons())
		}
	case "tap":
		n, err := lastWith(server, args[1])
		ts.Check(err)
		ts.Check(n.Tap(args[2]))
	case "sent":
		n, err := lastWith(server, args[1])
		ts.Check(err)
		fmt.Fprintln(ts.Stdout(), n.Message)
	case "fail":
		if server.Break(nil); number != 0 {
			server.Break(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(number) })
		}
	case "untold":
		ts.Check(untold(ts.Getenv("WORK"), server.Events()))
	default:
		ts.Fatalf("unknown phone command %q", args[0])
	}
}

func lastWith(server *phonetest.Server, text string) (phonetest.Notification, error) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		for _, n := range slices.Backward(server.Events()) {
			if len(n.Actions) > 0 && strings.Contains(n.Message, text) {
				return n, nil
			}
		}
	}
	return phonetest.Notification{}, fmt.Errorf("no notification holds %q", text)
}

func untold(root string, events []phonetest.Notification) error {
	var secrets []string
	for _, n := range events {
		secrets = append(secrets, n.Topic)
		for _, action := range n.Actions {
			secrets = append(secrets, action.Body)
		}
	}
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || entry.Name() == "phone.json" {
			return err
		}
		content, _ := os.ReadFile(path) // a running hook may have removed it
		if slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(string(content), secret) }) {
			return fmt.Errorf("%s holds a token or a topic", path)
		}
		return nil
	})
}
