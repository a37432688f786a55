package redact

import "strings"

// shaped returns the secret that the word at text[start:end] begins by its shape alone, or an empty span.
func shaped(text string, start, end int) span {
	word, rest := text[start:end], text[start:]
	if word == "-----BEGIN" {
		return privateKey(text, end)
	}
	if token := issued(rest, len(word)); token.Value != "" {
		return span{start, start + len(token.Value)}
	}
	inPath := start > 0 && text[start-1] == '/'
	if !inPath && random(word) {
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
	inText := func(c byte) bool { return !isQuote(c) && strings.IndexByte(";&|<>$`", c) < 0 }
	for line := range strings.Lines(body[:run(body, inText)]) {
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
	if len(words) == 0 || len(words[0]) >= shortestRow {
		return true
	}
	isLastOrHeader := len(words) == 1 || strings.HasSuffix(words[0], ":")
	return ended && isLastOrHeader
}

// issued returns the token that starts text, whose first word has some length, if an issuer's prefix gives it away.
func issued(text string, length int) Credential {
	const shortest, shortestDotted = 16, 24
	startsLikeDotted := length <= len("ya29") || text[0] == 'e'
	mayBeDotted := length < len(text) && text[length] == '.' && startsLikeDotted
	if length < shortest && !mayBeDotted {
		return Credential{}
	}
	from, prefix := issuerOf(text)
	if from == nil {
		return Credential{}
	}
	token := text[:length]
	fits := length >= shortest
	switch from.form {
	case dotted:
		token = text[:run(text, func(c byte) bool { return isWord(c) || c == '.' })]
		fits = len(token) >= shortestDotted
		token = strings.TrimRight(token, ".")
	case capitals:
		fits = length == 20 && token == strings.ToUpper(token)
	case common, vague:
		body := token[len(prefix):]
		mixed := len(body) >= 20 && strings.ContainsAny(body, "0123456789") && body != strings.ToLower(body)
		fits = mixed || longestAlphanumeric(body) >= 20
	case distinct:
	}
	if !fits {
		return Credential{}
	}
	c := Credential{Value: token, What: from.what}
	if from.form == common || prefix == "eyJ" {
		c.Basis = ByShape
	} else if from.form == vague {
		c.Basis = ByName
	}
	return c
}

// issuerOf returns the issuer whose prefix starts text, or nil.
func issuerOf(text string) (*issuer, string) {
	for i := range issuers {
		for _, prefix := range issuers[i].prefixes {
			if text != "" && text[0] == prefix[0] && strings.HasPrefix(text, prefix) {
				return &issuers[i], prefix
			}
		}
	}
	return nil, ""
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

// issuer is one sort of token that is known by how it begins.
type issuer struct {
	what     string
	form     form
	prefixes []string
}

// form is what must follow an issuer's prefix.
type form int

const (
	distinct form = iota // anything, since nothing else begins so
	common               // something generated, since ordinary names begin so too
	vague                // the same, and applications begin their own tokens so
	capitals             // capitals and digits, 20 in all
	dotted               // words joined by dots
)

// issuers are tried in order, so a prefix stands before any shorter one that it begins with.
var issuers = []issuer{
	{"a GitHub token", distinct, []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"}},
	{"a GitLab token", distinct, []string{"glpat-", "gldt-", "glrt-", "glptt-"}},
	{"a Grafana token", distinct, []string{"glsa_"}},
	{"a Slack token", distinct, []string{"xoxa-", "xoxb-", "xoxe-", "xoxp-", "xoxr-", "xoxs-", "xapp-"}},
	{"an Anthropic key", distinct, []string{"sk-ant-"}},
	{"an OpenAI key", distinct, []string{"sk-proj-"}},
	{"an OpenRouter key", distinct, []string{"sk-or-"}},
	{"a Stripe live key", distinct, []string{"sk_live_", "rk_live_"}},
	{"a Stripe test key", distinct, []string{"sk_test_", "rk_test_"}},
	{"a webhook's signing secret", distinct, []string{"whsec_"}},
	{"a Google API key", distinct, []string{"AIza"}},
	{"a Google client secret", distinct, []string{"GOCSPX-"}},
	{"a PyPI token", distinct, []string{"pypi-Ag"}},
	{"a DigitalOcean token", distinct, []string{"dop_v1_", "doo_v1_"}},
	{"a Docker Hub token", distinct, []string{"dckr_pat_"}},
	{"a Shopify token", distinct, []string{"shpat_", "shpss_"}},
	{"a Linear key", distinct, []string{"lin_api_"}},
	{"a Tailscale key", distinct, []string{"tskey-"}},
	{"an age secret key", distinct, []string{"AGE-SECRET-KEY-"}},
	{"an Atlassian token", distinct, []string{"ATATT"}},
	{"a Sentry token", distinct, []string{"sntrys_"}},
	{"a PlanetScale token", distinct, []string{"pscale_"}},
	{"an AWS access key", capitals, []string{"AKIA", "ASIA"}},
	{"an API key", common, []string{"sk-", "gsk_", "xai-", "pplx-"}},
	{"an npm token", common, []string{"npm_"}},
	{"a Hugging Face token", common, []string{"hf_"}},
	{"a RubyGems key", common, []string{"rubygems_"}},
	{"an access token", vague, []string{"sbp_", "tk_", "ntn_", "nfp_", "dapi", "pul-"}},
	{"a JSON web token", dotted, []string{"eyJ"}}, // `{"` in base 64
	{"a Google access token", dotted, []string{"ya29."}},
	{"a SendGrid key", dotted, []string{"SG."}},
	{"a Vault token", dotted, []string{"hvs.", "hvb."}},
}

// webhooks are addresses whose path is the secret.
var webhooks = []string{"hooks.slack.com/services/", "discord.com/api/webhooks/", "api.telegram.org/bot"}
