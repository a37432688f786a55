package gitx

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os/exec"
	"sync"
)

// batch is a git process that answers one request after another. It starts at the first.
type batch struct {
	repo *Repo
	args []string

	mu       sync.Mutex
	cmd      *exec.Cmd
	requests io.WriteCloser
	pipe     io.ReadCloser // under replies
	replies  *bufio.Reader
	stderr   bytes.Buffer
}

func (b *batch) send(request string) error {
	if b.cmd == nil {
		if err := b.start(); err != nil {
			return err
		}
	}
	if _, err := io.WriteString(b.requests, request); err != nil {
		return errors.Join(b.stop(), err)
	}
	return nil
}

func (b *batch) start() error {
	cmd := b.repo.command(b.args...)
	b.stderr.Reset()
	cmd.Stderr = &b.stderr
	requests, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	replies, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return failure(cmd, &b.stderr, err)
	}
	b.cmd, b.requests, b.pipe, b.replies = cmd, requests, replies, bufio.NewReaderSize(replies, 64<<10)
	return nil
}

func (b *batch) stop() error {
	cmd := b.cmd
	b.cmd = nil
	_ = b.requests.Close() // Wait reports whatever matters
	return failure(cmd, &b.stderr, cmd.Wait())
}

// Close ends the git process, if one was started.
func (b *batch) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.cmd != nil {
		_ = b.stop() // every read has already reported its own result
	}
}
