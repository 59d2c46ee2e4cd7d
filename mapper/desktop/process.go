package desktop

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/guispec/guispec/internal/child"
)

// serverPatience bounds the start of a server, on a machine that may be busy.
const serverPatience = 30 * time.Second

// process is a child with all that it starts.
type process struct {
	command *exec.Cmd
	// group is nil once the process is stopped.
	group  *child.Group
	stderr child.Tail
	// ended is closed once command.ProcessState is set, and drained once stderr is complete.
	ended, drained chan struct{}
}

func startProcess(command *exec.Cmd) (*process, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer writer.Close()
	p := &process{command: command, ended: make(chan struct{}), drained: make(chan struct{})}
	command.Stderr = writer
	if p.group, err = child.Start(command); err != nil {
		reader.Close()
		return nil, err
	}
	go func() {
		_ = command.Wait() // ProcessState says how it ended.
		close(p.ended)
	}()
	go func() {
		defer close(p.drained)
		defer reader.Close()
		_, _ = io.Copy(&p.stderr, reader)
	}()
	return p, nil
}

// serve starts a server that prints its address once it listens.
func serve(ctx context.Context, command *exec.Cmd) (*process, string, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, "", err
	}
	defer reader.Close()
	command.Stdout = writer
	server, err := startProcess(command)
	writer.Close()
	if err != nil {
		return nil, "", err
	}
	_ = reader.SetReadDeadline(time.Now().Add(serverPatience))
	defer context.AfterFunc(ctx, func() { reader.Close() })()
	address, err := bufio.NewReader(reader).ReadString('\n')
	if err == nil {
		return server, strings.TrimSpace(address), nil
	}
	server.stop()
	if ctx.Err() != nil {
		return nil, "", context.Cause(ctx)
	}
	return nil, "", fmt.Errorf("%s did not start%s", server.name(), server.remark())
}

func (p *process) name() string { return filepath.Base(p.command.Path) }

func (p *process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// stop ends the process and its group. It may be called on nil, and more than once.
func (p *process) stop() {
	if p == nil || p.group == nil {
		return
	}
	p.group.Kill()
	p.group = nil
	<-p.ended
	for started := time.Now(); groupLives(p.command.Process.Pid) && time.Since(started) < time.Second; {
		time.Sleep(time.Millisecond)
	}
}

// lastWords returns the end of what the process wrote to stderr.
func (p *process) lastWords() string {
	if p.hasEnded() {
		select {
		case <-p.drained:
		case <-time.After(200 * time.Millisecond): // A child of its own holds the pipe open.
		}
	}
	return strings.Join(p.stderr.Lines(12), "\n")
}

// remark is lastWords as the end of a message.
func (p *process) remark() string {
	if words := p.lastWords(); words != "" {
		return "; it wrote:\n" + words
	}
	return ""
}
