package verifier

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/guispec/guispec/mapper"
)

// outside is the spec.Outside of one walk. Expressions take no context, so it holds the walk's.
type outside struct {
	ctx    context.Context
	driver *driver
}

func (o outside) Fetch(app, reference string) (fetched mapper.Fetched, err error) {
	d := o.driver
	if d.worker == nil {
		return fetched, errors.ErrUnsupported
	}
	fetcher, fetches := d.worker.Device.(mapper.Fetcher)
	if !fetches {
		return fetched, fmt.Errorf("%w with %s", mapper.ErrNeed, d.worker.Device.Name())
	}
	ask := func() { fetched, err = fetcher.Fetch(o.ctx, app, reference) }
	// Between two events, a strategy that other strings share is in the middle of a choice.
	if d.action == "" {
		ask()
	} else {
		d.v.crew.aside(ask)
	}
	return fetched, err
}

func (o outside) Downloads() []mapper.Download { return o.driver.downloads }

// CodeTime waits out a code's last moments, and where the app takes each only once, one that the run has used.
func (o outside) CodeTime(period time.Duration) time.Time {
	const margin = 2 * time.Second
	d, v := o.driver, o.driver.v
	for {
		now := time.Now()
		left := period - time.Duration(now.UnixNano())%period
		end := now.Add(left).Unix()
		// An input that waits for its widget asks again for the same code.
		isUsed := v.lastCode == end && (d.code != end || d.isCodeGiven)
		if o.ctx.Err() != nil || left > min(margin, period/2) && (!isUsed || !v.spendsCodes) {
			v.lastCode, d.code, d.isCodeGiven, d.reusedCode = end, end, false, d.reusedCode || isUsed
			return now
		}
		v.crew.aside(func() {
			select {
			case <-o.ctx.Done():
			case <-time.After(left):
			}
		})
	}
}
