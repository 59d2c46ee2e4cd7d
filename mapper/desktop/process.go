package desktop

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

// serverPatience bounds the start of a server, on a machine that may be busy.
const serverPatience = 30 * time.Second

// process is a child with a process group of its own.
type process struct {
	command *exec.Cmd
	janitor *janitor
	// farewell is the signal that ends it.
	farewell syscall.Signal
	stderr   tail
	// ended is closed once command.ProcessState is set, and drained once stderr is complete.
	ended, drained chan struct{}
}

// janitorScript waits for its input to end, which it does however guispec ends. The last line names the process groups to end.
const janitorScript = `while read -r line; do groups=$line; done
for group in $groups; do kill -s TERM -- "-$group"; done
[ -z "$groups" ] || sleep 1
for group in $groups; do kill -s KILL -- "-$group"; done
chmod -R u+rwX "$1"
rm -rf "$1"`

// janitor owns a temporary folder and the device's processes, and clears them away even after guispec is killed.
type janitor struct {
	folder string
	shell  *exec.Cmd
	orders io.WriteCloser
	groups map[int]bool
}

func hireJanitor() (*janitor, error) {
	folder, err := os.MkdirTemp("", "guispec-desktop-")
	if err != nil {
		return nil, err
	}
	j := &janitor{folder: folder, shell: exec.Command("/bin/sh", "-c", janitorScript, "guispec-janitor", folder), groups: map[int]bool{}}
	j.shell.Env, j.shell.SysProcAttr = []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}, ownGroup(0)
	if j.orders, err = j.shell.StdinPipe(); err == nil {
		err = j.shell.Start()
	}
	if err != nil {
		os.Remove(folder)
		return nil, err
	}
	return j, nil
}

func (j *janitor) brief() {
	line := ""
	for group := range j.groups {
		line += " " + strconv.Itoa(group)
	}
	_, _ = io.WriteString(j.orders, line+"\n") // Without a janitor, the processes still end with their parent.
}

func (j *janitor) dismiss() error {
	j.orders.Close()
	if err := j.shell.Wait(); err != nil {
		return fmt.Errorf("cannot remove %s: %w", j.folder, err)
	}
	return nil
}

func (j *janitor) start(command *exec.Cmd, farewell syscall.Signal) (*process, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer writer.Close()
	p := &process{command: command, janitor: j, farewell: farewell, ended: make(chan struct{}), drained: make(chan struct{})}
	command.Stderr, command.SysProcAttr = writer, ownGroup(farewell)
	started := make(chan error)
	go func() {
		// The farewell is sent when the thread that started the child ends, so that thread must stay.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := command.Start()
		started <- err
		if err == nil {
			_ = command.Wait() // ProcessState says how it ended.
			close(p.ended)
		}
	}()
	if err := <-started; err != nil {
		reader.Close()
		return nil, err
	}
	go func() {
		defer close(p.drained)
		defer reader.Close()
		_, _ = io.Copy(&p.stderr, reader)
	}()
	j.groups[command.Process.Pid] = true
	j.brief()
	return p, nil
}

// serve starts a server that prints its address once it listens.
func (j *janitor) serve(ctx context.Context, command *exec.Cmd, farewell syscall.Signal) (*process, string, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, "", err
	}
	defer reader.Close()
	command.Stdout = writer
	server, err := j.start(command, farewell)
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
	if p == nil || !p.janitor.groups[p.command.Process.Pid] {
		return
	}
	group := p.command.Process.Pid
	signalGroup(group, p.farewell)
	select {
	case <-p.ended:
	case <-time.After(2 * time.Second):
		_ = p.command.Process.Kill()
	}
	signalGroup(group, syscall.SIGKILL)
	<-p.ended
	for started := time.Now(); groupLives(group) && time.Since(started) < time.Second; {
		time.Sleep(time.Millisecond)
	}
	delete(p.janitor.groups, group)
	p.janitor.brief()
}

// lastWords returns the end of what the process wrote to stderr.
func (p *process) lastWords() string {
	if p.hasEnded() {
		select {
		case <-p.drained:
		case <-time.After(200 * time.Millisecond): // A child of its own holds the pipe open.
		}
	}
	return p.stderr.lines()
}

// remark is lastWords as the end of a message.
func (p *process) remark() string {
	if words := p.lastWords(); words != "" {
		return "; it wrote:\n" + words
	}
	return ""
}

// tail keeps the end of a stream.
type tail struct {
	mutex sync.Mutex
	bytes []byte
}

func (t *tail) Write(data []byte) (int, error) {
	const most = 4 << 10
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.bytes = append(t.bytes, data...)
	t.bytes = t.bytes[max(len(t.bytes)-most, 0):]
	return len(data), nil
}

func (t *tail) lines() string {
	const most = 12
	t.mutex.Lock()
	defer t.mutex.Unlock()
	lines := strings.Split(strings.TrimSpace(strings.ToValidUTF8(string(t.bytes), "")), "\n")
	return strings.Join(lines[max(len(lines)-most, 0):], "\n")
}
