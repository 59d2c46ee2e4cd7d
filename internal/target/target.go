// Package target opens what a spec or the command line calls the app, as a device.
package target

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/chromium"
	"github.com/guispec/guispec/verifier"
)

// Target is an app on its device.
type Target struct {
	Device mapper.Device
	// Label is how reports name the app. It holds no password.
	Label string

	browser chromium.Options
	server  *fileServer
}

var (
	schemePattern = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]+):`)
	hostPattern   = regexp.MustCompile(`^(localhost|([a-zA-Z0-9.-]+|\[[0-9a-fA-F:]+\]):[0-9]+)([/?#]|$)`)
)

// Open starts the device for an app: a URL, or an HTML file or a folder, which is
// looked for in folder and served on loopback. What is wrong with the app's name or
// the options is a *verifier.InputError.
func Open(ctx context.Context, app, folder string, browser chromium.Options) (*Target, error) {
	target := &Target{Label: app, browser: browser}
	err := browser.Check()
	if err == nil {
		err = target.locate(app, folder)
	}
	if err != nil {
		return nil, &verifier.InputError{Err: err}
	}
	device, err := chromium.Open(ctx, target.browser)
	if err != nil {
		return nil, errors.Join(err, target.Close())
	}
	target.Device, target.browser.URL = device, device.URL()
	if address, err := url.Parse(device.URL()); err == nil && target.server == nil {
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
		t.browser.URL = "http://" + app
	case scheme == nil:
		t.server, t.browser.URL, err = serve(app, folder)
	case scheme[1] == "file" && t.browser.Attach == "":
		address, parseErr := url.Parse(app)
		if parseErr != nil {
			return fmt.Errorf("the app %q is not a valid URL", app)
		}
		t.server, t.browser.URL, err = serve(address.Path+(&url.URL{RawQuery: address.RawQuery, Fragment: address.Fragment}).String(), folder)
	case strings.EqualFold(scheme[1], "http") || strings.EqualFold(scheme[1], "https") || t.browser.Attach != "":
		if address, err := url.Parse(app); err != nil || address.Host == "" && t.browser.Attach == "" {
			return errors.New("the app's URL is not valid; write one such as http://localhost:3000/")
		}
		t.browser.URL = app
	default:
		return fmt.Errorf("there is no device for %s apps: an app is an http or https URL, an HTML file or a folder", scheme[0])
	}
	return err
}

// Close ends the device and the server.
func (t *Target) Close() error {
	var errs []error
	if t.Device != nil {
		errs = append(errs, t.Device.Close())
	}
	if t.server != nil {
		errs = append(errs, t.server.close())
	}
	return errors.Join(errs...)
}

// IsLocal reports whether the app is a file or a folder, whose path may be relative.
func IsLocal(app string) bool {
	return !hostPattern.MatchString(app) && !schemePattern.MatchString(app)
}
