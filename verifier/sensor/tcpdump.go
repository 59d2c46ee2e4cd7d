package sensor

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/guispec/guispec/internal/child"
	"github.com/guispec/guispec/verifier"
	"github.com/guispec/guispec/verifier/trace"
)

// tcpdump is a live capture. Its other fields belong to the sensor's mutex.
type tcpdump struct {
	*Sensor
	command   *exec.Cmd
	listening bool
	said      []string
	// reports counts the times that it has told how many packets it captured and lost.
	reports, captured, lost int
}

var reportPattern = regexp.MustCompile(`(\d+) packets? captured,.* (\d+) packets? dropped by kernel`)

// Capture runs tcpdump with a filter on a network interface, and returns once it listens.
func Capture(ctx context.Context, filter, device string) (*Sensor, error) {
	program, err := exec.LookPath("tcpdump")
	if err != nil {
		if program, err = exec.LookPath("/usr/sbin/tcpdump"); err != nil {
			return nil, errors.New("--capture needs tcpdump; install it, or capture elsewhere and give --pcap FILE")
		}
	}
	arguments := []string{"-n", "-p", "-U", "--immediate-mode", "-s", "256", "-B", "16384", "-w", "-", "-i", cmp.Or(device, "any")}
	if os.Geteuid() == 0 {
		// A change of user could put it out of the reach of guispec's signals.
		arguments = append(arguments, "-Z", "root")
	}
	t := &tcpdump{}
	started := make(chan struct{})
	t.Sensor = start(trace.Supply{Packets: true}, func(ctx context.Context, _ *Sensor) error {
		<-started
		return t.run(ctx, program, append(arguments, "--", filter))
	})
	t.arrived = t.flushed
	close(started)
	limited, cancel := context.WithTimeoutCause(ctx, 30*time.Second, errors.New("tcpdump did not start to listen"))
	defer cancel()
	return t.ready(limited, func() bool { return t.listening })
}

func (t *tcpdump) run(ctx context.Context, program string, arguments []string) error {
	command := exec.CommandContext(ctx, program, arguments...)
	packets, _ := command.StdoutPipe() // These fail only after Start.
	messages, _ := command.StderrPipe()
	group, err := child.Start(command)
	if err != nil {
		return err
	}
	t.locked(func() { t.command = command })
	heard := make(chan struct{})
	go func() {
		defer close(heard)
		for lines := bufio.NewScanner(messages); lines.Scan(); {
			t.locked(func() { t.hear(lines.Text()) })
		}
	}()
	err = readPackets("what tcpdump wrote", packets, t.Sensor)
	group.Kill() // It has ended, unless what it wrote could not be read.
	<-heard
	_ = command.Wait() // What it said tells more.
	said := strings.Join(t.said, "; ")
	switch lower := strings.ToLower(said); {
	case strings.Contains(lower, "permi"):
		return fmt.Errorf("%s; run as root, or allow it with: sudo setcap cap_net_raw+ep %s", said, program)
	case !t.listening:
		return verifier.Wrongf("--capture: %s", said)
	}
	return errors.Join(errors.New("tcpdump ended before the run did"), err)
}

func (t *tcpdump) hear(line string) {
	if report := reportPattern.FindStringSubmatch(line); report != nil {
		t.captured, _ = strconv.Atoi(report[1])
		t.lost, _ = strconv.Atoi(report[2])
		t.reports++
		return
	}
	t.listening = t.listening || strings.Contains(line, "listening on")
	if len(t.said) < 5 && !strings.Contains(line, "data link type") {
		t.said = append(t.said, strings.TrimSpace(line))
	}
}

// flushed asks tcpdump for its count until that stands still or a later packet has come, so that a busy machine loses none from an interval.
func (t *tcpdump) flushed(ctx context.Context, end time.Time) (bool, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, 30*time.Second, errors.New("tcpdump does not answer"))
	defer cancel()
	for before := -1; ; time.Sleep(5 * pace) {
		var reports, captured, lost int
		var past bool
		t.locked(func() { reports = t.reports })
		if err := t.command.Process.Signal(reportSignal); err != nil {
			return time.Since(end) > 300*time.Millisecond, nil //nolint:nilerr // It has ended, which the caller learns, or this system has no such signal.
		}
		err := t.once(ctx, func() bool {
			captured, lost, past = t.captured, t.lost, !t.latest.Before(end)
			return t.reports > reports && t.count >= t.captured
		})
		if err == nil && lost > 0 {
			err = fmt.Errorf("tcpdump lost %d packets, so its counts would be wrong; narrow the filter", lost)
		}
		if err != nil || past || captured == before {
			return true, err
		}
		before = captured
	}
}
