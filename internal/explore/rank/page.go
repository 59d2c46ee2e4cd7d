package rank

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/reports"
)

var (
	//go:embed rank.html
	pageSource string
	//go:embed rank.css
	pageStyle string
)

var page = template.Must(template.New("rank").Funcs(template.FuncMap{
	"style": func() template.CSS { return template.CSS(reports.Style + pageStyle) },
	"count": reports.Count,
}).Parse(pageSource))

// section shows all apps, or one.
type section struct {
	Name             string
	Overview         table
	Plots            []plot
	Measures, Others []table
}

func (r *Ranking) section(name string, apps []string) section {
	shown := section{Name: name, Overview: r.overview(apps), Measures: r.everyMeasure(apps)}
	for _, over := range []axis{overEvents, overTime} {
		if curves := r.curves(r.headline, over, apps); curves != nil {
			shown.Plots = append(shown.Plots, r.plot(curves, over))
		}
	}
	return shown
}

func (r *Ranking) writePage(output io.Writer) error {
	var apps []section
	for _, name := range r.Apps {
		shown := r.section(name, []string{name})
		shown.Others = append(r.pairs(name), r.crashTable(name)...)
		apps = append(apps, shown)
	}
	return page.Execute(output, map[string]any{
		"Measure": r.headline.title(), "Extent": r.extent(), "Warnings": r.Warnings, "Footnotes": r.footnotes(),
		"Overall": r.section("Overall", r.Apps), "ByCategory": r.byScope("category"), "ByApp": r.byScope("app"), "Apps": apps,
	})
}

// swatch returns the classes of a line's colour and dashes, which go by its name's place in the alphabet and not by its rank.
func (r *Ranking) swatch(line string) string {
	const colours = 8
	if line == combined {
		return "combined"
	}
	place := slices.Index(slices.Sorted(slices.Values(r.Strategies)), line)
	class := fmt.Sprint("colour-", place%colours)
	if !r.isRanked(line) {
		return class + " baseline"
	} else if place >= colours {
		return class + " again"
	}
	return class
}

// plot is an SVG picture of curves, worked out here so that the page needs no script.
type plot struct {
	Title, Axis    string
	Across, Upward []tick
	Lines          []plotLine
}

type tick struct {
	At   float64
	Text string
}

type plotLine struct{ Name, Class, Points string }

// The edges of a plot's area, which rank.html has too.
const plotLeft, plotRight, plotTop, plotBottom = 48, 570, 26, 246

func (r *Ranking) plot(curves []series, over axis) plot {
	const mostTicks = 6
	end, top := slices.Max(curves[0].points), 1.0
	for _, curve := range curves {
		top = max(top, slices.Max(curve.values))
	}
	rise := reports.RoundStep(top, mostTicks)
	top = math.Ceil(top/rise-1e-9) * rise
	x := func(point float64) float64 { return math.Round(10*(plotLeft+point/end*(plotRight-plotLeft))) / 10 }
	y := func(value float64) float64 { return math.Round(10*(plotBottom-value/top*(plotBottom-plotTop))) / 10 }

	drawn := plot{Title: r.headline.title(), Axis: "seconds since the first observation"}
	stride, unit := reports.RoundStep(max(end, 1e-6), mostTicks), "%"
	if over == overEvents {
		drawn.Axis, stride = "events", max(stride, 1)
	}
	if r.headline.Kind == Crashes {
		unit = ""
	}
	label := func(value float64) string { return strconv.FormatFloat(value, 'g', 9, 64) }
	for count := 0.0; count*stride <= end; count++ {
		drawn.Across = append(drawn.Across, tick{x(count * stride), label(count * stride)})
	}
	for count := 0.0; count*rise <= top; count++ {
		drawn.Upward = append(drawn.Upward, tick{y(count * rise), label(count*rise) + unit})
	}
	// The best is drawn last, on top.
	for _, curve := range slices.Backward(curves) {
		var points []string
		for index, point := range curve.points {
			points = append(points, fmt.Sprintf("%g,%g", x(point), y(curve.values[index])))
		}
		drawn.Lines = append(drawn.Lines, plotLine{curve.strategy, r.swatch(curve.strategy), strings.Join(points, " ")})
	}
	return drawn
}
