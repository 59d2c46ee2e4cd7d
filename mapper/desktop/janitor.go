package desktop

import (
	"fmt"
	"io"
	"os"
	"os/exec"

	"github.com/guispec/guispec/internal/child"
)

// janitorScript waits for its input to end, which it does however guispec ends. With no line before that, the programs may still be ending.
const janitorScript = `read -r dismissed || sleep 1.5
chmod -R u+rwX "$1"
rm -rf "$1"`

// janitor owns a temporary folder, and clears it away even after guispec is killed.
type janitor struct {
	folder string
	shell  *exec.Cmd
	orders io.WriteCloser
}

func hireJanitor() (*janitor, error) {
	folder, err := os.MkdirTemp("", "guispec-desktop-")
	if err != nil {
		return nil, err
	}
	j := &janitor{folder: folder, shell: exec.Command("/bin/sh", "-c", janitorScript, "guispec-janitor", folder)}
	j.shell.Env = []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
	var group *child.Group
	if j.orders, err = j.shell.StdinPipe(); err == nil {
		group, err = child.Start(j.shell)
	}
	if err != nil {
		os.Remove(folder)
		return nil, err
	}
	group.Release()
	return j, nil
}

func (j *janitor) dismiss() error {
	fmt.Fprintln(j.orders)
	j.orders.Close()
	if err := j.shell.Wait(); err != nil {
		return fmt.Errorf("cannot remove %s: %w", j.folder, err)
	}
	return nil
}
