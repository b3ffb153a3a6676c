//go:build unix

package main

import (
	"os"
	"syscall"
)

// endingSignals would end the process before it has removed its temporary files.
var endingSignals = []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
