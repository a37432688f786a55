// Package cardtest holds the cards on which every form of the card is tested.
package cardtest

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"gitvow/card"
	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/gitx"
	"gitvow/gitx/patch"
)

// Card returns a card whose first finding has every kind of fact, and whose others share one rule.
func Card(count int) card.Card {
	first := Edit("auth/authz.go", "authorization", "edits authorization code")
	first.Finding.Evidence, first.Owner = []string{"guards POST /refunds"}, "@security"
	first.Precedent = card.Precedent{
		Accepted: 3,
		Last:     findings.Decision{By: "ana", Reply: findings.Reply{Choice: findings.Accept, Scope: "staging"}},
		LastAt:   time.Date(2026, 9, 2, 12, 0, 0, 0, time.UTC),
	}
	c := card.Card{Repo: "shop", Branch: "main", By: "ana", Items: []card.Item{first}}
	for n := 1; n < count; n++ {
		c.Items = append(c.Items, Edit(fmt.Sprintf("deploy/%d/values.yaml", n), "production", "changes production values"))
	}
	return c
}

// Edit returns an item about a changed file.
func Edit(path, rule, reason string) card.Item {
	finding := findings.Edit(path)
	finding.Rule, finding.Reason = rule, reason
	entry := func(digit string) gitx.Entry {
		return gitx.Entry{Mode: gitx.ModeFile, Blob: gitx.ObjectID(strings.Repeat(digit, 40))}
	}
	return card.Item{Finding: finding, Change: findings.Change{Change: gitx.Change{Path: path, Old: entry("1"), New: entry("2")}, Digest: 7}}
}

// Signalled returns a card of one finding with so many new dependencies from line 100 on, and last one skipped test.
func Signalled(dependencies int) card.Card {
	item := Edit("app/setup.py", "new-dependency", "brings in code from outside")
	for n := range dependencies {
		signal := findings.Signal{Rule: "new-dependency", Title: fmt.Sprint("adds the dependency lib", n), Line: 100 + n}
		item.Finding.Signals = append(item.Finding.Signals, signal)
	}
	skip := findings.Signal{Rule: "loosened-check", Title: "skips test_pay", Line: 7}
	item.Finding.Signals = append(item.Finding.Signals, skip)
	return card.Card{Repo: "shop", Branch: "main", By: "ana", Items: []card.Item{item}}
}

// Secret returns an item that adds a credential.
func Secret() card.Item {
	item := Edit("settings.py", card.SecretRule, "adds a credential")
	item.Finding.Signals = []findings.Signal{{Rule: card.SecretRule, Title: "adds a Stripe live key", Line: 2}}
	return item
}

// Numbered returns a text whose lines read "row 1" to "row N".
func Numbered(rows int) string {
	var text strings.Builder
	for n := range rows {
		fmt.Fprintln(&text, "row", n+1)
	}
	return text.String()
}

// Diffs gives every item the same change.
func Diffs(before, after string) card.Diffs {
	return func(item card.Item) (patch.Diff, error) {
		d := patch.Between(before, after)
		d.Change = item.Change.Change
		return d, nil
	}
}

// Attack tries to clear the screen, set the clipboard, reverse and hide text, and start a line of its own.
const Attack = "x\x1b[2J\x1b]52;c;eA==\a\u009b1m\u202e\u200b\xff\b\r\nForged: yes"

// Hostile returns a card with Attack in every text.
func Hostile() card.Card {
	item := Edit(Attack, Attack+"1", Attack)
	item.Finding.Evidence, item.Owner, item.Note = []string{Attack}, Attack, Attack
	item.Finding.Signals = []findings.Signal{{Rule: Attack, Title: Attack, Line: 1}}
	item.Precedent = card.Precedent{Accepted: 1, Last: findings.Decision{By: Attack, Reply: findings.Reply{Choice: findings.Accept, Scope: Attack}}}
	answered := item
	answered.Finding.Text, answered.Reply = Attack, findings.Reply{Choice: findings.Refer, To: Attack, Reason: Attack}
	return card.Card{Repo: Attack, Branch: Attack, Subject: Attack, Session: Attack, By: Attack, Items: []card.Item{item, answered}}
}

// CheckHarmless fails the test if any part of Attack got into unstyled output as more than text.
func CheckHarmless(t *testing.T, output string) {
	t.Helper()
	for line := range strings.SplitSeq(output, "\n") {
		if !utf8.ValidString(line) || strings.ContainsFunc(line, plain.Hidden) || strings.HasPrefix(strings.TrimPrefix(line, "│ "), "Forged") {
			t.Errorf("hostile text got through: %q", line)
		}
	}
}

// Versions holds the contents of files, as a repository would.
type Versions map[gitx.ObjectID]string

// Of stores a text. An empty one is no file.
func (v Versions) Of(text string) gitx.Entry {
	if text == "" {
		return gitx.Entry{}
	}
	id := gitx.ObjectID(fmt.Sprintf("%040d", len(v)+1))
	v[id] = text
	return gitx.Entry{Mode: gitx.ModeFile, Blob: id}
}

// Edit returns an item about a change to authorization code.
func (v Versions) Edit(path, before, after string) card.Item {
	item := Edit(path, "authorization", "edits authorization code")
	item.Change.Old, item.Change.New = v.Of(before), v.Of(after)
	return item
}

// Diff is a card.Diffs.
func (v Versions) Diff(item card.Item) (patch.Diff, error) {
	d := patch.Between(v[item.Change.Old.Blob], v[item.Change.New.Blob])
	d.Change = item.Change.Change
	return d, nil
}

// Rename returns a card of so many files with one rename, of which auth/f40.py also turns False to True.
func Rename(files int) (card.Card, card.Diffs) {
	c, versions := card.Card{Repo: "shop", Branch: "main", By: "ana"}, Versions{}
	for n := range files {
		before := strings.Repeat("from allauth import AllauthUser\n", 1+n%30) + Numbered(20) + "    return False\n"
		after := strings.NewReplacer("allauth", "keyauth", "Allauth", "Keyauth").Replace(before)
		if n == 40 {
			after = strings.Replace(after, "False", "True", 1)
		}
		c.Items = append(c.Items, versions.Edit(fmt.Sprintf("auth/f%d.py", n), before, after))
	}
	c.Items = card.Arrange(c.Items, versions.Diff)
	return c, versions.Diff
}
