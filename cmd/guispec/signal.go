package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/guispec/guispec/internal/command/target"
)

// cleanUpTime bounds the end of an interrupted command, also one that is blocked on a pipe or a stalled disk.
// A session on a server would outlive the program and hold its slot, so that gets closingTime more, unless the signal comes again.
const (
	cleanUpTime = 4500 * time.Millisecond
	closingTime = 40 * time.Second
)

// interruptible returns a context that ends when the program is asked to stop.
func interruptible() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt, syscall.SIGTERM)
	// Listening for a hang-up would undo nohup.
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(interrupts, syscall.SIGHUP)
	}
	// A reader that closes the pipe early must not end the program before it has cleaned up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		<-interrupts
		cancel(errors.New("interrupted"))
		time.Sleep(cleanUpTime)
		if target.UsesServer() {
			fmt.Fprintln(os.Stderr, "guispec: waiting for the server to close the session; interrupt again to leave it open")
			select {
			case <-interrupts:
			case <-time.After(closingTime):
			}
		}
		fmt.Fprintln(os.Stderr, "guispec: interrupted")
		os.Exit(exitUnfinished)
	}()
	return ctx
}
