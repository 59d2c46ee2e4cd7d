package desktop

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/godbus/dbus/v5"
)

const (
	atspi        = "org.a11y.atspi."
	registryName = atspi + "Registry"
	rootPath     = "/org/a11y/atspi/accessible/root"
	nullPath     = "/org/a11y/atspi/null"

	// hangMargin is how long a program may stay silent beyond the call's timeout, and slowMargin how long if it is working.
	hangMargin = 2 * time.Second
	slowMargin = 5 * time.Second
)

// busConfiguration is a session bus that also carries accessibility, which needs room for many calls at once.
const busConfiguration = `<busconfig>
  <type>session</type>
  <listen>unix:tmpdir=/tmp</listen>
  <auth>EXTERNAL</auth>
  <standard_session_servicedirs/>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
  <limit name="max_replies_per_connection">1000000</limit>
  <limit name="max_incoming_bytes">1000000000</limit>
  <limit name="max_outgoing_bytes">1000000000</limit>
</busconfig>`

// startBus starts the bus and the registry of accessible programs, and returns the variables with those that lead there.
func (s *session) startBus(ctx context.Context, variables []string) ([]string, error) {
	d, configuration := s.device, filepath.Join(s.folder, "bus.conf")
	if err := os.WriteFile(configuration, []byte(busConfiguration), 0o600); err != nil {
		return nil, err
	}
	const longestSocket = 90
	socket := filepath.Join(s.folder, "bus")
	address := "unix:path=" + dbus.EscapeBusAddressValue(socket)
	if len(socket) > longestSocket {
		address = "unix:abstract=guispec-" + rand.Text()
	}
	variables = append(variables, "DBUS_SESSION_BUS_ADDRESS="+address, "AT_SPI_BUS_ADDRESS="+address)
	daemon := exec.Command(d.busDaemon, "--config-file="+configuration, "--address="+address, "--nofork", "--print-address")
	daemon.Env = variables
	var err error
	if s.busDaemon, _, err = serve(ctx, daemon); err != nil {
		return nil, err
	}
	if s.bus, err = dbus.Connect(address, dbus.WithSignalHandler(s.inbox)); err == nil {
		err = s.announce(address)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the D-Bus session: %w", err)
	}
	registry := exec.Command(d.registry)
	registry.Env = variables
	if s.registry, err = startProcess(registry); err != nil {
		return nil, err
	}
	return variables, s.subscribe(ctx)
}

// announce answers the programs that ask the session where the accessibility bus is, and whether anyone listens.
func (s *session) announce(address string) error {
	const path = "/org/a11y/bus"
	on := dbus.MakeVariant(true)
	err := errors.Join(
		s.bus.ExportMethodTable(map[string]any{"GetAddress": func() (string, *dbus.Error) { return address, nil }}, path, "org.a11y.Bus"),
		s.bus.ExportMethodTable(map[string]any{
			"Get": func(_, _ string) (dbus.Variant, *dbus.Error) { return on, nil },
			"GetAll": func(string) (map[string]dbus.Variant, *dbus.Error) {
				return map[string]dbus.Variant{"IsEnabled": on, "ScreenReaderEnabled": on}, nil
			},
		}, path, "org.freedesktop.DBus.Properties"),
		s.bus.AddMatchSignal(dbus.WithMatchInterface(atspi+"Event.Object")),
		s.bus.AddMatchSignal(dbus.WithMatchInterface(atspi+"Event.Window")),
		s.bus.AddMatchSignal(dbus.WithMatchMember("NameOwnerChanged")),
	)
	if err == nil {
		_, err = s.bus.RequestName("org.a11y.Bus", dbus.NameFlagDoNotQueue)
	}
	return err
}

// subscribe waits for the registry, and has it ask programs for their events.
func (s *session) subscribe(ctx context.Context) error {
	registry := reference{registryName, "/org/a11y/atspi/registry"}
	for started := time.Now(); !s.registry.hasEnded() && time.Since(started) < serverPatience; {
		calls := s.batch()
		calls.call(registry, nil, "Registry.RegisterEvent", "object:")
		calls.call(registry, nil, "Registry.RegisterEvent", "window:")
		if err := calls.wait(ctx); err != nil || calls.refused == 0 {
			return err
		}
		if err := s.pause(ctx, 50*time.Millisecond, s.inbox.arrived); err != nil {
			return err
		}
	}
	return fmt.Errorf("%s did not start%s", s.registry.name(), s.registry.remark())
}

// reference is the address of an accessible object.
type reference struct {
	Owner string
	Path  dbus.ObjectPath
}

// batch is calls that travel together. A call that the program refuses leaves its
// result as it was: objects come and go, and toolkits differ in what they offer.
type batch struct {
	*session
	calls   []*dbus.Call
	results []any
	refused int
}

func (s *session) batch() *batch { return &batch{session: s} }

func (b *batch) send(to reference, result any, method string, arguments ...any) {
	b.calls = append(b.calls, b.bus.Object(to.Owner, to.Path).Go(method, dbus.FlagNoAutoStart, nil, arguments...))
	b.results = append(b.results, result)
}

func (b *batch) call(to reference, result any, method string, arguments ...any) {
	b.send(to, result, atspi+method, arguments...)
}

func (b *batch) get(from reference, result any, interfaceName, property string) {
	b.send(from, result, "org.freedesktop.DBus.Properties.Get", atspi+interfaceName, property)
}

// wait stores the results. The program hangs if it goes too long without answering any call.
func (b *batch) wait(ctx context.Context) error {
	calls, results := b.calls, b.results
	b.calls, b.results = nil, nil
	for index, call := range calls {
		if _, err := receive(ctx, b.session, call.Done); err != nil {
			return err
		}
		if call.Err != nil && !b.bus.Connected() {
			return errors.New("the connection to the D-Bus session was lost")
		}
		if call.Err != nil || results[index] != nil && call.Store(results[index]) != nil {
			b.refused++
		}
	}
	return nil
}

// receive waits for an answer of the program's.
func receive[T any](ctx context.Context, s *session, answers <-chan T) (answer T, err error) {
	if len(answers) > 0 {
		return <-answers, nil
	}
	// Silence is counted in ticks, so that a machine which stands still for a while does not use it up.
	const tick = 100 * time.Millisecond
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for silence := time.Duration(0); ; silence += tick {
		select {
		case answer = <-answers:
			return answer, nil
		case <-ctx.Done():
			return answer, context.Cause(ctx)
		case <-s.display.lost:
			return answer, errDisplayLost
		case <-ticker.C:
		}
		if err := s.death(); err != nil {
			return answer, err
		}
		if over := silence - s.timeout; over > slowMargin || over > hangMargin && (s.program == nil || !s.isWorking()) {
			return answer, s.hang()
		}
	}
}
