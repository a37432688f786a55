package redact

import "strings"

// shaped returns the secret that the word at text[start:end] begins by its shape alone, or an empty span.
func shaped(text string, start, end int) span {
	word, rest := text[start:end], text[start:]
	if word == "-----BEGIN" {
		return privateKey(text, end)
	}
	for _, prefix := range dottedPrefixes {
		if strings.HasPrefix(rest, prefix) {
			length := run(rest, func(c byte) bool { return isWord(c) || c == '.' })
			if length >= 24 {
				return span{start, start + len(strings.TrimRight(rest[:length], "."))}
			}
		}
	}
	if len(word) >= 16 && (vendorToken(word) || random(word) && (start == 0 || text[start-1] != '/')) {
		return span{start, end}
	}
	return span{}
}

// privateKey returns the body of the PEM block whose label starts at an offset.
func privateKey(text string, at int) span {
	const longestLabel = 48
	label, _, found := strings.Cut(text[at:min(len(text), at+longestLabel)], "-----")
	if !found || !strings.Contains(label, "PRIVATE KEY") {
		return span{}
	}
	start := at + len(label) + len("-----")
	body, _, ended := strings.Cut(text[start:], "-----")
	length := 0
	for line := range strings.Lines(body[:run(body, func(c byte) bool { return !isQuote(c) && strings.IndexByte(";&|<>$`", c) < 0 })]) {
		if !keyLine(line, ended) {
			break
		}
		length += len(line)
	}
	return span{start, start + len(strings.TrimRight(body[:length], "\\ \r\n"))}
}

// keyLine reports whether a line can be part of a key, and so is no command that must stay in sight.
func keyLine(line string, ended bool) bool {
	const shortestRow = 16
	words := strings.Fields(strings.TrimLeft(line, "+- \t"))
	return len(words) == 0 || len(words[0]) >= shortestRow || ended && (len(words) == 1 || strings.HasSuffix(words[0], ":"))
}

func vendorToken(word string) bool {
	if len(word) == 20 && (strings.HasPrefix(word, "AKIA") || strings.HasPrefix(word, "ASIA")) {
		return word == strings.ToUpper(word)
	}
	for _, prefix := range tokenPrefixes {
		if strings.HasPrefix(word, prefix) {
			return true
		}
	}
	for _, prefix := range commonPrefixes {
		if body, ok := strings.CutPrefix(word, prefix); ok {
			return longestAlphanumeric(body) >= 20 || len(body) >= 20 && strings.ContainsAny(body, "0123456789") && body != strings.ToLower(body)
		}
	}
	return false
}

func longestAlphanumeric(word string) int {
	longest := 0
	for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == '-' || r == '_' }) {
		longest = max(longest, len(part))
	}
	return longest
}

// random reports whether a word switches between capitals, small letters and
// digits as often as only generated keys do. Hexadecimal ids have one case.
func random(word string) bool {
	if len(word) < 32 || longestAlphanumeric(word) < 24 {
		return false
	}
	var counts [3]int
	switches, last := 0, 0
	for _, c := range []byte(word) {
		class := 0
		if isUpper(c) {
			class = 1
		} else if isDigit(c) {
			class = 2
		}
		counts[class]++
		if class != last {
			switches++
		}
		last = class
	}
	return min(counts[0], counts[1]) >= len(word)/5 && counts[2] > 0 && switches*2 > len(word)
}

var (
	// tokenPrefixes start nothing but tokens.
	tokenPrefixes = []string{
		"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "gldt-", "glrt-", "glptt-", "glsa_",
		"xoxa-", "xoxb-", "xoxe-", "xoxp-", "xoxr-", "xoxs-", "xapp-", "sk-ant-", "sk-proj-", "sk-or-",
		"sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_", "AIza", "GOCSPX-", "pypi-Ag", "dop_v1_", "doo_v1_",
		"dckr_pat_", "shpat_", "shpss_", "lin_api_", "tskey-", "AGE-SECRET-KEY-", "ATATT", "sntrys_", "pscale_",
	}
	// commonPrefixes also start ordinary names, so the rest must look generated.
	commonPrefixes = []string{"sk-", "npm_", "hf_", "gsk_", "xai-", "pplx-", "sbp_", "tk_", "ntn_", "nfp_", "dapi", "pul-", "rubygems_"}
	// dottedPrefixes start tokens that hold dots. A JWT starts with `{"` in base 64.
	dottedPrefixes = []string{"eyJ", "ya29.", "SG.", "hvs.", "hvb."}
	// webhooks are addresses whose path is the secret.
	webhooks = []string{"hooks.slack.com/services/", "discord.com/api/webhooks/", "api.telegram.org/bot"}
)
