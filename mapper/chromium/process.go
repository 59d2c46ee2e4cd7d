package chromium

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/guispec/guispec/internal/child"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/browser"
)

var launchFlags = []string{
	"--remote-debugging-pipe", "--no-first-run", "--no-default-browser-check", "--no-startup-window",
	"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic",
	"--disable-default-apps", "--disable-extensions", "--disable-breakpad", "--disable-crash-reporter",
	"--disable-search-engine-choice-screen", "--password-store=basic", "--use-mock-keychain", "--mute-audio",
	// A tab that is not in front keeps its pace, and a page that is left does not stay alive.
	"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
	"--disable-back-forward-cache", "--disable-ipc-flooding-protection", "--disable-hang-monitor",
	"--disable-popup-blocking", "--disable-prompt-on-repost", "--disable-smooth-scrolling", "--disable-dev-shm-usage",
	// Input reaches a page that has not been painted yet, and a mouse exists though the machine has none.
	"--allow-pre-commit-input", "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
}

// DeferRendererTasksAfterInput would make every step wait for a frame.
const disabledFeatures = "DeferRendererTasksAfterInput,PaintHolding,Translate,MediaRouter,OptimizationHints," +
	"AutofillServerCommunication,HttpsUpgrades,SpareRendererForSitePerProcess,RenderDocument"

// process is a browser that this program started. It ends by itself when its
// pipe closes, so not even killing this program leaves it behind.
type process struct {
	command *exec.Cmd
	group   *child.Group
	profile string
	output  child.Tail
	exited  chan struct{}
}

func launch(options mapper.Options) (*process, chromedp.Transport, error) {
	path, err := findBrowser(options.Browser, options.Headed)
	if err != nil {
		return nil, nil, err
	}
	profile, err := browser.NewProfile()
	if err != nil {
		return nil, nil, err
	}
	p := &process{command: exec.Command(path, arguments(options, profile)...), profile: profile, exited: make(chan struct{})}
	transport, err := p.start()
	if err != nil {
		return nil, nil, errors.Join(fmt.Errorf("cannot start %s: %w", path, err), os.RemoveAll(profile))
	}
	return p, transport, nil
}

func arguments(options mapper.Options, profile string) []string {
	flags := append([]string{"--user-data-dir=" + profile}, launchFlags...)
	if !options.Headed {
		flags = append(flags, "--headless", "--disable-gpu", "--hide-scrollbars")
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	if options.Coverage {
		// A script from the cache would be counted by whole functions.
		flags = append(flags, "--js-flags=--no-compilation-cache")
	}
	features := "--disable-features=" + disabledFeatures
	// With all frames in one process, a click into a frame does not depend on what the compositor last drew.
	if !slices.Contains(options.Flags, "--site-per-process") {
		flags, features = append(flags, "--disable-site-isolation-trials"), features+",IsolateSandboxedIframes"
	}
	for _, flag := range options.Flags {
		// Chromium reads only the last of these flags.
		if more, found := strings.CutPrefix(flag, "--disable-features="); found {
			features += "," + more
		} else {
			flags = append(flags, flag)
		}
	}
	return append(flags, features)
}

func (p *process) start() (chromedp.Transport, error) {
	browserReads, commands, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer browserReads.Close()
	answers, browserWrites, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, commands.Close())
	}
	defer browserWrites.Close()
	transport := chromedp.NewPipeConn(answers, commands)
	p.command.Stdout, p.command.Stderr, p.command.WaitDelay = &p.output, &p.output, time.Second
	prepare(p.command, browserReads, browserWrites)
	if p.group, err = child.Start(p.command); err != nil {
		return nil, errors.Join(err, transport.Close())
	}
	go func() {
		_ = p.command.Wait() // The output tells more than the exit status does.
		close(p.exited)
	}()
	return transport, nil
}

// stop kills the browser with all its helpers. Its profile is thrown away, so there is nothing for it to save.
func (p *process) stop() error {
	p.group.Kill()
	<-p.exited
	return browser.RemoveProfile(p.profile)
}
