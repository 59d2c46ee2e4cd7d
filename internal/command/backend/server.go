package backend

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/guispec/guispec/internal/child"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
)

const (
	// serverTime is how long a server may take to answer, unless the app may take longer to start.
	serverTime = time.Minute
	// graceTime is how long one has to end by itself when it is asked to.
	graceTime = 2 * time.Second
	pollTime  = 10 * time.Millisecond
)

// server is the program of one serve line.
type server struct {
	step  spec.Preparation
	words []string
	// host is the address at which it answered, once it has.
	host, port string
	// isByName says that its command calls it localhost, which to a browser is another site than its address.
	isByName bool
	// page, if not nil, is what it must answer over HTTP. Otherwise it need only take a connection.
	page     *url.URL
	patience time.Duration
	log      *log

	// running is nil while it is stopped.
	running *process
}

type process struct {
	group *child.Group
	// ended is closed when the program has ended and its output is in the log. status then says how.
	ended  chan struct{}
	status string
	// isMourned says that its death has been told.
	isMourned bool
}

func (p *process) hasEnded(within time.Duration) bool {
	if within > 0 {
		select {
		case <-p.ended:
		case <-time.After(within):
		}
	}
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// aimAt makes it the server of the app, which is given as written and with its placeholders filled.
func (s *server) aimAt(written, filled string) {
	if isPath(written) {
		s.page, _ = url.Parse("http://localhost/" + strings.TrimPrefix(filled, "/")) // One that is wrong is refused as the app's.
		return
	}
	address := loopbackURL(filled)
	if address == nil {
		return
	}
	if port := cmp.Or(address.Port(), address.Scheme); port == s.port || FixedPort(written) != "" {
		s.page, s.port = address, port
	}
}

// FixedPort returns the port of an app on this machine whose address names it outright, or "".
func FixedPort(app string) string {
	if address := loopbackURL(app); address != nil {
		return address.Port()
	}
	return ""
}

func loopbackURL(app string) *url.URL {
	if !strings.Contains(app, "://") {
		app = "http://" + app
	}
	address, err := url.Parse(app)
	if err != nil || !strings.HasSuffix("."+address.Hostname(), ".localhost") && !net.ParseIP(address.Hostname()).IsLoopback() {
		return nil
	}
	return address
}

func (s *server) origin() string {
	if s.isByName {
		return "http://localhost:" + s.port
	}
	return "http://" + net.JoinHostPort(s.host, s.port)
}

func (s *server) title() string { return strings.TrimSpace("the server " + s.step.Name) }

// listens reports whether something takes a connection at its port, and notes at which address.
func (s *server) listens() bool {
	connection, err := net.DialTimeout("tcp", net.JoinHostPort(s.host, s.port), time.Second)
	if err != nil {
		return false
	}
	defer connection.Close()
	// A connection to a free port can be given that port as its own, and so reach itself.
	if connection.LocalAddr().String() == connection.RemoteAddr().String() {
		return false
	}
	s.host, _, _ = net.SplitHostPort(connection.RemoteAddr().String())
	return true
}

// start runs the program, and waits until it answers.
func (s *server) start(ctx context.Context) error {
	_, first := s.log.since(math.MaxInt)
	err := s.launch()
	if err == nil {
		err = s.await(ctx)
	}
	if err == nil {
		return nil
	}
	s.stop()
	const shown = 20
	lines, _ := s.log.since(first)
	return fmt.Errorf("%s (%s) %w", s.title(), s.step.Place, withLines(err, lines[max(len(lines)-shown, 0):]))
}

func (s *server) launch() error {
	if s.listens() {
		return fmt.Errorf("cannot start: another program listens on port %s, and would be tested in its place", s.port)
	}
	// With a pipe of our own, the end of the program shows even while its children hold the other end.
	output, input, err := os.Pipe()
	if err != nil {
		return err
	}
	defer input.Close()
	command := commandOf(context.Background(), s.words, s.step.Folder)
	command.Stdout, command.Stderr = input, input
	// Some servers end when their input does. Wait closes it.
	_, err = command.StdinPipe()
	running := &process{ended: make(chan struct{})}
	if err == nil {
		running.group, err = child.Start(command)
	}
	if err != nil {
		return errors.Join(fmt.Errorf("cannot start: %w", err), output.Close())
	}
	s.running = running
	writer, drained := &logWriter{log: s.log}, make(chan struct{})
	if s.step.Name != "" {
		writer.prefix = s.step.Name + ": "
	}
	go func() {
		defer close(drained)
		defer output.Close()
		_, _ = io.Copy(writer, output) // The log is whatever could be read.
		writer.flush()
	}()
	go func() {
		defer close(running.ended)
		_ = command.Wait() // The state says how it ended.
		running.status = command.ProcessState.String()
		select {
		case <-drained:
		case <-time.After(10 * pollTime):
		}
	}()
	return nil
}

func (s *server) await(ctx context.Context) error {
	waiting, cancel := context.WithTimeout(ctx, s.patience)
	defer cancel()
	for missing := errors.New("nothing was tried"); ; {
		if err := s.ask(waiting); waiting.Err() == nil {
			missing = err
		}
		pause := pollTime
		if missing == nil {
			pause = 0
		}
		switch hasEnded := s.running.hasEnded(pause); {
		case hasEnded && s.running.status == "exit status 0":
			return errors.New("ended with exit status 0 as it started; it must stay in the foreground")
		case hasEnded:
			return errors.New("ended with " + s.running.status + " as it started")
		case missing == nil:
			return nil
		case waiting.Err() != nil:
			return fmt.Errorf("did not answer within %s: %w", s.patience, missing)
		}
	}
}

// ask returns nil if the server answers. One that is still starting may say so with a status from 502 to 504.
func (s *server) ask(ctx context.Context) error {
	if !s.listens() {
		return fmt.Errorf("nothing listens on port %s, which the command gets as {port} and as the variable PORT", s.port)
	}
	if s.page == nil {
		return nil
	}
	address := *s.page
	address.Host = net.JoinHostPort(s.host, s.port)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return err
	}
	request.Header.Set("Accept", "text/html,*/*")
	// Whether its certificate will do is for the browser to say.
	transport := &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadGateway && response.StatusCode <= http.StatusGatewayTimeout {
		return fmt.Errorf("it answers %s with %s", address.Path, response.Status)
	}
	return nil
}

// death tells once of a server that has ended. One that is suspected gets a moment for that to show, and also counts if only its launcher is left.
func (s *server) death(suspected bool) *mapper.Crash {
	running, patience := s.running, time.Duration(0)
	if running == nil || running.isMourned {
		return nil
	}
	if suspected && !running.hasEnded(5*pollTime) && !s.listens() {
		patience = 50 * pollTime
	}
	how := "no longer listens on its port"
	if running.hasEnded(patience) {
		how = "ended with " + running.status
	} else if patience == 0 || s.listens() {
		return nil
	}
	running.isMourned = true
	return &mapper.Crash{Kind: mapper.ServerDeath, Message: s.title() + " " + how, Fingerprint: string(mapper.ServerDeath) + " " + s.step.Name}
}

func (s *server) isDead() bool {
	return s.running == nil || s.running.isMourned || s.running.hasEnded(0)
}

// stop asks the program and all that it started to end, and then makes them.
func (s *server) stop() {
	if s.running == nil {
		return
	}
	s.running.group.Terminate()
	s.awaitEnd()
	s.running.group.Kill()
	s.awaitEnd()
	s.running = nil
}

// awaitEnd waits for the port too, which a child of the program may hold for longer.
func (s *server) awaitEnd() {
	started := time.Now()
	s.running.hasEnded(graceTime)
	for time.Since(started) < graceTime && s.listens() {
		time.Sleep(pollTime)
	}
}
