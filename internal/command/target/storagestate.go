package target

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/chromium"
	"github.com/guispec/guispec/mapper/storagestate"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// OpenWindow shows an app to a person, who is to sign in there.
func OpenWindow(ctx context.Context, app string, options mapper.Options) (*chromium.Window, error) {
	if hostPattern.MatchString(app) {
		app = "http://" + app
	}
	if address, err := url.Parse(app); err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, verifier.Wrongf("login takes an http or https URL, such as http://localhost:3000/")
	}
	if kindOf(app, options) != onChromium {
		return nil, verifier.Wrongf("login needs Chromium, Chrome or Edge; the file that it saves serves Firefox too")
	}
	options.App = app
	return chromium.OpenWindow(ctx, options)
}

// CheckWitness returns an error unless a person can be watched at an app.
func CheckWitness(app string, options mapper.Options) error {
	if kindOf(app, options) != onChromium {
		return verifier.Wrongf("record needs a web app in Chromium, Chrome or Edge; `guispec init` drafts a spec on any device")
	}
	return chromium.CheckDisplay(options)
}

// addSavedCookies signs a request in with those cookies of a storage state that it does not have yet.
func addSavedCookies(request *http.Request, path string) error {
	if path == "" {
		return nil
	}
	state, err := storagestate.Read(path)
	if err != nil {
		return err
	}
	for _, cookie := range state.Cookies {
		if len(request.CookiesNamed(cookie.Name)) == 0 && cookie.GoesTo(request.URL) && !cookie.HasExpired(time.Now()) {
			request.Header.Set("Cookie", strings.TrimPrefix(request.Header.Get("Cookie")+"; "+cookie.Name+"="+cookie.Value, "; "))
		}
	}
	return nil
}

// checkStorageState refuses a file that is wrong, or that can sign in to none of the apps.
func checkStorageState(apps []spec.App, options mapper.Options) error {
	if options.StorageState == "" {
		return nil
	}
	state, err := storagestate.Read(options.StorageState)
	if err != nil {
		return verifier.Wrong(err)
	}
	var misfit error
	for _, app := range apps {
		address := app.Address
		switch {
		case kindOf(address, options).scheme != "":
			continue
		case address == "":
			// An attached browser will choose the page.
			return nil
		case hostPattern.MatchString(address):
			address = "http://" + address
		case IsLocal(address) || schemePattern.FindString(address) == "file:":
			address = "http://127.0.0.1/"
		}
		reason := state.Fit(address, time.Now())
		if reason == nil {
			return nil
		}
		if misfit == nil {
			misfit = verifier.Wrongf("%s: %w; `guispec login URL -o FILE` saves a new one", options.StorageState, reason)
		}
	}
	return misfit
}
