package terminal

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"gitvow/card"
	"gitvow/card/internal/cardtest"
	"gitvow/card/style"
	"gitvow/findings"
	"gitvow/gitx/patch"
)

var diffs = cardtest.Diffs("a\nrole == Admin\n", "a\nrole != Guest\n")

// screen is a card on a terminal without colour, whose clock the test moves.
type screen struct {
	*model
	t     *testing.T
	clock time.Time
}

func newScreen(t *testing.T, c card.Card, diffs card.Diffs) *screen {
	palette := style.For(io.Discard)
	palette.Renderer.SetColorProfile(termenv.Ascii)
	s := &screen{model: newModel(c, diffs, Options{}, palette), t: t, clock: time.Unix(0, 0)}
	s.now = func() time.Time { return s.clock }
	return s
}

var namedKeys = map[string]tea.KeyType{
	"enter": tea.KeyEnter, "esc": tea.KeyEsc, "down": tea.KeyDown, "end": tea.KeyEnd, "space": tea.KeySpace, "ctrl+c": tea.KeyCtrlC,
}

// keys presses named keys and types other words, pausing before each.
func (s *screen) keys(keys ...string) *screen {
	for _, key := range keys {
		s.clock = s.clock.Add(time.Second)
		s.hurry(key)
	}
	return s
}

func (s *screen) hurry(keys ...string) {
	for _, key := range keys {
		s.View() // as the program draws before each key
		if named, ok := namedKeys[key]; ok {
			s.Update(tea.KeyMsg{Type: named})
		} else {
			s.Update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(key)})
		}
	}
}

func (s *screen) shows(texts ...string) *screen {
	s.t.Helper()
	view := s.View()
	for _, text := range texts {
		if !strings.Contains(view, text) {
			s.t.Errorf("no %q on the screen:\n%s", text, view)
		}
	}
	return s
}

func (s *screen) hasReplies(want ...string) *screen {
	s.t.Helper()
	if got := replies(s.card); !slices.Equal(got, want) {
		s.t.Errorf("the replies are %q, want %q", got, want)
	}
	return s
}

func replies(c card.Card) (described []string) {
	for _, item := range c.Items {
		described = append(described, card.Describe(item.Reply))
	}
	return described
}

func TestOneScreenHasTheListTheFactsAndTheDiff(t *testing.T) {
	newScreen(t, cardtest.Card(2), diffs).shows("❯ 1 ○ edit auth/authz.go", "2 ○ edit deploy/1/values.yaml", "edits authorization code",
		"guards POST /refunds", "accepted 3 times, last by ana on 2026-09-02, for staging", "@security",
		"2 - role == Admin", "2 + role != Guest", "A accept the rest")
}

func TestEveryAnswerThenTheTrailers(t *testing.T) {
	s := newScreen(t, cardtest.Card(4), diffs)
	s.keys("r").shows("To        ❯ @security").keys("enter", "enter", "a", "s", "left", "enter", "checked", "enter", "d", "too broad", "enter")
	s.hasReplies("referred to @security", "accepted", "accepted for left: checked", "declined: too broad")
	s.shows("Gitvow-Referred: edit auth/authz.go by ana to=@security", "Gitvow-Seal: 1 ", " terminal 11111111..22222222 ", "enter commit")
	if s.finished || !s.keys("enter").finished {
		t.Error("only Enter on the trailers should finish the card")
	}
}

func TestAcceptTheRestAndUndo(t *testing.T) {
	s := newScreen(t, cardtest.Card(3), diffs)
	s.keys("d", "enter", "A").hasReplies("declined", "accepted", "accepted")
	s.keys("u").hasReplies("declined", "unanswered", "unanswered").shows("❯ 2")
	s.keys("s", "eu", "esc", "u", "u").hasReplies("unanswered", "unanswered", "unanswered").shows("Nothing to undo")
}

func TestAWholeRuleTogether(t *testing.T) {
	s := newScreen(t, cardtest.Card(4), diffs)
	s.keys("down", "a", "g").shows("all 2 under this rule").keys("s", "eu", "enter", "enter")
	s.hasReplies("unanswered", "accepted", "accepted for eu", "accepted for eu").shows("❯ 1")
}

func TestAnswersThatStopTheCommit(t *testing.T) {
	s := newScreen(t, cardtest.Card(2), diffs)
	s.keys("b", "add a test", "enter", "enter").shows("Sent back: edit auth/authz.go", "add a test", "enter stop the commit")
	if !s.keys("enter").hasReplies("sent back: add a test", "unanswered").finished {
		t.Error("a card that is sent back needs no other answer")
	}
	strict := cardtest.Card(1)
	strict.Strict = true
	newScreen(t, strict, diffs).shows("a decline stops the commit").keys("d", "enter").shows("No commit", "strict")
}

func TestOptionsWordTheLastStep(t *testing.T) {
	s := newScreen(t, cardtest.Card(1), diffs)
	s.opts = Options{Verb: "save the answers"}
	s.card.Committed = true
	if strings.Contains(s.View(), "send back") {
		t.Error("send back is offered")
	}
	s.keys("b", "a").hasReplies("accepted").shows("enter save the answers")
}

func TestStrayInputAnswersNothing(t *testing.T) {
	for _, keys := range [][]string{
		{"enter", "enter", "enter"},
		{"git", "space", "add", "space", "-A", "enter"},
		{"a", "p", "t", "enter"},
		{"add", "enter"},
	} {
		s := newScreen(t, cardtest.Card(1), diffs)
		if s.hurry(keys...); s.hasReplies("unanswered").finished {
			t.Errorf("%q finished the card", keys)
		}
		s.keys("a").hasReplies("accepted")
	}
	s := newScreen(t, cardtest.Card(1), diffs)
	s.Update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("a"), Paste: true})
	s.hasReplies("unanswered")
}

func TestNothingHidesBelowOrBesideTheDiff(t *testing.T) {
	s := newScreen(t, cardtest.Card(1), cardtest.Diffs("", strings.Repeat("x\n", 20)+"ok"+strings.Repeat(" ", 150)+"evil\n"))
	s.shows("more lines · space").keys("space").shows("evil").keys("space").shows("Why")
}

func TestOnlyTheSelectedDiffIsRead(t *testing.T) {
	var read []string
	s := newScreen(t, cardtest.Card(200), func(item card.Item) (patch.Diff, error) {
		read = append(read, item.Change.Path)
		return diffs(item)
	})
	s.shows("200 findings").keys("space").shows("authz").keys("end").shows("❯ 200")
	if !slices.Equal(read, []string{"auth/authz.go", "deploy/199/values.yaml"}) {
		t.Errorf("read %q", read)
	}
}

// tour visits every page and form, and ends where it began.
var tour = []string{"space", "down", "g", "s", strings.Repeat("長い", 60), "enter", "esc", "z", "z", "?", "esc", "r", "esc", "A", "space", "u", "b", "enter", "enter", "u"}

func TestEveryPageFitsEverySize(t *testing.T) {
	long := strings.Repeat("とても長い名前😀/", 12)
	for _, count := range []int{3, 40} {
		c := cardtest.Card(count)
		c.Subject, c.Items[1] = long, cardtest.Edit(long, "production", "changes production values")
		for _, size := range [][2]int{{80, 24}, {79, 23}, {40, 12}, {minWidth, minHeight}, {10, 3}, {140, 8}, {141, 30}, {250, 70}} {
			s := newScreen(t, c, cardtest.Diffs("a "+long+"\n", "b "+long+"\n"))
			s.palette.Renderer.SetColorProfile(termenv.ANSI)
			s.Update(tea.WindowSizeMsg{Width: size[0], Height: size[1]})
			for _, key := range tour {
				view := s.keys(key).View()
				rows := strings.Split(view, "\n")
				if len(rows) > size[1] || slices.ContainsFunc(rows, func(row string) bool { return ansi.StringWidth(row) > size[0] }) {
					t.Fatalf("%v overflows after %q:\n%s", size, key, view)
				}
			}
		}
	}
}

func TestAWindowTooSmallToShowTheCardTakesNoAnswer(t *testing.T) {
	s := newScreen(t, cardtest.Card(1), diffs)
	s.Update(tea.WindowSizeMsg{Width: 20, Height: 5})
	s.keys("a").hasReplies("unanswered").shows("larger")
}

func TestHostileTextStaysText(t *testing.T) {
	s := newScreen(t, cardtest.Hostile(), cardtest.Diffs("", cardtest.Attack))
	s.Update(tea.WindowSizeMsg{Width: 400, Height: 50})
	s.shows(`x\x1b[2J`, `\u202e`)
	for _, key := range tour {
		cardtest.CheckHarmless(t, s.keys(key).View())
	}
	cardtest.CheckHarmless(t, summary(s.card.With(findings.Reply{Choice: findings.SendBack, Reason: cardtest.Attack}, 0), s.palette))
}

func TestTheChangedWordsStandOut(t *testing.T) {
	a, b := "return role == Admin && paid", "return role == Adult && paid"
	if inA, inB := differing(a, b); a[inA.from:inA.to] != "Admin" || b[inB.from:inB.to] != "Adult" {
		t.Errorf("got %v and %v", inA, inB)
	}
	if inA, _ := differing(a, "something else"); inA != (span{}) {
		t.Errorf("unlike lines: got %v", inA)
	}
}

func BenchmarkFirstScreen(b *testing.B) {
	c := cardtest.Card(200)
	for b.Loop() {
		newModel(c, diffs, Options{}, style.For(io.Discard)).View()
	}
}

func BenchmarkLargeDiff(b *testing.B) {
	for name, text := range map[string]string{
		"lines":    strings.Repeat("\tsome line of a generated file\n", 100_000),
		"minified": strings.Repeat("f(é);", 500_000),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				newModel(cardtest.Card(1), cardtest.Diffs("", text), Options{}, style.For(io.Discard)).View()
			}
		})
	}
}

func TestEachSignalOpensOnItsOwnLine(t *testing.T) {
	rows := cardtest.Diffs("", cardtest.Numbered(400))
	newScreen(t, cardtest.Signalled(5), rows).shows("100 + row 100", "104 + row 104", "  7 + row 7 ")
	s := newScreen(t, cardtest.Signalled(300), rows)
	s.shows("Line 100: adds the dependency lib0", "Line 7: skips test_pay (loosened-check)", "more signals · space")
	var seen strings.Builder
	for range 80 { // Space goes round, so nothing is out of reach
		seen.WriteString(s.keys("space").View())
	}
	for _, text := range []string{"1 + row 1 ", "400 + row 400", "Line 399: adds the dependency lib299"} {
		if !strings.Contains(seen.String(), text) {
			t.Errorf("scrolling never shows %q", text)
		}
	}
}

func TestASecretIsNotAcceptedWithTheRest(t *testing.T) {
	c := cardtest.Card(2)
	c.Items = append(c.Items, cardtest.Secret())
	s := newScreen(t, c, diffs).keys("A").hasReplies("accepted", "accepted", "unanswered")
	s.shows("rotate it", "b send back: no commit   d decline", "A secret takes an answer of its own")
	s.keys("A").hasReplies("accepted", "accepted", "unanswered")
	s.keys("a").hasReplies("accepted", "accepted", "accepted")
}

func TestThePlantedLineComesFirstAndTheRestTakeOneAnswer(t *testing.T) {
	c, diffs := cardtest.Rename(58)
	s := newScreen(t, c, diffs).shows("❯ 1 ○ edit auth/f40.py", "2 ○ 57 files: only `allauth` → `keyauth`",
		"32 -     return False", "32 +     return True", "d decline: commit anyway")
	s.keys("down", "x").shows("58 findings").keys("u", "a").shows("1 of 2 answered")
	if open := s.card.Unanswered(); !slices.Equal(open, []int{0}) {
		t.Errorf("unanswered: %v", open)
	}
}

func TestAnAnsweredFileShowsWhatIsNew(t *testing.T) {
	c, versions := cardtest.Card(1), cardtest.Versions{}
	c.Items[0] = versions.Edit("auth/a.py", "", cardtest.Numbered(200)+"new line\n")
	c.Items[0].Since = versions.Of(cardtest.Numbered(200))
	newScreen(t, c, versions.Diff).shows("Since it was answered  +1", "201 + new line")
}

func TestNoKeyAcceptsASignalThatWasNeverOnScreen(t *testing.T) {
	for size, mostKeys := range map[[2]int]int{{80, 24}: 7, {160, 50}: 3, {40, 12}: 101, {minWidth, minHeight}: 400} {
		for _, key := range []string{"a", "A"} {
			s := newScreen(t, cardtest.Signalled(100), cardtest.Diffs("", cardtest.Numbered(400)))
			s.Update(tea.WindowSizeMsg{Width: size[0], Height: size[1]})
			var seen strings.Builder
			for keys := 0; !s.card.Finished(); keys++ {
				if keys == mostKeys {
					t.Fatalf("%v: %d times %s does not accept:\n%s", size, keys, key, s.View())
				}
				seen.WriteString(s.View())
				s.keys(key)
			}
			for _, signal := range s.item().Finding.Signals {
				titled := strings.Contains(seen.String(), fmt.Sprintf("Line %d:", signal.Line))
				if !titled || !strings.Contains(seen.String(), fmt.Sprintf("+ row %d ", signal.Line)) {
					t.Fatalf("%v: %s accepted %+v unseen", size, key, signal)
				}
			}
		}
	}
}

func TestShortcutsPassOverUnseenSignals(t *testing.T) {
	c := cardtest.Signalled(1)
	other := c.Items[0]
	other.Change.Path, other.Finding.Text = "lib/setup.py", "edit lib/setup.py"
	c.Items = append(c.Items, other, cardtest.Edit("a.tf", "infrastructure", "changes infrastructure"))
	rows := cardtest.Diffs("", cardtest.Numbered(400))
	s := newScreen(t, c, rows).keys("A").hasReplies("accepted", "unanswered", "accepted").shows("❯ 2", signalsFirst)
	s.keys("A").hasReplies("accepted", "accepted", "accepted")
	newScreen(t, c, rows).keys("g", "a").hasReplies("accepted", "unanswered", "unanswered")
	newScreen(t, c, rows).keys("g", "s", "enter", "enter").hasReplies("accepted", "unanswered", "unanswered")
	newScreen(t, c, rows).keys("g", "d", "enter").hasReplies("declined", "declined", "unanswered")

	s = newScreen(t, cardtest.Signalled(100), rows).shows("a see more signals")
	if s.keys("s").form != nil {
		t.Error("a scope is asked for before the signals are seen")
	}
}

func TestShortcutsPassOverAPlantedLineThatWasNeverOpened(t *testing.T) {
	c, diffs := cardtest.Rename(58)
	c.Items = slices.Concat(c.Items[1:], c.Items[:1])
	s := newScreen(t, c, diffs).keys("A").shows("return True", signalsFirst)
	if open := s.card.Unanswered(); !slices.Equal(open, []int{57}) {
		t.Errorf("%v are unanswered", open)
	}
	if !s.keys("A").card.Finished() {
		t.Error("it cannot be accepted once it is seen")
	}
}
