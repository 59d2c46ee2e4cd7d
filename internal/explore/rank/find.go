package rank

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/guispec/guispec/internal/explore/reach"
)

// source is a file that may hold a run, and what came of reading it.
type source struct {
	path    string
	run     *run
	warning string
	err     error
}

// finder lists files. One that is met twice, by a link or under two of the paths, is one source.
type finder struct {
	sources []*source
	byPlace map[string]*source
}

func isLog(path string) bool {
	return slices.Contains([]string{".logcat", ".log", ".txt"}, strings.ToLower(filepath.Ext(path)))
}

func placeOf(path string) (string, error) {
	place, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", unreadable(path, err)
	}
	return filepath.Abs(place)
}

func unreadable(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot read %s: %w", path, err)
}

// find returns the sources at or under a path. It follows links, and enters no folder twice.
func (f *finder) find(path string, entered map[string]bool) ([]*source, error) {
	place, err := placeOf(path)
	if err != nil || entered[place] {
		return nil, err
	}
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		if f.byPlace[place] == nil {
			f.byPlace[place] = &source{path: path}
			f.sources = append(f.sources, f.byPlace[place])
		}
		return []*source{f.byPlace[place]}, nil
	}
	entered[place] = true
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	// A log beside a record is of the same run.
	hasRecord := slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == reach.FileName })
	var found []*source
	for _, entry := range entries {
		name, inner := entry.Name(), filepath.Join(path, entry.Name())
		info, err := os.Stat(inner)
		wanted := (name == reach.FileName || isLog(name) && !hasRecord) && (err != nil || info.Mode().IsRegular())
		if strings.HasPrefix(name, ".") || name == "node_modules" || !wanted && (err != nil || !info.IsDir()) {
			continue
		}
		more, err := f.find(inner, entered)
		if err != nil {
			return nil, err
		}
		found = append(found, more...)
	}
	return found, nil
}

func (r *Ranking) read(ctx context.Context, paths []string) error {
	files := finder{byPlace: map[string]*source{}}
	under := make([][]*source, len(paths))
	for index, path := range paths {
		var err error
		if under[index], err = files.find(path, map[string]bool{}); err != nil {
			return err
		}
	}
	r.readAll(ctx, files.sources)
	for _, source := range files.sources {
		if err := r.add(source); err != nil {
			return err
		}
	}
	for index, path := range paths {
		if !slices.ContainsFunc(under[index], func(source *source) bool { return source.run != nil }) {
			return fmt.Errorf("%s holds no run: no %s of guispec explore, and no logcat file", path, reach.FileName)
		}
	}
	if len(r.apps) == 0 {
		return errors.New("no folder of runs is named")
	}
	return nil
}

func (r *Ranking) readAll(ctx context.Context, sources []*source) {
	var lock sync.Mutex
	appOf := func(name string) *app {
		lock.Lock()
		defer lock.Unlock()
		if r.apps[name] == nil {
			r.apps[name] = &app{groups: map[groupKey]*group{}, runs: map[string][]*run{}}
		}
		return r.apps[name]
	}
	var readers sync.WaitGroup
	turns := make(chan struct{}, runtime.GOMAXPROCS(0))
	for _, source := range sources {
		turns <- struct{}{}
		readers.Go(func() {
			defer func() { <-turns }()
			source.err = ctx.Err()
			if source.err != nil {
				return
			}
			var record *reach.Record
			if record, source.err = source.read(); record != nil {
				appOf(record.App).take(source.run, record)
			}
		})
	}
	readers.Wait()
}

// read sets the source's run and returns its record, unless the file is some other text.
func (s *source) read() (*reach.Record, error) {
	if isLog(s.path) {
		return s.readLog()
	}
	record, err := reach.ReadFile(s.path)
	if err != nil {
		return nil, err
	}
	s.run = &run{
		path: s.path, app: record.App, strategy: record.Strategy, seed: strconv.FormatUint(record.Seed, 10),
		length: record.Length, events: record.Events, hits: record.Hits, seconds: record.Seconds, failure: record.Error,
	}
	return record, nil
}

func (r *Ranking) add(source *source) error {
	if source.warning != "" {
		r.warn("%s %s", source.path, source.warning)
	}
	added := source.run
	if source.err != nil || added == nil {
		return source.err
	} else if added.strategy == combined {
		return fmt.Errorf("%s: %q is the name of the merged runs; give the strategy another", added.path, combined)
	}
	runs := r.apps[added.app].runs
	index, taken := slices.BinarySearchFunc(runs[added.strategy], added, func(a, b *run) int {
		return cmp.Or(cmp.Compare(len(a.seed), len(b.seed)), cmp.Compare(a.seed, b.seed))
	})
	if taken {
		return fmt.Errorf("%s and %s are both %s on %s with seed %s; leave one out",
			runs[added.strategy][index].path, added.path, added.strategy, added.app, added.seed)
	}
	runs[added.strategy] = slices.Insert(runs[added.strategy], index, added)
	return nil
}
