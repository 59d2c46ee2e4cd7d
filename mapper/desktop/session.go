package desktop

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"github.com/godbus/dbus/v5"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

// session is one start of the program, with a home and a bus of its own.
type session struct {
	device  *Device
	display *display
	folder  string

	busDaemon, registry, program *process
	bus                          *dbus.Conn
	inbox                        *inbox
	// timeout is that of the current call.
	timeout time.Duration
	// fatal is the hang or the death that ended the session.
	fatal    *mapper.Crash
	warnings []string
	// notesRead is how much of the file of exceptions has been read.
	notesRead int
	// offspring names the processes that show the widgets in a launcher's place, until their end is known. offspringDeath is the first bad end.
	offspring      map[int]string
	offspringDeath *mapper.Crash

	applications []*application
	objects      map[reference]*object
	windows      []window
	// tree is the latest observation. places finds the object behind a node by its Handle.
	tree    *snapshot.Tree
	places  map[int64]*object
	handles int64

	// restless says that the program was still working when the last wait for it ran out, and restive the same of its layout.
	restless, restive bool
	hovering          bool
	presses           []press
}

func newSession(d *Device) *session {
	return &session{
		device: d, display: d.display, timeout: d.options.Startup,
		inbox: newInbox(), objects: map[reference]*object{}, offspring: map[int]string{},
	}
}

func (s *session) start(ctx context.Context) (err error) {
	d := s.device
	if s.folder, err = os.MkdirTemp(d.janitor.folder, ""); err != nil {
		return err
	}
	home, err := makeHome(s.folder)
	if err != nil {
		return err
	}
	variables, err := s.startBus(ctx, slices.Concat(d.variables, s.display.variables, home))
	if err != nil {
		return err
	}
	if s.display.server != nil {
		// Every start finds the pointer where no window is likely to open, and no key left changed.
		s.display.move(s.display.area.Max.Sub(image.Pt(1, 1)))
		s.display.keyboard.restore()
	}
	python, err := s.watchPython()
	if err != nil {
		return err
	}
	command := exec.Command(d.command[0], d.command[1:]...)
	command.Dir, command.Env = d.options.Folder, slices.Concat(variables, python)
	if s.program, err = startProcess(command); err != nil {
		return fmt.Errorf("cannot run the program: %w", err)
	}
	return s.awaitWindow(ctx)
}

func (s *session) awaitWindow(ctx context.Context) error {
	limit := s.device.options.Startup
	for started := time.Now(); ; {
		if err := s.takeStock(ctx); err != nil {
			return err
		}
		if len(s.windows) > 0 && len(s.applications) > 0 {
			if err := s.refresh(ctx, mapper.Look{Again: true}); err != nil || len(s.tree.Widgets()) > 1 {
				return err
			}
		}
		name, late := s.program.name(), time.Since(started) > limit
		switch {
		case s.program.hasEnded() && len(s.applications) == 0 && !groupLives(s.program.command.Process.Pid) && time.Since(started) > limit/10:
			return fmt.Errorf("%s ended without showing a window: give a command that stays in the foreground%s", name, s.program.remark())
		case late && len(s.windows) == 0:
			return fmt.Errorf("%s showed no window in %s: if it needs longer, raise --startup%s", name, limit, s.program.remark())
		case late:
			return fmt.Errorf("%s shows a window but no accessibility tree: turn on its AT-SPI support, "+
				"such as --force-renderer-accessibility for Electron or the ATK wrapper for Java%s", name, s.program.remark())
		}
		if err := s.pause(ctx, 5*time.Millisecond, nil); err != nil {
			return err
		}
	}
}

// processes returns the ids of the program and of whatever else has widgets on its bus.
func (s *session) processes() []int {
	var ids []int
	if !s.program.hasEnded() {
		ids = append(ids, s.program.command.Process.Pid)
	}
	for _, app := range s.applications {
		if !slices.Contains(ids, app.process) {
			ids = append(ids, app.process)
		}
	}
	return ids
}

// death returns the crash of a program that has ended badly. A clean exit is none.
func (s *session) death() error {
	if s.program == nil || !s.program.hasEnded() {
		return s.deathInBackground()
	}
	status, _ := s.program.command.ProcessState.Sys().(syscall.WaitStatus)
	if crash := s.crashOf(s.program.name(), status); crash != nil {
		return crash
	}
	return s.deathInBackground()
}

func (s *session) crashOf(name string, status syscall.WaitStatus) *mapper.Crash {
	if status.Exited() && status.ExitStatus() == 0 {
		return nil
	}
	return &mapper.Crash{Kind: mapper.Death, Message: name + " " + ending(status), Stack: s.program.lastWords()}
}

func (s *session) hang() error {
	if s.program == nil {
		return errors.New("the accessibility bus does not answer")
	}
	return &mapper.Crash{Kind: mapper.Hang, Message: s.program.name() + " does not respond", Stack: s.program.lastWords()}
}

// outcome decides whose fault the end of a call is. A program that loses its display or its bus dies too, and is not to blame.
func (s *session) outcome(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if death := s.death(); death != nil {
		err = death
	}
	if err == nil {
		return nil
	}
	if err := s.display.sync(); err != nil {
		return err
	}
	for _, server := range []*process{s.busDaemon, s.registry} {
		if server != nil && (server.hasEnded() || isZombie(server.command.Process.Pid)) {
			return fmt.Errorf("%s has ended%s", server.name(), server.remark())
		}
	}
	s.fatal, _ = errors.AsType[*mapper.Crash](err)
	return err
}

// pause waits for some time, or until something arrives on wake. It ends early if the program does.
func (s *session) pause(ctx context.Context, duration time.Duration, wake <-chan struct{}) error {
	var ended <-chan struct{}
	if s.program != nil && !s.program.hasEnded() {
		ended = s.program.ended
	} else if err := s.death(); err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-ended:
	case <-wake:
	case <-time.After(duration):
	}
	return s.death()
}

// sleep lets all of the time pass, unless the program dies.
func (s *session) sleep(ctx context.Context, duration time.Duration) (err error) {
	for until := time.Now().Add(duration); err == nil && time.Now().Before(until); {
		err = s.pause(ctx, time.Until(until), nil)
	}
	return err
}

func (s *session) close() {
	if s == nil {
		return
	}
	s.program.stop()
	for _, app := range s.applications {
		app.end()
	}
	if s.bus != nil {
		s.bus.Close()
	}
	s.registry.stop()
	s.busDaemon.stop()
	_ = os.RemoveAll(s.folder) // What resists is left to the janitor.
}
