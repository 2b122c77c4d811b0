package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// windDown is how long an interrupted command has to save its work.
const windDown = 10 * time.Second

// watchSignals returns a context that Ctrl-C ends. It also makes a closed pipe a
// write error, so that commands get to clean up.
func watchSignals() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	// Caught and not ignored, since the programs that we start would inherit an ignored signal.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		<-signals
		cancel()
		// A command that is stuck, as in a write to a full pipe, must still end.
		time.Sleep(windDown)
		os.Exit(exitInterrupted)
	}()
	return ctx
}
