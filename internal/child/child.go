// Package child starts a program in a group of its own, which Ctrl-C does not reach, and ends it with all that it started.
package child

import (
	"os/exec"
	"sync"
)

// Group is a program and its descendants. Unless it is released, it ends when this program does, even if that is killed.
type Group struct {
	tie  tie
	once sync.Once
}

// Start starts the command, which the caller must Wait for. If the command has a context, the end of that kills the group.
func Start(command *exec.Cmd) (*Group, error) {
	group, started := &Group{}, make(chan struct{})
	defer close(started)
	if command.Cancel != nil {
		command.Cancel = func() error {
			<-started
			group.Kill()
			return nil
		}
	}
	if err := group.tie.start(command); err != nil {
		return nil, err
	}
	return group, nil
}

// Terminate asks the group to end, where the system has a way to. It must come before Kill and Release.
func (g *Group) Terminate() { g.tie.terminate() }

// Kill ends the group at once. After the first Kill or Release, neither does anything.
func (g *Group) Kill() { g.once.Do(g.tie.kill) }

// Release lets what is left of the group live on.
func (g *Group) Release() { g.once.Do(g.tie.release) }
