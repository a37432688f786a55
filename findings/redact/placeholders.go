package redact

import (
	"slices"
	"strings"

	"gitvow/findings/plain"
)

var (
	// placeholderWords say that a value is to be replaced.
	placeholderWords = []string{
		"example", "sample", "placeholder", "dummy", "fake", "mock", "changeme", "change-", "change_", "changeit",
		"changethis", "replace", "your", "xxxx", "redacted", "insert", "notreal", "not-a-", "not_a_", "invalid",
		"todo", "...", "***", "…",
	}
	// madeUpWords show that a person typed a value.
	madeUpWords = []string{
		"test", "secret", "passw", "token", "demo", "local", "12345", "abcde", "abc123", "a1b2c3", "qwert", "00000",
		"deadbeef", "123abc", "xyz123",
	}
	// usualPasswords are what a service on a developer's own machine is given.
	usualPasswords = []string{
		"pass", "pwd", "root", "admin", "user", "guest", "postgres", "mysql", "redis", "minio", "minioadmin", "dev",
		"app",
	}
	// published are parts of the keys that their issuers print in manuals or build into emulators.
	published = []string{
		"SflKxwRJSMeKKF2QT4fw", "eyJzdWIiOiIxMjM0NTY3ODkw", // jwt.io
		"Eby8vdM02xNOcqFlqUwJ", "C2y6yDjf5/R+ob0N8A7C", // Azure's emulators
		"4eC39HqLyjWDarjtT1zd", "16C7e42F292c6912E771", // Stripe's and GitHub's manuals
		"eyJpc3MiOiJzdXBhYmFzZS1kZW1v", "InN1cGFiYXNlLWRlbW8i", // Supabase's local stack
		"6LeIxAcTAAAAA", // reCAPTCHA's keys for testing
	}
	// sealedPrefixes begin a hash or a ciphertext, which is meant to be stored.
	sealedPrefixes = []string{
		"$2a$", "$2b$", "$2y$", "$argon2", "$6$", "pbkdf2", "sha1", "sha256", "sha512", "enc(", "enc[",
		"encrypted:", "{",
	}
)

// Placeholder reports whether the value plainly opens nothing.
func (c Credential) Placeholder() bool {
	const fewestCharacters = 4
	lower := strings.ToLower(c.Value)
	body := c.body()
	distinct := slices.Compact(slices.Sorted(slices.Values([]byte(body))))
	switch {
	case plain.Mentions(lower, placeholderWords...), plain.Mentions(c.Value, published...),
		len(distinct) < fewestCharacters:
		return true
	case c.Basis == ByIssuer: // only words follow the prefix
		return !strings.ContainsAny(body, "0123456789") && longestAlphanumeric(body) < 16
	}
	isSealed := slices.ContainsFunc(sealedPrefixes, func(start string) bool { return strings.HasPrefix(lower, start) })
	endsInSlot := strings.HasSuffix(lower, ">") && strings.Contains(lower, ":<")
	return isSealed || endsInSlot || slices.Contains(usualPasswords, lower)
}

// MadeUp reports whether the value looks typed by a person, as those in tests and manuals are.
func (c Credential) MadeUp() bool {
	return plain.Mentions(strings.ToLower(c.Value), madeUpWords...) || !generated(c.body())
}

// body returns the value without its issuer's prefix.
func (c Credential) body() string {
	_, prefix := issuerOf(c.Value)
	return c.Value[len(prefix):]
}
