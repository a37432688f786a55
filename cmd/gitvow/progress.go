package main

import (
	"fmt"
	"os"
	"sync"
	"time"
)

// showProgress keeps a line about a long run up to date on a terminal, until stop is called.
func showProgress(line func() string) (stop func()) {
	if !isTerminal(os.Stderr) || os.Getenv("TERM") == "dumb" {
		return func() {}
	}
	const eraseLine = "\r\x1b[K"
	done := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		for tick, drawn := time.Tick(200*time.Millisecond), false; ; drawn = true {
			select {
			case <-tick:
				fmt.Fprint(os.Stderr, eraseLine, line())
			case <-done:
				if drawn {
					fmt.Fprint(os.Stderr, eraseLine)
				}
				return
			}
		}
	})
	return func() {
		close(done)
		drawing.Wait()
	}
}
