package chromium

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
	_ "time/tzdata" // A time zone is checked the same way on a machine with no zone files.

	"github.com/chromedp/chromedp/device"
	"golang.org/x/net/http/httpguts"
	"golang.org/x/text/language"

	"github.com/guispec/guispec/mapper/internal/web"
	"github.com/guispec/guispec/snapshot"
)

// Options says which browser to drive, and how it presents itself to the app.
type Options struct {
	// URL is the app's. With Attach it may be empty, and is then that of the page that is open.
	URL string
	// Browser is the program's name or path. If empty, one is looked for.
	Browser string
	// Flags are added to the browser's command line.
	Flags  []string
	Headed bool
	// Attach is the DevTools address of a running browser or Electron app, to use instead of starting one.
	Attach string
	// ClearStorage allows an attached program that can open no context to have the app's storage deleted at each start.
	ClearStorage bool

	// Device is phone, tablet or a model such as "Pixel 5". Width and Height override its size.
	Device        string
	Width, Height int
	Locale        string
	Timezone      string
	// Headers go to the app's origin and to Origins, and nowhere else.
	Headers http.Header
	Cookies []*http.Cookie
	// Insecure accepts a certificate that cannot be verified.
	Insecure bool
	// Origins, if any, are the only ones besides the app's that the browser may
	// reach. A * in one stands for any part of a host, or any port.
	Origins []string

	// Coverage has the code that runs counted, for Profile. With Listeners alone, a profile holds only those, and costs the page nothing.
	Coverage, Listeners bool
	// Startup bounds the loading of a page. Zero means ten seconds.
	Startup time.Duration
}

// Check reports the first option that cannot be used.
func (o Options) Check() error {
	if _, err := o.screen(); err != nil {
		return err
	}
	if _, err := language.Parse(o.Locale); o.Locale != "" && err != nil {
		return fmt.Errorf("%q is not a locale; write one such as de-DE", o.Locale)
	}
	if _, err := time.LoadLocation(o.Timezone); err != nil || o.Timezone == "Local" {
		return fmt.Errorf("%q is not a time zone; write one such as Europe/Berlin", o.Timezone)
	}
	for name, values := range o.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(strings.Join(values, "")) {
			return fmt.Errorf("the header %q has a character that HTTP does not allow", name)
		}
	}
	if _, err := web.ParseOrigins(o.URL, o.Origins); err != nil {
		return err
	}
	if address, err := url.Parse(attachURL(o.Attach)); o.Attach != "" && (err != nil || address.Port() == "" && address.Path == "") {
		return errors.New("the address to attach to must look like http://127.0.0.1:9222")
	}
	return nil
}

// Lists returns the test of whether an address is at one of Origins, or nil if there are none.
func (o Options) Lists() func(address string) bool {
	origins, err := web.ParseOrigins("", o.Origins)
	if err != nil || len(o.Origins) == 0 {
		return nil
	}
	return origins[1:].Hold
}

func (o Options) screen() (device.Info, error) {
	const largest = 10_000
	screen := device.Info{Width: 1280, Height: 800, Scale: 1}
	if o.Device != "" && o.Device != "desktop" {
		wanted := map[string]string{"phone": "Pixel 5", "tablet": "iPad"}[o.Device]
		var names []string
		for model := device.Reset + 1; model <= device.MotoG4landscape; model++ {
			names = append(names, model.String())
			if model.String() == wanted || strings.EqualFold(model.String(), o.Device) {
				screen = model.Device()
			}
		}
		if screen.Name == "" {
			hint := snapshot.DidYouMean(o.Device, append(names, "phone", "tablet", "desktop"))
			return screen, fmt.Errorf(`%q is not phone, tablet, desktop or a known model such as "Pixel 5"%s`, o.Device, hint)
		}
	}
	if o.Width != 0 || o.Height != 0 {
		screen.Width, screen.Height = int64(o.Width), int64(o.Height)
	}
	if min(screen.Width, screen.Height) < 1 || max(screen.Width, screen.Height) > largest {
		return screen, fmt.Errorf("each side of the viewport must be from 1 to %d pixels", largest)
	}
	return screen, nil
}
