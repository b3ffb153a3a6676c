//go:build unix

package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// endingSignals would end the process before it has removed its temporary files.
var endingSignals = []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}

// untilPipeCloses has a write to a closed pipe end a context, where it would end the process.
func untilPipeCloses() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), syscall.SIGPIPE)
}
