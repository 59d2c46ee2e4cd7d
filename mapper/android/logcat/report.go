package logcat

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"
)

// report is the lines of one crash.
type report struct {
	kind  Kind
	first Line
	// last is the time of the latest line.
	last  time.Time
	lines []string
}

const (
	mostLines = 5000
	// longestGap ends a report, since its writer goes on to log other things.
	longestGap = 2 * time.Second
)

var (
	signalPattern    = regexp.MustCompile(`^Fatal signal \d+ \((\w+)\)(?:.*, pid \d+ \((.*)\))?`)
	tombstonePattern = regexp.MustCompile(`^pid: (\d+), .*>>> (.*) <<<`)
)

func (r *Reader) take(line Line) {
	if r.open == nil {
		r.open, r.signalled = map[writer]*report{}, map[int]*report{}
	}
	from := writer{line.PID, line.TID, line.Tag}
	begin := func(kind Kind) *report {
		begun := &report{kind: kind, first: line, last: line.Time}
		r.reports = append(r.reports, begun)
		return begun
	}
	switch message := line.Message; {
	case line.Tag == "AndroidRuntime" && strings.HasPrefix(strings.TrimPrefix(message, "*** "), "FATAL EXCEPTION"):
		r.open[from] = begin(Java)
	case line.Tag == "ActivityManager" && strings.HasPrefix(message, "ANR in "):
		r.open[from] = begin(ANR)
	case line.Tag == "libc" && signalPattern.MatchString(message):
		r.signalled[line.PID] = begin(Native)
		r.signalled[line.PID].lines = []string{message}
	case line.Tag == "DEBUG" && strings.HasPrefix(message, "*** *** ***"):
		delete(r.open, from)
	case line.Tag == "DEBUG" && tombstonePattern.MatchString(message):
		// Another process writes the details of a signal, if it writes any.
		pid := number(tombstonePattern.FindStringSubmatch(message)[1])
		r.open[from] = r.signalled[pid]
		if r.open[from] == nil {
			r.open[from] = begin(Native)
		}
		r.open[from].last = line.Time
		delete(r.signalled, pid)
	}
	current := r.open[from]
	switch {
	case current == nil:
	case current.kind != Native && (line.Level != current.first.Level || line.Time.Sub(current.last) > longestGap):
		delete(r.open, from)
	case len(current.lines) < mostLines:
		current.lines, current.last = append(current.lines, line.Message), line.Time
	}
}

func (r *report) crash() Crash {
	crash := Crash{Kind: r.kind, Time: r.first.Time, Text: strings.Join(r.lines, "\n")}
	switch r.kind {
	case Java:
		crash.PID = r.first.PID
		readJava(&crash, r.lines)
	case ANR:
		readANR(&crash, r.lines)
	case Native:
		crash.PID = r.first.PID
		readNative(&crash, r.lines)
	}
	crash.Message = steady(crash.Message)
	return crash
}

var (
	processPattern = regexp.MustCompile(`^Process: ([^,\s]+), PID: \d+`)
	// Generated classes are numbered anew by each build, or by each run.
	syntheticPattern = regexp.MustCompile(`\$\$(External|Lambda)|-\$\$|\$r8\$lambda|\$Proxy\d`)
	platformPattern  = regexp.MustCompile(`^(android|androidx|java|javax|jdk|sun|kotlin|kotlinx|dalvik|libcore|com\.android\.internal|com\.google\.android\.material)\.`)
)

func readJava(crash *Crash, lines []string) {
	if strings.Contains(lines[0], "IN SYSTEM PROCESS") {
		crash.Process = "system_server"
	}
	// chain holds the frames of each exception, the root cause first. Suppressed exceptions are indented, and left out.
	var chain [][]string
	suppressed := false
	for _, line := range lines[1:] {
		trimmed := strings.TrimSpace(line)
		thrown, isCause := strings.CutPrefix(line, "Caused by: ")
		frame, isFrame := strings.CutPrefix(trimmed, "at ")
		switch process := processPattern.FindStringSubmatch(line); {
		case trimmed == "":
		case process != nil && chain == nil:
			crash.Process = process[1]
		case isCause || chain == nil:
			crash.Cause, crash.Message, _ = strings.Cut(thrown, ":")
			crash.Message = strings.TrimSpace(crash.Message)
			chain, suppressed = slices.Insert(chain, 0, nil), false
		case strings.HasPrefix(trimmed, "Suppressed: "):
			suppressed = true
		case isFrame && trimmed != line && !suppressed && !syntheticPattern.MatchString(frame):
			chain[0] = append(chain[0], frame)
		}
	}
	name, _, _ := strings.Cut(crash.Process, ":")
	crash.Frames = top(slices.Concat(chain...),
		func(frame string) bool { return strings.HasPrefix(frame, name+".") },
		func(frame string) bool { return !platformPattern.MatchString(frame) },
		anyFrame)
}

var (
	anrPattern = regexp.MustCompile(`^ANR in ([^\s,]+)(?: \((.*?)\))?`)
	// reasonPattern finds the words before a reason's details.
	reasonPattern    = regexp.MustCompile(`(?i)^(input dispatching timed out|broadcast of intent|executing service|contentprovider not responding|[^({:,]*)`)
	componentPattern = regexp.MustCompile(`(?:cmp=|executing service |u\d+ )([\w.]+/[\w.$]+)`)
)

func readANR(crash *Crash, lines []string) {
	if part := anrPattern.FindStringSubmatch(lines[0]); part != nil {
		crash.Process, crash.Component = part[1], part[2]
	}
	for _, line := range lines[1:] {
		if pid, found := strings.CutPrefix(line, "PID: "); found {
			crash.PID = number(strings.TrimSpace(pid))
		}
		if reason, found := strings.CutPrefix(line, "Reason: "); found {
			crash.Message = reason
			crash.Cause = strings.ToLower(strings.TrimSpace(dataPattern.ReplaceAllString(steady(reasonPattern.FindString(reason)), "…")))
			if part := componentPattern.FindStringSubmatch(reason); part != nil {
				crash.Component = cmp.Or(crash.Component, part[1])
			}
			return
		}
	}
}

var (
	detailPattern      = regexp.MustCompile(`^signal \d+ \((\w+)\)`)
	nativeFramePattern = regexp.MustCompile(`^#\d+ pc ([0-9a-f]+)\s+(\S+)(.*)$`)
	framePadPattern    = regexp.MustCompile(`\s*\((offset 0x|BuildId: )[0-9a-f]+\)`)
)

func readNative(crash *Crash, lines []string) {
	var frames []string
	own := map[string]bool{}
	for _, line := range lines {
		line = strings.TrimSpace(line)
		if part := signalPattern.FindStringSubmatch(line); part != nil {
			crash.Cause, crash.Process = part[1], part[2]
		} else if part := tombstonePattern.FindStringSubmatch(line); part != nil {
			crash.PID, crash.Process = number(part[1]), part[2]
		} else if part := detailPattern.FindStringSubmatch(line); part != nil {
			crash.Cause = part[1]
		} else if message, found := strings.CutPrefix(line, "Abort message: '"); found {
			crash.Message = strings.TrimSuffix(message, "'")
		} else if part := nativeFramePattern.FindStringSubmatch(line); part != nil {
			// The folder of an app's library is new with each installation.
			frame := part[2][strings.LastIndexAny(part[2], "/!")+1:]
			frame += cmp.Or(framePadPattern.ReplaceAllString(part[3], ""), " pc "+cmp.Or(strings.TrimLeft(part[1], "0"), "0"))
			frames, own[frame] = append(frames, frame), strings.HasPrefix(part[2], "/data/") && strings.HasSuffix(part[2], ".so")
		} else if len(frames) > 0 && !strings.HasPrefix(line, "NOTE:") {
			break // Other threads and allocations have backtraces too.
		}
	}
	crash.Frames = top(frames, func(frame string) bool { return own[frame] }, anyFrame)
}
