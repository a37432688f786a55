package gitx

// Ignored reports whether git would leave a repository-relative path out of
// commits. A tracked file is never ignored.
func (r *Repo) Ignored(rel string) (bool, error) {
	// "./" keeps a leading colon from being read as pathspec magic.
	_, err := r.run(nil, "check-ignore", "-q", "--", "./"+rel)
	if saidNo(err) {
		return false, nil
	}
	return err == nil, err
}
