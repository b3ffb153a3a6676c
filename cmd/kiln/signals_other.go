//go:build !unix

package main

import (
	"context"
	"os"
	"syscall"
)

var endingSignals = []os.Signal{os.Interrupt, syscall.SIGTERM}

// untilPipeCloses has nothing to watch for, since here such a write only fails.
func untilPipeCloses() (context.Context, context.CancelFunc) {
	return context.WithCancel(context.Background())
}
