package android

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/w3c"
)

const (
	// driverTag is that of the driver's part on the phone, which logs every request and every reply.
	driverTag = "appium"
	// keptLines is how many lines the server keeps between two reads.
	keptLines = 10_000
	// logPace is how long the log is left unread while a string runs.
	logPace = 500 * time.Millisecond
	// silenceTime is how long a line may take to come from the phone.
	silenceTime = 5 * time.Second
)

// neededTags pass whatever filter the user adds.
var neededTags = []any{driverTag + ":V", "AndroidRuntime:V", "ActivityManager:V", "libc:V", "DEBUG:V", "Zygote:V"}

var logRoute = route{"se/log", "log"}

// Listen implements mapper.Logger.
func (d *Device) Listen() bool {
	d.listening = true
	return true
}

// Lines implements mapper.Logger. Each is a tag and a message, of any process but the driver's, whose lines repeat the screen and every typed key.
func (d *Device) Lines() []mapper.Line { return slices.Clip(d.log.lines) }

// takeLog takes in what was logged since the last call. It returns how many lines it understood.
func (d *Device) takeLog(ctx context.Context) (known int, err error) {
	var entries []struct{ Message string }
	err = d.callRoute(ctx, http.MethodPost, logRoute, fields{"type": "logcat"}, &entries)
	if _, refused := errors.AsType[*w3c.Error](err); refused && !errors.Is(err, mapper.ErrLost) {
		err = fmt.Errorf("logcat cannot be read, so crashes would go unseen (is appium:skipLogcatCapture set?): %w", err)
	}
	d.log.readAt = time.Now()
	d.log.hasGap = d.log.hasGap || len(entries) >= keptLines
	for _, entry := range entries {
		for _, line := range d.log.reader.Feed(entry.Message) {
			known++
			d.log.follow(line, d.options.App)
			if line.Tag == driverTag {
				d.takeNotice(line.Message)
			} else if d.listening {
				d.log.lines = append(d.log.lines, mapper.Line{At: time.Now().Round(0), Text: line.Tag + ": " + line.Message})
			}
		}
	}
	const tooManyToBeChance = 20
	if known == 0 && len(entries) >= tooManyToBeChance {
		return 0, errors.New("logcat's lines are in an unknown format, so crashes would go unseen: leave appium:logcatFormat out of the capabilities")
	}
	return known, err
}

func (d *Device) readLog(ctx context.Context) error {
	_, err := d.takeLog(ctx)
	return err
}

// keepUpWithLog reads the log if that is due.
func (d *Device) keepUpWithLog(ctx context.Context) error {
	if time.Since(d.log.readAt) < logPace {
		return nil
	}
	return d.readLog(ctx)
}

// proveLog reads the log, and makes sure that it still flows. The server answers for a
// dead logcat as for a quiet one, so the driver is given a request, which it logs.
func (d *Device) proveLog(ctx context.Context) error {
	if err := d.readLog(ctx); err != nil {
		return err
	}
	flows, err := poll(ctx, silenceTime, func() (bool, error) {
		if _, err := d.orientation(ctx); err != nil {
			return false, err
		}
		known, err := d.takeLog(ctx)
		return known > 0, err
	})
	if err != nil || flows {
		return err
	}
	// Only a new session starts logcat again.
	return d.note(fmt.Errorf("%w: logcat has fallen silent, so crashes would go unseen", mapper.ErrLost))
}

// restartLog forgets all that was logged until now.
func (d *Device) restartLog(ctx context.Context) error {
	err := d.proveLog(ctx)
	d.log = crashLog{readAt: d.log.readAt}
	return err
}
