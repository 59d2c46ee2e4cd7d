package mapper

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // A time zone is checked the same way on a machine with no zone files.

	"golang.org/x/net/http/httpguts"
	"golang.org/x/text/language"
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
	// StorageState is the path of a file of cookies and storage, which each start begins with.
	StorageState string
	// Insecure accepts a certificate that cannot be verified.
	Insecure bool
	// Origins, if any, are the only ones besides the app's that the browser may
	// reach. A * in one stands for any part of a host, or any port.
	Origins []string

	// Coverage has the code that runs counted, for Profile. With Listeners alone, a profile holds only those, and costs the page nothing.
	Coverage, Listeners bool
	// Looks has a browser give each node its Look.
	Looks bool
	// Witnessed has a Witness listen to the person at its window, who also gets the machine's clipboard.
	Witnessed bool
	Needs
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

// Option is one of Options as a user gives it: by a flag, or by a spec's option line of the same name.
type Option struct {
	// Help is the flag's. Its word in backquotes stands for the value.
	Name, Help string
	Kind       OptionKind
	// Default is how the help shows the value that a zero Field stands for.
	Default string
	// Separator joins a key of a Record to its value, and Example is such a record.
	Separator, Example string
	// Field returns a pointer to where the value is kept.
	Field func(*Options) any
	// Parse, if not nil, takes one use of the flag, in place of what Kind would do.
	Parse func(*Options, string) error
	// check, if not nil, says what is wrong with a value that was given.
	check func(Options) error
}

// OptionKind is how an option's value is written.
type OptionKind int

// The kinds of option. A Record and a Size need a Parse.
const (
	Text OptionKind = iota
	// File is a path, which an option line gives from its spec's folder.
	File
	Switch
	Duration
	// List is texts set apart by commas. In Repeated, each use of the flag is one text.
	List
	Repeated
	Record
	Size
)

// AllOptions lists what a user can ask of a device, in the order of the help.
var AllOptions = []Option{
	{
		Name: "browser", Help: "the name or `path` of Chromium, Chrome, Edge or Firefox; with --webdriver, the browserName to ask for",
		Field: func(o *Options) any { return &o.Browser },
	},
	{
		Name: "browser-flags", Kind: Repeated, Help: "a `flag` to start the browser with (may be repeated)",
		Field: func(o *Options) any { return &o.Flags },
	},
	{
		Name: "headed", Kind: Switch, Help: "show the app's window",
		Field: func(o *Options) any { return &o.Headed },
	},
	{
		Name: "attach", Help: "use the running browser or Electron app at this DevTools `address`",
		Field: func(o *Options) any { return &o.Attach }, check: checkAttach,
	},
	{
		Name: "clear-storage", Kind: Switch, Help: "delete the app's cookies and storage in an attached program that cannot start clean otherwise",
		Field: func(o *Options) any { return &o.ClearStorage },
	},
	{
		Name: "webdriver", Help: "use the WebDriver server, Selenium Grid or Appium server at this `URL`",
		Field: func(o *Options) any { return &o.Server },
	},
	{
		Name: "capabilities", Kind: File, Help: "a JSON `file` of capabilities to ask that server for",
		Field: func(o *Options) any { return &o.CapabilitiesFile },
	},
	{
		Name: "device", Help: "act as a phone, a tablet or a `model` such as \"Pixel 5\"",
		Field: func(o *Options) any { return &o.Device }, Parse: parseDevice, check: checkScreen,
	},
	{
		Name: "viewport", Kind: Size, Help: "the size of the page, as `WxH`", Default: "1280x800",
		Field: func(o *Options) any { return &o.Width }, Parse: (*Options).SetViewport, check: checkScreen,
	},
	{
		Name: "locale", Help: "the app's `locale`, such as de-DE",
		Field: func(o *Options) any { return &o.Locale }, check: checkLocale,
	},
	{
		Name: "timezone", Help: "the app's time `zone`, such as Europe/Berlin",
		Field: func(o *Options) any { return &o.Timezone }, check: checkTimezone,
	},
	{
		Name: "headers", Kind: Record, Help: "send the `header` \"Name: value\" to the app (may be repeated)", Separator: ": ", Example: `{"X-Team": "qa"}`,
		Field: func(o *Options) any { return &o.Headers }, Parse: parseHeader, check: checkHeaders,
	},
	{
		Name: "cookies", Kind: Record, Help: "start each string with the `cookie` name=value (may be repeated)", Separator: "=", Example: `{consent: "yes"}`,
		Field: func(o *Options) any { return &o.Cookies }, Parse: parseCookie,
	},
	{
		Name: "storage-state", Kind: File, Help: "start each string with the cookies and storage in this `file`, from guispec login or Playwright",
		Field: func(o *Options) any { return &o.StorageState },
	},
	{
		Name: "insecure", Kind: Switch, Help: "accept a self-signed certificate",
		Field: func(o *Options) any { return &o.Insecure },
	},
	{
		Name: "origins", Kind: List, Help: "block every origin but the app's and these, set apart by commas",
		Field: func(o *Options) any { return &o.Origins }, check: checkOrigins,
	},
	{
		Name: "startup", Kind: Duration, Help: "how long the app may take to load and be ready",
		Field: func(o *Options) any { return &o.Startup },
	},
}

// Has reports whether an option was given.
func (o Options) Has(option Option) bool { return !reflect.ValueOf(option.Field(&o)).Elem().IsZero() }

// Check reports the first option that no device could use.
func (o Options) Check() error {
	for _, option := range AllOptions {
		if option.check == nil || !o.Has(option) {
			continue
		}
		if err := option.check(o); err != nil {
			return err
		}
	}
	return nil
}

// parseDevice takes "desktop" for what every device is unless it acts as another.
func parseDevice(o *Options, text string) error {
	o.Device = text
	if text == "desktop" {
		o.Device = ""
	}
	return nil
}

// SetViewport takes a size as the flag has it.
func (o *Options) SetViewport(text string) error {
	width, height, _ := strings.Cut(strings.NewReplacer("×", "x", "X", "x", ",", "x", " ", "").Replace(text), "x")
	o.Width, _ = strconv.Atoi(width)
	o.Height, _ = strconv.Atoi(height)
	if min(o.Width, o.Height) < 1 {
		return errors.New("write a width and a height, such as 1280x800")
	}
	return nil
}

func parseHeader(o *Options, text string) error {
	name, content, found := strings.Cut(text, ":")
	if !found {
		return errors.New(`write a header as "Name: value"`)
	}
	if o.Headers == nil {
		o.Headers = http.Header{}
	}
	o.Headers.Add(strings.TrimSpace(name), strings.TrimSpace(content))
	return nil
}

func parseCookie(o *Options, text string) error {
	cookies, err := http.ParseCookie(text)
	if err != nil {
		return errors.New("write a cookie as name=value, in the characters that HTTP allows")
	}
	o.Cookies = append(o.Cookies, cookies...)
	return nil
}

func checkAttach(o Options) error {
	if address, err := url.Parse(o.AttachURL()); err != nil || address.Port() == "" && address.Path == "" {
		return errors.New("the address to attach to must look like http://127.0.0.1:9222")
	}
	return nil
}

func checkScreen(o Options) error {
	_, err := o.Screen()
	return err
}

func checkLocale(o Options) error {
	if _, err := language.Parse(o.Locale); err != nil {
		return fmt.Errorf("%q is not a locale; write one such as de-DE", o.Locale)
	}
	return nil
}

func checkTimezone(o Options) error {
	if _, err := time.LoadLocation(o.Timezone); err != nil || o.Timezone == "Local" {
		return fmt.Errorf("%q is not a time zone; write one such as Europe/Berlin", o.Timezone)
	}
	return nil
}

func checkHeaders(o Options) error {
	for name, values := range o.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(strings.Join(values, "")) {
			return fmt.Errorf("the header %q has a character that HTTP does not allow", name)
		}
	}
	return nil
}

func checkOrigins(o Options) error {
	_, err := ParseOrigins("", o.Origins)
	return err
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
