package verifier

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"sync/atomic"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
)

// Seat is a device, with what stands behind its app.
type Seat struct {
	Device mapper.Device
	// Address, Reset and Backend are as in Options.
	Address string
	Reset   func(context.Context, spec.Reset) error
	Backend Backend
	// Old is the seat of the old build, where that is running. Such a seat is started by its own Spec, if that is not nil.
	Old  *Seat
	Spec *spec.Spec
}

// worker is a seat, which one walk has at a time.
type worker struct {
	Seat
	// number is the value of worker().
	number int
	// loggedIn says that the device keeps what `setup once` left, and signIns is the verifier's count at that time.
	loggedIn bool
	signIns  int
	// wasSetUp says that some string has got through the setup, and cannotKeep that the app does not start from what that leaves.
	wasSetUp, cannotKeep bool
	// gate holds the controls that showed before the setup, and home, if not nil, those that each start after it shows.
	gate, home map[string]bool
	// firstValues are those of its first string's first state. hasDrifted says that a later one had others.
	firstValues map[string]string
	hasDrifted  bool
	// lost says that its session went, and that it has not started since.
	lost bool
	// origin is where its first string of raw events began.
	origin string
	old    *worker
}

func newWorker(seat Seat, number int) *worker {
	made := &worker{Seat: seat, number: number}
	if seat.Old != nil {
		made.old = newWorker(*seat.Old, number)
	}
	return made
}

// AddWorker adds a seat on which strings run beside the others.
// Its worker() is the number of seats before it. It must be called before anything runs.
func (v *Verifier) AddWorker(seat Seat) (err error) {
	device := seat.Device
	if v.crew.size > 0 && v.options.Sensors != nil {
		return &InputError{errors.New("a capture or a probe cannot tell the workers' strings apart; run with one worker")}
	}
	if err := v.spec.CheckWorkers(); v.crew.size > 0 && err != nil {
		return err
	}
	if err := checkGate(device); err != nil && v.options.Disturb.IsOn() && !v.options.Looking {
		return err
	}
	if v.supply, err = v.options.supplyOn(device); err == nil && !v.options.Looking && !v.Compares() {
		err = checkSupply(v.spec, v.supply, "")
	}
	if err = cmp.Or(v.spec.CheckVerbs("", device.Name(), device.Verbs()), err); err != nil {
		return err
	}
	v.crew.idle = append(v.crew.idle, newWorker(seat, v.crew.size))
	v.crew.size++
	return nil
}

// SideBySide runs tasks that each replay one string, as many at once as there are workers, up to the
// first error. The tasks take turns, so they may share variables.
func (v *Verifier) SideBySide(tasks []func() error) error {
	return v.crew.spread(v.unsuspecting, eachOf(tasks))
}

// crew lets strings run side by side. Each is a coroutine, which gives way only while it awaits a device or another string.
// So only the waiting overlaps, and the models, the strategy and the result need no lock.
type crew struct {
	// size counts the workers that are idle or in use.
	size int
	idle []*worker

	// tasks are those that have begun and not ended. current is nil while the verifier's caller runs.
	tasks   []*task
	current *task
	// answered wakes the caller when a call that was set aside returns.
	answered chan struct{}
}

type task struct {
	resume  func() (func() bool, bool)
	yield   func(func() bool) bool
	isReady func() bool
}

// begin runs work until it first gives way. The rest of it runs while others await something.
func (c *crew) begin(work func()) {
	begun := &task{}
	begun.resume, _ = iter.Pull(func(yield func(func() bool) bool) {
		begun.yield = yield
		work()
	})
	c.tasks = append(c.tasks, begun)
	c.run(begun)
}

func (c *crew) run(t *task) {
	outer := c.current
	c.current = t
	isReady, goesOn := t.resume()
	c.current, t.isReady = outer, isReady
	if !goesOn {
		c.tasks = slices.DeleteFunc(c.tasks, func(other *task) bool { return other == t })
	}
}

// await lets the others run until the condition holds.
func (c *crew) await(isReady func() bool) {
	for !isReady() {
		if c.current != nil {
			c.current.yield(isReady)
		} else if index := slices.IndexFunc(c.tasks, func(t *task) bool { return t.isReady() }); index >= 0 {
			c.run(c.tasks[index])
		} else {
			<-c.answered
		}
	}
}

// aside lets the others run during a call that touches nothing of the verifier's.
func (c *crew) aside(call func()) {
	if len(c.tasks) == 0 {
		call()
		return
	}
	var isDone atomic.Bool
	go func() {
		call()
		isDone.Store(true)
		select {
		case c.answered <- struct{}{}:
		default:
		}
	}()
	c.await(isDone.Load)
}

func (c *crew) acquire() *worker {
	c.await(func() bool { return len(c.idle) > 0 })
	first := c.idle[0]
	c.idle = slices.Delete(c.idle, 0, 1)
	return first
}

// spread begins each of next's tasks as soon as mayBegin, until next has none or one has failed, and awaits them all.
func (c *crew) spread(mayBegin func() bool, next func() (work func() error, err error)) (err error) {
	running := 0
	for {
		c.await(func() bool { return err != nil || len(c.idle) > 0 && mayBegin() })
		var work func() error
		if err == nil {
			work, err = next()
		}
		switch before := running; {
		case err != nil || work == nil && running == 0:
			c.await(func() bool { return running == 0 })
			return err
		case work == nil:
			// What a running string reaches may give a strategy more to do.
			c.await(func() bool { return running < before })
		case c.size == 1 && running == 0:
			err = work()
		default:
			running++
			c.begin(func() {
				failure := work()
				err, running = cmp.Or(err, failure), running-1
			})
		}
	}
}

func eachOf(tasks []func() error) func() (func() error, error) {
	return func() (first func() error, _ error) {
		if len(tasks) > 0 {
			first, tasks = tasks[0], tasks[1:]
		}
		return first, nil
	}
}
