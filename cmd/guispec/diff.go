package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/reports"
	"github.com/guispec/guispec/verifier"
)

func diffCommand() *cobra.Command {
	flags, asked := settings.New(), job.Diff{}
	var typed []string
	var accept bool
	command := &cobra.Command{
		Use:   "diff OLD NEW [FILE|DIR...]",
		Short: "Drive two builds with the same strings, and show how a user could tell them apart",
		Long: `Drive two builds with the same strings, and show how a user could tell them apart.

OLD and NEW are apps as --app takes them, or specs that start one. OLD may also be a folder from --record.
The strings come from exploring, from a spec's actions, or from the .events files named.

Exit codes: 0 no difference; 1 a difference; 2 the call is wrong; 3 the run could not be finished.`,
		Example: "  guispec diff http://localhost:3000/ http://localhost:3001/ --time 1m\n  guispec diff --accept 2 3\n" +
			"  guispec diff dist --record last-release\n  guispec diff last-release dist",
		RunE: func(command *cobra.Command, arguments []string) (err error) {
			if accept && areNumbers(arguments) {
				return acceptDifferences(flags.Out, asked.AcceptedFile, arguments)
			}
			if asked.Record != "" && len(arguments) > 0 {
				arguments = slices.Insert(arguments, 0, "")
			}
			if err := checkDiffCall(asked, accept, arguments); err != nil {
				return err
			}
			asked.Old, asked.New = arguments[0], arguments[1]
			if len(arguments) > 2 || typed != nil {
				if asked.Strings, err = recordingsOf(command, arguments[2:], typed); err != nil && asked.Record != "" {
					return verifier.Wrongf("--record takes one build, and then only .events files: %w", err)
				} else if err != nil {
					return err
				}
			}
			if err = compareBuilds(command, asked, flags); accept && errors.Is(err, errDeparts) {
				fmt.Println()
				return acceptDifferences(flags.Out, asked.AcceptedFile, nil)
			}
			return err
		},
	}
	own := command.Flags()
	own.StringVar(&asked.SpecPath, "spec", "", "take the strings from this `spec`'s actions, and start each build as it says")
	own.BoolVar(&asked.Explores, "explore", false, "explore, though the spec has actions")
	own.StringArrayVar(&typed, "events", nil, "compare only these `events`; each use is one line of an .events file")
	own.BoolVar(&asked.Looks, "looks", true, "also compare boxes, styles and pixels")
	own.BoolVar(&accept, "accept", false, "accept the differences; with no builds, those of the last run, or those whose numbers follow")
	own.StringVar(&asked.AcceptedFile, "accepted", "", "the `file` of accepted changes (default "+job.AcceptedName+")")
	own.StringVar(&asked.Record, "record", "", "record the one build that is named in this `folder`, to be a later run's OLD")
	offer(command, flags, []string{"out", "strict"}, settings.SearchFlags, []string{"time", "keep-going"}, settings.SplitFlags, settings.ShrinkFlags, settings.DeviceFlags)
	own.Lookup("keep-going").Usage, own.Lookup("keep-going").DefValue = "go on after a difference", "true"
	viewport := own.Lookup("viewport")
	viewport.Usage, viewport.Value = viewport.Usage+"; several are set apart by commas", severalSizes{viewport.Value}
	return command
}

// severalSizes takes a list for a flag that takes one size. A single size may have a comma for its x.
type severalSizes struct{ pflag.Value }

func (s severalSizes) Set(text string) (err error) {
	if !strings.ContainsAny(text, "xX×") {
		return s.Value.Set(text)
	}
	for size := range strings.SplitSeq(text, ",") {
		err = cmp.Or(err, s.Value.Set(strings.TrimSpace(size)))
	}
	return err
}

func checkDiffCall(asked job.Diff, accept bool, arguments []string) error {
	switch isEvents := func(argument string) bool { return strings.HasSuffix(strings.ToLower(argument), ".events") }; {
	case asked.Record != "" && (len(arguments) < 2 || accept || len(arguments) > 2 && !holdsEvents(arguments[2])):
		return verifier.Wrongf("--record takes one build, and compares nothing: guispec diff APP --record FOLDER")
	case len(arguments) < 2 || isEvents(arguments[0]) || isEvents(arguments[1]) || arguments[1] == "" || arguments[0] == "" && asked.Record == "":
		return verifier.Wrongf("diff needs two builds: guispec diff OLD NEW")
	}
	if index := slices.IndexFunc(arguments[2:], func(argument string) bool { return !holdsEvents(argument) }); index >= 0 {
		return verifier.Wrongf("%s is no .events file or folder: diff takes two builds, and a spec with --spec", arguments[2+index])
	}
	return nil
}

func areNumbers(arguments []string) bool {
	return !slices.ContainsFunc(arguments, func(argument string) bool { return strings.Trim(argument, "0123456789,") != "" })
}

func compareBuilds(command *cobra.Command, asked job.Diff, flags *settings.Settings) error {
	loaded, work, err := job.PrepareDiff(asked, flags)
	if err != nil {
		return err
	}
	if strategy := loaded.StrategyName(); strategy != "" {
		fmt.Printf("%s: %s, seed %d\n\n", map[bool]string{false: "comparing", true: "recording"}[asked.Record != ""], strategy, loaded.Settings.Search.Seed)
	}
	return perform(command.Context(), loaded, work)
}

func acceptDifferences(out, file string, arguments []string) error {
	var numbers []int
	for _, written := range strings.FieldsFunc(strings.Join(arguments, ","), func(character rune) bool { return character == ',' }) {
		number, _ := strconv.Atoi(written) // One that is too large is none of the report's.
		numbers = append(numbers, number)
	}
	file, added, err := job.Accept(out, file, numbers)
	if err != nil {
		return err
	}
	for _, brief := range added {
		fmt.Println("accepted " + reports.Harmless(brief))
	}
	fmt.Printf("added %s to %s\n", reports.Count(len(added), "change"), reports.Harmless(file))
	return nil
}
