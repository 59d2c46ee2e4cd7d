package reach

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/guispec/guispec/internal/textfile"
)

// Write writes the record as its file holds it, in the current format.
func (r *Record) Write(output io.Writer) error {
	stored := *r
	stored.Format = Format
	stored.Groups = append([]*Group{}, r.Groups...)
	stored.Crashes = append([]Crash{}, r.Crashes...)
	encoder := json.NewEncoder(output)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(stored)
}

// ReadFile reads a record to look at. Its groups do not know what they hold for Has and Reach.
func ReadFile(path string) (*Record, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if data, err = textfile.Decode(path, data); err != nil {
		return nil, err
	}
	record, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return record, nil
}

func decode(data []byte) (*Record, error) {
	var record Record
	// The decoder goes on past a value of the wrong type, so a newer format is known whatever its shape.
	err := json.Unmarshal(data, &record)
	syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
	misfit, isMisfit := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case record.Format > Format:
		return nil, fmt.Errorf("the record has format %d, and this guispec reads up to format %d; use a newer guispec", record.Format, Format)
	case isSyntax:
		return nil, fmt.Errorf("the record is damaged at byte %d: %w", syntax.Offset, err)
	case record.Format < 1:
		return nil, errors.New("it is not a record of guispec explore: it has no format number")
	case isMisfit:
		return nil, fmt.Errorf("the record is damaged at byte %d: %s cannot be this %s", misfit.Offset, misfit.Field, misfit.Value)
	}
	if err = cmp.Or(err, record.check()); err != nil {
		return nil, fmt.Errorf("the record is damaged: %w", err)
	}
	return &record, nil
}

func (r *Record) check() error {
	switch {
	case r.App == "":
		return errors.New("it names no app")
	case r.Strategy == "":
		return errors.New("it names no strategy")
	case min(r.Length, r.Events, r.Hits) < 0 || r.Seconds < 0:
		return errors.New("its length, events, hits or seconds are negative")
	case r.Hits > r.Events:
		return fmt.Errorf("it has more hits (%d) than events (%d)", r.Hits, r.Events)
	}
	for index, group := range r.Groups {
		if err := group.check(); err != nil {
			return fmt.Errorf("group %d %w", index+1, err)
		}
	}
	for index, crash := range r.Crashes {
		if crash.Fingerprint == "" || crash.isNegative() {
			return fmt.Errorf("crash %d has no fingerprint, or a negative event or time", index+1)
		}
	}
	return nil
}

func (g *Group) check() error {
	switch {
	case g == nil:
		return errors.New("is null")
	case !slices.Contains(Measures(), g.Measure):
		return fmt.Errorf("has the unknown measure %q", g.Measure)
	case g.Total < 0:
		return errors.New("has a negative total")
	case slices.ContainsFunc(g.Gains, Gain.isNegative):
		return errors.New("has a negative event or time")
	}
	return nil
}

func (m Moment) isNegative() bool { return m.Event < 0 || m.Seconds < 0 }
