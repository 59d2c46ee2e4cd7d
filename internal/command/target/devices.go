package target

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/android"
	"github.com/guispec/guispec/mapper/chromium"
	"github.com/guispec/guispec/mapper/desktop"
	"github.com/guispec/guispec/mapper/webdriver"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// kind is a kind of device, and what it honours.
type kind struct {
	// title heads its column in the manual, name is the subject of "cannot VERB", and apps says what it drives.
	title, name, apps string
	// scheme starts an app that is not a web page.
	scheme         string
	options, verbs []string
	// check, if not nil, says what is wrong with the app before anything is started.
	check func(mapper.Options) error
	// open is nil for Chromium, which a Group opens.
	open func(context.Context, mapper.Options) (mapper.Device, error)
}

// Every device takes common: the locale also says how numbers are read, and insecure also bears on a reset's URL.
const (
	common  = "startup locale insecure "
	browser = common + "browser browser-flags headed viewport timezone headers cookies storage-state origins "
)

var (
	onChromium = &kind{
		title: "Chromium", name: "Chromium", apps: "browsers over DevTools",
		options: strings.Fields(browser + "attach clear-storage device"),
		verbs:   snapshot.VerbNames(),
	}
	onWebDriver = &kind{
		title: "WebDriver", name: "WebDriver", apps: "browsers over WebDriver (--webdriver or --browser firefox)",
		options: strings.Fields(browser + "webdriver capabilities"),
		verbs:   snapshot.VerbNames(), open: opener(webdriver.Open),
	}
	onDesktop = &kind{
		title: "Desktop", name: desktop.Name, apps: "desktop programs", scheme: "desktop:",
		options: strings.Fields(common + "headed viewport timezone"),
		verbs:   desktop.Verbs(), check: desktop.Check, open: opener(desktop.Open),
	}
	onAndroid = &kind{
		title: "Android", name: android.Name, apps: "Android apps", scheme: "android:",
		options: strings.Fields(common + "webdriver capabilities"),
		verbs:   android.Verbs(), check: android.Check, open: opener(android.Open),
	}
	kinds = []*kind{onChromium, onWebDriver, onDesktop, onAndroid}
)

// opener makes a *verifier.InputError of each refusal that only a device which has started can give.
func opener[Device mapper.Device](open func(context.Context, mapper.Options) (Device, error)) func(context.Context, mapper.Options) (mapper.Device, error) {
	return func(ctx context.Context, options mapper.Options) (mapper.Device, error) {
		device, err := open(ctx, options)
		if err == nil {
			return device, nil
		}
		_, refused := errors.AsType[*mapper.OptionError](err)
		if refused || errors.Is(err, mapper.ErrNeed) || errors.Is(err, chromium.ErrKeepsStorage) || errors.Is(err, android.ErrShared) || errors.Is(err, android.ErrUnsaid) {
			err = verifier.Wrong(err)
		}
		return nil, err
	}
}

func kindOf(app string, options mapper.Options) *kind {
	for _, k := range kinds {
		if k.scheme != "" && strings.HasPrefix(app, k.scheme) {
			return k
		}
	}
	if options.Server != "" || webdriver.IsFirefox(options.Browser) {
		return onWebDriver
	}
	return onChromium
}

// IsInBrowser reports whether an app is a page, whether at a URL or in a file.
func IsInBrowser(app string) bool { return kindOf(app, mapper.Options{}).scheme == "" }

func (k *kind) honours(option string) bool { return slices.Contains(k.options, option) }

// Note returns the end of an option's help, which names the devices that honour it unless all do.
func Note(option string) string {
	var titles []string
	for _, k := range kinds {
		if k.honours(option) {
			titles = append(titles, k.title)
		}
	}
	if len(titles) == len(kinds) {
		return ""
	}
	return " [" + strings.Join(titles, ", ") + "]"
}

// Check refuses, before any device starts, an option that no app's device honours, and a verb that its own app's device lacks.
func Check(loaded *spec.Spec, apps []spec.App, options mapper.Options) error {
	var used []*kind
	for _, app := range apps {
		k := kindOf(app.Address, options)
		used = append(used, k)
		if len(apps) == 1 {
			app.Name = ""
		}
		if err := loaded.CheckVerbs(app.Name, k.name, k.verbs); err != nil {
			return err
		}
	}
	if need := options.Named(); need != "" && !slices.ContainsFunc(used, func(k *kind) bool { return k.scheme == "" }) {
		return verifier.Wrongf("%s is for browsers, and cannot be used with %s", need, used[0].apps)
	}
	for _, option := range mapper.AllOptions {
		honours := func(k *kind) bool { return k.honours(option.Name) }
		if !options.Has(option) || slices.ContainsFunc(used, honours) {
			continue
		}
		var meant []string
		for _, k := range kinds {
			if honours(k) {
				meant = append(meant, k.apps)
			}
		}
		return verifier.Wrongf("--%s is for %s, and cannot be used with %s", option.Name, strings.Join(meant, " and "), used[0].apps)
	}
	return checkStorageState(apps, options)
}

// IsShared reports whether a device could not be opened because its phone is in use by this process.
func IsShared(err error) bool { return errors.Is(err, android.ErrShared) }

// TellsDownloads reports whether an app's device can read what the app hands to the user, with nothing asked of the user.
func TellsDownloads(app string, options mapper.Options) bool {
	return kindOf(app, options) == onChromium && options.Attach == ""
}
