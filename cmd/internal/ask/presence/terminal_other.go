//go:build !linux && !darwin

package presence

import (
	"context"
	"time"
)

func terminalSign() sign { return func(context.Context) time.Time { return time.Time{} } }

// Window returns zeros, since the system does not show the client's terminal.
func Window() (columns, rows int) { return 0, 0 }
