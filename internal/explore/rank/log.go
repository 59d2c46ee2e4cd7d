package rank

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/guispec/guispec/internal/explore/reach"
	"github.com/guispec/guispec/mapper/android/logcat"
)

var packagePattern = regexp.MustCompile(`^[A-Za-z]\w*(\.[A-Za-z]\w*)+$`)

// logRun tells from a log's path whose run it is.
func logRun(path string) (*run, error) {
	whole, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	name := strings.TrimSuffix(filepath.Base(whole), filepath.Ext(whole))
	folder, above := filepath.Base(filepath.Dir(whole)), filepath.Base(filepath.Dir(filepath.Dir(whole)))
	found := &run{path: path, eventless: true}
	switch inPackage, isPackage := packagePattern.MatchString(folder), packagePattern.MatchString(name); {
	case inPackage && (!isPackage || name == folder):
		found.strategy, found.app, found.seed = above, folder, name
	case inPackage:
		return nil, fmt.Errorf("%s: both %s and %s could be the app's package; take the dots out of the other", path, folder, name)
	case isPackage:
		found.strategy, found.app, found.seed = folder, name, "1"
	default:
		return nil, fmt.Errorf("%s: a log's path must name its tool and app, as TOOL/PACKAGE.logcat or TOOL/PACKAGE/RUN.logcat, such as monkey/org.example.notes/1.logcat", path)
	}
	return found, nil
}

// processLines are the lines in which the system names a process.
var processLines = []struct {
	tag     string
	pattern *regexp.Regexp
	ends    bool
}{
	{"ActivityManager", regexp.MustCompile(`^Start proc (?P<pid>\d+):(?P<name>[^/\s]+)`), false},
	{"ActivityManager", regexp.MustCompile(`^Start proc (?P<name>\S+) for .*\bpid=(?P<pid>\d+)`), false},
	{"ActivityManager", regexp.MustCompile(`^Killing (?P<pid>\d+):(?P<name>[^/\s]+)`), false},
	{"ActivityManager", regexp.MustCompile(`^Process (?P<name>\S+) \(pid (?P<pid>\d+)\) has died`), true},
	{"am_proc_start", regexp.MustCompile(`^\[\d+,(?P<pid>\d+),\d+,(?P<name>[^,\]]+)`), false},
	{"am_proc_died", regexp.MustCompile(`^\[\d+,(?P<pid>\d+),(?P<name>[^,\]]+)`), true},
}

// process is one life of a process number. Its name may be told only after its lines, or never.
type process struct {
	pid  int
	name string
	said map[string]bool
}

// sighting is the first AndroLog line in which a process tells of an item.
type sighting struct {
	by      *process
	time    time.Time
	measure reach.Measure
	item    string
}

// transcript gathers what a log tells.
type transcript struct {
	lines       int
	first, last time.Time
	alive       map[int]*process
	sightings   []sighting
}

func (t *transcript) take(line logcat.Line) {
	t.lines++
	if t.first.IsZero() {
		t.first = line.Time
	}
	if !line.Time.IsZero() {
		t.last = line.Time
	}
	if line.Tag == reach.AndroLogTag {
		measure, item, ok := reach.ParseAndroLog(line.Message)
		if by := t.process(line.PID); ok && !by.said[line.Message] {
			by.said[line.Message] = true
			t.sightings = append(t.sightings, sighting{by, line.Time, measure, item})
		}
		return
	}
	for _, known := range processLines {
		if known.tag != line.Tag {
			continue
		}
		if part := known.pattern.FindStringSubmatch(line.Message); part != nil {
			pid, _ := strconv.Atoi(part[known.pattern.SubexpIndex("pid")])
			name := part[known.pattern.SubexpIndex("name")]
			if before := t.process(pid).name; before != "" && before != name {
				delete(t.alive, pid)
			}
			t.process(pid).name = name
			if known.ends {
				delete(t.alive, pid)
			}
		}
	}
}

func (t *transcript) process(pid int) *process {
	if t.alive[pid] == nil {
		t.alive[pid] = &process{pid: pid, said: map[string]bool{}}
	}
	return t.alive[pid]
}

// secondsAt counts from the first line. A stamp with no year that lies months before it is in the next year.
func (t *transcript) secondsAt(stamp time.Time) float64 {
	if stamp.IsZero() {
		return 0
	} else if stamp.Year() == 0 && stamp.AddDate(0, 6, 0).Before(t.first) {
		stamp = stamp.AddDate(1, 0, 0)
	}
	return stamp.Sub(t.first).Seconds()
}

// record returns what the app's own processes did, and those that the log never names.
func (t *transcript) record(app string, crashes []logcat.Crash) *reach.Record {
	record := &reach.Record{App: app}
	end := t.secondsAt(t.last)
	observed := func(stamp time.Time) reach.Moment {
		record.Seconds = max(record.Seconds, end-t.secondsAt(stamp))
		return reach.Moment{Seconds: t.secondsAt(stamp)}
	}
	foreign := map[int]bool{}
	for _, crash := range crashes {
		if crash.Of(app) {
			record.Crashed(reach.Crash{Moment: observed(crash.Time), Fingerprint: crash.Fingerprint(), Kind: string(crash.Kind), Message: crash.Summary()})
		} else if crash.Process != "" {
			foreign[crash.PID] = true
		}
	}
	for _, seen := range t.sightings {
		if owner, _, _ := strings.Cut(seen.by.name, ":"); owner == app || seen.by.name == "" && !foreign[seen.by.pid] {
			record.ReachAndroLog(observed(seen.time), seen.measure, seen.item, app)
		}
	}
	if len(record.Groups) == 0 {
		observed(t.first)
	}
	return record
}

func (s *source) readLog() (*reach.Record, error) {
	file, err := os.Open(s.path)
	if err != nil {
		return nil, unreadable(s.path, err)
	}
	defer file.Close()
	log := transcript{alive: map[int]*process{}}
	crashes, err := logcat.Read(file, log.take)
	found, misplaced := logRun(s.path)
	switch {
	case err != nil && !errors.Is(err, logcat.ErrFormat):
		return nil, unreadable(s.path, err)
	case log.lines == 0 && !strings.EqualFold(filepath.Ext(s.path), ".logcat"):
		if found != nil {
			s.warning = "holds no logcat line, and is left out"
		}
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("%s: %w", s.path, err)
	case misplaced != nil:
		return nil, misplaced
	}
	record := log.record(found.app, crashes)
	if len(record.Groups) == 0 {
		s.warning = fmt.Sprintf("holds no AndroLog line of %s, so its coverage counts 0", found.app)
	}
	found.seconds, found.timeless = record.Seconds, log.lines > 0 && log.first.IsZero()
	s.run = found
	return record, nil
}
