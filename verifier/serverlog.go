package verifier

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/snapshot"
)

// markLog begins the lines of a turn.
func (d *driver) markLog() {
	if d.worker.Backend != nil {
		_, d.logged = d.worker.Backend.Log(math.MaxInt)
	}
}

// log returns the last lines of the turn. A server may write of a request just after it has answered.
func (d *driver) log() []string {
	const most, lag = 40, 30 * time.Millisecond
	if d.worker == nil || d.worker.Backend == nil {
		return nil
	}
	if d.plan.patience.awaited == nil {
		d.v.crew.aside(func() { time.Sleep(lag) })
	}
	lines, _ := d.worker.Backend.Log(d.logged)
	// A fetch that is tried again and again would push out the lines that matter.
	lines = slices.CompactFunc(lines, func(a, b string) bool { return snapshot.WithoutDigits(a) == snapshot.WithoutDigits(b) })
	return lines[max(len(lines)-most, 0):]
}

// withLog adds the server's last lines to the error of an app that did not start.
func (d *driver) withLog(err error) error {
	const most = 10
	if !errors.As(err, new(unready)) {
		return err
	}
	if lines := d.log(); len(lines) > 0 {
		return fmt.Errorf("%w\nThe server's last lines:\n  %s", err, strings.Join(lines[max(len(lines)-most, 0):], "\n  "))
	}
	return err
}
