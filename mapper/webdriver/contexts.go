package webdriver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/w3c"
	"github.com/guispec/guispec/mapper/internal/web"
)

// connectBiDi joins the session's WebSocket, and has the scripts put into every document.
func (d *Device) connectBiDi(ctx context.Context, address string) error {
	const advice = `; {"webSocketUrl": false} in --capabilities does without BiDi`
	connection, err := dialSocket(ctx, d.server, address)
	if err != nil {
		return cmp.Or(context.Cause(ctx), d.alive(ctx), fmt.Errorf("cannot reach the session's WebDriver BiDi socket at %w%s", err, advice))
	}
	b := &bidi{Device: d, socket: connection, unanswered: map[string]bool{}, paused: map[string]pausedRequest{}}
	connection.onEvent, d.protocol = b.onEvent, b
	events := []string{"browsingContext", "log.entryAdded", "network.beforeRequestSent", "network.responseStarted", "network.responseCompleted", "network.fetchError"}
	for _, sent := range []*command{
		connection.send("session.subscribe", fields{"events": events}),
		connection.send("script.addPreloadScript", fields{"functionDeclaration": watchFunction}),
		connection.send("script.addPreloadScript", fields{"functionDeclaration": remoteFunction, "sandbox": sandboxName}),
	} {
		if err := connection.await(ctx, sent, nil); isLacking(err) {
			return fmt.Errorf("%s has too little of WebDriver BiDi: %w%s", d.name, err, advice)
		} else if err != nil {
			return err
		}
	}
	if !d.firefox {
		connection.send("session.subscribe", fields{"events": []string{crashEvent, pauseEvent}})
	}
	if len(d.options.Origins) > 0 {
		if err := b.guard(ctx); err != nil {
			return err
		}
	}
	if len(d.options.Origins) > 0 || len(d.options.Headers) > 0 {
		option := map[bool]string{true: "origins", false: "headers"}[len(d.options.Origins) > 0]
		return b.honour(ctx, option, "network.addIntercept", fields{"phases": []string{"beforeRequestSent"}})
	}
	return nil
}

// isLacking reports whether the server does not have a command, or not with those parameters.
func isLacking(err error) bool {
	return errors.Is(err, w3c.UnknownCommand) || errors.Is(err, w3c.UnsupportedOperation) || errors.Is(err, w3c.InvalidArgument)
}

// honour sends the command that carries out an option.
func (b *bidi) honour(ctx context.Context, option, method string, parameters fields) error {
	err := b.socket.ask(ctx, method, parameters, nil)
	if isLacking(err) {
		return &mapper.OptionError{Option: option, Reason: fmt.Sprintf("%s refuses %s: %v", b.name, method, err)}
	}
	return err
}

func (b *bidi) clean(ctx context.Context) error {
	// This also keeps a Grid, which may count only HTTP commands, from taking the session for idle.
	if err := b.alive(ctx); err != nil {
		return err
	}
	earlier := b.userContext
	b.userContext, b.contexts, b.input, b.failure, b.died = "", map[string]*browsingContext{}, nil, "", false
	clear(b.unanswered)
	clear(b.paused)
	var made struct{ UserContext, Context string }
	if err := b.socket.ask(ctx, "browser.createUserContext", b.guardedContext(), &made); err != nil {
		return err
	}
	b.userContext = made.UserContext
	own := []string{b.userContext}
	// A download counts as started, and nothing is written to the disk.
	b.socket.send("browser.setDownloadBehavior", fields{"downloadBehavior": fields{"type": "denied"}, "userContexts": own})
	err := b.resize(ctx)
	if isLacking(err) {
		return &mapper.OptionError{Option: "viewport", Reason: fmt.Sprintf("%s cannot give a user context one: %v", b.name, err)}
	}
	if err == nil && b.options.Locale != "" {
		err = b.honour(ctx, "locale", "emulation.setLocaleOverride", fields{"locale": b.options.Locale, "userContexts": own})
	}
	if err == nil && b.options.Timezone != "" {
		err = b.honour(ctx, "timezone", "emulation.setTimezoneOverride", fields{"timezone": b.options.Timezone, "userContexts": own})
	}
	if err == nil {
		err = b.socket.ask(ctx, "browsingContext.create", fields{"type": "tab", "userContext": b.userContext}, &made)
	}
	if err == nil && earlier != "" {
		err = b.socket.ask(ctx, "browser.removeUserContext", fields{"userContext": earlier}, nil)
	}
	if err != nil {
		return err
	}
	b.adopt(made.Context)
	b.front = b.page()
	return b.setCookies(ctx)
}

func (b *bidi) partition() fields { return fields{"type": "storageKey", "userContext": b.userContext} }

func (b *bidi) setCookies(ctx context.Context) error {
	app, err := url.Parse(b.options.App)
	if err != nil {
		return errors.New("the app's URL is not valid")
	}
	for _, given := range b.options.Cookies {
		cookie := fields{"name": given.Name, "value": text(given.Value), "domain": app.Hostname(), "path": "/", "secure": app.Scheme == "https"}
		if err := b.honour(ctx, "cookies", "storage.setCookie", fields{"cookie": cookie, "partition": b.partition()}); err != nil {
			return err
		}
	}
	if b.kept == nil {
		return nil
	}
	for _, cookie := range b.kept.cookies {
		if err := b.socket.ask(ctx, "storage.setCookie", fields{"cookie": cookie, "partition": b.partition()}, nil); err != nil {
			return fmt.Errorf("cannot set the cookies: %w", err)
		}
	}
	return nil
}

func (b *bidi) load(ctx context.Context) error {
	page := b.page()
	if page == nil {
		return fmt.Errorf("%w: the browser closed its tab", mapper.ErrLost)
	}
	if b.kept == nil {
		return b.arrive(ctx, page, b.options.App)
	}
	var added struct{ Intercept string }
	pattern := fields{"type": "pattern", "pathname": web.BlankPath}
	if err := b.socket.ask(ctx, "network.addIntercept", fields{"phases": []string{"beforeRequestSent"}, "urlPatterns": []fields{pattern}}, &added); err != nil {
		return fmt.Errorf("cannot restore the storage: %w", err)
	}
	err := b.arrive(ctx, page, b.kept.origin+web.BlankPath)
	if err = cmp.Or(err, b.socket.ask(ctx, "network.removeIntercept", fields{"intercept": added.Intercept}, nil)); err != nil {
		return err
	}
	if err := b.ask(ctx, page.main, "restoreStorage", b.kept.storage, nil); err != nil {
		return fmt.Errorf("cannot restore the storage: %w", err)
	}
	return b.arrive(ctx, page, b.options.App)
}

// arrive navigates until the document has come.
func (b *bidi) arrive(ctx context.Context, page *tab, address string) error {
	known := b.contexts[page.id]
	before := known.documents
	sent := b.socket.send("browsingContext.navigate", fields{"context": page.id, "url": address, "wait": "none"})
	come := func() bool { return known.documents != before || page.isHalted() }
	answered, err := b.socket.until(ctx, b.options.Startup, func() bool { return sent.err != nil || sent.done && (come() || b.blocked) || page.isHalted() })
	switch {
	case err != nil:
		return err
	case b.failure != "" && known.documents <= before+1:
		return b.unreachable(b.failure)
	case sent.err != nil && (!come() || !isAbort(sent.err.Error())):
		return cmp.Or(b.alive(ctx), b.unreachable(sent.err.Error()))
	case !answered && !come():
		return cmp.Or(b.alive(ctx), b.unreachable(fmt.Sprintf("it did not answer within %s", b.options.Startup)))
	}
	return nil
}

type keptStorage struct {
	cookies []fields
	origin  string
	storage json.RawMessage
}

// Keep implements mapper.Keeper. It keeps all cookies, and the storage of the page's origin.
func (d bidiDevice) Keep(ctx context.Context) error {
	page := d.page()
	if page == nil || page.dialog != nil || page.main.document == nil {
		return errors.New("cannot keep the storage: setup ends with no page to read it from")
	}
	b := d.protocol.(*bidi)
	var jar struct{ Cookies []fields }
	err := b.socket.ask(ctx, "storage.getCookies", fields{"partition": b.partition()}, &jar)
	kept := &keptStorage{cookies: jar.Cookies, origin: mapper.OriginOf(page.main.document.URL)}
	if err == nil {
		err = d.ask(ctx, page.main, "saveStorage", nil, &kept.storage)
	}
	if err != nil {
		return d.checked(ctx, web.KeepError(err))
	}
	for _, cookie := range kept.cookies {
		delete(cookie, "size")
		// A browser may list a cookie that had no SameSite as None, which it takes only for a secure one.
		if cookie["sameSite"] == "none" && cookie["secure"] != true {
			delete(cookie, "sameSite")
		}
	}
	d.kept = kept
	return nil
}
