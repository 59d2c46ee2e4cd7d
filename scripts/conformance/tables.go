package main

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/guispec/guispec/internal/lab"
	"github.com/guispec/guispec/verifier"
)

func only(rows []row, class string) []row {
	return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.class != class })
}

func buildURL(base string) func(row) string {
	return func(build row) string { return base + "/examples/" + build.name + "/" }
}

func (s *study) faulty(base string, builds []row) error {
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
			for _, result := range results[key{build.name, strategy}] {
				events, search = append(events, float64(result.Steps)), append(search, result.Seconds)
				if len(result.Failures) > 0 {
					failure := result.Failures[0]
					shrink, longest, slowest = append(shrink, failure.ShrinkSeconds), max(longest, len(failure.Events)), max(slowest, failure.ShrinkSeconds)
				}
			}
			fmt.Printf("| %s | %s | %d of %d | %.0f | %.1f | %d | %d | %.1f | %.1f |\n",
				build.name, strategy, len(shrink), s.seeds, lab.Median(events), lab.Median(search), build.witness, longest, lab.Median(shrink), slowest)
			medians[strategy] = append(medians[strategy], lab.Median(shrink))
			if len(shrink) < s.seeds {
				s.falls = append(s.falls, fmt.Sprintf("%s missed the fault of %s", strategy, build.name))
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

func (s *study) passing(base string, builds []row) error {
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
			for _, result := range results[key{build.name, strategy}] {
				steps, failures, warnings = steps+result.Steps, failures+len(result.Failures), warnings+len(result.Warnings)
			}
		}
		fmt.Printf("| %s | %d | %d | %d |\n", build.name, steps, failures, warnings)
		if failures > 0 {
			s.falls = append(s.falls, "there was an alarm on "+build.name)
		}
	}
	fmt.Println()
	return nil
}

// deep counts only events, so it neither shrinks nor waits long, and draws little. A run that misses counts as its limit.
func (s *study) deep() error {
	const cases, length = 40, 50
	faults, err := readTable("examples/todo/faults.tsv")
	if err != nil {
		return err
	}
	url := func(fault row) string { return "examples/todo/index.html?fault=" + fault.name }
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
			random, randomText := median(results[key{fault.name, "random"}])
			guided, guidedText := median(results[key{fault.name, "guided"}])
			shares = append(shares, guided/random)
			fmt.Printf("| %s | %s | %d | %s | %s | %.2f |\n", fault.name, set, fault.witness, randomText, guidedText, guided/random)
		}
		fmt.Printf("| **Median** | %s | | | | **%.2f** |\n", set, lab.Median(shares))
	}
	fmt.Printf("\nA run that misses counts as %d events.\n", cases*length)
	return nil
}
