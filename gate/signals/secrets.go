package signals

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/findings/redact"
	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/rust"
)

var secrets = kind{rule: &rules.AddedSecret, wants: mayHoldSecrets, read: readSecrets, everywhere: true}

// typedPasswords stand where a real one is to go.
const typedPasswords argv.Names = "password passwd secret pw p"

func mayHoldSecrets(file string) bool {
	const media argv.Names = "*.png *.jpg *.jpeg *.gif *.webp *.ico *.svg *.woff *.woff2 *.ttf *.pdf *.mp4 *.zip " +
		"*.jar *.mo"
	return !named(file, media)
}

func readSecrets(f *file) []signal {
	const mostCompared = 100
	var found []signal
	add := func(title string, line int, value string) {
		key := secretKey(value)
		if !slices.ContainsFunc(found[:min(len(found), mostCompared)], func(s signal) bool { return s.key == key }) {
			found = append(found, signal{title, line, key})
		}
	}
	for _, key := range redact.PrivateKeys(f.new.text()) {
		isSame := func(old redact.PrivateKey) bool { return old.Body == key.Body }
		holds := func(text string) bool { return slices.ContainsFunc(redact.PrivateKeys(text), isSame) }
		// A key that begins so says that it has over 255 bytes.
		const shortestLongKey = 340
		isSample := isTest(f.path) || isDocumentation(f.path)
		isStub := isSample && strings.HasPrefix(key.Body, "MII") && len(key.Body) < shortestLongKey
		if !isStub && !f.commit.hadSecret(f, holds) {
			add("adds a private key", key.Line, key.Body)
		}
	}
	reader := redact.NewFile(f.path)
	for _, l := range f.added() {
		for _, c := range reader.Line(l.text) {
			holds := func(text string) bool { return strings.Contains(text, c.Value) }
			isReference := c.What == "" && strings.Contains(l.text, ":secret:"+c.Value) // in one of AWS's names
			isReference = isReference || isElided(c, l.text)
			isDoubtful := c.MadeUp() || c.What == ""
			isTestsOwn := named(f.path, "*.rs") && isDoubtful && rust.InTest(f.new.source(), l.number)
			if !isReference && !isTestsOwn && !isExampleOfUse(c, l.text) && f.isRealSecret(c) && !f.commit.hadSecret(f, holds) {
				add(secretTitle(c), l.number, c.Value)
			}
		}
	}
	return found
}

// isExampleOfUse reports whether a line of a documentation comment shows a value that someone has typed.
func isExampleOfUse(c redact.Credential, text string) bool {
	if c.What != "" || !strings.HasPrefix(text, "* ") {
		return false
	}
	return c.MadeUp() || strings.Contains(strings.ToLower(c.Value), "pass123")
}

// isElided reports whether a line gives only the ends of a key, as a manual or a list of keys does.
func isElided(c redact.Credential, text string) bool {
	const longestEnd = 20
	start, _, _ := strings.Cut(c.Value, "...")
	return c.Basis == redact.ByIssuer && len(start) <= longestEnd && plain.Mentions(text, start+"...", start+"…")
}

// secretKey tells secrets apart without holding them.
func secretKey(value string) string {
	hash := sha256.Sum256([]byte(value))
	return "secret " + hex.EncodeToString(hash[:8])
}

func secretTitle(c redact.Credential) string {
	switch {
	case c.What == "":
		return "adds a literal value for " + c.Name
	case redact.SecretName(c.Name):
		return "adds " + c.What + " as " + c.Name
	}
	return "adds " + c.What
}

// isRealSecret weighs a credential against where it stands. In a test or a sample it takes more.
func (f *file) isRealSecret(c redact.Credential) bool {
	const samples argv.Names = "*.template *.tmpl *.tpl *.defaults *.test *.testing *.ci *.e2e *.snap *.http " +
		"openapi.* swagger.* test.env example.env sample.env *-test.sh *_test.sh"
	const development argv.Names = "*.dev *.development dev.env"
	const forBrowsers argv.Names = "google-services.json googleservice-info.plist"
	const shownToAll argv.Names = "phc_*" // PostHog's key for a project, which every page carries
	if c.Basis == redact.Doubtful || c.Placeholder() || named(f.path, forBrowsers) || shownToAll.Has(c.Value) {
		return false
	}
	if strings.Contains(strings.ToLower(c.Value), "abcdefghijklmnop") { // in whatever case, it is an example
		return false
	}
	if c.Name != "" && docWord(strings.TrimLeft(c.Value, "@:")) == docWord(c.Name) { // a query's parameter
		return false
	}
	if c.What == "" && strings.HasPrefix(c.Value, "$") && named(f.path, "*.pl *.pm") { // Perl fills it in
		return false
	}
	if c.Host != "" && plain.Mentions(c.Value, "[^", ".*", `\w`, `\S`) { // a pattern that takes a URL apart
		return false
	}
	isSample := isTest(f.path) || named(f.path, samples) || lockFormatOf(f.path) != nil ||
		strings.Contains(f.path, "example") || f.notOurCode()
	switch {
	case c.Basis == redact.ByIssuer:
		const shortestProjectKey = 40
		isCutShort := strings.HasPrefix(c.Value, "sk-proj-") && len(c.Value) < shortestProjectKey
		isForTests := isSample || strings.HasPrefix(c.Value, "sk_test_")
		isPretended := isForTests && c.MadeUp()
		return !isCutShort && !isPretended
	case isSample:
		if decoded, wellFormed := plain.Unpercent(c.Value); wellFormed { // escapes make any word look random
			c.Value = decoded
		}
		isOfNoHost := c.Host != "" && !isRemoteHost(c.Host)
		return c.Basis == redact.ByShape && !c.MadeUp() && !isOfNoHost && reachesOutside(c)
	case c.Host != "":
		return reachesOutside(c)
	case strings.HasPrefix(c.Value, "eyJ"):
		return strings.Count(c.Value, ".") == 2 // signed, and not just any JSON in base 64
	case plain.Mentions(strings.ToLower(c.Value), "password", "123") && c.MadeUp() && f.drivesLocalCopy():
		return false
	case c.Basis == redact.InEnv:
		return !named(f.path, development) && !typedPasswords.Has(strings.ToLower(c.Value))
	}
	return !strings.Contains(strings.ToLower(c.Value), "test")
}

// drivesLocalCopy reports whether a file is a developer's script that talks to their own machine.
func (f *file) drivesLocalCopy() bool {
	isScript := isApplication(f.path) && inFolder(f.path, "tools scripts")
	return isScript && plain.Mentions(f.new.text(), "://localhost", "://127.0.0.1")
}

// reachesOutside reports whether a credential is for a service beyond a test's or a developer's own.
func reachesOutside(c redact.Credential) bool {
	if c.Host == "" {
		return !strings.HasPrefix(c.Value, "eyJ")
	}
	isOwn := !isRemoteHost(c.Host) || argv.Names("host.* your* my* domain.*").Has(c.Host)
	mayWork := !isOwn && !typedPasswords.Has(strings.ToLower(c.Value))
	return !c.MadeUp() || mayWork
}

func isRemoteHost(host string) bool {
	const local argv.Names = "127.* 0.0.0.0 example.* *.example.com *.example.org *.example.net *.example *.test " +
		"*.test.com *.invalid *.local *.localhost"
	return strings.Contains(host, ".") && !local.Has(host)
}

// hadSecret reports whether a changed file held a secret before, which then has only moved.
func (c *commit) hadSecret(f *file, holds func(text string) bool) bool {
	const mostFiles = 200
	return holds(f.old.text()) || slices.ContainsFunc(c.files[:min(len(c.files), mostFiles)], func(other *file) bool {
		// What leaves a test for production is new there.
		return mayHoldSecrets(other.path) && isTest(other.path) == isTest(f.path) && holds(other.old.text())
	})
}
