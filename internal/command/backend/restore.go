package backend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// store is the file or the folder of one reset restore line.
type store struct {
	line spec.Reset
	path string
	// isOutside says that it is not in the scratch folder, and so outlives the run.
	isOutside bool
	// copies is the folder of its baselines.
	copies    string
	baselines map[verifier.Moment]*baseline
}

// Outside returns the whole path that a line restores if that is not in the scratch folder, and otherwise "".
// Such a path is whole as it is written, or starts with ./ or ../ and is then relative to the spec.
func Outside(line spec.Reset) string {
	path := filepath.ToSlash(line.Restore)
	if strings.HasPrefix(path, "./") || strings.HasPrefix(path, "../") {
		path, _ = filepath.Abs(filepath.Join(line.Folder, path)) // With no working folder, the spec could not have been read.
	}
	if !filepath.IsAbs(path) {
		return ""
	}
	return filepath.Clean(path)
}

func (b *Backend) planStores() error {
	for index, line := range b.plan.Resets {
		if line.Restart && len(b.servers) == 0 {
			return b.plan.Spec.Problem(line.Place, "there is no server to restart: this run starts none")
		}
		if line.Restore == "" {
			continue
		}
		own := &store{line: line, path: b.Fill(Outside(line)), copies: filepath.Join(b.folder, strconv.Itoa(index)), baselines: map[verifier.Moment]*baseline{}}
		own.isOutside = own.path != ""
		if !own.isOutside {
			own.path = filepath.Join(b.scratch(), b.Fill(strings.TrimPrefix(line.Restore, "{scratch}")))
		}
		if reason := b.refuses(own); reason != "" {
			return b.plan.Spec.Problem(line.Place, reason)
		}
		b.stores = append(b.stores, own)
	}
	return nil
}

// refuses says why restoring a path could lose more than a server's data, or could do nothing.
func (b *Backend) refuses(own *store) string {
	switch {
	case !own.isOutside && len(b.plan.Steps) == 0:
		return "this is looked for in the scratch folder, and no prepare or serve line runs to fill that; a path beside the spec starts with ./"
	case !own.isOutside && !holds(b.scratch(), own.path):
		return "this leads out of the scratch folder; a path beside the spec starts with ./"
	case !own.isOutside:
		return ""
	}
	working, _ := os.Getwd()
	home, _ := os.UserHomeDir()
	if slices.ContainsFunc([]string{own.line.Folder, working, home, b.folder}, func(precious string) bool { return holds(own.path, precious) }) || holdsCheckout(own.path) {
		return own.path + " holds more than a server's data, and restoring it would undo your own work there; name the data's own folder"
	}
	return ""
}

func holdsCheckout(root string) (found bool) {
	_ = filepath.WalkDir(resolved(root), func(path string, _ fs.DirEntry, _ error) error { // What cannot be read is not restored either.
		found = found || filepath.Base(path) == ".git"
		return nil
	})
	return found
}

// holds reports whether a path is a folder or lies in it, wherever links lead.
func holds(folder, path string) bool {
	relative, err := filepath.Rel(resolved(folder), resolved(path))
	return err == nil && filepath.IsLocal(relative)
}

func resolved(path string) string {
	path, _ = filepath.Abs(path) // Without a working folder it stays relative, and is then in no other.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	} else if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolved(parent), filepath.Base(path))
	}
	return path
}

// untouched is the moment before the run has done anything.
const untouched verifier.Moment = -1

// ErrUnrestored says that a path outside the scratch folder is not as the run found it.
var ErrUnrestored = errors.New("is not as it was before the run")

func (b *Backend) saveOutside() error {
	for _, own := range b.stores {
		if !own.isOutside {
			continue
		}
		if err := own.save(untouched, true); err != nil {
			return fmt.Errorf("the reset at %s cannot keep a copy: %w", own.line.Place, err)
		}
	}
	return nil
}

// restoreOutside goes through SQLite, which leaves a database whole if it is cut short.
func (b *Backend) restoreOutside() (all error) {
	for _, own := range b.stores {
		if saved := own.baselines[untouched]; saved != nil {
			if err := saved.restore(resolved(own.path), true); err != nil {
				all = errors.Join(all, fmt.Errorf("%s %w: %w; its copy is kept as %s", own.path, ErrUnrestored, err, saved.copy))
			}
		}
	}
	return all
}

// Save implements verifier.Backend.
func (b *Backend) Save(moment verifier.Moment) error {
	for _, own := range b.stores {
		if err := own.save(moment, moment == verifier.BeforeSetup && b.plan.Spec.SetupLength() > 0); errors.Is(err, os.ErrNotExist) {
			return b.plan.Spec.Problem(own.line.Place, own.absence(b.scratch()))
		} else if err != nil {
			return fmt.Errorf("the reset at %s cannot keep a copy: %w", own.line.Place, err)
		}
	}
	b.hasSaved[moment] = true
	b.whole, _ = survey(b.scratch()) // It serves only for a hint.
	return nil
}

func (s *store) absence(scratch string) string {
	if s.isOutside {
		return "there is no " + s.path + " to restore"
	}
	message := "the scratch folder has no " + s.line.Restore + " to restore"
	all, _ := survey(scratch) // What it could list is enough for a hint.
	names := all.names()
	for _, name := range names {
		if filepath.Base(name) == filepath.Base(s.path) {
			return message + "; did you mean " + filepath.ToSlash(name) + "?"
		}
	}
	return message + cmp.Or(snapshot.DidYouMean(s.line.Restore, names), `; give the server {scratch} for its data, and for a file that it makes later name its folder, or "." for all`)
}

func (s *store) save(moment verifier.Moment, mayBeAbsent bool) error {
	saved := &baseline{copy: filepath.Join(s.copies, strconv.Itoa(int(moment)))}
	if err := errors.Join(os.RemoveAll(saved.copy), os.MkdirAll(s.copies, 0o700)); err != nil {
		return err
	}
	var err error
	if _, absent := os.Stat(s.path); !errors.Is(absent, os.ErrNotExist) || !mayBeAbsent {
		saved.entries, err = capture(resolved(s.path), saved.copy)
	}
	if err == nil {
		s.baselines[moment] = saved
	}
	return err
}

func (s *store) restore(moment verifier.Moment, isLive bool) error {
	if err := s.baselines[moment].restore(resolved(s.path), isLive); err != nil {
		return fmt.Errorf("the reset at %s failed: %w", s.line.Place, err)
	}
	return nil
}

// incidentalPattern matches the paths of files that hold none of an app's data.
var incidentalPattern = regexp.MustCompile(`(?i)(?:^|[/.])(?:logs?|pids?|tmp|temp|cache|lock)(?:$|[/.])`)

// Unrestored implements verifier.Backend.
func (b *Backend) Unrestored() []string {
	now, _ := survey(b.scratch()) // It serves only for a hint.
	return slices.DeleteFunc(now.names(), func(name string) bool {
		return now[name] == b.whole[name] || now[name].mode.IsDir() || incidentalPattern.MatchString(filepath.ToSlash(name)) ||
			slices.ContainsFunc(b.stores, func(own *store) bool { return holds(own.path, filepath.Join(b.scratch(), name)) })
	})
}

// MustRestart implements verifier.Backend.
func (b *Backend) MustRestart(moment verifier.Moment) bool {
	return slices.ContainsFunc(b.servers, (*server).isDead) || b.isUsed && len(b.servers) > 0 && (slices.ContainsFunc(b.plan.Resets, func(line spec.Reset) bool { return line.Restart }) ||
		slices.ContainsFunc(b.stores, func(own *store) bool { return own.baselines[moment].wouldBeMissed(resolved(own.path)) }))
}

// Restore implements verifier.Backend.
func (b *Backend) Restore(ctx context.Context, moment verifier.Moment, restart bool) (areNew bool, err error) {
	if !b.hasSaved[moment] {
		areNew, b.isUsed = !b.isUsed, true
		if err := b.Save(moment); err != nil || !restart {
			return areNew, err
		}
	}
	if !restart || len(b.servers) == 0 {
		// A server may hold a database in a way that lets nobody else write to it.
		if err := b.restoreAll(moment, true); err == nil || len(b.servers) == 0 {
			return false, err
		}
	}
	b.stopServers()
	if err := b.restoreAll(moment, false); err != nil {
		return false, err
	}
	return true, b.Revive(ctx)
}

// Revive implements verifier.Backend.
func (b *Backend) Revive(ctx context.Context) error {
	for _, own := range b.servers {
		if !own.isDead() {
			continue
		}
		own.stop()
		if err := own.start(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (b *Backend) restoreAll(moment verifier.Moment, isLive bool) error {
	for _, own := range b.stores {
		if err := own.restore(moment, isLive); err != nil {
			return err
		}
	}
	return nil
}
