package reports

import (
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/guispec/guispec/verifier"
)

var (
	//go:embed *.html
	templates embed.FS
	//go:embed report.css
	pageStyle string
)

// Style holds the colours and the rules that all of guispec's pages have in common.
//
//go:embed common.css
var Style string

var page = template.Must(template.New("report").Funcs(template.FuncMap{
	"serverLog": serverLog,
	"count":     Count, "grouped": grouped, "duration": duration, "history": history, "specName": specName, "totals": totals,
	"verdictOf": verdictOf, "untestedCount": untestedCount,
	"eventName": eventName, "headline": headline, "difference": difference, "picture": picture, "outline": outline,
	"groups": groups, "layout": layout, "exercised": exercised,
	"plots": plots, "timeline": drawTimeline, "tally": tally, "calibrationLines": calibrationLines,
	"reservations": reservations, "ignoredCount": ignoredCount, "blamed": blamed,
	"shownVerdict": shownVerdict, "crashesMet": crashesMet, "failedChecks": failedChecks, "unreachedCount": unreachedCount,
	"lanes": drawLanes, "disturbedTotal": disturbedTotal, "whyUndisturbed": whyUndisturbed,
	"reached": reached, "consequences": consequences, "acceptCommand": acceptCommand, "circumstances": circumstances,
	"figure": func(shot *verifier.Screenshot, build string) map[string]any {
		return map[string]any{"Shot": shot, "Build": build}
	},
	"share": share, "growth": drawGrowth, "hits": hits,
	"style": func() template.CSS { return template.CSS(Style + pageStyle) },
	"next":  func(index int) int { return index + 1 },
	"upper": func(verdict verifier.Verdict) string { return strings.ToUpper(string(verdict)) },
	"mark":  func(verdict verifier.Verdict) string { return marks[verdict] },
	"hasLibraries": func(all []verifier.Covered) bool {
		return slices.ContainsFunc(all, func(covered verifier.Covered) bool { return covered.AllReached+covered.AllTotal > 0 })
	},
	"tail": func(steps []verifier.Step) map[string]any {
		shown, skipped := lastSteps(steps, 10)
		return map[string]any{"Shown": shown, "Skipped": skipped}
	},
}).ParseFS(templates, "*.html"))

// HTML writes the report as one page that needs no other file and runs no script.
func HTML(output io.Writer, result *verifier.Result) error {
	for _, own := range slices.Concat([]section{{template: "opening"}}, sections, []section{{template: "closing"}}) {
		var view any = result
		if own.view != nil {
			view = own.view(result)
		}
		if err := page.ExecuteTemplate(output, own.template, view); err != nil {
			return err
		}
	}
	return nil
}

// headline is the verdict as a sentence, which also says how much is untested or ignored.
func headline(result *verifier.Result) string {
	if gaps := reservations(result); gaps != "" {
		return finding(result) + "; " + gaps
	}
	return finding(result)
}

func finding(result *verifier.Result) string {
	name := specName(result)
	switch {
	case result.Verdict == verifier.Error:
		return "The run could not be finished"
	case result.Comparison != nil && !failedStrictly(result):
		return comparisonHeadline(result)
	case result.Raw:
		return rawHeadline(result)
	case result.Verdict == verifier.Pass && result.Calibrations != nil:
		return "The properties of " + name + " are calibrated"
	case result.Verdict == verifier.Pass:
		return "The app conforms to " + name
	case failedStrictly(result):
		return "Parts of " + name + " are untested"
	case len(result.Failures) > 1:
		return fmt.Sprintf("The app departs from %s in %d ways", name, len(result.Failures))
	case result.Verdict == verifier.Flaky:
		return "The app sometimes departs from " + name
	}
	return "The app departs from " + name
}

func picture(shot *verifier.Screenshot) template.URL {
	kind := "image/png"
	if shot.Type == "image/jpeg" {
		kind = shot.Type
	}
	return template.URL("data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(shot.Data))
}

// outline places a box over the widget, in shares of the picture so that it scales with it.
func outline(shot *verifier.Screenshot) template.CSS {
	if len(shot.Widget) != 4 {
		return ""
	}
	share := func(index, whole int) float64 { return 100 * float64(shot.Widget[index]) / float64(whole) }
	return template.CSS(fmt.Sprintf("left:%.2f%%;top:%.2f%%;width:%.2f%%;height:%.2f%%",
		share(0, shot.Width), share(1, shot.Height), share(2, shot.Width), share(3, shot.Height)))
}

// exercised says how many of a file's countable lines were exercised.
func exercised(source verifier.Source) string {
	hit, all := 0, 0
	for _, line := range source.Lines {
		if line.Count != nil {
			all++
			hit += min(*line.Count, 1)
		}
	}
	return fmt.Sprintf("%s of %s exercised", grouped(hit), Count(all, "line"))
}
