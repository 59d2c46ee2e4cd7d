//go:build devices

package webdriver

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/devicetest"
)

func firefox() mapper.Options { return mapper.Options{Browser: "firefox", Startup: 30 * time.Second} }

// TestDevicesFirefox sends all that leaves loopback to a proxy, which must get nothing.
func TestDevicesFirefox(t *testing.T) {
	t.Parallel()
	var requests sync.Map
	proxy := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		requests.Store(request.Host, true)
		response.WriteHeader(http.StatusBadGateway)
	}))
	t.Cleanup(proxy.Close)
	options, address := firefox(), proxy.Listener.Addr().String()
	options.Capabilities = fields{"proxy": fields{"proxyType": "manual", "httpProxy": address, "sslProxy": address}}
	t.Run("pages", func(t *testing.T) { runPages(t, options) })
	t.Run("conformance", func(t *testing.T) {
		options.App = devicetest.ServePage(t)
		devicetest.Run(t, open(t, options).device)
	})
	for host := range requests.Range {
		t.Errorf("Firefox asked for %s", host)
	}
}

func TestDevicesChromedriver(t *testing.T) {
	t.Parallel()
	options := chromedriver(t)
	t.Run("pages", func(t *testing.T) { runPages(t, options) })
	options.App = devicetest.ServePage(t)
	devicetest.Run(t, open(t, options).device)
}

func TestDevicesClassic(t *testing.T) {
	t.Parallel()
	runPages(t, withoutBiDi(chromedriver(t)))
}

func TestDevicesClassicFirefoxLeavesAPageThatAsks(t *testing.T) {
	t.Parallel()
	options := withoutBiDi(firefox())
	options.App = servePages(t).URL + "/home"
	u := open(t, options)
	u.start()
	u.do("visit", "unsaved")
	leavingUnasked(u)
}

func TestDevicesOptions(t *testing.T) {
	t.Parallel()
	for name, options := range map[string]mapper.Options{"firefox": firefox(), "chromedriver": chromedriver(t)} {
		t.Run(name, func(t *testing.T) {
			pages := servePages(t)
			secure := httptest.NewUnstartedServer(pages.Config.Handler)
			secure.Config.ErrorLog = log.New(io.Discard, "", 0)
			secure.StartTLS()
			t.Cleanup(secure.Close)
			options.App, options.Insecure, options.Origins = secure.URL+"/setting", true, []string{pages.URL}
			options.Width, options.Height, options.Locale, options.Timezone = 390, 844, "de-DE", "Asia/Tokyo"
			options.Headers, options.Cookies = http.Header{"X-Token": {"t"}}, []*http.Cookie{{Name: "seen", Value: "yes"}}
			u := open(t, options)
			u.start()
			u.wantText("out", "390 844 de-DE 9 1,5")
			u.wantText("sent", "t seen=yes de-DE")
			u.do("visit", pages.URL+"/setting")
			u.click("away")
			u.want("the title", u.Tree.Title, "Setting")
			u.want("the warning", strings.Join(u.Warnings, ""), "blocked "+strings.Replace(pages.URL, "127.0.0.1", "localhost", 1)+", which is not among the allowed origins")
			u.click("fetch")
			u.want("the crash", u.crashes(), "")

			secure.Close()
			wantError(t, u.try(mapper.Input{Verb: "visit", Text: "home"}, usual), "the app's server has gone")
			err := u.device.Start(t.Context())
			u.want("the fault", blame(err), "driver")
			wantError(t, err, "cannot reach the app", "REFUSED")
		})
	}
}

func TestDevicesHeadersStayWithTheApp(t *testing.T) {
	t.Parallel()
	options := firefox()
	options.App, options.Headers = servePages(t).URL+"/headers", http.Header{"X-Token": {"t"}}
	options.Locale = "de"
	u := open(t, options)
	u.start()
	u.want("what the app got", u.Tree.Root.Text(), "t de")
	u.do("visit", "redirect?to="+servePages(t).URL+"/headers")
	u.want("what another origin got", u.Tree.Root.Text(), "de")
}

// A server ends Firefox as a person would, so a page may ask first.
func TestDevicesServerClosesFirefoxOnAPageThatAsks(t *testing.T) {
	t.Parallel()
	server, err := startGecko(t.Context(), firefox())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.stop() })
	options := firefox()
	options.Server, options.App = server.server.String(), servePages(t).URL+"/unsaved"
	for _, asked := range []bool{false, true} {
		u := open(t, options)
		u.start()
		u.click("field")
		if asked {
			u.must(u.try(mapper.Input{Verb: "click", Answered: true}, usual, "script"))
			u.want("the dialog", u.Tree.Dialog, "Leave site?")
		}
		u.must(u.device.Close())
	}
}

func TestDevicesClassicSavesNoDownload(t *testing.T) {
	for _, browser := range []string{"firefox", "chromedriver"} {
		home := t.TempDir()
		t.Setenv("HOME", home)
		options := firefox()
		if browser == "chromedriver" {
			options = chromedriver(t)
		}
		options = withoutBiDi(options)
		options.App = servePages(t).URL + "/links"
		u := open(t, options)
		u.start()
		u.click("download")
		u.click("away")
		u.must(u.device.Close())
		if saved, _ := filepath.Glob(filepath.Join(home, "Downloads", "*")); saved != nil {
			t.Errorf("%s saved %v", browser, saved)
		}
	}
}
