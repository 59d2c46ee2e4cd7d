//go:build study

package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/guispec/guispec/verifier"
)

// TestStudy calibrates the property on healthy playbacks, and tries it on others of which 15 are faulty. It logs the figures of docs/performance.md.
func TestStudy(t *testing.T) {
	const playbacks, faulty, out = 100, 15, "../../.cache/traffic"
	songs := rand.New(rand.NewPCG(1, 1)).Perm(playbacks)
	s := &server{}
	for index := range songs {
		songs[index]++
		if index < faulty && index%2 == 0 {
			s.stalled = append(s.stalled, strconv.Itoa(songs[index]))
		} else if index < faulty {
			s.reset = append(s.reset, strconv.Itoa(songs[index]))
		}
	}
	slices.Sort(songs)

	healthy, healthyOut := &server{}, t.TempDir()
	calibration := play(t, "player.spec", songs, "--app", serve(t, healthy), "--calibrate", "--out", healthyOut).Calibrations[0]
	t.Logf("calibration: %d values, mean %.1f, deviation %.1f, false alarms %.2g, Shapiro-Wilk p %.2g", calibration.Count, calibration.Mean, calibration.Deviation, calibration.FalseAlarms, calibration.P)
	bytes := audioBytes(t, healthyOut)
	t.Logf("bytes of audio: %d in the trace, %d by the server", bytes, healthy.sent.Load())
	if bytes != healthy.sent.Load() {
		t.Error("the bytes differ")
	}

	app := serve(t, s)
	port := app[strings.LastIndex(app, ":")+1:]
	file, stop := record(t, "tcp port "+port)
	path := variant(t, fmt.Sprintf("zscore(%s, %.1f, %.1f) < 4", calibration.What, calibration.Mean, calibration.Deviation))
	result := play(t, path, songs, "--app", app, "--capture", "tcp port "+port, "--capture-interface", "lo", "--out", out)
	stop()
	flagged, alarms := 0, 0
	for _, record := range result.Strings {
		if spoiled := slices.Contains(s.stalled, record.Title) || slices.Contains(s.reset, record.Title); record.Verdict != verifier.Pass && spoiled {
			flagged++
		} else if record.Verdict != verifier.Pass {
			alarms++
		}
	}
	t.Logf("flagged %d of %d faulty and %d of %d healthy playbacks; the report is in %s", flagged, faulty, alarms, playbacks-faulty, out)
	if flagged != faulty || alarms > 1 {
		t.Fail()
	}
	t.Logf("packets in the intervals, equal to tcpdump -r: %d", samePackets(t, recheck(t, variant(t, countingPackets), out, "--pcap", file), file, port))
}
