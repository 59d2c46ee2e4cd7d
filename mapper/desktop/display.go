package desktop

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"github.com/guispec/guispec/mapper"
)

// The library would print its own view of a connection that closes.
func init() { xgb.Logger.SetOutput(io.Discard) }

// display is an X server, and the connection to it.
type display struct {
	x *xgb.Conn
	// server is nil on a display that is shared with the user.
	server *process
	// variables lead a program to the display.
	variables []string
	root      xproto.Window
	area      image.Rectangle
	atoms     map[string]xproto.Atom
	keyboard  *keyboard

	// news has the answers to pings, and zero when a window has gone. lost is closed with the connection.
	news  chan uint32
	lost  chan struct{}
	pings uint32
}

var errDisplayLost = errors.New("the connection to the X display was lost")

func openDisplay(ctx context.Context, options mapper.Options, folder string) (*display, error) {
	d := &display{atoms: map[string]xproto.Atom{}, news: make(chan uint32, 64), lost: make(chan struct{})}
	xvfb, err := exec.LookPath("Xvfb")
	switch shared := os.Getenv("DISPLAY"); {
	case err == nil && !options.Headed:
		err = d.startServer(ctx, xvfb, options, folder)
	case !options.Headed:
		err = errors.New("the display server Xvfb was not found: install it (on Debian, the package xvfb), or give --headed to let guispec take over your own display")
	case shared != "":
		err = d.join(shared)
	default:
		err = errors.New("--headed needs an X display, and DISPLAY is not set: leave it out to use a private one")
	}
	if err == nil {
		err = d.prepare()
	}
	if err != nil {
		d.close()
		return nil, err
	}
	return d, nil
}

func (d *display) startServer(ctx context.Context, xvfb string, options mapper.Options, folder string) error {
	cookie := make([]byte, 16)
	rand.Read(cookie)
	// An authority file's entry is a family, here any, then an address, a display, a scheme and its data.
	entry := []byte{0xff, 0xff}
	for _, field := range []string{"", "", cookieScheme, string(cookie)} {
		entry = append(binary.BigEndian.AppendUint16(entry, uint16(len(field))), field...)
	}
	authority := filepath.Join(folder, "Xauthority")
	if err := os.WriteFile(authority, entry, 0o600); err != nil {
		return err
	}
	size := fmt.Sprintf("%dx%dx24", options.Viewport().X, options.Viewport().Y)
	// -r turns off the repeat of a key that a busy machine is slow to release, and -s 0 the screen saver.
	command := exec.Command(xvfb, "-displayfd", "1", "-auth", authority, "-nolisten", "tcp", "-screen", "0", size, "-dpi", "96", "-r", "-s", "0")
	server, number, err := serve(ctx, command)
	if err != nil {
		return err
	}
	// Without a graphics card, GTK 4 draws far faster by itself than through OpenGL.
	d.server, d.variables = server, []string{"DISPLAY=:" + number, "XAUTHORITY=" + authority, "GSK_RENDERER=cairo"}
	socket, err := net.Dial("unix", "@/tmp/.X11-unix/X"+number)
	if err == nil {
		d.x, err = xgb.NewConnNet(&authorized{Conn: socket, cookie: cookie})
	}
	if err != nil {
		return fmt.Errorf("cannot connect to Xvfb: %w", err)
	}
	return nil
}

const cookieScheme = "MIT-MAGIC-COOKIE-1"

// authorized puts a private server's cookie into the greeting. The library would look for one in guispec's own environment.
type authorized struct {
	net.Conn
	cookie []byte
}

func (a *authorized) Write(data []byte) (int, error) {
	if a.cookie == nil {
		return a.Conn.Write(data)
	}
	// The byte order and the version stay. Two lengths follow, then the scheme and the cookie, each padded to four bytes.
	greeting := append(data[:6:6], byte(len(cookieScheme)), 0, byte(len(a.cookie)), 0, 0, 0)
	greeting, a.cookie = append(append(greeting, cookieScheme+"\x00\x00"...), a.cookie...), nil
	_, err := a.Conn.Write(greeting)
	return len(data), err
}

func (d *display) join(name string) (err error) {
	if d.x, err = xgb.NewConnDisplay(name); err != nil {
		return fmt.Errorf("cannot open the display %s: %w; correct DISPLAY, or install Xvfb and leave out --headed", name, err)
	}
	if home, err := os.UserHomeDir(); err == nil {
		// The program gets another home, where it would not find this file.
		d.variables = []string{"XAUTHORITY=" + cmp.Or(os.Getenv("XAUTHORITY"), filepath.Join(home, ".Xauthority"))}
	}
	return nil
}

func (d *display) prepare() (err error) {
	go d.listen()
	screen := xproto.Setup(d.x).DefaultScreen(d.x)
	d.root, d.area = screen.Root, image.Rect(0, 0, int(screen.WidthInPixels), int(screen.HeightInPixels))
	if xtest.Init(d.x) != nil {
		return errors.New("the display lacks the XTEST extension, which gives input: install Xvfb and leave out --headed")
	}
	if err := d.claim(); err != nil {
		return err
	}
	xproto.ChangeWindowAttributes(d.x, d.root, xproto.CwEventMask, []uint32{xproto.EventMaskSubstructureNotify})
	d.keyboard, err = newKeyboard(d)
	return err
}

// claim takes a selection, which the server gives up when the connection ends. A display has one pointer and one keyboard.
func (d *display) claim() error {
	selection := d.atom("GUISPEC_INPUT")
	owner, err := xproto.NewWindowId(d.x)
	if err != nil {
		return err
	}
	xproto.CreateWindow(d.x, 0, owner, d.root, 0, 0, 1, 1, 0, xproto.WindowClassInputOnly, 0, 0, nil)
	xproto.GrabServer(d.x)
	defer xproto.UngrabServer(d.x)
	if earlier, err := xproto.GetSelectionOwner(d.x, selection).Reply(); err != nil || earlier == nil {
		return errDisplayLost
	} else if earlier.Owner != xproto.WindowNone {
		return errors.New("guispec is already driving a program on this display: for several at once, install Xvfb and leave out --headed")
	}
	xproto.SetSelectionOwner(d.x, owner, selection, xproto.TimeCurrentTime)
	return nil
}

func (d *display) listen() {
	defer close(d.lost)
	for {
		event, err := d.x.WaitForEvent()
		var news uint32
		switch event := event.(type) {
		case nil:
			if err == nil {
				return
			}
			continue // A request named a window that had just gone.
		case xproto.ClientMessageEvent:
			news = event.Data.Data32[1]
		case xproto.UnmapNotifyEvent, xproto.DestroyNotifyEvent:
		default:
			continue
		}
		select {
		case d.news <- news:
		default:
		}
	}
}

func (d *display) atom(name string) xproto.Atom {
	if d.atoms[name] == 0 {
		if reply, _ := xproto.InternAtom(d.x, false, uint16(len(name)), name).Reply(); reply != nil {
			d.atoms[name] = reply.Atom
		}
	}
	return d.atoms[name]
}

// sync returns once the server has carried out all requests.
func (d *display) sync() error {
	if reply, _ := xproto.GetInputFocus(d.x).Reply(); reply == nil {
		return errDisplayLost
	}
	return nil
}

func (d *display) close() {
	if d.keyboard != nil && d.server == nil {
		d.keyboard.restore()
	}
	// Xvfb removes its socket only if it is asked to end.
	if d.server != nil && d.server.command.Process.Signal(syscall.SIGTERM) == nil {
		select {
		case <-d.server.ended:
		case <-time.After(2 * time.Second):
		}
	}
	d.server.stop()
	if d.x != nil {
		d.x.Close()
	}
}
