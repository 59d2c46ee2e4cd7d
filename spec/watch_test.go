package spec

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"
)

const timedSpec = `widget duration = timer
state on = false
action Play
  post on = true
action Stop
  post on = false
action Idle
  do back
`

// steadyMeter has one request for each second, and the values of one probe.
type steadyMeter []float64

func (steadyMeter) Net(start, end time.Time, _ *regexp.Regexp) map[string]int {
	return map[string]int{Requests: int(end.Sub(start).Seconds())}
}

func (m steadyMeter) Measure(time.Time, time.Time, string) ([]float64, bool) { return m, true }

// intervalsOf runs events that begin at each tenth second and take one.
func intervalsOf(t *testing.T, property, events string) (intervals []Interval, values []map[string]any) {
	t.Helper()
	tree := showing(`<timer>3:05</timer>`)
	state := start(t, timedSpec+property, tree)
	watch := state.Model().Spec().NewWatch()
	for index, action := range append([]string{""}, strings.Fields(events)...) {
		if action != "" {
			state, _ = verified(t, state, action, tree)
		}
		closed, noted, err := watch.Step(action, time.Unix(int64(10*index), 0), time.Unix(int64(10*index+1), 0), state)
		if err != nil {
			t.Fatal(err)
		}
		intervals, values = append(intervals, closed...), append(values, noted)
	}
	return intervals, values
}

func TestIntervalsOpenAndClose(t *testing.T) {
	for _, test := range [][3]string{
		{"all from Play to Stop", "Stop Play Play Stop Play Idle Stop Play", "20-40 50-70"},
		{"first from Play to Stop", "Play Stop Play Stop", "10-20"},
		{"all from Play to Play", "Play Idle Play Play", "10-30 30-40"},
		{"all from on to !on", "Idle Play Idle Stop Idle Play", "20-41"},
		{"some from Play to on", "Play Play", "10-11 20-21"},
		{"all from true to Stop", "Idle Stop Stop", "10-20 20-30"},
		{"all from Play to Stop", "Stop Play Idle", ""},
	} {
		var got []string
		intervals, _ := intervalsOf(t, `property "p": `+test[0]+": true", test[1])
		for _, interval := range intervals {
			got = append(got, fmt.Sprint(interval.Start.Unix(), "-", interval.End.Unix()))
		}
		if strings.Join(got, " ") != test[2] {
			t.Errorf("%s over %s gives %v, want %s", test[0], test[1], got, test[2])
		}
	}
}

func TestJudgingAnInterval(t *testing.T) {
	for _, test := range []struct {
		condition string
		meter     steadyMeter
		want      string
	}{
		{"duration == 10000 && on && !old(on)", nil, "true duration=10000 in 10000..10000"},
		{"zscore(net().requests, 16, 2) < 4", nil, "true net().requests=10 in 8..24"},
		{"3 > zscore(net().requests, 4, 2)", nil, "false net().requests=10 in -2..10"},
		{"rate > 0.5 && rate <= 2", nil, "true rate=1 in 0.5..2"},
		{`mean(measure("power")) < 2`, steadyMeter{1, 5}, `false mean(measure("power"))=3 in -Inf..2`},
		{`max(measure("power")) < 2`, nil, "unmeasured"},
		{`len(measure("power")) == 0`, nil, `true len(measure("power"))=0 in 0..0`},
		{"net().sentPackets == 0", nil, "this run cannot supply net().sentPackets"},
	} {
		intervals, _ := intervalsOf(t, "define rate = net().requests / 10\nproperty \"p\": all from Play to Stop:\n "+test.condition, "Play Stop")
		judged, err := intervals[0].Judge(test.meter, false)
		got := fmt.Sprint(judged.Check.OK)
		for _, gauge := range judged.Gauges {
			got += fmt.Sprintf(" %s=%v in %v..%v", gauge.What, gauge.Value, gauge.Low, gauge.High)
		}
		if judged.Unmeasured != "" {
			got = "unmeasured"
		}
		if err != nil {
			wantError(t, err, test.want)
		} else if got != test.want {
			t.Errorf("%s gives %s, want %s", test.condition, got, test.want)
		}
	}
}

func TestCalibratingReadsEveryScore(t *testing.T) {
	intervals, _ := intervalsOf(t, `property "p": all from Play to Stop: zscore(duration, 0, 1) < 4 && zscore(net().requests, 0, 1) < 3`, "Play Stop")
	if gauges := must(intervals[0].Judge(steadyMeter{}, true)).Gauges; len(gauges) != 2 || gauges[1].Value != 10 || gauges[1].Threshold != 3 {
		t.Errorf("got %v", gauges)
	}
}

func TestRecalledValuesStandInForTheApp(t *testing.T) {
	const property = "define shown = duration.text\nproperty \"p\": all from Play to Stop: shown == \"3:05\" && on"
	intervals, values := intervalsOf(t, property, "Play Stop")
	must(intervals[0].Judge(steadyMeter{}, false))
	recheck := func(text string) (Judgement, error) {
		loaded := parse(t, timedSpec+text)
		watch, model := loaded.NewWatch(), loaded.NewModel(Environment{})
		for index, action := range []string{"", "Play", "Stop"} {
			intervals, _, _ = watch.Step(action, time.Time{}, time.Time{}, model.Recall(values[index]))
		}
		return intervals[0].Judge(steadyMeter{}, false)
	}
	if judged := must(recheck(property)); !judged.Check.OK {
		t.Error(judged.Check.Message())
	}
	_, err := recheck(strings.Replace(property, ".text", ".name", 1))
	wantError(t, err, "the trace does not hold a value that this reads")
}
