package gitx

// CleanFilter returns the name of the filter through which git adds a file, or "".
func (r *Repo) CleanFilter(path string) string {
	out, _ := r.run("check-attr", "-z", "filter", "--", path) // a failure names none
	fields := splitNUL(out)
	if len(fields) != 3 {
		return ""
	}
	name := fields[2]
	settings, _ := r.Settings(`^filter\.`)
	if settings["filter."+name+".clean"].Value == "" && settings["filter."+name+".process"].Value == "" {
		return ""
	}
	return name
}

// AddsUnstably reports whether adding a file twice would give two contents.
func (r *Repo) AddsUnstably(path string) bool {
	ids, err := r.list("\n", "hash-object", "--", path, path)
	return err == nil && len(ids) == 2 && ids[0] != ids[1]
}
