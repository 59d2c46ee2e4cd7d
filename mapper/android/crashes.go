package android

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/android/logcat"
)

// crashLog is what logcat has said since the app's start.
type crashLog struct {
	readAt time.Time
	// hasGap says that the server may have dropped lines.
	hasGap bool
	// process is the number of the app's main process, and signal the fault that ended it.
	process, signal string
	reader          logcat.Reader
	// done holds the places of the crashes that were reported, or that never named their process.
	done  []int
	lines []mapper.Line
}

const (
	// quietTime with no new line ends a crash's report.
	quietTime = 150 * time.Millisecond
	// reportTime bounds the wait for a report that lacks its details, such as a signal's backtrace.
	reportTime = 3 * time.Second
)

var (
	startPattern = regexp.MustCompile(`^Start proc (\d+):([^/ ]+)/`)
	endPattern   = regexp.MustCompile(`^Process (\d+) exited due to signal \(?(\d+)`)
	// faultSignals leave out those by which the system, or the app itself, ends a sound process.
	faultSignals = map[string]string{"4": "SIGILL", "5": "SIGTRAP", "6": "SIGABRT", "7": "SIGBUS", "8": "SIGFPE", "11": "SIGSEGV", "31": "SIGSYS"}
)

// follow notes how the app's process ends. An app that handles a fatal signal itself, as some crash reporters do, leaves no other trace of it.
func (l *crashLog) follow(line logcat.Line, packageName string) {
	switch line.Tag {
	case "ActivityManager":
		if part := startPattern.FindStringSubmatch(line.Message); part != nil && part[2] == packageName {
			l.process, l.signal = part[1], ""
		}
	case "Zygote":
		if part := endPattern.FindStringSubmatch(line.Message); part != nil && part[1] == l.process {
			l.signal = faultSignals[part[2]]
		}
	}
}

// news returns the crashes that are not reported yet and are the app's or may be, with their places.
func (l *crashLog) news(packageName string) (crashes []logcat.Crash, places []int) {
	for place, crash := range l.reader.Crashes() {
		if !slices.Contains(l.done, place) && (crash.Of(packageName) || crash.Process == "") {
			crashes, places = append(crashes, crash), append(places, place)
		}
	}
	return crashes, places
}

func (l *crashLog) hasNews(packageName string) bool {
	crashes, _ := l.news(packageName)
	return slices.ContainsFunc(crashes, func(crash logcat.Crash) bool { return crash.Of(packageName) })
}

// crashes returns the app's new crashes, once their reports are whole. One that ends the string is the error.
func (d *Device) crashes(ctx context.Context) ([]*mapper.Crash, error) {
	if err := d.proveLog(ctx); err != nil && !d.log.hasNews(d.options.App) {
		return nil, err
	}
	var news []logcat.Crash
	var places []int
	var grown time.Time
	_, err := poll(ctx, reportTime, func() (bool, error) {
		err := d.readLog(ctx)
		before := news
		news, places = d.log.news(d.options.App)
		if !slices.EqualFunc(before, news, func(a, b logcat.Crash) bool { return a.Text == b.Text }) {
			grown = time.Now()
		}
		return len(news) == 0 || time.Since(grown) >= quietTime && !slices.ContainsFunc(news, lacksDetails), err
	})
	if err != nil {
		return nil, err
	}
	if d.log.hasGap && !d.log.hasNews(d.options.App) {
		return nil, fmt.Errorf("%w: logcat wrote more than the %d lines that the server keeps between two reads, so a crash may have gone unseen "+
			"(silence the busiest tags with appium:logcatFilterSpecs)", mapper.ErrLost, keptLines)
	}
	d.log.done = append(d.log.done, places...)
	var crashes []*mapper.Crash
	for _, crash := range news {
		if !crash.Of(d.options.App) {
			continue
		}
		kind := map[logcat.Kind]mapper.CrashKind{logcat.Java: mapper.Exception, logcat.ANR: mapper.Hang, logcat.Native: mapper.Death}[crash.Kind]
		reported := &mapper.Crash{Kind: kind, Message: crash.Summary(), Stack: strings.Join(crash.Frames, "\n"), Fingerprint: crash.Fingerprint()}
		if crash.Kind == logcat.ANR {
			// The reason's details name what was being done at the moment, which differs between runs.
			crash.Message = crash.Cause
			reported.Message = crash.Summary()
		}
		if kind != mapper.Exception && !strings.Contains(crash.Process, ":") && len(crashes) == 0 {
			return nil, reported
		}
		crashes = append(crashes, reported)
	}
	return crashes, nil
}

func lacksDetails(crash logcat.Crash) bool {
	return crash.Cause == "" || crash.Kind != logcat.ANR && len(crash.Frames) == 0
}
