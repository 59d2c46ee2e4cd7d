//go:build devices || study

package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/command/job/jobtest"
	"github.com/guispec/guispec/verifier"
	"github.com/guispec/guispec/verifier/trace"
)

// record runs a tcpdump of the test's own, and returns its file and the way to stop it.
func record(t *testing.T, filter string) (file string, stop func()) {
	file = filepath.Join(t.TempDir(), "own.pcap")
	output, err := os.Create(file)
	if err != nil {
		t.Fatal(err)
	}
	defer output.Close()
	ctx, cancel := context.WithCancel(t.Context())
	command := exec.CommandContext(ctx, "tcpdump", "-n", "-U", "--immediate-mode", "-s", "128", "-B", "16384", "-i", "lo", "-w", "-", filter)
	command.Stdout = output
	said, _ := command.StderrPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	stop = func() {
		cancel()
		_ = command.Wait()
	}
	t.Cleanup(stop)
	if line, _ := bufio.NewReader(said).ReadString('\n'); !strings.Contains(line, "listening on") {
		t.Fatal(line)
	}
	return file, stop
}

// tcpdumpCounts has tcpdump count a file's packets in the intervals.
func tcpdumpCounts(t *testing.T, file, filter string, intervals []verifier.Interval) (counts []int) {
	listed, err := exec.Command("tcpdump", "-n", "-tt", "-r", file, filter).Output()
	if err != nil {
		t.Fatal(err)
	}
	counts = make([]int, len(intervals))
	for line := range strings.Lines(string(listed)) {
		microseconds, _ := strconv.ParseInt(strings.Replace(strings.Fields(line)[0], ".", "", 1), 10, 64)
		for index, interval := range intervals {
			if trace.Within(time.UnixMicro(microseconds), interval.Start, interval.End) {
				counts[index]++
			}
		}
	}
	return counts
}

// play replays one string for each song.
func play(t *testing.T, path string, songs []int, arguments ...string) *verifier.Result {
	var text strings.Builder
	for _, song := range songs {
		fmt.Fprintf(&text, "case \"%d\"\nOpenSearch Find(%d) Play\n", song, song)
	}
	cases, err := gen.Parse("songs", text.String())
	if err != nil {
		t.Fatal(err)
	}
	loaded := jobtest.Load(t, path, arguments...)
	work, err := loaded.PrepareReplay([]job.Recording{{Cases: cases}}, false)
	return jobtest.Do(t, loaded, work, err)
}

// samePackets compares the counts of a property over sentPackets and receivedPackets with tcpdump's, and returns their sum.
func samePackets(t *testing.T, result *verifier.Result, file, port string) (total int) {
	intervals := result.Properties[0].Intervals
	for gauge, filter := range []string{"dst port " + port, "src port " + port} {
		for index, want := range tcpdumpCounts(t, file, filter, intervals) {
			total += want
			if intervals[index].Gauges[gauge].Value != float64(want) || want == 0 {
				t.Errorf("interval %d has %v, and tcpdump counts %d", index+1, intervals[index].Gauges[gauge], want)
			}
		}
	}
	return total
}

const countingPackets = "net().sentPackets > 0 && net().receivedPackets > 0"

func recheck(t *testing.T, path, folder string, arguments ...string) *verifier.Result {
	outcome, err := jobtest.Load(t, path, arguments...).CheckTrace(t.Context(), folder)
	if err != nil {
		t.Fatal(err)
	}
	return outcome.Result
}

func TestDevicesPacketsAreThoseThatTcpdumpCounts(t *testing.T) {
	app := serve(t, &server{reset: []string{"2"}})
	port, path, out := app[strings.LastIndex(app, ":")+1:], variant(t, countingPackets), t.TempDir()
	file, stop := record(t, "tcp port "+port)
	growing := play(t, path, []int{1, 2}, "--app", app, "--pcap", file, "--out", out)
	saved := recheck(t, path, out, "--pcap", file)
	live := play(t, path, []int{1, 2}, "--app", app, "--capture", "tcp port "+port, "--capture-interface", "lo", "--out", out)
	stop()
	samePackets(t, growing, file, port)
	samePackets(t, saved, file, port)
	// Each tcpdump stamps a packet for itself, so one on the edge of an interval may fall either way.
	for index, want := range tcpdumpCounts(t, file, "src port "+port, live.Properties[0].Intervals) {
		if got := int(live.Properties[0].Intervals[index].Gauges[1].Value); got < want-1 || got > want+1 {
			t.Errorf("the live capture counts %d, and the other %d", got, want)
		}
	}
	if report := read(t, out, "report.html"); !strings.Contains(report, "reset by 127.0.0.1:"+port) {
		t.Error("the report does not show the reset")
	}
}
