package webdriver

import (
	"fmt"
	"image"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper/internal/w3c"
)

// Options says which browser to drive, and how it presents itself to the app.
type Options struct {
	// URL is the app's.
	URL string
	// Server is the URL of a WebDriver server or a Selenium Grid. If it is empty, geckodriver and Firefox are started.
	Server string
	// Capabilities are laid over the device's own: plain ones, or alwaysMatch and firstMatch.
	Capabilities map[string]any
	// Browser is the browserName to ask a Server for, or else the name or path of Firefox.
	Browser string
	// Flags are added to the browser's command line.
	Flags  []string
	Headed bool

	// Width and Height are the viewport's. Zero means 1280 by 800.
	Width, Height int
	Locale        string
	Timezone      string
	// Headers go to the app's origin and to Origins, and nowhere else.
	Headers http.Header
	Cookies []*http.Cookie
	// Insecure accepts a certificate that cannot be verified.
	Insecure bool
	// Origins, if any, are the only ones besides the app's that the browser may reach.
	Origins []string

	// Startup bounds the loading of a page. Zero means ten seconds.
	Startup time.Duration
}

// OptionError says that an option is wrong, or that the server cannot honour it.
type OptionError struct {
	// Option is the name of the flag.
	Option string
	Reason string
}

func (e *OptionError) Error() string {
	return fmt.Sprintf("--%s cannot be used: %s", e.Option, e.Reason)
}

// IsFirefox reports whether a browser's name or path is that of Firefox.
func IsFirefox(browser string) bool {
	return strings.Contains(strings.ToLower(filepath.Base(browser)), "firefox")
}

func (o Options) viewport() image.Point {
	if o.Width == 0 && o.Height == 0 {
		return image.Pt(1280, 800)
	}
	return image.Pt(o.Width, o.Height)
}

// fields is a JSON object.
type fields = map[string]any

const firefoxOptions = "moz:firefoxOptions"

// vendorOptions names the capability that holds a browser's command line.
var vendorOptions = map[string]string{
	"firefox": firefoxOptions, "chrome": "goog:chromeOptions", "chrome-headless-shell": "goog:chromeOptions",
	"microsoftedge": "ms:edgeOptions", "msedge": "ms:edgeOptions",
}

// browserNames are the protocol's names for browsers that go by others too.
var browserNames = map[string]string{"chromium": "chrome", "google-chrome": "chrome", "edge": "MicrosoftEdge", "firefox-esr": "firefox"}

var chromiumFlags = []any{
	"--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-dev-shm-usage",
	"--disable-back-forward-cache", "--disable-smooth-scrolling", "--disable-features=DeferRendererTasksAfterInput,PaintHolding",
}

// capabilities returns what to ask for. A classic session asks for nothing that BiDi brought into the protocol.
func (d *Device) capabilities(classic bool) w3c.Capabilities {
	options := d.options
	own := fields{"pageLoadStrategy": "eager", "unhandledPromptBehavior": "ignore"}
	if !classic {
		own["webSocketUrl"], own["unhandledPromptBehavior"] = true, fields{"default": "ignore", "beforeUnload": "ignore", "file": "dismiss"}
	}
	if options.Insecure {
		own["acceptInsecureCerts"] = true
	}
	if name := browserNames[options.Browser]; d.gecko != nil {
		own["browserName"] = "firefox"
	} else if name != "" {
		own["browserName"] = name
	} else if options.Browser != "" {
		own["browserName"] = options.Browser
	}
	// Without a name any browser may answer, and each driver passes over the others' options.
	name, _ := w3c.Wanted(own, options.Capabilities).AlwaysMatch["browserName"].(string)
	for _, vendor := range vendorOptions {
		if name == "" || vendorOptions[strings.ToLower(name)] == vendor {
			own[vendor] = d.browserOptions(vendor)
		}
	}
	wanted := w3c.Wanted(own, options.Capabilities)
	if classic {
		delete(wanted.AlwaysMatch, "webSocketUrl")
	}
	return wanted
}

func (d *Device) browserOptions(vendor string) fields {
	arguments, settings := []any{}, fields{}
	if !d.options.Headed {
		arguments = append(arguments, "--headless")
	}
	if vendor == firefoxOptions {
		settings["prefs"] = firefoxPreferences
	} else if arguments = append(arguments, chromiumFlags...); os.Geteuid() == 0 && d.server.IsLocal() {
		arguments = append(arguments, "--no-sandbox")
	}
	if d.gecko != nil {
		settings["binary"] = d.gecko.firefox
	}
	for _, flag := range d.options.Flags {
		arguments = append(arguments, flag)
	}
	settings["args"] = arguments
	return settings
}

// checkCapabilities refuses those with which the device would misjudge an app.
func (o Options) checkCapabilities() error {
	wanted := w3c.Wanted(nil, o.Capabilities)
	for _, part := range append(wanted.FirstMatch, wanted.AlwaysMatch) {
		if behaviour, given := part["unhandledPromptBehavior"]; given && behaviour != "ignore" {
			return &OptionError{"capabilities", "unhandledPromptBehavior would answer dialogs in the spec's place; leave it out"}
		}
		if part["acceptInsecureCerts"] == false && o.Insecure {
			return &OptionError{"insecure", "the capabilities set acceptInsecureCerts to false"}
		}
	}
	return nil
}
