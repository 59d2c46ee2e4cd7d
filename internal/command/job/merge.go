package job

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/guispec/guispec/internal/command/output"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/verifier"
)

// readResult loads a result.json, or the one in a folder. Any error is a *verifier.InputError.
func readResult(path string) (*verifier.Result, error) {
	if isFolder(path) {
		path = filepath.Join(path, "result.json")
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, verifier.Wrongf("%s: %w", path, errors.Unwrap(err))
	}
	var result verifier.Result
	err = json.Unmarshal(text, &result)
	if syntax, isSyntax := errors.AsType[*json.SyntaxError](err); isSyntax {
		return nil, verifier.Wrongf("%s:%d: this is not a result of guispec: %w", path, bytes.Count(text[:syntax.Offset], []byte("\n"))+1, err)
	}
	if result.Format > verifier.ResultFormat {
		return nil, verifier.Wrongf("%s: it has format %d, and this guispec reads up to format %d", path, result.Format, verifier.ResultFormat)
	}
	if err = cmp.Or(err, result.Check()); err != nil {
		return nil, verifier.Wrongf("%s: this is not a result of guispec: %w", path, err)
	}
	return &result, nil
}

// Merge writes one set of reports for the results in several folders, with their traces and a copy of each recorded failure.
func Merge(paths []string, out string) (Outcome, error) {
	var results []*verifier.Result
	for index, path := range paths {
		result, err := readResult(path)
		switch {
		case err != nil:
			return Outcome{}, err
		case slices.ContainsFunc(paths[:index], func(earlier string) bool { return output.IsSameFile(earlier, path) }):
			return Outcome{}, verifier.Wrongf("%s is named twice", path)
		case len(paths) > 1 && output.IsSameFile(folderOf(path), out):
			return Outcome{}, verifier.Wrongf("the merged report would replace the result in %s; choose another --out", out)
		}
		results = append(results, result)
	}
	missing, err := missingShards(paths, results)
	if err != nil {
		return Outcome{}, verifier.Wrong(err)
	}
	folder, err := gather(paths, results, out)
	if err != nil {
		return Outcome{}, err
	}
	for index, result := range results {
		for _, failure := range result.Failures {
			if err := folder.Import(failure, folderOf(paths[index]), result.Spec); err != nil {
				return Outcome{}, err
			}
		}
	}
	merged := verifier.Combine(results)
	if merged.Exploration != nil {
		merged.Exploration.LCOV = ""
		if _, err := os.Stat(folder.Path(output.CoverageName)); err == nil {
			merged.Exploration.LCOV = output.CoverageName
		}
	}
	if merged.Comparison != nil {
		merged.Comparison.Accept = "guispec diff --accept --out " + settings.Quote(out)
	}
	merged.Command = settings.Sparing(merged.Command, out)
	if missing != nil {
		merged.Verdict, merged.Error = verifier.Error, "there is no result of shard "+strings.Join(missing, ", nor of ")
	}
	return Publish(folder, merged, merged.Err())
}

// HoldsResult reports whether one of the results that the paths name is the folder's own.
func HoldsResult(folder string, paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool {
		return output.IsSameFile(path, folder) || output.IsSameFile(path, filepath.Join(folder, "result.json"))
	})
}

func folderOf(path string) string {
	if isFolder(path) {
		return path
	}
	return filepath.Dir(path)
}

// missingShards names the shards that are needed to make each run whole.
func missingShards(paths []string, results []*verifier.Result) (missing []string, err error) {
	for index, result := range results {
		if result.Shard.Count == 0 {
			continue
		}
		present, first := map[int]string{}, -1
		for other, peer := range results {
			if peer.Shard.Count == 0 || peer.Spec != result.Spec || !likeDevices(peer.Device, result.Device) {
				continue
			}
			if peer.Shard.Count != result.Shard.Count || peer.Seed != result.Seed || peer.Strategy != result.Strategy {
				return nil, fmt.Errorf("%s (shard %s, seed %d) and %s (shard %s, seed %d) are not parts of one run", paths[index], result.Shard, result.Seed, paths[other], peer.Shard, peer.Seed)
			}
			if earlier, twice := present[peer.Shard.Index]; twice {
				return nil, fmt.Errorf("%s and %s both hold shard %s", earlier, paths[other], peer.Shard)
			}
			present[peer.Shard.Index] = paths[other]
			if first < 0 {
				first = other
			}
		}
		for number := 1; first == index && number <= result.Shard.Count; number++ {
			if present[number] == "" {
				missing = append(missing, fmt.Sprintf("%d/%d", number, result.Shard.Count))
			}
		}
	}
	return missing, nil
}

// likeDevices overlooks versions, which may differ between CI machines. A run that did not start has no device.
func likeDevices(a, b string) bool {
	a, _, _ = strings.Cut(a, " ")
	b, _, _ = strings.Cut(b, " ")
	return a == b || a == "" || b == ""
}
