//go:build unix

package child

import (
	"bufio"
	"context"
	"io"
	"os/exec"
	"strings"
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

func TestAGroupEndsWithThisProgramUnlessItIsReleased(t *testing.T) {
	for want, leave := range map[string]func(*Group){
		// The system closes the lifeline when this program is killed.
		"":           func(group *Group) { group.tie.dismissGuard() },
		"survived\n": (*Group).Release,
	} {
		var said strings.Builder
		command := exec.Command("sh", "-c", "read -r word; echo $word")
		command.Stdout = &said
		input, _ := command.StdinPipe()
		group, err := Start(command)
		if err != nil {
			t.Fatal(err)
		}
		leave(group)
		_, _ = io.WriteString(input, "survived\n")
		if err := command.Wait(); said.String() != want {
			t.Errorf("it said %q (%v), want %q", &said, err, want)
		}
	}
}
