// Package sensor measures beside the device: packets from tcpdump or a capture file, and values from a command or a CSV file.
package sensor

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/guispec/guispec/verifier"
	"github.com/guispec/guispec/verifier/trace"
)

// Sensor is a verifier.Sensor that reads in the background until it is closed.
type Sensor struct {
	supply trace.Supply
	// arrived, if not nil, reports whether all up to a time has been read.
	arrived func(ctx context.Context, end time.Time) (bool, error)
	// covers, if not nil, reports that nothing was being measured in a stretch of time, where that must not count as zero. It is called with the mutex.
	covers func(start, end time.Time) error
	stop   context.CancelFunc
	done   chan struct{}

	mutex   sync.Mutex
	traffic trace.Traffic
	// count is how many items were read, and latest the time of the newest.
	count  int
	latest time.Time
	// drained is when a file was last read to its end.
	drained time.Time
	err     error
}

var _ verifier.Sensor = (*Sensor)(nil)

const pace = 2 * time.Millisecond

func start(supply trace.Supply, read func(context.Context, *Sensor) error) *Sensor {
	ctx, stop := context.WithCancel(context.Background())
	s := &Sensor{supply: supply, stop: stop, done: make(chan struct{})}
	go func() {
		defer close(s.done)
		err := read(ctx, s)
		s.locked(func() { s.err = err })
	}()
	return s
}

func (s *Sensor) locked(work func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	work()
}

func (s *Sensor) add(at time.Time, item trace.Traffic) {
	s.locked(func() {
		s.traffic.Add(item)
		if at.After(s.latest) {
			s.latest = at
		}
		s.count++
	})
}

// await waits for a condition, for the reading to end, or for its error.
func (s *Sensor) await(ctx context.Context, holds func() (bool, error)) error {
	for {
		select {
		case <-s.done:
			return s.err
		default:
		}
		if held, err := holds(); held || err != nil || ctx.Err() != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		time.Sleep(pace)
	}
}

// once is await for a condition on the sensor's own fields.
func (s *Sensor) once(ctx context.Context, holds func() bool) error {
	return s.await(ctx, func() (held bool, _ error) {
		s.locked(func() { held = holds() })
		return held, nil
	})
}

// Supply implements verifier.Sensor.
func (s *Sensor) Supply() trace.Supply { return s.supply }

// Between implements verifier.Sensor.
func (s *Sensor) Between(ctx context.Context, start, end time.Time) (found trace.Traffic, err error) {
	err = s.await(ctx, func() (bool, error) {
		if s.arrived == nil {
			return true, nil
		}
		return s.arrived(ctx, end)
	})
	s.locked(func() {
		if s.covers != nil && err == nil {
			err = s.covers(start, end)
		}
		// A run's later strings start later. Those of a trace may overlap, and it has all been read by then.
		if s.arrived != nil {
			s.traffic.Packets = slices.DeleteFunc(s.traffic.Packets, func(packet trace.Packet) bool { return packet.At.Before(start) })
			s.traffic.Samples = slices.DeleteFunc(s.traffic.Samples, func(sample trace.Sample) bool { return sample.At.Before(start) })
		}
		for _, packet := range s.traffic.Packets {
			if trace.Within(packet.At, start, end) {
				found.Packets = append(found.Packets, packet)
			}
		}
		for _, sample := range s.traffic.Samples {
			if trace.Within(sample.At, start, end) {
				found.Samples = append(found.Samples, sample)
			}
		}
	})
	return found, err
}

// Close ends the reading, and any program that it started.
func (s *Sensor) Close() {
	s.stop()
	<-s.done
}

// ready returns the sensor once the condition holds, or closes it.
func (s *Sensor) ready(ctx context.Context, holds func() bool) (*Sensor, error) {
	if err := s.once(ctx, holds); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// tail reads a file that another program is still writing.
type tail struct {
	*os.File
	ctx    context.Context //nolint:containedctx // A reader has no other way to be stopped.
	sensor *Sensor
}

func (t tail) Read(buffer []byte) (int, error) {
	for t.ctx.Err() == nil {
		asked := time.Now()
		if count, err := t.File.Read(buffer); !errors.Is(err, io.EOF) {
			return count, err
		}
		t.sensor.locked(func() { t.sensor.drained = asked })
		time.Sleep(5 * pace)
	}
	return 0, t.ctx.Err()
}

// openFile reads a file to its end, and goes on with what is added if it is growing. What is wrong with it by then is a *verifier.InputError.
// Something that happened at a time must be in a growing file after lag, unless something later is.
func openFile(ctx context.Context, path string, growing bool, lag time.Duration, supply trace.Supply, read func(io.Reader, *Sensor) error) (*Sensor, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, verifier.Wrongf("%s: %w", path, errors.Unwrap(err))
	}
	s := start(supply, func(ctx context.Context, s *Sensor) error {
		defer file.Close()
		if growing {
			return read(tail{file, ctx, s}, s)
		}
		return read(file, s)
	})
	if growing {
		s.arrived = func(_ context.Context, end time.Time) (all bool, _ error) {
			s.locked(func() { all = !s.latest.Before(end) || s.drained.After(end.Add(lag)) })
			return all, nil
		}
	}
	if s, err = s.ready(ctx, func() bool { return !s.drained.IsZero() }); err != nil && ctx.Err() == nil {
		err = verifier.Wrong(err)
	}
	return s, err
}
