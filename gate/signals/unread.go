package signals

import (
	"slices"

	"gitvow/gate/rules"
	"gitvow/gitx/patch"
)

// A clone may lack what a pointer of Git LFS's stands for, so whether a change is asked about goes by the pointers
// alone. Only the card of a commit that is being made also looks into the content, for secrets.

const (
	behindPointer = "its content is in Git LFS"
	notInClone    = "its content is not in this clone"
)

func (v *version) isPointer() bool { return v.content().pointer != nil }

// hidden returns a signal if a change keeps some kinds of signal from reading a file that they want.
func (f *file) hidden(wanting []*kind) []signal {
	rule := &rules.UnreadChange
	if !f.new.exists || !rules.InForce(f.commit.policy, rule.Name, rule.Action) || f.excepted(rule.Name) {
		return nil
	}
	reads := func(k *kind) bool {
		isOn := k != &secrets && rules.InForce(f.commit.policy, k.rule.Name, k.rule.Action)
		isOutside := !k.everywhere && f.notOurCode()
		return isOn && !isOutside
	}
	if !slices.ContainsFunc(wanting, reads) {
		return nil
	}
	var title string
	switch was, is := f.old.isPointer(), f.new.isPointer(); {
	case !is && f.turnsUnreadable():
		title = "leaves the file unread, since " + f.new.content().problem
	case !was && !is, f.isOnlyMoved(wanting), f.isLargeData():
		return nil
	case !is:
		title = "takes the file out of Git LFS, so the two versions are not compared"
	case was:
		title = "changes the file in Git LFS, where it is not read"
	default:
		title = "puts the file in Git LFS, where it is not read"
	}
	return []signal{{title: title, key: "unread " + string(f.new.entry.Blob)}}
}

// turnsUnreadable reports whether code or a manifest could be read before the change, and cannot after it.
func (f *file) turnsUnreadable() bool {
	if !f.old.exists || f.new.content().problem == "" || f.new.content().problem == notInClone {
		return false
	}
	isReadWhole := isApplication(f.path) || manifestFormatOf(f.path) != nil
	return isReadWhole && f.old.content().problem == ""
}

// isOnlyMoved reports whether the file is unchanged, and was wanted by the same kinds where it stood.
func (f *file) isOnlyMoved(wanting []*kind) bool {
	return f.old.entry.Blob == f.new.entry.Blob && slices.Equal(f.commit.reader.routeOf(f.old.path).kinds, wanting)
}

// isLargeData reports whether a file that is neither code nor a manifest would be too large to read in git, too.
func (f *file) isLargeData() bool {
	isLarge := func(v *version) bool { return v.isPointer() && v.content().pointer.Size > largestFile }
	wasReadable := f.old.exists && !f.old.isPointer()
	return isLarge(f.new) && !wasReadable && !isApplication(f.path) && !listsDependencies(f.path)
}

// pastPointers returns the change in which secrets are looked for.
func (f *file) pastPointers() *file {
	if !f.old.isPointer() && !f.new.isPointer() {
		return f
	}
	// Content outside LFS is read in every clone, so it is compared with nothing that only some have.
	looks := f.commit.reader.looksIntoLFS && f.new.isPointer()
	past := &file{path: f.path, old: f.old, new: f.new, commit: f.commit}
	if looks {
		past.old, past.new = f.old.local(), f.new.local()
	}
	if f.old.isPointer() && past.old.content().problem != "" {
		past.old = &version{path: f.old.path}
	}
	return past
}

// local returns the version with what it points to as its content, if the clone has that.
func (v *version) local() *version {
	if !v.isPointer() || v.content().pointer.Size > largestFile {
		return v
	}
	text, found := patch.Behind(v.commit.reader.objects, *v.content().pointer)
	if !found {
		return v
	}
	return &version{path: v.path, exists: true, commit: v.commit, loaded: contentOf(text)}
}
