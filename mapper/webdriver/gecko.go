package webdriver

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"github.com/guispec/guispec/internal/child"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/browser"
	"github.com/guispec/guispec/mapper/internal/w3c"
)

// firefoxPreferences come on top of those that Firefox sets for automation.
var firefoxPreferences = fields{
	// A page that is left does not stay alive, a tab that is not in front keeps its pace, and scrolling ends at once.
	"browser.sessionhistory.max_total_viewers": 0, "dom.timeout.enable_budget_timer_throttling": false, "general.smoothScroll": false,
	// A mouse exists though the machine has none, and a page asks before it is left as it would a person.
	"ui.primaryPointerCapabilities": 6, "ui.allPointerCapabilities": 6, "dom.disable_beforeunload": false,
	"dom.confirm_repost.testing.always_accept": true, "browser.formfill.enable": false, "dom.security.https_first": false, "browser.link.open_newwindow.restriction": 0,
	// A file chooser does not open, which Firefox does not take from the capabilities, and a page's icon is not fetched.
	"remote.bidi.dismiss_file_pickers.enabled": true, "browser.chrome.site_icons": false,
	// All pages share one process, so that a start does not pay for a new one. Storage is kept apart by user context all the same.
	"fission.webContentIsolationStrategy": 0, "dom.ipc.processCount": 1, "dom.ipc.keepProcessesAlive.web": 1, "dom.ipc.processPrelaunch.enabled": false,
	"browser.tabs.remote.separatePrivilegedContentProcess": false, "extensions.webextensions.remote": false,
	"browser.cache.disk.enable": false, "places.history.enabled": false, "browser.sessionstore.max_tabs_undo": 0,
	// No request is made that the app did not ask for.
	"app.normandy.enabled": false, "app.shield.optoutstudies.enabled": false, "messaging-system.rsexperimentloader.enabled": false,
	"browser.newtabpage.enabled": false, "browser.newtab.preload": false, "browser.startup.page": 0, "browser.aboutwelcome.enabled": false,
	"browser.region.update.enabled": false, "browser.search.suggest.enabled": false, "browser.urlbar.quicksuggest.enabled": false,
	"browser.safebrowsing.provider.mozilla.updateURL": "", "extensions.blocklist.enabled": false, "identity.fxaccounts.enabled": false,
	"media.gmp-manager.updateEnabled": false, "media.gmp-manager.url": "data:,", "media.gmp-manager.chromium-update-url": "data:,",
	"network.dns.disablePrefetch": true, "network.prefetch-next": false, "network.http.speculative-parallel-limit": 0,
	"gecko.handlerService.defaultHandlersVersion": 100, "browser.mailto.dualPrompt": false,
	"network.trr.mode": 5, "security.OCSP.enabled": 0, "toolkit.telemetry.unified": false, "doh-rollout.disable-heuristics": true,
}

// gecko is a geckodriver that this program started, with the Firefox that it starts.
type gecko struct {
	firefox string
	server  *w3c.Server
	profile string
	output  child.Tail
	group   *child.Group
	exited  chan struct{}
}

func findFirefox(named string) (string, error) {
	candidates := []string{named}
	if named == "" || named == "firefox" {
		candidates = []string{
			"firefox", "firefox-esr", "/Applications/Firefox.app/Contents/MacOS/firefox",
			filepath.Join(os.Getenv("ProgramFiles"), "Mozilla Firefox", "firefox.exe"),
		}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", fmt.Errorf("there is no Firefox at %q: install it (on Debian: apt-get install firefox-esr), or give --browser its path", candidates[0])
}

var listeningPattern = regexp.MustCompile(`Listening on (127\.0\.0\.1:[0-9]+)`)

func startGecko(ctx context.Context, options mapper.Options) (*gecko, error) {
	firefox, err := findFirefox(options.Browser)
	if err != nil {
		return nil, err
	}
	path, err := exec.LookPath("geckodriver")
	if err != nil {
		return nil, errors.New("geckodriver, which drives Firefox, is not on PATH: install it from https://github.com/mozilla/geckodriver/releases, or with conda, brew or cargo")
	}
	g := &gecko{firefox: firefox, exited: make(chan struct{})}
	if g.profile, err = browser.NewProfile(); err != nil {
		return nil, err
	}
	command := exec.Command(path, "--host", "127.0.0.1", "--port", "0", "--websocket-port", "0", "--profile-root", g.profile)
	// Without the first, a release of Firefox fetches its remote settings whatever its preferences say.
	command.Env = append(os.Environ(), "MOZ_REMOTE_SETTINGS_DEVTOOLS=1", "MOZ_CRASHREPORTER_DISABLE=1")
	said, says := io.Pipe()
	command.Stdout, command.Stderr, command.WaitDelay = says, says, time.Second
	if g.group, err = child.Start(command); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot start %s: %w", path, err), browser.RemoveProfile(g.profile))
	}
	address := make(chan string, 1)
	go g.listen(said, address)
	go func() {
		_ = command.Wait() // The output tells more than the exit status does.
		_ = says.Close()
	}()
	select {
	case found := <-address:
		if g.server, err = w3c.NewServer(found); err == nil {
			g.server.Hide(options.Capabilities)
			return g, nil
		}
	case <-g.exited:
		err = fmt.Errorf("%s did not start: %s", path, cmp.Or(g.output.LastLines(), "it ended without a word"))
	case <-time.After(browser.BrowserPatience):
		err = fmt.Errorf("%s did not start within %s", path, browser.BrowserPatience)
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	return nil, errors.Join(err, g.stop())
}

// listen finds the address in geckodriver's output, and keeps the end of the rest.
func (g *gecko) listen(output io.Reader, address chan<- string) {
	defer close(g.exited)
	lines := bufio.NewReader(io.TeeReader(output, &g.output))
	for {
		line, err := lines.ReadString('\n')
		if found := listeningPattern.FindStringSubmatch(line); found != nil {
			address <- found[1]
			_, _ = io.Copy(io.Discard, lines) // It ends when geckodriver does.
			return
		}
		if err != nil {
			return
		}
	}
}

// stop kills geckodriver and Firefox. The profile is thrown away, so there is nothing for them to save.
func (g *gecko) stop() error {
	g.group.Kill()
	<-g.exited
	return browser.RemoveProfile(g.profile)
}
