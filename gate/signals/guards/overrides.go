package guards

import (
	"fmt"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// overrides are methods that a framework calls before a handler, so that the handler outlives their deletion.
const overrides argv.Names = "dispatch has_permission has_object_permission test_func get_permissions " +
	"check_permissions check_object_permissions get_queryset get_object authorize prepare has_change_permission " +
	"has_delete_permission validate_* has_add_permission has_view_permission preHandle OnActionExecuting"

func (j judge) lostOverride() []Loss {
	if j.old.Kind != code.Function || j.old.Parent.Kind != code.Class || !overrides.Has(j.old.Name) {
		return nil
	}
	if strings.HasPrefix(j.old.Name, "validate_") && j.change.Old.Language != code.Python {
		return nil // only there is it found by its name
	}
	if !j.affords(j.change.fileWork()) {
		return nil
	}
	isCalled := func(u *code.Unit) bool { return u != j.old && u.Parent == j.old.Parent && mentions(u, j.old.Name) }
	if j.old.Name == "authorize" && slices.ContainsFunc(j.change.Old.Units(), isCalled) {
		return nil // its callers are judged
	}
	survives := slices.ContainsFunc(j.change.New.Units(), func(u *code.Unit) bool { return u.ID == j.old.Parent.ID })
	isGuard := surest(j.before()) == certain || nameOf(j.old.Name).asCall(false) == certain
	if !survives || !isGuard || slices.ContainsFunc(j.pairsOf(j.change), (*pair).gainsGuard) {
		return nil
	}
	title := fmt.Sprintf("removes the guard method %s from %s", j.old.Name, j.old.Parent.Name)
	return []Loss{{Title: title, Key: "lost method " + j.old.Name, Line: j.old.Header.Line()}}
}
