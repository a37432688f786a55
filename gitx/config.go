package gitx

// Config returns a setting as git sees it in this worktree, or "" if it is unset.
func (r *Repo) Config(key string) (string, error) {
	value, err := r.line("config", "--get", key)
	if exitedWith(err, 1) {
		return "", nil
	}
	return value, err
}

// Identity is who git says the user is.
type Identity struct {
	Name, Email string
}

// User returns the configured identity; either part may be empty.
func (r *Repo) User() (Identity, error) {
	name, err := r.Config("user.name")
	if err != nil {
		return Identity{}, err
	}
	email, err := r.Config("user.email")
	return Identity{Name: name, Email: email}, err
}
