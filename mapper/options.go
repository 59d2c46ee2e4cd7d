package mapper

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"net/http"
	"net/url"
	"strings"
	"time"
	_ "time/tzdata" // A time zone is checked the same way on a machine with no zone files.

	"github.com/chromedp/chromedp/device"
	"golang.org/x/net/http/httpguts"
	"golang.org/x/text/language"

	"github.com/guispec/guispec/snapshot"
)

// Options say which app a device drives, and how the device presents itself to it.
type Options struct {
	// App is a page's URL, a program's command or an Android package. With Attach it may be empty, and is then the page that is open.
	App string
	// Folder is where a program runs, and so where a relative path starts.
	Folder string

	// Browser is a program's name or path, or the browserName to ask a Server for. If it is empty, one is looked for.
	Browser string
	// Flags are added to the browser's command line.
	Flags  []string
	Headed bool
	// Attach is the DevTools address of a running browser or Electron app, to use instead of starting one.
	Attach string
	// ClearStorage allows an attached program that can open no context to have the app's storage deleted at each start.
	ClearStorage bool
	// Server is the URL of a WebDriver server, a Selenium Grid or an Appium server.
	Server string
	// Capabilities are laid over the device's own: plain ones, or alwaysMatch and firstMatch. They come from CapabilitiesFile.
	Capabilities     map[string]any
	CapabilitiesFile string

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
	// Startup bounds the wait for a page to load or a window to show. Zero means DefaultStartup.
	Startup time.Duration
}

// DefaultStartup is how long an app may take to start, unless the user says otherwise.
const DefaultStartup = 10 * time.Second

// OptionError says that an option is wrong, or that the device cannot honour it.
type OptionError struct {
	// Option is the name of the flag.
	Option string
	Reason string
}

func (e *OptionError) Error() string {
	return fmt.Sprintf("--%s cannot be used: %s", e.Option, e.Reason)
}

// Check reports the first option that no device could use.
func (o Options) Check() error {
	if _, err := o.Screen(); err != nil {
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
	if _, err := ParseOrigins("", o.Origins); err != nil {
		return err
	}
	if address, err := url.Parse(o.AttachURL()); o.Attach != "" && (err != nil || address.Port() == "" && address.Path == "") {
		return errors.New("the address to attach to must look like http://127.0.0.1:9222")
	}
	return nil
}

// AttachURL completes an Attach that is a bare port, or a host and port.
func (o Options) AttachURL() string {
	address := o.Attach
	if strings.Trim(address, "0123456789") == "" {
		address = "127.0.0.1:" + address
	}
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	return address
}

// Lists returns the test of whether an address is at one of Origins, or nil if there are none.
func (o Options) Lists() func(address string) bool {
	origins, err := ParseOrigins("", o.Origins)
	if err != nil || len(o.Origins) == 0 {
		return nil
	}
	return origins[1:].Hold
}

// Viewport returns the size of the page or the screen, where no Device is acted.
func (o Options) Viewport() image.Point {
	return image.Pt(cmp.Or(o.Width, 1280), cmp.Or(o.Height, 800))
}

// Screen returns what a browser acts as: Device, at the size that was asked for.
func (o Options) Screen() (device.Info, error) {
	const largest = 10_000
	screen := device.Info{Width: int64(o.Viewport().X), Height: int64(o.Viewport().Y), Scale: 1}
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
