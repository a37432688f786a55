// Package demo plays an agent's turn and its commit in a throwaway repository.
// Only the agent is pretended: the hooks, the card and the trailers are real.
package demo

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"gitvow/card/style"
	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/install"
	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

const subject = "Let support refund small orders"

type demo struct {
	out     io.Writer
	style   style.Palette
	program string
	repo    *gitx.Repo
	agent   agents.Pretend
}

// Run shows the demo on out. With a person at the terminal they answer the
// card; otherwise the answers are scripted. It replaces this process's environment.
func Run(out io.Writer, person bool) error {
	program, err := install.Running()
	if err != nil {
		return err
	}
	home, err := os.MkdirTemp("", "gitvow-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	d := demo{out: out, style: style.For(out), program: string(program)}
	if err := moveInto(gitx.Resolve(home)); err != nil {
		return err
	}
	if d.repo, err = newProject(gitx.Resolve(home), program); err != nil {
		return err
	}
	d.agent = agents.Pretend{Session: "demo", Dir: d.repo.Root}

	answer := d.scriptedCard
	if person {
		answer = d.realCard
	}
	fmt.Fprintln(out,
		d.style.Faint.Render("A pretend agent is at work in a throwaway repository. Nothing of yours changes."))
	for _, step := range []func() error{d.commands, d.undo, d.edits, answer} {
		if err := step(); err != nil {
			return err
		}
	}
	fmt.Fprintf(out, "\nTo use it in a repository of your own, run %s there.\n",
		d.style.Accent.Render("gitvow install"))
	return nil
}

func (d demo) commands() error {
	d.heading("1. What cannot be undone is stopped before it runs")
	for _, line := range []string{"go test ./...", "git push origin main", "git push --force origin main"} {
		if err := d.try(line, d.agent.Bash(line)); err != nil {
			return err
		}
	}
	return nil
}

func (d demo) undo() error {
	const folder, draft = "drafts", "drafts/refund-policy.md"
	d.heading("2. What git never had is kept, so deleting it needs no question")
	if err := write(d.repo.Abs(draft), "Refunds under 20 need no approval.\n"); err != nil {
		return err
	}
	if _, err := d.gitvow(d.agent.Payload("UserPromptSubmit", "", nil), "hook"); err != nil {
		return err
	}
	line := "rm -rf " + folder
	if err := errors.Join(d.try(line, d.agent.Bash(line)), os.RemoveAll(d.repo.Abs(folder))); err != nil {
		return err
	}
	printed, err := d.gitvow(d.agent.Payload("Stop", "", nil), "hook")
	if err != nil {
		return err
	}
	d.result(d.style.Warn.Render("! ") + strings.Replace(d.agent.Read(printed).Notice, "; ", ";\n           ", 1))
	d.typed("you", "gitvow undo "+folder)
	if printed, err = d.gitvow("", "undo", folder); err != nil {
		return err
	}
	d.result(d.style.Good.Render("✓ ") + strings.TrimSpace(printed))
	return nil
}

func (d demo) edits() error {
	d.heading("3. Everything else runs, and the commit reads what it did, in any file")
	sed := fmt.Sprintf("sed -i 's/%s/%s/' %s", workflowOld, workflowNew, workflowFile)
	return errors.Join(
		d.try("Edit "+authFile, d.agent.Edit(d.repo.Abs(authFile), authOld, authNew)),
		write(d.repo.Abs(authFile), strings.Replace(authCode, authOld, authNew, 1)),
		d.try("Edit "+viewsFile, d.agent.Edit(d.repo.Abs(viewsFile), viewsOld, viewsNew)),
		write(d.repo.Abs(viewsFile), strings.Replace(viewsCode, viewsOld, viewsNew, 1)),
		d.try(sed, d.agent.Bash(sed)),
		write(d.repo.Abs(workflowFile), strings.Replace(workflow, workflowOld, workflowNew, 1)),
	)
}

// try shows a call and what the real hook makes of it.
func (d demo) try(label, payload string) error {
	d.typed("agent", label)
	before, err := findings.StoreOf(d.repo).Open()
	if err != nil {
		return err
	}
	printed, err := d.gitvow(payload, "hook")
	if err != nil {
		return err
	}
	after, err := findings.StoreOf(d.repo).Open()
	reply := d.agent.Read(printed)
	headline, _, _ := strings.Cut(reply.Reason, "\n")
	_, reason, _ := strings.Cut(headline, ": ")
	switch {
	case reply.Action == verdict.Deny:
		d.result(d.style.Bad.Render("✗ ") + "denied: " + reason)
	case reply.Action == verdict.Confirm:
		d.result(d.style.Warn.Render("? ") + "asks you first: " + reason)
	case len(after) > len(before):
		d.result(d.style.Good.Render("✓ ") + "runs, and is noted: " + plain.Line(after[len(after)-1].Reason))
	default:
		d.result(d.style.Good.Render("✓ ") + "runs")
	}
	return err
}

func (d demo) realCard() error {
	d.heading("4. At the commit, you answer one card")
	d.typed("you", fmt.Sprintf("git commit -am '%s'", subject))
	fmt.Fprint(d.out, d.style.Faint.Render("         Press Enter to run it."))
	if _, err := bufio.NewReader(os.Stdin).ReadString('\n'); err != nil {
		return err
	}
	err := d.repo.CommitAll(subject, nil, d.out)
	if _, stopped := errors.AsType[*exec.ExitError](err); stopped {
		fmt.Fprintln(d.out, "\nNothing was committed. In real work the change now goes back to the agent.")
		return nil
	}
	return errors.Join(err, d.record())
}

func (d demo) scriptedCard() error {
	d.heading("4. The commit waits for a person, who answers one card")
	commit := fmt.Sprintf("git commit -am '%s'", subject)
	d.typed("agent", commit)
	if d.repo.CommitAll(subject, d.agent.Env(), io.Discard) == nil {
		return errors.New("the commit did not stop for its card")
	}
	d.result(d.style.Bad.Render("✗ ") + "stopped")
	accept := []string{"decide", "all", "accept", "--scope", "staging", "--reason", "reviewed"}
	for _, args := range [][]string{{"decisions"}, accept} {
		d.typed("you", "gitvow "+strings.Join(args, " "))
		printed, err := d.gitvow("", args...)
		if err != nil {
			return err
		}
		if args[0] == "decisions" {
			d.quote(printed)
		}
	}
	d.typed("agent", commit)
	var said strings.Builder
	if err := d.repo.CommitAll(subject, d.agent.Env(), &said); err != nil {
		return fmt.Errorf("the answered commit failed: %w\n%s", err, &said)
	}
	d.result(d.style.Good.Render("✓ ") + "committed")
	return d.record()
}

func (d demo) record() error {
	d.heading("5. The commit says who agreed to what")
	d.typed("you", "git log -1 --format=%B")
	message, err := d.repo.Message("HEAD")
	d.quote(message)
	return err
}

func (d demo) gitvow(stdin string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.Command(d.program, args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = d.repo.Root, strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("gitvow %s: %w\n%s", args[0], err, &stderr)
	}
	return string(out), nil
}

func (d demo) heading(text string) { fmt.Fprintf(d.out, "\n%s\n", d.style.Strong.Render(text)) }

func (d demo) typed(who, line string) {
	fmt.Fprintf(d.out, "%s %s\n", d.style.Faint.Render(fmt.Sprintf("%7s>", who)), d.style.Accent.Render(line))
}

func (d demo) result(text string) { fmt.Fprintf(d.out, "         %s\n", text) }

func (d demo) quote(text string) {
	for line := range strings.Lines(strings.TrimSpace(text)) {
		fmt.Fprintln(d.out, strings.TrimRight("    "+line, " \n"))
	}
}
