//go:build !linux && !darwin

package presence

import (
	"context"
	"time"
)

func terminalSign() sign { return func(context.Context) time.Time { return time.Time{} } }
