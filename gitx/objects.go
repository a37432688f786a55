package gitx

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"
	"unsafe"
)

// ErrTooLarge reports content past the limit that the caller gave.
var ErrTooLarge = errors.New("too large")

// Objects reads any number of objects through one git process, started at the
// first read. It is safe for concurrent use, and must be closed.
type Objects struct {
	batch
	pending order
}

// order is some blobs that git has been asked for, and has perhaps not yet sent.
type order struct {
	blobs []ObjectID
	limit int64
	take  func(blob ObjectID, text string, err error)
}

// Objects returns a reader of the repository's objects.
func (r *Repo) Objects() *Objects {
	return &Objects{batch: batch{repo: r, args: []string{"cat-file", "--batch=%(objectsize)"}}}
}

// Stream hands the object that name denotes (an id, "HEAD:path", ":path") to
// read, which need not consume it. A missing object is fs.ErrNotExist.
func (o *Objects) Stream(name string, read func(size int64, content io.Reader) error) error {
	if strings.Contains(name, "\n") {
		return fmt.Errorf("object name %q: %w", name, fs.ErrInvalid)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.collect()
	if err := o.send(name + "\n"); err != nil {
		return err
	}
	return o.receive(name, read)
}

// receive hands the next reply to read.
func (o *Objects) receive(name string, read func(size int64, content io.Reader) error) error {
	size, err := o.nextSize(name)
	if err != nil {
		return err
	}
	content := io.LimitReader(o.replies, size)
	err = read(size, content)
	_, drainErr := io.Copy(io.Discard, content)
	_, newlineErr := o.replies.Discard(1)
	return errors.Join(err, drainErr, newlineErr)
}

// StreamEntry is Stream for a version of a file. An absent file is empty, and a
// submodule's content is the line that git's diff shows for it.
func (o *Objects) StreamEntry(e Entry, read func(size int64, content io.Reader) error) error {
	var text string
	switch {
	case e.Mode == ModeSubmodule:
		text = "Subproject commit " + string(e.Blob) + "\n"
	case e.Exists():
		return o.Stream(string(e.Blob), read)
	}
	return read(int64(len(text)), strings.NewReader(text))
}

// Read returns a whole object, or ErrTooLarge past limit bytes.
func (o *Objects) Read(name string, limit int64) (content []byte, err error) {
	err = o.Stream(name, into(&content, limit))
	return content, err
}

// ReadEntry is Read for a version of a file.
func (o *Objects) ReadEntry(e Entry, limit int64) (content []byte, err error) {
	err = o.StreamEntry(e, into(&content, limit))
	return content, err
}

// ReadText is ReadEntry for a string, which it spares a copy.
func (o *Objects) ReadText(e Entry, limit int64) (string, error) {
	content, err := o.ReadEntry(e, limit)
	return asText(content), err
}

// MostAtOnce is how many blobs Order takes. Their names fit into any pipe, so asking never waits for git.
const MostAtOnce = 48

// Order is ReadText for several blobs, and does not wait for them. They are handed to take, which must not use o,
// during the next call of any method. If git ends, take is not called for the rest.
func (o *Objects) Order(blobs []ObjectID, limit int64, take func(blob ObjectID, text string, err error)) {
	if len(blobs) == 0 {
		return
	}
	var request strings.Builder
	for _, blob := range blobs {
		request.WriteString(string(blob) + "\n")
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.collect()
	if o.send(request.String()) == nil {
		o.pending = order{blobs, limit, take}
		widen(o.pipe)
	}
}

// Collect waits for what was ordered.
func (o *Objects) Collect() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.collect()
}

func (o *Objects) collect() {
	pending := o.pending
	o.pending = order{}
	for _, blob := range pending.blobs {
		var content []byte
		err := o.receive(string(blob), into(&content, pending.limit))
		if o.cmd == nil {
			return
		}
		pending.take(blob, asText(content), err)
	}
}

// Close ends the git process, which cannot while it has replies to send.
func (o *Objects) Close() {
	o.Collect()
	o.batch.Close()
}

// asText is for bytes that nothing else holds.
func asText(content []byte) string { return unsafe.String(unsafe.SliceData(content), len(content)) }

func into(content *[]byte, limit int64) func(int64, io.Reader) error {
	return func(size int64, in io.Reader) error {
		if size > limit {
			return fmt.Errorf("%w: %d bytes, and the limit is %d", ErrTooLarge, size, limit)
		}
		*content = make([]byte, size)
		_, err := io.ReadFull(in, *content)
		return err
	}
}

func (o *Objects) nextSize(name string) (size int64, err error) {
	header, err := o.replies.ReadString('\n')
	if err != nil {
		err = errors.Join(o.stop(), err)
		if o.repo.IsPartial() { // git exits at an object that it cannot fetch
			return 0, fmt.Errorf("git object %s: %w: %w", name, fs.ErrNotExist, err)
		}
		return 0, err
	}
	size, err = strconv.ParseInt(strings.TrimSpace(header), 10, 64)
	if err != nil { // "<name> missing" or "<name> ambiguous"
		return 0, fmt.Errorf("git object %s: %w", name, fs.ErrNotExist)
	}
	return size, nil
}
