package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"

	"github.com/guispec/guispec/internal/command/backend"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/chromium"
	"github.com/guispec/guispec/verifier"
)

// Target is an app on its device.
type Target struct {
	Device mapper.Device
	// Label is how reports name the app. It holds no password.
	Label string
	// Backend, if not nil, is closed with it.
	Backend *backend.Backend

	browser  mapper.Options
	server   *fileServer
	onServer bool
}

var onServers atomic.Int32

// UsesServer reports whether some target of this process has, or is asking for, a session that a server would keep after it.
func UsesServer() bool { return onServers.Load() > 0 }

var (
	schemePattern = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]+):`)
	hostPattern   = regexp.MustCompile(`^(localhost|([a-zA-Z0-9.-]+|\[[0-9a-fA-F:]+\]):[0-9]+)([/?#]|$)`)
)

// Open starts the device for an app: desktop:COMMAND, android:PACKAGE, a URL, or an HTML
// file or a folder, which is looked for in folder and served on loopback. What is wrong
// with the app's name or the options is a *verifier.InputError. A device passes over
// the options that it does not honour: Check has refused those that are not for an app beside it.
func Open(ctx context.Context, app, folder string, options mapper.Options) (*Target, error) {
	return new(Group).Open(ctx, app, folder, options)
}

// Group opens apps that share a Chromium process where their options allow. The zero value is ready.
type Group struct{ browsers chromium.Browsers }

// Open is the function of that name for one of the group's apps.
func (g *Group) Open(ctx context.Context, app, folder string, options mapper.Options) (*Target, error) {
	target, k := &Target{Label: app, browser: options}, kindOf(app, options)
	var err error
	options.Capabilities, err = readCapabilities(options.CapabilitiesFile)
	options.App, options.Folder = strings.TrimPrefix(app, k.scheme), folder
	err = cmp.Or(options.Check(), err)
	switch {
	case err != nil:
	case k.check != nil:
		err = k.check(options)
	default:
		err = target.locate(app, folder)
		options.App = target.browser.App
	}
	if err != nil {
		return nil, verifier.Wrong(err)
	}
	target.onServer = k == onAndroid || k == onWebDriver && options.Server != ""
	if target.onServer {
		onServers.Add(1)
	}
	open := k.open
	if k == onChromium {
		open = opener(g.browsers.Open)
	}
	if target.Device, err = open(ctx, options); err != nil {
		return nil, errors.Join(err, target.Close())
	}
	// An attached browser may have chosen the page.
	if attached, knows := target.Device.(interface{ URL() string }); knows {
		target.browser.App = attached.URL()
	}
	if address, err := url.Parse(target.browser.App); err == nil && k.scheme == "" && target.server == nil {
		target.Label = address.Redacted()
	}
	return target, nil
}

func (t *Target) locate(app, folder string) (err error) {
	scheme := schemePattern.FindStringSubmatch(app)
	switch {
	case app == "" && t.browser.Attach == "":
		return errors.New("there is no app to test: give --app, or put an app line in the spec")
	case app == "":
	case hostPattern.MatchString(app):
		t.browser.App = "http://" + app
	case scheme == nil:
		t.server, t.browser.App, err = serve(app, folder)
	case scheme[1] == "file" && t.browser.Attach == "":
		address, parseErr := url.Parse(app)
		if parseErr != nil {
			return fmt.Errorf("the app %q is not a valid URL", app)
		}
		t.server, t.browser.App, err = serve(address.Path+(&url.URL{RawQuery: address.RawQuery, Fragment: address.Fragment}).String(), folder)
	case strings.EqualFold(scheme[1], "http") || strings.EqualFold(scheme[1], "https") || t.browser.Attach != "":
		if address, err := url.Parse(app); err != nil || address.Host == "" && t.browser.Attach == "" {
			return errors.New("the app's URL is not valid; write one such as http://localhost:3000/")
		}
		t.browser.App = app
	default:
		return fmt.Errorf("there is no device for %s apps: an app is an http or https URL, an HTML file, a folder, desktop:COMMAND or android:PACKAGE", scheme[0])
	}
	return err
}

// Close ends the device and the servers.
func (t *Target) Close() error {
	var errs []error
	if t.Device != nil {
		errs = append(errs, t.Device.Close())
	}
	if t.onServer {
		t.onServer = false
		onServers.Add(-1)
	}
	if t.server != nil {
		errs = append(errs, t.server.close())
	}
	if t.Backend != nil {
		errs = append(errs, t.Backend.Close())
		t.Backend = nil
	}
	return errors.Join(errs...)
}

// IsLocal reports whether the app is a file or a folder, whose path may be relative.
func IsLocal(app string) bool {
	return !hostPattern.MatchString(app) && !schemePattern.MatchString(app)
}

// IsWeb reports whether the app is given by a URL, or by a host.
func IsWeb(app string) bool {
	return hostPattern.MatchString(app) || strings.HasPrefix(strings.ToLower(app), "http") && schemePattern.MatchString(app)
}

// Address returns the URL that a web app is loaded from, and otherwise "".
func (t *Target) Address() string { return t.browser.App }

// Seat returns the target as a verifier's worker.
func (t *Target) Seat() verifier.Seat {
	seat := verifier.Seat{Device: t.Device, Address: t.Address(), Reset: t.Reset}
	if t.Backend != nil {
		seat.Backend = t.Backend
	}
	return seat
}

// Options returns those that it was opened with.
func (t *Target) Options() mapper.Options { return t.browser }
