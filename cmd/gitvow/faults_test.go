//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/dev/testenv"
	"gitvow/gate/verdict"
	"gitvow/gitx/gittest"
)

func (w workshop) agent() agents.Pretend {
	return agents.Pretend{Session: testenv.Session, Dir: w.root}
}

// hook is gitvow-hook with a payload on its input.
func (w workshop) hook(payload string) *exec.Cmd {
	cmd := w.shell("exec gitvow-hook")
	cmd.Stdin = strings.NewReader(payload)
	return cmd
}

// replyOf runs a hook, and reads its output as the client would.
func (w workshop) replyOf(hook *exec.Cmd) agents.Reply {
	var stderr strings.Builder
	hook.Stderr = &stderr
	out, err := hook.Output()
	if hook.ProcessState.ExitCode() == 2 {
		return agents.Reply{Action: verdict.Deny, Reason: stderr.String()}
	}
	if err != nil {
		w.t.Errorf("the hook: %v\n%s", err, &stderr)
	}
	return w.agent().Read(string(out))
}

func (w workshop) wantReply(hook *exec.Cmd, action verdict.Action, parts ...string) {
	w.t.Helper()
	reply := w.replyOf(hook)
	if reply.Action != action {
		w.t.Errorf("got %v, want %v: %.500s", reply.Action, action, reply.Reason)
	}
	w.wantIn(reply.Reason, parts...)
}

func (w workshop) wantCount(line, part string, want int) {
	w.t.Helper()
	if out := w.must(line); strings.Count(out, part) != want {
		w.t.Errorf("%s: want %q %d times in:\n%s", line, part, want, out)
	}
}

func (w workshop) wantNoLitter() {
	w.t.Helper()
	w.wantCount("find .git/gitvow ../.gitvow -name '.tmp-*'", "\n", 0)
}

// killAfter starts a command, and then kills it with all that it has started.
func (w workshop) killAfter(cmd *exec.Cmd, delay time.Duration) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		w.t.Fatal(err)
	}
	time.Sleep(delay)
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // it may have ended already
	_ = cmd.Wait()
}

// A rule in YAML makes the first calls hand over to gitvow and write the policy's snapshot.
const nukePolicy = "bash_deny: [{pattern: 'make nuke', reason: wipes the cache}]\n"

func TestManyHooksAtOnceLoseNothing(t *testing.T) {
	w := newWorkshop(t)
	gittest.WriteFile(t, w.home+"/.gitvow/policy.yaml", nukePolicy)
	const hooks = 64
	var running sync.WaitGroup
	for i := range hooks {
		running.Go(func() {
			own := fmt.Sprintf(".github/workflows/job%d.yml", i)
			w.wantReply(w.hook(w.agent().Bash("touch auth/authz.go "+own)), verdict.NoOpinion)
			w.wantReply(w.hook(w.agent().Bash("make nuke")), verdict.Deny, "wipes the cache")
			w.must("echo one >>auth/authz.go; echo one >" + own)
		})
	}
	running.Wait()
	w.wantCount("gitvow decisions", ". edit ", hooks+1)
	w.wantCount("gitvow calls", "touch auth/authz.go", hooks)
	w.wantCount("gitvow calls", "make nuke", hooks)
	w.wantNoLitter()
}

// A hook that is killed has given no answer. Whatever it left behind, the next one must give the right one.
func TestKilledHooksLeaveNoHarm(t *testing.T) {
	w := newWorkshop(t)
	random := rand.New(rand.NewPCG(3, 4))
	const rounds, files = 20, 8
	usual := time.Millisecond
	for round := range rounds {
		gittest.WriteFile(t, w.home+"/.gitvow/policy.yaml", fmt.Sprint(nukePolicy, "_round: ", round))
		line := fmt.Sprintf("touch .github/workflows/%d-{1..%d}.yml", round, files)
		w.killAfter(w.hook(w.agent().Bash(line)), time.Duration(random.Int64N(int64(usual))))

		began := time.Now()
		w.wantReply(w.hook(w.agent().Bash("make nuke")), verdict.Deny, "wipes the cache")
		w.wantReply(w.hook(w.agent().Bash(line)), verdict.NoOpinion)
		usual = time.Since(began)
		for file := range files {
			gittest.WriteFile(t, fmt.Sprintf("%s/.github/workflows/%d-%d.yml", w.root, round, file+1), "one\n")
		}
	}
	w.wantCount("gitvow decisions", ". edit ", rounds*files)
	w.wantCount("gitvow calls", "make nuke", rounds)

	// A kill seldom lands inside a write, so two leftovers are planted as well.
	w.must("touch .git/gitvow/findings/.tmp-1 ../.gitvow/snapshots/.tmp-1")
	w.must("find .git/gitvow ../.gitvow -name '.tmp-*' -exec touch -t 202001010000 {} +")
	w.wantReply(w.hook(w.agent().Payload("SessionStart", "", nil)), verdict.NoOpinion)
	w.wantNoLitter()
}

// A fault makes writes fail for the commands that pass through hinder, until lift.
type fault func(w workshop) (hinder func(*exec.Cmd) *exec.Cmd, lift func())

// fileSizeLimit fails writes as a full disk does: files can be made, and nothing put in them.
func fileSizeLimit(workshop) (func(*exec.Cmd) *exec.Cmd, func()) {
	return func(cmd *exec.Cmd) *exec.Cmd {
		cmd.Args[2] = "trap '' XFSZ; ulimit -f 0; " + cmd.Args[2]
		return cmd
	}, func() {}
}

// readOnly takes away the right to write. Root has it regardless, so root's commands run as nobody.
func readOnly(paths string) fault {
	return func(w workshop) (func(*exec.Cmd) *exec.Cmd, func()) {
		const nobody = 65534
		var user *syscall.Credential
		lift := func() { w.must(fmt.Sprintf("chown -R %d .. && chmod -R u+w ..", os.Geteuid())) }
		w.t.Cleanup(lift)
		if os.Geteuid() == 0 {
			user = &syscall.Credential{Uid: nobody, Gid: nobody}
			w.must(fmt.Sprintf(`chown -R %d .. && chmod a+rx ../.. "$BIN"`, nobody), "BIN="+filepath.Dir(testenv.Bin("gitvow")))
		}
		w.must("chmod -R a-w " + paths)
		return func(cmd *exec.Cmd) *exec.Cmd {
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: user}
			return cmd
		}, lift
	}
}

func TestFailingWritesLoseNothing(t *testing.T) {
	for name, fault := range map[string]fault{
		"full disk":          fileSizeLimit,
		"read-only .git":     readOnly(".git"),
		"read-only store":    readOnly(".git/gitvow"),
		"read-only home too": readOnly(".."),
	} {
		t.Run(name, func(t *testing.T) { survives(newWorkshop(t), fault) })
	}
}

func survives(w workshop, fault fault) {
	w.agentWrites("auth/authz.go", "one")
	w.must("git add -A && gitvow decide all accept --reason kept")
	w.agentWrites(".github/workflows/ci.yml", "one")
	w.must("git add -A")
	gittest.WriteFile(w.t, w.home+"/.gitvow/policy.yaml", nukePolicy)

	hinder, lift := fault(w)
	bash := func(line string) *exec.Cmd { return hinder(w.hook(w.agent().Bash(line))) }
	w.wantReply(bash("git push --force"), verdict.Deny, "force")
	w.wantReply(bash("make nuke"), verdict.Deny, "wipes the cache")
	w.wantReply(bash("git push"), verdict.Confirm)
	w.wantReply(bash("ls"), verdict.NoOpinion)
	w.wantReply(bash("touch .github/workflows/new.yml"), verdict.Confirm, "finding-not-recorded")
	for _, attempt := range []*exec.Cmd{w.shell("gitvow decide all decline"), w.shell("git commit -m Unanswered", attended...)} {
		if out, err := hinder(attempt).CombinedOutput(); err == nil {
			w.t.Errorf("%s succeeded:\n%s", attempt.Args[2], out)
		}
	}
	lift()

	w.wantNoLitter()
	w.wantReply(w.hook(w.agent().Bash("make nuke")), verdict.Deny, "wipes the cache")
	w.wantIn(w.must("gitvow decisions"), "edit .github/workflows/ci.yml")
	w.must("git commit -qm Answered auth/authz.go", attended...)
	w.wantIn(w.must(headTrailers), "Accepted: edit auth/authz.go by ana: kept")
}

func TestAnAgentListsFindingsWithGitReadOnly(t *testing.T) {
	w := newWorkshop(t)
	w.must(`printf %s "$PAYLOAD" | gitvow-hook`, "PAYLOAD="+w.agent().Payload("UserPromptSubmit", "", nil))
	w.agentWrites("auth/authz.go", "one")
	hinder, lift := readOnly(".git")(w)
	listed, err := hinder(w.shell("gitvow decisions", attended...)).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, listed)
	}
	lift()
	w.wantIn(string(listed), "edit auth/authz.go")
	if want := w.must("gitvow decisions", attended...); string(listed) != want {
		t.Errorf("it listed:\n%s\nwant:\n%s", listed, want)
	}
}

func TestReadOnlyHomeStopsNoWork(t *testing.T) {
	w := newWorkshop(t)
	gittest.WriteFile(t, w.home+"/.gitvow/policy.yaml", nukePolicy)
	hinder, _ := readOnly("../.gitvow")(w)
	w.wantReply(hinder(w.hook(w.agent().Bash("make nuke"))), verdict.Deny, "wipes the cache")
	w.wantReply(hinder(w.hook(w.agent().Bash("echo one >>auth/authz.go"))), verdict.NoOpinion)
	w.wantReply(hinder(w.hook(w.agent().Bash("git commit -am One"))), verdict.NoOpinion)
	stopped, _ := hinder(w.shell("echo one >>auth/authz.go && git commit -am One", attended...)).CombinedOutput()
	w.wantIn(string(stopped), "must answer 1 finding")
	trailers, _ := hinder(w.shell("gitvow decide all accept >/dev/null && git commit -qam One && " + headTrailers)).CombinedOutput()
	w.wantIn(string(trailers), "Accepted: edit auth/authz.go")
}
