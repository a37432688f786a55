package protection

import (
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
)

// routeLine matches the declaration of a route. Its groups are the method, the path and what follows.
var routeLine = expression(`^(?:[@$]?\w+(?:\.|::|->))?(\w+)[( ]\s*["'](/[^"']*)["'](.*)`)

// LaxerThan returns nil, or what words the change from a line to one that does the same with less care.
// For any other line that returns "".
func LaxerThan(old string) func(now string) string {
	if wider := widerMode(old); wider != nil {
		return wider
	}
	if without := withoutOption(old); without != nil {
		return without
	}
	lower := strings.ToLower(old)
	if strings.Contains(lower, "strict") && strings.Contains(bare(old), "samesite") {
		twin := strings.Replace(lower, "strict", "lax", 1)
		return func(now string) string {
			if strings.ToLower(now) != twin {
				return ""
			}
			return "lowers a cookie's SameSite from Strict to Lax"
		}
	}
	if !plain.Mentions(old, `"/`, `'/`) || !plain.Mentions(lower, "post", "put", "patch", "delete") {
		return nil
	}
	// Protection from forged requests lets every GET through.
	was := routeLine().FindStringSubmatch(old)
	if was == nil || !argv.Names("post put patch delete").Has(strings.ToLower(was[1])) {
		return nil
	}
	// A client's call has no handler after its path, and a search changes nothing.
	handler := strings.TrimLeft(was[3], ", ")
	if len(handler) < len("h)") || handler[0] == '{' || plain.Mentions(was[2], "search", "query", "list") {
		return nil
	}
	return func(line string) string {
		if !strings.HasSuffix(line, handler) || !strings.Contains(line, was[2]) {
			return ""
		}
		now := routeLine().FindStringSubmatch(line)
		if now == nil || now[2] != was[2] {
			return ""
		}
		takesGet := argv.Names("get all any").Has(strings.ToLower(now[1])) || strings.Contains(now[3], "GET")
		if !takesGet {
			return ""
		}
		return "lets GET reach " + was[2] + ", which took " + strings.ToUpper(was[1])
	}
}

// protectiveOptions matches an option that protects, with the comma or space before it.
var protectiveOptions = expression(`(?:, *| |\b)((?:audience|issuer) *[=:] *[\w.'"-]+|write_only=True|` +
	`sandbox="[^"]*"|:(?:lockable|confirmable|timeoutable))`)

// withoutOption returns nil, or what words the change from a line to the same without one of them.
func withoutOption(old string) func(now string) string {
	if !plain.Mentions(old, "audience", "issuer", "write_only", "sandbox=", ":lock", ":confirm", ":timeout") {
		return nil
	}
	at := protectiveOptions().FindStringSubmatchIndex(old)
	if at == nil {
		return nil
	}
	option, rest := old[at[2]:at[3]], bare(old[:at[0]]+old[at[1]:])
	isClaim := strings.HasPrefix(option, "audience") || strings.HasPrefix(option, "issuer")
	if isClaim && !plain.Mentions(strings.ToLower(old), "verify", "decode") {
		return nil
	}
	return func(line string) string {
		if rest == "" || bare(line) != rest {
			return ""
		}
		return "removes " + option + " from " + line
	}
}
