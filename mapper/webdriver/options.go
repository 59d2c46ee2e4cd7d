package webdriver

import (
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/browser"
	"github.com/guispec/guispec/mapper/internal/w3c"
)

// IsFirefox reports whether a browser's name or path is that of Firefox.
func IsFirefox(name string) bool {
	return strings.Contains(strings.ToLower(filepath.Base(name)), "firefox")
}

type fields = browser.Fields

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

// dialect is how much of the protocol a server takes in capabilities. Each is older than the one before.
type dialect int

const (
	withFilePrompts dialect = iota
	withBiDiPrompts
	beforeBiDi
)

// promptBehaviours leave every dialog to the spec.
var promptBehaviours = map[dialect]any{
	withFilePrompts: fields{"default": "ignore", "beforeUnload": "ignore", "file": "dismiss"},
	withBiDiPrompts: fields{"default": "ignore", "beforeUnload": "ignore"},
	beforeBiDi:      "ignore",
}

// capabilities returns what to ask for in the device's dialect.
func (d *Device) capabilities() w3c.Capabilities {
	options := d.Options
	own := fields{"pageLoadStrategy": "eager", "webSocketUrl": true}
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
	for _, part := range append(wanted.FirstMatch, wanted.AlwaysMatch) {
		delete(part, "unhandledPromptBehavior")
		if d.dialect == beforeBiDi {
			delete(part, "webSocketUrl")
		}
	}
	// A user's plain "ignore" would have the server accept a question before leaving a page.
	wanted.AlwaysMatch["unhandledPromptBehavior"] = promptBehaviours[d.dialect]
	return wanted
}

func (d *Device) browserOptions(vendor string) fields {
	arguments, settings := []any{}, fields{}
	if !d.Options.Headed {
		arguments = append(arguments, "--headless")
	}
	settings["prefs"] = d.preferences(vendor)
	if vendor != firefoxOptions {
		arguments = append(arguments, chromiumFlags...)
		if os.Geteuid() == 0 && d.server.IsLocal() {
			arguments = append(arguments, "--no-sandbox")
		}
	}
	if d.gecko != nil {
		settings["binary"] = d.gecko.firefox
	}
	for _, flag := range d.Options.Flags {
		arguments = append(arguments, flag)
	}
	settings["args"] = arguments
	return settings
}

// preferences returns a browser's. Without BiDi they also keep downloads out of the user's folder, and Firefox from a question that nothing could answer.
func (d *Device) preferences(vendor string) fields {
	const blockAllDownloads, namedFolder = 3, 2
	preferences := fields{}
	if vendor == firefoxOptions {
		maps.Copy(preferences, firefoxPreferences)
	}
	switch {
	case d.dialect != beforeBiDi:
	case vendor != firefoxOptions:
		preferences["download_restrictions"] = blockAllDownloads
	default:
		preferences["dom.disable_beforeunload"] = true
		if d.gecko != nil {
			preferences["browser.download.folderList"], preferences["browser.download.dir"] = namedFolder, d.gecko.profile
		}
	}
	return preferences
}

// checkCapabilities refuses those with which the device would misjudge an app.
func checkCapabilities(o mapper.Options) error {
	wanted := w3c.Wanted(nil, o.Capabilities)
	for _, part := range append(wanted.FirstMatch, wanted.AlwaysMatch) {
		if behaviour, given := part["unhandledPromptBehavior"]; given && behaviour != "ignore" {
			return &mapper.OptionError{Option: "capabilities", Reason: "unhandledPromptBehavior would answer dialogs in the spec's place; leave it out"}
		}
		if part["acceptInsecureCerts"] == false && o.Insecure {
			return &mapper.OptionError{Option: "insecure", Reason: "the capabilities set acceptInsecureCerts to false"}
		}
	}
	return nil
}
