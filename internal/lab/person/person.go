// Package person stands for a person at `guispec record`: a second DevTools client that gives the window real input.
package person

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"strings"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"
)

// Record runs a record command, does the script in its window, presses Enter at its terminal, and returns what it printed.
//
// Each line of the script is a verb and its operand: click, doubleclick or hover with a CSS selector, which " has TEXT" may follow;
// type with a text, which replaces the field's; press with Enter or Escape; accept, dismiss, reload or close.
func Record(ctx context.Context, command *exec.Cmd, script string) (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	address := listener.Addr().(*net.TCPAddr)
	listener.Close()
	var complaints bytes.Buffer
	command.Args, command.Stderr = append(command.Args, fmt.Sprintf("--browser-flags=--remote-debugging-port=%d", address.Port)), &complaints
	terminal, inputErr := command.StdinPipe()
	printed, outputErr := command.StdoutPipe()
	if err := cmp.Or(inputErr, outputErr, command.Start()); err != nil {
		return "", err
	}
	lines := bufio.NewReader(printed)
	if _, err = lines.ReadString('\n'); err == nil {
		err = Perform(ctx, address.String(), script)
	}
	_, _ = io.WriteString(terminal, "\n") // The command may have ended, and Wait says why.
	said, _ := io.ReadAll(lines)
	err = errors.Join(err, command.Wait())
	return string(said) + complaints.String(), err
}

type hand struct {
	ctx  context.Context
	wire chromedp.Transport
	sent int64
}

// Perform does such a script in the window of the browser that has DevTools at the address.
func Perform(ctx context.Context, address, script string) error {
	listed, err := http.Get("http://" + address + "/json/list")
	if err != nil {
		return err
	}
	defer listed.Body.Close()
	var tabs []struct{ Type, URL, WebSocketDebuggerURL string }
	h := &hand{ctx: ctx}
	err = json.NewDecoder(listed.Body).Decode(&tabs)
	for _, tab := range tabs {
		if tab.Type == "page" && strings.HasPrefix(tab.URL, "http") && h.wire == nil {
			h.wire, err = remote.DialContext(ctx, tab.WebSocketDebuggerURL)
		}
	}
	if err != nil || h.wire == nil {
		return fmt.Errorf("cannot reach the app's tab among %v: %w", tabs, err)
	}
	defer h.wire.Close()
	if _, err := h.ask("Page.enable", fields{}); err != nil {
		return err
	}
	for line := range strings.FieldsFuncSeq(script, func(character rune) bool { return character == '\n' || character == '\t' }) {
		const thought = 400 * time.Millisecond
		time.Sleep(thought)
		verb, operand, _ := strings.Cut(strings.TrimSpace(line), " ")
		if err := h.do(verb, operand); err != nil {
			return fmt.Errorf("%s %s: %w", verb, operand, err)
		}
	}
	return nil
}

type fields = map[string]any

// ask returns when the page has answered, or has opened a dialog.
func (h *hand) ask(method string, parameters fields) ([]byte, error) {
	h.sent++
	encoded, err := json.Marshal(parameters)
	if err == nil {
		err = h.wire.Write(h.ctx, &cdproto.Message{ID: h.sent, Method: cdproto.MethodType(method), Params: encoded})
	}
	for err == nil {
		var answer cdproto.Message
		if err = h.wire.Read(h.ctx, &answer); answer.ID == h.sent || answer.Method == cdproto.EventPageJavascriptDialogOpening {
			return answer.Result, err
		}
	}
	return nil, err
}

func (h *hand) do(verb, operand string) (err error) {
	send := func(method string, parameters fields) {
		if err == nil {
			_, err = h.ask(method, parameters)
		}
	}
	key := func(name, text string, code int, commands ...string) {
		send("Input.dispatchKeyEvent", fields{"type": "keyDown", "key": name, "text": text, "windowsVirtualKeyCode": code, "commands": append([]string{}, commands...)})
		send("Input.dispatchKeyEvent", fields{"type": "keyUp", "key": name, "windowsVirtualKeyCode": code})
	}
	switch verb {
	case "type":
		key("a", "", 0, "selectAll")
		for _, character := range operand {
			key(string(character), string(character), 0)
		}
	case "press":
		key(operand, map[string]string{"Enter": "\r"}[operand], map[string]int{"Enter": 13, "Escape": 27}[operand])
	case "accept", "dismiss":
		send("Page.handleJavaScriptDialog", fields{"accept": verb == "accept", "promptText": operand})
	case "reload":
		send("Page.reload", fields{})
	case "close":
		_, _ = h.ask("Page.close", fields{}) // The tab may go before it answers.
	default:
		var x, y float64
		x, y, err = h.find(operand)
		send("Input.dispatchMouseEvent", fields{"type": "mouseMoved", "x": x, "y": y})
		for count := range map[string]int{"click": 1, "doubleclick": 2}[verb] {
			for _, kind := range []string{"mousePressed", "mouseReleased"} {
				send("Input.dispatchMouseEvent", fields{"type": kind, "x": x, "y": y, "button": "left", "clickCount": count + 1})
			}
		}
	}
	return err
}

const findScript = `(([selector, text]) => {
	const found = [...document.querySelectorAll(selector)].find((element) => element.checkVisibility() && element.textContent.includes(text));
	if (!found || document.readyState !== "complete") return [];
	found.scrollIntoView({ block: "nearest" });
	const box = found.getBoundingClientRect();
	return [box.x + box.width / 2, box.y + box.height / 2];
})(%s)`

// find waits for an element, and returns its middle.
func (h *hand) find(described string) (x, y float64, err error) {
	const tries, glance = 300, 100 * time.Millisecond
	selector, text, _ := strings.Cut(described, " has ")
	operands, err := json.Marshal([]string{selector, text})
	for try := 0; err == nil && try < tries; try++ {
		var answer []byte
		var found struct{ Result struct{ Value []float64 } }
		answer, err = h.ask("Runtime.evaluate", fields{"expression": fmt.Sprintf(findScript, operands), "returnByValue": true})
		if json.Unmarshal(answer, &found) == nil && len(found.Result.Value) == 2 {
			return found.Result.Value[0], found.Result.Value[1], err
		}
		time.Sleep(glance)
	}
	return 0, 0, cmp.Or(err, errors.New("no such element shows"))
}
