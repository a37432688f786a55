package protection

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
)

// otherScopes are in the name of a list that only knows of scopes.
const otherScopes argv.Names = "supported known valid allowed available err error description descriptions label labels"

// asksForScopes reports whether a list, by its name and what stands before that, holds the scopes that an application
// asks another service for. Its own scopes, and those of queries, are another matter.
func asksForScopes(names string, words sense) bool {
	const services argv.Names = "oauth oauth2 oidc slack google gmail drive calendar github gitlab bitbucket " +
		"microsoft outlook graph azure discord spotify zoom dropbox atlassian jira linear notion hubspot salesforce " +
		"shopify"
	all := rules.Words(names)
	return words.has(scopes) && slices.ContainsFunc(all, services.Has) && !slices.ContainsFunc(all, otherScopes.Has)
}

// scopes adds each of the scopes in a text, but for those that only say who someone is or defer to its roles.
func (r *Reader) scopes(list, text string, line int) {
	const identity argv.Names = "openid email profile offline_access identify user:email read:user User.Read " +
		"read_user groups */userinfo.email */userinfo.profile */cloud-platform"
	asked := strings.FieldsFunc(text, func(c rune) bool { return c == ' ' || c == ',' })
	isProse := len(asked) > 1 && isUpper(text[0]) && !strings.ContainsAny(asked[0], ".:")
	isSwitch := argv.Names("true false").Has(text) // as for include_granted_scopes
	if isProse || isSwitch || strings.ContainsAny(text, "${(\n") {
		return
	}
	for _, scope := range asked {
		namesSetting := senseOf(scope).has(scopes) && !strings.ContainsAny(scope, ".:")
		if !identity.Has(scope) && !namesSetting {
			r.weak("scope "+scope, "adds an OAuth scope", scope+" in "+list, Fact{Line: line})
		}
	}
}

// scopeList adds the strings of a list of scopes, which the token names.
func (s statement) scopeList(name string, words sense, at int) {
	t := s.Tokens
	if !argv.Names("*scope *scopes").Has(bare(name)) || !s.isKey(at) || t[:at].Has("function def") || t.Has("=>") {
		return
	}
	listed := s.listed(at)
	isAddress := func(k code.Token) bool { return strings.Contains(k.Text, "googleapis.com/auth/") }
	isCalled := listed.Has("(") && !t.Has("[")
	isAsked := asksForScopes(name, words) || slices.ContainsFunc(listed, isAddress)
	if isCalled || !isAsked || slices.ContainsFunc(rules.Words(name), otherScopes.Has) {
		return
	}
	for i, token := range listed {
		isIndex := i > 1 && listed.Text(i-1) == "[" && listed[i-2].Kind == code.Name && listed.Text(i+1) == "]"
		if token.Kind == code.String && listed.Text(i+1) != ":" && !isIndex {
			s.scopes(name, token.Value(), token.Line())
		}
	}
}
