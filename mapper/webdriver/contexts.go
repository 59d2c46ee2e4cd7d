package webdriver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/browser"
	"github.com/guispec/guispec/mapper/internal/w3c"
)

// join connects to the session's WebSocket, and has the scripts put into every document.
func (b *bidi) join(ctx context.Context) error {
	const advice = `; {"webSocketUrl": false} in --capabilities does without BiDi`
	address, offered := b.session.Capabilities["webSocketUrl"].(string)
	if !offered {
		return fmt.Errorf("%s gave a session without WebDriver BiDi, which the earlier ones had", b.server)
	}
	transport, err := dialSocket(ctx, b.server, address)
	if err != nil {
		return cmp.Or(context.Cause(ctx), b.Alive(ctx), fmt.Errorf("cannot reach the session's WebDriver BiDi socket at %w%s", err, advice))
	}
	*b = bidi{Device: b.Device, socket: browser.Connect(transport, b.Mutex, b.onEvent), unanswered: map[string]bool{}, paused: map[string]pausedRequest{}}
	events := []string{"browsingContext", "log.entryAdded", "network.beforeRequestSent", "network.responseStarted", "network.responseCompleted", "network.fetchError"}
	for _, sent := range []*browser.Call{
		b.send("session.subscribe", fields{"events": events}),
		b.send("script.addPreloadScript", fields{"functionDeclaration": watchFunction}),
		b.send("script.addPreloadScript", fields{"functionDeclaration": remoteFunction, "sandbox": sandboxName}),
	} {
		if err := b.socket.Await(ctx, sent, nil); isLacking(err) {
			return fmt.Errorf("%s has too little of WebDriver BiDi: %w%s", b.name, err, advice)
		} else if err != nil {
			return err
		}
	}
	b.RenewPrelude(ctx)
	if !b.firefox {
		b.send("session.subscribe", fields{"events": []string{crashEvent, pauseEvent}})
	}
	if len(b.Options.Origins) > 0 {
		if err := b.guard(ctx); err != nil {
			return err
		}
	}
	return b.intercept(ctx)
}

// RenewPrelude implements browser.Protocol. A session that has gone gets it when the next one is joined.
func (b *bidi) RenewPrelude(ctx context.Context) {
	if b.Prelude == "" || b.socket == nil {
		return
	}
	if b.prelude != "" {
		b.send("script.removePreloadScript", fields{"script": b.prelude})
	}
	var added struct{ Script string }
	_ = b.command(ctx, "script.addPreloadScript", fields{"functionDeclaration": "() => {" + b.Prelude + "}"}, &added) // The next command meets the same error.
	b.prelude = added.Script
}

// isLacking reports whether the server does not have a command, or not with those parameters.
func isLacking(err error) bool {
	return errors.Is(err, w3c.UnknownCommand) || errors.Is(err, w3c.UnsupportedOperation) || errors.Is(err, w3c.InvalidArgument)
}

// honour sends the command that carries out an option.
func (b *bidi) honour(ctx context.Context, option, method string, parameters fields) error {
	err := b.command(ctx, method, parameters, nil)
	if isLacking(err) {
		return &mapper.OptionError{Option: option, Reason: fmt.Sprintf("%s refuses %v", b.name, err)}
	}
	return err
}

func (b *bidi) clean(ctx context.Context) error {
	// This also keeps a Grid, which may count only HTTP commands, from taking the session for idle.
	if err := b.Alive(ctx); err != nil {
		return err
	}
	earlier := b.userContext
	b.userContext, b.contexts, b.input, b.failure, b.died = "", map[string]*browsingContext{}, nil, "", false
	b.stopped = false
	clear(b.unanswered)
	clear(b.paused)
	var made struct{ UserContext, Context string }
	if err := b.command(ctx, "browser.createUserContext", b.guardedContext(), &made); err != nil {
		return err
	}
	b.userContext = made.UserContext
	own := []string{b.userContext}
	if err := b.directDownloads(ctx); err != nil {
		return err
	}
	err := b.Resize(ctx)
	if isLacking(err) {
		return &mapper.OptionError{Option: "viewport", Reason: fmt.Sprintf("%s cannot give a user context one: %v", b.name, err)}
	}
	if err == nil && b.Options.Locale != "" {
		err = b.honour(ctx, "locale", "emulation.setLocaleOverride", fields{"locale": b.Options.Locale, "userContexts": own})
	}
	if err == nil && b.Options.Timezone != "" {
		err = b.honour(ctx, "timezone", "emulation.setTimezoneOverride", fields{"timezone": b.Options.Timezone, "userContexts": own})
	}
	if err == nil {
		err = b.command(ctx, "browsingContext.create", fields{"type": "tab", "userContext": b.userContext}, &made)
	}
	if err == nil && earlier != "" {
		err = b.command(ctx, "browser.removeUserContext", fields{"userContext": earlier}, nil)
	}
	if err != nil {
		return err
	}
	b.adopt(made.Context)
	b.front = b.Page()
	return b.giveCookies(ctx)
}

func (b *bidi) partition() fields { return fields{"type": "storageKey", "userContext": b.userContext} }

// giveCookies sets those of the options.
func (b *bidi) giveCookies(ctx context.Context) error {
	app, err := url.Parse(b.Options.App)
	if err != nil {
		return errors.New("the app's URL is not valid")
	}
	for _, given := range b.Options.Cookies {
		cookie := fields{"name": given.Name, "value": text(given.Value), "domain": app.Hostname(), "path": "/", "secure": app.Scheme == "https"}
		if err := b.honour(ctx, "cookies", "storage.setCookie", fields{"cookie": cookie, "partition": b.partition()}); err != nil {
			return err
		}
	}
	return nil
}

func (b *bidi) Cookies(ctx context.Context) ([]fields, error) {
	var jar struct{ Cookies []fields }
	err := b.command(ctx, "storage.getCookies", fields{"partition": b.partition()}, &jar)
	for _, cookie := range jar.Cookies {
		delete(cookie, "size")
		// A browser may list a cookie that had no SameSite as None, which it takes only for a secure one.
		if cookie["sameSite"] == "none" && cookie["secure"] != true {
			delete(cookie, "sameSite")
		}
	}
	return jar.Cookies, err
}

func (b *bidi) SetCookies(ctx context.Context, cookies []fields) error {
	for _, cookie := range cookies {
		if err := b.command(ctx, "storage.setCookie", fields{"cookie": cookie, "partition": b.partition()}, nil); err != nil {
			return err
		}
	}
	return nil
}

func (b *bidi) VisitBlank(ctx context.Context, page *browser.Tab, origin string) error {
	var added struct{ Intercept string }
	pattern := fields{"type": "pattern", "pathname": browser.BlankPath}
	if err := b.command(ctx, "network.addIntercept", fields{"phases": []string{"beforeRequestSent"}, "urlPatterns": []fields{pattern}}, &added); err != nil {
		return fmt.Errorf("cannot restore the storage: %w", err)
	}
	err := b.arrive(ctx, page, origin+browser.BlankPath)
	return cmp.Or(err, b.command(ctx, "network.removeIntercept", fields{"intercept": added.Intercept}, nil))
}

func (b *bidi) load(ctx context.Context, page *browser.Tab) error {
	return b.arrive(ctx, page, b.Options.App)
}

// arrive navigates until the document has come.
func (b *bidi) arrive(ctx context.Context, page *browser.Tab, address string) error {
	known := b.contexts[page.ID]
	before := known.documents
	sent := b.send("browsingContext.navigate", fields{"context": page.ID, "url": address, "wait": "none"})
	come := func() bool { return known.documents != before || page.IsHalted() }
	answered, err := b.socket.Until(ctx, b.Options.Startup, func() bool { return sent.Err != nil || sent.Done && (come() || b.stopped) || page.IsHalted() })
	switch {
	case err != nil:
		return err
	case b.failure != "" && known.documents <= before+1:
		return b.unreachable(b.failure)
	case sent.Err != nil && (!come() || !isAbort(sent.Err.Error())):
		return cmp.Or(b.Alive(ctx), b.unreachable(errors.Unwrap(sent.Err).Error()))
	case !answered && !come():
		return cmp.Or(b.Alive(ctx), b.unreachable(fmt.Sprintf("it did not answer within %s", b.Options.Startup)))
	}
	return nil
}
