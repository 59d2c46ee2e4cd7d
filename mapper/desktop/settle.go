package desktop

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper"
)

const (
	// frameTime is the longest that a toolkit puts off its layout: one frame at 60 Hz, and a little more.
	frameTime = 18 * time.Millisecond
	// mostFrames bounds the wait for a layout that keeps moving.
	mostFrames = 20
	// layoutFrames bounds the wait for a new widget's first layout, which a busy machine puts off.
	layoutFrames = 10
)

// application is a process with widgets on the bus.
type application struct {
	root    reference
	process int
	handle  *os.Process
	toolkit string
	version string
}

// tellsAll reports whether the toolkits' events can be relied on to name what changed.
func (s *session) tellsAll() bool {
	return !slices.ContainsFunc(s.applications, func(app *application) bool { return !app.isGTK("3.") })
}

func (a *application) isGTK(version string) bool {
	return strings.EqualFold(a.toolkit, "gtk") && strings.HasPrefix(a.version, version)
}

// end reaches a process that has left the program's group. Nothing but the program can have led it to this bus.
func (a *application) end() {
	if a.handle != nil {
		if a.handle.Kill() == nil {
			_, _ = a.handle.Wait() // It is this process's to collect if its parent has ended.
		}
		_ = a.handle.Release()
	}
}

// takeStock lists the applications and their windows.
func (s *session) takeStock(ctx context.Context) (err error) {
	if s.inbox.takeJoined() {
		if err := s.listApplications(ctx); err != nil {
			return err
		}
	}
	s.windows, err = s.display.windows(s.processes())
	return err
}

func (s *session) listApplications(ctx context.Context) error {
	var roots []reference
	calls := s.batch()
	calls.call(reference{registryName, rootPath}, &roots, "Accessible.GetChildren")
	if err := calls.wait(ctx); err != nil {
		return err
	}
	var listed []*application
	for _, root := range roots {
		if index := slices.IndexFunc(s.applications, func(known *application) bool { return known.root == root }); index >= 0 {
			listed = append(listed, s.applications[index])
			continue
		}
		app, id := &application{root: root}, uint32(0)
		calls.send(reference{"org.freedesktop.DBus", "/org/freedesktop/DBus"}, &id, "org.freedesktop.DBus.GetConnectionUnixProcessID", root.Owner)
		calls.get(root, &app.toolkit, "Application", "ToolkitName")
		calls.get(root, &app.version, "Application", "Version")
		if err := calls.wait(ctx); err != nil {
			return err
		}
		app.process = int(id)
		if id != 0 {
			app.handle, _ = os.FindProcess(app.process)
			listed = append(listed, app)
		}
	}
	s.applications = listed
	// A process beside the program may be a helper, such as a question that answers by its status.
	if len(listed) == 1 && listed[0].process != s.program.command.Process.Pid {
		id := listed[0].process
		s.offspring[id] = cmp.Or(s.offspring[id], processName(id))
	}
	return nil
}

// refresh lets the program settle, and brings the tree up to date.
func (s *session) refresh(ctx context.Context, look mapper.Look) error {
	newest := s.handles
	for frames, isDue := 0, false; ; frames++ {
		before := s.windows
		if err := s.settle(ctx); err != nil {
			return err
		}
		settled := time.Now()
		shifted, err := s.read(ctx, look.Again && frames == 0, look.Bounds || isDue || !slices.Equal(before, s.windows))
		if err != nil {
			return err
		}
		isDue = (shifted || isDue) && newest > 0 && frames < layoutFrames && s.awaitsLayout(newest)
		if !isDue && (!shifted || frames == mostFrames || s.restive && frames >= 1) {
			s.restive = shifted
			return s.reap(ctx)
		}
		// The toolkit lays out on its next frame, and until then reports the old places.
		if err := s.sleep(ctx, frameTime-time.Since(settled)); err != nil {
			return err
		}
	}
}

// awaitsLayout reports whether a widget that came after that handle still has the size that it was made with. Its neighbours have then yet to move.
func (s *session) awaitsLayout(newest int64) bool {
	for _, o := range s.objects {
		if o.handle > newest && o.is(stateVisible) && !o.isMenuItem() && o.extents.Width == 1 && o.extents.Height == 1 {
			return true
		}
	}
	return false
}

// reap waits for the verdict on a program that has just ended, so that its death is never read as an empty tree.
func (s *session) reap(ctx context.Context) error {
	if err := s.awaitOffspring(ctx); err != nil {
		return err
	}
	if len(s.windows) == 0 && len(s.applications) == 0 || isZombie(s.program.command.Process.Pid) {
		if !s.program.hasEnded() {
			return s.pause(ctx, s.timeout, nil)
		}
	}
	return s.death()
}

// settle returns once the program has handled all input and then gone to sleep with nothing more to say.
func (s *session) settle(ctx context.Context) error {
	for started, steered := time.Now(), 0; ; {
		if err := s.flush(ctx); err != nil {
			return err
		}
		heard := s.inbox.received()
		if err := s.awaitSleep(ctx, started); err != nil {
			return err
		}
		// The sleep may have been a wait for the X server or the bus, which these round trips end.
		before := s.windows
		if err := s.takeStock(ctx); err != nil {
			return err
		}
		if err := s.greet(ctx); err != nil {
			return err
		}
		if steered < 2 && s.steerFocus() {
			steered++
			continue
		}
		if heard == s.inbox.received() && slices.Equal(before, s.windows) || s.restless || time.Since(started) > s.timeout {
			return nil
		}
	}
}

// flush returns once the program has taken all input from its queue.
func (s *session) flush(ctx context.Context) error {
	var answered []int
	for index := len(s.windows) - 1; index >= 0; index-- {
		w := s.windows[index]
		if !w.answersPing || w.popup || slices.Contains(answered, w.process) {
			continue
		}
		for number := s.display.ping(w); ; {
			// A window that went before the ping may have left no news.
			if s.display.describe(w.id).box.Empty() {
				break
			}
			news, err := receive(ctx, s, s.display.news)
			if err != nil {
				return err
			}
			if news == number {
				answered = append(answered, w.process)
				break
			}
		}
	}
	if len(answered) > 0 {
		return nil
	}
	if err := s.display.sync(); err != nil {
		return err
	}
	return s.greet(ctx)
}

// greet makes a round trip to each application, which brings in the events that it has sent.
func (s *session) greet(ctx context.Context) error {
	calls := s.batch()
	for _, app := range s.applications {
		calls.call(app.root, nil, "Accessible.GetRole")
	}
	return calls.wait(ctx)
}

func (s *session) isWorking() bool { return slices.ContainsFunc(s.processes(), isWorking) }

// awaitSleep waits out idle handlers and worker threads. A program that never rests costs the timeout only once.
func (s *session) awaitSleep(ctx context.Context, started time.Time) error {
	limit := s.timeout
	if s.restless {
		limit = frameTime
	}
	for s.isWorking() {
		if time.Since(started) > limit {
			s.restless = true
			return nil
		}
		if err := s.pause(ctx, min(time.Since(started)/8, 10*time.Millisecond), nil); err != nil {
			return err
		}
	}
	s.restless = false
	return nil
}

// steerFocus gives the keyboard to the front window, as a window manager would, and reports whether it had to.
func (s *session) steerFocus() bool {
	w, found := front(s.windows)
	if !found || s.display.hasFocus(w) || slices.ContainsFunc(s.windows, func(open window) bool { return open.popup && !open.tooltip }) {
		return false
	}
	s.display.activate(w)
	return true
}

// awaitFrame lets the toolkit handle what it holds back until its next frame, such as a move of the pointer.
func (s *session) awaitFrame(ctx context.Context) error {
	if err := s.flush(ctx); err != nil {
		return err
	}
	return s.sleep(ctx, frameTime)
}

// awaitChange waits a moment for an event.
func (s *session) awaitChange(ctx context.Context) error {
	return s.pause(ctx, 30*time.Millisecond, s.inbox.arrived)
}
