package shipped

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"gitvow/providers"
)

// dependency is third-party code that a manifest brings in.
type dependency struct {
	name    string
	source  string // where it comes from, unless that is the usual registry
	version string
	section string
	line    int
}

// identity leaves out the version and the section: an upgrade or a move trusts nobody new.
func (d dependency) identity() string { return d.name + " " + d.source }

// Dependencies answers review_change with each dependency that a manifest
// gains, or begins to take from another source.
func Dependencies(request providers.Request) (providers.Response, error) {
	if request.Question != providers.ReviewChange {
		return providers.Response{Answer: providers.Unknown}, nil
	}
	type change struct {
		path   string
		format manifest
		after  string
	}
	var changes []change
	// What any changed manifest had is known, so that renaming or splitting one raises nothing.
	known := map[string]bool{}
	remarks := []providers.Remark{}
	for _, file := range request.Changes {
		format, ok := manifestOf(file.Path)
		if !ok {
			continue
		}
		before, after, err := readSides(file.Copies)
		if err != nil {
			return providers.Response{}, err
		}
		had, _ := format.parse(before) // all is new in a manifest that was unreadable
		for _, d := range had {
			known[format.ecosystem+d.identity()] = true
		}
		if file.File != "" {
			changes = append(changes, change{file.Path, format, after})
		} else if file.Status != providers.Deleted {
			remarks = append(remarks, unreadable(file.Path, "the file is too large"))
		}
	}
	for _, c := range changes {
		has, err := c.format.parse(c.after)
		if err != nil {
			remarks = append(remarks, unreadable(c.path, err.Error()))
		}
		slices.SortStableFunc(has, func(a, b dependency) int { return cmp.Or(a.line-b.line, cmp.Compare(a.name, b.name)) })
		for _, d := range has {
			if key := c.format.ecosystem + d.identity(); !known[key] {
				known[key] = true
				remarks = append(remarks, d.remark(c.path))
			}
		}
	}
	return providers.Response{Remarks: remarks}, nil
}

func unreadable(file, cause string) providers.Remark {
	return providers.Remark{Path: file, Title: "unreadable manifest", Evidence: []string{cause}}
}

func (d dependency) remark(file string) providers.Remark {
	evidence := []string{fmt.Sprintf("%s, in %s", cmp.Or(d.version, "any version"), cmp.Or(d.section, path.Base(file)))}
	if d.source != "" {
		evidence = append(evidence, "taken from "+d.source)
	}
	return providers.Remark{Path: file, Line: d.line, Title: "new dependency " + d.name, Evidence: evidence}
}

// manifest is a file format that lists dependencies.
type manifest struct {
	ecosystem string
	parse     func(text string) ([]dependency, error)
}

func manifestOf(file string) (manifest, bool) {
	dir, name := path.Split(file)
	for folder := range strings.SplitSeq(dir, "/") {
		if slices.Contains([]string{"node_modules", "vendor", "testdata"}, folder) {
			return manifest{}, false
		}
	}
	isList := path.Ext(name) == ".txt" || path.Ext(name) == ".in"
	namesRequirements := strings.Contains(name, "requirements") || path.Base(dir) == "requirements"
	switch {
	case name == "go.mod":
		return manifest{"go", parseGoMod}, true
	case name == "package.json":
		return manifest{"npm", parsePackageJSON}, true
	case name == "pyproject.toml":
		return manifest{"python", parsePyproject}, true
	case isList && namesRequirements:
		return manifest{"python", parseRequirements}, true
	case name == "Cargo.toml":
		return manifest{"cargo", parseCargo}, true
	case name == "Gemfile" || name == "gems.rb":
		return manifest{"ruby", parseGemfile}, true
	}
	return manifest{}, false
}
