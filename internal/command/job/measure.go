package job

import (
	"context"
	"errors"
	"maps"
	"os"
	"regexp"
	"slices"

	"github.com/guispec/guispec/internal/command/output"
	"github.com/guispec/guispec/verifier"
	"github.com/guispec/guispec/verifier/sensor"
	"github.com/guispec/guispec/verifier/trace"
)

// openSensors starts what the settings ask for, and returns how the run measures. With no live app, only files are read.
func (j *Job) openSensors(ctx context.Context, live bool) (verifier.Measuring, error) {
	asked, measuring := j.Settings.Sensors, j.Settings.Verify.Measuring
	measuring.SecretHeaders, measuring.Patterns = slices.Collect(maps.Keys(j.Settings.Device.Headers)), map[string]*regexp.Regexp{}
	var err error
	add := func(opened *sensor.Sensor, failure error) {
		if err = failure; err == nil {
			j.sensors, measuring.Sensors = append(j.sensors, opened), append(measuring.Sensors, opened)
		}
	}
	switch {
	case asked.Pcap != "" && asked.Filter != nil && live:
		err = verifier.Wrongf("give --capture or --pcap, not both; to filter a file, use tcpdump -r FILE -w OTHER FILTER")
	case asked.Pcap != "":
		add(sensor.CaptureFile(ctx, asked.Pcap, live))
	case asked.Filter != nil && live:
		add(sensor.Capture(ctx, *asked.Filter, asked.Interface))
	}
	for _, probe := range asked.Probes {
		switch {
		case err != nil:
		case probe.File != "":
			add(sensor.ValuesFile(ctx, probe.Name, probe.File, live))
		case probe.Pattern != nil:
			measuring.Patterns[probe.Name] = probe.Pattern
		case live:
			add(sensor.Command(ctx, probe.Name, probe.Command, probe.Folder, j.Settings.Device.Startup))
		}
	}
	return measuring, err
}

func (j *Job) closeSensors() {
	for _, open := range j.sensors {
		open.Close()
	}
	j.sensors = nil
}

// checkCalibration refuses one that could give nothing.
func (j *Job) checkCalibration() error {
	switch {
	case !j.Settings.Verify.Calibrate:
		return nil
	case !j.Spec.HasScores():
		return verifier.Wrongf("--calibrate measures what each zscore is about, and no property of the spec has one")
	case j.Settings.Verify.Shard.Count > 1:
		return verifier.Wrongf("--calibrate needs all the values in one place, so it takes no --shard")
	}
	return nil
}

// CheckTrace judges the spec's properties on a saved trace. It writes reports only if --out was given.
func (j *Job) CheckTrace(ctx context.Context, path string) (Outcome, error) {
	if isFolder(path) {
		path += string(os.PathSeparator) + output.TraceName
	}
	file, err := os.Open(path)
	if err != nil {
		return Outcome{}, verifier.Wrongf("%s: %w", path, errors.Unwrap(err))
	}
	defer file.Close()
	defer j.closeSensors()
	options := j.Settings.Verify
	options.Locale = j.Settings.Device.Locale
	if options.Measuring, err = j.openSensors(ctx, false); err == nil {
		err = j.checkCalibration()
	}
	if err != nil {
		return Outcome{}, err
	}
	result, err := verifier.Recheck(ctx, j.Spec, trace.Read(path, file), options)
	if verifier.IsInputError(err) {
		return Outcome{}, err
	}
	result.Run, result.Trace = j.run, path
	if !j.Settings.Given("out") {
		return Outcome{Result: result}, err
	}
	folder, failure := output.NewFolder(j.Settings.Out)
	if failure != nil {
		return Outcome{Result: result}, failure
	}
	return Publish(folder, result, err)
}
