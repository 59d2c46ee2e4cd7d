package desktop

import (
	"cmp"
	"context"
	"slices"
	"time"
)

// deathInBackground returns the crash of a process with widgets that has outlived its parent.
func (s *session) deathInBackground() error {
	for id, name := range s.offspring {
		if status, hasEnded, _ := collect(id); hasEnded {
			delete(s.offspring, id)
			s.offspringDeath = cmp.Or(s.offspringDeath, s.crashOf(name, status))
		}
	}
	if s.offspringDeath == nil {
		return nil
	}
	return s.offspringDeath
}

// awaitOffspring waits for the end of each process that is on its way out. One whose parent still runs is left to that.
func (s *session) awaitOffspring(ctx context.Context) error {
	for id, name := range s.offspring {
		if slices.Contains(s.processes(), id) && !isZombie(id) {
			continue
		}
		for started := time.Now(); s.offspring[id] != ""; {
			status, hasEnded, isOurs := collect(id)
			if hasEnded {
				s.offspringDeath = cmp.Or(s.offspringDeath, s.crashOf(name, status))
			}
			if hasEnded || !isOurs || time.Since(started) > s.timeout {
				delete(s.offspring, id)
			} else if err := s.pause(ctx, time.Millisecond, nil); err != nil {
				return err
			}
		}
	}
	return nil
}
