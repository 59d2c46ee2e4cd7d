package main

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/guispec/guispec/internal/lab"
	"github.com/guispec/guispec/verifier"
)

func only(rows []lab.Row, class string) []lab.Row {
	return slices.DeleteFunc(slices.Clone(rows), func(r lab.Row) bool { return r.Class != class })
}

func buildURL(base string) func(lab.Row) string {
	return func(build lab.Row) string { return base + "/examples/" + build.Name + "/" }
}

func (s *study) faulty(base string, builds []lab.Row) error {
	builds = only(builds, "fail")
	results, err := s.runAll(builds, buildURL(base))
	if err != nil {
		return err
	}
	fmt.Println("| Build | Strategy | Found | Events | Search, s | Witness | Longest shrunk | Shrink and confirm, s | Slowest, s |\n|---|---|---|---|---|---|---|---|---|")
	medians := map[string][]float64{}
	for _, build := range builds {
		for _, strategy := range strategies {
			var events, search, shrink []float64
			longest, slowest := 0, 0.0
			for _, result := range results[key{build.Name, strategy}] {
				events, search = append(events, float64(result.Steps)), append(search, result.Seconds)
				if len(result.Failures) > 0 {
					failure := result.Failures[0]
					shrink, longest, slowest = append(shrink, failure.ShrinkSeconds), max(longest, len(failure.Events)), max(slowest, failure.ShrinkSeconds)
				}
			}
			fmt.Printf("| %s | %s | %d of %d | %.0f | %.1f | %d | %d | %.1f | %.1f |\n",
				build.Name, strategy, len(shrink), s.seeds, lab.Median(events), lab.Median(search), build.Witness, longest, lab.Median(shrink), slowest)
			medians[strategy] = append(medians[strategy], lab.Median(shrink))
			if len(shrink) < s.seeds {
				s.falls = append(s.falls, fmt.Sprintf("%s missed the fault of %s", strategy, build.Name))
			}
		}
	}
	fmt.Println()
	for _, strategy := range strategies {
		fmt.Printf("With %s, the median over the builds of shrinking and confirming is %.1f s.\n", strategy, lab.Median(medians[strategy]))
	}
	fmt.Printf("The longest run took %.1f s from its start to its exit.\n\n", s.longest.Seconds())
	return nil
}

func (s *study) passing(base string, builds []lab.Row) error {
	const events, length = 5000, 50
	builds = only(builds, "pass")
	results, err := s.runAll(builds, buildURL(base), "--cases", strconv.Itoa(events/length/len(strategies)/s.seeds))
	if err != nil {
		return err
	}
	fmt.Println("| Build | Events | Failures | Warnings |\n|---|---|---|---|")
	for _, build := range builds {
		steps, failures, warnings := 0, 0, 0
		for _, strategy := range strategies {
			for _, result := range results[key{build.Name, strategy}] {
				steps, failures, warnings = steps+result.Steps, failures+len(result.Failures), warnings+len(result.Warnings)
			}
		}
		fmt.Printf("| %s | %d | %d | %d |\n", build.Name, steps, failures, warnings)
		if failures > 0 {
			s.falls = append(s.falls, "there was an alarm on "+build.Name)
		}
	}
	fmt.Println()
	return nil
}

// deep counts only events, so it neither shrinks nor waits long, and draws little. A run that misses counts as its limit.
func (s *study) deep() error {
	const cases, length = 40, 50
	faults, err := lab.ReadTable("examples/todo/faults.tsv")
	if err != nil {
		return err
	}
	url := func(fault lab.Row) string { return "examples/todo/index.html?fault=" + fault.Name }
	results, err := s.runAll(faults, url, "--cases", strconv.Itoa(cases), "--no-shrink", "--timeout", "200ms", "--viewport", "600x400")
	if err != nil {
		return err
	}
	median := func(runs []*verifier.Result) (float64, string) {
		var events []float64
		missed := 0
		for _, result := range runs {
			events = append(events, float64(result.Steps))
			if len(result.Failures) == 0 {
				missed++
			}
		}
		text := fmt.Sprintf("%.0f", lab.Median(events))
		if missed > 0 {
			text += fmt.Sprintf(" (%d missed)", missed)
		}
		return lab.Median(events), text
	}
	fmt.Printf("| Fault | Set | Witness | random | guided | guided / random |\n|---|---|---|---|---|---|\n")
	for _, set := range []string{"tuned", "later"} {
		var shares []float64
		for _, fault := range only(faults, set) {
			random, randomText := median(results[key{fault.Name, "random"}])
			guided, guidedText := median(results[key{fault.Name, "guided"}])
			shares = append(shares, guided/random)
			fmt.Printf("| %s | %s | %d | %s | %s | %.2f |\n", fault.Name, set, fault.Witness, randomText, guidedText, guided/random)
		}
		fmt.Printf("| **Median** | %s | | | | **%.2f** |\n", set, lab.Median(shares))
	}
	fmt.Printf("\nA run that misses counts as %d events.\n", cases*length)
	return nil
}
