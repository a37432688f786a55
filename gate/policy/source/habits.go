package source

import (
	"regexp"
	"strings"
	"unicode"

	"gitvow/gate/policy"
	"gitvow/gate/policy/pattern"
	"gitvow/gate/verdict"
)

// People write patterns as .gitignore, a client's permissions or grep have taught them. A deny or an ask that
// missed for that reason would protect nothing and say nothing, so it is read as it was meant. An allow is not.

// asMeant widens the globs of a rule that objects, and refuses those that can only be guessed at.
func asMeant(r *policy.Rule) error {
	if r.Action == verdict.Allow {
		r.Path = exact(r.Path)
		return nil
	}
	if tool, inner, wrapped := cutPermission(string(r.Tool)); wrapped {
		key := "path"
		if tool == "Bash" {
			key = "command"
		}
		return fault(r.Line, "write "+key+": "+quoted(inner), `"tool" is only a tool's name, so %s would never match`, r.Tool)
	}
	command, err := commandAsMeant(r.Line, string(r.Command))
	if err != nil {
		return err
	}
	r.Command = command
	var include []pattern.Glob
	for _, written := range r.Path.Include {
		glob, err := pathAsMeant(r.Line, string(written))
		if err != nil {
			return err
		}
		include = append(include, glob)
	}
	r.Path.Include, r.Path.Exclude = include, exact(r.Path).Exclude
	return nil
}

// cutPermission takes apart a client's permission, such as Bash(make deploy).
func cutPermission(written string) (tool, inner string, ok bool) {
	tool, rest, _ := strings.Cut(written, "(")
	inner, closed := strings.CutSuffix(rest, ")")
	switch tool {
	case "Bash", "Shell", "Read", "Edit", "Write":
		return tool, strings.TrimSpace(inner), closed
	}
	return "", "", false
}

func commandAsMeant(line int, glob string) (pattern.Glob, error) {
	if _, inner, wrapped := cutPermission(glob); wrapped {
		glob = inner
	}
	if glob == "" {
		return "", nil
	}
	if strings.HasPrefix(glob, "^") || strings.Contains(glob, `\s+`) {
		return "", notAGlob(line, "command", glob, "*")
	}
	glob = withPlainSpaces(glob)
	// "make deploy:*" is a client's way to say "with any arguments", and also names tasks such as deploy:prod.
	if prefix, ok := strings.CutSuffix(glob, ":*"); ok && !strings.HasSuffix(prefix, `\`) {
		return pattern.Glob(prefix + "{, *,:*}"), nil
	}
	if !strings.HasSuffix(glob, "*") && !pattern.JoinsCommands(glob) {
		glob += "{, *}"
	}
	return pattern.Glob(glob), nil
}

// withPlainSpaces lets one space stand for any other run of white space. The run itself may be meant, within quotes.
func withPlainSpaces(glob string) string {
	var all strings.Builder
	for glob != "" {
		start := strings.IndexFunc(glob, unicode.IsSpace)
		if start < 0 {
			break
		}
		rest := strings.TrimLeftFunc(glob[start:], unicode.IsSpace)
		word, spaces := glob[:start], glob[start:len(glob)-len(rest)]
		inSet := strings.LastIndex(word, "[") > strings.LastIndex(word, "]")
		if spaces != " " && !inSet && !strings.HasSuffix(word, `\`) {
			spaces = "{ ," + spaces + "}"
		}
		all.WriteString(word + spaces)
		glob = rest
	}
	return all.String() + glob
}

// pathAsMeant finds a name without a slash in any folder, unless it was written as ./name, and lets a plain
// name stand for a folder too.
func pathAsMeant(line int, glob string) (pattern.Glob, error) {
	if tool, inner, wrapped := cutPermission(glob); wrapped {
		fix := "write " + quoted(inner)
		if tool == "Read" {
			fix += ", with kind: read"
		}
		return "", fault(line, fix, `"path" is only a glob, so %s would never match`, glob)
	}
	if strings.HasPrefix(glob, "^") {
		return "", notAGlob(line, "path", glob, "**")
	}
	anywhere := !strings.Contains(glob, "/") && glob != "**"
	glob = withPlainSpaces(strings.TrimPrefix(glob, "./"))
	if name := glob[strings.LastIndex(glob, "/")+1:]; !strings.ContainsAny(name, "*?") {
		glob += "{,/**}"
	}
	if anywhere {
		glob = "**/" + glob
	}
	return pattern.Glob(glob), nil
}

// notAGlob refuses a regular expression, and spells it as a glob where that is simple.
func notAGlob(line int, key, expression, anything string) error {
	glob := strings.TrimSuffix(strings.TrimPrefix(expression, "^"), "$")
	glob = strings.NewReplacer(".*", anything, ".+", anything, `\s+`, " ", `\b`, "", `\.`, ".", `\/`, "/").Replace(glob)
	glob = strings.ReplaceAll(glob, "**.", "**/*.")
	fix := "write " + quoted(glob)
	if regexp.MustCompile(`[\\()|+]`).MatchString(glob) {
		fix = "write it with * and {one,other}, or as the pattern of bash_deny, bash_confirm or path_confirm"
	}
	return fault(line, fix, `%q takes a glob, and %s is a regular expression`, key, expression)
}

func quoted(glob string) string { return `"` + glob + `"` }
