package job

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/gen/flow"
	"github.com/guispec/guispec/internal/command/output"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/internal/explore"
	"github.com/guispec/guispec/internal/explore/reach"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// Bare returns a job that runs raw events: with the setup and the options of the spec at path, or with none if that is empty.
func Bare(path string, flags *settings.Settings) (*Job, error) {
	j, err := loadOptional(path, flags)
	if err != nil {
		return nil, err
	}
	return j.asBare()
}

// bareJob is Bare for a spec that is already parsed.
func bareJob(loaded *spec.Spec, flags *settings.Settings) (*Job, error) {
	j, err := New(loaded, flags)
	if err != nil {
		return nil, err
	}
	return j.asBare()
}

func (j *Job) asBare() (*Job, error) {
	if len(j.Spec.AppNames()) > 1 {
		return nil, verifier.Wrongf("%s has several apps, and raw events go to one", j.run.Spec)
	}
	j.Spec, j.run.Raw, j.Settings.Workers, j.Settings.Sensors = j.Spec.Bare(), true, 1, settings.Sensors{}
	return j, nil
}

// Exploring is what explore's own flags say.
type Exploring struct {
	// Name is the app's in a ranking. Libraries matches more files that are not the app's own.
	Name, Libraries string
	// Graph is an Android app's APK, or a flow graph as JSON.
	Graph string
	// Until, if not nil, ends the run once it holds of the record.
	Until func(*reach.Record) bool
}

// PrepareExplore checks all that can be checked with no device, and returns the work of an exploration.
func (j *Job) PrepareExplore(own Exploring) (func(context.Context) error, error) {
	// A spec's own strategy is one of run's.
	name, seed := j.flags.Strategy, j.Settings.Search.Seed
	options := explore.Options{
		Spec: j.Spec, Graph: &flow.Graph{}, NoShrink: j.Settings.Verify.NoShrink, Disturb: j.Settings.Verify.Disturb,
		Record: &reach.Record{Format: reach.Format, Strategy: name, Seed: seed, Length: j.Settings.Search.Length, Crashes: []reach.Crash{}},
	}
	err := explore.CheckStrategy(name)
	if err == nil && own.Libraries != "" {
		options.Libraries, err = regexp.Compile(own.Libraries)
	}
	if err == nil {
		err = j.readGraph(own.Graph, &options)
	}
	if err != nil {
		return nil, verifier.Wrong(err)
	}
	options.Limits = j.Settings.LimitsOf(explore.Ends(name))
	if own.Until != nil {
		options.Until = func() bool { return own.Until(options.Record) }
	}
	j.Settings.Strategy, j.run.Strategy, j.Settings.Device.Coverage = name, name, true
	j.run.Command, j.files = j.exploreCommand(own), []string{reach.FileName, output.GraphName, output.CoverageName}
	if output.IsSameFile(own.Graph, filepath.Join(j.Settings.Out, output.GraphName)) {
		return nil, verifier.Wrongf("the run would replace %s, which guides it; choose another --out", own.Graph)
	}
	return func(ctx context.Context) error {
		options.Verifier, options.Device = j.Verifier, j.targets[0].Device
		options.Record.App = cmp.Or(own.Name, options.Package, rankedName(j.run.App))
		exploration, err := explore.New(options)
		if err != nil {
			return err
		}
		j.finish = func(folder *output.Folder, result *verifier.Result) error {
			exploration.Summarize(result)
			err := cmp.Or(folder.WriteFile(reach.FileName, options.Record.Write), folder.WriteFile(output.GraphName, options.Graph.WriteJSON))
			if exploration.HasCode() {
				err = cmp.Or(err, folder.WriteFile(output.CoverageName, exploration.WriteLCOV))
			}
			return err
		}
		return exploration.Run(ctx)
	}, nil
}

func (j *Job) exploreCommand(own Exploring) string {
	words := []string{"explore", "--seed", strconv.FormatUint(j.Settings.Search.Seed, 10)}
	for _, flag := range [][2]string{{"--spec", j.run.Spec}, {"--graph", own.Graph}, {"--libraries", own.Libraries}, {"--name", own.Name}} {
		if flag[1] != "" {
			words = append(words, flag[:]...)
		}
	}
	return j.Settings.Command(j.Spec.Masker().Text, words, []string{"app", "strategy", "cases", "length", "time", "disturb"}, settings.ShrinkFlags, settings.DeviceFlags)
}

// rankedName is an app's address without what changes between runs of it: a loopback server's port.
func rankedName(app string) string {
	if address, err := url.Parse(app); err == nil && (address.Hostname() == "127.0.0.1" || address.Hostname() == "localhost") && address.Path != "" && address.Path != "/" {
		return strings.TrimPrefix(address.RequestURI(), "/")
	}
	return app
}

// address returns the job's app as --app or the spec gives it, with the folder that a path is relative to.
func (j *Job) address() spec.App {
	apps, _ := j.apps(j.Spec.NewModel(spec.Environment{})) // Open reports what is wrong with them.
	if len(apps) == 0 {
		return spec.App{}
	}
	return apps[0]
}

var sessionCookiePattern = regexp.MustCompile(`(?i)sess|auth|token|login|jwt|sid$`)

// given says whether the device's options may sign the app in.
func (j *Job) given() verifier.Given {
	device := j.Settings.Device
	switch {
	case device.StorageState != "" || slices.ContainsFunc(device.Cookies, func(cookie *http.Cookie) bool { return sessionCookiePattern.MatchString(cookie.Name) }):
		return verifier.GivenLogin
	case len(device.Cookies) > 0:
		return verifier.GivenCookies
	}
	return verifier.GivenNothing
}
