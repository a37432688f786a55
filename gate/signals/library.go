package signals

import (
	"errors"
	"io/fs"
	"slices"
	"sync"

	"gitvow/gate/rules"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// Library is what the readers of one repository share, so that git sends no blob twice and no document is parsed
// twice. It is safe for concurrent use.
type Library struct {
	objects *gitx.Objects
	routes  memo[route]

	mu      sync.Mutex
	texts   cache[content]
	results cache[results]
}

// NewLibrary returns the library of a repository's objects, which must stay open while it is used.
func NewLibrary(objects *gitx.Objects) *Library {
	const textRoom, resultRoom = 48 << 20, 3 << 20 // a result is many times the size of its text
	return &Library{objects: objects, texts: cache[content]{room: textRoom}, results: cache[results]{room: resultRoom}}
}

// read returns a blob's content, of which nothing has been worked out yet. An error is a failure of git's.
func (l *Library) read(entry gitx.Entry) (content, error) {
	known, found := l.known(entry.Blob)
	if !found {
		l.objects.Collect()
		known, found = l.known(entry.Blob)
	}
	if found {
		return known, nil
	}
	text, err := l.objects.ReadText(entry, largestFile)
	return l.keep(entry.Blob, text, err)
}

// order has git begin to send some blobs.
func (l *Library) order(blobs []gitx.ObjectID) {
	l.objects.Order(blobs, largestFile, func(blob gitx.ObjectID, text string, err error) {
		_, _ = l.keep(blob, text, err) // whoever needs a blob that failed asks again
	})
}

func (l *Library) known(blob gitx.ObjectID) (content, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.texts.get(blob)
}

// keep stores what reading a blob gave, unless another try may give more.
func (l *Library) keep(blob gitx.ObjectID, text string, err error) (content, error) {
	read := *contentOf(text)
	switch {
	case errors.Is(err, gitx.ErrTooLarge):
		read.problem = "it is too large to read"
	case errors.Is(err, fs.ErrNotExist):
		return content{problem: notInClone}, nil
	case err != nil:
		return content{}, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.texts.put(blob, read, len(read.text))
	return read, nil
}

// route is what a path alone says of how to read a file.
type route struct {
	kinds  []*kind
	places []verdict.Match
}

// routeOf works out each path's once, since a history changes the same files again and again.
func (l *Library) routeOf(path string) route {
	return l.routes.get(path, func(path string) route {
		wanting := slices.DeleteFunc(slices.Clone(kinds), func(k *kind) bool { return !k.wants(path) })
		return route{kinds: wanting, places: placesOf(path)}
	})
}

var knownPlaces memo[[]verdict.Match]

// placesOf returns the sensitive places that a path lies in. Nobody may change the list.
func placesOf(path string) []verdict.Match { return knownPlaces.get(path, rules.Path) }
