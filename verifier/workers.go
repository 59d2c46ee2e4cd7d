package verifier

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
)

// worker is a device, which one walk has at a time.
type worker struct {
	device mapper.Device
	// number is the value of worker().
	number  int
	resetBy func(context.Context, spec.Reset) error
	// loggedIn says that the device keeps what `setup once` left.
	loggedIn bool
	// lost says that its session went, and that it has not started since.
	lost bool
}

// crew lets strings run side by side. All of a verifier's code runs under one lock, which its
// caller holds from the start and which is let go only while a device or another string is awaited.
// So the models, the strategy and the result need no other care, and only the waiting overlaps.
type crew struct {
	lock    sync.Mutex
	changed sync.Cond
	// workers counts those that are idle or in use.
	workers int
	idle    []*worker
	// begun and ended count sessions, which end in the order they began.
	begun, ended int
	// suspects counts those with a finding or an error that is yet to be looked into. No string begins meanwhile.
	suspects int
}

// AddWorker adds a device on which strings run beside the others, with its own way to reset.
// Its worker() is the number of devices before it. It must be called before anything runs.
func (v *Verifier) AddWorker(device mapper.Device, reset func(context.Context, spec.Reset) error) (err error) {
	if v.workers > 0 && v.options.Sensors != nil {
		return &InputError{errors.New("a capture or a probe cannot tell the workers' strings apart; run with one worker")}
	}
	if err := v.spec.CheckWorkers(); v.workers > 0 && err != nil {
		return err
	}
	if v.supply, err = v.options.supplyOn(device); err == nil && !v.options.Looking {
		err = checkSupply(v.spec, v.supply, "")
	}
	if err = cmp.Or(v.spec.CheckVerbs("", device.Name(), device.Verbs()), err); err != nil {
		return err
	}
	v.idle = append(v.idle, &worker{device: device, number: v.workers, resetBy: reset})
	v.workers++
	return nil
}

// aside lets other strings run during a call that touches nothing of the verifier's.
func (c *crew) aside(call func()) {
	c.lock.Unlock()
	defer c.lock.Lock()
	call()
}

func (c *crew) awaitCrew(ready func() bool) {
	for !ready() {
		c.changed.Wait()
	}
}

func (c *crew) acquire() *worker {
	c.awaitCrew(func() bool { return len(c.idle) > 0 })
	first := c.idle[0]
	c.idle = slices.Delete(c.idle, 0, 1)
	return first
}

// release gives the walk's worker back, if it still has one.
func (w *walk) release() {
	if w.worker != nil {
		w.idle, w.worker = append(w.idle, w.worker), nil
		w.changed.Broadcast()
	}
}

// spread starts each of next's tasks as soon as mayBegin, until next has none or one has failed, and awaits them all.
func (c *crew) spread(mayBegin func() bool, next func() (task func() error, err error)) (err error) {
	running := 0
	for {
		c.awaitCrew(func() bool { return err != nil || len(c.idle) > 0 && mayBegin() })
		var task func() error
		if err == nil {
			task, err = next()
		}
		if err != nil || task == nil && running == 0 {
			c.awaitCrew(func() bool { return running == 0 })
			return err
		}
		if before := running; task == nil {
			// What a running string reaches may give a strategy more to do.
			c.awaitCrew(func() bool { return running < before })
			continue
		}
		// The task starts with the lock, so it has taken its worker before the next is considered.
		running++
		go func() {
			defer c.lock.Unlock()
			failure := task()
			err, running = cmp.Or(err, failure), running-1
			c.changed.Broadcast()
		}()
		c.lock.Lock()
	}
}

// SideBySide runs tasks that each replay one string, as many at once as there are workers, up to the
// first error. The tasks take turns while they are not in the verifier, so they may share variables.
func (v *Verifier) SideBySide(tasks []func() error) error {
	return v.spread(v.unsuspecting, eachOf(tasks))
}

func (c *crew) unsuspecting() bool { return c.suspects == 0 }

func eachOf(tasks []func() error) func() (func() error, error) {
	return func() (task func() error, _ error) {
		if len(tasks) > 0 {
			task, tasks = tasks[0], tasks[1:]
		}
		return task, nil
	}
}

// mostLosses is how many sessions one string may lose before the run gives up.
const mostLosses = 3

// survives reports whether an error is the worker's alone, so that the string can be run on another, and then lets the worker go.
func (w *walk) survives(ctx context.Context, err error) bool {
	switch {
	case err == nil || ctx.Err() != nil || w.losses >= mostLosses:
		return false
	case errors.Is(err, mapper.ErrLost):
		w.Warn(fmt.Sprintf("worker %d: %v; its string was run again", w.number, err))
		w.lost = true
		w.release()
	case w.lost && w.workers > 1 && !IsInputError(err):
		w.Warn(fmt.Sprintf("worker %d got no new session, and the run went on without it: %v", w.number, err))
		w.worker, w.workers = nil, w.workers-1
	default:
		return false
	}
	w.losses++
	return true
}

// resume takes a new worker through the walk's first events.
func (w *walk) resume(ctx context.Context, count int, loss error) error {
	before, how := *w, w.manner
	how.counted = false
	again, err := w.launch(ctx, how)
	if err == nil {
		err = again.follow(ctx, gen.Fixed(before.events[:count]), nil)
	}
	*w = *again
	w.counted, w.title = before.counted, before.title
	for index := range min(len(w.steps), count+1) {
		w.steps[index].Phrase = before.steps[index].Phrase
	}
	if found := w.finding; err == nil && found != nil && len(found.checks) > 0 && found.checks[0].Kind == spec.KindPre {
		// The events were chosen by what the app showed the first time, so it is no fault that it now shows something else.
		w.finding, err = nil, fmt.Errorf("%w, and the app did not allow its string a second time", loss)
	}
	return err
}
