package shipped

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"gitvow/gitx"
	"gitvow/providers"
)

// Routes finds HTTP routes that have no authorization filter, and removed ones that are still called.
type Routes struct {
	Filter *regexp.Regexp // what a filter looks like; nil for the usual names
	Public []string       // globs of the routes that need none
}

// Answer answers route_gate, route_callers and review_change.
func (r Routes) Answer(request providers.Request) (providers.Response, error) {
	if request.Question == providers.ReviewChange {
		return r.review(request.Changes)
	}
	if request.Question == providers.GateBearing {
		return providers.Response{Answer: providers.Unknown}, nil
	}
	if request.Copies == (providers.Copies{}) {
		return providers.Response{Answer: providers.Unknown, Evidence: []string{"the request names no file to look in"}}, nil
	}
	if !isServerCode(request.Path) {
		return providers.Response{Answer: providers.No}, nil
	}
	before, after, err := readSides(request.Copies)
	if err != nil {
		return providers.Response{}, err
	}
	var evidence []string
	if request.Question == providers.RouteGate {
		for _, d := range r.unguarded(request.Path, after) {
			if d.route == request.Subject {
				evidence = append(evidence, fmt.Sprintf("no authorization filter on line %d: %s", d.line, d.text))
			}
		}
	} else if slices.ContainsFunc(declarations(request.Path, before, r.Filter), func(d declaration) bool { return d.route == request.Subject }) {
		evidence, err = callers(request)
	}
	if len(evidence) == 0 {
		return providers.Response{Answer: providers.No}, err
	}
	return providers.Response{Answer: providers.Yes, Evidence: evidence}, err
}

// review finds what route_gate is never asked about: a route that loses its
// filter or gains a method, and one that is not written as a plain path.
func (r Routes) review(changes []providers.ChangedFile) (providers.Response, error) {
	remarks := []providers.Remark{}
	for _, file := range changes {
		if !isServerCode(file.Path) {
			continue
		}
		before, after, err := readSides(file.Copies)
		if err != nil {
			return providers.Response{}, err
		}
		open := r.unguarded(file.Path, after)
		if len(open) == 0 {
			continue
		}
		wasOpen := map[string]bool{}
		for _, d := range r.unguarded(file.Path, before) {
			wasOpen[d.identity()] = true
		}
		added, _ := providers.RouteChanges(before, after)
		for _, d := range open {
			if _, asked := slices.BinarySearch(added, d.route); !asked && !wasOpen[d.identity()] {
				remarks = append(remarks, providers.Remark{
					Path: file.Path, Line: d.line, Title: "unguarded route " + cmp.Or(d.route, "/"),
					Evidence: []string{"no authorization filter: " + d.text},
				})
			}
		}
	}
	return providers.Response{Remarks: remarks}, nil
}

func (r Routes) unguarded(file, text string) []declaration {
	return slices.DeleteFunc(declarations(file, text, r.Filter), func(d declaration) bool {
		urlPath := d.route[strings.LastIndexByte(d.route, ' ')+1:]
		return d.guarded || slices.ContainsFunc(r.Public, func(glob string) bool { return doublestar.MatchUnvalidated(glob, urlPath) })
	})
}

var (
	notServed = lazy(`(?i)(?:^|/)(?:tests?|specs?|__tests__|testdata|e2e|mocks?|vendor|node_modules|\.gitvow)/|(?:^|/)test_|[._](?:test|spec|min)\.`)
	parameter = lazy(`^[:*{<$]`)
)

func isServerCode(file string) bool {
	const extensions = " .go .js .mjs .cjs .ts .mts .py .rb .java .kt .cs .php .rs .ex "
	return strings.Contains(extensions, " "+path.Ext(file)+" ") && !notServed().MatchString(file)
}

// callers returns the lines of other files that name the request's route, whatever they put for its parameters.
func callers(request providers.Request) ([]string, error) {
	repo, err := gitx.Current()
	if err != nil {
		return nil, err
	}
	segments := strings.Split(request.Subject, "/")
	for i, segment := range segments {
		segments[i] = regexp.QuoteMeta(segment)
		if parameter().MatchString(segment) {
			segments[i] = "[^/]*"
		}
	}
	hits, err := repo.Grep(strings.Join(segments, "/")+"([\"'`?]|$)", request.Tool == providers.CommitTool)
	var evidence []string
	for _, hit := range hits {
		// A declaration elsewhere is the route having moved, and a page of prose calls nothing.
		if hit.Path != request.Path && path.Ext(hit.Path) != ".md" && len(declarations(hit.Path, hit.Text, nil)) == 0 {
			evidence = append(evidence, fmt.Sprintf("still used at %s:%d", hit.Path, hit.Line))
		}
	}
	return evidence, err
}
