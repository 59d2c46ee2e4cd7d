//go:build unix

package child

import (
	"bufio"
	"context"
	"io"
	"os/exec"
	"testing"
)

func TestACancelledCommandTakesItsChildrenAlong(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	command := exec.CommandContext(ctx, "sh", "-c", "(echo started; sleep 30; echo survived) & wait")
	pipe, err := command.StdoutPipe()
	if err == nil {
		_, err = Start(command)
	}
	if err != nil {
		t.Fatal(err)
	}
	output := bufio.NewReader(pipe)
	if _, err := output.ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	cancel()
	if rest, _ := io.ReadAll(output); len(rest) > 0 || command.Wait() == nil {
		t.Errorf("the child went on to say %q", rest)
	}
}
