package gitx

// Sizes tells the sizes of any number of objects through one git process, which need not unpack them.
// It is for one goroutine, and must be closed.
type Sizes struct {
	objects Objects
	known   map[ObjectID]int64
}

// Sizes returns a reader of the sizes of the repository's objects.
func (r *Repo) Sizes() *Sizes {
	args := []string{"cat-file", "--batch-check=%(objectsize)"}
	return &Sizes{objects: Objects{batch: batch{repo: r, args: args}}, known: map[ObjectID]int64{}}
}

// Close ends the git process, if one was started.
func (s *Sizes) Close() { s.objects.Close() }

// Growth returns how many bytes a change adds to its file. That is unknown if the clone lacks a version.
func (s *Sizes) Growth(change Change) (bytes int64, isKnown bool) {
	before, knowsBefore := s.of(change.Old)
	after, knowsAfter := s.of(change.New)
	return after - before, knowsBefore && knowsAfter
}

func (s *Sizes) of(e Entry) (size int64, isKnown bool) {
	if !e.Exists() || e.Mode == ModeSubmodule {
		return 0, !e.Exists()
	}
	if size, isKnown = s.known[e.Blob]; isKnown {
		return size, true
	}
	if s.objects.send(string(e.Blob)+"\n") != nil {
		return 0, false
	}
	size, err := s.objects.nextSize(string(e.Blob))
	if err == nil {
		s.known[e.Blob] = size
	}
	return size, err == nil
}
