package logcat

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Line is one line of a log message.
type Line struct {
	// Time is zero in a format with none. It has the year 0 in a format with no year, and is in UTC in one with no zone.
	Time time.Time
	// TID is 0 in a format with no thread.
	PID, TID int
	// Level is one of V, D, I, W, E, F and A.
	Level        byte
	Tag, Message string
}

const (
	stampPart = `((?:\d{4}-)?\d\d-\d\d \d\d:\d\d:\d\d\.\d+(?: [+-]\d{4})?|\d+\.\d+)`
	levelPart = `([VDIWEFA])`
)

// Each format may have a user's name or number before the process's.
var (
	threadtimePattern = regexp.MustCompile(`^\s*` + stampPart + `\s+(?:\w+:\s*|\w+\s+)??(\d+)\s+(\d+) ` + levelPart + ` (.*?)\s*:(?: (.*))?$`)
	briefPattern      = regexp.MustCompile(`^\s*(?:` + stampPart + `:?\s+)?` + levelPart + `/(.*?)\s*\(\s*(?:\w+:\s*)?(\d+)\):(?: (.*))?$`)
	longPattern       = regexp.MustCompile(`^\[\s+` + stampPart + `\s+(?:\w+:\s*)??(\d+):\s*(0x[0-9a-f]+|\d+) ` + levelPart + `/(.*?)\s*\]$`)
)

// parse reads a line of any format. In the long one, a header stands above the lines of its message.
func (r *Reader) parse(text string) (Line, bool) {
	if part := longPattern.FindStringSubmatch(text); part != nil {
		r.header = &Line{Time: parseTime(part[1]), PID: number(part[2]), TID: number(part[3]), Level: part[4][0], Tag: part[5]}
		return Line{}, false
	}
	if strings.HasPrefix(text, "--------- ") || text == "" {
		return Line{}, false
	}
	if r.header != nil {
		line := *r.header
		line.Message = text
		return line, true
	}
	if part := threadtimePattern.FindStringSubmatch(text); part != nil {
		return Line{Time: parseTime(part[1]), PID: number(part[2]), TID: number(part[3]), Level: part[4][0], Tag: part[5], Message: part[6]}, true
	}
	if part := briefPattern.FindStringSubmatch(text); part != nil {
		return Line{Time: parseTime(part[1]), PID: number(part[4]), Level: part[2][0], Tag: part[3], Message: part[5]}, true
	}
	return Line{}, false
}

func number(text string) int {
	base := 10
	if digits, isHex := strings.CutPrefix(text, "0x"); isHex {
		text, base = digits, 16
	}
	value, _ := strconv.ParseInt(text, base, 32)
	return int(value)
}

func parseTime(stamp string) time.Time {
	if stamp == "" {
		return time.Time{}
	}
	if !strings.Contains(stamp, ":") {
		whole, fraction, _ := strings.Cut(stamp, ".")
		seconds, _ := strconv.ParseInt(whole, 10, 64)
		return time.Unix(seconds, int64(number((fraction + "000000000")[:9]))).UTC()
	}
	layout := "01-02 15:04:05"
	if stamp[2] != '-' {
		layout = "2006-" + layout
	}
	if strings.Count(stamp, " ") == 2 {
		layout += " -0700"
	}
	parsed, _ := time.Parse(layout, stamp)
	return parsed
}
