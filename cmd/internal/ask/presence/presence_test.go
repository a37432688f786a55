package presence

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

const unknown = -1

func quietFor(idle time.Duration) sign {
	var last time.Time
	if idle != unknown {
		last = time.Now().Add(-idle)
	}
	return func(context.Context) time.Time { return last }
}

func TestAway(t *testing.T) {
	for _, c := range []struct {
		terminal, desktop time.Duration
		want              bool
	}{
		{time.Hour, time.Hour, true},
		{time.Hour, unknown, true},
		{unknown, time.Hour, true},
		{time.Hour, time.Second, false},
		{time.Second, time.Hour, false},
		{unknown, unknown, false},
	} {
		d := Desk{Declared(t.TempDir()), time.Minute, quietFor(c.terminal), []sign{quietFor(c.desktop)}}
		if d.Away(t.Context()) != c.want {
			t.Errorf("%+v", c)
		}
		if err := d.declared.Save(time.Now()); err != nil || !d.Away(t.Context()) {
			t.Errorf("declared away and %+v: not away, %v", c, err)
		}
	}
}

func TestWhatEndsAnAbsence(t *testing.T) {
	for _, c := range []struct{ declared, atTerminal, want bool }{{false, true, true}, {false, false, true}, {true, true, true}, {true, false, false}} {
		synctest.Test(t, func(t *testing.T) {
			var stirred atomic.Bool
			quiet := quietFor(time.Hour)
			busy := func(ctx context.Context) time.Time {
				if stirred.Load() {
					return time.Now()
				}
				return quiet(ctx)
			}
			d := Desk{Declared(t.TempDir()), time.Minute, quiet, []sign{busy}}
			if c.atTerminal {
				d.terminal, d.others = busy, nil
			}
			if c.declared && d.declared.Save(time.Now()) != nil {
				t.Fatal("cannot declare")
			}
			ctx, cancel := d.UntilBack(t.Context(), func() error { return nil })
			defer cancel()
			if time.Sleep(5 * time.Second); ctx.Err() != nil {
				t.Fatalf("%+v: back with no input", c)
			}
			stirred.Store(true)
			if time.Sleep(5 * time.Second); errors.Is(context.Cause(ctx), ErrBack) != c.want {
				t.Errorf("%+v: %v", c, context.Cause(ctx))
			}
		})
	}
}

func TestIdleTimesAsProgramsPrintThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, last := range []time.Time{
			idleSince("    |   \"HIDScrollCount\" = 2\n    |   \"HIDIdleTime\" = 90000000000\n", `"HIDIdleTime" =`, time.Nanosecond),
			idleSince("(uint64 90000,)\n", "uint64", time.Millisecond),
			idleSince("90000\n", "", time.Millisecond),
		} {
			if time.Since(last) != 90*time.Second {
				t.Errorf("idle for %v", time.Since(last))
			}
		}
		if !idleSince("", "", time.Second).IsZero() || !idleSince("Error 12", "uint64", time.Second).IsZero() {
			t.Error("read an idle time from a failure")
		}
	})
}
