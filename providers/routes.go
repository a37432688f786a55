package providers

import (
	"slices"
	"strings"
	"unicode"
)

const quotes = "\"'`"

// routesIn returns the distinct routes in text, sorted. A route is a quoted
// absolute URL path that does not look like a file's name.
func routesIn(text string) []string {
	var routes []string
	for {
		open := strings.IndexAny(text, quotes)
		if open < 0 {
			slices.Sort(routes)
			return slices.Compact(routes)
		}
		text = text[open+1:]
		if !strings.HasPrefix(text, "/") {
			continue
		}
		end := strings.IndexFunc(text, endsRoute)
		if end < 0 || strings.IndexByte(quotes, text[end]) < 0 {
			continue
		}
		if isRoute(text[:end]) {
			routes = append(routes, strings.Clone(text[:end]))
		}
		text = text[end+1:]
	}
}

func endsRoute(r rune) bool {
	letterOrDigit := unicode.IsLetter(r) || unicode.IsDigit(r)
	alphanumeric := r <= unicode.MaxASCII && letterOrDigit
	return !alphanumeric && !strings.ContainsRune("_-./{}:*$", r)
}

func isRoute(path string) bool {
	lastSegment := path[strings.LastIndexByte(path, '/'):]
	return path != "/" && !strings.HasPrefix(path, "//") && !strings.Contains(lastSegment, ".")
}

// RouteChanges returns the routes that only after has, and those that only before has, both sorted.
func RouteChanges(before, after string) (added, removed []string) {
	had, has := routesIn(before), routesIn(after)
	return without(has, had), without(had, has)
}

func without(routes, sorted []string) []string {
	return slices.DeleteFunc(slices.Clone(routes), func(route string) bool {
		_, found := slices.BinarySearch(sorted, route)
		return found
	})
}
