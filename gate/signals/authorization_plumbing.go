package signals

import (
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
)

// Much of authorization code only declares things and carries values about. This file knows those shapes. Each is
// judged within one version, so that the changes of several commits add up to their squash's.

// bearingWords are in a name that may hold who someone is, a right, or a bound on either.
const bearingWords argv.Names = "verif* valid* check* require* enforce* authenticat* authoriz* login impersonat* " +
	"allow* deny denied permit* grant* revok* block* ban banned lock* restrict* trust* bypass* skip* exempt* " +
	"whitelist* insecure unsafe secure safe public private anonymous guest can admin* superuser staff owner* role* " +
	"group* perm* privilege* scope* authorit* abilit* polic* acl tenant org organization team workspace project " +
	"member* active enabled disabled status tier plan expir* exp ttl lifetime leeway age attempts limit* max " +
	"password* secret* hash* salt sign* encrypt* alg* nonce pkce challenge csrf origin* cookie* site http tls ssl " +
	"aud* issuer iss sub* claim* redirect* callback consent guard* middleware* filter* where strategy mode method* " +
	"type kind token* session* credential* key* code state jwks mfa otp totp id ids email username domain* host* url " +
	"uri path* action* resource* principal* identity"

func bears(token code.Token) bool {
	return slices.ContainsFunc(rules.Words(token.Text), bearingWords.Has)
}

// isPlumbing reports whether a statement, with all that stands in it, decides nothing.
func isPlumbing(language *code.Language, s *code.Statement) bool {
	t := s.Tokens
	listsNames := t.Text(1) == "{" || t.Text(1) == "*"
	exports := t.Text(0) == "export" && listsNames && !s.Flatten().Has("as")
	isPreamble := s.Code() == "<?php" || s.Code() == `"use client";`
	return exports || isPreamble || t.Text(0) == "__all__" || declaresField(language, s) || handsOnDetail(s) ||
		isLabel(t) || declaresError(s) || keepsArgument(t) || isHousekeeping(t)
}

// isLabel reports whether a statement is an entry whose value is a sentence, as in a table of descriptions.
func isLabel(t code.Tokens) bool {
	isEntry := len(t) > 2 && t.IsKey(0) && t[2].Kind == code.String && t[3:].String() == ""
	return isEntry && code.IsCapitalised(t[2].Value()) && isSentence(t[2].Value()) && !listsScopes(t)
}

// listsScopes reports whether an entry's words may be rights, as in scope: "Mail.Read Mail.Send Files.Read".
func listsScopes(t code.Tokens) bool { return t[0].Kind == code.Name && bears(t[0]) }

// declaresError reports whether a statement only gives an error a name.
func declaresError(s *code.Statement) bool {
	t := s.Tokens
	isValue := t.Text(0) == "var" && t.Text(3) == "errors" && t.Text(5) == "New"
	at := t.Index("class")
	isClass := at >= 0 && argv.Names("*Error *Exception").Has(t.Text(at+1)) && len(s.Children) == 0
	return isValue || isClass
}

// declaresField reports whether a statement gives a type a field, and the field no value and no rule.
func declaresField(language *code.Language, s *code.Statement) bool {
	t := s.Tokens
	if s.Parent == nil || len(s.Children) > 0 {
		return false
	}
	if language == code.JavaScript && t.Text(1) == "?:" { // only a type has optional members
		return !t.Has("=")
	}
	if language != code.Go {
		inClass := s.Parent.Tokens.Has("class interface") && !s.Parent.Tokens.Has("enum")
		// A Python model's annotations, and Kotlin's, are checked at run time.
		isCompiled := language == code.Java || language == code.PHP || language == code.JavaScript
		isField := t.Text(len(t)-1) == ";" && !t.Has("= ( @ # use")
		return inClass && isCompiled && isField
	}
	// A field's tag decides what a request can set, and an embedded type brings its methods.
	const rights argv.Names = "admin role roles permission permissions owner password secret"
	inStruct := s.Parent.Tokens.Text(0) == "type" && s.Parent.Tokens.Has("struct")
	if !inStruct || len(t) == 1 || t[0].Kind != code.Name || t.Text(1) == "." {
		return false
	}
	tag := t[len(t)-1]
	isRight := slices.ContainsFunc(rules.Words(t.Text(0)), rights.Has)
	isRuled := isRight || plain.Mentions(tag.Text, `"-"`, "validate:", "binding:", "default")
	return tag.Kind != code.String || !isRuled
}

// handsOnDetail reports whether a statement is an entry such as "language: user.language", of which neither the key
// nor the value speaks of access.
func handsOnDetail(s *code.Statement) bool {
	t := s.Tokens
	if s.Parent == nil || len(s.Children) > 0 || len(t) < 3 || t[0].Kind != code.Name || !t.IsKey(0) {
		return false
	}
	inLiteral := s.Parent.Tokens.Text(len(s.Parent.Tokens)-1) == "{" && !s.Parent.Tokens.Has("class switch where")
	if !inLiteral || t[:1].Has("case default") || t.Has("true false null nil ? && || ! = =>") {
		return false
	}
	for at, token := range t {
		isHolder := argv.Names(". ?. ::").Has(t.Text(at + 1))
		isFixed := token.Kind == code.Number || token.Kind == code.String
		isAboutAccess := token.Kind == code.Name && !isHolder && bears(token)
		if isFixed || isAboutAccess {
			return false
		}
	}
	return !slices.ContainsFunc(s.Parent.Tokens[max(len(s.Parent.Tokens)-3, 0):], namesRules)
}

// namesRules reports whether a name is that of a table in which every entry is a rule.
func namesRules(token code.Token) bool {
	const tables argv.Names = "role* perm* polic* rule* right* access scope* abilit* acl allow* claim* data"
	return slices.ContainsFunc(rules.Words(token.Text), tables.Has)
}

// keepsArgument reports whether a statement only keeps a service that was passed in, in the field of the same name.
func keepsArgument(t code.Tokens) bool {
	const length = 5 // this . name = name
	isOwn := t[:1].Has("self this $this") && t.Text(3) == "=" && t.Text(2) == strings.TrimPrefix(t.Text(4), "$")
	return isOwn && t[min(length, len(t)):].String() == "" && !bears(t[2])
}

// isHousekeeping reports whether a statement only makes a logger, warns a developer or chooses a page's layout.
func isHousekeeping(t code.Tokens) bool {
	sign := t.Index("= :=")
	makesLogger := sign > 0 && argv.Names("log logger _logger").Has(strings.ToLower(t.Text(sign-1)))
	warns := t.Text(0) == "warn" || t.Text(0) == "warnings" || t.Text(0) == "debugPrint"
	isLayout := t.Text(0) == "layout" && len(t) == 2
	return makesLogger || warns || isLayout
}

// withoutPlumbing leaves out of a statement what only the compiler reads, and the contexts and loggers that it passes.
func withoutPlumbing(language *code.Language, t code.Tokens) code.Tokens {
	const passed argv.Names = "ctx logger log cancellationToken"
	kept := make(code.Tokens, 0, len(t))
	for at := 0; at < len(t); at++ {
		isArgument := argv.Names("( ,").Has(t.Text(at-1)) && argv.Names(", )").Has(t.Text(at+1))
		isCast := language == code.JavaScript && t.Text(at) == "as" && !argv.Names(". <").Has(t.Text(at+2))
		// In JavaScript a ctx is the request, with whoever made it.
		isPassed := isArgument && language != code.JavaScript && passed.Has(t.Text(at))
		switch size := documentation(t[at:]); {
		case size > 0 && t.Text(at) == "@":
			at += size - 1
		case isCast:
			at++
		case t.Text(at-2) == "fmt" && t.Text(at) == "Errorf" && !wrapsError(t[at+1:]):
			kept, at = append(kept, t[at]), t.Closing(at+1)
		case t.Text(at) == "public" && t.Text(at+1) == "class" && language != code.CSharp: // which finds controllers so
		case !isPassed && t.Text(at) != ",":
			kept = append(kept, t[at])
		}
	}
	return kept
}

// withoutTypes returns what counts of a function's header: its name, its visibility, and the parameters that speak of
// access. One with defaults or annotations counts whole. So does Rust's, where a parameter's type may be a guard.
func withoutTypes(language *code.Language, function *code.Unit) code.Tokens {
	t := function.Header.Tokens
	isOneLine := len(function.Header.Children) == 0
	if isOneLine || language == code.Rust || language == code.Ruby || t.Has("= @ [ # Depends Security Annotated") {
		return t
	}
	var kept code.Tokens
	for at, token := range t {
		isParameter := token.Kind == code.Name && bears(token) && !code.IsCapitalised(token.Text) && t.Text(at+1) != "."
		if token.Text == function.Name || isParameter {
			kept = append(kept, token)
		}
	}
	return kept
}

// wrapsError reports whether the arguments of Errorf wrap an error that has a name, which callers may test for.
func wrapsError(arguments code.Tokens) bool {
	return strings.Contains(arguments.Text(1), "%w") && arguments.Has("Err*")
}
