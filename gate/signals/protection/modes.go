package protection

import (
	"strconv"
	"strings"

	"gitvow/findings/plain"
)

// fileModes matches permission bits, as a program or chmod has them. Its group is the three digits.
var fileModes = expression(`(?:\b0[oO]?|chmod(?:=| +(?:-R +)?))([4-7][0-7][0-7])\b`)

// widerMode returns nil, or what words the change from a line to the same with a mode that lets others at a secret,
// or lets them write.
func widerMode(old string) func(now string) string {
	const othersRead, othersWrite, notOwner = 0o044, 0o002, 0o077
	if !plain.Mentions(old, "00", "40", "44", "50", "55", "60") {
		return nil
	}
	was := fileModes().FindStringSubmatchIndex(old)
	if was == nil {
		return nil
	}
	before, mode, after := old[:was[2]], old[was[2]:was[3]], old[was[3]:]
	holdsSecret := plain.Mentions(strings.ToLower(old),
		"key", "secret", "token", "cred", "passw", "pem", ".env", "priv")
	return func(line string) string {
		rest, begins := strings.CutPrefix(line, before)
		now, ends := strings.CutSuffix(rest, after)
		bits, err := strconv.ParseUint(now, 8, 12)
		if !begins || !ends || err != nil {
			return ""
		}
		oldBits, _ := strconv.ParseUint(mode, 8, 12) // it holds only octal digits
		gained := bits &^ oldBits & notOwner
		exposes := holdsSecret && gained&othersRead != 0
		if !exposes && gained&othersWrite == 0 {
			return ""
		}
		return "widens a file's mode from " + mode + " to " + now + ": " + line
	}
}
