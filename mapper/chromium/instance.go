package chromium

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/chromedp/cdproto"
	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/browser"
)

// Browsers lets the devices that it opens share a process where they need the same command line.
// Each has contexts of its own, but the clipboard is common. The zero value is ready, for one goroutine at a time.
type Browsers struct{ running map[string]*instance }

// instance is a running browser. It ends with the last of its devices.
type instance struct {
	// mutex guards the connection, and the state of every device.
	mutex sync.Mutex
	root  endpoint
	// process is nil for a browser that was attached to.
	process *process
	version cdpbrowser.GetVersionResult
	devices []*Device
	// watch, if not nil, gets every event in the devices' place.
	watch func(browser.Message)
}

// Open starts a browser, or attaches to one. The app is not loaded until Start.
func Open(ctx context.Context, options mapper.Options) (*Device, error) {
	return new(Browsers).Open(ctx, options)
}

// Open is like the function of that name, but starts no browser where one that fits is running.
func (b *Browsers) Open(ctx context.Context, options mapper.Options) (*Device, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	key := fmt.Sprintf("%q %q %q", options.Attach, options.Browser, arguments(options, ""))
	shared := b.running[key]
	// An attached program may have only one window to give.
	if shared == nil || shared.process == nil || shared.hasEnded() {
		var err error
		if shared, err = connect(ctx, options); err != nil {
			return nil, err
		}
	}
	if b.running == nil {
		b.running = map[string]*instance{}
	}
	b.running[key] = shared
	return shared.open(ctx, options, "")
}

func (i *instance) hasEnded() bool {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	return len(i.devices) == 0
}

func connect(ctx context.Context, options mapper.Options) (i *instance, err error) {
	i = &instance{}
	var wire chromedp.Transport
	if options.Attach != "" {
		wire, err = dial(ctx, options.AttachURL())
	} else {
		i.process, wire, err = launch(options)
	}
	if err != nil {
		return nil, err
	}
	i.mutex.Lock()
	defer i.mutex.Unlock()
	i.root.Connection = browser.Connect(transport{wire}, &i.mutex, i.onEvent)
	if i.version, err = ask(ctx, i.root, cdpbrowser.GetVersion, cdp.Empty{}); err == nil {
		return i, nil
	}
	endErr := i.end()
	if i.process != nil && ctx.Err() == nil {
		err = fmt.Errorf("%s did not start: %s", i.process.command.Path, cmp.Or(i.process.output.LastLines(), "it ended without a word; is it a Chromium browser?"))
	}
	return nil, errors.Join(err, endErr)
}

// open adds a device. window, if not empty, is the target that it drives in place of contexts of its own.
func (i *instance) open(ctx context.Context, options mapper.Options, window string) (d *Device, err error) {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	d = &Device{instance: i, ownPage: window}
	if options.Attach != "" {
		options.App, err = d.adoptOpenPage(ctx, options)
	}
	d.begin(options)
	i.devices = append(i.devices, d)
	if err == nil && len(i.devices) == 1 {
		_, err = ask(ctx, i.root, target.SetAutoAttach, autoAttach("page", sharedWorker, serviceWorker))
	}
	if err != nil {
		return nil, errors.Join(err, i.remove(d))
	}
	d.anticipate()
	return d, nil
}

// remove ends a device's context, and with the last device the browser. An attached one keeps running, and drops the tabs that were opened in it.
func (i *instance) remove(d *Device) error {
	index := slices.Index(i.devices, d)
	if index < 0 {
		return nil
	}
	i.devices = slices.Delete(i.devices, index, index+1)
	if len(i.devices) == 0 {
		return i.end()
	}
	d.dropContexts()
	return nil
}

func (i *instance) end() (err error) {
	if i.process != nil {
		err = i.process.stop()
	}
	i.root.Close()
	return err
}

func (i *instance) at(session string) endpoint { return endpoint{i.root.Connection, session} }

// onEvent offers an event to every device, and lets go of a new target that none takes.
func (i *instance) onEvent(message browser.Message) {
	if i.watch != nil {
		i.watch(message)
		return
	}
	if message.Method != cdproto.EventTargetAttachedToTarget {
		for _, d := range i.devices {
			d.onEvent(message)
		}
		return
	}
	var e target.EventAttachedToTarget
	if json.Unmarshal(message.Body, &e) != nil || e.TargetInfo == nil {
		return
	}
	made := i.at(string(e.SessionID))
	taken := slices.ContainsFunc(i.devices, func(d *Device) bool { return d.attached(message.Session, made, e.TargetInfo) })
	send(made, runtime.RunIfWaitingForDebugger, cdp.Empty{})
	if !taken {
		send(i.at(message.Session), target.DetachFromTarget, target.DetachFromTargetParams{SessionID: e.SessionID})
	}
}
