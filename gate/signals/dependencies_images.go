package signals

import (
	"path"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
)

// namesImages reports whether a file is a Dockerfile or a Compose file, and not one for a developer's own machine.
func namesImages(file string) bool {
	isCompose := named(file, composeFiles) && named(file, "*.yml *.yaml")
	mayName := isCompose || named(file, containerImages)
	return mayName && !isTest(file) && !inFolder(file, depForeign) && !slices.ContainsFunc(rules.Words(file), localWords.Has)
}

// readImages names the images that are new to the repository, unless they come from a maker of systems or languages.
func readImages(f *file) (found []signal) {
	const makers argv.Names = "library/* gcr.io/distroless/* mcr.microsoft.com/* public.ecr.aws/docker/library/* " +
		"public.ecr.aws/lambda/* registry.access.redhat.com/* ghcr.io/astral-sh/* oven/* denoland/* cgr.dev/chainguard/*"
	if !namesImages(f.path) || f.notOurCode() {
		return nil
	}
	isAdded := func(image line) bool {
		return slices.ContainsFunc(f.added(), func(l line) bool { return l.number == image.number })
	}
	seen := map[string]bool{}
	for _, image := range imagesOf(f.new) {
		name, _, _ := strings.Cut(strings.TrimPrefix(image.text, "docker.io/"), ":$")
		name, _ = ciCutVersion(name)
		isOfficial := !strings.Contains(name, "/") || makers.Has(name) // or it is a stage
		if isOfficial || seen[name] || strings.Contains(name, "$") || !isAdded(image) {
			continue
		}
		seen[name] = true
		// Whoever made one image that the repository uses is trusted with another. So is its own account,
		// to which its README links.
		maker := name[:strings.LastIndexByte(name, '/')+1]
		uses := func(v *version) bool { return strings.Contains(v.text(), maker) }
		isOwn := strings.Contains(strings.ToLower(f.commit.inParent("README.md").text()), "/"+path.Base(maker)+"/")
		isKnown := len(found) < mostLookedUp && slices.ContainsFunc(f.earlierImageFiles(), uses)
		if !isOwn && !isKnown {
			found = append(found, signal{title: "adds the image " + name, line: image.number})
		}
	}
	return found
}

func (f *file) earlierImageFiles() []*version {
	isOfSort := func(file string) bool { return named(file, containerImages) || named(file, composeFiles) }
	all := f.earlierNeighbours(isOfSort)
	for _, entry := range f.commit.list(".") {
		if isOfSort(entry.Name) && !entry.IsDir() {
			all = append(all, f.commit.version(entry.Name, entry.Entry))
		}
	}
	return all
}

// imagesOf returns those that a Dockerfile builds on or copies from, or that Compose pulls.
func imagesOf(v *version) (images []line) {
	if !named(v.path, containerImages) {
		for _, service := range v.document().root().get("services").entries() {
			if image := service.get("image"); image != nil && service.get("build") == nil {
				images = append(images, line{image.value, image.line})
			}
		}
		return images
	}
	for _, words := range containerLines(v.text(), 1) {
		for _, w := range words[1:] {
			source, isCopied := strings.CutPrefix(w.text, "--from=")
			isBase := strings.EqualFold(words[0].text, "FROM") && !strings.HasPrefix(w.text, "--")
			if isCopied || isBase {
				images = append(images, line{source, w.number})
			}
		}
	}
	return images
}
