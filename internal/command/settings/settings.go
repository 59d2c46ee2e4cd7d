// Package settings holds what flags and a spec's option lines say about a run. A flag wins over the option of its name.
package settings

import (
	"cmp"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// Settings are the values of all flags, whichever of them a command offers.
type Settings struct {
	// App is the last of Apps, which are all that --app gave.
	App, Out string
	Apps     []string
	Sensors  Sensors
	Strategy string
	Search   gen.Options
	Verify   verifier.Options
	Device   mapper.Options
	Workers  int
	// Seeded says that a flag or an option chose the seed.
	Seeded bool

	cases int
	time  time.Duration
	flags *pflag.FlagSet
	// folder is that of the spec whose option is being set.
	folder string
	// given are the flags that were set, in order.
	given []givenFlag
}

// Groups of flags, by what they bear on.
var (
	DeviceFlags = append(deviceOptions(), "clock", "timeout")
	SearchFlags = []string{"strategy", "seed", "cases", "length", "only"}
	VerifyFlags = []string{"app", "out", "strict"}
	ShrinkFlags = []string{"no-shrink", "shrink-time"}
	RunFlags    = []string{"time", "keep-going", "disturb"}
	SensorFlags = []string{"capture", "capture-interface", "pcap", "probe"}
	SplitFlags  = []string{"workers", "shard"}
)

// DefaultCases is how many strings run when nothing else ends the search.
const DefaultCases = 20

// New returns the defaults, with a fresh seed.
func New() *Settings {
	s := &Settings{flags: pflag.NewFlagSet("guispec", pflag.ContinueOnError), Device: mapper.Options{Startup: mapper.DefaultStartup}}
	flags := s.flags
	flags.Var(value{kind: "app", set: s.addApp}, "app", "the `app` to test: a URL, an HTML file, a folder, desktop:COMMAND or android:PACKAGE (overrides the spec's; NAME=APP for one of several)")
	flags.StringVar(&s.Out, "out", "guispec-out", "the `folder` for reports and failures")
	flags.BoolVar(&s.Verify.Strict, "strict", false, "fail if an action or a compared widget goes untested")

	flags.StringVar(&s.Strategy, "strategy", "guided", "how to choose events: "+strings.Join(gen.StrategyNames(), ", "))
	flags.Var(seed(&s.Search.Seed), "seed", "the `number` that decides the events (default: a fresh one)")
	flags.Var(count(&s.cases, 0), "cases", "how many strings to run (default 20, or as many as --time or the strategy allows)")
	flags.Var(count(&s.Search.Length, 50), "length", "how many events a string has")
	flags.Var(list(&s.Search.Only), "only", "use only these widgets or actions, set apart by commas")
	flags.Var(period(&s.time, 0), "time", "stop searching after this long, such as 30s or 10m")
	flags.BoolVar(&s.Verify.KeepGoing, "keep-going", false, "go on after a failure, and report each cause once")
	flags.Var(value{kind: "kinds", set: s.setDisturb}, "disturb", "overlap the app's requests, fail them, or both: races,failures")
	flags.BoolVar(&s.Verify.NoShrink, "no-shrink", false, "report a failing string as it was found")
	flags.Var(period(&s.Verify.ShrinkTime, 30*time.Second), "shrink-time", "the budget for shrinking each failure")

	flags.Var(count(&s.Workers, 1), "workers", "how many strings run side by side, each on a device of its own")
	flags.Var(value{kind: "I/N", set: s.setShard}, "shard", "run only part I of N; guispec report merges the parts")

	flags.Var(value{kind: "skip|real", text: "skip", set: s.setClock}, "clock", "skip the page's clock forward, or wait on the real one")
	flags.Var(period(&s.Verify.Timeout, 2*time.Second), "timeout", "how long an event's outcome may take")
	for _, option := range mapper.AllOptions {
		s.defineDeviceFlag(option)
	}
	s.defineMeasuring()
	flags.VisitAll(func(flag *pflag.Flag) {
		flag.Value = recorded{flag.Value, flag.Name, s}
		flag.DefValue = flag.Value.String()
	})
	// A seed that stays short is easy to type, and exact in any reader of JSON.
	s.Search.Seed = 1 + rand.Uint64N(999_999)
	return s
}

// Offer adds groups of flags to a command's.
func (s *Settings) Offer(flags *pflag.FlagSet, groups ...[]string) {
	flags.SortFlags = false
	for _, name := range slices.Concat(groups...) {
		flags.AddFlag(s.flags.Lookup(name))
	}
}

// Parse reads flags that did not come through a command.
func (s *Settings) Parse(arguments []string) error {
	s.flags.SetOutput(io.Discard)
	if err := s.flags.Parse(arguments); err != nil {
		return verifier.Wrong(err)
	}
	if s.flags.NArg() > 0 {
		return verifier.Wrongf("%q is not a flag", s.flags.Arg(0))
	}
	return nil
}

// For returns the settings for one spec: its option lines, under the flags that were given.
func (s *Settings) For(loaded *spec.Spec) (*Settings, error) { return s.ForWorker(loaded, 0) }

// ForWorker is For with a value for worker().
func (s *Settings) ForWorker(loaded *spec.Spec, worker int) (*Settings, error) {
	merged := New()
	merged.Search.Seed, merged.Seeded = s.Search.Seed, s.Given("seed")
	options, err := loaded.NewModel(spec.Environment{Worker: worker}).Options()
	if err != nil {
		return nil, err
	}
	for _, option := range options {
		merged.Seeded = merged.Seeded || option.Name == "seed"
		if s.flags.Changed(option.Name) {
			continue
		}
		for _, text := range option.Values {
			merged.folder = option.Folder()
			if err := cmp.Or(merged.flags.Lookup(option.Name).Value.Set(text), merged.check(loaded, option.Name)); err != nil {
				return nil, option.Problem(errors.New(loaded.Masker().Text(err.Error())))
			}
		}
	}
	merged.given, merged.folder = nil, ""
	for _, given := range s.given {
		if err := merged.flags.Set(given.name, given.text); err != nil {
			return nil, err
		}
	}
	if merged.Workers > mostWorkers {
		return nil, verifier.Wrongf("one run may have at most %d workers; --shard splits it over several", mostWorkers)
	}
	return merged, nil
}

const mostWorkers = 256

func (s *Settings) check(loaded *spec.Spec, option string) error {
	if option == "strategy" || option == "only" {
		_, err := gen.New(s.Strategy, loaded, s.Search)
		return err
	}
	return s.Device.Check()
}

// Limits says when a search with the strategy ends.
func (s *Settings) Limits(strategy gen.Strategy) verifier.Limits {
	_, finishes := strategy.(gen.Finite)
	return s.LimitsOf(finishes)
}

// LimitsOf is Limits for any search, which finishes by itself or does not.
func (s *Settings) LimitsOf(finishes bool) verifier.Limits {
	limits := verifier.Limits{Cases: s.cases, Time: s.time}
	if limits.Cases == 0 && limits.Time == 0 && !finishes {
		limits.Cases = DefaultCases
	}
	return limits
}

func (s *Settings) addApp(text string) error {
	s.App, s.Apps = text, append(s.Apps, text)
	return nil
}

func (s *Settings) setClock(text string) error {
	s.Verify.RealClock = text == "real"
	if text != "real" && text != "skip" {
		return errors.New("it is skip or real")
	}
	return nil
}

func (s *Settings) setDisturb(text string) error {
	for name := range strings.SplitSeq(text, ",") {
		if err := s.Verify.Disturb.Add(strings.TrimSpace(name)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Settings) setShard(text string) error {
	shard := &s.Verify.Shard
	index, total, _ := strings.Cut(text, "/")
	if count(&shard.Index, 0).Set(index) != nil || count(&shard.Count, 0).Set(total) != nil || shard.Index > shard.Count || shard.Count > gen.MostShards {
		return errors.New("write a part and the number of parts, from 1/4 to 4/4, say")
	}
	return nil
}

// Add returns the set that Parse reads, for a flag that is none of the settings.
func (s *Settings) Add() *pflag.FlagSet { return s.flags }

// Given reports whether a flag was set.
func (s *Settings) Given(name string) bool { return s.flags.Changed(name) }

// All returns each value that a flag was given.
func (s *Settings) All(name string) (texts []string) {
	for _, given := range s.given {
		if given.name == name && !slices.Contains(texts, given.text) {
			texts = append(texts, given.text)
		}
	}
	return texts
}
