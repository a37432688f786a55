package main

import (
	"fmt"
	"io"
	"slices"

	"gitvow/card/style"
	"gitvow/gate/policy"
)

func listAllowed(out io.Writer, loader policy.Loader, place string, asJSON bool) error {
	allowed, err := loader.Allowed(place)
	if err != nil {
		return err
	}
	if asJSON {
		type listed struct {
			ID string `json:"id"`
			policy.Allowance
		}
		all := []listed{}
		for _, allowance := range allowed {
			all = append(all, listed{allowance.ID(), allowance})
		}
		return writeJSON(out, all)
	}
	if len(allowed) == 0 {
		fmt.Fprintln(out, "You have made no exception here. 'gitvow policy status' lists those in policies.")
	}
	printAllowed(out, style.For(out), allowed)
	return nil
}

func removeAllowed(out io.Writer, loader policy.Loader, place string, ids []string) error {
	allowed, err := loader.Allowed(place)
	if err != nil {
		return err
	}
	var known []string
	for _, allowance := range allowed {
		known = append(known, allowance.ID())
	}
	if slices.Equal(ids, []string{"all"}) {
		ids = known
	}
	for _, id := range ids {
		if !slices.Contains(known, id) {
			return fmt.Errorf("no exception here has the id %q, so nothing was removed; "+
				"'gitvow allow --list' shows them", id)
		}
	}
	if len(ids) == 0 {
		fmt.Fprintln(out, "There was nothing to remove.")
		return nil
	}
	if err := loader.Disallow(place, ids); err != nil {
		return err
	}
	fmt.Fprintln(out, "Removed:")
	printAllowed(out, style.For(out), slices.DeleteFunc(allowed, func(a policy.Allowance) bool {
		return !slices.Contains(ids, a.ID())
	}))
	return nil
}
