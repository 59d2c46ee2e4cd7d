package settings

import (
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/shlex"
)

// Sensors says what is measured beside the device.
type Sensors struct {
	// Filter, if not nil, is that of a live capture on Interface. Pcap is a capture file.
	Filter          *string
	Interface, Pcap string
	Probes          []Probe
}

// Probe is a source of values for measure(). It has a file, a command or a pattern.
type Probe struct {
	Name, File string
	Command    []string
	// Folder is where the command runs.
	Folder  string
	Pattern *regexp.Regexp
}

func (s *Settings) defineMeasuring() {
	s.flags.Var(value{kind: "filter", set: func(text string) error {
		s.Sensors.Filter = &text
		return nil
	}}, "capture", "count the packets that this tcpdump filter lets through, such as \"tcp port 8080\"")
	s.flags.StringVar(&s.Sensors.Interface, "capture-interface", "", "the network `interface` to capture on (default: any)")
	s.flags.Var(s.path(&s.Sensors.Pcap), "pcap", "count the packets in this capture file")
	s.flags.Var(value{kind: "NAME=SOURCE", set: s.addProbe}, "probe", "give measure(NAME) its values, from csv:FILE, command:COMMAND or log:REGEXP (may be repeated)")
	s.flags.BoolVar(&s.Verify.Calibrate, "calibrate", false, "judge no property, and measure the mean and standard deviation for each zscore")
}

// path is a file, which an option names from its spec's folder.
func (s *Settings) path(into *string) value {
	return value{kind: "file", set: func(text string) error {
		*into = text
		if s.folder != "" && text != "" && !filepath.IsAbs(text) {
			*into = filepath.Join(s.folder, text)
		}
		return nil
	}}
}

func (s *Settings) addProbe(text string) (err error) {
	name, source, _ := strings.Cut(text, "=")
	kind, what, _ := strings.Cut(source, ":")
	probe := Probe{Name: name, Folder: s.folder}
	switch {
	case name == "" || strings.TrimSpace(what) == "" || !slices.Contains([]string{"csv", "command", "log"}, kind):
		return errors.New("write NAME=csv:FILE, NAME=command:COMMAND or NAME=log:REGEXP")
	case slices.ContainsFunc(s.Sensors.Probes, func(earlier Probe) bool { return earlier.Name == name }):
		return errors.New("there are two probes called " + name)
	case kind == "csv":
		err = s.path(&probe.File).Set(what)
	case kind == "log":
		probe.Pattern, err = regexp.Compile(what)
	default:
		if probe.Command, err = shlex.Split(filepath.ToSlash(what)); err != nil || len(probe.Command) == 0 {
			err = errors.New("the command is empty, or has a quote that is not closed")
		}
	}
	s.Sensors.Probes = append(s.Sensors.Probes, probe)
	return err
}
