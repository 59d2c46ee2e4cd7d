package verifier

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier/internal/normal"
	"github.com/guispec/guispec/verifier/trace"
)

// Calibration is what healthy runs measured for one zscore.
type Calibration struct {
	What      string  `json:"what"`
	Place     string  `json:"place"`
	Count     int     `json:"count"`
	Mean      float64 `json:"mean"`
	Deviation float64 `json:"standard_deviation"`
	// Threshold is what the spec compares the zscore with, or 0. FalseAlarms is the share of healthy intervals that would pass it, were the values normal.
	Threshold   float64 `json:"threshold,omitempty"`
	FalseAlarms float64 `json:"false_alarm_rate,omitempty"`
	// Farthest is the largest zscore among the values themselves.
	Farthest float64 `json:"largest_zscore"`
	// W and P are of the Shapiro-Wilk test. W is 0 if the values never varied.
	W float64 `json:"shapiro_wilk_w,omitempty"`
	P float64 `json:"shapiro_wilk_p"`

	values []float64
}

const (
	// fewestValues are needed for a deviation and a test, and enoughValues for them to be worth much.
	fewestValues, enoughValues = 3, 30
	significance               = 0.05
)

func (o *trafficObserver) calibrate(interval spec.Interval, judged spec.Judgement, meter trace.Meter) {
	if !o.plan.counted {
		return
	}
	o.v.coverage.exercise(interval.Property.Place)
	if meter.Net(interval.Start, interval.End, nil)[spec.Failed] > 0 {
		o.v.Warn(fmt.Sprintf("a request failed in an interval of the property %q, so the run may not be a healthy one to calibrate on", interval.Property.Title))
	}
	for _, gauge := range judged.Gauges {
		if gauge.Deviation == 0 || !isFinite(gauge.Value) {
			continue
		}
		// One define may serve several properties, whose intervals differ.
		what, place := o.v.masker.Text(gauge.What), gauge.Place.String()
		if gauge.Place.File != interval.Property.Place.File || gauge.Place.Line < interval.Property.Place.Line || len(o.plan.spec.Properties) > 1 {
			place = fmt.Sprintf("%s, for %q", place, o.v.masker.Text(interval.Property.Title))
		}
		index := slices.IndexFunc(o.v.result.Calibrations, func(known *Calibration) bool { return known.Place == place && known.What == what })
		if index < 0 {
			index, o.v.result.Calibrations = len(o.v.result.Calibrations), append(o.v.result.Calibrations, &Calibration{What: what, Place: place, Threshold: gauge.Threshold})
		}
		o.v.result.Calibrations[index].values = append(o.v.result.Calibrations[index].values, gauge.Value)
	}
}

// finishCalibration works out the figures. It is an error if there are none.
func (v *Verifier) finishCalibration() error {
	v.result.Calibrations = slices.DeleteFunc(v.result.Calibrations, func(c *Calibration) bool {
		c.Count = len(c.values)
		if c.Count < fewestValues {
			v.Warn(fmt.Sprintf("%s (%s) has only %d of the %d values that it takes to calibrate", c.What, c.Place, c.Count, fewestValues))
		}
		return c.Count < fewestValues
	})
	if len(v.result.Calibrations) == 0 {
		return &InputError{errors.New("there is nothing to calibrate: no zscore met three intervals; run more or longer strings")}
	}
	for _, c := range v.result.Calibrations {
		c.Mean = stat.Mean(c.values, nil)
		if slices.Min(c.values) == slices.Max(c.values) {
			c.Mean = c.values[0]
			continue
		}
		c.Deviation = stat.StdDev(c.values, nil)
		c.Farthest = math.Max(slices.Max(c.values)-c.Mean, c.Mean-slices.Min(c.values)) / c.Deviation
		if c.Threshold > 0 {
			c.FalseAlarms = normal.Beyond(c.Threshold, c.Count)
		}
		c.W, c.P = normal.ShapiroWilk(c.values[:min(c.Count, normal.MostValues)])
		if c.P < significance {
			v.Warn(fmt.Sprintf("%s (%s) is not normally distributed (Shapiro-Wilk W = %.3f, p = %.2g), so false alarms may be far more frequent than its rate says", c.What, c.Place, c.W, c.P))
		}
		if c.Count < enoughValues {
			v.Warn(fmt.Sprintf("%s (%s) has only %d values; calibrate on %d or more", c.What, c.Place, c.Count, enoughValues))
		}
	}
	return nil
}
